"""The glossary's terms, each with all its spellings and the section that teaches it."""

import posixpath
import re
import tomllib
from pathlib import Path
from typing import Any

from docutils.nodes import make_id

from .prose import article, text_of

SPELLINGS = Path(__file__).with_name("spellings.toml")


def spellings() -> dict[str, list[str]]:
    """Other ways to write each term, by its heading in the English glossary."""
    listed = tomllib.loads(SPELLINGS.read_text(encoding="utf-8"))
    return {term: text.split(", ") for term, text in listed.items()}


def headings(book: Path) -> list[dict[str, str]]:
    """Each term in each language. A Korean entry opens with its English twin, in italics."""
    english, korean = ((book / code / "glossary.md").read_text("utf-8") for code in ("en", "ko"))
    twins = {twin: term for term, twin in re.findall(r"(?m)^### (.+)\n+\*(.+?)\*", korean)}
    return [{"en": t, "ko": twins.get(t, t)} for t in re.findall(r"(?m)^### (.+)", english)]


def terms(built: Path, address: str, book: Path, language: str) -> list[dict[str, Any]]:
    """From an edition's `built` glossary, which the search page finds at that `address`."""
    sections = {section["id"]: section for section in article(built).select("section:has(> h3)")}
    others, found = spellings(), []
    for names in headings(book):
        id = make_id(names["en"])
        if id not in sections:  # it is not yet in this edition
            continue
        definition = sections[id].select("p")[0]
        teaching = definition.select("a")[-1].extract()
        if language != "en":
            definition.select("em")[0].extract()
        found.append(
            {
                "name": names[language],
                "twin": names["ko" if language == "en" else "en"],
                "spellings": others.get(names["en"], []),
                "definition": text_of(definition).removeprefix(". "),
                "entry": f"{address}#{id}",
                "taught": posixpath.join(posixpath.dirname(address), str(teaching["href"])),
            }
        )
    return found
