"""What every exercise has to offer."""

import re
import tomllib
from decimal import Decimal
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

from tools.mutants import survivors
from transformer_math.exercises import check
from transformer_math.exercises.calling import run
from transformer_math.exercises.checker import passes
from transformer_math.exercises.crashes import Broken
from transformer_math.exercises.diagnosis.example import example
from transformer_math.exercises.kinds import Choice, Claim, Code, Number
from transformer_math.exercises.registry import CHAPTERS, EXERCISES
from transformer_math.exercises.trials import trials
from transformer_math.words import catalogue


def every(*kinds):
    chosen = {id: e for id, e in EXERCISES.items() if isinstance(e, kinds)}
    return pytest.mark.parametrize("exercise", chosen.values(), ids=chosen)


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_each_chapter_has_enough(chapter):
    assert len(CHAPTERS[chapter]) >= 8
    assert sum(isinstance(exercise, Code) for exercise in CHAPTERS[chapter]) >= 3


@every(Choice, Number, Code)
def test_each_mistake_has_its_own_message(exercise):
    words = exercise.words
    assert all(words[key] for key in ("title", "prompt", "hint", "solution"))
    if isinstance(exercise, Code):
        names = {slip.name for slip in exercise.slips}
        assert len(names) >= 5
        assert set(words["spot"]) == set(exercise.spot) <= names
        assert exercise.edges
        names |= {each.name for each in (*exercise.edges, *exercise.laws)}
        names -= catalogue("exercises")["mistakes"].keys() - words["mistakes"].keys()
    elif isinstance(exercise, Choice):
        names = set(words["options"])
        names.remove(exercise.answer)
    else:
        names = set(exercise.mistakes)
    assert set(words["mistakes"]) == names
    assert len(set(words["mistakes"].values())) == len(names) >= 3


@every(Code)
def test_the_solution_passes_and_the_stub_does_not(exercise):
    for right in (exercise.solution, exercise.version(), exercise.reference):
        assert check(exercise.id, right).passed
    namespace = {}
    exec(exercise.stub, namespace)
    verdict = check(exercise.id, namespace[exercise.name])
    assert (verdict.passed, verdict.mistake) == (False, None)
    assert repr(verdict).startswith("Not yet")
    assert "data-verdict" not in verdict._repr_html_()


@every(Code)
def test_each_slip_is_named(exercise):
    for slip in exercise.slips:
        assert slip.right in exercise.source(), slip
        verdict = check(exercise.id, exercise.version(slip))
        assert (verdict.passed, verdict.mistake) == (False, slip.name), slip
        assert not passes(exercise.id, exercise.version(slip)), slip
        assert verdict.message.startswith(exercise.explanations[slip.name])


@every(Code)
def test_the_laws_hold_and_each_can_be_broken(exercise):
    for law in exercise.laws:
        assert not any(trial.breaks(law, trial.wanted) for trial in trials(exercise)), law.name
        rng = np.random.default_rng(0)
        assert any(
            trial.breaks(law, tuple(spoilt(part, rng) for part in trial.wanted))
            for trial in trials(exercise) * 5
        ), law.name


def spoilt(part, rng):
    noise = 5 * rng.normal(size=part.shape)
    return noise > 0 if part.dtype == bool else np.asarray(part + noise)


@every(Code)
def test_each_kind_of_case_has_one_that_is_small_and_can_be_pasted(exercise):
    for edge in (None, *exercise.edges):
        trial = min((t for t in trials(exercise) if t.edge is edge), key=lambda t: t.size)
        shown = example({trial: Broken("")}).split("```")[1].split("\n\n#")[0]
        if edge and "..." in shown:  # a long input may be the whole point of an edge
            continue
        assert len(shown) < 600, shown
        exec(shown, names := {"np": np})
        assert trial.passes(
            run(exercise, exercise.solution, [*map(names.get, exercise.parameters)])
        )


@every(Code)
def test_only_equivalent_mutants_of_the_solution_pass(exercise):
    topic, name = exercise.id.split(".")
    listed = tomllib.loads((Path(__file__).parent / "mutants" / f"{topic}.toml").read_text("utf-8"))
    equivalent = [line for lines in listed.get(name, {}).values() for line in lines]
    assert sorted(survivors(exercise)) == sorted(equivalent)


@every(Number)
def test_a_number_and_its_mistakes_can_be_told_apart(exercise):
    stored = [Decimal(f"{value:.9f}") for value in [exercise.answer, *exercise.mistakes.values()]]
    for a, b in combinations(stored, 2):  # as floats, 4.1 - 4 is less than 0.1
        assert abs(a - b) >= Decimal(10) ** -exercise.decimals
    shown = f"{exercise.answer:,.{exercise.decimals}f}"
    assert (shown.rstrip("0").rstrip(".") if "." in shown else shown) in exercise.words["solution"]


@every(Claim)
def test_a_claim_quotes_only_what_its_evidence_shows(exercise):
    shown = {float(x) for x in re.findall(r"\d+\.\d+", exercise.printed())}
    quoted = {float(x) for x in re.findall(r"\d+\.\d\d+", exercise.words["explanation"])}
    assert exercise.printed()
    assert quoted <= shown


def test_the_claims_are_not_all_false():
    for chapter in {id.split(".")[0] for id in EXERCISES}:
        claims = [e for e in EXERCISES.values() if isinstance(e, Claim) and chapter in e.id]
        assert {claim.holds for claim in claims} == {True, False}


@every(Code)
def test_the_slip_to_spot_is_mended_by_changing_one_line(exercise):
    made = next(slip for slip in exercise.slips if slip.name == exercise.spot[0])
    lines = zip(exercise.source().splitlines(), exercise.source(made).splitlines(), strict=True)
    assert sum(right != wrong for right, wrong in lines) == 1
