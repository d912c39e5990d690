"""Which files go in which table. There is one for each assignment, and one for all other work."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import PurePath

from ..assignments import Assignment
from ..exercises.registry import NUMBERS
from .gathering import Gathered
from .hand_ins import HandIn
from .students import Student, students


@dataclass
class Sheet:
    assignment: Assignment | None
    students: list[Student]

    @property
    def ids(self) -> list[str]:
        """The exercises that have a column."""
        return list(self.assignment.exercises if self.assignment else NUMBERS)


def sheets(found: Gathered, link: Assignment | None) -> list[Sheet]:
    """Given the teacher's `link`, any file for another assignment is left out of `found`."""
    if link:
        for path, content in list(found.files.items()):
            if (other := content.assignment) and other.id != link.id:
                found.leave_out(path, f"it is for another assignment, called “{other.title}”")
                del found.files[path]
        return [Sheet(link, students(found.files))] if found.files else []

    groups = defaultdict[str, dict[PurePath, HandIn]](dict)
    for path, content in found.files.items():
        groups[content.assignment.id if content.assignment else ""][path] = content
    made = [Sheet(_as_most_have_it(files), students(files)) for files in groups.values()]
    return sorted(made, key=lambda sheet: sheet.assignment.title if sheet.assignment else "")


def _as_most_have_it(files: dict[PurePath, HandIn]) -> Assignment | None:
    return Counter(content.assignment for content in files.values()).most_common(1)[0][0]
