"""The table of students by exercises. Its headings and cells are the same in every language."""

import csv
import io
import re
from collections.abc import Iterable

from ..exercises.kinds import Code
from ..exercises.registry import EXERCISES, NUMBERS
from .marking import WRONG, Marks
from .plain import printable
from .sheets import Sheet

#: What a spreadsheet would take for a formula, a number, a truth value or a date.
_NOT_TEXT = re.compile(
    r"[\W\d_].*|true|false|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[\W\d]*\d",
    re.I | re.S,
)
#: Of a row's notes, those that bear on a mark.
_TO_CHECK = """misfit same-numbers same-attempts formerly other-exercises no-assignment
    several-names several-files""".split()  # noqa: SIM905


def label(id: str) -> str:
    return f"{NUMBERS[id]} {id}" if id in NUMBERS else id


def table(sheet: Sheet, rows: list[Marks], is_checked: bool) -> bytes:
    """With a byte-order mark, by which Excel knows UTF-8."""
    ids = sheet.ids
    told = [] if is_checked else [id for id in ids if isinstance(EXERCISES[id], Code)]
    lines: list[list[object]]
    if sheet.assignment:
        note = " (code self-reported)" if told else ""
        heading = ["student", "handed in as", "account", f"right{note}"]
        heading += [f"right at the first try{note}", "out of", "to check"]
        lines = [[*heading, *(label(id) + " (self-reported)" * (id in told) for id in ids)]]
        lines += [[*_for_a_gradebook(row, ids), *_cells(row, ids)] for row in rows]
    else:
        lines = [["student", "right (self-reported)" if told else "right", *map(label, ids)]]
        lines += [[_text([row.student.name]), row.total(ids), *_cells(row, ids)] for row in rows]
    csv.writer(text := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC).writerows(lines)
    return text.getvalue().encode("utf-8-sig")


def _for_a_gradebook(row: Marks, ids: list[str]) -> list[object]:
    known = [file.origin for file in row.student.files if file.origin.system]
    doubts = [key for key in _TO_CHECK if key in row.student.notes]
    return [
        _text([row.student.name]),
        _text(origin.names[-1] for origin in known),
        _account(_text(origin.account for origin in known)),
        row.total(ids),
        row.total(ids, at_first_try=True),
        len(ids),
        ", ".join(doubts + ["verdicts"] * bool(row.disputed)),
    ]


def _account(text: str) -> int | str:
    """A number that a spreadsheet keeps whole stays one, so that it can be looked up."""
    return int(text[1:]) if re.fullmatch("'[1-9][0-9]{0,10}", text) else text


def _text(parts: Iterable[str]) -> str:
    text = printable("; ".join(dict.fromkeys(parts)))
    return f"'{text}" if _NOT_TEXT.fullmatch(text) else text


def _cells(row: Marks, ids: list[str]) -> Iterable[str]:
    for result in map(row.results.get, ids):
        if result and result.word == WRONG and result.mistakes:
            yield f"{WRONG}: {', '.join(result.mistakes)}"
        else:
            yield result.word if result else ""
