"""A page has only some topics' styles. browser/test_every_reader.py tries the rest on each page."""

import re

import pytest

from transformer_math._chapters import topics
from transformer_math.site.styles import SHARED, needed_by, stylesheets
from transformer_math.widgets.live import SCRIPTS, is_of_a_topic, sources

SOURCES = sources()
SHEETS = stylesheets(SOURCES)


def styled(sheets):
    return {name for sheet in sheets for name in re.findall(r"\.(tm-[\w-]+)", SHEETS[sheet])}


@pytest.mark.parametrize("topic", topics())
def test_a_topics_scripts_use_no_class_whose_rules_its_page_lacks(topic):
    scripts = [path for path in SOURCES if re.fullmatch(rf"{topic}/.+\.js", path)]
    used = {name for path in scripts for name in re.findall(r"(?<!-)tm-[\w-]+", SOURCES[path])}
    assert used & styled(SHEETS) <= styled([SHARED, *needed_by(scripts)])


def test_the_site_has_every_rule_that_jupyter_has_and_in_the_same_order():
    in_jupyter = [text for path, text in SOURCES.items() if path.endswith(".css")]
    assert "\n".join(SHEETS.values()) == "\n".join(in_jupyter)


def test_a_folder_is_a_topics_exactly_if_it_declares_figures():
    """The assignments' is treated as one, so that only their two pages load its styles."""
    for path in SOURCES:
        folder, slash, _ = path.partition("/")
        package = SCRIPTS / folder / "__init__.py"
        has_figures = bool(slash) and package.exists() and "_path = " in package.read_text("utf-8")
        assert is_of_a_topic(path) == (has_figures or folder == "assignments"), path
