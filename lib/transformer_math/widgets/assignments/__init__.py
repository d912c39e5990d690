"""An assignment in a notebook. The website's page writes the notebook that uses it."""

from typing import Any, ClassVar

import traitlets

from ...assignments import Assignment, links, normalised
from ...assignments.surroundings import builds_on
from ...exercises.kinds import Code
from ...exercises.registry import find
from ...notebooks.places import place
from ...words import catalogue, language
from .. import boxes
from ..live import Live
from ..recorder import Recorder

__all__ = ["Homework"]

#: In characters, as in the record.
LONGEST_NAME = 100
#: What a chapter's box has that would give the answer away, or is for finding a slip.
_WITHHELD = {"solution", "spot", "praise"}


def shown_words() -> dict[str, Any]:
    """What a student reads, in the page or in a notebook."""
    words = catalogue("widgets/assignments")
    return {key: table for key, table in words.items() if key not in ("making", "editor")}


def _words() -> dict[str, Any]:
    own = {key: shown_words()[key] for key in ("question", "left", "lost", "student")}
    return catalogue("widgets/exercise")["box"] | own


class Homework(Live):
    """One student's copy of the assignment that `link` holds.

    It signs the notebook's record with their name, and shows what is still to do.
    """

    _start = traitlets.Unicode("assignments/signing.js").tag(sync=True)
    is_current = traitlets.Bool(True).tag(sync=True)
    _latest: ClassVar["Homework | None"] = None

    def __init__(self, link: str, student: str) -> None:
        if not isinstance(student, str):
            raise ValueError('student must be text, such as "Kim Minji" or "20260123"')
        self._student = student = " ".join(student.split())
        if not any(map(str.isalnum, normalised(student))) or len(student) > LONGEST_NAME:
            raise ValueError(f"student must be a name or number of 1 to {LONGEST_NAME} characters")
        self._assignment = assignment = Assignment.from_link(link)
        site = link.partition("assignment.html")[0]
        self._site = site if site != link and site.startswith(("http://", "https://")) else None
        named = {"note": assignment.note, "code": links.write(links.read(link))}
        data = {
            "assignment": assignment.to_json(student) | named,
            "student": student,
            "tasks": [self._task(id) for id in assignment.exercises],
        }
        fixed = {"module": "assignments/cover.js", "attribute": "data-assignment"}
        if Homework._latest is not None:
            Homework._latest.is_current = False
        super().__init__(fixed | {"name": assignment.id, "words": _words(), "data": data}, "", {})
        Homework._latest = self
        Recorder.refresh()

    def _task(self, id: str) -> dict[str, Any]:
        return {
            "id": id,
            "kind": type(find(id)).__name__.lower(),
            "seed": self._assignment.seed(self._student, id),
            "position": self._assignment.exercises.index(id) + 1,
        }

    def question(self, id: str) -> Live:
        """The box for one of its exercises, with this student's numbers and no solution."""
        ids, exercise = self._assignment.exercises, find(id)
        if id not in ids:
            raise ValueError(f"{id!r} is not in this assignment, which has {', '.join(ids)}")
        task, at = self._task(id), place(id, language())
        posed = boxes.question(id, task["seed"])
        earlier = builds_on(exercise) if isinstance(exercise, Code) else []
        data = {key: part for key, part in posed.items() if key not in _WITHHELD} | task
        data |= {
            "student": self._student,
            "chapter": at.chapter,
            "heading": at.heading,
            "address": self._site and f"{self._site}{at.page}#{at.anchor}",
            "given": [each.name for each in earlier if each.id not in ids],
        }
        fixed = {"module": "assignments/question.js", "attribute": "data-exercise", "name": id}
        return Live(fixed | {"words": _words(), "data": data}, posed["prompt"], {})
