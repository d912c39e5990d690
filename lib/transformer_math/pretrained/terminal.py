"""The person's side of `generate` and `chat`: what they type or pipe in, and what they see."""

import io
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence

from .._streams import harmless, is_read


def notify(text: str) -> None:
    print(f"[{harmless(text)}]", file=sys.stderr, flush=True)


def show(pieces: Iterable[str]) -> None:
    """Print each piece as it comes, while anyone is reading, and finish the line."""
    last = ""
    try:
        for piece in pieces:
            last = harmless(piece) or last
            print(harmless(piece), end="", flush=True)
            if not is_read():
                return
    except KeyboardInterrupt:
        last = ""  # a terminal has added ^C
        raise
    finally:
        print(end="" if last.endswith("\n") else "\n", flush=True)


def checked(text: str) -> str:
    if re.search("[\0\ud800-\udfff]", text):
        raise ValueError("the text is not in UTF-8, or in the terminal's own encoding")
    return text


def is_typed() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def _standard_input() -> Iterable[str]:
    """A terminal knows its own encoding. A pipe or a file is read as UTF-8."""
    if isinstance(sys.stdin, io.TextIOWrapper):
        if is_typed():
            sys.stdin.reconfigure(errors="surrogateescape")
        else:
            sys.stdin.reconfigure(encoding="utf-8-sig", errors="surrogateescape", newline=None)
    return sys.stdin or ()


def given(words: Sequence[str]) -> str:
    """The text on the command line, or for `-` the whole of standard input."""
    piped = list(words) == ["-"]
    text = "".join(_standard_input()).removesuffix("\n") if piped else " ".join(words)
    if not text.strip():
        raise ValueError("the text is empty")
    return checked(text)


def lines() -> Iterator[str]:
    """Each line that is not blank, until the input ends."""
    stream = _standard_input()
    for line in _typed_lines() if is_typed() else stream:
        if line.strip():
            yield line.removesuffix("\n")


def _edit_lines() -> Callable[[], str]:
    """Turn on line editing. The result tells what is on the line so far, where that is known."""
    if sys.platform == "win32" or not sys.stdout.isatty():  # its console edits lines itself
        return str
    try:
        import readline
    except ImportError:
        return str
    if "libedit" in str(readline.__doc__):
        return str
    if os.environ.get("TERM", "dumb") != "dumb":  # several pasted lines are then one message
        readline.parse_and_bind("set enable-bracketed-paste on")
    return readline.get_line_buffer


def _typed_lines() -> Iterator[str]:
    unfinished = _edit_lines()
    while True:
        try:
            print(file=sys.stderr)
            if sys.stdout.isatty():
                line = input("> ")
            else:  # `input` would put its prompt among the answers
                print("> ", end="", file=sys.stderr, flush=True)
                line = input()
        except (EOFError, KeyboardInterrupt) as stop:
            print(file=sys.stderr)
            if isinstance(stop, EOFError) or not unfinished():
                return
        else:
            yield line
