"""What each chapter declares about itself, in `metadata.course` of its English notebook."""

import json
import re
from bisect import bisect
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from ._paths import chapters
from .errors import CommandError
from .words import catalogue

#: The first chapter of each part, as in `_toc.yml`.
PARTS_BEGIN = (1, 4, 7, 9, 12)


@dataclass(frozen=True)
class Declared:
    """A chapter's declaration, which holds for all of its editions."""

    #: The notebook's file name.
    name: str
    #: The name of its folders under `exercises/` and `widgets/`.
    topic: str
    minutes: int
    summary: str
    #: The models that it loads, by their names on the hub.
    downloads: list[str] = field(default_factory=list)
    #: Whether `refresh` first calls `record()`, in the `readings.py` of the topic's widgets.
    recordings: bool = False
    #: The notebook's training loop: a generator whose first argument is the model.
    training: str = ""
    #: Whether it prints times, which differ on every run.
    timings: bool = False
    #: Where it may exceed the benchmarks' usual `kilobytes`, `seconds` or `megabytes`.
    goals: dict[str, int] = field(default_factory=dict)

    @property
    def number(self) -> int:
        return int(self.name[:2])


@cache
def declared(path: Path) -> Declared:
    """For a chapter of any edition."""
    english = path.parents[1] / "en" / path.name
    course = json.loads(english.read_bytes())["metadata"].get("course", {})
    try:
        return Declared(path.name, **course)
    except TypeError as error:
        problem = str(error).partition("() ")[2]
        raise CommandError(f"metadata.course in {english} is wrong: {problem}.") from None


def topics() -> dict[str, Declared]:
    """Every chapter by its topic, in reading order."""
    return {about.topic: about for about in map(declared, chapters())}


@dataclass(frozen=True)
class Part:
    """A run of chapters that ends in a test."""

    number: int
    chapters: tuple[Declared, ...]

    def title(self, code: str | None = None) -> str:
        return str(catalogue("site", code)["parts"][str(self.number)]["title"])

    def caption(self, code: str | None = None) -> str:
        caption = catalogue("site", code)["parts"]["caption"]
        return str(caption.format(number=self.number, title=self.title(code)))


def parts() -> list[Part]:
    every = topics().values()
    return [
        Part(number, tuple(x for x in every if bisect(PARTS_BEGIN, x.number) == number))
        for number in range(1, len(PARTS_BEGIN) + 1)
    ]


def part_of(chapter: int) -> Part:
    return parts()[bisect(PARTS_BEGIN, chapter) - 1]


def notebook_of(topic: str, language: str = "en") -> Path:
    """The topic's chapter. Its `stem` is the name of its page on the website."""
    return chapters()[0].parents[1] / language / topics()[topic].name


def prose_of(cells: list[dict[str, Any]]) -> str:
    return "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown")


def headings(prose: str, level: str) -> list[str]:
    return re.findall(rf"^{level} (.+)", re.sub(r"```.*?```", "", prose, flags=re.S), re.M)
