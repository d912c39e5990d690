"""What the website reads out of a chapter's notebook."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from docutils import nodes

from .._chapters import declared, headings, prose_of
from ..words import catalogue


def english_ids(path: Path, level: str = "#+") -> list[str]:
    """The ids of the headings of a page's English twin, in order."""
    english = path.parents[1] / "en" / path.name
    if not english.exists():
        return []
    text = english.read_text(encoding="utf-8")
    prose = prose_of(json.loads(text)["cells"]) if english.suffix == ".ipynb" else text
    return list(map(nodes.make_id, headings(prose, level)))


@dataclass(frozen=True)
class Chapter:
    """What a notebook says about itself."""

    name: str
    number: str
    title: str
    summary: str
    #: Each title, by its id.
    sections: dict[str, str]
    facts: str
    topic: str

    @classmethod
    def read(cls, path: Path) -> "Chapter":
        notebook = json.loads(path.read_text(encoding="utf-8"))
        cells, about = notebook["cells"], notebook["metadata"]["course"]
        prose = prose_of(cells)
        shown = "".join(
            "".join(output.get("data", {}).get("text/html", ""))
            for cell in cells
            for output in cell.get("outputs", [])
        )
        number, title = headings(prose, "#")[0].split(". ", 1)
        facts = catalogue("site")["facts"].format(
            minutes=about["minutes"],
            sittings=1 + sum(cell["id"].startswith("sitting-") for cell in cells),
            figures=shown.count("<div data-figure="),
            exercises=len(re.findall(r'"kind":"(?:choice|number|code)"', shown)),
        )
        titles = headings(prose, "##")
        ids = map(nodes.make_id, titles) if path.parent.name == "en" else english_ids(path, "##")
        sections = dict(zip(ids, titles, strict=False))
        return cls(
            path.stem, number, title, about["summary"], sections, facts, declared(path).topic
        )
