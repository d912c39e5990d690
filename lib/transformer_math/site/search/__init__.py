"""The index of an edition's search, which `widgets/site/search/` looks through."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ...words import catalogue
from .entries import entries_of
from .terms import terms

__all__ = ["write_search_index"]


def write_search_index(site: Path, pages: Iterable[str], book: Path, language: str) -> None:
    """Read the built `pages` of one edition. `book` holds the sources of both glossaries."""
    index: dict[str, Any] = {"words": catalogue("widgets/site", language)["search"]}
    index["entries"], index["terms"] = [], []
    for page in sorted(pages):
        path, address = site / f"{page}.html", f"{page}.html"
        if path.stem == "glossary":
            index["terms"] = terms(path, address, book, language)
        else:
            index["entries"] += entries_of(path, address)
    text = json.dumps(index, ensure_ascii=False, separators=(",", ":"))
    (site / "_static" / "search-index.js").write_text(f"globalThis.bookIndex = {text};", "utf-8")
