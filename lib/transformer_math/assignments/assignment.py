"""An assignment, and each student's numbers in it."""

import unicodedata
from dataclasses import dataclass
from typing import Any

from ..exercises.fresh import SEEDS, is_fresh
from ..exercises.registry import find
from . import links

#: Of the `assignment` in a handed-in record.
VERSION = 1
MOST_EXERCISES = 100
#: In characters.
LONGEST_TITLE, LONGEST_NOTE = 80, 300
_UNSEEN = {"Zs", "Zl", "Zp", "Cc", "Cf", "Cs"}


def normalised(student: str) -> str:
    """A name or a student number, less its case, its spaces and its Unicode form.

    >>> normalised(" Kim  Minji") == normalised("KIMMINJI")
    True
    """
    letters = unicodedata.normalize("NFKC", student)
    return "".join(x for x in letters if unicodedata.category(x) not in _UNSEEN).lower()


@dataclass(frozen=True)
class Assignment:
    """The `id` outlasts a change of the note or the exercises, but not of the title."""

    id: str
    title: str
    exercises: tuple[str, ...]
    note: str = ""

    def __post_init__(self) -> None:
        if not isinstance(self.id, str) or not (self.id.isascii() and self.id.isalnum()):
            raise ValueError("an assignment's id must be letters and digits")
        if not isinstance(self.title, str) or not 0 < len(self.title.strip()) <= LONGEST_TITLE:
            raise ValueError(f"an assignment's title must have 1 to {LONGEST_TITLE} characters")
        if not isinstance(self.note, str) or len(self.note) > LONGEST_NOTE:
            raise ValueError(f"an assignment's note must have at most {LONGEST_NOTE} characters")
        ids = self.exercises
        if not isinstance(ids, list | tuple) or not 0 < len(ids) <= MOST_EXERCISES:
            raise ValueError(f"an assignment must have 1 to {MOST_EXERCISES} exercises")
        if len({find(id) for id in ids}) < len(ids):
            raise ValueError("an assignment must have each of its exercises once")
        object.__setattr__(self, "exercises", tuple(ids))

    @classmethod
    def from_link(cls, text: str) -> "Assignment":
        """From its link, even one that mail has wrapped. A `ValueError` says why not."""
        salt, exercises, title, note = links.read(text)
        return cls(links.digest(f"{salt.hex()} {title}"), title, tuple(exercises), note)

    @classmethod
    def from_json(cls, table: Any) -> "Assignment":
        """From the `assignment` of a handed-in record. A `ValueError` says why not."""
        if not isinstance(table, dict) or type(version := table.get("version")) is not int:
            raise ValueError("the assignment is damaged")
        if version != VERSION:
            raise ValueError("the assignment comes from a newer version of the course")
        return cls(table.get("id", ""), table.get("title", ""), table.get("exercises", ()))

    def to_json(self, student: str) -> dict[str, Any]:
        """The `assignment` of this student's record."""
        named = {"id": self.id, "title": self.title, "exercises": list(self.exercises)}
        return {"version": VERSION, **named, "student": student}

    def seed(self, student: str, exercise_id: str) -> int:
        """The seed of this student's numbers. It is 0 for an exercise that has no others."""
        if not is_fresh(find(exercise_id)):
            return 0
        # Hashed only once, neighbouring student numbers would get related seeds.
        mixed = links.digest(links.digest(f"{normalised(student)} {exercise_id} {self.id}"))
        return SEEDS[int(mixed[:8], 16) % len(SEEDS)]
