"""What a page needs for links that carry a figure's settings. Notebooks store none of it."""

import re
from importlib import import_module
from typing import Any

from sphinx.application import Sphinx

from ..widgets.live import Figure, as_script
from ..widgets.settings import rule
from ..words import catalogue

#: How a stored figure names its script.
_FIGURE = re.compile(r'"module":"([\w/-]+\.js)","attribute":"data-figure"')


def figure_of(module: str) -> type[Figure]:
    """The class whose script that is, such as "positional/dials.js"."""
    topic = import_module(f"transformer_math.widgets.{module.partition('/')[0]}")
    kinds = (getattr(topic, name) for name in topic.__all__)
    return next(kind for kind in kinds if f"{kind._path}.js" == module)


def rules(kind: type[Figure]) -> dict[str, Any]:
    """What a link may say of each setting, and of what the figure notes beside them."""
    settings = {name: rule(trait) for name, trait in kind.class_traits(setting=True).items()}
    return settings | {name: rule(trait) | {"noted": True} for name, trait in kind._noted.items()}


def add_link_rules(_app: Sphinx, _page: str, _template: str, context: Any, _tree: object) -> None:
    """`widgets/site/link-control.js` reads these."""
    modules = sorted(set(_FIGURE.findall(context.get("body", ""))))
    if modules:
        state = {
            "words": catalogue("widgets/site")["link"],
            "rules": {module: rules(figure_of(module)) for module in modules},
        }
        context["body"] += (
            f'<script id="tm-links" type="application/json">{as_script(state)}</script>'
        )
