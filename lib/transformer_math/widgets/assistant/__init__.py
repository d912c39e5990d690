"""Chapter 14's live figures. Every setting can be passed by name, set later, and read back."""

import json
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from ..conditions import AddsUp, Between
from ..live import Figure
from ..settings import one_of, real, whole

__all__ = ["Baseline", "Cheat", "Group", "Mask", "Pair", "Scores", "Tilt"]

RECORDING = Path(__file__).parent / "recorded" / "mask.json"
_DOCUMENT = json.loads(RECORDING.read_bytes())
_PARTS = [token["part"] for token in _DOCUMENT["tokens"]]
#: The chapter's three answers: wrong, vague and right.
_POLICY, _REWARDS = [0.5, 0.3, 0.2], [0, 1, 2]


def _presets(name: str, **values: Any) -> dict[str, Any]:
    """Presets that each set the one setting with this `name`."""
    return {"presets": {preset: {name: value} for preset, value in values.items()}}


def _marks(*parts: str) -> list[int]:
    return [0, *(int(part in parts) for part in _PARTS[1:])]


class Mask(Figure):
    """A real `model`'s loss on each token, of which those with a 1 are `counted`.

    The figure also says where the prediction of one `token` comes from.
    """

    _path = "assistant/mask"
    _data: ClassVar[dict[str, Any]] = _DOCUMENT | _presets(
        "counted", all=_marks(*_PARTS), answers=_marks("answer", "end"), endless=_marks("answer")
    )
    model = one_of("base", ["base", "instruct"])
    counted = whole(
        _marks("answer", "end"),
        0,
        1,
        must=Between(
            [0] * len(_PARTS), _marks(*_PARTS), "leave out the first token, which no logits predict"
        ),
    )
    token = whole(_PARTS.index("answer"), 0, len(_PARTS) - 1)


_WINS = [[0, 4, 5, 0], [1, 0, 3, 4], [1, 2, 0, 3], [0, 1, 1, 0]]


class Scores(Figure):
    """Rewards fitted to `wins[i][j]`, how often answer i has beaten j, with a `pull` towards 0.

    `shift` is added to all of them, and the figure spells out one `pair`, in the order AB, AC, …
    """

    _path = "assistant/scores"
    _data: ClassVar[dict[str, Any]] = {
        "presets": {
            "usual": {"wins": _WINS, "pair": 2},
            "circle": {"wins": [[0, 5, 1, 5], [1, 0, 5, 5], [5, 1, 0, 5], [1, 1, 1, 0]], "pair": 0},
            "unbeaten": {"wins": [_WINS[0], *([0, *row[1:]] for row in _WINS[1:])], "pair": 0},
            "none": {"wins": [[0] * 4] * 4},
        },
        "byHand": True,
    }
    wins = whole(
        _WINS,
        0,
        99,
        must=Between([[0] * 4] * 4, (99 - 99 * np.eye(4)).tolist(), "have zeros on its diagonal"),
    )
    shift = real(0, -2, 2)
    pull = one_of(0.01, [0.0001, 0.001, 0.01, 0.1, 1])
    pair = whole(2, 0, 5)


class Tilt(Figure):
    """The best policy for a `reference` and some `rewards`, when KL has the price `beta`."""

    _path = "assistant/tilt"
    _data: ClassVar[dict[str, Any]] = _presets(
        "reference", example=_POLICY, rare=[0.69, 0.3, 0.01], never=[0.7, 0.3, 0]
    )
    reference = real(_POLICY, 0, 1, must=AddsUp("answers"))
    rewards = real(_REWARDS, 0, 3)
    beta = real(1, 0.05, 20)


class Pair(Figure):
    """DPO's loss at a `point`, which is the chosen and the rejected answer's log-probabilities.

    Beside it a tiny model is trained, in which those two answers have the cosine `alike`.
    """

    _path = "assistant/pair"
    _data: ClassVar[dict[str, Any]] = {"reference": [-11, -12], "goal": 0.4} | _presets(
        "point", start=[-11, -12], example=[-10, -14], fallen=[-13, -20]
    )
    point = real([-10, -14], -25, -4)
    beta = real(0.1, 0.1, 0.5)
    alike = real(0.7, -1, 0.75)


class Baseline(Figure):
    """Estimates of the policy gradient, from batches of so many `draws` with some `seed`.

    Every reward has `shift` added to it, and the `baseline` taken away.
    """

    _path = "assistant/baseline"
    _data: ClassVar[dict[str, Any]] = {"policy": _POLICY, "rewards": _REWARDS, "batches": 200}
    baseline = real(0, -1, 13)
    shift = real(0, 0, 10)
    draws = one_of(8, [1, 2, 4, 8, 16, 32, 64])
    seed = whole(0, 0, 999)


class Group(Figure):
    """The advantages of a group's `rewards`, and the objective for one `member`.

    That answer's `ratio` is clipped to 1 ± `epsilon`.
    """

    _path = "assistant/group"
    _data: ClassVar[dict[str, Any]] = _presets(
        "rewards", one=[1, 0, 0, 0], most=[1, 1, 1, 0], all=[1, 1, 1, 1], hair=[1.1, 1, 1, 1]
    )
    rewards = real([1, 0, 0, 0], 0, 2, rows=range(2, 9))
    member = whole(1, 1, 8)
    ratio = real(1.1, 0.5, 1.5)
    epsilon = real(0.2, 0.05, 0.4)


class Cheat(Figure):
    """A toy policy at some `step` of GRPO, under a `marker`, when KL has the price `beta`."""

    _path = "assistant/cheat"
    marker = one_of("careless", ["careless", "careful"])
    beta = one_of(0.04, [0, 0.02, 0.04, 0.1, 0.2, 0.5, 1])
    step = real(100, 0, 100)
