import doctest
import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from fontTools.ttLib import TTFont
from fontTools.ttLib.tables._g_l_y_f import USE_MY_METRICS
from playwright.sync_api import expect

from transformer_math._paths import chapters
from transformer_math.exercises.registry import EXERCISES
from transformer_math.site.reference import public_modules

from .driving import CHAPTERS, address, assert_is_the_chapter

PAGES = [*sorted(path.stem for path in chapters()[0].parent.glob("*.md")), *CHAPTERS]
PAGES += [f"../ko/{name}" for name in PAGES]


def test_every_built_file_that_a_page_names_exists(built):
    content = cache(Path.read_bytes)
    pages = [path for path in built.rglob("*.html") if "_static" not in path.parts]
    assert len(pages) > len(PAGES)
    for page in pages:
        for link in re.findall(
            r'<\w[^<>]* (?:href|src)="([^"]+)"', page.read_text(encoding="utf-8")
        ):
            address = urlsplit(unquote(link))
            if not address.scheme:
                target = page.parent / address.path if address.path else page
                assert not link.startswith("/") and target.is_file(), (page.name, link)
                kind = "data-exercise" if address.fragment in EXERCISES else "id"
                wanted = f'{kind}="{address.fragment}"'.encode()
                assert not address.fragment or wanted in content(target), (page.name, link)


@pytest.mark.parametrize("edition", ["en", "ko"])
def test_a_page_has_the_shared_styles_and_then_only_those_that_its_figures_use(built, edition):
    def sheets(name):
        page = (built / "book" / edition / address(name)).read_text(encoding="utf-8")
        return re.findall(r"/(live|print|\w+(?=/style))(?:/style)?\.css", page)

    assert sheets("glossary") == ["live", "print"]
    assert sheets("index") == sheets("attention") == ["live", "attention", "print"]
    assert sheets("fast") == ["live", "positional", "print"]  # it has none, and borrows a dial


def test_the_reference_shows_every_public_name_and_its_examples(visit):
    page = visit("reference")
    shown = page.eval_on_selector_all("dt[id]", "(all) => all.map((dt) => dt.id)")
    text = page.locator(".bd-article").inner_text()
    for module in public_modules():
        for name in module.__all__:
            thing = getattr(module, name)
            assert f"{module.__name__}.{name}" in shown
            own = thing.__doc__ if thing.__doc__ != type(thing).__doc__ else ""  # not `int`'s
            for example in doctest.DocTestParser().get_examples(own or ""):
                assert example.source.splitlines()[0] in text
    assert "width=64, one of [2, 3, 4," in text


def test_the_home_page_has_a_figure_and_maps_the_chapters_that_exist(visit, site):
    page = visit("index")
    expect(page.locator("[data-figure] .tm-handle").first).to_be_in_viewport()
    links = [link.get_attribute("href") for link in page.locator(".book-map-title").all()]
    assert links == [f"{path.stem}.html" for path in chapters()]
    page.goto(site)
    page.wait_for_url("**/book/en/index.html")


def assert_offers_its_notebook_and_hides_its_plumbing(page, path):
    """test_every_reader.py asks this of each chapter, while it has the page open."""
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the notebook").click()
    assert_is_the_chapter(download.value, path)
    launch = page.get_by_role("link", name="Run it on Binder").get_attribute("href")
    assert re.fullmatch(
        rf"https://mybinder.org/v2/.+\?urlpath=lab/tree/book/en/{path.name}", launch
    )
    code = "\n".join(page.locator(".cell_input").all_inner_texts())
    assert not re.findall(r"^(figures\.|labs\.|exercise\(|check\()", code, re.M)
    assert page.locator(".cell_output [data-lab].tm").count() == 1


def test_the_theme_button_recolours_the_figures(visit):
    page = visit("index", color_scheme="light")
    figure = page.locator("[data-figure]")
    expect(figure).to_have_css("background-color", "rgb(255, 255, 255)")
    page.locator(".theme-switch-button:visible").click()
    if page.locator("[data-mode=dark].dropdown-item:visible").count():
        page.locator("[data-mode=dark].dropdown-item:visible").click()
    expect(figure).not_to_have_css("background-color", "rgb(255, 255, 255)")


def test_the_phone_menu_opens(visit):
    page = visit("index", 360, has_touch=True)
    page.locator(".primary-toggle:visible").tap()
    page.locator("dialog[open]").get_by_role("link", name="5. Attention").tap()
    page.wait_for_url(f"**/{address('attention')}")


def test_a_link_to_a_section_lands_on_it_after_the_figures_have_grown(visit):
    page = visit("index")
    page.locator(".book-map").get_by_role("link", name="Several heads").click()
    page.wait_for_url(f"**/{address('attention')}#*")
    page.wait_for_selector("html[data-live=ready]")
    expect(page.locator("#several-heads > h2")).to_be_in_viewport()


def test_figures_are_live_in_a_page_opened_from_disk(visit, built):
    page = visit("index", root=built.as_uri() + "/")
    page.get_by_role("button", name="ask for nothing").click()
    expect(page.locator(".tm-bars")).to_contain_text("0.333")


@pytest.mark.parametrize("face", ["serif", "serif-italic", "serif-bold"])
def test_a_sign_that_is_made_of_parts_keeps_its_own_width(built, face):
    with TTFont(built / f"_static/fonts/{face}.woff") as font:
        signs = [font["glyf"][font.getBestCmap()[ord(sign)]] for sign in "%“”…"]
        flags = [part.flags for sign in signs for part in getattr(sign, "components", [])]
    assert flags and not any(each & USE_MY_METRICS for each in flags)
