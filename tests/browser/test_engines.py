"""A short visit in Firefox and in WebKit. With `EVERY_PAGE=1`, it takes in all of both editions.

A browser that is missing is skipped, unless `ALL_BROWSERS=1`, as `.ci/run` sets it.
"""

import json
import os
from contextlib import ExitStack

import pytest
from selenium.common import TimeoutException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select

from tools import engines
from transformer_math.exercises.registry import find

from .driving import KEY_FOR, KEYED, PICTURE, SETTINGS, SPILLING
from .steering import Reader, watched
from .test_every_reader import ALL_SET, OPEN_ALL, TOO_WIDE
from .test_pages import PAGES
from .test_python_limits import JAVASCRIPT

# Selenium's own WebKitGTK class makes a call that Selenium has deprecated.
pytestmark = pytest.mark.filterwarnings("ignore:setting remote_server_addr")

VISITED = PAGES if os.environ.get("EVERY_PAGE") else ["../ko/attention"]
OVERFLOW = "() => document.documentElement.scrollWidth - document.documentElement.clientWidth"
UNFINISHED = """:is([data-figure], [data-exercise], [data-progress]):not(.tm),
    .math:not(:has(mjx-container)), mjx-merror, [data-mjx-error]"""
SCALES = """() => [...document.querySelectorAll(".bd-article mjx-container")].map((formula) => {
    const ruler = formula.parentElement.appendChild(document.createElement("div"));
    ruler.style.height = "100ex";
    const ex = ruler.offsetHeight / 100;
    ruler.remove();
    return (0.442 * parseFloat(getComputedStyle(formula).fontSize)) / ex; // TeX's x is 0.442 em
})"""
#: In WebKit an arrow key stops at the last of some radio buttons, and does not go round.
IS_LAST_OPTION = """(one) => one.type === "radio"
    && one === [...document.getElementsByName(one.name)].at(-1)"""
#: Stands in for a download, since WebKit's browser asks where to save in a window of the system's.
CATCH_DOWNLOAD = """() => void (HTMLAnchorElement.prototype.click = function () {
    window.caught = fetch(this.href).then(async (file) => [this.download, await file.text()]);
})"""


