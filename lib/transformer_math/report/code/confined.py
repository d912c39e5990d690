"""One process in which Python has no files and no network, and only so much time and memory.

There are two walls. Deno is given no permission. Within it runs the website's own worker, which
bounds Python's memory, and deletes whatever Python could reach outside WebAssembly.
"""

import json
import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

from .supplies import Supplies

#: For starting, and for the checker's own work, neither of which is the student's doing.
SECONDS_TO_START = 180.0
#: For one answer. The page gives 8, but here the processor may be shared.
SECONDS = 20.0
#: For the whole process. The worker holds Python itself to 512 MiB.
MOST_BYTES = 1500 * 10**6
_LONGEST_LINE = 10**7
_OPTIONS = [
    *(f"--deny-{x}" for x in ("read", "write", "net", "import", "env", "sys", "run", "ffi")),
    *(f"--no-{x}" for x in ("prompt", "remote", "npm", "config", "lock", "code-cache")),
    # No `eval`. And few functions run for long enough to repay WebAssembly's optimising compiler.
    "--v8-flags=--disallow-code-generation-from-strings,--wasm-tiering-budget=500000000",
]


class Ended(Exception):
    """The process is over. The `reason` is "time", "memory" or "crashed"."""

    def __init__(self, reason: str, said: str = "") -> None:
        super().__init__(said or reason)
        self.reason = reason


class Confined:
    """Use it in a `with`, and `start` it there. It also ends once `stop` is set."""

    def __init__(self, supplies: Supplies, stop: threading.Event) -> None:
        self._supplies, self._stop, self._reason = supplies, stop, ""
        self._deadline = time.monotonic() + SECONDS_TO_START
        #: It can be asked no more: it is over, or has used up much of its memory.
        self.is_spent = False

    def __enter__(self) -> "Confined":
        with ExitStack() as stack:
            home = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
            self._log = Path(home, "log")
            variables = {"DENO_DIR": home, "DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"}
            variables |= {x: os.environ[x] for x in ["SYSTEMROOT"] if x in os.environ}
            self._process = stack.enter_context(
                _killed_afterwards(
                    subprocess.Popen(
                        [
                            self._supplies.deno,
                            "run",
                            *_OPTIONS,
                            Path(__file__).with_name("host.js"),
                        ],
                        cwd=home,
                        env=variables,
                        stdin=subprocess.PIPE,
                        stdout=subprocess.PIPE,
                        stderr=stack.enter_context(self._log.open("wb")),
                    )
                )
            )
            threading.Thread(target=self._watch, daemon=True).start()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def _end(self, reason: str = "crashed") -> None:
        self._reason = self._reason or reason
        self._process.kill()

    def start(self) -> None:
        self._send(self._supplies.worker)
        for order in self._supplies.orders:
            self._send(*order)
            self._hear()

    def ask(self, question: str) -> Iterator[dict[str, Any]]:
        """The Tidings of a Question, and then its Reply. Handed-in code can forge any of them."""
        self._deadline, is_timed = time.monotonic() + SECONDS_TO_START, False
        self.is_spent = True  # unless the reply says otherwise
        self._send(b"ask", question.encode())
        while "done" not in (message := self._hear()):
            for tiding in map(json.loads, message.get("tidings", [])):
                if tiding.get("own") and not is_timed:
                    self._deadline, is_timed = time.monotonic() + SECONDS, True
                yield tiding
        self.is_spent = bool(message["done"]["isSpent"])
        yield json.loads(message["done"]["reply"])

    def _send(self, *parcels: bytes) -> None:
        assert self._process.stdin
        with suppress(OSError):  # it has ended, as `_hear` will find
            for parcel in parcels:
                self._process.stdin.writelines([len(parcel).to_bytes(4), parcel])
            self._process.stdin.flush()

    def _hear(self) -> dict[str, Any]:
        assert self._process.stdout
        line = self._process.stdout.readline(_LONGEST_LINE)
        if not line.endswith(b"\n"):
            self._end()
            with self._log.open(encoding="utf-8", errors="replace") as log:
                raise Ended(self._reason, log.read(1000).strip())
        if "failed" in (message := json.loads(line)):
            raise Ended("memory" if message.get("starved") else "crashed", message["failed"])
        return message

    def _watch(self) -> None:
        """The limits are kept from outside, where no code in the process can lift them."""
        while self._process.poll() is None:
            if time.monotonic() > self._deadline or self._stop.is_set():
                self._end("time")
            with suppress(psutil.Error):  # it has just ended
                if psutil.Process(self._process.pid).memory_info().rss > MOST_BYTES:
                    self._end("memory")
            time.sleep(0.05)


@contextmanager
def _killed_afterwards(process: subprocess.Popen[bytes]) -> Iterator[subprocess.Popen[bytes]]:
    with suppress(BrokenPipeError), process:  # closing its input may flush what it never read
        try:
            yield process
        finally:
            process.kill()
