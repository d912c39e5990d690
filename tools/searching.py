"""A built site's search, run under Node, where thousands of queries are quick."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from transformer_math.site.runtime.programs import find_node, run

#: The modules are joined as `link.js` joins them, since Node takes a bare .js for CommonJS.
_PROGRAM = r"""
import { readFileSync } from "node:fs";
import { runInThisContext } from "node:vm";
const read = (path) => readFileSync(path, "utf8");
for (const name of ["language_data.js", "search-index.js"]) runInThisContext(read(name));
const linked = (name) => "data:text/javascript;base64," + Buffer.from(
  read(`live/site/search/${name}`).replace(/from "\.\/(.+)"/g, (_, to) => `from "${linked(to)}"`),
).toString("base64");
const search = (await import(linked("ranking.js"))).searcher(bookIndex);
const [queries, most] = JSON.parse(read(0));
console.log(JSON.stringify(queries.map(search).map(({ found, defined, corrected }) =>
  ({ found: found.slice(0, most).map((e) => e.address), defined: defined?.name, corrected }))));
"""


def static(site: Path, language: str) -> Path:
    """The folder of an edition's scripts."""
    return site / ("_static" if language == "en" else f"book/{language}/_static")


def index_of(site: Path, language: str) -> Any:
    script = (static(site, language) / "search-index.js").read_text(encoding="utf-8")
    return json.loads(script.partition(" = ")[2].removesuffix(";"))


def search(site: Path, language: str, queries: Iterable[str], most: int = 3) -> dict[str, Any]:
    """For each query, the first addresses `found`, the term `defined`, and what was `corrected`."""
    asked = list(queries)
    command = find_node().node, "--input-type=module", "-e", _PROGRAM
    said = run(*command, cwd=static(site, language), given=json.dumps([asked, most]).encode())
    return dict(zip(asked, json.loads(said), strict=True))
