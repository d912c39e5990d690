"""Training a model's adapters on examples (SFT) or on pairs of answers (DPO)."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import repeat
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ..pretrained import LanguageModel
from ..training.loop import descend
from ..training.progress import Progress
from ..training.schedules import paced
from . import quick
from .examples import Example
from .packing import pack, portions
from .recipe import Recipe

#: The rate rises over so many steps, holds, and falls to 0 in this last share of the run.
_RISE, _FALL = 4, 0.7


class Score(NamedTuple):
    """The mean `loss`. The rest is for pairs: in how many the chosen answer is ahead."""

    loss: float
    #: By DPO's reward, which is how far each answer has gained on the reference.
    rewarded: int | None = None
    #: By the model's own probability of the whole answer.
    likelier: int | None = None


class Trainer:
    """Trains the adapters of `model` in place, on the device where it is.

    DPO's reference is the model as it is now. `scored` is the examples that `score` uses.
    """

    def __init__(
        self,
        model: LanguageModel,
        training: Sequence[Example],
        scored: Sequence[Example],
        recipe: Recipe,
    ) -> None:
        self.model, self.recipe, self.size = model, recipe, len(training)
        self._examples, self.are_pairs = [*training, *scored], len(training[0].versions) == 2
        #: The steps taken, the rows learnt from, and the share of the schedule gone by.
        self.steps, self.seen, self.done = 0, 0, 0.0
        self.parameters = nn.ParameterList(p for p in model.parameters() if p.requires_grad)
        self._optimiser = torch.optim.AdamW(
            self.parameters, recipe.rate, (0.9, 0.99), weight_decay=0, fused=True
        )
        self._most, self._device = quick.most_tokens(model), model.unembedding.device
        self._order = -1, np.arange(0)
        self._start = self.weights() if self.are_pairs else torch.empty(0)
        #: The reference's log-probabilities for each pair, once they have been needed.
        self._reference = model.unembedding.new_full((len(self._examples), 2), torch.nan)
        # Once it has freed a block this large, glibc keeps a step's memory for the next step.
        torch.empty(31 << 20, dtype=torch.uint8)

    def weights(self) -> Tensor:
        """A copy of all the adapters' numbers, in one row."""
        return torch.cat([parameter.detach().flatten() for parameter in self.parameters]).cpu()

    @torch.no_grad()
    def set_weights(self, weights: Tensor) -> None:
        parts = weights.split([parameter.numel() for parameter in self.parameters])
        for parameter, part in zip(self.parameters, parts, strict=True):
            parameter.copy_(part.view_as(parameter))

    @contextmanager
    def using(self, weights: Tensor) -> Iterator[None]:
        present = self.weights()
        self.set_weights(weights)
        try:
            yield
        finally:
            self.set_weights(present)

    def _log_chances(self, rows: list[int]) -> Iterator[tuple[list[int], Tensor]]:
        """A few of the `rows` at a time, each with a column for each of its versions."""
        examples = [self._examples[n] for n in rows]
        for part in portions(examples, self._most):
            found = quick.log_chances(self.model, pack(examples[part], self._device))
            yield rows[part], found.view(len(rows[part]), -1)

    @torch.no_grad()
    def _all_log_chances(self, rows: list[int]) -> Tensor:
        return torch.cat([found for _, found in self._log_chances(rows)])

    def _consult_reference(self, rows: list[int]) -> None:
        if self.are_pairs and (new := [n for n in rows if self._reference[n, 0].isnan()]):
            with self.using(self._start):
                self._reference[new] = self._all_log_chances(new)

    def _margins(self, rows: list[int], found: Tensor) -> Tensor:
        chosen, rejected = (found - self._reference[rows]).T
        return self.recipe.beta * (chosen - rejected)

    def _total(self, rows: list[int], found: Tensor) -> Tensor:
        if self.are_pairs:
            return -nn.functional.logsigmoid(self._margins(rows, found)).sum()
        return -found.sum()

    def _count(self, rows: list[int]) -> int:
        """SFT's loss is a mean over tokens, and DPO's over pairs."""
        return len(rows) if self.are_pairs else sum(self._examples[n].taught() for n in rows)

    def loss(self, rows: list[int]) -> Tensor:
        """That of these training examples. Call `backward` on it to complete the gradient.

        Only one pack is held at a time, so all but the last have been pulled back already.
        """
        self._consult_reference(rows)
        count, earlier, left = self._count(rows), 0.0, len(rows)
        for part, found in self._log_chances(rows):
            share = self._total(part, found) / count
            if left := left - len(part):
                share.backward()
                earlier += share.item()
        return share + earlier

    def score(self) -> Score:
        rows = list(range(self.size, len(self._examples)))
        found = self._all_log_chances(rows)
        if self.are_pairs and self.weights().equal(self._start):
            self._reference[rows] = found
        self._consult_reference(rows)
        loss = self._total(rows, found).item() / self._count(rows)
        if not self.are_pairs:
            return Score(loss)
        ahead = self._margins(rows, found) > 0, found[:, 0] > found[:, 1]
        return Score(loss, *(int(each.sum()) for each in ahead))

    def batch(self) -> list[int]:
        """The next rows. Each pass has them all once, in an order of its own."""
        number, start = divmod(self.seen, self.size)
        if self._order[0] != number:
            rng = np.random.default_rng([self.recipe.seed, number])
            self._order = number, rng.permutation(self.size)
        return self._order[1][start : start + self.recipe.batch].tolist()

    def run(
        self,
        *,
        steps: int | None = None,
        minutes: float | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> Iterator[Progress]:
        """Go through the rest of the schedule in so many `steps` or `minutes`.

        If none of it is left, start it again.
        """
        if steps is None and minutes is None:
            raise ValueError("give steps or minutes, or the run would never end")
        self.done %= 1
        left, endless = 1 - self.done, (self.batch() for _ in repeat(None))
        shares = paced(
            endless, len, most_seen=math.inf, steps=steps, minutes=minutes, clock=clock, left=left
        )

        def schedule(_: float) -> float:
            """By what was done before the step, so that the last one is not wasted."""
            return min((self.steps + 1) / _RISE, 1, (1 - self.done) / _FALL)

        for _, loss, done in descend(
            self.parameters, self.loss, shares, [self._optimiser], schedule
        ):
            self.steps, self.seen, self.done = self.steps + 1, self.seen + len(self.batch()), done
            yield Progress(self.steps, loss, done)

    def state_dict(self) -> dict[str, Tensor]:
        """A copy of all that it needs to go on besides the adapters, in a form for safetensors."""
        state = {"counts": torch.tensor([self.steps, self.seen, self.done], dtype=torch.float64)}
        if self.are_pairs:
            state |= {"start": self._start, "reference": self._reference.to("cpu", copy=True)}
        for index, kept in self._optimiser.state_dict()["state"].items():
            state |= {f"{index}.{name}": x.to("cpu", copy=True) for name, x in kept.items()}
        return state

    def load_state_dict(self, state: dict[str, Tensor]) -> None:
        steps, seen, self.done = state["counts"].tolist()
        self.steps, self.seen = int(steps), int(seen)
        if self.are_pairs:
            self._start = state["start"].view_as(self._start)
            self._reference.copy_(state["reference"])
        kept: dict[int, dict[str, Tensor]] = {}
        for key, x in state.items():
            index, _, name = key.partition(".")
            if name:
                kept.setdefault(int(index), {})[name] = x.clone()
        self._optimiser.load_state_dict(self._optimiser.state_dict() | {"state": kept})
