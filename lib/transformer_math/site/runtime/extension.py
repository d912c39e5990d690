"""Putting Python in a site if the cache has it, and telling each page with code where it is."""

import shutil
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config

from ..words import WORDS_TAG
from .packing import FOLDER, editor_file, pack
from .preparing import cached, editor_packages

LEFT_OUT = """\
Python is left out of this website, since it has not been fetched. The figures and the exercises
that need no code all work, but readers will need Jupyter to write or run code, and for the labs.
The review page's scheduler is fetched with it, so that page will bring nothing back.
To put it in, run `python run.py build` or `transformer-math build` with a network."""


def _find(_app: Sphinx, config: Config) -> None:
    config.course_python = str(cached() or "")
    if not config.course_python:
        print(LEFT_OUT)


def _point(app: Sphinx, page: str, _template: str, context: Any, tree: object) -> None:
    """Both editions use the English root's copy, so that a reader fetches it once."""
    prepared = app.config.course_python
    if prepared and tree is not None and WORDS_TAG in context["body"]:
        folder = f"{'../' * (page.count('/') + 2 * (app.config.language == 'ko'))}{FOLDER}/"
        imports = dict.fromkeys(editor_packages(), folder + editor_file(Path(prepared)))
        context["python"] = {"folder": folder, "map": {"imports": imports}}


def _write(app: Sphinx, failure: Exception | None) -> None:
    if failure or app.builder.format != "html" or app.config.language == "ko":
        return
    if (out := Path(app.outdir, FOLDER)).exists():
        shutil.rmtree(out)
    if app.config.course_python:
        pack(Path(app.config.course_python), out)


def add_runtime(app: Sphinx) -> None:
    app.add_config_value("course_python", "", "html")  # so a change has every page rewritten
    app.connect("config-inited", _find)
    app.connect("html-page-context", _point, priority=600)  # once the page has its words
    app.connect("build-finished", _write)
