"""The part of an address that holds an assignment. `widgets/assignments/link.js` is its twin.

It is `VERSION.CONTENT.CHECK`. The content is in base 64, and has a salt, the number of exercises,
a tag for each, and then the title and the note on lines of their own.
"""

import base64
import re
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import unquote

from ..exercises.registry import EXERCISES

VERSION = 1
#: In bytes: of the salt, and of an exercise's tag.
SALT, TAG = 3, 3
#: What mail and learning platforms put into a long line when they wrap it.
_WRAPPING = re.compile(r"[\s>\u00ad\u200b]")
_CODE = re.compile(r"(?:^\W*|[?&]a=)(\d+)\.(?:([\w-]+)\.([0-9a-f]{8}))?", re.ASCII)
_DAMAGED = "the link is cut short or changed: copy the whole of it again, and put it in quotes"


class Content(NamedTuple):
    salt: bytes
    exercises: Sequence[str]
    title: str
    note: str = ""


def digest(text: str) -> str:
    """64 bits of FNV-1a, in hexadecimal. A page on plain HTTP has no better hash at hand."""
    value = 0xCBF29CE484222325
    for byte in text.encode():
        value = (value ^ byte) * 0x100000001B3 % 2**64
    return f"{value:016x}"


def tag(id: str) -> bytes:
    """An exercise is named by a hash of its id, so that adding or moving others breaks no link."""
    return bytes.fromhex(digest(id))[-TAG:]


def _check(content: str) -> str:
    return digest(f"{VERSION}.{content}")[-8:]


def write(content: Content) -> str:
    """What follows `assignment.html?a=`."""
    salt, exercises, title, note = content
    tags = b"".join(map(tag, exercises))
    packed = salt + bytes([len(exercises)]) + tags + f"{title}\n{note}".encode()
    text = base64.urlsafe_b64encode(packed).decode().rstrip("=")
    return f"{VERSION}.{text}.{_check(text)}"


def read(link: str) -> Content:
    """What a link holds, or the part of it after `a=`. A `ValueError` says why it is refused."""
    if not (found := _CODE.search(_WRAPPING.sub("", unquote(link)))):
        raise ValueError("it is not an assignment's link, which has `assignment.html?a=` in it")
    version, text, check = found.groups()
    if version != str(VERSION):
        raise ValueError("the link comes from a newer version of the course")
    if not text or check != _check(text):
        raise ValueError(_DAMAGED)
    try:
        packed = base64.urlsafe_b64decode(f"{text}==")
        end = SALT + 1 + TAG * packed[SALT]
        title, note = packed[end:].decode().split("\n", 1)
    except (ValueError, IndexError):
        raise ValueError(_DAMAGED) from None
    known = {tag(id): id for id in EXERCISES}
    tags = [packed[at : at + TAG] for at in range(SALT + 1, end, TAG)]
    if not known.keys() >= set(tags):
        raise ValueError("the link has an exercise that this version of the course lacks")
    return Content(packed[:SALT], [known[each] for each in tags], title, note)
