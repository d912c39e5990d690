"""How a chapter's minutes fall into its sittings: `python -m tools.sittings book/en/NAME.ipynb`.

The chapter's whole time is its own estimate. Each cell gets a share of that by what it asks for.
"""

import json
import re
import sys
from pathlib import Path
from typing import Any

from transformer_math.exercises import effort
from transformer_math.exercises.registry import find

WORDS_A_MINUTE = 110


def _effort(cell: dict[str, Any]) -> float:
    source, tags = "".join(cell["source"]), cell["metadata"].get("tags", [])
    if cell["cell_type"] == "markdown":
        return len(source.split()) / WORDS_A_MINUTE + source.count("$$") / 4
    if shown := re.match(r'exercise\("(.+)"\)', source):
        return effort.minutes(find(shown[1]))
    if "remove-cell" in tags:
        return 0
    return 3 if "remove-input" in tags else 0.5 + source.count("\n") / 6


def timed(path: Path) -> list[tuple[dict[str, Any], float]]:
    """Each cell of an English chapter, with its minutes."""
    notebook = json.loads(path.read_bytes())
    efforts = list(map(_effort, notebook["cells"]))
    scale = notebook["metadata"]["course"]["minutes"] / sum(efforts)
    return [(cell, effort * scale) for cell, effort in zip(notebook["cells"], efforts, strict=True)]


def sittings(path: Path) -> list[float]:
    """The minutes of each sitting. One begins at each cell whose id is `sitting-N`."""
    lengths = [0.0]
    for cell, minutes in timed(path):
        if cell["id"].startswith("sitting-"):
            lengths.append(0.0)
        lengths[-1] += minutes
    return lengths


if __name__ == "__main__":
    clock = 0.0
    for cell, minutes in timed(Path(sys.argv[1])):
        print(f"{clock:4.0f}  {cell['id']:28} {''.join(cell['source'][:1]).strip()[:50]}")
        clock += minutes
    print("Sittings:", *(f"{minutes:.0f}" for minutes in sittings(Path(sys.argv[1]))))
