"""`report` on a class of 300, against only unzipping and parsing the same files.

The class is made up from a seed. Each student gets a question right at once, or first makes one of
its named mistakes, and then mends it or not.
"""

import io
import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime, timedelta
from itertools import cycle, islice
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from transformer_math._chapters import notebook_of, topics
from transformer_math.assignments import Assignment, links
from transformer_math.exercises.fresh import asked
from transformer_math.exercises.kinds import Choice, Claim, Code, Number
from transformer_math.exercises.registry import EXERCISES
from transformer_math.report.code.checking import processes
from transformer_math.report.code.supplies import supplies
from transformer_math.report.hand_ins import FORMAT

from .tables import against, row
from .timing import timed

STUDENTS, GOAL = 300, 60
#: To compress 4,500 different notebooks would take minutes, so these students' ZIPs are repeated.
DIFFERENT = 5
#: How many students' code is checked. No two of them have any answer in common.
CHECKED = 6
REPORT = ["-m", "transformer_math.cli", "report"]
PEER = """
import io, json, sys, zipfile
def parse(file):
    with zipfile.ZipFile(file) as archive:
        for name in archive.namelist():
            content = archive.read(name)
            parse(io.BytesIO(content)) if name.endswith(".zip") else json.loads(content)
parse(sys.argv[1])
"""
CHAPTER = [id for id in EXERCISES if id.startswith("attention.")]
LINK = links.write(links.Content(b"abc", CHAPTER, "Attention"))


def _attempts(id: str, seed: int, rng: random.Random) -> Iterator[dict[str, Any]]:
    exercise = EXERCISES[id]
    answers: Mapping[str, str | None]  # by the mistake, which for the right answer is ""
    if isinstance(exercise, Number):
        number = asked(exercise, seed)
        values = {"": number.answer, **number.mistakes}
        answers = {name: f"{value:.{number.decimals}f}" for name, value in values.items()}
    elif isinstance(exercise, Choice):
        answers = {"": exercise.answer, **{name: name for name in exercise.explanations}}
    elif isinstance(exercise, Claim):
        answers = {"": str(exercise.holds).lower(), "?": str(not exercise.holds).lower()}
    else:
        assert isinstance(exercise, Code)
        answers = dict.fromkeys(["", *(slip.name for slip in exercise.slips)])
    at, slip = datetime(2026, 10, 1, tzinfo=UTC), rng.choice([*answers][1:3] or [""])
    for mistake in rng.choice([[""], [""], [slip, ""], [slip]]):
        at += timedelta(minutes=100 * rng.random())
        typed = answers[mistake]
        yield {
            "at": at.isoformat(timespec="milliseconds"),
            "verdict": "wrong" if mistake else "right",
            "mistakes": [mistake] * bool(mistake),
            **({"kind": "code"} if typed is None else {"kind": "box", "answer": typed}),
            **({"seed": seed, "in": "assignment"} if seed else {}),
        }


def record(student: int, ids: Iterable[str], assignment: Assignment | None = None) -> Any:
    name, rng, entries = f"student{student:03}", random.Random(student), {}
    for id in ids:
        attempts = [*_attempts(id, assignment.seed(name, id) if assignment else 0, rng)]
        entries[id] = entry = dict[str, Any](attempts=attempts)
        if isinstance(code := EXERCISES[id], Code):
            made = [slip for slip in code.slips if slip.name in attempts[-1]["mistakes"]][:1]
            entry["code"] = {"text": f"{code.shown(*made)}\n# {name}"}
    about = {"assignment": assignment.to_json(name)} if assignment else {}
    return {"format": FORMAT, "version": 2, "exercises": entries, **about}


def _notebook(student: int, topic: str) -> str:
    notebook = json.loads(notebook_of(topic).read_bytes())
    ids = [id for id in EXERCISES if id.startswith(f"{topic}.")]
    notebook["metadata"][FORMAT] = record(student, ids)
    return json.dumps(notebook, indent=1)


def _own_zip(student: int) -> bytes:
    with ZipFile(buffer := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for topic, about in topics().items():
            archive.writestr(f"my-notebooks/{about.name}", _notebook(student, topic))
    return buffer.getvalue()


def export(path: Path, ending: str, files: Iterable[str | bytes]) -> Path:
    """A ZIP as Canvas names its files."""
    with ZipFile(path, "w", ZIP_STORED if ending == "zip" else ZIP_DEFLATED) as archive:
        for n, content in enumerate(files):
            archive.writestr(f"student{n:03}_{100 + n}_{9000 + n}_work.{ending}", content)
    return path


def _seconds(path: Path, *arguments: str) -> float:
    command = [sys.executable, *arguments, path.name]
    return timed(
        lambda: subprocess.run(command, cwd=path.parent, capture_output=True, check=True)
    )()


def _handed_in(students: int) -> Iterator[str]:
    return (json.dumps(record(n, CHAPTER, Assignment.from_link(LINK))) for n in range(students))


def _classes() -> Iterator[tuple[str, str, Iterable[str | bytes], list[str]]]:
    """What each student hands in, its ending, the files, and the command's options."""
    everyone = range(STUDENTS)
    yield (
        f"An assignment of {len(CHAPTER)} questions",
        "json",
        _handed_in(STUDENTS),
        ["--assignment", LINK],
    )
    exports = (json.dumps(record(n, EXERCISES)) for n in everyone)
    yield f"An export, with all {len(EXERCISES)} questions answered", "json", exports, []
    yield "One chapter's notebook", "ipynb", (_notebook(n, "attention") for n in everyone), []
    own_zips = islice(cycle(map(_own_zip, range(DIFFERENT))), STUDENTS)
    yield f"A ZIP of all {len(topics())} notebooks", "zip", own_zips, []


def _marking(path: Path) -> None:
    row(
        f"Each of {STUDENTS} students hands in",
        "The ZIP",
        "`report`",
        "Unzipping and parsing",
        "Ratio",
    )
    row(*["---"] * 5)
    for name, ending, files, options in _classes():
        size = f"{export(path, ending, files).stat().st_size / 1e6:.1f} MB"
        ours, peer = _seconds(path, *REPORT, *options), _seconds(path, "-c", PEER)
        row(name, size, against(ours, " s", ours < GOAL), f"{peer:.2f} s", f"{ours / peer:.1f}×")


def _checking(path: Path) -> None:
    supplies()  # so that fetching is not timed
    export(path, "json", _handed_in(CHECKED))
    command = [*REPORT, "--assignment", LINK]
    each = (_seconds(path, *command, "--check-code") - _seconds(path, *command)) / CHECKED
    answers = sum(isinstance(EXERCISES[id], Code) for id in CHAPTER)
    print(
        f"\n`--check-code` adds {each:.1f} s for each student with {answers} answers of their own, "
        f"in {processes()} processes at once."
    )


def measure() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        _marking(path := Path(scratch, "submissions.zip"))
        _checking(path)


if __name__ == "__main__":
    measure()
