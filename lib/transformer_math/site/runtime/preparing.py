"""Making what was fetched small, and quick to start. None of it depends on the course."""

import base64
import json
import re
from pathlib import Path

from . import cache
from .fetching import HERE, NPM_LOCKS, NUMPY_PIN, fetch
from .files import put, unzipped, zipped
from .inside import run_inside
from .licences import licences
from .programs import find_node, run

RECIPE = [HERE / f"{name}.py" for name in ("preparing", "bytecode", "files", "licences")]
#: Within the prepared folder: what a site gets, and the manifest's entries for it.
FILES, ENTRIES = "files", "entries.json"
#: Beside them: what the review page schedules with.
SCHEDULER = "fsrs.js"
#: The parts of NumPy that are for testing it, or need a compiler.
UNWANTED = re.compile(r"/(tests|f2py|_examples|_pyinstaller)/|/conftest\.py|_tests\.cpython")


def _folder() -> Path:
    return cache.named("prepared", *NPM_LOCKS, NUMPY_PIN, *RECIPE)


def cached() -> Path | None:
    """The prepared folder, if it is there. This needs no network and no Node."""
    return _folder() if cache.is_whole(_folder()) else None


def prepare() -> Path:
    """The prepared folder, which is fetched and made if need be."""
    return cache.kept(_folder(), _fill)


def editor_packages() -> list[str]:
    """What a page's scripts may import by name."""
    wanted = json.loads((HERE / "package.json").read_bytes())["dependencies"]
    return [name for name in wanted if name.startswith(("@codemirror/", "@lezer/"))]


def _bundled(fetched: Path, entry: str, *options: str) -> bytes:
    node = find_node()
    esbuild = [node.node, "node_modules/esbuild/bin/esbuild", "--bundle", "--minify"]
    return run(*esbuild, *options, cwd=fetched, env=node.env, given=entry.encode())


def _editor(fetched: Path) -> bytes:
    """All of CodeMirror's packages as one small module, which stands for each of them."""
    entry = "".join(f'export * from "{name}";' for name in editor_packages())
    return _bundled(fetched, entry, "--format=esm")


def _scheduler(fetched: Path) -> bytes:
    """FSRS, under its licence, as a plain script, which a page opened from disk can load too."""
    entry = 'import { FSRSAlgorithm } from "ts-fsrs"; globalThis.bookFsrs = FSRSAlgorithm;'
    licence = (fetched / "node_modules" / "ts-fsrs" / "LICENSE").read_bytes()
    script = _bundled(fetched, entry, "--format=iife", "--target=es2021")
    return b"/*! ts-fsrs\n\n" + licence + b"*/\n" + script


def _compile(stdlib: dict[str, bytes], numpy: dict[str, bytes]) -> None:
    """Put bytecode in the place of the source, for the modules that every reader waits for."""
    program = f"{(HERE / 'bytecode.py').read_text(encoding='utf-8')}\ncompiled()"
    for path, code in json.loads(run_inside(program, zipped(stdlib), zipped(numpy))).items():
        place, name = re.split(r"(\.zip|site-packages)/", path)[1:]
        files = stdlib if place == ".zip" else numpy
        del files[name]
        files[f"{name}c"] = base64.b64decode(code)


def _fill(folder: Path) -> None:
    fetched, out = fetch(), folder / FILES
    print("Preparing Python for the page, which is done only once ...", flush=True)
    pyodide = fetched / "node_modules" / "pyodide"
    stdlib = unzipped(pyodide / "python_stdlib.zip")
    wheel = unzipped(next(fetched.glob("numpy-*.whl")))
    numpy = {
        name: content
        for name, content in wheel.items()
        if name.endswith((".py", ".so", "/METADATA")) and not UNWANTED.search(name)
    }
    _compile(stdlib, numpy)
    out.mkdir()
    (out / "licences.txt").write_bytes(licences(fetched, wheel).encode())
    start = {
        "pyodide": put(out, "pyodide.js", (pyodide / "pyodide.mjs").read_bytes()),
        "glue": put(out, "glue.js", (pyodide / "pyodide.asm.mjs").read_bytes()),
        "wasm": put(out, "python.wasm", (pyodide / "pyodide.asm.wasm").read_bytes()),
        "stdlib": put(out, "stdlib.zip", zipped(stdlib)),
        "numpy": put(out, "numpy.zip", zipped(numpy)),
    }
    (folder / SCHEDULER).write_bytes(_scheduler(fetched))
    editor = put(out, "editor.js", _editor(fetched), plain=True)
    (folder / ENTRIES).write_text(json.dumps({"start": start, "editor": editor}), encoding="utf-8")
