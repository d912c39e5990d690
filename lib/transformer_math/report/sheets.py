"""Which files go in which table. There is one for each assignment, and one for all other work."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import PurePath

from ..assignments import Assignment
from ..errors import CommandError
from ..exercises.registry import NUMBERS
from .gathering import Gathered
from .hand_ins import HandIn
from .plain import printable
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
    """The one with most students comes first, so that a stray file never takes the class's place.

    Given the teacher's `link`, any file for another assignment is left out of `found`.
    """
    if link:
        _refuse_a_wrong_link(found, link)
        for path, content in list(found.files.items()):
            if (other := content.assignment) and other.id != link.id:
                found.leave_out(path, f"it is for {_another(other, link)}")
                del found.files[path]
        return [Sheet(link, students(found.files))] if found.files else []

    groups = defaultdict[str, dict[PurePath, HandIn]](dict)
    for path, content in found.files.items():
        groups[content.assignment.id if content.assignment else ""][path] = content
    made = [Sheet(_as_most_have_it(files), students(files)) for files in groups.values()]
    made.sort(key=lambda sheet: sheet.assignment.title if sheet.assignment else "")
    return sorted(made, key=lambda sheet: (-len(sheet.students), not sheet.assignment))


def _another(other: Assignment, link: Assignment) -> str:
    """One that is made again from the start has other numbers, even under the same title."""
    return f"another assignment, {'also ' * (other.title == link.title)}called “{other.title}”"


def _refuse_a_wrong_link(found: Gathered, link: Assignment) -> None:
    """A stray export would otherwise make a table by itself, as if the class had been marked."""
    named = Counter(x.assignment for x in found.files.values() if x.assignment)
    if named and all(other.id != link.id for other in named):
        raise CommandError(
            printable(
                f"the link is for “{link.title}”, and no file is. Most are for "
                f"{_another(named.most_common(1)[0][0], link)}. "
                "Give the link that the students were given, or leave out --assignment."
            )
        )


def _as_most_have_it(files: dict[PurePath, HandIn]) -> Assignment | None:
    return Counter(content.assignment for content in files.values()).most_common(1)[0][0]
