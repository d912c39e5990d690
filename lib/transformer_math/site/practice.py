"""The review, each part's test and the home page's, which `widgets/practice/` brings to life."""

import shutil
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from .._paths import chapters
from ..exercises.effort import seconds_again
from ..exercises.registry import EXERCISES
from ..widgets.live import as_script
from ..words import catalogue
from .bank import index, mounted
from .pages import raw
from .placement import placement
from .runtime.preparing import SCHEDULER

#: What a script needs to know of a question before it is asked.
LISTED = ("id", "kind", "fresh", "level", "chapter", "page", "section", "heading")


def _words(page: str) -> dict[str, Any]:
    words = catalogue("widgets/practice")
    return {key: words[key] for key in ("unknown-mistake", "run", page)}


def listed(part: int | None = None) -> list[dict[str, Any]]:
    """The questions of a part, or of the whole book, in reading order."""
    wanted = [entry for entry in index() if part in (None, entry["part"])]
    return [
        {key: entry[key] for key in LISTED if key in entry}
        | {"seconds": seconds_again(EXERCISES[entry["id"]])}
        for entry in wanted
    ]


def _bare(module: str, words: dict[str, Any]) -> str:
    """For the home page, which should not carry the words of a box."""
    state = as_script({"_fixed": {"module": f"practice/{module}.js", "words": words}})
    return f'<div data-page-part><script type="application/json">{state}</script></div>'


class Review(SphinxDirective):
    """Today's review."""

    def run(self) -> list[nodes.Node]:
        self.env.note_reread()
        data = {"scheduler": bool(self.config.course_python), "first": f"{chapters()[0].stem}.html"}
        return [raw(mounted("practice/review.js", _words("review"), data))]


class Due(SphinxDirective):
    """A link to the review, which shows only when something is due."""

    def run(self) -> list[nodes.Node]:
        self.env.note_reread()
        words = catalogue("widgets/practice")["due"]
        return [raw(_bare("due", words))] if self.config.course_python else []


class PartTest(SphinxDirective):
    """The test of the part with this number."""

    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        self.env.note_reread()
        part = int(self.arguments[0])
        if not (questions := listed(part)):
            raise self.error(f"The book has no part {part}.")
        data = {"part": part, "questions": questions}
        return [raw(mounted("practice/test.js", _words("test"), data))]


class Placement(SphinxDirective):
    """The test of where to start. Nothing of it is fetched until it is unfolded."""

    def run(self) -> list[nodes.Node]:
        self.env.note_reread()
        summary = f"<summary>{catalogue('widgets/practice')['placement']['unfold']}</summary>"
        return [raw(f"<details data-on-demand>{summary}{_bare('placement', {})}</details>")]


def _link_style(app: Sphinx, _page: str, _template: str, context: Any, _tree: object) -> None:
    if '"module":"practice/' in context.get("body", ""):
        app.add_css_file("practice.css", priority=901)


def _write_supplies(app: Sphinx, failure: Exception | None) -> None:
    """`widgets/practice/supplies.js` fetches these."""
    if failure or app.builder.format != "html":
        return
    folder = Path(app.outdir, "_static", "live", "files")
    folder.mkdir(parents=True, exist_ok=True)
    words = catalogue("widgets/exercise")["box"] | _words("placement")
    supplies = {
        "questions": listed(),
        "placement": {"words": words, "opening": {}, "data": placement()},
    }
    for name, supply in supplies.items():
        script = f"(globalThis.bookPractice ??= {{}}).{name} = {as_script(supply)};"
        (folder / f"{name}.js").write_text(script, encoding="utf-8")
    if app.config.course_python:
        shutil.copyfile(Path(app.config.course_python, SCHEDULER), folder / SCHEDULER)


def add_practice(app: Sphinx) -> None:
    app.add_directive("review", Review)
    app.add_directive("review-due", Due)
    app.add_directive("part-test", PartTest)
    app.add_directive("placement", Placement)
    app.connect("html-page-context", _link_style)
    app.connect("build-finished", _write_supplies)
