"""A lab: ipywidgets controls and a matplotlib picture, driven by the learner's own functions."""

import base64
import html
from collections.abc import Mapping
from typing import Any, assert_never

import anywidget
import ipywidgets

from ...exercises.kinds import Code
from ...exercises.labs import NotFinite, Plan, suspects
from ...exercises.panels import Control, Menu, Slider, Stops, Switch, Text
from ...exercises.registry import NUMBERS
from ...words import catalogue
from ..live import SCRIPTS
from .drawing import png


class _KeyGuard(anywidget.AnyWidget):
    """Stops JupyterLab from reading keys pressed on the lab's sliders as notebook commands.

    It also stops typing in the number beside a slider, which would read 2,5 as 2 and clamp it.
    """

    _esm = (SCRIPTS / "kit" / "keys.js").read_text(encoding="utf-8") + (
        """export default { render({ el }) {
            const observer = new IntersectionObserver(() => { // fires once el is on the page
                const lab = el.closest(".tm-lab");
                lab?.addEventListener("keydown", keepKey);
                for (const number of lab?.querySelectorAll(".widget-readout") ?? []) {
                    number.contentEditable = "false";
                }
            });
            observer.observe(el);
            return () => observer.disconnect();
        } };"""
    )


def _widget(control: Control, name: str, words: Mapping[str, str], slow: bool) -> Any:
    shared = {"value": control.value, "description": words[name]}
    match control:
        case Slider(_, low, high, step):
            kind = ipywidgets.IntSlider if isinstance(step, int) else ipywidgets.FloatSlider
            return kind(min=low, max=high, step=step, continuous_update=not slow, **shared)
        case Stops(_, options):
            return ipywidgets.SelectionSlider(options=options, continuous_update=not slow, **shared)
        case Switch():
            return ipywidgets.Checkbox(**shared)
        case Text():
            return ipywidgets.Text(continuous_update=False, **shared)
        case Menu(_, options):
            labelled = zip(control.labels(name, words), options, strict=True)
            return ipywidgets.Dropdown(options=list(labelled), **shared)
        case _:
            assert_never(control)


class Lab(ipywidgets.VBox):  # type: ignore[misc]
    """Uses each of `answers` that passes its exercise, and otherwise the solution, saying which.

    Whatever else is `given` goes to the lab's function, beside the controls' values.
    """

    def __init__(self, plan: Plan, *answers: Any, **given: Any) -> None:
        self._plan, self._words, self._given = plan, plan.words(), given
        names = [exercise.name for exercise in plan.exercises]
        #: The learner's functions that are in use, by name.
        self.yours = plan.passing(dict(zip(names, answers, strict=True)))
        self.controls = {
            name: _widget(control, name, self._words, plan.slow)
            for name, control in plan.controls.items()
        }
        self.caption = ipywidgets.HTML()
        self.image = ipywidgets.Image(format="png", layout={"max_width": "100%", "width": "720px"})
        bar = ipywidgets.HBox(list(self.controls.values()), layout={"flex_flow": "row wrap"})
        super().__init__([self.caption, _KeyGuard(), bar, self.image])
        self.add_class("tm-lab")
        for control in self.controls.values():
            control.style.description_width = "initial"  # or a long label is cut short
            control.observe(lambda _change: self._redraw(), "value")
        self._redraw()

    def _redraw(self) -> None:
        settings = {name: control.value for name, control in self.controls.items()} | self._given
        try:
            self.image.value = png(self._plan.picture(self.yours, self._words, **settings))
        except ValueError as error:  # a result of the wrong shape may not show until it is drawn
            self.caption.value = self._blame(error)
        else:
            self.caption.value = "<br>".join(map(self._whose, self._plan.exercises))

    def _whose(self, exercise: Code) -> str:
        sentence = catalogue("widgets/labs")["yours" if exercise.name in self.yours else "solution"]
        return sentence.format(name=exercise.name, number=NUMBERS[exercise.id])

    def _blame(self, error: ValueError) -> str:
        words = catalogue("widgets/labs")
        problem = html.escape(words["not-finite"] if isinstance(error, NotFinite) else str(error))
        match suspects(error, self.yours):
            case []:
                return problem
            case [name]:
                return words["failed"].format(name=name, problem=problem)
            case _:
                return words["one-failed"].format(problem=problem)

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        return super()._repr_mimebundle_(**kwargs) | {
            "image/png": base64.b64encode(self.image.value).decode(),
            "text/plain": catalogue("widgets/labs")["picture"],
        }
