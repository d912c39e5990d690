"""Chapter 5's live figures. Every setting can be passed by name, set later, and read back."""

import re
from typing import Any, ClassVar

import numpy as np
import traitlets
from numpy.typing import ArrayLike

from ... import _checks as check
from ...attention import causal_mask, padding_mask, window_mask
from ..live import Figure
from ..settings import one_of, real, setting, switch, whole

__all__ = ["Bottleneck", "Heads", "Masks", "Pronoun", "QueryKeys", "Saturation", "Steps"]

_TOKENS = ["I", "am", "good"]
_ROWS = [[1, 0], [0, 1], [1, 1]]
_THIRSTY = [0, 4, 0.5, 0, 1.5, 0, 1, 0, 1]


class Bottleneck(Figure):
    """One `word`'s way to the decoder, through a recurrence that keeps `keep`, and directly."""

    _path = "attention/bottleneck"
    _data: ClassVar[dict[str, Any]] = {
        "tokens": re.findall(r"\w+", "I love you more than words can say, my dear old friend"),
        "byHand": True,
    }
    length = whole(8, 3, 12)
    word = whole(0, 0, 11)
    keep = real(0.6, 0.05, 0.95)


class Pronoun(Figure):
    """The `scores` that "it" gives to the nine words of its sentence, and their weights."""

    _path = "attention/pronoun"
    _data: ClassVar[dict[str, Any]] = {
        "tokens": ["The", "cat", "drank", "the", "milk", "because", "it", "was"],
        "asker": "it",
        "presets": {
            "thirsty": {"ending": "thirsty", "scores": _THIRSTY},
            "sweet": {"ending": "sweet", "scores": [0, 1.5, 0.5, 0, 4, 0, 1, 0, 1]},
            "reason": {"ending": "thirsty", "scores": [0, 0.5, 1, 0, 0, 2, 0.5, 1, 4]},
        },
        "byHand": True,
    }
    scores = real(_THIRSTY, -5, 5)
    ending = one_of("thirsty", ["thirsty", "sweet"])


class QueryKeys(Figure):
    """A `query` among three keys, with plain dot products as scores."""

    _path = "attention/query-keys"
    _data: ClassVar[dict[str, Any]] = {
        "tokens": ["cat", "milk", "drank"],
        "presets": {"animal": [1, 0], "drink": [0, 1], "insist": [3, 0], "nothing": [0, 0]},
        "byHand": True,
    }
    query = real([1, 0], -3, 3)
    key_rows = real([[2, -1], [0, 2], [-1, -1]], -3, 3)
    value_rows = real([[2, 2], [-2, 1], [0, -2]], -3, 3)


class Steps(Figure):
    """The four steps on editable `q`, `k` and `v`, explaining one entry of one `step`."""

    _path = "attention/steps"
    _data: ClassVar[dict[str, Any]] = {"tokens": _TOKENS, "byHand": True}
    q = real(_ROWS, -99, 99)
    k = real(_ROWS, -99, 99)
    v = real(_ROWS, -99, 99)
    step = one_of("output", ["products", "scores", "weights", "output"])
    row = whole(0, 0, 2)
    column = whole(0, 0, 2)


class Saturation(Figure):
    """Softmax of random dot products at one `width`, after dividing by 1, √d_k or d_k."""

    _path = "attention/saturation"
    width = one_of(64, [2**n for n in range(11)])
    divisor = one_of("one", ["one", "root", "width"])
    trial = whole(0, 0, 99)


class Masks(Figure):
    """A mask made by three rules and by `flipped` cells. `mask` reads or sets it as a whole."""

    _path = "attention/masks"
    _data: ClassVar[dict[str, Any]] = {
        "tokens": [*_TOKENS, "at", "this"],
        "embeddings": [*_ROWS, [-1, 1], [2, -1]],
        "byHand": True,
    }
    _N = len(_data["tokens"])
    causal = switch(True)
    padding = whole(0, 0, _N - 1)
    reach = whole(_N - 1, 0, _N - 1)
    flipped = setting(
        traitlets.List(
            traitlets.List(traitlets.Int(min=0, max=_N - 1), minlen=2, maxlen=2), maxlen=_N * _N
        )
    )
    fill = one_of("minus-infinity", ["minus-infinity", "zero"])

    @property
    def mask(self) -> check.Mask:
        """The mask on screen, ready to pass to `attend`."""
        n = self._N
        allowed = window_mask(n, self.reach) & padding_mask(n - self.padding, n)
        if self.causal:
            allowed &= causal_mask(n)
        for i, j in set(map(tuple, self.flipped)):
            allowed[i, j] ^= True
        return allowed

    @mask.setter
    def mask(self, value: ArrayLike) -> None:
        n = self._N
        wanted = check.booleans("mask", value, "where a key may be seen")
        if wanted.shape not in [(n, n), (1, n), (n,)]:
            raise ValueError(f"mask must have shape {(n, n)}, not {wanted.shape}")
        with self.hold_sync():
            self.causal, self.padding, self.reach = False, 0, n - 1
            self.flipped = np.argwhere(~np.broadcast_to(wanted, (n, n))).tolist()


class Heads(Figure):
    """Six columns shared among `heads`, properly or by a reshape alone, tracing one entry."""

    _path = "attention/heads"
    _data: ClassVar[dict[str, Any]] = {
        "tokens": _TOKENS,
        "embeddings": [[2, 0, 1, -1, 0, 1], [2, 1, -2, 0, 1, 0], [-1, 2, 2, -1, 3, 1]],
        "byHand": True,
    }
    heads = one_of(3, [1, 2, 3, 6])
    method = one_of("swap", ["swap", "reshape"])
    row = whole(0, 0, 2)
    column = whole(2, 0, 5)
