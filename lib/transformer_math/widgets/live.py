"""A widget that is live in Jupyter, and leaves an element that the website brings to life."""

import copy
import html
import json
from pathlib import Path
from typing import Any, ClassVar

import anywidget
import ipywidgets
import traitlets

from ..words import catalogue
from . import markup
from .settings import limits

SCRIPTS = Path(__file__).parent
#: The folders that hold no chapter's figures.
SHARED = {
    "practice",
    "editor",
    "exercise",
    "kit",
    "labs",
    "maths",
    "progress",
    "python",
    "site",
    "styles",
}


def is_of_a_topic(path: str) -> bool:
    """For a path within `widgets/`."""
    return "/" in path and path.partition("/")[0] not in SHARED


def sources() -> dict[str, str]:
    """The text of every script and stylesheet, by its path within `widgets/`.

    The shared styles come first, so that a topic's own can override them.
    """
    paths = {path.relative_to(SCRIPTS).as_posix(): path for path in SCRIPTS.rglob("*")}
    wanted = [name for name in paths if name.endswith((".js", ".css"))]
    wanted.sort(key=lambda name: (is_of_a_topic(name), not name.startswith("styles/"), name))
    return {name: paths[name].read_text(encoding="utf-8") for name in wanted}


def as_script(state: object) -> str:
    """JSON that is safe within a `<script>` element."""
    text = json.dumps(state, ensure_ascii=False, separators=(",", ":"))
    return text.replace("</", "<\\/").replace("<!", "\\u003c!")


class _Sources(anywidget.AnyWidget):
    """Carries the sources to the browser once for all of a kernel's widgets. Never shown."""

    _esm = "export default {};"
    files = traitlets.Dict().tag(sync=True)
    _shared: ClassVar["_Sources | None"] = None

    @classmethod
    def shared(cls) -> "_Sources":
        if cls._shared is None or cls._shared.comm is None:
            cls._shared = cls(files=sources())
        return cls._shared


class Live(anywidget.AnyWidget):
    """Settings are the traits that a subclass tags with `setting=True`."""

    _esm = (SCRIPTS / "link.js").read_text(encoding="utf-8")
    _sources = traitlets.Instance(_Sources).tag(sync=True, **ipywidgets.widget_serialization)
    _fixed = traitlets.Dict().tag(sync=True)

    def __init__(self, fixed: dict[str, Any], about: str, settings: dict[str, Any]) -> None:
        """`fixed` names the module, the element and what it shows. `about` stands in for it."""
        traits = type(self).class_traits(setting=True)
        if unknown := sorted(settings.keys() - traits.keys()):
            raise TypeError(
                f"{type(self).__name__} has no setting {unknown[0]!r}. "
                f"Its settings are {', '.join(traits)}."
            )
        shared = catalogue("widgets/kit")
        if hiding := sorted(shared.keys() & fixed["words"].keys()):
            raise ValueError(
                f"{type(self).__name__} has a word {hiding[0]!r}, which would hide the one in "
                "widgets/kit. Use that one, or give this one another key."
            )
        super().__init__(_sources=_Sources.shared(), **settings)
        self._about = about
        self._fixed = fixed | {
            "words": _with_formulas(shared | fixed["words"]),
            "opening": copy.deepcopy(self._settings()),
            "limits": {name: limits(trait) for name, trait in traits.items() if limits(trait)},
        }

    def _settings(self) -> dict[str, Any]:
        return self.trait_values(setting=True)

    def __repr__(self) -> str:
        return f"<{self._fixed.get('name', type(self).__name__)}>"

    def _element(self) -> str:
        """What is stored in a notebook: the state as JSON, and words for whoever sees it unrun."""
        state = as_script(self._settings() | {"_fixed": self._fixed})
        return (
            f'<div {self._fixed["attribute"]}="{self._fixed["name"]}">'
            f'<script type="application/json">{state}</script>'
            f"{self._about}<p><em>{html.escape(catalogue('widgets/kit')['unrun'])}</em></p></div>"
        )

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        data, metadata = super()._repr_mimebundle_(**kwargs) or ({}, {})
        return data | {"text/html": self._element()}, metadata


class Figure(Live):
    """A live figure. Its name finds its script and its words: "positional/dials"."""

    _path: ClassVar[str]
    #: What the script needs besides the settings, or a function that gives it.
    _data: ClassVar[Any] = {}
    #: What a link carries of the script's `f.local`, each declared as a setting would be.
    _noted: ClassVar[dict[str, Any]] = {}

    def __init__(self, **settings: Any) -> None:
        topic, name = self._path.split("/")
        words = catalogue(f"widgets/{topic}")[name]
        fixed = {"module": f"{self._path}.js", "attribute": "data-figure", "name": name}
        about = markup.paragraphs(f"**{words['title']}** {words['description']}")
        data = type(self)._data() if callable(self._data) else self._data
        super().__init__(fixed | {"words": words, "data": data}, about, settings)

    def _show(self, data: dict[str, Any]) -> None:
        """Replace the data, in a figure that may already be on screen."""
        self._fixed = self._fixed | {"data": data}


def _with_formulas(words: Any) -> Any:
    """Labels stay text, apart from those with a formula in them."""
    if isinstance(words, dict):
        return {key: _with_formulas(entry) for key, entry in words.items()}
    return {"html": markup.phrase(words)} if "$" in words else words
