"""Putting a question's numbers into its words, where they stand as «name» or «name:form».

| Form | Writes |
|---|---|
| none | As many places as it has, up to six, with commas from 10,000 on |
| `.3` | Exactly three places |
| `~3` | Rounded to three places, less any zeros at the end |
| `,` `_` | Commas from 1,000 on; no commas |
| `%` | A hundred times as much, without the sign |
| `+` `()` | "+ 3" or "- 3", as a further term; brackets if it is negative |
| `/` | A fraction in its lowest terms, or a whole number |

Forms combine, as in «x:+.2». A list is its entries with commas between, and text stays as it is.
In Korean, «을», «은», «이», «과» and «으로» agree with the field before them.
"""

import re
from collections.abc import Mapping
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from functools import lru_cache
from numbers import Real
from typing import Any

from ..hangul import attach

FIELD = re.compile(r"«([^«»:]+)(?::([^«»]+))?»")
#: Each particle as it follows a consonant, and then a vowel.
PARTICLES = {"을": "를", "은": "는", "이": "가", "과": "와", "으로": "로"}
#: How each digit is read. A number that ends in 0 ends in 영, 십, 백, 천, 만 or 억.
_READ = dict(zip("0123456789", "영일이삼사오육칠팔구", strict=True))
_FORM = re.compile(r"(?:[,_%+/]|\(\)|(?P<keep>[.~])(?P<places>\d))*")


def filled(words: Any, fields: Mapping[str, Any]) -> Any:
    """A text, or a table of texts, with its fields filled in."""
    if isinstance(words, dict):
        return {key: filled(entry, fields) for key, entry in words.items()}
    if "«" not in words:
        return words
    last = ""

    def fill(found: re.Match[str]) -> str:
        nonlocal last
        name, form = found[1], found[2] or ""
        if name in PARTICLES:
            return _particle(name, last)
        in_tex = words.count("$", 0, found.start()) % 2 == 1
        last = written(fields[name], form, in_tex)
        return last

    return FIELD.sub(fill, words)


def written(value: Any, form: str = "", in_tex: bool = False) -> str:
    if isinstance(value, str):
        return value
    if not isinstance(value, Real):
        return ", ".join(written(entry, form, in_tex) for entry in value)
    return _number(float(value), form, in_tex)


@lru_cache(maxsize=10_000)
def _number(value: float, form: str, in_tex: bool) -> str:
    if not (parts := _FORM.fullmatch(form)):
        raise ValueError(f"{form!r} is not a form in which a number can be written")
    exact = Decimal(f"{value * (100 if '%' in form else 1):.12f}")
    if "/" in form:
        size = Fraction(abs(exact)).limit_denominator(10**5)
        digits = str(size)
    else:
        places = int(parts["places"] or 6)
        rounded = round(abs(exact), 10).scaleb(places).to_integral(ROUND_HALF_UP).scaleb(-places)
        commas = "_" not in form and rounded >= (1000 if "," in form else 10_000)
        size, digits = Fraction(rounded), f"{rounded:{',' if commas else ''}.{places}f}"
        if parts["keep"] != "." and places:
            digits = digits.rstrip("0").rstrip(".")
    digits = digits.replace(",", "{,}") if in_tex else digits
    minus = ("-" if in_tex else "−") if exact < 0 and size else ""
    if "+" in form:
        return f"{minus or '+'} {digits}"
    return f"({minus}{digits})" if minus and "()" in form else minus + digits


def _particle(name: str, after: str) -> str:
    sounds = re.findall(r"[0-9가-힣]", after.partition("/")[0])  # 3/4 is read 4분의 3
    if not sounds:
        raise ValueError(f"«{name}» has to follow a field that ends in a digit or in Hangul")
    return attach(_READ.get(sounds[-1], sounds[-1]), f"{name}/{PARTICLES[name]}")[1:]
