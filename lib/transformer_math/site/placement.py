"""The home page's test. Its reader has not opened the book, so it has questions of its own.

Each is in the field's usual words, can be done in the head, and asks for a number that is hard to
guess. Their words are in `widgets/practice/`.
"""

from math import exp, hypot, log, sqrt
from typing import Any

from .._paths import chapters
from ..widgets import markup
from ..words import catalogue, language
from .chapters import Chapter

#: The answers to each chapter's question, and to the one that is asked if that is missed.
ANSWERS: dict[int, dict[str, float]] = {
    1: {
        "cosine": (3 * 4 + 4 * 3) / (hypot(3, 4) * hypot(4, 3)),
        "row-times-matrix": 2 * 4 - 1 * 2 + 3 * 3,
    },
    2: {"bayes": 0.1 * 0.6 / (0.1 * 0.6 + 0.9 * 0.1), "conditional": 0.12 / 0.4},
    4: {"learned-positions": 128 * 10, "sinusoids": 36 / 2},
    5: {"scaled-score": 70 / sqrt(400 / 4), "causal-mask": 6 * 7 / 2},
    6: {"feed-forward": 10 * 40 + 40 + 40 * 10 + 10, "layer-norm": 3 * (10 - 6) / 4 + 0.5},
    7: {"logit-gradient": 0.2 - 1, "adam": 2 - 0.01 * 5 / sqrt(5**2)},
    8: {"beam": 4 * 60, "padding": 52 / (4 + 6 + 10)},
    9: {"top-p": 0.5 / (0.5 + 0.3), "temperature": 0.75**2 / (0.75**2 + 0.25**2)},
    10: {"cache": 2 * 3 * 4 * 25 * 10, "rope": 40 - (12 - 5)},
    11: {"swiglu": 3 * 10 * 40, "rms-norm": 7 / sqrt((1**2 + 7**2) / 2)},
    12: {"lora": 4 * (100 + 300), "best-rank": hypot(12, 5)},
    13: {"flops": 6 * 2e9 * 4e10 / 1e20, "compute-optimal": sqrt(81)},
    14: {"dpo": 0.5 * ((-10 + 13) - (-18 + 12)), "bradley-terry": 1 / (1 + exp(-log(4)))},
    15: {"bits": 4 + 16 / 64, "speculative": 0.14 / 0.4},
}
#: This chapter is new to nearly everyone, so it has no questions. The other one is built on it.
DETOUR = {"chapter": 3, "before": 7}
#: What to skim, as on the page of routes: a chapter, its section, and the starts that need it.
SKIMS = {
    "names": (1, "one-operation-many-names", range(2, 7)),
    "rows": (1, "many-vectors-at-once", range(2, 9)),
    "next-token": (2, "the-chain-rule", range(4, 7)),
    "torch": (3, "the-slope-of-a-loss", range(4, 7)),
    "dials": (4, "dials", [5, 6, 9, 10, 11]),
    "parts": (6, "the-whole-model", range(7, 16)),
    "tokens": (8, "tokens", [9, 13]),
    "rope": (10, "turn-do-not-add", [11]),
    "decoder": (11, "the-whole-forward-pass", range(12, 16)),
    "lora": (12, "a-change-of-low-rank", [14]),
}


def _question(name: str, answer: float) -> dict[str, Any]:
    words = catalogue("widgets/practice")["questions"][name]
    answer = round(answer, 9)
    return {
        "id": name,
        "kind": "number",
        "title": words["title"],
        "prompt": markup.paragraphs(words["prompt"]),
        "solution": markup.paragraphs(words["solution"]),
        "answer": answer,
        "decimals": next(places for places in range(10) if round(answer, places) == answer),
        "values": {},
    }


def placement() -> dict[str, Any]:
    """The `data` of `widgets/practice/placement.js`."""
    words = catalogue("widgets/practice")
    book = {int(each.number): each for each in map(Chapter.read, chapters(language()))}
    return {
        "rungs": [
            {"chapter": number, "questions": [_question(*pair) for pair in answers.items()]}
            for number, answers in ANSWERS.items()
        ],
        "chapters": {
            number: {
                "page": f"{chapter.name}.html",
                "title": chapter.title,
                "recap": chapter.sections["recap"],
                "subject": words["subjects"].get(chapter.topic),
            }
            for number, chapter in book.items()
        },
        "skims": [
            {
                "chapter": number,
                "href": f"{book[number].name}.html#{section}",
                "heading": book[number].sections[section],
                "why": words["skims"][name],
                "starts": list(starts),
            }
            for name, (number, section, starts) in SKIMS.items()
        ],
        "detour": DETOUR,
    }
