"""The review, a part's test and the home page's, as a reader takes them."""

import json
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from transformer_math.exercises.fresh import asked
from transformer_math.exercises.kinds import Choice, Claim, Code
from transformer_math.exercises.registry import EXERCISES
from transformer_math.notebooks.places import in_reading_order, place
from transformer_math.site.placement import ANSWERS

from .accessibility import serious
from .driving import PHONE, SPILLING, push
from .test_progress import KEY

TOTAL, SOFTMAX = "fast.new-total", "attention.softmax"


def stored(page):
    return json.loads(page.evaluate(f"localStorage.getItem('{KEY}')") or "{}")


def reload(page, **attempts):
    """With these as the record's only attempts, if there are any."""
    if attempts:
        exercises = {id: {"attempts": [each]} for id, each in attempts.items()}
        text = json.dumps({"format": KEY, "version": 2, "exercises": exercises})
        page.evaluate(f"(text) => localStorage.setItem('{KEY}', text)", text)
    page.reload()
    page.wait_for_selector("html[data-live=ready]")


def ago(days, verdict, kind="box"):
    at = f"{datetime.now(UTC) - timedelta(days):%Y-%m-%dT%H:%M:%S}.000Z"
    return {"at": at, "kind": kind, "verdict": verdict, "mistakes": [], "answer": "1"}


def right_answer(id, seed):
    found = EXERCISES[id]
    if isinstance(found, Claim):
        return str(found.holds).lower()
    if isinstance(found, Code):
        return found.spot[0]
    if isinstance(found, Choice):
        return found.answer
    return f"{asked(found, seed).answer:.{found.decimals}f}"


def enter(root, text):
    field = root.locator(f"input:is([type=text], [value='{text}']):enabled").first
    field.check() if field.get_attribute("type") == "radio" else field.fill(text)
    field.press("Enter")


def assert_fit_for_a_phone(page):
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.evaluate(SPILLING) == [] and serious(page) == []


def test_a_days_review_from_disk_on_a_phone(visit, built):
    page = visit("review", root=f"{built.as_uri()}/", **PHONE)
    root, title = page.locator(".tm-practice"), page.locator(".tm-practice .tm-title")
    expect(title).to_have_text("Nothing to review yet")
    reload(page, **{SOFTMAX: ago(30, "right", "code"), TOTAL: ago(2, "wrong")})
    expect(title).to_contain_text("2 questions")

    def seed():
        return json.loads(page.evaluate(f"sessionStorage.getItem('{KEY}-review-1')"))["seed"]

    push(root, "Start")
    push(root, "Show the hint")
    first = seed()
    mistake, value = next(iter(asked(EXERCISES[TOTAL], first).mistakes.items()))
    root.get_by_role("textbox").fill(f"{value:.3f}")
    reload(page)
    push(root, "Check")
    expect(root.get_by_role("status")).to_contain_text("Not quite")
    expect(root.locator(".tm-worked")).to_contain_text(right_answer(TOTAL, first).rstrip("0"))
    expect(root.get_by_role("link")).to_have_attribute(
        "href", "10-fast-attention.html#softmax-in-instalments"
    )
    assert_fit_for_a_phone(page)
    page.keyboard.press("Enter")
    expect(title).to_contain_text("Question 2 of 3")
    enter(root, right_answer(SOFTMAX, 0))
    push(root, "Next")
    expect(title).to_contain_text("a second try")
    enter(root, right_answer(TOTAL, second := seed()))
    push(root, "Finish")
    expect(root).to_contain_text("1 of 2 right at the first try.Your next review is tomorrow")

    exercises = stored(page)["exercises"]
    told = [
        [each.get(key) for key in ("in", "kind", "verdict", "mistakes", "seed", "hinted")]
        for each in exercises[TOTAL]["attempts"][1:] + exercises[SOFTMAX]["attempts"][1:]
    ]
    assert first != second and told == [
        ["review", "box", "wrong", [mistake], first, True],
        ["review", "box", "right", [], second, None],
        ["review", "box", "right", [], 0, None],
    ]


def test_an_equation_that_is_cited_is_shown(visit):
    page = visit("review", **PHONE)
    root = page.locator(".tm-practice")
    reload(page, **{"fast.absorb": ago(30, "right", "code"), "fast.size-a-cache": ago(2, "wrong")})
    expect(root).to_contain_text("It begins with 1 that")
    push(root, "Start")
    expect(root.locator(".tm-prompt")).to_be_visible()
    expect(root.locator(".tm-cited")).to_have_count(0)
    push(root, "Show the hint")
    expect(root.locator(".tm-cited")).to_contain_text("(10.2)")
    push(root, "I don’t know")
    push(root, "Next")
    expect(root.locator(".tm-cited")).to_contain_text("(10.4)")
    expect(root.locator(".tm-cited math")).to_have_count(3)
    assert_fit_for_a_phone(page)


