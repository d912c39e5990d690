"""Links that carry a figure's settings."""

import base64
import json

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.link_values import FIGURES, allowed
from transformer_math.widgets.settings import limits

from .accessibility import serious
from .driving import PHONE, SETTINGS, SPILLING, figure, push, put

KINDS = {f"{kind._path}.js": kind for kinds in FIGURES.values() for kind in kinds}
CLIPBOARD = "() => void (navigator.clipboard.writeText = async (text) => (window.copied = text))"
#: Every way in which text could be taken for markup, a style, a template or a key.
HOSTILE = ['"><zq id=zq onclick=zq()>;zq:url(zq){zq}$& NaN', "__proto__ constructor", "$\\zq$"]
#: With no ids, which differ at each load.
SEEN = """(root) => root.querySelector(".tm-body").innerHTML
    .replace(/ (style|class)=""|tm-[a-z\\d]{9,}/g, "").split(/[<> ]/).sort().join(" ")
    + [...root.querySelectorAll("select, [type=text], textarea")].map((field) => field.value)"""
#: Sets a figure, copies its link, resets it, follows the link, and says what it saw.
THERE_AND_BACK = f"""async (root, settings) => {{
    const settle = () => new Promise((done) => setTimeout(done));
    for (const each of Object.entries(settings)) root.model.set(...each);
    root.querySelector(".book-link").click();
    await settle();
    const before = ({SEEN})(root);
    root.querySelector(".tm-reset").click();
    location.hash = new URL(window.copied).hash;
    await settle();
    const marks = [...root.querySelectorAll("*")].flatMap((element) => [
        element.localName,
        ...[...element.attributes].map(({{ name, value }}) =>
            /^(aria-label|value)$/.test(name) ? name : name + value),
    ]);
    return {{
        note: root.querySelector(".book-link-note").textContent,
        settings: ({SETTINGS})(root),
        isSame: before === ({SEEN})(root),
        escaped: marks.filter((mark) => mark.replace(/tm-\\w+/g, "").includes("zq")),
    }};
}}"""
OPENED = "A link set this figure. Reset goes back to the book’s settings."


def link(name, settings, more="&v=1"):
    text = settings if isinstance(settings, str) else json.dumps(settings)
    return f"#figure={name}{more}&s={base64.urlsafe_b64encode(text.encode()).decode().strip('=')}"


def follow(page, fragment):
    page.evaluate("(fragment) => void (location.hash = fragment)", fragment)


def copied(page, root):
    page.evaluate(CLIPBOARD)
    root.locator(".book-link").click()
    return page.evaluate("window.copied")


def trials(kind, rng):
    """One set of moved settings, and one more for each hostile text."""
    traits = kind.class_traits(setting=True)
    texts = [name for name, trait in traits.items() if "longest" in limits(trait)]
    for text in [None, *(HOSTILE if texts else [])]:
        settings = {name: allowed(trait, rng) for name, trait in traits.items()}
        yield settings | dict.fromkeys(texts if text else [], text)


def assert_every_figure_comes_back_from_its_link_and_its_text_stays_text(page):
    """`test_figures.py` calls this on each chapter, which it has already loaded."""
    rng = np.random.default_rng(0)
    page.evaluate(CLIPBOARD)
    for root in page.locator("[data-figure]").all():
        module, later = root.evaluate(
            "(r) => ['module', 'later'].map((k) => r.model.get('_fixed')[k])"
        )
        for settings in trials(KINDS[module], rng):
            seen = root.evaluate(THERE_AND_BACK, settings)
            is_same = seen.pop("isSame") or later  # those go on working between frames
            assert seen == {"note": OPENED, "settings": settings, "escaped": []}, module
            assert is_same, (module, settings)


@pytest.mark.topic("positional")
def test_a_link_opens_on_its_figure_and_lasts_until_reset(visit):
    page = visit("positional", only="[data-figure]", permissions=["clipboard-read"])
    first, second = (figure(page, "dials", n) for n in (0, 1))
    opening = [root.evaluate(SETTINGS) for root in (first, second)]
    second.get_by_role("slider").first.press("ArrowRight")
    moved = second.evaluate(SETTINGS)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    second.get_by_role("button", name="Copy link").press("Enter")
    expect(second.locator("[aria-live]")).to_contain_text("Link copied")
    sent = page.evaluate("navigator.clipboard.readText()")

    def assert_set(note):
        page.wait_for_selector("html[data-live=ready]")
        expect(second.locator(".book-link-note")).to_contain_text(note)
        expect(second.locator(".tm-title")).to_be_in_viewport()
        assert [first.evaluate(SETTINGS), second.evaluate(SETTINGS)] == [opening[0], moved]

    page.goto("about:blank")
    page.goto(sent)
    assert_set(OPENED)
    page.reload()
    assert_set(OPENED)
    page.get_by_role("link", name="한국어").evaluate("(link) => link.click()")
    page.wait_for_url(sent.replace("/en/", "/ko/"))
    assert_set("링크에 담긴 설정")
    push(second, "초기화")
    expect(page.locator(".book-link-note")).to_have_count(0)
    page.reload()
    page.wait_for_selector("html[data-live=ready]")
    assert second.evaluate(SETTINGS) == opening[1] != moved


