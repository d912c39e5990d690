"""Chapter 1's live figures. Every setting can be passed by name, set later, and read back."""

from typing import Any, ClassVar

from ...probability import softmax
from ..conditions import AddsUp
from ..live import Figure
from ..settings import one_of, real, whole

__all__ = [
    "Analogy",
    "Angle",
    "Basis",
    "Broadcast",
    "Closure",
    "Combination",
    "Dimension",
    "LinearMap",
]


class Combination(Figure):
    """The first `count` of three `vectors`, scaled by their `coefficients` and added."""

    _path = "vectors/combination"
    _data: ClassVar[dict[str, Any]] = {
        "presets": {
            "pooling": {"coefficients": [1 / 3] * 3},
            "attention": {"coefficients": softmax([1, 0, -1]).round(3).tolist()},
            "residual": {"coefficients": [1, 1, 0]},
            "moving-average": {"coefficients": [0.9, 0.1, 0]},
            "analogy": {"coefficients": [1, -1, 1]},
            "in-line": {"vectors": [[3, 1], [-1.5, -0.5], [-3, -1]]},
        }
    }
    vectors = real([[3, 1], [-1, 2], [-2, -2]], -5, 5)
    coefficients = real([1, 1.5, 0.5], -2, 2)
    count = one_of(3, [2, 3])


class Angle(Figure):
    """The lengths, dot product and cosine of two vectors, `a` and `b`."""

    _path = "vectors/angle"
    a = real([3, 4], -5, 5)
    b = real([2, 0], -5, 5)


class Analogy(Figure):
    """king − man + woman among six movable `embeddings`, and the word nearest to it."""

    _path = "vectors/analogy"
    _data: ClassVar[dict[str, Any]] = {
        "tokens": ["man", "king", "woman", "queen", "apple", "car"],
        "byHand": True,
    }
    embeddings = real([[1, 1], [3, 2.5], [4, 0.8], [5.8, 2.5], [-2, 3], [0.5, -2]], -3, 7)
    by = one_of("distance", ["distance", "cosine"])
    inputs = one_of("kept", ["kept", "excluded"])


class LinearMap(Figure):
    """The vector `x`, and the whole plane with it, multiplied by the matrix with these `rows`."""

    _path = "vectors/linear-map"
    _data: ClassVar[dict[str, Any]] = {
        "presets": {
            "identity": {"rows": [[1, 0], [0, 1]]},
            "stretch": {"rows": [[2, 0], [0, 1]]},
            "turn": {"rows": [[0, 1], [-1, 0]]},
            "flatten": {"rows": [[-1, -0.5], [2, 1]]},
        }
    }
    rows = real([[2, 1], [-1, 1]], -4, 4)
    x = real([1, 2], -4, 4)


class Basis(Figure):
    """The coordinates of one `vector` in a `basis` that can be moved."""

    _path = "vectors/basis"
    _data: ClassVar[dict[str, Any]] = {
        "presets": {
            "standard": {"basis": [[1, 0], [0, 1]]},
            "diagonal": {"basis": [[1, 1], [1, -1]]},
            "doubled": {"basis": [[2, 0], [0, 2]]},
            "collapsed": {"basis": [[1, 1], [-2, -2]]},
        }
    }
    basis = real([[1, 1], [1, -1]], -3, 5)
    vector = real([3, 2], -3, 5)


class Dimension(Figure):
    """Random cosines, and the volume of a shell of this `thickness`, in `width` dimensions."""

    _path = "vectors/dimension"
    width = one_of(64, [2, 3, 4, 8, 16, 32, 64, 128, 256, 512, 768, 1024, 2048, 4096])
    thickness = real(0.01, 0.01, 0.5)


class Broadcast(Figure):
    """The sum of two arrays whose shapes are `a` and `b`, each of up to two axes."""

    _path = "vectors/broadcast"
    _data: ClassVar[dict[str, Any]] = {
        "presets": {
            "vector": {"a": [3, 2], "b": [2]},
            "scalar": {"a": [3], "b": []},
            "flat": {"a": [3, 2], "b": [3]},
            "column": {"a": [3, 2], "b": [3, 1]},
            "outer": {"a": [3, 1], "b": [4]},
        }
    }
    a = whole([3, 2], 1, 4, rows=range(3))
    b = whole([2], 1, 4, rows=range(3))


class Closure(Figure):
    """A combination of two distributions (`shares`), unit vectors (`angles`) or one-hot `ids`."""

    _path = "vectors/closure"
    _data: ClassVar[dict[str, Any]] = {
        "presets": {
            "add": {"coefficients": [1, 1]},
            "double": {"coefficients": [2, 0]},
            "mean": {"coefficients": [0.5, 0.5]},
        }
    }
    subset = one_of("simplex", ["simplex", "circle", "one-hot"])
    coefficients = real([1, 1], -1, 2)
    shares = real([[0.7, 0.2, 0.1], [0.1, 0.3, 0.6]], 0, 1, must=AddsUp("entries"))
    angles = whole([0, 90], 0, 359)
    ids = whole([0, 1], 0, 2)
    turn = whole(292, 0, 360)
    tilt = whole(24, -90, 90)
