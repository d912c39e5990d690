"""A course that builds quickly, for tests of how it is built, or of one chapter's pages."""

import re
import shutil

import nbformat

from transformer_math._chapters import notebook_of
from transformer_math._paths import CHAPTER, course_root

#: The line of `reference.md` that stands for the whole library's docstrings.
REFERENCE = re.compile(r"<!--.*?-->")


def _is_kept(cell, is_installed):
    """Cut a cell down, and say whether anything is left of it."""
    if cell.cell_type == "markdown":
        prose = re.sub(r"(?s)```.*?```", "", cell.source)
        cell.source = "\n\n".join(re.findall(r"(?m)^#+ .+", prose))
        return bool(cell.source)
    cell.metadata.tags = ["remove-cell"]
    return is_installed and cell.source.startswith("exercise(")


def write_small_course(root, topic, is_installed=False):
    """Copy the course to `root`, with only that topic's chapter whole, and an empty reference.

    The other chapters keep their headings, so that every link still leads somewhere. If it
    `is_installed`, the review reads its exercises, so they stay, unseen. It gives the pages that
    were cut.
    """
    shutil.copytree(course_root() / "book", root / "book")
    for name in ("_config.yml", "_toc.yml"):
        shutil.copy(course_root() / name, root)
    others = [p for p in root.glob(f"book/*/{CHAPTER}") if p.name != notebook_of(topic).name]
    for path in others:
        notebook = nbformat.read(path, 4)
        notebook.cells = [cell for cell in notebook.cells if _is_kept(cell, is_installed)]
        nbformat.write(notebook, path)
    references = list(root.glob("book/*/reference.md"))
    for path in references:
        path.write_text(REFERENCE.sub("", path.read_text("utf-8")), "utf-8")
    return [path.relative_to(root).with_suffix(".html") for path in others + references]
