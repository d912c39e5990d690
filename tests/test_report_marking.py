"""What `report` believes of a file, and what it makes of an assignment."""

import csv
import json
import re
import unicodedata
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from tests.handing_in import (
    CHOICE,
    CLAIM,
    CODE,
    LINK,
    NUMBER,
    SET,
    hand_in,
    link_to,
    own,
    progress,
    saved,
    tried,
    worked,
)
from transformer_math.assignments import Assignment, links
from transformer_math.exercises.fresh import is_fresh
from transformer_math.exercises.kinds import Code
from transformer_math.exercises.registry import EXERCISES, find
from transformer_math.notebooks.places import place
from transformer_math.report import tally
from transformer_math.report.hand_ins import FORMAT
from transformer_math.report.marking import Marks, Result
from transformer_math.report.mistakes import explanations
from transformer_math.report.page import page, site_of
from transformer_math.report.plain import plain
from transformer_math.report.sheets import Sheet
from transformer_math.report.table import label
from transformer_math.words import LANGUAGES, speaking

RIGHT_OPTION = find(CHOICE).answer
WRONG_OPTION = next(iter(find(CHOICE).explanations))
TOTALS = ["right (code self-reported)", "right at the first try (code self-reported)", "out of"]


def column(rows, heading):
    return {name: row[heading] for name, row in rows.items()}


def test_no_stored_verdict_is_believed(report):
    shown = f'<div data-exercise="{NUMBER}" data-verdict="right">'
    output = {"outputs": [{"data": {"text/html": shown}}]}
    first = {"answer": "9.389", "verdict": "right", "mistakes": ["grown"]}
    files = {
        "edited": progress({NUMBER: [tried("9.389", mistakes=["grown"])]}),
        "modest": progress({NUMBER: [tried("1,271", "wrong", mistakes=["grown"])]}),
        "untyped": progress({NUMBER: [tried("")]}),
        "as code": progress({NUMBER: [tried()]}),
        "unclear": progress({NUMBER: [tried("1.27")]}),
        "no such seed": progress({NUMBER: [tried("1.271", seed=101)]}),
        "another seed": progress({NUMBER: [tried("1.271", seed=7)]}),
        "oldest": {"format": FORMAT, "version": 1, "exercises": {NUMBER: first}},
        "output": {"cells": [output]},
        "metadata": {"cells": [], "metadata": {FORMAT: progress({NUMBER: [tried("2")]})}},
        "honest": progress({NUMBER: [worked(7, "grown"), worked(8)]}),
    }
    _, rows, said = report({f"{name}.json": saved(data) for name, data in files.items()})
    assert column(rows, label(NUMBER)) == dict.fromkeys(files, "wrong") | {
        "edited": "wrong: old-top",
        "oldest": "wrong: old-top",
        "modest": "right",
        "honest": "right",
    }
    assert "disagrees: 10." in said.out and said.out.count("    ! ") == 10
    assert "stored as right, but “9.389” is not." in said.out
    assert "stored as wrong, but “1,271” is right." in said.out
    assert said.out.count("with no typed answer") == 3


def test_choices_claims_and_slips_are_marked_again(report):
    made, other, *_ = find(CODE).spot
    work = {
        "a": {CHOICE: [tried(WRONG_OPTION)], CLAIM: [tried("true")], CODE: [tried(other)]},
        "b": {CHOICE: [tried(RIGHT_OPTION, "wrong")], CODE: [tried(made, "wrong")]},
    }
    _, rows, said = report({f"{name}.json": saved(progress(x)) for name, x in work.items()})
    assert column(rows, label(CHOICE)) == {"a": f"wrong: {WRONG_OPTION}", "b": "right"}
    assert column(rows, label(CODE)) == {"a": "not spotted", "b": "spotted"}
    assert f"1  {CLAIM}: believed this false claim" in said.out


@pytest.mark.parametrize("options", [(), ("--assignment", LINK)])
def test_a_review_or_a_test_is_not_the_exercise(report, options):
    seed = SET.seed("Ana", NUMBER)
    later = [worked(seed, **{"in": where}) for where in ("review", "test", "placement")]
    work = progress({NUMBER: [worked(seed, "grown"), *later]}, name="Ana")
    _, rows, said = report({"a.json": saved(work)}, *options)
    assert rows["Ana"][label(NUMBER)] == "wrong: grown" and "assignment: 3." in said.out


