"""A built page as plain text that can be read in an excerpt, formulas included."""

import html
import re
import unicodedata
from functools import cache
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, fromstring

from bs4 import BeautifulSoup, Tag
from latex2mathml.converter import convert

#: In place of a formula that one line of text cannot hold.
GAP = "…"
#: Private characters, which open a subscript or a superscript, and end either.
LOWER, RAISE, END = "\ue000\ue001\ue002"
_ACCENTS = {"^": "\u0302", "¯": "\u0304", "―": "\u0304", "˙": "\u0307", "~": "\u0303"}
_SPACED = set("=≈≤≥<>×·⋅←→∣+−")


def article(path: Path) -> Tag:
    """A page's own part, with no scripts, its listings uncoloured and its formulas as text."""
    text = path.read_text(encoding="utf-8")
    text = text[text.index("<article") : text.rindex("</article>")]
    text = re.sub(r"(?s)<(script|style)\b.*?</\1>", "", text)
    text = re.sub(r"(?s)<pre\b.*?</pre>", lambda pre: re.sub("</?span[^>]*>", "", pre[0]), text)
    text = re.sub(r"(?s)<math\b.*?</math>", lambda math: html.escape(_from_mathml(math[0])), text)
    page = BeautifulSoup(text, "html.parser")
    for formula in page.find_all("span", class_="math"):
        formula.replace_with(_from_tex(formula.get_text().strip()[2:-2]))
    for link in page.find_all(class_=["headerlink", "viewcode-link"]):
        link.extract()
    return page


def text_of(element: Tag) -> str:
    return " ".join(element.get_text().split())


@cache
def _from_tex(tex: str) -> str:
    return _from_mathml(convert(tex))


def _from_mathml(markup: str) -> str:
    try:
        text = _line(fromstring(markup))
    except ParseError:  # the converter leaves a matrix's & and a text's < bare
        return GAP
    return GAP if "\\" in text else " ".join(unicodedata.normalize("NFC", text).split())


def _bracketed(text: str) -> str:
    return text if re.fullmatch(rf"√?[\w.{LOWER}-{END}]+|\(.*\)", text) else f"({text})"


def _script(text: str, opening: str) -> str:
    """One within another is written level with it."""
    if text in ("′", "∘"):
        return text.replace("∘", "°")
    return opening + re.sub(f"[ {LOWER}-{END}]", "", text).replace("⊤", "T") + END


def _line(node: Element) -> str:
    parts = [_line(child) for child in node]
    match node.tag.rpartition("}")[2], parts:
        case "mtable", _:
            return GAP
        case "mspace", _:
            return " "
        case "msqrt", _:
            return f"√{_bracketed(''.join(parts))}"
        case "mfrac", [above, below]:
            return f"{_bracketed(above)}/{_bracketed(below)}"
        case "mover", [base, accent]:
            return base + _ACCENTS.get(accent, "")
        case "msup", [base, above]:
            return base + _script(above, RAISE)
        case "msub" | "munder", [base, below]:
            return base + _script(below, LOWER)
        case "msubsup" | "munderover", [base, below, above]:
            return base + _script(below, LOWER) + _script(above, RAISE)
        case _, []:
            text = node.text or ""
            if text in ("log", "sin", "cos", "ln", "max", "min", "exp", "tanh"):
                return f" {text} "
            return f" {text} " if text in _SPACED else ", " if text == "," else text
    line = re.sub(r"(^|[(,=]) *([+−]) ", lambda sign: f"{sign[1]} {sign[2]}", "".join(parts))
    return re.sub(r"(?<=\() +|(?<=[a-z]) (?=\()", "", line).strip(" ")
