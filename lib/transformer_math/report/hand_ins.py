"""Reading the attempts that are stored in a notebook or an exported record. Nothing is run."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from ..assignments import Assignment

FORMAT = "transformer-math-progress"
#: A browser's own copy is of version 3 once it holds code. Its attempts are as in version 2.
VERSION = 3
#: A browser may add `.txt` or `.json` to a download, and Google Drive "의 사본" to a copy.
ENDING = re.compile(r"\.(ipynb|json)(\.json|\.txt|의 사본)*( ?\(\d+\))?$", re.I)
#: A notebook's call of the checker, with the exercise's id and the name of the answer.
CHECK = re.compile(r"""\bcheck\(\s*["'](\w+\.[\w-]+)["']\s*,\s*(\w+)\s*,?\s*\)""")
LONGEST_NAME = 100
_VERDICT = re.compile(r"<div (data-exercise=[^>]*)>")
_RIGHT = {"right": True, "wrong": False}
T = TypeVar("T")


class Attempt(NamedTuple):
    """As a file has it. `marking.py` decides what to believe."""

    id: str
    right: bool
    mistakes: tuple[str, ...]
    #: True if the checker gave the verdict, and False if a box did.
    ran: bool
    #: When, if that is known. It is not for a cell's output, or in a record of version 1.
    at: str = ""
    #: What was typed or chosen in a box.
    answer: str = ""
    #: Which numbers it was asked with. The book's are 0.
    seed: int = 0
    #: "review", "test", "placement" or "assignment", unless it was made in its chapter.
    within: str = ""


@dataclass
class HandIn:
    """What one file holds."""

    #: "progress" for an exported record. For a notebook, how its exercises' ids begin.
    kind: str = "progress"
    #: The name that the learner typed, if any.
    name: str = ""
    attempts: list[Attempt] = field(default_factory=list)
    #: Each part that could not be read, with the reason.
    problems: list[str] = field(default_factory=list)
    #: The assignment that it says it is for, and the names that the student typed there before.
    assignment: Assignment | None = None
    formerly: list[str] = field(default_factory=list)
    #: A record's code, by an exercise's id or a cell's "TOPIC/ID".
    code: dict[str, str] = field(default_factory=dict)
    #: The source of each of a notebook's code cells.
    cells: list[str] = field(default_factory=list)


def read(content: bytes, for_code: bool = False) -> HandIn:
    """Whatever can be read in a file. If that is nothing, a `ValueError` says why.

    A notebook whose outputs were cleared may have nothing but code, and is of use only `for_code`.
    """
    data = _load(content)
    if not isinstance(data, dict) or not ("cells" in data or data.get("format") == FORMAT):
        raise ValueError("it is no notebook or progress file")
    found = HandIn()
    if "cells" in data:
        _read_notebook(data, found, for_code)
    else:
        _read_record(data, found)
    if found.problems and not found.attempts:
        raise ValueError(", and ".join(found.problems))
    return found


def _load(content: bytes) -> object:
    try:
        return json.loads(content)
    except UnicodeDecodeError as error:
        raise ValueError(f"it is damaged: byte {error.start + 1} is not UTF-8") from None
    except (ValueError, RecursionError) as error:
        where = f" from line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise ValueError(f"it is damaged: it is empty, cut short or not JSON{where}") from None


@contextmanager
def _part(found: HandIn, name: str) -> Iterator[None]:
    """Damage to one part of a file costs that part alone."""
    try:
        yield
    except (LookupError, TypeError, AttributeError):
        found.problems.append(f"{name} is damaged")


def _as(kind: type[T], value: object) -> T:
    if not isinstance(value, kind):
        raise TypeError
    return value


def _read_record(record: Any, found: HandIn) -> None:
    with _part(found, "the record"):
        if record["format"] != FORMAT:
            raise LookupError
        if (version := record["version"]) not in range(1, VERSION + 1):
            found.problems.append(
                "the record comes from a newer version of the course"
                if isinstance(version, int) and version > VERSION
                else f"the record's version is {version!r:.20}, and not the number 1, 2 or 3"
            )
            return
        with _part(found, "the name"):
            found.name = _name(record.get("name") or "")
        if "assignment" in record:
            with _part(found, "the assignment"):
                _read_assignment(record["assignment"], found)
        with _part(found, "the list of edited cells"):
            for place, code in record.get("edited", {}).items():
                found.code |= _code(place, code)
        for id, entry in record["exercises"].items():
            with _part(found, f"the entry for {id}"):
                first = version == 1
                for each in [entry | {"kind": "box"}] if first else _attempts_in(entry):
                    with _part(found, f"an attempt at {id}"):
                        found.attempts.append(_attempt(id, each))
                found.code |= _code(id, entry.get("code"))


def _name(typed: object) -> str:
    """A box takes no more, and a name has to be able to go into any file."""
    return " ".join(_as(str, typed).encode(errors="replace").decode().split())[:LONGEST_NAME]


def _read_assignment(table: Any, found: HandIn) -> None:
    found.name = _name(table["student"]) or found.name
    found.formerly = [*map(_name, _as(list, table.get("formerly", [])))]
    try:
        found.assignment = Assignment.from_json(table)
    except ValueError as problem:
        found.problems.append(str(problem).removesuffix("."))


def _code(place: str, code: Any) -> dict[str, str]:
    """The version that stands. If the book's was put back, then one that had passed."""
    if code is None:
        return {}
    passed = [each for each in code.get("others", []) if each.get("aside") == "passed"]
    texts = [each["text"] for each in [code, *passed] if each["text"] is not None]
    return {place: _as(str, texts[0])} if texts else {}


def _attempts_in(entry: Any) -> list[Any]:
    """An entry may have no attempts, but one with a verdict of its own is not of version 2."""
    return _as(list, entry.get("attempts", None if "verdict" in entry else []))


def _attempt(id: str, stored: Any) -> Attempt:
    return Attempt(
        id,
        _RIGHT[stored["verdict"]],
        tuple(_as(str, name) for name in _as(list, stored.get("mistakes") or [])),
        ran={"code": True, "box": False}[stored["kind"]],
        at=str(stored.get("at") or ""),
        answer=answer if isinstance(answer := stored.get("answer"), str) else "",
        seed=int(_as(int, stored.get("seed", 0))),
        within=_as(str, stored.get("in", "")),
    )


def _read_notebook(notebook: Any, found: HandIn, for_code: bool) -> None:
    shown: list[dict[str, str]] = []
    with _part(found, "the list of cells"):
        for number, cell in enumerate(_as(list, notebook["cells"]), start=1):
            with _part(found, f"cell {number}"):
                for exercise in _exercises_in(cell):
                    shown.append(exercise)
                    if "verdict" in exercise:
                        found.attempts.append(_checked(exercise))
                if cell.get("cell_type") == "code":
                    found.cells.append(_source(cell))
    with _part(found, "the notebook's metadata"):
        if (record := notebook.get("metadata", {}).get(FORMAT)) is not None:
            _read_record(record, found)
        elif not shown and not found.problems:
            if not any(map(CHECK.search, found.cells)):
                raise ValueError("it has none of the course's exercises")
            if not for_code:
                raise ValueError("its outputs were cleared, so only --check-code can mark it")
    ids = [each.get("exercise", "") for each in shown] or [each.id for each in found.attempts]
    found.kind = ids[0].partition(".")[0] if ids else ""


def _source(cell: Any) -> str:
    """An assignment's answer cell names its exercise, even if its `check` has been deleted."""
    source, id = "".join(cell["source"]), cell.get("metadata", {}).get("answers")
    if id and not any(found[1] == id for found in CHECK.finditer(source)):
        return f'{source}\ncheck("{id}", {id.partition(".")[2]})'
    return source


def _exercises_in(cell: Any) -> Iterator[dict[str, str]]:
    """The `data-` attributes of each of the cell's boxes and verdicts."""
    for output in cell.get("outputs", []):
        if match := _VERDICT.match("".join(output.get("data", {}).get("text/html", ""))):
            yield dict(re.findall(r'data-(\w+)="([^"]*)"', match[1]))


def _checked(shown: dict[str, str]) -> Attempt:
    mistakes = shown.get("mistakes", shown.get("mistake", "")).split()
    return Attempt(shown["exercise"], _RIGHT[shown["verdict"]], tuple(mistakes), ran=True)
