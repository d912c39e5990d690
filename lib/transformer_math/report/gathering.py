"""All that was handed in: from a folder, from a ZIP, or from the ZIPs in a folder."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePath, PurePosixPath

from ..errors import CommandError
from . import hand_ins
from .archives import LARGEST, OTHER_KIND, LeaveOut, files_in_zip, is_zip, too_large
from .files import files_in
from .hand_ins import ENDING, HandIn
from .paths import DRIVE


@dataclass
class Gathered:
    #: By their paths within the folder. A ZIP is as a folder.
    files: dict[PurePath, HandIn] = field(default_factory=dict)
    #: Each of the others, with the reason.
    left_out: list[tuple[PurePath, str]] = field(default_factory=list)

    def leave_out(self, path: PurePath, reason: str) -> None:
        self.left_out.append((path, reason))


def gathered(given: Path, for_code: bool) -> Gathered:
    found = Gathered()

    def within(path: Path) -> PurePosixPath:
        is_drives = path == given and DRIVE.fullmatch(path.stem)  # its name explains its folder's
        return PurePosixPath(path.name if is_drives else path.relative_to(given).as_posix())

    if given.is_dir():
        paths = sorted(files_in(given, lambda path, why: found.leave_out(within(path), why)))
    elif given.is_file() and is_zip(given.name):
        paths = [given]
    else:
        raise CommandError(f"{given} is not a folder or a ZIP file.")
    for path in paths:
        try:
            for at, content in _contents(path, within(path), found.leave_out):
                try:
                    found.files[at] = hand_ins.read(content, for_code)
                except ValueError as problem:
                    found.leave_out(at, str(problem))
        except ValueError as problem:
            if path == given:
                raise CommandError(f"{given} cannot be used: {problem}.") from None
            found.leave_out(within(path), str(problem))
    return found


def _contents(
    path: Path, at: PurePosixPath, leave_out: LeaveOut
) -> Iterator[tuple[PurePosixPath, bytes]]:
    """A file on the disk, or the files in it. A `ValueError` says why there are none."""
    try:
        if path.is_symlink() and not path.exists():
            raise ValueError("it is a link that leads nowhere")
        if not (is_zip(path.name) or ENDING.search(path.name)):
            raise ValueError(OTHER_KIND)
        if not path.is_file():
            raise ValueError("it is not an ordinary file")
        if is_zip(path.name):
            with path.open("rb") as file:
                yield from files_in_zip(file, at, leave_out)
        elif path.stat().st_size > LARGEST:
            raise ValueError(too_large(LARGEST))
        else:
            yield at, path.read_bytes()
    except OSError as error:
        raise ValueError(f"it cannot be read ({error.strerror})") from None
