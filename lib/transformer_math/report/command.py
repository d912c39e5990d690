"""Reading what was handed in, marking it, and writing a table and a page for each assignment."""

import sys
from collections.abc import Iterator
from pathlib import Path

from ..assignments import Assignment
from ..errors import CommandError
from ..exercises.kinds import Code
from ..exercises.registry import EXERCISES
from ..words import catalogue
from . import outputs, terminal
from .doubts import note_doubts
from .gathering import Gathered, gathered
from .marking import marks
from .page import page, site_of
from .plain import printable
from .sheets import Sheet, sheets
from .table import table


def report(
    folder: Path,
    out: Path | None = None,
    assignment: str | None = None,
    check_code: bool = False,
    site: str | None = None,
) -> None:
    """The first table goes to `out`, which must be new, or else to the first free `report*.csv`."""
    try:
        link = None if assignment is None else Assignment.from_link(assignment)
    except ValueError as problem:
        raise CommandError(f"--assignment cannot be used: {problem}.") from None
    if site is not None and not site_of(site):
        raise CommandError("--site must be the website's address, beginning with https://.")
    outputs.refuse_early(out)
    found = gathered(folder, check_code)
    made, address = sheets(found, link), site_of(site or assignment or "")

    # Every file is written before anything is printed, since whoever reads may stop at any line.
    said = [[*_marked(x, found, out, link is not None, check_code, address)] for x in made]
    for line in _problems(found):
        print(printable(line), file=sys.stderr)
    if not made:
        raise CommandError(f"{folder} has no notebook or progress file that can be used.")
    print("\n\n".join("\n".join(map(printable, lines)) for lines in said))


def _problems(found: Gathered) -> Iterator[str]:
    for path, reason in found.left_out:
        yield f"Left out {path}: {reason}."
    for path, content in found.files.items():
        yield from (f"Left out a part of {path}: {problem}." for problem in content.problems)


def _marked(
    sheet: Sheet, found: Gathered, out: Path | None, has_link: bool, check_code: bool, site: str
) -> Iterator[str]:
    """Mark one sheet, write its files, and give what there is to say of it."""
    words, assignment = catalogue("report"), sheet.assignment
    are_comparable = not assignment or note_doubts(assignment, sheet.students)
    if check_code:
        from .code.checking import checked

        pairs = zip(sheet.students, checked(sheet), strict=True)
        rows = [marks(student, assignment, verdicts) for student, verdicts in pairs]
    else:
        rows = [marks(student, assignment) for student in sheet.students]
    csv, html = outputs.write(
        out, table(sheet, rows, check_code), page(sheet, rows, check_code, site)
    )

    if assignment:
        yield words["from-link" if has_link else "from-files"].format(title=assignment.title)
    used = sum(len(student.files) for student in sheet.students)
    yield words["summary"].format(
        used=used, skipped=len(found.left_out), students=len(rows), out=csv
    )
    yield words["page-is"].format(out=html)
    yield words["marked"]
    if any(isinstance(EXERCISES[id], Code) for id in sheet.ids):
        yield words["checked" if check_code else "self-reported"]
    if not are_comparable:
        yield words["not-compared"]
    yield from [*terminal.remarks(rows), "", *terminal.each_row(rows), ""]
    yield from terminal.commonest(rows)
