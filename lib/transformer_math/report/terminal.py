"""What the teacher is told of one table: how each row was made, and the commonest mistakes."""

import textwrap
from collections.abc import Iterator

from ..exercises.kinds import Code
from ..exercises.registry import EXERCISES, NUMBERS
from ..words import catalogue
from . import tally
from .hand_ins import Attempt
from .marking import OTHER_NUMBERS, RIGHT, Marks
from .mistakes import explanations
from .plain import plain
from .table import label

_LONGEST_QUOTED = 40


def remarks(rows: list[Marks]) -> Iterator[str]:
    words = catalogue("report")
    if count := sum(bool(row.disputed) for row in rows):
        yield words["disputed"].format(count=count)
    if count := sum(row.elsewhere for row in rows):
        yield words["elsewhere"].format(count=count)
    if unknown := sorted({name[: 2 * _LONGEST_QUOTED] for row in rows for name in row.unknown}):
        yield words["unknown"].format(ids=", ".join(unknown))


def each_row(rows: list[Marks]) -> Iterator[str]:
    words = catalogue("report")["rows"]
    yield words["heading"]
    for row in rows:
        yield f"* {row.student.name}"
        for file in row.student.files:
            typed = f"  {words['typed'].format(name=file.content.name)}" if file.typed else ""
            yield f"      {file.path.as_posix()}{typed}"
        for key, others in row.student.notes.items():
            yield f"    ? {words[key].format(others='; '.join(others))}"
        yield from (f"    ! {_dispute(attempt)}" for attempt in row.disputed)
        results = sorted(row.results.items())
        for id, (word, *_) in results:
            if word == OTHER_NUMBERS or word.startswith("not checked"):
                yield f"    ! {label(id)}: {words['unmarked'][word.rpartition(': ')[2]]}"
        solved = [(id, x) for id, x in results if id in NUMBERS and x.word == RIGHT]
        if mended := [f"{NUMBERS[id]} {name}" for id, x in solved for name in x.mistakes]:
            yield f"    {words['mended'].format(mistakes=', '.join(mended))}"
    if any(row.student.notes for row in rows):
        yield words["advice"]


def _dispute(stored: Attempt) -> str:
    words = catalogue("report")["rows"]["disputed"]
    if stored.answer:
        key = "typed-not-right" if stored.right else "typed-right"
    elif stored.ran and isinstance(EXERCISES[stored.id], Code):
        key = "code-not-right" if stored.right else "code-right"
    else:
        key = "not-typed"
    return f"{label(stored.id)}: {words[key].format(typed=stored.answer[:_LONGEST_QUOTED])}"


def commonest(rows: list[Marks]) -> Iterator[str]:
    words, found = catalogue("report"), tally.commonest(rows)
    yield words["commonest" if found else "no-mistakes"]
    for id, name, made, mended in found:
        yield f"{made:>5}  {label(id)}: {name if id in NUMBERS else words[name]}"
        about = plain(explanations(id)[name])
        yield from textwrap.wrap(about, 79, initial_indent=" " * 7, subsequent_indent=" " * 7)
        if mended:
            yield " " * 7 + words["since-solved"].format(count=mended)
