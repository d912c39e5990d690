"""The words for running code in a chapter's page. Jupyter has no use for them."""

from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from .._chapters import declared
from ..widgets.live import SCRIPTS, as_script
from ..words import catalogue

FOLDERS = ("python", "editor", "labs")
#: A page that has this can run code.
WORDS_TAG = '<script id="tm-page" type="application/json">'


def page_words(topic: str, **reworded: str) -> str:
    """`widgets/kit/words.js` reads these. A page may put some of the editor's in its own way."""
    words = {f: catalogue(f"widgets/{f}") for f in FOLDERS if (SCRIPTS / f / "en.toml").exists()}
    words["editor"] = words["editor"] | reworded
    return f"{WORDS_TAG}{as_script({'topic': topic, 'words': words})}</script>"


def add_page_words(app: Sphinx, page: str, _template: str, context: Any, tree: object) -> None:
    if tree is not None and (path := Path(app.env.doc2path(page))).suffix == ".ipynb":
        context["body"] += page_words(declared(path).topic)
