"""The Sphinx extension that `_config.yml` loads: live figures, the book's look, a mended theme."""

import base64
import gc
import json
import re
import shutil
from dataclasses import astuple
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config

from ..pretraining import small
from ..translation.checkpoints import FILE, SHIPPED
from ..widgets.live import SCRIPTS, sources
from ..widgets.markup import PUNCTUATION, hold_particles
from ..words import catalogue, set_language
from .anchors import EnglishAnchors
from .assignments import Assignments
from .bank import write_bank
from .cells import add_cells
from .editions import add_editions, root_of
from .fonts import write_fonts, write_hangul
from .homework import Homework
from .korean import translate_theme
from .labs import draw_labs
from .launch import find_launcher
from .links import add_link_rules
from .pages import ChapterMap, LiveFigure, Progress, WaysToRun, add_chapter_bar, mark_sittings
from .practice import add_practice
from .reference import add_reference
from .repository import find_repository
from .runtime.extension import add_runtime
from .search import write_search_index
from .styles import link_styles, stylesheets
from .words import add_page_words

HERE = Path(__file__).parent
#: Jupyter Book puts these on every page. The book uses none of them, and Thebe's scripts throw.
UNUSED = ("thebe", "togglebutton", "design-tabs", "sphinx-design")
#: Comments with lines to themselves, which are a sixth of the scripts and of no use to a reader.
COMMENT_LINES = re.compile(r"^ *(//.*|/\*\*((?!\*/)[\s\S])*\*/)\n", re.M)
#: What figures need that is too large to store in a notebook.
LARGE_FILES = {
    "translator": SHIPPED / FILE,
    "small-decoder": small.FOLDER / "model.safetensors",
    **{file.stem: file for file in SCRIPTS.glob("*/recorded/*.json")},
}


def slug(heading: str) -> str:
    """JupyterLab's anchor for a heading, so that one link works there and on the website."""
    return heading.replace(" ", "-")


def _configure(app: Sphinx, config: Config) -> None:
    set_language(config.language)
    if config.language == "ko":
        app.add_css_file("korean.css", priority=902)
    config.html_static_path = [*config.html_static_path, str(HERE / "static")]
    config.templates_path = [str(HERE / "templates"), *config.templates_path]
    config.html_favicon = str(HERE / "static" / "dial.svg")
    config.mathjax_path = "mathjax/tex-mml-chtml.js"  # exercises and figures write MathML
    # widgets/site/formulas.js makes Tab stops of the formulas that scroll.
    config.mathjax3_config = {"options": {"menuOptions": {"settings": {"inTabOrder": False}}}}


def _find_address(app: Sphinx, config: Config) -> None:
    repository = find_repository(root_of(app))
    launcher = find_launcher(root_of(app), repository)
    config.html_theme_options["launch_buttons"] = {}  # or the theme would add buttons of its own
    if repository:
        config.course_repository, config.course_launcher = astuple(repository), astuple(launcher)
        print(f"The buttons open {repository.url} at {repository.ref}, on {launcher.address}.")
    else:
        print(
            "The course has no repository address, so its pages say how to run it locally.\n"
            "For Binder buttons, set repository.url in the _config.yml of a published copy."
        )


def _keep_tags(_app: Sphinx, doctree: nodes.document) -> None:
    """Sphinx wraps a formula of several lines in `split`, where TeX forbids its \\tag."""
    for formula in doctree.findall(nodes.math_block):
        formula["nowrap"] = True
        formula[:] = [nodes.Text(rf"\[{formula.astext()}\]")]


def _keep_punctuation(_app: Sphinx, doctree: nodes.document) -> None:
    """A browser would happily begin a line with the full stop or particle after a formula."""
    for formula in list(doctree.findall(nodes.math)):
        siblings = formula.parent
        at = next(i for i, node in enumerate(siblings.children) if node is formula)
        after = siblings[at + 1] if at + 1 < len(siblings) else None
        if isinstance(after, nodes.Text) and (marks := re.match(PUNCTUATION, after)):
            together = nodes.inline("", "", formula, nodes.Text(marks[0]), classes=["tm-keep"])
            siblings[at : at + 2] = [together, nodes.Text(after[marks.end() :])]


