"""The page that `report` writes, as a browser shows it."""

import json

import pytest
from axe_playwright_python.sync_playwright import Axe

from benchmarks.report import CHAPTER, LINK, record
from transformer_math.assignments import Assignment


@pytest.mark.parametrize(
    ("language", "width", "theme"), [("en", 360, "dark"), ("ko", 1280, "light")]
)
def test_it_fits_asks_for_nothing_and_passes_axe(browser, report, tmp_path, language, width, theme):
    records = (record(n, CHAPTER[:8], Assignment.from_link(LINK)) for n in range(5))
    files = {f"{n}.json": json.dumps(each).encode() for n, each in enumerate(records)}
    report(files, "--language", language, "--site", "https://example.org")
    address, asked = (tmp_path / "report.html").as_uri(), []
    with browser.new_page(viewport={"width": width, "height": 800}, color_scheme=theme) as page:
        page.on("request", lambda request: asked.append(request.url))
        page.goto(address)
        assert page.locator(".mistake").count() > 3
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert [found["id"] for found in Axe().run(page).response["violations"]] == []
    assert asked == [address]
