"""Where the tables and pages go. No file is ever written over."""

import os
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from .._files import write_whole
from ..errors import CommandError, creating


def refuse_early(out: Path | None) -> None:
    """Before the work, which may be long."""
    if out:
        if out.suffix.lower() in (".xlsx", ".xls", ".ods"):  # a spreadsheet would call it damaged
            raise CommandError(f"the table is a CSV file, so call it {out.with_suffix('.csv')}.")
        with creating(out):
            if os.path.lexists(out):
                raise FileExistsError
            out.parent.stat()


def write(out: Path | None, table: bytes, page: bytes) -> tuple[Path, Path]:
    """To `out` if that is free, or else to the first numbered name at which both files are."""
    pairs = ((path, path.with_suffix(".html")) for path in _numbered(out or Path("report.csv")))
    paths = next(x for x in pairs if x[0] != x[1] and not any(map(os.path.lexists, x)))
    if out and not os.path.lexists(out):
        paths = out, paths[1]
    for path, content in zip(paths, (table, page), strict=True):
        with creating(path):
            write_whole(path, content, new=True)
    return paths


def _numbered(path: Path) -> Iterator[Path]:
    yield path
    yield from (path.with_name(f"{path.stem}-{n}.csv") for n in count(2))
