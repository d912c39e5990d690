"""A lab's stored image gives way to its opening picture as data, for `widgets/labs/lab.js`."""

import html
import json
import re
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from .._chapters import notebook_of
from .._paths import PACKAGE
from ..exercises.kinds import Code
from ..exercises.labs import Plan, plans
from ..exercises.panels import Control, Menu, Slider, Stops, Text
from ..exercises.registry import NUMBERS
from ..page import labs
from ..widgets.live import as_script
from ..words import catalogue

#: The box refuses more, in the reader's language. The translator reads no more, either.
_LONGEST_TEXT = 300


def _limits(control: Control) -> dict[str, Any]:
    match control:
        case Slider(_, low, high):
            return {"min": low, "max": high}
        case Stops(_, options) | Menu(_, options):
            return {"options": labs.plain(options)}
        case Text():
            return {"longest": _LONGEST_TEXT}
    return {}


def _link(exercise: Code, topic: str) -> dict[str, str]:
    """How the page of `topic` names an exercise, and where it finds it."""
    home = exercise.id.partition(".")[0]
    page = "" if home == topic else f"{notebook_of(home).stem}.html"
    return {
        "id": exercise.id,
        "name": exercise.name,
        "number": NUMBERS[exercise.id],
        "address": f"{page}#{exercise.id}",
    }


def element(plan: Plan, description: str) -> str:
    """It has the form of a stored figure, which `static/mount.js` brings to life."""
    controls, words = labs.controls(plan.name), plan.words()
    opening = {name: control.value for name, control in controls.items()}
    data = {
        "name": plan.name,
        "description": description,
        "exercises": [_link(exercise, plan.topic) for exercise in plan.exercises],
        "controls": {
            name: {"kind": type(control).__name__, "step": getattr(control, "step", None)}
            | ({"labels": control.labels(name, words)} if isinstance(control, Menu) else {})
            for name, control in controls.items()
        },
        "slow": plan.slow,
        "files": plan.files,
        "bytes": sum((PACKAGE / file).stat().st_size for file in plan.files),
        "picture": labs.reply(plan.name, {}, opening)["picture"],
    }
    shared = {key: catalogue("widgets/kit")[key] for key in ("code", "reset", "too-long")}
    fixed = {
        "module": "labs/lab.js",
        "words": shared | {name: words[name] for name in controls},
        "opening": opening,
        "limits": {name: _limits(control) for name, control in controls.items()},
        "data": data,
    }
    return (
        f'<div data-lab="{plan.name}">'
        f'<script type="application/json">{as_script(opening | {"_fixed": fixed})}</script>'
        f"<p>{html.escape(description)}</p>"
        f"<p><em>{html.escape(catalogue('widgets/kit')['unrun'])}</em></p></div>"
    )


def draw_labs(app: Sphinx, doctree: nodes.document) -> None:
    path = Path(app.env.doc2path(app.env.docname))
    if path.suffix != ".ipynb":
        return
    stored = json.loads(path.read_bytes())["cells"]
    for cell in list(doctree.findall(nodes.container)):
        if cell.get("nb_element") != "cell_code":
            continue
        if call := re.match(r"labs\.(\w+)", "".join(stored[cell["cell_index"]]["source"])):
            for image in list(cell.findall(nodes.image)):
                drawn = element(plans()[call[1]], image.get("alt", ""))
                image.parent.replace(image, nodes.raw("", drawn, format="html"))
