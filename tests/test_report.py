"""`transformer-math report`, on files that are made as a class would make them."""

import json
import os
import random
import re
import subprocess
import sys
import unicodedata
from pathlib import Path, PurePath

import pytest

from tests.handing_in import saved
from transformer_math._chapters import notebook_of
from transformer_math._paths import course_root
from transformer_math.exercises import check
from transformer_math.exercises.registry import EXERCISES, NUMBERS, find
from transformer_math.report.hand_ins import FORMAT, Attempt, HandIn
from transformer_math.report.mistakes import explanations
from transformer_math.report.plain import plain
from transformer_math.report.students import students
from transformer_math.words import LANGUAGES, speaking

RECORD = json.loads(Path(__file__).with_name("progress-1.json").read_bytes())
ABSORB = find("fast.absorb")


def notebook(*slips, record=None):
    content = json.loads(notebook_of("fast").read_bytes())
    cell = next(cell for cell in content["cells"] if cell["id"] == "answer-absorb")
    made = [next(slip for slip in ABSORB.slips if slip.name == name) for name in slips]
    cell["source"] = "raise SystemExit('nobody runs this')"
    cell["outputs"][0]["data"]["text/html"] = check(ABSORB.id, ABSORB.version(*made))._repr_html_()
    content["metadata"] |= {FORMAT: record} if record else {}
    return json.dumps(content).encode()


def attempt(verdict, *mistakes, kind="code", at="2026-12-01T09:00:00.000Z"):
    return {"at": at, "kind": kind, "verdict": verdict, "mistakes": list(mistakes)}


def record(name=None, **attempts):
    """Of version 2, about chapter 10."""
    exercises = {f"fast.{id.replace('_', '-')}": {"attempts": x} for id, x in attempts.items()}
    return {"format": FORMAT, "version": 2, "exercises": exercises} | (
        {"name": name} if name else {}
    )


def test_a_class(report):
    status, rows, said = report(
        {
            "ana/10-fast-attention.ipynb": notebook(),
            "ana/progress.json": json.dumps(RECORD).encode("utf-16"),
            "ana/.ipynb_checkpoints/10-fast-attention-checkpoint.ipynb": notebook("tile-top"),
            "ben_10-fast-attention.ipynb": notebook("tile-top", record=RECORD),
            "cho/10-fast-attention.ipynb": notebook("tile-top"),
            "dev.json": json.dumps(RECORD).encode("utf-8-sig"),
            "untouched.ipynb": notebook_of("fast").read_bytes(),
        }
    )
    assert (status, said.err) == (0, "")
    columns = ["right (self-reported)", "10.6 fast.new-total", "10.7 fast.absorb"]
    assert {name: [row[c] for c in columns] for name, row in rows.items()} == {
        "ana": ["2", "right", "right"],
        "ben": ["1", "right", "wrong: tile-top"],
        "cho": ["0", "", "wrong: tile-top"],
        "dev": ["1", "right", "not spotted"],
        "untouched": ["0", "", ""],
    }
    assert len(rows["ana"]) == 2 + len(NUMBERS)
    assert [line.strip() for line in said.out.splitlines() if line[:5].strip().isdigit()] == [
        "3  fast.only-a-basis: believed this false claim",
        "2  10.7 fast.absorb: tile-top",
    ]
    assert "self-reported" in said.out


