"""What only the Korean pages need: twins, the theme's words, line breaks and typing."""

import json
import re
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from fontTools.ttLib import TTFont
from playwright.sync_api import expect

import transformer_math
from transformer_math._chapters import notebook_of
from transformer_math._paths import chapters

from .driving import SETTINGS, address, assert_is_the_chapter, compose, figure

#: The pairs of neighbouring characters, with no space between, that a line's end has parted.
PARTED = """() => [...document.querySelectorAll("article :is(p, h1, h2)")].flatMap((block) => {
    if (block.matches(".tm-unseen")) return [];
    const walker = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
    const [range, found] = [document.createRange(), []];
    let last = { letter: " " };
    while (walker.nextNode()) {
        const node = walker.currentNode;
        const formula = node.parentElement.closest("mjx-container");
        for (let at = 0; at < node.length; at++) {
            range.setStart(node, at), range.setEnd(node, at + 1);
            const [letter, box] = [node.data[at], (formula ?? range).getBoundingClientRect()];
            const joined = !formula && /[가-힣]/.test(letter) && /[^\\s\\-–·…/▁]/.test(last.letter);
            if (joined && box.top >= last.box.bottom - 4) found.push(last.letter + letter);
            last = { letter, box };
        }
    }
    return found;
})"""


def soup(path):
    """A page's article without its listings, which hold most of its elements."""
    text = re.search(r"(?s)<article.*</article>", path.read_text(encoding="utf-8"))[0]
    text = re.sub(r'(?s)(?<=<div class="highlight">)<pre>.*?</pre>', "", text)
    return BeautifulSoup(text, "html.parser")


def outline(path):
    """A page's language, its twin, and the names of its sections, figures and boxes."""
    text = path.read_text(encoding="utf-8")
    twin = re.search(r'<a class="book-twin" href="([^"]+)"', text)[1]
    heading = r"\s*(?:<span [^>]*></span>)*<h3" if path.stem == "glossary" else ""
    sections = sorted(re.findall(rf'<section [^>]*\bid="([^"]+)"[^>]*>{heading}', text))
    boxes = re.findall(r'<\w[^<>]* data-(?:figure|exercise)="([^"]+)"', text)
    language = re.search(r'<html lang="(\w+)"', text)[1]
    return language, (path.parent / twin).resolve(), sections, boxes


def test_every_page_leads_to_its_twin_and_back_and_has_the_same_sections(built):
    pages = [p for p in (built / "book" / "ko").rglob("*.html") if "_static" not in p.parts]
    assert len(pages) > len(chapters())
    for path in pages:
        language, twin, sections, boxes = outline(path)
        assert language == "ko"
        assert outline(twin) == ("en", path.resolve(), sections, boxes), path.name
        assert sections or path.stem != "glossary"
        assert (sections and boxes) or not path.stem[0].isdigit()


@pytest.mark.parametrize("language", ["en", "ko"])
def test_no_page_or_box_has_stray_markup(built, language):
    def texts(value):
        if isinstance(value, dict | list):
            return [
                t for v in (value.values() if isinstance(value, dict) else value) for t in texts(v)
            ]
        return [value] if isinstance(value, str) else []

    for path in (built / "book" / language).glob("*.html"):
        if path.stem in ("search", "genindex", "py-modindex", "reference"):
            continue
        page = soup(path).article
        # Most of a box is hidden until it is answered, so its words are read from its state.
        states = [json.loads(script.string) for script in page.select("[data-exercise] > script")]
        hidden = "\n".join(texts([state["_fixed"]["data"] for state in states]))
        page.append(BeautifulSoup(hidden, "html.parser"))
        for literal in page.select("script, pre, code, math, .math"):
            literal.extract()
        assert re.findall(r"(?:[*$`]|\]\(|\\[a-z]).{0,40}", page.get_text()) == [], path.name


@pytest.mark.parametrize(("language", "root"), [("en", "."), ("ko", "book/ko")])
def test_the_spare_font_has_every_syllable_of_the_pages_and_the_feedback(built, language, root):
    pages = (built / "book" / language).glob("*.html")
    catalogues = Path(transformer_math.__file__).parent.rglob(f"{language}.toml")
    text = "".join(file.read_text(encoding="utf-8") for file in [*pages, *catalogues])
    with TTFont(built / root / "_static/fonts/hangul.woff") as font:
        assert set(re.findall("[가-힣]", text)) - set(map(chr, font.getBestCmap())) == set()


