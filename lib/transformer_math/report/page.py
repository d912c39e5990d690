"""The page beside the table: what to teach again. It has no names, so that it can be projected."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from jinja2 import Environment, StrictUndefined

from ..exercises.kinds import Choice, Claim, Code
from ..exercises.registry import EXERCISES, NUMBERS
from ..notebooks.places import Place, in_reading_order, place
from ..widgets import markup
from ..words import LANGUAGES, catalogue, language
from . import tally
from .marking import Marks
from .mistakes import explanations
from .sheets import Sheet

_WITHIN_SITE = rf"/book/(?:{'|'.join(LANGUAGES)})(?:/|$)|/index\.html"


def site_of(address: str) -> str:
    """The website's root, from that or any of its pages. A mail filter may have wrapped it.

    >>> site_of("https://example.org/course/book/ko/assignment.html?a=1")
    'https://example.org/course'
    """
    address = re.sub(r"[\s>]", "", address)
    address = unquote(address) if re.search("(?i)https?%3A", address) else address
    found = re.findall(r"https?://[^?#]+", address)
    return re.split(_WITHIN_SITE, found[-1])[0].rstrip("/") if found else ""


def page(sheet: Sheet, rows: list[Marks], is_checked: bool, site: str) -> bytes:
    tried = {id for row in rows for id in row.results}
    ids = sheet.ids if sheet.assignment else [id for id in in_reading_order() if id in tried]
    has_code = any(isinstance(EXERCISES[id], Code) for id in ids)
    mistakes = dict[str, list[object]]()  # those of one exercise go together, under its question
    for each in tally.commonest(rows):
        section = _section(place(each.id, language(), each.name), site)
        mistakes.setdefault(each.id, []).append((each, _explained(each), section))
    words, here = catalogue("report")["page"], Path(__file__).parent
    templates = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    text = templates.from_string((here / "page.html").read_text("utf-8")).render(
        language=language(),
        style=(here / "page.css").read_text("utf-8"),
        words=words,
        title=sheet.assignment.title if sheet.assignment else words["title"],
        students=len(rows),
        code=words["code-checked" if is_checked else "code-self-reported"] if has_code else "",
        mistakes=mistakes,
        sections=tally.sections(rows, ids),
        went=tally.exercises(rows, ids),
        about={id: _about(id, site) for id in ids},
    )
    return text.encode(errors="replace")


def _about(id: str, site: str) -> dict[str, Any]:
    """The book's own words for an exercise, as HTML, and its place."""
    exercise = EXERCISES[id]
    words, own = catalogue("report")["page"], exercise.words
    is_claim = isinstance(exercise, Claim)
    return {
        "label": words["claim"] if is_claim else words["exercise"].format(number=NUMBERS[id]),
        "number": words["claim"] if is_claim else NUMBERS[id],
        "title": markup.phrase(own["claim" if is_claim else "title"]),
        "prompt": "" if is_claim else markup.paragraphs(own["prompt"]),
        "section": _section(place(id, language()), site),
    }


def _section(where: Place, site: str) -> dict[str, str]:
    return {
        "chapter": catalogue("report")["page"]["chapter"].format(number=where.chapter),
        "heading": markup.phrase(where.heading),
        "address": site and f"{site}/book/{language()}/{where.page}#{where.anchor}",
    }


def _explained(mistake: tally.Mistake) -> dict[str, str]:
    """What the students chose, if they chose, and what the book says to that."""
    exercise, words = EXERCISES[mistake.id], catalogue("report")["page"]
    if isinstance(exercise, Claim):
        chose, said = words[mistake.name], exercise.words["explanation"]
    else:
        chose, said = "", explanations(mistake.id)[mistake.name]
    if isinstance(exercise, Choice):
        chose = words["chose"].format(option=exercise.words["options"][mistake.name])
    return {"chose": markup.phrase(chose), "said": markup.paragraphs(said)}
