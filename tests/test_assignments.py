"""An assignment's link, its seeds, and what its code may call. The page is in browser/."""

import json
import random
import textwrap
import unicodedata
from collections import Counter
from itertools import combinations, pairwise
from pathlib import Path
from urllib.parse import quote

import pytest
from scipy.stats import chisquare

from transformer_math.assignments import Assignment, links
from transformer_math.assignments.surroundings import builds_on, preamble
from transformer_math.exercises.checker import passes
from transformer_math.exercises.fresh import SEEDS, asked, is_fresh
from transformer_math.exercises.kinds import Code, Exercise
from transformer_math.exercises.registry import EXERCISES, find
from transformer_math.widgets.assignments import Homework
from transformer_math.words import LANGUAGES

SITE = "https://owner.github.io/name/book/en/"
FRESH = ["fast.speed-limit", "fast.new-total"]
IDS = ["attention.score-shape", "attention.weights-explain", "attention.attend", *FRESH]
CODE = links.write(links.Content(b"abc", IDS, "5주차 <b>“$HOME”</b>", "Due Friday.\n😀"))
LINK = f"{SITE}assignment.html?a={CODE}"
HOMEWORK = Assignment.from_link(LINK)


def test_a_link_holds_its_assignment_in_characters_that_no_shell_or_mail_changes():
    assert (HOMEWORK.title, HOMEWORK.note) == ("5주차 <b>“$HOME”</b>", "Due Friday.\n😀")
    assert list(HOMEWORK.exercises) == IDS
    assert quote(CODE, safe="") == CODE and CODE[-1].isalnum()


def test_no_two_exercises_have_one_tag():
    assert len({links.tag(id) for id in EXERCISES}) == len(EXERCISES)


def test_the_hash_is_fnv_1a():
    assert [links.digest(text) for text in ("a", "foobar")] == [
        "af63dc4c8601ec8c",
        "85944171f73967e8",
    ]


HANDLED = [
    CODE,
    f"'{CODE}'",
    f"See <{LINK}>.",
    f"{LINK}&utm_source=mail#top",
    "\r\n> ".join(textwrap.wrap(LINK, 30)),
    "%20".join(textwrap.wrap(LINK, 70)),
    "\u200b".join(textwrap.wrap(LINK, 20)),
    f"https://links.example/?url={quote(LINK, safe='')}&data=05",
]


@pytest.mark.parametrize("text", HANDLED)
def test_a_link_survives_mail(text):
    assert Assignment.from_link(text) == HOMEWORK


def test_a_link_that_is_cut_or_changed_anywhere_is_refused():
    for at in range(2, len(CODE)):
        other = "A" if CODE[at] != "A" else "B"
        for damaged in (CODE[:at], CODE[:at] + CODE[at + 1 :], CODE[:at] + other + CODE[at + 1 :]):
            with pytest.raises(ValueError, match="cut short or changed"):
                Assignment.from_link(damaged)


REFUSED = {
    SITE: "not an assignment's link",
    f"2{CODE[1:]}": "newer version",
    links.write(links.Content(b"abc", ["attention.later"], "A")): "lacks",
    links.write(links.Content(b"abc", [], "A")): "1 to 100 exercises",
    links.write(links.Content(b"abc", list(EXERCISES)[:101], "A")): "1 to 100 exercises",
    links.write(links.Content(b"abc", IDS * 2, "A")): "once",
    links.write(links.Content(b"abc", IDS, " ")): "title",
    links.write(links.Content(b"abc", IDS, "A", "x" * 301)): "note",
}


@pytest.mark.parametrize("text", REFUSED, ids=range(len(REFUSED)))
def test_a_bad_link_is_told_why(text):
    with pytest.raises(ValueError, match=REFUSED[text]):
        Assignment.from_link(text)


@pytest.mark.parametrize(
    "change", [{"version": 2}, {"version": "1"}, {"id": 5}, {"title": []}, {"exercises": [[]]}]
)
def test_a_bad_table_is_refused(change):
    assert Assignment.from_json(HOMEWORK.to_json("Kim")).id == HOMEWORK.id
    with pytest.raises(ValueError):
        Assignment.from_json(HOMEWORK.to_json("Kim") | change)


def test_only_a_new_title_or_salt_makes_a_new_assignment():
    def id_of(**changes):
        return Assignment.from_link(links.write(links.read(LINK)._replace(**changes))).id

    assert id_of(note="", exercises=FRESH) == HOMEWORK.id
    assert len({HOMEWORK.id, id_of(title="6주차"), id_of(salt=b"abd")}) == 3


