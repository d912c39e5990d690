"""The Questions to put to the page's Python, so that it checks one file's code again.

Each has only the code that its answer needs, so that equal answers make equal questions.
"""

import builtins
import gc
import inspect
import json
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from types import FrameType
from typing import Any

from ..._chapters import notebook_of
from ...assignments import Assignment
from ...assignments.surroundings import preamble
from ...exercises.kinds import Code
from ...exercises.registry import EXERCISES
from ...page import needs
from ...page.cells import Cell
from ...site.cells import program_of
from ..hand_ins import HandIn
from . import notebooks

#: In characters: one cell, as in the page, and all the code in one file.
LONGEST, LONGEST_IN_ALL = 50_000, 500_000

Cells = list[dict[str, Any]]


class TooLong(Exception):
    """The code is past a limit, or is too tangled to be read."""


def questions(
    content: HandIn, exercise: Code, assignment: Assignment | None, deadline: float
) -> list[str]:
    """As JSON. There are none if the file has no code for the exercise."""
    if exercise.id not in content.code and not any(exercise.id in cell for cell in content.cells):
        return []
    if sum(map(len, [*content.cells, *content.code.values()])) > LONGEST_IN_ALL:
        raise TooLong
    with _until(deadline):
        programs = notebooks.answers(content.cells, exercise)
        found = [_question(exercise, [_answer(exercise.id, x)], []) for x in programs]
        if exercise.id not in content.code:
            return found
        if assignment and content.assignment:
            cells, earlier = _as_assigned(content.code, exercise, assignment), Cells()
        else:
            cells, earlier = _in_its_chapter(content.code, exercise)
        return [*found, _question(exercise, cells, earlier)]


@contextmanager
def _until(deadline: float) -> Iterator[None]:
    """Finding what an answer needs is done outside confinement, and can be made very slow.

    An exception in a finaliser is swallowed, and would take the limit with it. So no garbage is
    collected meanwhile, and nothing is raised in a generator, which may be closing.
    """

    def look(frame: FrameType, *_: object) -> None:
        if time.monotonic() > deadline and not frame.f_code.co_flags & inspect.CO_GENERATOR:
            raise TooLong

    before, was_collecting = sys.getprofile(), gc.isenabled()
    try:
        gc.disable()
        sys.setprofile(look)
        yield
    except (RecursionError, MemoryError):
        raise TooLong from None
    finally:
        sys.setprofile(before)
        if was_collecting:
            gc.enable()


def _answer(id: str, source: str) -> dict[str, Any]:
    return {"id": id, "exercise": id, "source": source, "own": True}


def _as_assigned(code: dict[str, str], exercise: Code, assignment: Assignment) -> Cells:
    ids = assignment.exercises[: assignment.exercises.index(exercise.id) + 1]
    written = [each for each in map(EXERCISES.get, ids) if isinstance(each, Code)]
    opening = {"id": "opening", "source": preamble(assignment.exercises)}
    return [opening, *(_answer(x.id, code.get(x.id, x.stub)) for x in written)]


@cache
def _program(topic: str) -> dict[str, Any]:
    return program_of(notebook_of(topic))


def _in_its_chapter(code: dict[str, str], exercise: Code) -> tuple[Cells, Cells]:
    """The cells and the earlier answers, as `widgets/python/program.js` has them."""
    topic = exercise.id.partition(".")[0]

    def as_kept(cell: dict[str, Any]) -> dict[str, Any]:
        text = (
            None if cell.get("jupyter") else code.get(cell.get("exercise", f"{topic}/{cell['id']}"))
        )
        return (
            cell if text is None else cell | {"source": text, "own": True, "book": cell["source"]}
        )

    cells = [as_kept(cell) for cell in _program(topic)["cells"] if "lab" not in cell]
    ids = [cell["id"] for cell in cells]
    ids = ids[: ids.index(exercise.id) + 1]
    earlier = []
    for chapter in _program(topic)["earlier"]:
        others = [answer for answer in chapter["answers"] if answer["id"] not in ids]
        own = [answer for answer in map(as_kept, others) if answer.get("own")]
        if own or len(others) < len(chapter["answers"]):
            earlier += [chapter["imports"], *own]
    return cells[: len(ids)], earlier


def _question(exercise: Code, cells: Cells, earlier: Cells) -> str:
    if len(cells[-1]["source"]) > LONGEST:
        raise TooLong
    needed = needs.of([*map(Cell.read, cells)])
    ids = {cell.id for cell in needed.cells} | {cells[-1]["id"]}
    asked = {"do": "run", "language": "en", "topic": exercise.id.partition(".")[0]}
    borrows = bool(needed.lacking - vars(builtins).keys())
    return json.dumps(
        asked | {"cells": [x for x in cells if x["id"] in ids], "earlier": earlier * borrows}
    )
