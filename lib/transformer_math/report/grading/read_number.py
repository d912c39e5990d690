"""`read-number.js`: a typed number's spelling, unit and separators, and how precise it is."""

import re
import unicodedata
from collections.abc import Callable, Collection
from math import isfinite
from typing import NamedTuple

from .arithmetic import Unclear, evaluate

LONGEST = 80
#: What JavaScript takes for a space. `spaced` leaves only those that `\s` matches in ASCII.
_SPACES = re.compile("[\t\v\f\xa0\u1680\u2000-\u200a\u202f\u205f\u3000\ufeff]")
_LINE_ENDS = re.compile("[\r\u2028\u2029]")
_SPELLINGS: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    ("[！-～]", lambda wide: chr(ord(wide[0]) - 0xFEE0)),
    ("[\u200b\u2060]", ""),
    ("[−–—‐]", "-"),
    ("⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda run: f"^{unicodedata.normalize('NFKC', run[0]).replace('−', '-')}"),
    ("[¼-¾⅐-⅞]", lambda glyph: f"({unicodedata.normalize('NFKC', glyph[0])})"),
    (r"\*\*", "^"),
    ("[×·⋅]", "*"),
    (r"([\d.]+\s*)x(?=\s*\d)", lambda found: found[0] if found[1] == "0" else f"{found[1]}*"),
    ("[÷⁄∕]", "/"),
    ("sqrt", "√"),
    ("pi", "π"),
    ("per ?cent|퍼센트", "%"),
    (r"^[=≈~]\s*", ""),
    (r"(\.\d+)(?:…|\.\.\.)\Z", r"\1"),
]
#: Of a text in which every letter but e and π has become an a, since `re` has no `\p{L}`.
_WITH_UNIT = re.compile(r"(.*?[\d)%π])\s*((?!e\Z|.*π)[aeπ][aeπ\s/.]*)", re.ASCII)
_DECIMAL = re.compile(r"[-+]?\d*(?:\.(\d+)|\.?(?=%))(?:(?:e|\*10\^)([-+]?\d+))?(%?)", re.ASCII)


class Typed(NamedTuple):
    value: float
    #: It has no decimal point, so it was not rounded.
    exact: bool
    #: How many places it is written to, if it is one number with a point or a per cent sign.
    places: float | None


def spaced(typed: str) -> str:
    """Trimmed, with every kind of space a space or a tab, and every end of a line a newline."""
    return _LINE_ENDS.sub("\n", _SPACES.sub("\t", typed)).strip(" \t\n")


def read_number(typed: str, decimals: int, units: Collection[str]) -> Typed:
    """It raises `Unclear` if `typed` is no number, or could mean two things."""
    if not (spelt := spaced(typed).lower()):
        raise Unclear("empty")
    if len(typed.encode("utf-16-le", "surrogatepass")) > 2 * LONGEST:
        raise Unclear("too-long")
    for pattern, replacement in _SPELLINGS:
        spelt = re.sub(pattern, replacement, spelt, flags=re.ASCII)
    number, unit = spelt, ""
    masked = "".join("a" if c.isalpha() and c not in "eπ" else c for c in spelt)
    if found := _WITH_UNIT.fullmatch(masked):
        number, unit = spelt[: found.end(1)], spelt[found.start(2) :]
    text = _with_points(number, decimals)
    if not isfinite(value := evaluate(text)):
        raise Unclear("not-finite")
    if unit and _bare(unit) not in map(_bare, units):
        raise Unclear("unit")
    places = _places(text)
    return Typed(value, places is None and not re.search(r"\.[0-9]", text), places)


def _bare(unit: str) -> str:
    return re.sub(r"[\s.]", "", unit.lower())


def _places(text: str) -> float | None:
    if not (found := _DECIMAL.fullmatch(re.sub(r"\s", "", text))):
        return None
    return len(found[1] or "") - float(found[2] or 0) + (2 if found[3] else 0)


def _is_grouped(text: str, mark: str, point: str) -> bool:
    return bool(re.fullmatch(rf"[1-9]\d{{0,2}}({mark}\d{{3}})+({point}\d*)?", text, re.ASCII))


def _with_points(text: str, decimals: int) -> str:
    """The same text with decimal points, and with nothing between the thousands."""
    if _is_grouped(text.removeprefix("-"), r"[\s_'’]", "[.,]"):
        return re.sub(r"[\s_'’]", "", text).replace(",", ".")
    if re.search(r"^[(\[][^()]*,[^()]*[)\]]\Z|,\s", text, re.ASCII):
        raise Unclear("several")
    return re.sub("[0-9.,]+", lambda number: _with_point(number[0], decimals), text)


def _with_point(number: str, decimals: int) -> str:
    if re.fullmatch(r"\d*\.?\d*", number):
        return number
    thousands, decimal = _is_grouped(number, ",", r"\."), re.fullmatch(r"\d*,\d+", number)
    # 1,271 is either. The question settles it if it wants a whole number, or three places.
    if thousands and decimal and decimals not in (0, 3):
        raise Unclear("comma")
    if thousands and not (decimal and decimals == 3):
        return number.replace(",", "")
    if decimal or _is_grouped(number, r"\.", ","):
        return number.replace(".", "").replace(",", ".")
    raise Unclear("comma" if "," in number else "unreadable")
