"""How often the search's first result answers queries that its catalogue does not list.

`python -m benchmarks.search _build/html` needs a built site, and names each query that it misses.
"""

import argparse
import json
import tomllib
from pathlib import Path
from typing import Any

from tools.searching import search
from transformer_math.words import LANGUAGES

QUERIES = Path(__file__).with_name("search-queries.toml")


def _answers(address: str, wanted: str) -> bool:
    page, _, section = address.rpartition("/")[2].partition(".html#")
    name = str(int(page[:2])) if page[0].isdigit() else page
    return bool({name, f"{name}#{section}"} & set(wanted.split()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", type=Path)
    site = parser.parse_args().site
    for language in LANGUAGES:
        queries: dict[str, Any] = tomllib.loads(QUERIES.read_text(encoding="utf-8"))[language]
        first = three = 0
        for query, results in search(site, language, queries).items():
            right = [_answers(address, queries[query]) for address in results["found"]]
            first, three = first + any(right[:1]), three + any(right)
            if not any(right[:1]):
                print(f"  {query}: {json.dumps(results['found'])}")
        print(f"{language}: of {len(queries)}, {first} first, and {three} in the first three")


if __name__ == "__main__":
    main()
