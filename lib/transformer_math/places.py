"""Where the book treats each exercise."""

import json
import re
from dataclasses import dataclass
from functools import cache

from docutils.nodes import make_id

from ._chapters import headings, notebook_of, topics
from .exercises.registry import find
from .words import LANGUAGES


@dataclass(frozen=True)
class Place:
    """The section in which an exercise stands."""

    chapter: int
    #: The chapter's address on the website, within its edition's folder.
    page: str
    #: The section's id there, which is the same in both editions. The opening's is the title's.
    anchor: str
    heading: str


@cache
def _headings(topic: str, code: str) -> dict[str, str]:
    found, heading = {}, ""
    for cell in json.loads(notebook_of(topic, code).read_bytes())["cells"]:
        source = "".join(cell["source"])
        if cell["cell_type"] == "markdown":
            heading = [heading, *headings(source, "##?")][-1]
        elif shown := re.match(r'exercise\("(.+)"\)', source):
            found[shown[1]] = heading
    return found


def place(id: str, code: str) -> Place:
    """For an exercise or a claim, with the heading in that language."""
    about = topics()[find(id).id.partition(".")[0]]
    english, own = (_headings(about.topic, each)[id] for each in (LANGUAGES[0], code))
    return Place(about.number, about.name.replace(".ipynb", ".html"), make_id(english), own)


def in_reading_order() -> list[str]:
    """The ids of all the exercises and claims."""
    return [id for topic in topics() for id in _headings(topic, LANGUAGES[0])]
