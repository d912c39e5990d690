"""The page on which a teacher makes an assignment, and the one that its link opens."""

from typing import Any

from docutils import nodes
from sphinx.util.docutils import SphinxDirective

from .._chapters import notebook_of, parts
from ..assignments import surroundings
from ..exercises.effort import minutes
from ..exercises.kinds import Claim, Code
from ..exercises.registry import EXERCISES
from ..widgets import markup
from ..widgets.assignments import shown_words
from ..words import catalogue, language
from .bank import index, mounted
from .chapters import Chapter
from .pages import raw
from .words import page_words

_KEPT = ("id", "kind", "fresh", "chapter", "heading", "number", "title", "level")


def listed() -> list[dict[str, Any]]:
    """Each `Assignable` of `widgets/assignments/types.d.ts`, in reading order."""
    every = []
    for found in index():
        exercise = EXERCISES[found["id"]]
        entry = {key: found[key] for key in _KEPT if key in found}
        entry |= {"minutes": minutes(exercise), "address": f"{found['page']}#{found['section']}"}
        if isinstance(exercise, Code):
            given = {x.id: surroundings.given(x) for x in surroundings.builds_on(exercise)}
            imports = surroundings.imports(exercise)
            entry |= {"signature": exercise.signature, "imports": imports, "given": given}
        every.append(entry)
    return every


def _making() -> str:
    every, words = listed(), catalogue("widgets/assignments")
    for entry in every:
        if isinstance(claim := EXERCISES[entry["id"]], Claim):
            entry["claim"] = markup.phrase(claim.words["claim"])
    outline = []
    for part in parts():
        read = (Chapter.read(notebook_of(each.topic, language())) for each in part.chapters)
        chapters = [{"number": int(each.number), "title": each.title} for each in read]
        outline.append({"title": part.caption(), "chapters": chapters})
    own = {key: words[key] for key in ("making", "link", "extent")}
    return mounted("assignments/making.js", own, {"listed": every, "parts": outline})


def _doing() -> str:
    data = {"listed": listed(), "opening": surroundings.OPENING}
    for_code = page_words("assignment", **catalogue("widgets/assignments")["editor"])
    return mounted("assignments/doing.js", shown_words(), data) + for_code


class Assignments(SphinxDirective):
    """The teacher's page ("making"), or the student's ("doing")."""

    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        self.env.note_reread()
        return [raw({"making": _making, "doing": _doing}[self.arguments[0]]())]
