"""Chapter 4's live figures. Every setting can be passed by name, set later, and read back."""

from math import pi
from typing import Any, ClassVar

import traitlets

from ...positional_attempts import ATTEMPTS
from ..conditions import Distinct
from ..live import Figure
from ..settings import one_of, real, setting, switch, whole

__all__ = ["Attempts", "BitWalk", "CodeTable", "Dials", "DotProduct", "Shift", "Shuffle"]


class Shuffle(Figure):
    """Reorder "I am good" and watch its mean. `with_positions` offers the other recipes."""

    _path = "positional/shuffle"
    _data: ClassVar[dict[str, Any]] = {
        "tokens": ["I", "am", "good"],
        "embeddings": [[2, 0, 1, 0], [0, 2, 0, 1], [4, 1, -1, 2]],
        "byHand": True,
    }
    order = whole([1, 0, 2], 0, 2, must=Distinct("name each word once"))
    recipe = one_of("embeddings", ["embeddings", "positions", "squared"])
    with_positions = switch(False)


class Attempts(Figure):
    """The `shown` attempts against the first few `requirements`, with one of them drawn."""

    _path = "positional/attempts"
    shown = setting(traitlets.List(traitlets.Enum(ATTEMPTS), list(ATTEMPTS), maxlen=len(ATTEMPTS)))
    attempt = one_of("sinusoidal", ATTEMPTS)
    requirements = whole(5, 1, 5)
    length = whole(20, 8, 64)


class BitWalk(Figure):
    """Three bits as a grid and as corners of a cube, with the step that leads to `position`."""

    _path = "positional/bit-walk"
    position = whole(4, 1, 7)
    turn = real(335, 0, 360)
    tilt = real(20, -90, 90)


class Dials(Figure):
    """One to four dials, with `frequencies` in radians per position."""

    _path = "positional/dials"
    frequencies = real([pi / 2, pi / 4, pi / 8], 0, pi, rows=range(1, 5))
    position = real(3, 0, 32)
    cosines = switch(False)
    turn = real(30, 0, 360)
    tilt = real(20, -90, 90)


class CodeTable(Figure):
    """The sinusoidal table as a heat map, with a cursor at (`position`, `column`)."""

    _path = "positional/code-table"
    width = whole(64, 1, 512)
    length = whole(64, 2, 200)
    base = real(10_000, 1, 100_000)
    position = whole(20, 0, 199)
    column = whole(12, 0, 511)


class Shift(Figure):
    """The shift matrix turning each dial. The base is small, so that every dial is seen to move."""

    _path = "positional/shift"
    position = whole(4, 0, 40)
    offset = whole(2, -12, 12)
    width = one_of(6, [2, 4, 6])
    base = real(27, 1, 100_000)


class DotProduct(Figure):
    """PE(position) · PE(position + offset), against the offset."""

    _path = "positional/dot-product"
    width = one_of(512, [2**n for n in range(1, 10)])
    position = whole(0, 0, 1000)
    offset = whole(10, 0, 120)
