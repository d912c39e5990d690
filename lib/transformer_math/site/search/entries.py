"""What a search can find in a page: its sections, its exercises, and the library's names."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bs4 import Tag

from .prose import GAP, article, text_of

Entry = dict[str, Any]

#: Controls, what cells print, and lists that repeat other pages.
_UNSEARCHED = (
    ".book-bar, .book-sitting, .book-map, .book-resume, .book-start, .book-needs, "
    ".toctree-wrapper, .output pre, "
    "[data-progress], [data-page-part], :is([data-figure], [data-exercise]) > p:last-child"
)
#: These count, but are no prose to quote. A tempting claim, quoted alone, would pass for true.
_UNQUOTED = "pre, table, [data-figure], [data-lab], [data-exercise]"


def entries_of(path: Path, address: str) -> list[Entry]:
    """In reading order. `widgets/site/search/types.d.ts` describes an entry."""
    page = article(path)
    for unwanted in page.select(_UNSEARCHED):
        unwanted.extract()
    name = text_of(page.select("h1")[0])
    kind = "section" if path.stem[0].isdigit() else "name" if path.stem == "reference" else "page"
    found: list[Entry] = []
    for section in reversed(page.find_all("section")):  # the innermost first
        section.extract()
        title = text_of(section.select("h1, h2, h3, h4")[0].extract())
        within = [*_exercises(section), *_names(section)]
        numbers = [f"equation {number}" for number in _take_equations(section)]
        if title == name and kind == "section":
            numbers.append(f"chapter {int(path.stem[:2])}")
        unquoted = " ".join(text_of(part.extract()) for part in section.select(_UNQUOTED))
        own = {
            "kind": kind,
            "id": section["id"],
            "title": title,
            "text": _paragraphs(section),
            "stressed": ". ".join(map(text_of, section.select("em, strong"))),
            "unquoted": " ".join(dict.fromkeys(re.findall(r"[^\W\d][\w.-]+", unquoted))),
            "numbers": numbers,
        }
        found = [own, *within, *found]
    return [entry | {"page": name, "address": f"{address}#{entry.pop('id')}"} for entry in found]


def _paragraphs(element: Tag) -> str:
    return "\n".join(filter(None, map(text_of, element.find_all(["p", "summary"]))))


def _take_equations(section: Tag) -> list[str]:
    """Their numbers. The sentence that led to one ends in a gap."""
    numbers = []
    for formula in section.find_all("div", class_="math"):
        numbers += re.findall(r"\\tag\{([\d.]+)\}", formula.get_text())
        if before := formula.find_previous_sibling("p"):
            before.append("" if text_of(before).endswith((".", GAP)) else f" {GAP}")
        formula.extract()
    return numbers


def _exercises(section: Tag) -> Iterator[Entry]:
    """A box holds only its question. The answers are in its script, which is not read."""
    for box in section.select("[data-exercise]"):
        label = box.strong
        if label and (number := re.search(r"\d+\.\d+", label.get_text())):
            title = text_of(label.extract()).removesuffix(".")
            yield {
                "kind": "exercise",
                "id": box["data-exercise"],
                "title": title,
                "text": _paragraphs(box.extract()),
                "numbers": [f"exercise {number[0]}"],
            }


def _names(section: Tag) -> list[Entry]:
    """Functions, classes and their methods, each with the first paragraph of its docstring."""
    found = []
    for definition in reversed(section.select("dl.py")):
        signature, about = definition.extract().select("dt")[0], definition.select("dd > p")[:1]
        if id := signature.get("id"):
            title = str(id).partition(".")[2]
            text = "".join(map(text_of, about))
            found.append({"kind": "name", "id": id, "title": title, "text": text})
    return found[::-1]
