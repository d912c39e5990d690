"""Finding the files in a teacher's folder, through links too."""

import os
import re
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path

#: What Jupyter, macOS, Windows, `lab` and this command leave among the students' files. Then
#: Brightspace's list of the files, and Blackboard's receipt for each hand-in.
CLUTTER = re.compile(
    r"\..*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini|report(-\d+)?\.(csv|html)"
    r"|(notation|glossary)(-new.*)?\.md|index\.html|.*_(attempt|시도)_\d{4}(-\d\d){5}\.txt"
)


def files_in(folder: Path, leave_out: Callable[[Path, str], None]) -> Iterator[Path]:
    """Each folder is read once, under its real name if that is within `folder`."""
    waiting, top = deque([folder]), Path(os.path.realpath(folder))
    seen = dict[Path, Path]()
    while waiting:
        here = waiting.popleft()
        real = Path(os.path.realpath(here))
        if seen and top.is_relative_to(real):
            leave_out(here, "it is a link back to a folder that holds it")
            continue
        if seen.setdefault(real, here) != here:
            leave_out(here, f"it is a link to the same folder as {seen[real].relative_to(folder)}")
            continue
        try:
            paths = sorted(path for path in here.iterdir() if not CLUTTER.fullmatch(path.name))
        except OSError as error:
            leave_out(here, f"it cannot be read ({error.strerror})")
            continue
        for path in paths:
            if not os.path.isdir(path):  # noqa: PTH112, since Path.is_dir may raise
                yield path
            elif path.is_symlink():
                waiting.append(path)
            else:
                waiting.appendleft(path)
