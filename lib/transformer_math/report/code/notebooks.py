"""A notebook's answers, each with only the statements that it needs. They are read, and not run."""

import ast
import re
import warnings
from collections.abc import Iterator
from functools import lru_cache

from ...exercises.kinds import Code
from ...page import needs
from ...page.cells import Cell
from ...page.habits import CHANGING
from ..hand_ins import CHECK

#: If an exercise is checked in more cells than this, only the last of them are taken.
MOST_VERSIONS = 3
_MAGIC = re.compile(r"^(%%?|!)[a-z].*", re.M)
_DEFINING = ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom


def answers(cells: list[str], exercise: Code) -> Iterator[str]:
    """A program for each cell that checks the exercise."""
    calls = [
        (at, found[2])
        for at, cell in enumerate(cells)
        for found in CHECK.finditer(cell)
        if found[1] == exercise.id
    ]
    for at, name in calls[-MOST_VERSIONS:]:
        if (own := _statements(cells[at])) is None:
            yield cells[at]  # the checker will find that it cannot be parsed
            continue
        # Cells are not always run in order, so a helper may be further down.
        later = [text for x in cells[at + 1 :] for text, defines in _statements(x) or [] if defines]
        before = [text for cell in cells[:at] for text, _ in _statements(cell) or []]
        texts = [*later, *before, *(text for text, _ in own)]
        last = Cell("", f"{exercise.name} = {name}", exercise.id)
        needed = needs.of([*(Cell("", text) for text in texts), last]).cells
        yield "\n".join(x.source for x in [*needed, *[last] * (name != exercise.name)])


@lru_cache(maxsize=1024)
def _statements(cell: str) -> list[tuple[str, bool]] | None:
    """Each that does more than show something, and whether it only defines. None if broken."""
    try:
        with warnings.catch_warnings(action="ignore"):
            body = ast.parse(Cell("", _MAGIC.sub("", cell)).text).body
        return [(ast.unparse(x), isinstance(x, _DEFINING)) for x in body if not _only_shows(x)]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _only_shows(node: ast.stmt) -> bool:
    match node:
        case ast.Expr(ast.Call(ast.Attribute(attr=method))):
            return method not in CHANGING
    return isinstance(node, ast.Expr | ast.Assert)
