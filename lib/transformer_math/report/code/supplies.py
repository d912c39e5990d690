"""What confined code runs on: Deno, and the website's own Python. Each is fetched once."""

import gzip
import json
import sys
from dataclasses import dataclass
from pathlib import Path

from ..._paths import PACKAGE
from ...errors import CommandError
from ...page import contents
from ...site.runtime import cache
from ...site.runtime.files import zipped
from ...site.runtime.preparing import ENTRIES, FILES, prepare
from ...site.runtime.programs import pip
from ...words import catalogue

DENO_PIN = Path(__file__).with_name("deno.txt")
#: Pyodide has to take the worker for a browser's, or it would look for its files on the disk.
_DISGUISE = b"delete globalThis.Deno; delete globalThis.process;"


@dataclass(frozen=True)
class Supplies:
    deno: Path
    #: The script of the worker in which Python runs.
    worker: bytes
    #: The orders that start Python there, each with what it takes.
    orders: list[list[bytes]]


def supplies() -> Supplies:
    try:
        home, prepared = cache.kept(cache.named("deno", DENO_PIN), _install_deno), prepare()
    except (CommandError, OSError) as error:
        said = catalogue("report")["code"]["not-fetched"]
        raise CommandError(said.format(problem=error, cache=cache.home())) from None
    start = {
        name: gzip.decompress((prepared / FILES / entry["path"]).read_bytes())
        for name, entry in json.loads((prepared / ENTRIES).read_bytes())["start"].items()
    }
    names = [*contents.modules(), *contents.LARGE]
    course = zipped({f"{PACKAGE.name}/{name}": (PACKAGE / name).read_bytes() for name in names})
    return Supplies(
        home / "bin" / ("deno.exe" if sys.platform == "win32" else "deno"),
        _DISGUISE + (PACKAGE / "widgets" / "python" / "worker.js").read_bytes(),
        [
            [b"boot", *(start[name] for name in ("pyodide", "glue", "wasm", "stdlib"))],
            [b"unpack", start["numpy"]],
            [b"unpack", course],
            [b"begin"],
        ],
    )


def _install_deno(folder: Path) -> None:
    print(catalogue("report")["code"]["fetching"], flush=True)
    pip("install", DENO_PIN, "--target", ".", "--no-user", "--no-compile", cwd=folder)
