"""Finishing the Korean pages: the words that the themes leave in English."""

import re
from pathlib import Path

from ..words import catalogue


def translate_theme(site: Path) -> None:
    """Many of these phrases are fixed in the themes' templates, out of reach of a translation."""
    english, korean = catalogue("site/theme", "en"), catalogue("site/theme", "ko")
    phrases = {english[key]: korean[key] for key in english}
    any_phrase = "|".join(map(re.escape, phrases))
    whole = re.compile(rf"""((?:title|label|holder)="|': '|>\s*)({any_phrase})(?=["']|\s*<)""")
    for path in [*site.rglob("*.html"), site / "_static" / "copybutton.js"]:
        text = whole.sub(lambda found: found[1] + phrases[found[2]], path.read_text("utf-8"))
        path.write_text(text.replace('<dl class="py ', '<dl lang="en" class="py '), "utf-8")