def test_a_damaged_file_is_named_and_the_rest_go_on(report):
    bad = {
        "cut.ipynb": (notebook()[:999], "cut short"),
        "empty.json": (b"", "empty"),
        "deep.json": (b"[" * 10**5, "not JSON"),
        "number.json": (b"7", "no notebook or progress file"),
        "cells.ipynb": (b'{"cells": [3]}', "damaged"),
        "other.ipynb": (b'{"cells": []}', "none of the course's exercises"),
        "entry.json": (json.dumps(RECORD | {"exercises": {"a.b": 1}}).encode(), "damaged"),
        "newer.json": (json.dumps(RECORD | {"version": 99}).encode(), "newer version"),
        "essay.pdf": (b"%PDF", "not an .ipynb"),
    }
    later = RECORD | {"exercises": {"later.one": RECORD["exercises"]["fast.absorb"]}}
    good = {"good.json": json.dumps(later).encode()}
    status, rows, said = report({name: content for name, (content, _) in bad.items()} | good)
    assert (status, list(rows), "later.one" in said.out) == (0, ["good"], True)
    for line, name in zip(said.err.splitlines(), sorted(bad), strict=True):
        assert line.startswith(f"Left out {name}: ") and bad[name][1] in line


def test_a_name_stays_text(report):
    risky = ["=1+1", "+1", "@SUM(A1)", "007", "1-2", "TRUE", "May 5", "＝1"]
    safe = ["May", "a,b;=1", "김민지"]
    files = {
        f"{unicodedata.normalize('NFD', name)}.json": json.dumps(RECORD).encode()
        for name in risky + safe
    }
    assert set(report(files)[1]) == {*(f"'{name}" for name in risky), *safe}


def test_a_typed_name_stays_text_in_the_table_and_the_terminal(report):
    _, rows, said = report({"a.json": saved(record("=HYPERLINK(1)\x1b[2J\nx"))})
    assert list(rows) == ["'=HYPERLINK(1)\\x1b[2J x"] and "\x1b" not in said.out


def test_cleared_outputs_and_mended_mistakes_reach_the_teacher(report):
    work = record("Ana", absorb=[attempt("wrong", "tile-top", "grown"), attempt("right")])
    cleared = {"cells": [{"outputs": []}], "metadata": {FORMAT: work}}
    spotted = record("Ben", absorb=[attempt("wrong", "grown"), attempt("right", kind="box")])
    _, rows, said = report({"1.ipynb": saved(cleared), "2.json": saved(spotted)})
    assert [row["10.7 fast.absorb"] for row in rows.values()] == ["right", "wrong: grown"]
    assert "* Ana\n      1.ipynb  (typed name: Ana)\n" in said.out
    assert said.out.count("Mistakes since mended: 10.7 grown, 10.7 tile-top\n") == 1
    assert re.search(r"2  10.7 fast.absorb: grown\n( {7}.*\n)*.*got it right: 1", said.out)
    assert " ? " not in said.out


def test_a_mistake_that_any_code_can_make_reaches_the_teacher(report):
    output = {"data": {"text/html": check(ABSORB.id, lambda *_: None)._repr_html_()}}
    _, rows, said = report({"a.ipynb": saved({"cells": [{"outputs": [output]}]})})
    assert rows["a"]["10.7 fast.absorb"] == "wrong: no-return"
    assert "Your function returned None." in said.out


def test_two_slips_in_one_output_are_both_read(report):
    shown = '<div data-exercise="fast.absorb" data-verdict="wrong" data-mistake="tile-top"'
    output = {"data": {"text/html": [shown, ' data-mistakes="tile-top grown" role="status">']}}
    rows = report({"a.ipynb": saved({"cells": [{"outputs": [output]}]})})[1]
    assert rows["a"]["10.7 fast.absorb"] == "wrong: grown, tile-top"