def test_a_parts_test_keeps_its_verdicts_until_the_end_and_its_misses_come_back(visit, site):
    page = visit("test-4", **PHONE)
    root = page.locator(".tm-practice")
    push(root, "Start the test")
    expect(root.locator(".tm-title")).to_be_focused()
    paper = stored(page)["test-4-open"]["questions"]
    numbers = [n for n, x in enumerate(paper) if x["seed"]]
    unclear, wrong, unknown, blank = numbers[:4]
    for n, posing in enumerate(paper):
        if n == unknown:
            push(root, "I don’t know")
        elif n == blank:
            push(root, "Skip")
        elif n == unclear:
            enter(root, "3 furlongs")
            expect(root.get_by_role("status")).to_contain_text("unit")
            assert_fit_for_a_phone(page)
            reload(page)
            expect(root.get_by_role("textbox")).to_have_value("3 furlongs")
            push(root, "Next")
        else:
            enter(root, "-987654" if n == wrong else right_answer(posing["id"], posing["seed"]))
        assert root.locator(".tm-good, .tm-bad, .tm-worked").count() == 0
    assert stored(page)["exercises"] == {}
    expect(root).to_contain_text(f"Left blank: {blank + 1}.")
    push(root, "Hand it in")
    expect(root.locator(".tm-score")).to_have_text(f"{len(paper) - 4} of {len(paper)} right")
    assert root.locator("[data-mark=unclear] .tm-worked").count() == 0
    assert_fit_for_a_phone(page)
    enter(root, right_answer(paper[unclear]["id"], paper[unclear]["seed"]))
    reload(page)
    expect(root.locator(".tm-score")).to_have_text(f"{len(paper) - 3} of {len(paper)} right")
    missed = [paper[n]["id"] for n in (wrong, unknown, blank)]
    places = [place(id, "en") for id in in_reading_order() if id in missed]
    links = root.locator(".tm-topics > ul a").evaluate_all(
        "(all) => all.map((a) => a.getAttribute('href'))"
    )
    assert links == list(dict.fromkeys(f"{at.page}#{at.anchor}" for at in places))

    push(root, "Take another test")
    record = stored(page)
    assert record["test-4"]["questions"] and record["test-4-open"]["questions"] != paper
    page.goto(f"{site}book/en/progress.html")
    expect(page.locator(".book-resume a[href='review.html']")).to_contain_text("2 questions")
    expect(page.locator(".book-mark").first).to_be_visible()
    assert page.locator(".book-mark:not([data-state=untried])").count() == 0


def test_the_home_pages_test_is_fetched_when_asked_for_and_solves_nothing(visit, built):
    page = visit("../ko/index", only="[data-on-demand], [data-page-part]", **PHONE)
    fetched = " ".join(page.evaluate("performance.getEntries().map((each) => each.name)"))
    assert "due.js" in fetched and not any(x in fetched for x in ("placement", "fsrs", "bank"))
    page.locator("[data-on-demand] > summary").tap()
    root = page.locator(".tm-practice")
    for _ in range(2):
        push(root, "모르겠어요")
    expect(root.locator("a.tm-button")).to_have_attribute("href", "01-vectors.html")

    push(root, "다시 풀기")
    for chapter in (1, 2, 4, 5, 6):
        enter(root, f"{next(iter(ANSWERS[chapter].values())):g}")
    enter(root, "0.8")
    reload(page)
    page.locator("[data-on-demand] > summary").tap()
    expect(root.locator(".tm-title")).to_contain_text("Adam")
    push(root, "모르겠어요")
    expect(root.locator("a.tm-button")).to_have_attribute("href", "03-cotangent-vectors.html")
    expect(root).to_contain_text("곧바로 7장으로")
    assert_fit_for_a_phone(page)

    push(root, "다시 풀기")
    for answers in ANSWERS.values():
        enter(root, f"{next(iter(answers.values())):g}")
    expect(root.locator("a.tm-button")).to_have_attribute("href", "03-cotangent-vectors.html")
    expect(root).to_contain_text("3장의 내용만 묻지 않았습니다")
    assert stored(page)["exercises"] == {}
