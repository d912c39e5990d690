"""How long a run lasts, and how its learning rate changes on the way."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from .. import _checks as check

Batch = TypeVar("Batch")


def paced(
    batches: Iterable[Batch],
    size: Callable[[Batch], int],
    *,
    most_seen: float,
    steps: int | None,
    minutes: float | None,
    clock: Callable[[], float],
    left: float = 1,
) -> Iterator[tuple[Batch, float]]:
    """Each batch, with the share of the run that is done once it has been learnt from.

    The run ends after so many `steps` or `minutes`, or when the batches' sizes add up to
    `most_seen`, whichever comes first. The clock starts when the first batch is asked for. For a
    run that was resumed, those limits are of the share of it that is `left`.
    """
    most_steps = math.inf if steps is None else check.whole("steps", steps)
    seconds = math.inf if minutes is None else 60 * check.real("minutes", minutes, positive=True)

    def shares() -> Iterator[tuple[Batch, float]]:
        started, seen = clock(), 0
        for step, batch in enumerate(batches, start=1):
            seen += size(batch)
            done = min(1, max(step / most_steps, (clock() - started) / seconds, seen / most_seen))
            yield batch, 1 - left + left * done
            if done == 1:
                return

    return shares()


def rise_and_fall(done: float) -> float:
    """The share of the full rate: it rises for the first tenth of the run, and then falls to 0."""
    return min(done / 0.1, (1 - done) / 0.9)


def rise_hold_fall(done: float, rise: float = 0.02, fall: float = 0.7) -> float:
    """The same, but it `rise`s for that share of the run, holds, and `fall`s in the last share."""
    return min(done / rise, 1.0, (1 - done) / fall)