def test_a_name_gives_the_same_numbers_however_it_is_spaced_or_encoded():
    for name, twins in {
        "Kim Minji 7": [" kim  MINJI7", "Ｋｉｍ\u3000Minji\u200b ７"],
        "김민지": ["김 민지", unicodedata.normalize("NFD", "김민지")],
    }.items():
        seeds = {tuple(HOMEWORK.seed(x, id) for id in FRESH) for x in (name, *twins)}
        assert len(seeds) == 1
    assert HOMEWORK.seed("Kim", IDS[0]) == 0


def test_consecutive_student_numbers_get_even_and_unrelated_seeds():
    seeds = [[HOMEWORK.seed(f"2026{n:04}", id) for id in FRESH] for n in range(3000)]
    for drawn in (
        [a for a, _ in seeds],
        [(a - b) % 100 + 1 for a, b in seeds],
        [(x[0] - y[0]) % 100 + 1 for x, y in pairwise(seeds)],
    ):
        counts = Counter(drawn)
        assert counts.keys() == set(SEEDS)
        assert chisquare(list(counts.values())).pvalue > 0.001


@pytest.mark.parametrize("name", ["hand-in-1.json", "hand-in-1.ipynb"])
def test_released_work_still_has_its_link_and_its_seeds(name):
    data = json.loads(Path(__file__).with_name(name).read_bytes())
    record = data.get("metadata", {}).get("transformer-math-progress", data)
    table = record["assignment"]
    assignment = Assignment.from_link(table["link"])
    assert assignment.to_json(table["student"]).items() <= table.items()
    for id in FRESH:
        last = record["exercises"][id]["attempts"][-1]
        assert last["seed"] == assignment.seed(table["student"], id)
        number = asked(find(id), last["seed"])
        is_right = float(last["answer"]) == round(number.answer, number.decimals)
        assert is_right == (last["verdict"] == "right")


@pytest.mark.parametrize("id", [id for id, x in EXERCISES.items() if isinstance(x, Code)])
def test_a_solution_passes_without_its_chapter(id):
    exercise, names = find(id), {}
    assert set(exercise.builds_on) <= set(builds_on(exercise))
    exec(preamble([id]), names)
    assert exercise.name not in names
    exec(exercise.shown(), names)
    assert passes(id, names[exercise.name])


def test_a_function_that_is_set_is_not_given():
    parts = [each.id for each in builds_on(find("decoder.block"))]
    for pair in combinations(parts, 2):
        exec(preamble([*pair, "decoder.block"]), names := {})
        assert {id for id in parts if find(id).name in names} == {*parts} - {*pair}


def test_a_notebooks_box_has_the_students_numbers_and_no_solution():
    homework = Homework(LINK, "Kim Minji")
    for id in IDS:
        assert "solution" not in homework.question(id)._fixed["data"]
    data = homework.question(FRESH[1])._fixed["data"]
    own = asked(find(FRESH[1]), HOMEWORK.seed("Kim Minji", FRESH[1]))
    assert data["answer"] == pytest.approx(own.answer) != find(FRESH[1]).answer
    assert data["address"].startswith(f"{SITE}10-")
    assert Homework(CODE, "Kim").question(IDS[0])._fixed["data"]["address"] is None
    with pytest.raises(ValueError, match="not in this assignment"):
        homework.question("attention.softmax")
    for student in (" - ", "x" * 101, 20260123):
        with pytest.raises(ValueError, match="student"):
            Homework(LINK, student)


def random_content(rng):
    def text(longest):
        return "".join(rng.choices("aZ9 <&%$\"'과제😀é", k=rng.randrange(longest)))

    ids = rng.sample(list(EXERCISES), rng.randrange(1, 101))
    return links.Content(rng.randbytes(3), ids, f"T{text(80)}", text(300))


def test_any_assignment_comes_back_from_its_link():
    rng = random.Random(0)
    for content in (random_content(rng) for _ in range(30)):
        assert links.read(links.write(content)) == content


@pytest.mark.parametrize("code", LANGUAGES)
def test_no_hint_or_mistake_quotes_the_answer_that_a_student_has_yet_to_find(code):
    for number in filter(is_fresh, EXERCISES.values()):
        words = Exercise.words_in(number, code)
        assert "«answer" not in " ".join([words["hint"], *words["mistakes"].values()]), number.id