def test_an_assignments_table(report):
    assert is_fresh(find(NUMBER))
    ana = {
        NUMBER: [own("Ana Lima")],
        CHOICE: [tried(WRONG_OPTION, "wrong"), tried(RIGHT_OPTION)],
        CLAIM: [tried("true", "wrong"), tried("false")],
        CODE: [tried()],
        "attention.softmax": [tried()],
    }
    ben = {NUMBER: [own("Ben", "grown")], CLAIM: [tried("false"), tried("true", "wrong")]}
    notebook = {
        "cells": [],
        "metadata": {FORMAT: json.loads(hand_in("김민지", {NUMBER: [own("김민지")]}))},
    }
    files = {
        "limaana_101_9001_week5.json": hand_in("Ana Lima", ana),
        "ben_102_9002_week5.json": hand_in("Ben", ben, exercises=[NUMBER]),
        unicodedata.normalize("NFD", "김민지_103_9003_week5.ipynb"): saved(notebook),
    }
    status, rows, said = report(files, "--assignment", LINK)
    assert (status, said.err) == (0, "")
    assert list(rows["Ben"]) == [
        *["student", "handed in as", "account", *TOTALS, "to check"],
        *[label(NUMBER), label(CHOICE), CLAIM, f"{label(CODE)} (self-reported)"],
    ]
    assert [list(row.values()) for row in rows.values()] == [
        ["Ana Lima", "limaana", "101", "4", "3", "4", "", "right", "right", "right", "right"],
        [
            "Ben",
            "ben",
            "102",
            "0",
            "0",
            "4",
            "other-exercises",
            "wrong: grown",
            "",
            "wrong: believed",
            "",
        ],
        ["김민지", "김민지", "103", "1", "1", "4", "", "right", "", "", ""],
    ]


def test_a_friends_file_does_not_pass(report):
    seeds = {SET.seed(name, NUMBER) for name in ("Ana", "Ben", "Cho", "Eun", "Eum")}
    assert len(seeds) == 5
    ana = {NUMBER: [own("Ana")], CHOICE: [tried(RIGHT_OPTION)]}
    reseeded = ana[NUMBER][0] | {"seed": SET.seed("Cho", NUMBER)}
    files = {
        "ana_1_901_a.json": hand_in("Ana", ana),
        "ben_2_902_a.json": hand_in("Ben", ana),
        "cho_3_903_a.json": hand_in("Cho", {NUMBER: [reseeded]}),
        "dev_4_904_a.json": hand_in("ANA", {NUMBER: [own("Ana")]}),
        "eun_5_905_a.json": hand_in(
            "Eun", {NUMBER: [own("Eum", "grown"), own("Eun")]}, formerly=["Eum"]
        ),
    }
    _, rows, said = report(files, "--assignment", LINK)
    got = {
        x["handed in as"]: [x[label(NUMBER)], x[TOTALS[1]], x["to check"]] for x in rows.values()
    }
    assert got == {
        "ana": ["right", "2", "same-numbers, same-attempts"],
        "ben": ["other numbers", "1", "same-attempts"],
        "cho": ["wrong", "0", "verdicts"],
        "dev": ["right", "1", "misfit, same-numbers"],
        "eun": ["right", "0", "formerly"],
    }
    assert "name for this student: dev\n" in said.out and "It was: Eum\n" in said.out


def test_the_files_that_the_page_and_jupyterlab_saved(report):
    files = {path.name: path.read_bytes() for path in Path(__file__).parent.glob("hand-in-1.*")}
    link = json.loads(files["hand-in-1.json"])["assignment"]["link"]
    files["hand-in-1 (1).json"] = files["hand-in-1.json"]
    _, rows, said = report(files, "--assignment", link)
    assert [list(row.values())[3:] for row in rows.values()] == [
        ["4", "2", "5", "formerly, several-files", *["right"] * 3, "wrong: one-byte", "right"],
        ["4", "2", "5", "formerly", "", *["right"] * 4],
    ]
    assert said.err == "" and "may be the same student" not in said.out


def test_whose_numbers_they_are_is_told_from_the_seeds(report):
    ids = [id for id, exercise in EXERCISES.items() if is_fresh(exercise)][:4]
    assignment = Assignment.from_link(link := link_to(ids))

    def work(student):
        more = {"in": "assignment"}
        return {id: [tried("0", "wrong", seed=assignment.seed(student, id), **more)] for id in ids}

    whose = {"Ana": "Ana", "Ben": "Ana", "Cho": "Cho"}
    files = {f"{x}.json": hand_in(x, work(y), assignment=assignment) for x, y in whose.items()}
    rows = report(files, "--assignment", link)[1]
    assert column(rows, "to check") == {"Ana": "same-numbers", "Ben": "same-numbers", "Cho": ""}


def test_a_class_that_types_student_numbers_is_not_all_doubted(report):
    files = {f"{x}_{n}_90{n}_a.json": hand_in(f"2026000{n}", {}) for n, x in enumerate("abcde", 1)}
    _, rows, said = report(files, "--assignment", LINK)
    assert set(column(rows, "to check").values()) == {""} and "not compared" in said.out
    assert rows["'20260002"]["handed in as"] == "b"