@pytest.mark.parametrize("has_font", [False, True])
def test_an_english_page_fetches_hangul_only_if_the_machine_has_none(visit, has_font):
    page = visit("attention", only="h1")
    ink = "text.charCodeAt(0)" if has_font else "0"
    page.add_init_script(
        f"""CanvasRenderingContext2D.prototype.measureText =
            (text) => ({{ actualBoundingBoxAscent: {ink} }})"""
    )
    page.reload()
    page.wait_for_selector("html[data-live=ready]")
    faces = "[...document.fonts].filter((f) => f.family.includes('Hangul')).map((f) => f.status)"
    assert page.evaluate(faces) == ([] if has_font else ["loaded"])


def test_the_switch_keeps_the_place_and_progress_is_shared(visit):
    page = visit("attention")
    field = page.locator("[data-exercise='attention.mix']").get_by_role("textbox")
    field.fill("1.8")
    field.press("Enter")
    page.locator("#several-heads > h2").evaluate("(heading) => heading.scrollIntoView()")
    page.get_by_role("link", name="한국어").evaluate("(link) => link.click()")
    page.wait_for_url(f"**/book/ko/{address('attention')}#several-heads")
    page.wait_for_selector("html[data-live=ready]")
    expect(page.get_by_role("heading", name="여러 개의 헤드")).to_be_in_viewport()
    expect(page.locator("[data-exercise='attention.mix']")).to_contain_text("맞았습니다")
    expect(page.locator(".book-bar")).to_contain_text("1개 해결")
    page.evaluate("scrollBy(0, 50)")
    page.wait_for_function("localStorage['transformer-math-progress'].includes('several-heads')")
    page.locator(".navbar-brand:visible").click()
    expect(page.locator(".book-resume")).to_contain_text("5. 어텐션: 여러 개의 헤드")


@pytest.mark.parametrize(("locale", "edition"), [("ko-KR", "ko"), ("en-GB", "en"), ("fr-FR", "en")])
def test_the_front_door_opens_the_browsers_language(visit, site, locale, edition):
    page = visit("progress", only="h1", locale=locale)
    page.goto(site)
    page.wait_for_url(f"**/book/{edition}/index.html")


def test_the_buttons_open_the_korean_notebook(visit):
    page, path = visit("../ko/attention", only=".book-bar"), notebook_of("attention", "ko")
    launch = page.get_by_role("link", name="Binder에서 실행").get_attribute("href")
    assert launch.endswith(f"urlpath=lab/tree/book/ko/{path.name}")
    with page.expect_download() as download:
        page.get_by_role("link", name="노트북 내려받기").click()
    assert_is_the_chapter(download.value, path)


@pytest.mark.parametrize("name", ["attention", "index", "search"])
def test_the_themes_words_are_korean(visit, name):
    page = BeautifulSoup(visit(f"../ko/{name}").content(), "html.parser")
    for ours in page.select(
        "script, style, .tm, .highlight pre, .math, article p, kbd, .book-twin"
    ):
        ours.extract()
    labels = ["title", "aria-label", "placeholder", "data-tooltip", "data-bs-original-title"]
    said = [*page.stripped_strings, *(tag.get(key, "") for tag in page() for key in labels)]
    assert [x for x in said if re.search("[A-Za-z]{3}", x) and not re.search("[가-힣]", x)] == []


@pytest.mark.parametrize("width", [360, 1280])
def test_lines_break_between_words(visit, width):
    page = visit("../ko/probability", width)
    assert page.evaluate(PARTED) == []
    page.add_style_tag(content="* { word-break: normal !important }")
    assert len(page.evaluate(PARTED)) > 20


@pytest.mark.topic("translator")
def test_a_syllable_counts_while_it_is_being_composed(visit):
    page = visit("../ko/translator", only="[data-figure=translate], [data-exercise]")
    root = figure(page, "translate")
    field = root.get_by_role("textbox")
    field.fill("나는 너를 사랑")
    compose(page, "ㅎ", "해", "햇", "해")  # a redraw that broke it would leave each stage behind
    expect(field).to_have_value("나는 너를 사랑해")
    expect(root.locator(".tm-readout")).to_have_text("I love you")
    page.keyboard.insert_text("해")
    assert root.evaluate(SETTINGS)["text"] == field.input_value() == "나는 너를 사랑해"

    field.fill(full := "곰" * 60)
    compose(page, "ㅇ", "이")
    expect(field).to_have_value(f"{full}이")
    page.keyboard.insert_text("이")
    expect(field).to_have_value(full)
    expect(root.get_by_role("alert")).to_contain_text("61자")

    box = page.locator("[data-exercise][data-kind=number]").first
    box.get_by_role("textbox").focus()
    compose(page, "ㅇ", "여")
    box.get_by_role("textbox").dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    expect(box.get_by_role("status")).to_be_empty()
