"""What a passage and its Korean twin have to share, however differently they are worded."""

import re
from collections.abc import Iterator
from pathlib import Path

import nbformat

from transformer_math._paths import CHAPTER
from transformer_math.notebooks.twins import code_cells, without_comments

from .passages import passages

HANGUL = re.compile("[가-힣]")
CODE = re.compile(r"```.*?```|`[^`]+`", re.S)
DISPLAYED = re.compile(r"\$\$(.+?)\$\$", re.S)
LINK = re.compile(r"\[((?:[^\[\]]|\[.*?\])*)\]\(([^#)\s]*)(?:#([^)\s]+))?\)")
#: Entries of a catalogue that programs read.
FIXED = re.compile(r"toml:(?:[\w-]+\.level|advice\.\d+\.when)$")


def disagreements(root: Path) -> Iterator[tuple[str, str]]:
    """Each passage or cell in which the editions differ, with how."""
    english, korean = passages(root, "en"), passages(root, "ko")
    for name in korean.keys() - english.keys():
        yield name, "is only in Korean"
    for name, text in english.items():
        if name not in korean:
            yield name, "is missing in Korean"
        else:
            yield from ((name, problem) for problem in _compare(name, text, korean[name]))
    for path in sorted((root / "book" / "ko").glob(CHAPTER)):
        if (original := root / "book" / "en" / path.name).exists():
            yield from _compare_code(original, path)


def _compare_code(original: Path, path: Path) -> Iterator[tuple[str, str]]:
    english, korean = (nbformat.read(file, as_version=4) for file in (original, path))
    plans = [
        [book.metadata.course.minutes]
        + [(cell.id, cell.cell_type, cell.metadata.get("tags")) for cell in book.cells]
        for book in (english, korean)
    ]
    if plans[0] != plans[1]:
        yield path.name, "has other cells, tags or minutes than the English"
    code = code_cells(english, "ko")
    for cell in korean.cells:
        if cell.id in code and without_comments(cell.source) != without_comments(code[cell.id]):
            yield f"{path.name}:{cell.id}", "has other code than the English"


def _compare(name: str, english: str, korean: str) -> Iterator[str]:
    if FIXED.search(name):
        if english != korean:
            yield "must be the same in both"
        return
    if len(english.split()) > 12 and not HANGUL.search(korean):
        yield "is still in English"
    ours, theirs = _shared(name, english), _shared(name, korean)
    for kind in ours:
        if ours[kind] != theirs[kind]:
            lacks, adds = (
                [x for x in a[kind] if x not in b[kind]]
                for a, b in [(ours, theirs), (theirs, ours)]
            )
            yield f"has other {kind}: it lacks {lacks} and adds {adds}"
    numbers = [set(re.findall(r"\d+\.\d+", LINK.sub(r"\1", text))) for text in (english, korean)]
    if lost := numbers[0] - numbers[1]:
        yield f"lacks the numbers {sorted(lost)}"
    code = set(CODE.findall(english.replace("--language en", "--language ko")))
    if lost := code - set(CODE.findall(korean)):
        yield f"lacks the code {sorted(lost)}"
    for words, _, heading in LINK.findall(korean):
        if HANGUL.search(heading) and heading.replace("-", " ") not in words.replace("-", " "):
            yield f"links to {heading} without naming it, and JupyterLab will open at the top"


def _shared(name: str, text: str) -> dict[str, list[str]]:
    """Words inside a formula may be Korean, and a sentence may take its symbols in any order."""
    prose = re.sub(r"\\text\{.*?\}", r"\\text{}", CODE.sub("", text))
    inline = re.findall(r"\$(.+?)\$", DISPLAYED.sub("", prose))
    fields = re.findall(r"\{\w+(?::[^}]*)?\}", re.sub(r"\$.+?\$", "", text))
    fields += re.findall(r"«[A-Za-z].*?»", text)
    return {
        "headings": re.findall(r"^#+ ", prose, re.M),
        "displayed formulas": [
            re.sub(r"\s|[.,](?=\s*(\\tag.*)?\s*$)", "", f) for f in DISPLAYED.findall(prose)
        ],
        "formulas": sorted({formula.replace(" ", "") for formula in inline}),
        "links": sorted({page for _, page, _ in LINK.findall(prose)}),
        "folds": re.findall("<details", prose),
        "fields": sorted(set(fields)) if ".toml:" in name else [],
        "list items": re.findall(r"\|", text) if name.endswith("-names") else [],
    }