def test_an_odd_part_is_named_and_costs_only_itself(report):
    odd = record(
        ["Ana"],
        absorb=[7, attempt("maybe"), attempt("wrong", "grown", "renamed")],
        rope="right",
        new_total=[attempt("right", kind="box") | {"answer": "1.271", "later": {}}],
    )
    odd["exercises"]["fast.cache_step"] = {"review": {"due": "2027-01-01"}}
    old = RECORD | {"exercises": {"a.b": None} | RECORD["exercises"]}
    newer = json.loads(notebook(record=RECORD | {"version": 99}))
    newer["cells"].insert(0, None)
    _, rows, said = report({"a.json": saved(odd), "b.json": saved(old), "c.ipynb": saved(newer)})
    assert [[row["10.6 fast.new-total"], row["10.7 fast.absorb"]] for row in rows.values()] == [
        ["right", "wrong: grown"],
        ["right", "not spotted"],
        ["", "right"],
    ]
    assert said.err.replace("Left out a part of ", "").splitlines() == [
        "a.json: the name is damaged.",
        "a.json: an attempt at fast.absorb is damaged.",
        "a.json: an attempt at fast.absorb is damaged.",
        "a.json: the entry for fast.rope is damaged.",
        "b.json: the entry for a.b is damaged.",
        "c.ipynb: cell 1 is damaged.",
        "c.ipynb: the record comes from a newer version of the course.",
    ]
    assert "left out: fast.absorb (renamed)." in said.out


@pytest.mark.parametrize("version", [2, 3])
def test_code_from_the_page_counts_only_by_its_verdicts(report, tmp_path, version):
    export = json.loads(Path(__file__).with_name("progress-3.json").read_bytes())
    _, rows, said = report({"progress.json": saved(export | {"version": version})})
    filled = {key.split()[-1]: cell for key, cell in rows["김민지"].items() if cell}
    assert filled == {
        "student": "김민지",
        "(self-reported)": "1",
        "attention.softmax": "right",
        "attention.causal_mask": "spotted",
    }
    assert said.err == "" and "attention.softmax: overflow" in said.out
    assert "=1+1" not in (tmp_path / "report.csv").read_text("utf-8") + said.out


def file(described):
    """From "PATH | typed name | when it was tried". It is solved at time 2."""
    path, name, times = (part.strip() for part in f"{described}||".split("|")[:3])
    attempts = [Attempt("fast.absorb", at == "2", (), True, at) for at in times.split()]
    kind = "".join(re.findall(r"0\d-[at]|notes|json", path)[-1:]) or "05-a"
    return PurePath(path), HandIn(kind, name, attempts)


def paths(student):
    return sorted(each.path for each in student.files)


