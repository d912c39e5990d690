"""Number exercises, asked again with fresh numbers."""

import hashlib
import json
import re
from decimal import ROUND_HALF_DOWN, ROUND_HALF_UP, Decimal
from itertools import combinations
from math import floor, pi
from pathlib import Path

import pytest

from transformer_math.exercises.filling import filled
from transformer_math.exercises.fresh import SEEDS, Worked, asked, computed, is_fresh
from transformer_math.exercises.kinds import Number
from transformer_math.exercises.registry import EXERCISES
from transformer_math.words import LANGUAGES

NUMERIC = {id: each for id, each in EXERCISES.items() if isinstance(each, Number)}
FRESH = {id: each for id, each in NUMERIC.items() if is_fresh(each)}
FIRST = json.loads((Path(__file__).parent / "first-askings.json").read_bytes())
PINNED = json.loads((Path(__file__).parent / "askings.json").read_bytes())
every_fresh = pytest.mark.parametrize("each", FRESH.values(), ids=FRESH)


def roundings(value, places):
    exact, step = Decimal(f"{value:.10f}"), Decimal(10) ** -places
    return {exact.quantize(step, way) for way in (ROUND_HALF_UP, ROUND_HALF_DOWN)}


def digest(each):
    """Of every seed's answer and mistakes, to two places more than are asked for."""
    rows = []
    for seed in SEEDS:
        again = asked(each, seed)
        values = [again.answer, *(value for _, value in sorted(again.mistakes.items()))]
        # Cut at 1/π and not at a half, where round numbers lie and float noise would decide.
        rows.append([floor(value * 10 ** (each.decimals + 2) + 1 / pi) for value in values])
    pinned = [each.decimals, sorted(each.mistakes), rows]
    return hashlib.sha256(json.dumps(pinned).encode()).hexdigest()[:12]


@pytest.mark.parametrize("id", FRESH | PINNED)
def test_a_released_seed_keeps_its_numbers(id):
    assert id in FRESH, "Work that was handed in on this exercise could no longer be marked."
    now = digest(FRESH[id])
    assert id in PINNED, f'Pin the new exercise in tests/askings.json: "{id}": "{now}"'
    assert now == PINNED[id], (
        "Its seeds now give other numbers, so handed-in work would be marked wrongly. "
        "Undo the change, and give a different question a new id."
    )


@pytest.mark.parametrize("id", FIRST)
def test_the_first_asking_has_the_books_numbers(id):
    first = asked(NUMERIC[id], 0)
    values = {"answer": first.answer, **first.mistakes}
    assert {name: values[name] for name in FIRST[id]} == pytest.approx(FIRST[id], abs=1e-8)


@every_fresh
def test_no_seed_lets_a_mistake_coincide_with_the_answer_or_with_another(each):
    for seed in SEEDS:
        again = asked(each, seed)
        assert again.mistakes.keys() == each.mistakes.keys()
        for a, b in combinations([again.answer, *again.mistakes.values()], 2):
            assert not roundings(a, each.decimals) & roundings(b, each.decimals), seed
        assert not roundings(again.answer, each.decimals) & roundings(each.answer, each.decimals)


@every_fresh
def test_a_guess_of_0_is_never_right_and_is_no_mistake_that_it_is_not_in_the_book(each):
    for seed in SEEDS:
        again = asked(each, seed)
        assert 0 not in roundings(again.answer, each.decimals), seed
        for name, value in again.mistakes.items():
            assert 0 not in roundings(value, each.decimals) or each.mistakes[name] == 0, seed


@every_fresh
def test_the_words_follow_the_numbers(each):
    for code in LANGUAGES:
        answers = {}
        for seed in SEEDS:
            again = asked(each, seed)
            words = again.words_in(code)
            answers.setdefault(words["prompt"], set()).add(round(again.answer, 9))
            assert "«" not in str(words)
            shown = re.findall(r"\d+(?:\.\d+)?", re.sub(r"\{,\}|,(?=\d)", "", words["solution"]))
            assert roundings(abs(again.answer), each.decimals) & set(map(Decimal, shown)), seed
        assert all(len(found) == 1 for found in answers.values()), "the prompt hides a number"
        assert len(answers) >= 20
        assert len(set.union(*answers.values())) >= 10


def test_a_draw_on_which_a_mistake_gives_the_answer_is_drawn_again():
    @computed("fast.new-total", decimals=0)
    def square(pick):
        x = pick(5, (2, 3))
        return Worked(x * x, {"doubled": 2 * x})

    assert {asked(square, seed).answer for seed in SEEDS} == {9}


@pytest.mark.parametrize("seed", [-1, 101, 1.0, True, "3"])
def test_a_seed_that_is_not_one_is_refused(seed):
    with pytest.raises(ValueError, match="seed must be"):
        asked(NUMERIC["fast.new-total"], seed)


@pytest.mark.parametrize(
    "text, x, wanted",
    [
        ("«x» and $«x»$", -16384, "−16,384 and $-16{,}384$"),
        ("«x», «x:,»", 4096, "4096, 4,096"),
        ("«x:.2» «x:~4» «x:%»% «x:/»", 0.125, "0.13 0.125 12.5% 1/8"),
        ("«x:.2»", 2.675, "2.68"),
        ("«x:.2» «x»", -1e-9, "0.00 0"),
        ("$1 «x:+» - «x:()»$", -0.1 - 0.2, "$1 - 0.3 - (-0.3)$"),
        ("$(«x:.1»)$", [3, -1], "$(3.0, -1.0)$"),
        ("«x»«을» $«x»$«으로» «x»«과»", 7, "7을 $7$로 7과"),
        ("«x»«이» «x:.2»«으로» «x:/»«은»", 0.5, "0.5가 0.50으로 1/2은"),
    ],
)
def test_a_field_is_written_in_its_form(text, x, wanted):
    assert filled(text, {"x": x}) == wanted
