"""The Korean edition: a second build inside the first, and the link from each page to its twin.

Sphinx builds in one language at a time, so the English build starts this module in a process of
its own. It derives its settings from `_config.yml` and `_toc.yml`, and writes to `book/ko`.
"""

import json
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from subprocess import PIPE, STDOUT, Popen
from typing import Any

import yaml
from sphinx.application import Sphinx
from sphinx.util import logging

from .._chapters import parts
from ..words import catalogue

ENGLISH, KOREAN = "book/en/", "book/ko/"


def root_of(app: Sphinx) -> Path:
    """The folder that holds `_config.yml`. The Korean build's sources are two levels below it."""
    return Path(app.srcdir).parents[1] if app.config.language == "ko" else Path(app.srcdir)


def _link_twin(app: Sphinx, page: str, _template: str, context: Any, _tree: object) -> None:
    """Sphinx's own pages, such as the search, have twins too. A new chapter may not have one."""
    korean, name = app.config.language == "ko", page.removeprefix(ENGLISH)
    other = ENGLISH if korean else KOREAN
    if page in app.env.found_docs:
        written = any((root_of(app) / other).glob(f"{name}.*"))
        twin = f"{other}{name if written else 'index'}"
    else:
        twin = name if korean else f"{KOREAN}{name}"
    code = "en" if korean else "ko"
    context["twin"] = {
        "address": f"{'../' * (page.count('/') + 2 * korean)}{twin}.html",
        "language": code,
        "name": catalogue("site", code)["language"],
    }


class _KoreanBuild:
    """Runs beside the English build, and is waited for at its end."""

    def start(self, app: Sphinx) -> None:
        self.wanted = app.config.language == "en" and app.builder.name == "html"
        if self.wanted:
            command = [sys.executable, "-P", "-m", __name__, str(app.srcdir), str(app.outdir)]
            self.process = Popen(command, stdout=PIPE, stderr=STDOUT)
            self.reader = ThreadPoolExecutor(1)  # or it would stop once the pipe was full
            self.said = self.reader.submit(self.process.communicate)

    def finish(self, _app: Sphinx, failure: Exception | None) -> None:
        if not self.wanted:
            return
        if failure:
            self.process.terminate()
        self.reader.shutdown()
        if self.process.returncode and not failure:
            reason = self.said.result()[0].decode(errors="replace")
            logging.getLogger(__name__).warning("The Korean edition failed.\n%s", reason)


def add_editions(app: Sphinx) -> None:
    korean = _KoreanBuild()
    app.connect("builder-inited", korean.start)
    app.connect("build-finished", korean.finish, priority=900)
    app.connect("html-page-context", _link_twin)


def _derive(root: Path, scratch: Path) -> None:
    """Write the Korean `_config.yml` and `_toc.yml`. JSON is YAML, and survives any locale."""
    words = catalogue("site", "ko")["contents"]
    config = yaml.safe_load((root / "_config.yml").read_text(encoding="utf-8"))
    config["title"] = words["title"]
    settings = config["sphinx"]["config"]
    settings |= {"language": "ko", "include_patterns": ["*.md", "*.ipynb"]}
    settings["html_theme_options"]["toc_title"] = words["on-this-page"]
    toc = yaml.safe_load((root / "_toc.yml").read_text(encoding="utf-8"))
    captions = {text: words[key] for key, text in catalogue("site", "en")["contents"].items()}
    captions |= {part.caption("en"): part.caption("ko") for part in parts()}
    for part in toc["parts"]:
        part["caption"] = captions.get(part["caption"], part["caption"])
    (scratch / "_config.yml").write_text(json.dumps(config), encoding="utf-8")
    (scratch / "_toc.yml").write_text(json.dumps(toc).replace(ENGLISH, ""), encoding="utf-8")


def _build(root: Path, out: Path) -> int:
    from .build import run_sphinx

    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        _derive(root, scratch)
        if run_sphinx(root / KOREAN, scratch, scratch / "html"):
            return 1
        shutil.copytree(scratch / "html", out / KOREAN, dirs_exist_ok=True)
    return 0


if __name__ == "__main__":
    sys.exit(_build(*map(Path, sys.argv[1:3])))
