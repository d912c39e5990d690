"""Asking a number exercise again, with new numbers, and the bank that they come from."""

import json

import pytest
from playwright.sync_api import expect

from transformer_math.exercises.fresh import SEEDS, asked, is_fresh
from transformer_math.exercises.registry import EXERCISES, find
from transformer_math.widgets.boxes import question
from transformer_math.words import LANGUAGES, speaking

ID = "fast.new-total"
BOX = f"[data-exercise='{ID}']"
STORED = "JSON.parse(localStorage['transformer-math-progress']).exercises"
FRESH = {id: each for id, each in EXERCISES.items() if is_fresh(each)}
#: What is typed for each seed, and what it earns from the file that a reader would fetch.
EARNED = """async ([root, id, typed, seeds]) => {
    const { SEEDS, unpacked } = await import("./bank.js");
    const { grade } = await import("./asking.js");
    (0, eval)(await (await fetch(`${root}_static/live/bank/${id}.js`)).text());
    const earned = Array.from({ length: SEEDS }, (_, i) => typed[i].map((text) => {
        const { ask, mistake, verdict } = grade(unpacked(bookBank[id], i + 1), text);
        return ask ?? mistake ?? verdict;
    }));
    return JSON.stringify([earned, seeds.map((seed) => unpacked(bookBank[id], seed))]);
}"""


@pytest.fixture(scope="module")
def bank(browser, site):
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{site}_static/live/exercise/bank.js")
        script = f"(text) => ({EARNED})(JSON.parse(text))"
        yield lambda *arguments: json.loads(page.evaluate(script, json.dumps(arguments)))


@pytest.mark.parametrize("each", FRESH.values(), ids=FRESH)
def test_the_website_asks_and_grades_every_seed_as_python_makes_it(bank, site, each):
    typed, names = [], []
    for again in (asked(each, seed) for seed in SEEDS):
        values = {"right": again.answer, **again.mistakes}
        exactly = [again.closed_form] if again.closed_form else []
        typed.append([f"{x:.{each.decimals}f}" for x in values.values()] + exactly)
        names.append([*values] + ["right"] * len(exactly))
    for code, root in zip(LANGUAGES, [site, f"{site}book/ko/"], strict=True):
        seeds = [0, 1, 37, 100]
        earned, shown = bank(root, each.id, typed, seeds)
        assert earned == names
        with speaking(code):
            assert shown == [question(each.id, seed) for seed in seeds]


def give(box, value):
    box.get_by_role("textbox").fill(f"{value:.3f}")
    box.get_by_role("textbox").press("Enter")


def expect_the_prompt(box, exercise):
    """All that is between its formulas."""
    for words in exercise.words["prompt"].split("$")[::2]:
        expect(box).to_contain_text(words)


def ask_again(box):
    before = box.evaluate("(box) => box.model.get('seed')")
    box.get_by_role("button", name="Ask again").click()
    box.page.wait_for_function(
        "([box, seed]) => box.model.get('seed') !== seed", arg=[box.element_handle(), before]
    )
    seed = box.evaluate("(box) => box.model.get('seed')")
    return seed, asked(find(ID), seed)


@pytest.mark.topic("fast")
def test_new_numbers_have_their_own_answer_and_leave_the_books_as_it_was(visit):
    page = visit("fast", only=BOX)
    box, first = page.locator(BOX), find(ID)
    give(box, first.answer)
    box.get_by_text("Solution", exact=True).click()

    seed, again = ask_again(box)
    expect_the_prompt(box, again)
    expect(box.get_by_role("textbox")).to_have_value("")
    expect(box.get_by_role("textbox")).to_be_focused()
    assert box.get_attribute("data-verdict") is None
    assert box.locator("details[open]").count() == 0
    give(box, again.mistakes["no-shrink"])
    expect(box).to_have_attribute("data-mistake", "no-shrink")
    give(box, again.answer)
    expect(box).to_have_attribute("data-verdict", "right")
    attempts = page.evaluate(STORED)[ID]["attempts"]
    assert [each.get("seed") for each in attempts] == [None, seed, seed]
    assert ask_again(box)[0] != seed

    box.get_by_role("button", name="Back to the book").click()
    for _ in range(2):
        expect_the_prompt(box, first)
        expect(box.get_by_role("textbox")).to_have_value(f"{first.answer:.3f}")
        expect(box).to_have_attribute("data-verdict", "right")
        page.reload()


@pytest.mark.topic("fast")
def test_a_box_says_when_new_numbers_cannot_be_fetched_and_tries_again(visit):
    page = visit("fast", only=BOX)
    box = page.locator(BOX)
    page.evaluate("void (real = bookScript, bookScript = async () => Promise.reject(new Error()))")
    box.get_by_role("textbox").fill("1.2")
    box.get_by_role("button", name="Ask again").click()
    expect(box).to_contain_text("could not be fetched")
    expect(box.get_by_role("textbox")).to_have_value("1.2")
    page.evaluate("void (bookScript = real)")
    ask_again(box)
    expect(box).not_to_contain_text("could not be fetched")
