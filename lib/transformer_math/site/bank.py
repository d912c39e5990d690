"""Every exercise as a file that any page can ask for, with the numbers of all of its seeds.

A hundred askings of one text differ mostly in their digits. So the digits are taken out, what is
left is set once, and `widgets/exercise/bank.js` puts them back.
"""

import json
import re
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

from .._chapters import notebook_of, part_of
from ..exercises.fresh import SEEDS, asked, is_fresh
from ..exercises.kinds import Claim, Exercise, Number
from ..exercises.registry import EXERCISES, NUMBERS
from ..notebooks.places import in_reading_order, place
from ..widgets import markup
from ..widgets.boxes import question, values
from ..widgets.live import as_script
from ..words import catalogue, language
from .equations import cited

#: A number that is set as it is written. In `W_1`, `x^23` or `\frac12`, TeX reads digit by digit.
_DIGITS = re.compile(r"(?<![\w^.])\d+(?:\.\d+)?")
_GAP = re.compile(r"987(\d{3})987")


@cache
def _shape(text: str) -> tuple[tuple[str, ...], tuple[int, ...]]:
    """The HTML between a text's gaps, and which number goes in each: MathML may reorder them."""
    parts = _GAP.split(markup.paragraphs(text))
    return tuple(parts[::2]), tuple(map(int, parts[1::2]))


def _packed(text: str, shapes: dict[tuple[str, ...], int]) -> list[int | str]:
    numbers, gaps = _DIGITS.findall(text), count()
    shape, order = _shape(_DIGITS.sub(lambda _: f"987{next(gaps):03}987", text))
    return [shapes.setdefault(shape, len(shapes)), *(numbers[i] for i in order)]


def _texts(number: Number) -> dict[str, str]:
    words = number.words
    mistakes = {f"mistakes.{name}": text for name, text in words["mistakes"].items()}
    return {key: words[key] for key in ("prompt", "hint", "solution")} | mistakes


@cache
def _outputs(path: Path) -> str:
    outputs = (
        x for cell in json.loads(path.read_bytes())["cells"] for x in cell.get("outputs", [])
    )
    return "".join("".join(output.get("data", {}).get("text/html", "")) for output in outputs)


def _stored(id: str) -> Any:
    """A box's data as its chapter has it. A claim's evidence is too slow to run again."""
    html = _outputs(notebook_of(id.partition(".")[0], language()))
    (state,) = re.findall(rf'data-exercise="{re.escape(id)}"><script.*?>(.*?)</script>', html)
    return json.loads(state)["_fixed"]["data"]


def banked(exercise: Exercise) -> dict[str, Any]:
    """What an exercise's file holds. An asking has only the texts that differ from the book's."""
    shapes: dict[tuple[str, ...], int] = {}
    askings = []
    if isinstance(exercise, Number) and is_fresh(exercise):
        first = _texts(exercise)
        for again in (asked(exercise, seed) for seed in SEEDS):
            texts = {k: _packed(x, shapes) for k, x in _texts(again).items() if x != first[k]}
            askings.append(values(again) | {"texts": texts})
    data = _stored(exercise.id) if isinstance(exercise, Claim) else question(exercise.id)
    equations = {key: cited(exercise.words.get(key, "")) for key in ("prompt", "hint")}
    return {"first": data, "shapes": list(shapes), "askings": askings, "equations": equations}


def write_bank(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for id, exercise in EXERCISES.items():
        script = f'(globalThis.bookBank ??= {{}})["{id}"] = {as_script(banked(exercise))};'
        (folder / f"{id}.js").write_text(script, encoding="utf-8")


def index() -> list[dict[str, Any]]:
    """Every exercise and claim, in reading order."""
    listed = []
    for id in in_reading_order():
        exercise, at = EXERCISES[id], place(id, language())
        entry = {"id": id, "kind": type(exercise).__name__.lower(), "fresh": is_fresh(exercise)}
        if id in NUMBERS:
            entry |= {"number": NUMBERS[id]} | {k: exercise.words[k] for k in ("title", "level")}
        where = {"page": at.page, "section": at.anchor, "heading": at.heading}
        listed.append(entry | {"chapter": at.chapter, "part": part_of(at.chapter).number} | where)
    return listed


def mounted(module: str, words: dict[str, Any], data: object) -> str:
    """An element that `mount.js` gives to a module, with the box's words beside its own."""
    words = catalogue("widgets/exercise")["box"] | words
    state = as_script({"_fixed": {"module": module, "words": words, "opening": {}, "data": data}})
    return f'<div data-page-part><script type="application/json">{state}</script></div>'