CLASSES = {
    "copies": {
        "kim": [
            "kim/progress.json",
            "kim/progress - Copy.json",
            "kim/progress - Copy (2).json",
            "kim/progress - 복사본.json",
            "kim/progress copy 2.json",
            "kim/progress (1).json",
            "kim/progress(2).json",
            "kim/progress-3.json",
            "kim/Copy of 05-attention.ipynb",
            "kim/05-attention.ipynb의 사본",
            "kim/05-attention.ipynb.txt",
            "kim/05-attention-Copy1.ipynb",
            "kim/my-notebooks/05-attention-new-2.ipynb",
            unicodedata.normalize("NFD", "kim/05-attention 복사본.ipynb"),
            "kim/05_attention_최종.ipynb",
            "kim/kim_progress.json",
            "kim/Copy_of_05_attention.ipynb",
            "kim/05_attention_ipynb의_사본.ipynb",
            "kim/05-attention (Kim's conflicted copy 2026-10-01).ipynb",
            "kim/course/book/ko/Untitled1.ipynb",
            "kim_05-attention_ko.ipynb",
            "kim - Copy/progress.json",
            "kim_06-transformer.ipynb",
        ],
        "progressive": ["progressive.json"],
    },
    "editions": {
        "minji": ["minji/05-attention.ipynb", "minji/ko/05-attention.ipynb", "ko/minji.ipynb"],
        "Ko": ["Ko/my-notebooks/ko/05-attention.ipynb", "ko/ko/progress.json"],
    },
    "weeks": {
        "kim": [
            "5주차/kim.ipynb",
            "kim/hw 3/progress.json",
            "week 1/Kim.ipynb",
            "week2/kim/ch5.ipynb",
        ],
        "week5/05-attention (1).ipynb": ["week5/05-attention (1).ipynb"],
        "week5/05-attention.ipynb": ["week5/05-attention.ipynb"],
        "Week five (File responses)/progress.json": ["Week five (File responses)/progress.json"],
        "2반/progress.json": ["2반/progress.json"],
        "2반/progress 2.json": ["2반/progress 2.json"],
    },
    "Canvas": {
        "lee (101)": [
            "lee_101_9001_05-attention.ipynb",
            "lee_101_9002_06-transformer.ipynb",
            "week 2/lee_LATE_101_9107_my own name-1.ipynb",
            "week 3/lee_101_9300_work/my-notebooks/ko/05-attention.ipynb",
        ],
        "lee (102)": ["lee_102_9003_05-attention.ipynb"],
        "cs_101_2026_kim": ["cs_101_2026_kim.ipynb"],
        "cs_101_2026_park": ["cs_101_2026_park.ipynb"],
        "ana": ["ana_2026_1012_progress.json"],
        "ben": ["ben_2026_1013_progress.json"],
        "Minji": ["kim_55_7001_progress.json | Minji", "kim_55_7002_05-attention.ipynb | 민지"],
    },
    "Moodle": {
        "Ana Lima": [
            "a/Ana Lima_71_assignsubmission_file_/x.ipynb",
            "b/Ana Lima_95_assignsubmission_file_progress.json",
        ],
        "김민지 (72)": ["a/김민지_72_assignsubmission_file/progress.json"],
        "김민지 (73)": ["a/김민지_73_assignsubmission_file/progress.json"],
    },
    "Blackboard and Classroom": {
        "kim_m": [
            "Attention_kim_m_attempt_2026-10-01-09-00-00_05-attention.ipynb",
            "Week 6_kim_m_attempt_2026-10-08-09-00-00_mine.ipynb",
        ],
        "lee_m": ["Attention_lee_m_attempt_2026-10-01-09-30-00_05-attention.ipynb"],
        "Kim Lee": ["05-attention - Kim Lee.ipynb", "Kim Lee - 06-transformer(1).ipynb"],
    },
    "typed names": {
        "Kim Minji": [
            "a.json | Kim Minji",
            "b/progress.json | KIM MIN-JI",
            "b/05-attention.ipynb",
            "kim_minji.ipynb",
            "m/progress-Kim Minji.json | Kim Minji",
            "m/06-transformer.ipynb",
        ],
        "이서연": [
            f"progress (1).json | {unicodedata.normalize('NFD', '이서연')} | 1",
            "progress.json | 이 서연\u200b | 2",
        ],
        "1-2": ["x.json | 1-2"],
        "12": ["y.json | 12"],
    },
    "namesakes": {
        "Kim (section 1/kim)": ["section 1/kim/progress.json | Kim"],
        "Kim (section 2/kim)": ["section 2/kim/05-attention.ipynb | Kim"],
        "Lee (lee1)": ["lee1/progress.json | Lee | 1"],
        "Lee (lee2)": ["lee2/progress.json | Lee | 2"],
        "Park": ["home/progress.json | Park | 1", "school/progress.json | Park | 1 2"],
        "Cho (7)": ["cho_7_901_progress.json | Cho"],
        "Cho (8)": ["cho_8_902_progress.json | Cho"],
    },
    "a pile in which some files are signed": {
        "Kim": ["a/kim_progress.json | Kim"],
        "a/lee": ["a/lee_05-attention.ipynb"],
        "Ana": ["b/progress-Ana.json | Ana"],
        "b/ben": ["b/ben.ipynb"],
        "c": ["c/progress.json"],
        "c/cho": ["c/cho_05-attention.ipynb"],
        "c/dev": ["c/dev_06-transformer.ipynb"],
        "d": ["d/progress.json"],
        "d/eun": ["d/eun.json"],
        "d/fay": ["d/fay.json"],
        "d/gil": ["d/gil.ipynb"],
        "e/e ian": ["e/e ian.ipynb"],
        "e/e joy": ["e/e joy.json"],
        "Max": ["f/progress.json | Max"],
        "Ned": ["f/05-attention.ipynb | Ned"],
        "f/oh": ["f/oh_06-transformer.ipynb"],
        "Han Suho": ["han/progress-Han Suho.json | Han Suho", "han/notes.ipynb"],
        "s7": ["s7/progress.json", "s7/jin_05-attention.ipynb", "s7/jin_06-transformer.ipynb"],
    },
    "a name typed in two ways": {
        "Kim Minji": [
            "a/05-attention.ipynb | Minji",
            "a/progress.json | Kim Minji",
            "a/notes.ipynb",
        ],
        "이서연": ["b/05-attention.ipynb | 서연", "b/progress.json | 이서연"],
        "Ana": ["c/05-attention.ipynb | Ana"],
        "Diana": ["c/progress.json | Diana"],
        "Lee": ["d/progress.json | Lee"],
        "Lee Suho": ["d/progress (1).json | Lee Suho"],
    },
    "folders within a student's": {
        "kim": [
            "submitted/kim/ps1/05-attention.ipynb",
            "kim/HW5/Version 2/05-attention.ipynb",
            "kim/transformer-math-main/my-notebooks/06-transformer.ipynb",
            "kim/Submission attachment(s)/solution2.ipynb",
        ],
    },
    "Brightspace, and a numbered title in Blackboard": {
        "Kim Minji": [
            "12345-678 - Kim Minji - Oct 1, 2026 900 AM/05-attention.ipynb",
            "12345-690 - Kim Minji - Oct 8, 2026 1130 PM - mine.ipynb",
        ],
        "lee": [
            "HW_5_lee_attempt_2026-10-01-09-00-00_05-attention.ipynb",
            "HW_6_lee_attempt_2026-10-08-09-00-00_06-transformer.ipynb",
        ],
    },
    "a folder that several used": {
        "Ana": ["inbox/progress.json | Ana"],
        "Ben": ["inbox/progress (1).json | Ben"],
        "inbox": ["inbox/progress (2).json"],
        "pile (pile/05-attention (1).ipynb)": ["pile/05-attention (1).ipynb | | 1"],
        "pile (pile/05-attention.ipynb)": ["pile/05-attention.ipynb | | 2"],
        "kim": ["kim/progress (1).json | | 1 2", "kim/progress.json | | 1"],
    },
}


