"""Chapter 15's live figures. Every setting can be passed by name, set later, and read back."""

import json
from pathlib import Path
from typing import Any, ClassVar

import traitlets

from ...pretraining import small
from ..conditions import AddsUp
from ..live import Figure
from ..pretraining.opening import WEIGHTS
from ..settings import one_of, real, whole
from . import drafting, following, steps

__all__ = ["Cost", "Drafts", "Grid", "Journey", "Overlap", "Router"]

#: `python -m tools.sweeps cost` makes it.
COSTS = Path(__file__).parent / "recorded" / "cost.json"


def _weights() -> dict[str, Any]:
    return {"weights": small.weights().blocks[0]["w_1"][:64, 0].tolist()}


class Grid(Figure):
    """64 real weights in so many `bits`, with a scale for each `block` of them.

    The largest is first multiplied by `outlier`.
    """

    _path = "quicker/grid"
    _data = _weights
    bits = whole(4, 2, 8)
    block = one_of(64, [8, 16, 32, 64])
    outlier = real(1, 1, 16)


def _costs() -> dict[str, Any]:
    return dict(json.loads(COSTS.read_bytes()))


class Cost(Figure):
    """What SmolLM2-135M loses when "all" of its matrices are `rounded`, or one "part" of them.

    All are rounded to some `bits`, with a scale for each `size` weights. A part is one `layer`,
    or one kind of matrix.
    """

    _path = "quicker/cost"
    _data = _costs
    rounded = one_of("all", ["all", "part"])
    bits = whole(4, 2, 8)
    size = one_of("32", ["32", "64", "row"])
    layer = whole(0, 0, 29)


_P, _Q = [0.5, 0.3, 0.2], [0.2, 0.2, 0.6]


class Overlap(Figure):
    """Drafts from `q` that are judged by `p`, with a `second` draw in place of each rejected one.

    The tally is of so many `draws`, from some `seed`.
    """

    _path = "quicker/overlap"
    _data: ClassVar[dict[str, Any]] = {
        "tokens": ["kite", "drum", "ball"],
        "presets": {
            "poor": {"p": _P, "q": _Q},
            "perfect": {"p": _P, "q": _P},
            "stubborn": {"p": _P, "q": [0, 0, 1]},
        },
        "byHand": True,
    }
    p = real(_P, 0, 1, must=AddsUp("tokens"))
    q = real(_Q, 0, 1, must=AddsUp("tokens"))
    second = one_of("left-over", ["left-over", "p"])
    draws = one_of(1000, [10, 100, 1000, 10_000])
    seed = whole(0, 0, 999)


class Drafts(Figure):
    """So many `passes` of the small decoder over `k` drafts, by a copy of itself in fewer `bits`.

    A draft is supposed to `cost` that share of a pass. Each `seed` gives another story.
    """

    _path = "quicker/drafts"
    _data = drafting.opening
    _file = traitlets.Bytes().tag(sync=True)
    bits = one_of(drafting.BITS, [2, 3, 4, 8])
    k = whole(drafting.DRAFTS, 1, 6)
    cost = real(0.1, 0, 1)
    passes = whole(drafting.PASSES, 0, small.CONTEXT)
    seed = whole(drafting.SEED, 0, 999)

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self._file = WEIGHTS.read_bytes()
        self._fixed = self._fixed | {"later": "small-decoder"}  # what the website fetches for it


class Router(Figure):
    """A mixture of experts at one `step` of its training, from the start that a `seed` gives.

    Its balancing loss is multiplied by `balancing`, and added to its mean squared error.
    """

    _path = "quicker/router"
    _data: ClassVar[dict[str, Any]] = {"experts": 6, "side": 8, "spread": 0.3, "rate": 0.2}
    balancing = one_of(0, [0, 0.001, 0.01, 0.1, 1, 10])
    step = real(300, 0, 300)
    seed = whole(0, 0, 999)


def _journey() -> dict[str, Any]:
    return steps.steps() | following.numbers()


class Journey(Figure):
    """The whole book, with one `step` open, and the numbers of one `token` in one `block`."""

    _path = "quicker/journey"
    _data = _journey
    step = one_of("weights", list(steps.SECTIONS))
    token = whole(11, 0, 11)
    block = one_of(2, [0, 1, 2])
