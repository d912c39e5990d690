"""What a code exercise may take for granted when it is set without its chapter."""

import re
from collections.abc import Sequence
from functools import cache

from .._paths import PACKAGE
from ..exercises.kinds import Code
from ..exercises.registry import EXERCISES, find

#: Every assignment's code starts after these.
OPENING = ["import numpy as np"]


@cache
def _mentioned(exercise: Code) -> set[str]:
    """The names that its words or its solution use, leaving out attributes."""
    words = exercise.words_in("en")
    spans = re.findall("`([^`]+)`", f"{words['prompt']} {words['hint']}")
    calls = re.findall(r"[\w.]+(?=\()", exercise.shown())
    names = re.findall(r"(?<![.\w])\w+\.?", " ".join(spans + calls))
    return {name for name in names if name.rstrip(".") not in exercise.parameters}


def builds_on(exercise: Code) -> list[Code]:
    """The earlier exercises whose functions it may call."""
    codes = [each for each in EXERCISES.values() if isinstance(each, Code)]
    return [each for each in codes[: codes.index(exercise)] if each.name in _mentioned(exercise)]


def imports(exercise: Code) -> list[str]:
    """A line for each of the library's modules that it may use."""
    modules = sorted(name[:-1] for name in _mentioned(exercise) if name.endswith("."))
    found = (name for name in modules if (PACKAGE / f"{name}.py").exists())
    return [f"from transformer_math import {name}" for name in found]


def given(exercise: Code) -> list[str]:
    """The lines that bind the book's version of its function."""
    return [
        "from transformer_math.exercises.finding import find_code",
        f'{exercise.name} = find_code("{exercise.id}").solution',
    ]


def preamble(ids: Sequence[str]) -> str:
    """What runs before the answers to these exercises, in the page and in the notebook.

    A function that one of them builds on is the book's, unless it is among them.
    """
    codes = [each for each in map(find, ids) if isinstance(each, Code)]
    lines = [*OPENING, *(line for each in codes for line in imports(each))]
    lines += [line for x in codes for y in builds_on(x) if y.id not in ids for line in given(y)]
    return "\n".join(dict.fromkeys(lines))
