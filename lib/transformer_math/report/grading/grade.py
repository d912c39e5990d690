"""`grade.js`: the grade that a box gives to what was typed or chosen in it."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ...exercises.fresh import asked
from ...exercises.kinds import Choice, Claim, Code, Exercise, Number
from ...widgets.boxes import values
from ...words import LANGUAGES
from .arithmetic import Unclear, power
from .read_number import Typed, read_number, spaced

_NOISE, _DRIFT = 1e-9, 1e-3


class Grade(NamedTuple):
    """A verdict, "right" or "wrong", with any mistake. Or else what the box would ask."""

    verdict: str = ""
    mistake: str = ""
    ask: str = ""


def grade(exercise: Exercise, seed: int, typed: str) -> Grade:
    """A code exercise's box is that in which a slip is to be found."""
    if isinstance(exercise, Number):
        with np.errstate(all="ignore"):
            try:
                return _grade_number(_question(exercise, seed), typed)
            except Unclear as unclear:
                return Grade(ask=str(unclear))
    if not typed:
        return Grade(ask="choose")
    return Grade("right") if typed == _right_option(exercise) else Grade("wrong", typed)


def _right_option(exercise: Exercise) -> str:
    if isinstance(exercise, Claim):
        return "true" if exercise.holds else "false"
    if isinstance(exercise, Code):
        return exercise.spot[0]
    assert isinstance(exercise, Choice)
    return exercise.answer


@lru_cache(maxsize=20_000)
def _question(number: Number, seed: int) -> dict[str, Any]:
    """A record does not say in which edition a unit was typed, so those of both will do."""
    number = asked(number, seed)
    listed = ", ".join(number.words_in(code).get("units", "") for code in LANGUAGES)
    return values(number) | {"decimals": number.decimals, "units": listed.split(", ")}


def _grade_number(question: dict[str, Any], typed: str) -> Grade:
    answer, decimals, mistakes = question["answer"], question["decimals"], question["values"]
    number = read_number(typed, decimals, question["units"])
    if _gives(number, answer, decimals):
        return Grade("right")
    for name, value in mistakes.items():
        if _gives(number, value, decimals):
            return Grade("wrong", name)

    if decimals == 0 and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", spaced(typed), re.ASCII):
        in_thousands = _grade_number(question, typed.replace(".", ""))  # 16.000, as in Germany
        if in_thousands.verdict == "right" or in_thousands.mistake:
            return in_thousands
    if decimals == 0 and not _is_round(number.value, 0):
        return Grade(ask="whole")
    if _is_rounding(number.value, number.places, answer) or _is_near_miss(number, answer, decimals):
        return Grade(ask="close")
    if 0 < answer < 1 < number.value and "%" not in typed and _is_a_share(question, typed):
        return Grade(ask="percent")
    # With too few places, it points to a mistake only if it can be short for nothing else.
    likely = [name for name, value in mistakes.items() if _is_short_for(number, value)]
    sure = len(likely) == 1 and not _is_short_for(number, answer)
    return Grade("wrong", likely[0] if sure else "")


def _is_a_share(question: dict[str, Any], typed: str) -> bool:
    answer, decimals = question["answer"], question["decimals"]
    try:
        share = read_number(f"{typed}%", decimals, question["units"])
    except Unclear:
        return False
    return _gives(share, answer, decimals) or _is_rounding(share.value, share.places, answer)


def _same(a: float, b: float, decimals: float) -> bool:
    return abs(a - b) <= min(5e-7, power(10, -(decimals + 3)))


def _whole(x: float) -> float:
    """`Math.round`, which takes a tie upwards."""
    return np.floor(x) + (x - np.floor(x) >= 0.5)


def _round(x: float, decimals: int) -> float:
    return _whole(x * 10**decimals) / 10**decimals


def _is_round(x: float, decimals: int) -> bool:
    return _same(x, _round(x, decimals), decimals)


def _is_rounding(value: float, places: float | None, target: float) -> bool:
    return places is not None and abs(value - target) <= power(10, -places) / 2 + _NOISE


def _has_drifted(number: Typed, target: float, decimals: int) -> bool:
    return (
        not number.exact
        and _is_rounding(_round(number.value, decimals), decimals, target)
        and abs(number.value - target) <= _DRIFT * abs(target)
    )


def _gives(number: Typed, target: float, decimals: int) -> bool:
    value, _, places = number
    if _same(value, target, decimals):
        return True
    if _is_round(target, decimals):  # there is nothing to round
        return False
    if _is_round(value, decimals):
        return _is_rounding(value, decimals, target)
    is_finer = places is not None and places > decimals
    return (is_finer and _is_rounding(value, places, target)) or _has_drifted(
        number, target, decimals
    )


def _is_near_miss(number: Typed, answer: float, decimals: int) -> bool:
    if _is_round(answer, decimals):
        return _has_drifted(number, answer, decimals)
    reach = min(2 * power(10, -decimals), 0.01 * abs(answer))
    return not number.exact and abs(number.value - answer) <= reach


def _is_short_for(number: Typed, target: float) -> bool:
    value, _, places = number
    if places is None or _whole(abs(value) * (scale := power(10, places))) < 10:
        return False
    cut = np.trunc((target + np.sign(target) * _NOISE) * scale) / scale
    return _is_rounding(value, places, target) or _same(value, cut, places)
