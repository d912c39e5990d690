"""Chapter 7's live figures. Every setting can be passed by name, set later, and read back."""

from typing import Any, ClassVar

import numpy as np

from ..conditions import AddsUp, Between
from ..live import Figure
from ..settings import one_of, real, whole

__all__ = ["Divergence", "Graph", "Nearby", "Optimisers", "Smoothing", "WarmUp"]

_P, _Q = [0.7, 0.2, 0.1], [0.1, 0.3, 0.6]
#: The means and the standard deviations that a bell curve's handle can reach.
_BOUNDS = [[-1.8, 1.8], [0.3, 2.5]]
_LOW, _HIGH = np.transpose(_BOUNDS).tolist()
_ON_THE_MAP = Between(
    _LOW,
    _HIGH,
    f"have a mean from {_LOW[0]} to {_HIGH[0]} "
    f"and a standard deviation from {_LOW[1]} to {_HIGH[1]}",
)


class Divergence(Figure):
    """Entropy, cross-entropy and KL, when the truth is `p` and the model says `q`."""

    _path = "learning/divergence"
    _data: ClassVar[dict[str, Any]] = {
        "tokens": ["cat", "dog", "car"],
        "presets": {
            "poor": {"p": _P, "q": _Q},
            "perfect": {"p": _P, "q": _P},
            "too-sure": {"p": _P, "q": [0.98, 0.01, 0.01]},
            "swapped": {"p": [0.98, 0.01, 0.01], "q": _P},
        },
        "byHand": True,
    }
    p = real(_P, 0.01, 0.98, must=AddsUp("tokens"))
    q = real(_Q, 0.01, 0.98, must=AddsUp("tokens"))


class Graph(Figure):
    """y = c + d + cd at a `point` (a, b), up to one `step` of a pass in one `direction`."""

    _path = "learning/graph"
    _data: ClassVar[dict[str, Any]] = {"rules": {"c": "a + b", "d": "ab", "y": "c + d + cd"}}
    direction = one_of("pull", ["push-a", "push-b", "pull"])
    step = whole(1, 0, 3)
    point = whole([2, 3], -5, 5)


class Nearby(Figure):
    """One `step` in mean and standard deviation, taken from a `bell` curve that can be moved."""

    _path = "learning/nearby"
    _data: ClassVar[dict[str, Any]] = {"bounds": _BOUNDS}
    bell = real([0, 0.3], -1.8, 2.5, must=_ON_THE_MAP)
    step = real([0.5, 0], 0, 0.5)


class Optimisers(Figure):
    """Four rules fitting a bell curve from one `start`, stored plainly and in another `storage`."""

    _path = "learning/optimisers"
    _data: ClassVar[dict[str, Any]] = {"truth": [1, 0.8], "bounds": _BOUNDS}
    storage = one_of("units", ["units", "log", "variance"])
    start = real([-1.4, 1.2], -1.8, 2.5, must=_ON_THE_MAP)
    rate = one_of(0.03, [0.003, 0.01, 0.03, 0.1, 0.3, 1])
    steps = whole(150, 1, 300)


class WarmUp(Figure):
    """The learning rate against the step, for a warm-up of `warm` steps and one `d_model`."""

    _path = "learning/warm-up"
    warm = one_of(4000, [1000, 2000, 4000, 8000, 16_000])
    d_model = one_of(512, [128, 256, 512, 1024, 2048])


class Smoothing(Figure):
    """The loss when the label's logit has a `lead` over a `vocabulary`, with label `smoothing`."""

    _path = "learning/smoothing"
    smoothing = real(0.1, 0, 0.3)
    vocabulary = one_of(4, [2, 4, 10, 100, 1000])
    lead = real(10, 0, 20)
