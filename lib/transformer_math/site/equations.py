"""The numbered equations that a question cites, for pages that ask it away from its chapter."""

import json
import re
from functools import cache

from .._chapters import prose_of
from .._paths import chapters
from ..widgets import markup
from ..words import language

_DISPLAYED = re.compile(r"\$\$(.+?)\$\$", re.DOTALL)
_TAG = re.compile(r"\\tag\{(\d+\.\d+)\}")
#: Formulas and code are matched first, so that the brackets of `exp(1.5)` are passed over.
_CITED = re.compile(r"\$\$.+?\$\$|\$.+?\$|`.+?`|\((\d+\.\d+)\)", re.DOTALL)
#: What arranges an equation's lines. A matrix has the same signs, and keeps them.
_LAYOUT = re.compile(
    r"(?P<matrix>\\begin\{.?matrix\}.*?\\end\{.?matrix\})"
    r"|(?P<end>\\\\(?:\[\w+\])?)|\\(?:begin|end)\{aligned\}|&"
)


@cache
def _formulas(edition: str) -> dict[str, str]:
    """Each equation's TeX, by its number."""
    prose = (prose_of(json.loads(path.read_bytes())["cells"]) for path in chapters(edition))
    return {
        tag[1]: " ".join(_TAG.sub("", formula).split())
        for text in prose
        for formula in _DISPLAYED.findall(text)
        if (tag := _TAG.search(formula))
    }


def _typeset(tex: str) -> str:
    """A formula for each line, since the converter has no `aligned`."""
    tex = _LAYOUT.sub(lambda found: found["matrix"] or ("\n" if found["end"] else ""), tex)
    tex = re.sub(r"\\(?:log|sin|cos)\b(?!_)", r"\\,\g<0>\\,", tex)  # it leaves no space by these
    return "".join(markup.phrase(rf"$\displaystyle {line.strip()}$") for line in tex.splitlines())


def cited(text: str) -> list[tuple[str, str]]:
    """The number and the HTML of each equation that this Markdown cites."""
    formulas = _formulas(language())
    numbers = dict.fromkeys(number for number in _CITED.findall(text) if number in formulas)
    return [(number, _typeset(formulas[number])) for number in numbers]