@pytest.fixture(scope="module", params=["firefox", "webkit"])
def started(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    with ExitStack() as stack:
        try:
            browser = stack.enter_context(getattr(engines, request.param)(folder))
        except engines.NotInstalled as error:
            (pytest.fail if os.environ.get("ALL_BROWSERS") else pytest.skip)(str(error))
        yield Reader(
            browser, stack.enter_context(watched(request.getfixturevalue("built"))), folder
        )


@pytest.fixture
def reader(started):
    yield started
    started.leave()


def button(reader, label, within):
    found = next(each for each in reader.all("button", within) if each.text == label)
    return reader.centred(found)


@pytest.mark.parametrize("name", VISITED)
def test_a_page_is_whole_and_fits_a_phone_and_its_figures_move(reader, name):
    reader.open(name, phone=True)
    assert reader.run("() => innerWidth") == 360
    for root in reader.all("[data-figure]"):
        opening, count = reader.run(SETTINGS, root), len(reader.all(KEYED, root))
        assert count
        for n in range(count if os.environ.get("EVERY_PAGE") else 1):
            before, control = reader.run(PICTURE, root), reader.all(KEYED, root)[n]
            is_last = reader.run(IS_LAST_OPTION, control)
            reader.press(control, "ArrowLeft" if is_last else reader.run(KEY_FOR, control))
            assert reader.run(PICTURE, root) != before, root.get_attribute("data-figure")
            assert reader.run(SPILLING, root) == []
            reader.press(reader.find(".tm-reset", root), "Enter")
            assert reader.run(SETTINGS, root) == opening
    assert reader.run(TOO_WIDE) == []
    reader.run(OPEN_ALL)
    reader.until(lambda: reader.run(ALL_SET))
    assert (reader.all(UNFINISHED), reader.run(SPILLING), reader.run(OVERFLOW)) == ([], [], 0)
    reader.run("() => localStorage.clear()")


def test_formulas_match_the_text_even_if_its_fonts_come_late(reader, built):
    with watched(built, font_delay=1.5) as slow:
        reader.open("attention", site=slow, only="[data-exercise='attention.lead'], div.math")
        reader.until(lambda: reader.run(ALL_SET))
        scales = reader.run(SCALES)
    assert len(scales) > 5 and scales == pytest.approx([1] * len(scales), abs=0.01)


def test_the_pointer_drags_and_slides_and_picks_a_number_to_type_over(reader):
    reader.open("attention", only="[data-figure]")
    root = reader.find("[data-figure=query-keys]")
    handle = reader.reach(".tm-handle.tm-query", root)
    before = handle.rect
    reader.drag(handle, -40, -70)
    assert [handle.rect[axis] - before[axis] for axis in "xy"] == pytest.approx([-40, -70], abs=6)
    x, y = reader.run(SETTINGS, root)["query"]
    ActionChains(reader.browser).send_keys(Keys.ARROW_UP).perform()
    assert reader.run(SETTINGS, root)["query"] == pytest.approx([x, y + 0.1])

    slider = reader.reach("[data-figure=saturation] [type=range]")
    reader.drag(slider, slider.rect["width"] // 2, 0)
    assert slider.get_property("value") == slider.get_property("max")

    entry = reader.reach("[data-figure=steps] [aria-label='K, am, 0']")
    ActionChains(reader.browser, 0).click(entry).send_keys("2").perform()
    assert entry.get_property("value") == "2"


def test_answers_are_graded_kept_exported_and_imported(reader):
    ids = ["fast.new-total", "fast.no-queries", "fast.absorb", "fast.only-a-basis"]
    number, choice, code, claim = map(find, ids)

    def box(exercise):
        return reader.find(f"[data-exercise='{exercise.id}']")

    def verdicts():
        marked = [box(number), box(choice), reader.find(".tm-slip", box(code)), box(claim)]
        return [each.get_attribute("data-verdict") for each in marked]

    reader.open("fast", only=", ".join(f"[data-exercise='{id}']" for id in ids))
    reader.reach("[type=text]", box(number)).send_keys(f"{number.answer:.3f}", Keys.ENTER)
    reader.reach(f"[value={choice.answer}]", box(choice)).click()
    button(reader, "Check", box(choice)).click()
    reader.reach(".tm-slip summary", box(code)).click()
    reader.reach(f"[value={code.spot[1]}]", box(code)).click()
    reader.press(reader.find(":checked", box(code)), "Enter")
    button(reader, str(claim.holds), box(claim)).click()
    assert verdicts() == ["right", "right", "wrong", "right"]
    reader.reload()
    assert verdicts() == ["right", "right", "wrong", "right"]

    reader.open("progress")
    table = reader.find("[data-progress]")
    file, is_firefox = reader.downloads / "progress.json", reader.browser.name == "firefox"
    if not is_firefox:
        reader.run(CATCH_DOWNLOAD)
    button(reader, "Export", table).click()
    if not is_firefox:
        name, text = reader.run("() => caught")
        (reader.downloads / name).write_text(text, encoding="utf-8")
    reader.until(lambda: file.exists() and file.read_bytes().endswith(b"}"))
    assert set(json.loads(file.read_bytes())["exercises"]) == set(ids)
    for label in ("Reset", "Erase it"):
        button(reader, label, table).click()
    assert reader.all("[data-state=right]") == []
    reader.find("[type=file]").send_keys(str(file))
    reader.until(lambda: len(reader.all("[data-state=right]")) == 2)  # claims are not listed


def test_an_answer_is_written_and_graded_and_a_loop_is_stopped(reader):
    selector = "[data-exercise='attention.causal_mask']"
    reader.open("attention", only=selector)
    box = reader.find(selector)

    def run(source, until):
        keys = ActionChains(reader.browser, 0).click(reader.reach(".cm-content", box))
        keys.key_down(Keys.CONTROL).send_keys("a").key_up(Keys.CONTROL)
        keys.send_keys(source.replace("\n", Keys.ENTER))  # WebKit's driver drops a line feed
        keys.key_down(Keys.SHIFT).send_keys(Keys.ENTER).key_up(Keys.SHIFT).perform()
        try:
            reader.until(lambda: until in box.get_property("innerText"))
        except TimeoutException:
            pytest.fail(f"{until!r} is not in:\n{box.text}")

    word = reader.reach("[data-code] pre > .k:nth-last-of-type(2)", box)
    hand = ActionChains(reader.browser, 0)
    hand.move_to_element_with_offset(word, 2 - word.rect["width"] // 2, 0).click()
    hand.send_keys("x").perform()  # before the editor has come
    assert reader.find(".cm-line + .cm-line", box).get_attribute("textContent") == "    x"
    run("def causal_mask(q, k): return np.tri(q, k, dtype=bool)", "Not quite")
    assert box.get_attribute("data-mistake")
    run(f"{JAVASCRIPT}Function('return 1')", "EvalError")  # the worker is under the page's policy
    run("np.ones(10**8)", "ran out of memory")
    run("print(6 * 7 * 101)\nwhile True: pass", "4242")
    button(reader, "Stop", box).click()
    reader.until(lambda: "Stopped." in box.get_property("innerText"))
    run("def causal_mask(q, k): return np.tri(q, k, k - q, dtype=bool)", "Right.")
    assert box.get_attribute("data-verdict") == "right"
    reader.run("() => localStorage.clear()")


@pytest.mark.parametrize(
    ("language", "query", "found"),
    [("en", "sigmoid", "Positional encoding"), ("ko", "여접벡터를", "여접벡터 covector")],
    ids=["en", "ko"],
)
def test_search(reader, language, query, found):
    reader.open(f"../{language}/progress")
    next(each for each in reader.all(".search-button-field") if each.is_displayed()).click()
    reader.find("dialog[open] [name=q]").send_keys(query, Keys.ENTER)
    reader.until(lambda: found in reader.find("#search-results:has(li)").text)


def test_the_translator_runs_in_a_page_opened_from_disk(reader, built):
    reader.open("translator", site=f"{built.as_uri()}/")
    assert reader.all(UNFINISHED) == []
    root = reader.find("[data-figure=translate]")
    field = reader.reach("[type=text]", root)
    assert reader.find(".tm-translation", root).text == "I love you"
    who = Select(reader.reach("select", root))
    next(option for option in who.options if option.text.startswith("cat · ")).click()
    assert reader.find(".tm-translation", root).text == "The cat loves you"
    reader.run("(field) => { field.focus(); field.select(); }", field)
    ActionChains(reader.browser, 0).send_keys("소년이 곰을 봤어.").perform()
    assert reader.find(".tm-translation", root).text == "The boy saw the bear."