@pytest.mark.every_topic
def test_by_finger_from_disk_with_no_clipboard_the_link_is_shown(visit, built):
    page = visit("index", root=f"{built.as_uri()}/", **PHONE)
    page.evaluate("() => void (navigator.clipboard.writeText = () => Promise.reject())")
    root = page.locator("[data-figure]").first
    root.locator(".tm-handle").first.press("ArrowLeft")
    moved = root.evaluate(SETTINGS)
    root.locator(".book-link").tap()
    field = root.get_by_role("textbox", name="Copy link")
    expect(field).to_be_focused()
    sent = field.evaluate("(field) => field.value.slice(field.selectionStart, field.selectionEnd)")
    assert page.evaluate(SPILLING) == serious(page) == []
    field.press("Escape")
    expect(root.locator(".book-link")).to_be_focused()
    page.goto("about:blank")
    page.goto(sent)
    expect(root.locator(".book-link-note")).to_have_text(OPENED)
    assert root.evaluate(SETTINGS) == moved


@pytest.mark.topic("positional")
def test_a_bad_link_is_refused_whole_with_its_reason(figures):
    page = figures("positional")
    root = figure(page, "dials")
    opening, good = root.evaluate(SETTINGS), {"position": 7}
    for fragment, reason in [
        (link("dials", good | {"<b>speed</b>": 1}), "no setting “<b>speed</b>”"),
        (link("dials", '{"position": 7, "__proto__": {"a": 1}}'), "no setting “__proto__”"),
        (link("dials", good | {"constructor": 1}), "no setting “constructor”"),
        (link("dials", good | {"_fixed": {"module": "x.js"}}), "no setting “_fixed”"),
        (link("dials", good | {"turn": 361}), "value of “turn”"),
        (link("dials", good | {"turn": "1"}), "value of “turn”"),
        (link("dials", good | {"frequencies": [1] * 5}), "value of “frequencies”"),
        (link("dials", '{"turn": 1e999}'), "value of “turn”"),
        (link("dials", '{"turn": NaN}'), "damaged"),
        (link("dials", "null"), "damaged"),
        (link("dials", good)[:-3], "cut short"),
        ("#figure=dials", "cut short"),
        (link("dials", good, "&v=2"), "another version"),
        (link("dials", "[" * 40_000), "too long"),
    ]:
        follow(page, link("dials", {"tilt": 5}))
        expect(root.locator(".book-link-note")).to_have_text(OPENED)
        follow(page, fragment)
        expect(root.get_by_role("alert")).to_contain_text(reason)
        assert root.evaluate(SETTINGS) == opening, reason
    follow(page, link("dials", good, "&n=9&v=1"))
    expect(page.get_by_text("names a figure that is not on this page")).to_be_in_viewport()


@pytest.mark.topic("translator")
def test_a_link_keeps_the_menus_and_one_on_which_the_figure_fails_is_refused(figures):
    page = figures("translator")
    root = figure(page, "translate")
    opening = root.evaluate(SETTINGS)
    root.locator("select").first.select_option(index=3)
    sent = copied(page, root)
    assert b'"built":[3,' in base64.urlsafe_b64decode(sent.partition("&s=")[2] + "==")
    follow(page, link("translate", {"text": "곰", "built": [999] * 8}))
    expect(root.get_by_role("alert").first).to_contain_text("cannot draw them")
    assert root.evaluate(SETTINGS) == opening
    expect(root.locator(".tm-translation")).to_have_text("I love you")


def assert_comes_back(page, root):
    before, sent = root.evaluate(SEEN), copied(page, root)
    push(root, "Reset")
    page.goto(sent)
    expect(root.locator(".book-link-note")).to_have_text(OPENED)
    assert root.evaluate(SEEN) == before


@pytest.mark.topic("pretraining")
def test_a_link_keeps_the_bits_of_what_is_not_a_number(figures):
    page = figures("pretraining")
    root = figure(page, "bits")
    put(root, number="inf")
    root.get_by_role("button", name="Fraction").last.click()
    assert root.evaluate(SETTINGS)["number"] == "nan"
    assert_comes_back(page, root)


@pytest.mark.topic("decoder")
def test_a_link_keeps_the_model_that_an_edited_config_is_compared_with(figures):
    page = figures("decoder")
    root = figure(page, "config")
    root.locator(".tm-buttons button").last.click()
    config = json.loads(root.evaluate(SETTINGS)["text"])
    put(root, text=json.dumps(config | {"vocab_size": 1000, "<zq>": {"html": "<zq>", "tag": "zq"}}))
    expect(root.locator(".tm-growth")).to_be_visible()
    assert_comes_back(page, root)
    assert root.locator("zq").count() == 0
    put(root, text=" " * 40_000)
    root.locator(".book-link").click()
    expect(root.locator("[aria-live]")).to_contain_text("too much text")