def _hold_particles(_app: Sphinx, _page: str, _template: str, context: Any, tree: object) -> None:
    if tree is not None:
        context["body"] = hold_particles(context["body"])


def _add_words(_app: Sphinx, _page: str, _template: str, context: Any, _tree: object) -> None:
    context["failure"] = catalogue("widgets/site")["failure"]


def _drop_unused(_app: Sphinx, _page: str, _template: str, context: Any, _tree: object) -> None:
    for kind in ("script_files", "css_files"):
        context[kind][:] = [
            asset
            for asset in context[kind]
            if not any(name in f"{asset.filename}{asset.attributes}".lower() for name in UNUSED)
        ]


def _write_assets(app: Sphinx, failure: Exception | None) -> None:
    if failure or app.builder.format != "html":
        return
    static, modules = Path(app.outdir, "_static"), sources()
    scripts = {p: COMMENT_LINES.sub("", text) for p, text in modules.items() if p.endswith(".js")}
    bundle = f"globalThis.bookSources = {json.dumps(scripts)};"
    made = stylesheets(modules) | {"sources.js": bundle}
    for name, file in LARGE_FILES.items():
        encoded = base64.b64encode(file.read_bytes()).decode()
        made[f"files/{name}.js"] = f'(globalThis.bookFiles ??= {{}})["{name}"] = "{encoded}";'
    for path, text in (scripts | made).items():
        target = static / "live" / path
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(text, encoding="utf-8")
    write_bank(static / "live" / "bank")
    write_fonts(static / "fonts")


def _finish(app: Sphinx, failure: Exception | None) -> None:
    if failure or app.builder.format != "html":
        return
    site = Path(app.outdir)
    if app.config.language == "ko":
        translate_theme(site)
    else:  # Jupyter Book's own redirect knows one language, and names no icon
        shutil.copyfile(HERE / "templates" / "front-door.html", site / "index.html")
    write_search_index(site, app.env.found_docs, root_of(app) / "book", app.config.language)
    write_hangul(site, app.config.language)


def setup(app: Sphinx) -> dict[str, Any]:
    gc.set_threshold(50_000)  # a tenth of a build went on searching pages' trees for garbage
    app.setup_extension("sphinx-mathjax-offline")
    app.add_directive("assignment", Assignments)
    app.add_directive("chapter-map", ChapterMap)
    app.add_directive("live-figure", LiveFigure)
    app.add_directive("ways-to-run", WaysToRun)
    app.add_directive("progress", Progress)
    app.add_role("homework", Homework())
    app.add_config_value("course_repository", (), "env")
    app.add_config_value("course_launcher", (), "env")
    app.add_transform(EnglishAnchors)
    add_reference(app)
    add_editions(app)
    add_runtime(app)
    add_cells(app)
    add_practice(app)
    app.add_css_file("book.css", priority=900)
    app.add_css_file("print.css", priority=903, media="print")
    app.add_js_file("mount.js", loading_method="defer")
    app.connect("config-inited", _configure)
    app.connect("config-inited", _find_address)
    app.connect("doctree-read", _keep_tags)
    app.connect("doctree-read", _keep_punctuation)
    app.connect("doctree-read", add_chapter_bar)
    app.connect("doctree-read", mark_sittings)
    app.connect("doctree-read", draw_labs, priority=400)  # before Sphinx collects the images
    app.connect("html-page-context", _hold_particles)
    app.connect("html-page-context", _add_words)
    app.connect("html-page-context", link_styles)
    app.connect("html-page-context", add_page_words)
    app.connect("html-page-context", add_link_rules)
    app.connect("html-page-context", _drop_unused, priority=900)
    app.connect("build-finished", _write_assets)
    app.connect("build-finished", _finish)
    return {"parallel_read_safe": True}
