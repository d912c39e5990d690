"""The parts of pages that are made from the notebooks: the chapter map and each chapter's bar."""

import html
import re
from importlib import import_module
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util.docutils import SphinxDirective

from .._chapters import Part, parts
from .._paths import chapters
from ..widgets import markup
from ..words import catalogue, language
from . import progress
from .chapters import Chapter
from .launch import Launcher
from .repository import Repository


def raw(text: str) -> nodes.raw:
    return nodes.raw("", text, format="html")


class ChapterMap(SphinxDirective):
    """Every chapter that exists, with its sections, part by part."""

    def run(self) -> list[nodes.Node]:
        self.env.note_reread()
        return [raw("".join(map(self._part, parts())))]

    def _part(self, part: Part) -> str:
        words, names = catalogue("site")["parts"], [about.name for about in part.chapters]
        paths = [path for path in chapters(language()) if path.name in names]
        hours = round(sum(about.minutes for about in part.chapters) / 30) / 2
        test = words["test"].format(number=part.number)
        return (
            f'<div class="book-part"><h3>{part.caption()}</h3>'
            f"<p>{words[str(part.number)]['summary']} "
            f'<span class="book-facts">{words["facts"].format(hours=hours)}</span></p>'
            f'<ol class="book-map">{"".join(self._stop(Chapter.read(path)) for path in paths)}</ol>'
            f'<a class="book-map-test" href="test-{part.number}.html">{test}</a></div>'
        )

    @staticmethod
    def _stop(chapter: Chapter) -> str:
        page = f"{chapter.name}.html"
        sections = "".join(
            f'<li><a href="{page}#{id}">{html.escape(title)}</a></li>'
            for id, title in chapter.sections.items()
        )
        return (
            f'<li value="{chapter.number}"><span class="book-map-number">{chapter.number}</span>'
            f'<a class="book-map-title" href="{page}">{html.escape(chapter.title)}</a>'
            f'<p class="book-facts">{chapter.facts}{progress.solved(chapter)}</p>'
            f"<p>{html.escape(chapter.summary)}</p>"
            f"<ul>{sections}</ul></li>"
        )


class Progress(SphinxDirective):
    """The link to where the reader stopped ("resume"), or the whole "table" of exercises."""

    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        self.env.note_reread()
        make = {"resume": progress.resume, "table": progress.table}[self.arguments[0]]
        return [raw(make(list(map(Chapter.read, chapters(language())))))]


class LiveFigure(SphinxDirective):
    """A figure on a Markdown page, named as in "attention.QueryKeys"."""

    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        self.env.note_reread()
        module, name = self.arguments[0].split(".")
        figure = getattr(import_module(f"transformer_math.widgets.{module}"), name)()
        return [raw(figure._repr_mimebundle_()[0]["text/html"])]


def _repository(config: Config) -> Repository | None:
    return Repository(*config.course_repository) if config.course_repository else None


class WaysToRun(SphinxDirective):
    """How to get to Jupyter: by a button too, if the course has an address."""

    def run(self) -> list[nodes.Node]:
        words, repository = catalogue("site")["ways"], _repository(self.config)
        if not repository:
            return [raw(markup.paragraphs(words["locally"]))]
        launcher = Launcher(*self.config.course_launcher)
        first = launcher.link(repository, f"book/{language()}/{chapters()[0].name}")
        text = f"{words[launcher.kind]}\n\n{words['colab']}\n\n{words['clone']}"
        return [raw(markup.paragraphs(text.format(first=first, url=repository.url)))]


def way_to_jupyter(config: Config, chapter: Path) -> tuple[str, str]:
    """The address that opens a chapter in Jupyter, or says how to, and its label. Both are HTML."""
    words = catalogue("site")
    if not (repository := _repository(config)):
        return "index.html#three-ways-to-use-it", words["locally"]
    launcher, source = Launcher(*config.course_launcher), f"book/{language()}/{chapter.name}"
    return html.escape(launcher.link(repository, source)), words[launcher.kind]


def add_chapter_bar(app: Sphinx, doctree: nodes.document) -> None:
    """Under a chapter's title, say what it holds, and offer its notebook and a way to run it."""
    path = Path(app.env.doc2path(app.env.docname))
    if path.suffix != ".ipynb":
        return
    words, notebook = catalogue("site"), f"{app.env.docname}.ipynb"
    download = f"{'../' * notebook.count('/')}_sources/{notebook}"
    launch, label = way_to_jupyter(app.config, path)
    chapter = Chapter.read(path)
    bar = (
        f'<div class="book-bar" data-chapter="{chapter.name}">'
        f'<span class="book-facts">{chapter.facts}{progress.solved(chapter)}</span>'
        f'<span><a href="{download}" download data-failed="{words["download-failed"]}">'
        f"{words['download']}</a>"
        f'<a class="book-launch" href="{launch}">{label}</a></span></div>'
    )
    next(doctree.findall(nodes.section)).insert(1, raw(bar))


def mark_sittings(_app: Sphinx, doctree: nodes.document) -> None:
    """Give each sitting's mark its look, and an address for a teacher's plan."""
    for quote in doctree.findall(nodes.block_quote):
        if found := re.match(catalogue("site")["sitting"], quote.astext()):
            quote["classes"].append("book-sitting")
            quote["ids"].append(f"sitting-{found[1]}")
