"""Chapter 10's live figures. Every setting can be passed by name, set later, and read back."""

from typing import Any, ClassVar

from ..live import Figure
from ..settings import one_of, real, switch, whole

__all__ = ["CacheSize", "Decoding", "Rope", "Running", "Tiles", "Traffic"]


class Traffic(Figure):
    """One pass through 82 million parameters of `entry` bytes each, for some `tokens` at once.

    The machine does `speed` thousand million multiplications a second, and fetches `supply` GB.
    """

    _path = "fast/traffic"
    _data: ClassVar[dict[str, Any]] = {"parameters": 82e6}
    tokens = one_of(1, [2**n for n in range(11)])
    entry = one_of(4, [4, 2, 1])
    speed = one_of(100, [10, 30, 100, 300, 1000, 3000])
    supply = one_of(20, [10, 20, 50, 100, 200])


class Decoding(Figure):
    """The work of writing so many `new` tokens after a `prompt`, with and without a cache."""

    _path = "fast/decoding"
    prompt = whole(3, 1, 8)
    new = whole(6, 1, 12)


def _sizes(*sizes: int) -> dict[str, int]:
    names = ["blocks", "heads", "kv_heads", "d_k", "tokens", "texts", "entry"]
    return dict(zip(names, sizes, strict=True))


class CacheSize(Figure):
    """The cache for `texts` of so many `tokens`, when `heads` share `kv_heads` sets of keys."""

    _path = "fast/cache-size"
    _data: ClassVar[dict[str, Any]] = {
        "presets": {
            "small": _sizes(6, 12, 12, 64, 1024, 1, 4),
            "large": _sizes(32, 32, 32, 128, 32768, 1, 2),
        }
    }
    blocks = whole(32, 1, 96)
    heads = one_of(32, [4, 8, 12, 16, 32, 64])
    kv_heads = whole(32, 1, 64)
    d_k = one_of(128, [32, 64, 128, 256])
    tokens = one_of(32768, [2**n for n in range(7, 21)])
    texts = one_of(1, [2**n for n in range(8)])
    entry = one_of(2, [4, 2, 1])


class Running(Figure):
    """An online softmax on eight `scores`, in tiles of one `size`, after so many are `done`."""

    _path = "fast/running"
    _data: ClassVar[dict[str, Any]] = {
        "byHand": True,
        "values": [1, 2, 6, 4, 3, 8, 5, 7],
        "presets": {
            "rising": {"scores": [-2, -1.5, -0.5, 0, 1, 1.5, 2.5, 3]},
            "falling": {"scores": [3, 2.5, 1.5, 1, 0, -0.5, -1.5, -2]},
        },
    }
    scores = real([0, 1, 2, 0, -1, 1, 3, 2], -3, 4)
    size = one_of(2, [1, 2, 4, 8])
    done = whole(2, 1, 8)


class Tiles(Figure):
    """32 tokens' scores in tiles of one `block` size, at one `step`, `causal` or not."""

    _path = "fast/tiles"
    block = one_of(8, [2, 4, 8, 16, 32])
    step = whole(5, 1, 256)
    causal = switch(True)


class Rope(Figure):
    """A key at the position `start` and a query `offset` later, under a `scheme` for positions."""

    _path = "fast/rope"
    _data: ClassVar[dict[str, Any]] = {
        "byHand": True,
        "q": [1, 0, 0.6, 0.8, 0.8, -0.6],
        "k": [0.6, 0.8, 0, 1, 1, 0],
        "base": 27,
    }
    start = real(2, 0, 24)
    offset = whole(3, 0, 12)
    scheme = one_of("turn", ["turn", "add"])