@pytest.mark.parametrize("expected", CLASSES.values(), ids=CLASSES)
def test_whose_files_they_are(expected):
    files = {name: list(map(file, described)) for name, described in expected.items()}
    everything = [each for group in files.values() for each in group]
    found = students(dict(everything))
    assert {s.name: {f.path for f in s.files} for s in found} == {
        name: {path for path, _ in group} for name, group in files.items()
    }
    for student in found:  # no guess is silent
        assert student.notes or all(each.typed for each in student.files)
    for seed in range(5):  # and none depends on the order
        shuffled = students(dict(random.Random(seed).sample(everything, len(everything))))
        assert sorted(map(paths, shuffled)) == sorted(map(paths, found))


@pytest.mark.parametrize(
    ("described", "notes"),
    [
        (["a.json | Ana", "progress.json | Ana"], [[]]),
        (["progress.json"], [["nameless"]]),
        (["ana/progress.json | Ana", "ana/05-attention.ipynb"], [["partly-guessed"]]),
        (["a/progress.json | Ana", "b/05-attention.ipynb | Ana"], [["several-places"]]),
        (["a/progress.json | | 1", "a/progress (1).json | | 1 2"], [["guessed", "differing"]]),
        (["a.json | Kim Minji", "b.json | Minji Kim"], [["alike"], ["alike"]]),
        (["a/progress.json | Minji", "a/05-attention.ipynb | 민지"], [["alike"], ["alike"]]),
        (["a/progress.json | 김민지", "a/05-attention.ipynb | 민지"], [["several-names"]]),
        (["kim/progress.json", "kim/notes.ipynb"], [["guessed"]]),
        (["all/progress.json", "all/kim.json"], [["guessed", "alike"]] * 2),
        (["all/kim.json", "all/lee.json"], [["guessed"], ["guessed"]]),
    ],
)
def test_each_doubt_is_noted(described, notes):
    assert [list(student.notes) for student in students(dict(map(file, described)))] == notes


