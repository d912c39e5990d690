"""The files in a ZIP, which are read in memory and within limits. Nothing is written to disk."""

import io
import re
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import PurePosixPath
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from .files import CLUTTER
from .hand_ins import ENDING

#: In bytes: a notebook or a record, and a ZIP that is within another.
LARGEST, LARGEST_ZIP = 50 * 10**6, 200 * 10**6
#: How many files a ZIP may hold, and how many bytes may be unpacked from it, at any depth.
OUTER = 50_000, 4000 * 10**6
#: The same for one that is within another, so that no student can use up the class's share.
INNER = 5000, 500 * 10**6
#: A teacher's ZIP of a platform's ZIPs of students' ZIPs.
DEEPEST = 3
#: A student's ZIP may have a whole project in it. Past so many, its other files are only counted.
MOST_NAMED = 5
OTHER_KIND = "it is not an .ipynb, .json or .zip file"
_DAMAGE = BadZipFile, EOFError, OSError, ValueError, NotImplementedError, OverflowError, zlib.error

LeaveOut = Callable[[PurePosixPath, str], None]


@dataclass
class _Allowance:
    files: int
    size: int


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def too_large(limit: int) -> str:
    return f"it is larger than {limit // 10**6:,} MB"


def files_in_zip(
    file: IO[bytes], path: PurePosixPath, leave_out: LeaveOut, outer: tuple[_Allowance, ...] = ()
) -> Iterator[tuple[PurePosixPath, bytes]]:
    """Each notebook and record, under `path`. If the ZIP itself is refused, a `ValueError`."""
    allowances = (*outer, _Allowance(*(INNER if outer else OUTER)))
    with _opened(file) as archive:
        members = _members(archive, path)
        others = [at for at in members if not (is_zip(at.name) or ENDING.search(at.name))]
        refusals = {at: _refusal(info, at, len(allowances)) for at, info in members.items()}
        refusals |= dict.fromkeys(others, OTHER_KIND)
        _charge(
            allowances, len(members), sum(members[x].file_size for x in members if not refusals[x])
        )
        if outer and len(others) > MOST_NAMED:
            leave_out(path / "…", f"{len(others):,} files there are of other kinds")
            members = {at: info for at, info in members.items() if refusals[at] != OTHER_KIND}
        for at, info in members.items():
            try:
                if refusals[at]:
                    raise ValueError(refusals[at])
                content = _content(archive, info)
                if is_zip(at.name):
                    yield from files_in_zip(io.BytesIO(content), at, leave_out, allowances)
                else:
                    yield at, content
            except ValueError as problem:
                leave_out(at, str(problem))


def _opened(file: IO[bytes]) -> ZipFile:
    """macOS writes names in UTF-8 without saying so, and Korean Windows in CP949."""
    for encoding in ("utf-8", "cp949", "cp437"):
        try:
            return ZipFile(file, metadata_encoding=encoding)
        except UnicodeDecodeError:
            continue
        except _DAMAGE:
            break
    raise ValueError("it is damaged: it is cut short, or is not a ZIP file")


def _members(archive: ZipFile, path: PurePosixPath) -> dict[PurePosixPath, ZipInfo]:
    """Two may have one name, as in Google Drive. The second is then numbered."""
    found, numbers = dict[PurePosixPath, ZipInfo](), count(1)
    for info in sorted(archive.infolist(), key=lambda info: info.filename):
        parts = [part for part in re.split(r"[/\\]", info.filename) if part not in ("", ".", "..")]
        if parts and info.filename[-1] not in "/\\" and not any(map(CLUTTER.fullmatch, parts)):
            at = first = path.joinpath(*parts)
            while at in found:
                at = first.with_name(f"{first.stem} ({next(numbers)}){first.suffix}")
            found[at] = info
    return found


def _refusal(info: ZipInfo, at: PurePosixPath, depth: int) -> str:
    if info.flag_bits & 1:
        return "it is encrypted, so ask for it without a password"
    if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # `zipfile` cannot bound the others
        return "it is compressed in an unusual way, so unpack its ZIP file first"
    if is_zip(at.name) and depth == DEEPEST:
        return f"it is a ZIP file within {DEEPEST} others"
    limit = LARGEST_ZIP if is_zip(at.name) else LARGEST
    return too_large(limit) if info.file_size > limit else ""


def _charge(allowances: tuple[_Allowance, ...], files: int, size: int) -> None:
    """Before anything is unpacked, so that the message is quick."""
    for allowance in reversed(allowances):
        if files > allowance.files or size > allowance.size:
            most_files, most_bytes = OUTER if allowance is allowances[0] else INNER
            limit = (
                f"{most_files:,} files"
                if files > allowance.files
                else f"{most_bytes // 10**6:,} MB"
            )
            which = "it" if allowance is allowances[-1] else "with it, the ZIP file around it"
            raise ValueError(f"{which} holds more than {limit}")
    for allowance in allowances:
        allowance.files -= files
        allowance.size -= size


def _content(archive: ZipFile, info: ZipInfo) -> bytes:
    """Given no size, `read` would unpack all that there is, whatever size the ZIP declares."""
    try:
        with archive.open(info) as member:
            return member.read(info.file_size + 1)
    except _DAMAGE:
        raise ValueError("it is damaged, and cannot be unpacked") from None
