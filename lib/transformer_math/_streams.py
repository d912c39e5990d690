"""Standard output and error that outlive their reader, so that printing never ends any work."""

import errno
import io
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO


class Outlet:
    """Once writing to the stream has failed, all that is written to it is dropped."""

    def __init__(self, stream: TextIO) -> None:
        if isinstance(stream, io.TextIOWrapper) and stream.errors in ("strict", "surrogateescape"):
            stream.reconfigure(errors="backslashreplace")  # Hangul may not fit its encoding
        self._stream, self._terminal = stream, stream.isatty()
        self.lost = False
        #: Why it was lost, unless its reader had only gone away.
        self.failure: OSError | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        self._attempt(lambda: self._stream.write(text))
        return len(text)

    def flush(self) -> None:
        self._attempt(self._stream.flush)

    def _attempt(self, action: Callable[[], object]) -> None:
        try:
            action()
        except OSError as error:
            closed_pipe = isinstance(error, ConnectionError) or error.errno == errno.EINVAL
            self.lost, self.failure = True, None if closed_pipe or self._terminal else error
            nowhere = os.open(os.devnull, os.O_WRONLY)
            os.dup2(nowhere, self._stream.fileno())  # for child processes too, and Python's exit
            os.close(nowhere)


@contextmanager
def outlets() -> Iterator[Outlet]:
    """Stand in for both streams, and give the standard output."""
    with ExitStack() as undo:
        out, err = (
            Outlet(stream or undo.enter_context(open(os.devnull, "w")))  # noqa: PTH123
            for stream in (sys.stdout, sys.stderr)
        )
        undo.enter_context(redirect_stdout(out))
        undo.enter_context(redirect_stderr(err))
        undo.callback(err.flush)
        undo.callback(out.flush)
        yield out


def is_read() -> bool:
    """Is there still any point in printing?"""
    return not (isinstance(sys.stdout, Outlet) and sys.stdout.lost)


_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def harmless(text: str) -> str:
    r"""A terminal obeys control characters, so all but tabs and new lines are shown like `\x1b`."""
    return _CONTROL.sub(lambda x: "" if x[0] == "\r" else f"\\x{ord(x[0]):02x}", text)