@pytest.mark.skipif(sys.platform == "win32", reason="making a link needs special rights there")
def test_links_are_followed_once(report, tmp_path):
    folder, work = tmp_path / "class", tmp_path / "homes" / "ben"
    for place in (folder / "zoe", work):
        place.mkdir(parents=True)
        (place / "progress.json").write_bytes(saved(RECORD))
    links = {"ben": work, "cho.json": work / "progress.json", "latest": "zoe", "zoe/up": "../.."}
    for name, target in (links | {"gone": "nowhere", "self.json": "self.json"}).items():
        (folder / name).symlink_to(target)
    (work / "again").symlink_to(work)
    _, rows, said = report({})
    assert list(rows) == ["ben", "cho", "zoe"]
    assert sorted(said.err.splitlines()) == [
        "Left out ben/again: it is a link to the same folder as ben.",
        "Left out gone: it is a link that leads nowhere.",
        "Left out latest: it is a link to the same folder as zoe.",
        "Left out self.json: it is a link that leads nowhere.",
        "Left out zoe/up: it is a link back to a folder that holds it.",
    ]


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_explanation_keeps_its_markup(language):
    with speaking(language):
        for text in {text for id in EXERCISES for text in explanations(id).values()}:
            prose = re.sub(r"`.*?`", "", text)
            assert not re.search(r"[$\\*]|&\w+;", plain(prose)) and "`" not in plain(text), text
    assert plain(r"$\hat m/\sqrt{v}$ is $QK^\top$ or $e^{a-b}$") == "m\u0302/√v is QK^⊤ or e^(a−b)"


def test_the_table_is_written_though_nobody_reads_the_output(tmp_path):
    (tmp_path / "kim.json").write_bytes(saved(RECORD))
    (tmp_path / "essay.pdf").touch()
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "transformer_math.cli", "report", "."]
    subprocess.run(command, cwd=tmp_path, stdout=writer, stderr=writer)
    os.close(writer)
    assert '"kim",1,' in (tmp_path / "report.csv").read_text("utf-8-sig")


def test_git_ignores_the_students_work(tmp_path):
    (tmp_path / ".gitignore").write_bytes((course_root() / ".gitignore").read_bytes())
    private = ["handed-in/kim.json", "report.csv", "report-2.csv", "report.html"]
    subprocess.run(["git", "init", "--quiet"], cwd=tmp_path, check=True)
    ignored = subprocess.check_output(["git", "check-ignore", *private], cwd=tmp_path, text=True)
    assert ignored.split() == private


def test_nothing_is_overwritten_and_an_empty_folder_is_explained(report, tmp_path):
    assert "is not a folder" in report({})[2].err
    assert "has no notebook" in report({"a.txt": b""})[2].err
    (tmp_path / "report.csv").write_text("")
    assert "report-2.csv" in report({"a.ipynb": notebook()})[2].out
    assert "exists already" in report({}, "--out", "report.csv")[2].err
    assert (tmp_path / "report.csv").read_text() == ""
    (tmp_path / "marks.html").write_text("")
    assert "marks-2.html" in report({}, "--out", "marks.csv")[2].out
    assert "Cannot write" in report({}, "--out", "nowhere/marks.csv")[2].err
    written = {path.name for path in tmp_path.glob("*.*") if path.stat().st_size}
    assert written == {"report-2.csv", "report-2.html", "marks.csv", "marks-2.html"}
