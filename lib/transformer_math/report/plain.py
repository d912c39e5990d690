"""Text for a terminal: from the catalogue's Markdown and TeX, and from a student."""

import re

from bs4 import BeautifulSoup, Tag

from ..widgets import markup

_FORMS = {
    "msub": "{}_{}",
    "msup": "{}^{}",
    "msubsup": "{}_{}^{}",
    "munder": "{}_{}",
    "munderover": "{}_{}^{}",
    "mfrac": "{}/{}",
    "msqrt": "√{}",
}
_ACCENTS = str.maketrans("^¯―~→", "\u0302\u0304\u0304\u0303\u20d7")


def plain(text: str) -> str:
    r"""Emphasis and backticks go, and a formula is written on one line.

    >>> print(plain(r"Divide *each* `score` by $\sqrt{d_k}$, not $\frac{1}{n+1}$."))
    Divide each score by √(d_k), not 1/(n+1).
    """
    page = BeautifulSoup(markup.paragraphs(text), "html.parser")
    for element in reversed(page.find_all([*_FORMS, "mover"])):  # from the inside out
        parts = [child.get_text() for child in element.children if isinstance(child, Tag)]
        if element.name == "mover":
            element.string = parts[0] + parts[1].translate(_ACCENTS)
        else:
            element.string = _FORMS[element.name].format(*map(_bracketed, parts))
    return " ".join(page.get_text().split())


def _bracketed(part: str) -> str:
    return part if re.fullmatch(r"[^\W_]+|.[\u0300-\u036f]?|\([^()]*\)", part) else f"({part})"


def printable(text: str) -> str:
    """A student's text, with no character that a terminal would obey."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