def test_assignments_in_one_folder_are_not_mixed_up(report, tmp_path):
    other = Assignment.from_link(link_to([NUMBER], "Week 6"))
    files = {
        "ana/5.json": hand_in("Ana", {NUMBER: [own("Ana", "grown")]}),
        "ana/6.json": hand_in("Ana", {NUMBER: [own("Ana", assignment=other)]}, assignment=other),
        "ben/5.json": hand_in("Ben", {}, exercises=[CHOICE]),
        "cho/5.json": hand_in("Cho", {}),
        "cho/progress.json": saved(progress({NUMBER: [worked(0)]}, name="Cho")),
    }
    said, tables = report(files)[2], []
    for name in ("report", "report-2", "report-3"):
        lines = (tmp_path / f"{name}.csv").read_text("utf-8-sig").splitlines()
        tables.append({row["student"]: row[label(NUMBER)] for row in csv.DictReader(lines)})
    assert tables == [
        {"Ana": "wrong: grown", "Ben": "", "Cho": ""},
        {"Ana": "right"},
        {"Cho": "right"},
    ]
    assert re.findall("is “(.*?)”, as", said.out) == ["Week 5", "Week 6"]
    said = report({}, "--assignment", LINK)[2]
    assert said.err == "Left out ana/6.json: it is for another assignment, called “Week 6”.\n"
    assert "not the assignment’s own file" in said.out


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        (["--assignment", LINK[:-3]], "cut short"),
        (["--assignment", ""], "not an assignment's link"),
        (["--site", "javascript:alert(1)"], "beginning with https://"),
        (["--out", "report.xlsx"], "call it report.csv"),
    ],
)
def test_a_bad_option_is_refused_before_any_work(report, tmp_path, options, reason):
    status, _, said = report({"a.json": hand_in("Ana", {})}, *options)
    assert status == 1 and reason in said.err and not [*tmp_path.glob("report*")]


@pytest.mark.parametrize(("title", "how"), [("Week 6", "called"), ("Week 5", "also called")])
def test_the_wrong_link_marks_nobody(report, title, how):
    link = links.write(links.Content(b"xyz", SET.exercises, title))
    files = {"ana.json": hand_in("Ana", {}), "ben.json": saved(progress({NUMBER: [worked(0)]}))}
    status, rows, said = report(files, "--assignment", link)
    assert (status, rows) == (1, {})
    assert f"“{title}”, and no file is. Most are for another assignment, {how} “Week 5”" in said.err


def test_the_page_counts_students_and_names_none(report, tmp_path):
    risky = Assignment.from_link(link := link_to(SET.exercises, "<img src=x> & co"))
    mistakes = {"Anastasia": ["grown", "grown", None], "Benedict": ["grown"], "Chloe": [None]}
    files = {
        f"{x}.json": hand_in(x, {NUMBER: [own(x, name, risky) for name in made]}, assignment=risky)
        for x, made in (mistakes | {"Devika": []}).items()
    }
    report(files, "--assignment", link)
    text = (tmp_path / "report.html").read_text("utf-8")
    html, where = BeautifulSoup(text, "html.parser"), place(NUMBER, "en")
    assert not re.search("Anastasia|Benedict|Chloe|Devika|<script|<img|<link|url\\(", text)
    assert html.h1.text == "<img src=x> & co" and "self-reported" in html.header.text
    (card,) = html.select(".cards > li")
    assert card.select_one(".count").text.split() == "2 made it 1 mended it".split()  # noqa: SIM905
    assert plain(explanations(NUMBER)["grown"])[:20] in card.select_one(".said").text
    assert {a["href"] for a in html.select("a")} == {
        f"https://example.org/course/book/en/{where.page}#{where.anchor}"
    }
    assert (
        "3 tried its questions, 2 went wrong at first, and 1 stayed" in html.ol.find_next("ol").text
    )
    assert [td.text for td in html.tbody.tr.select("td")] == ["1", "1", "1", "1"]
    report({}, "--language", "ko")
    assert "href" not in (korean := (tmp_path / "report-2.html").read_text("utf-8"))
    assert place(NUMBER, "ko").heading in korean


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_page_can_show_any_mistake(language, monkeypatch):
    monkeypatch.setattr(tally, "COMMONEST", None)
    with speaking(language):
        some = {id: [*explanations(id)] for id in list(EXERCISES)[::3]}
        some = {id: x[-1:] if isinstance(find(id), Code) else x for id, x in some.items()}
        row = Marks(None, {id: Result("wrong", tuple(names)) for id, names in some.items()})
        text = page(Sheet(None, []), [row], False, "").decode()
    assert text.count('class="said"') == sum(map(len, some.values())) and "«" not in text


def test_the_site_is_found_in_a_link_as_mail_delivers_it():
    wrapped = "https://filter.example/?url=" + LINK.replace(":", "%3A").replace("/", "%2F")
    forms = [wrapped, f"<{LINK[:20]}\n> {LINK[20:]}>", "https://example.org/course/"]
    assert {*map(site_of, forms)} == {"https://example.org/course"}
    assert site_of(LINK.partition("=")[2]) == ""
