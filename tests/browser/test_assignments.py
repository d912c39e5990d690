"""Making an assignment, and doing it in the page. test_jupyterlab.py does it in a notebook."""

import json
import random
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from transformer_math.assignments import Assignment, links
from transformer_math.assignments.surroundings import preamble
from transformer_math.exercises.fresh import asked
from transformer_math.exercises.registry import find
from transformer_math.site.assignments import listed

from ..test_assignments import CODE, FRESH, HANDLED, HOMEWORK, IDS, REFUSED, random_content
from .accessibility import serious
from .driving import PHONE, SPILLING, compose, push
from .test_editor import code, finished, ready, reload, run, stand_in
from .test_progress import KEY

CHOICE, CLAIM, ATTEND, _, NUMBER = IDS
TESTS = Path(__file__).parents[1]


def box(page, id):
    return page.locator(f"[data-exercise='{id}']")


def follow(page, code=CODE):
    page.goto(f"{page.url.rpartition('/')[0]}/assignment.html?a={code}")
    ready(page)
    return page


def begin(page, student):
    page.locator(".tm-one-line input").fill(student)
    page.locator(".tm-one-line input").press("Enter")
    expect(page.locator(".tm-set-slot").last.locator(".tm")).to_be_visible()


def right(student, id=NUMBER, assignment=HOMEWORK):
    number = asked(find(id), assignment.seed(student, id))
    return f"{number.answer:.{number.decimals}f}"


def answer(page, text, id=NUMBER):
    box(page, id).get_by_role("textbox").fill(text)
    box(page, id).get_by_role("textbox").press("Enter")


def saved(page, folder, button="Save the file to hand in"):
    with page.expect_download() as download:
        push(page, button)
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def open_file(page, path):
    page.locator(".tm [type=file]").set_input_files(path)


def test_the_page_and_python_agree_on_links_seeds_and_what_code_may_call(js):
    rng = random.Random(1)
    contents = [random_content(rng) for _ in range(20)]
    names = ["Kim Minji", "김 민지", "ＯΔΥΣΣΕΥΣ İ\u200bß", "2026-0123", "\u0085😀x\ufeff"]
    texts = [*map(links.write, contents), *HANDLED, *REFUSED, CODE[:-1], CODE.replace("W", "w")]
    found = js.page.evaluate(
        """async ([texts, names, listed]) => {
            const [{ read, write }, { seedOf }, { preamble }] = await Promise.all(
                ["link", "work", "notebook"].map((name) => import(`../assignments/${name}.js`)));
            const entry = (id) => listed.find((x) => x.id === id);
            return texts.map((text) => read(text, listed).assignment).map((a) => a && [
                a.id, a.title, a.note, a.exercises, write(a),
                names.map((name) => seedOf(a, name, "fast.new-total")),
                preamble(["import numpy as np"], a.exercises.map(entry)),
            ]);
        }""",
        [texts, names, listed()],
    )
    for text, got in zip(texts, found, strict=True):
        try:
            a = Assignment.from_link(text)
        except ValueError:
            assert got is None, text
            continue
        seeds, again = [a.seed(name, NUMBER) for name in names], links.write(links.read(text))
        assert got == [a.id, a.title, a.note, [*a.exercises], again, seeds, preamble(a.exercises)]


def test_a_teacher_makes_a_link_keeps_it_over_a_reload_and_edits_an_old_one(visit):
    page = visit("assign", **PHONE)
    link = page.locator("[data-copy=link]")
    page.get_by_label("Title").fill("  Week <i>5</i> ")
    page.get_by_label("A note").fill("x" * 301)
    for chapter, id in [("10. ", NUMBER), ("5. ", ATTEND), (None, CLAIM)]:
        if chapter:
            page.locator(".tm-chapter > summary").get_by_text(chapter).first.tap()
        page.locator(f"[value='{id}']").tap()
    expect(page.locator("#share")).to_contain_text("The note has over 300 characters")
    page.get_by_label("A note").fill("Friday")
    expect(page.locator(".tm-set-total")).to_contain_text("3 questions, about")
    row = page.locator("li", has=page.locator(f"[value='{NUMBER}']"))
    row.get_by_text("Show the question").tap()
    expect(row).to_contain_text("each student’s own numbers")
    expect(row.locator(".tm-text")).to_be_visible()
    expect(page.locator(".tm-local")).to_contain_text("only on this computer")
    assert page.evaluate(SPILLING) == serious(page) == []

    made = Assignment.from_link(mine := link.inner_text())
    assert (made.title, made.note) == ("Week <i>5</i>", "Friday")
    assert made.exercises == (CLAIM, ATTEND, NUMBER)
    expect(page.locator("[data-copy=command]")).to_contain_text(f'--assignment "{mine}"')
    reload(page)
    expect(link).to_have_text(mine)

    page.get_by_text("Edit an old link, or").tap()
    for text, said in [(CODE[:-3], "cut short"), (CODE, "")]:
        page.get_by_label("A link that you made").fill(text)
        push(page, "Edit it")
        expect(page.locator(".tm-replacing [role=alert]")).to_contain_text(said)
    edited = Assignment.from_link(link.inner_text())
    assert (edited.id, {*edited.exercises}) == (HOMEWORK.id, {*IDS})
    push(page, "Undo")
    expect(link).to_have_text(mine)


def test_a_student_hands_in_every_attempt_and_is_shown_no_solution(visit, tmp_path):
    page = follow(visit("assignment", **PHONE), CODE[:-2])
    expect(page.locator(".tm-alarm")).to_contain_text("cut short")
    page.get_by_label("The assignment’s link").fill(HANDLED[5])
    push(page, "Open")
    expect(page.locator(".tm-set-title")).to_have_text(HOMEWORK.title)
    page.get_by_label("Your name or").tap()
    compose(page, "ㄱ", "기", "김")
    page.keyboard.insert_text("김민지")
    push(page, "Begin")

    answer(page, "one")
    expect(box(page, NUMBER)).to_contain_text("does not read as a number")
    box(page, NUMBER).evaluate(
        """async (box) => { for (let n = 1000; n < 1025; n++) {
            box.querySelector("input").value = n;
            await box.querySelector("form button").click();
        } }"""
    )
    answer(page, right("김민지"))
    expect(box(page, NUMBER).get_by_role("status")).to_have_text("✓ Right.")
    expect(box(page, NUMBER).get_by_role("textbox")).not_to_be_editable()
    for side in ("True", "False"):
        push(box(page, CLAIM), side)
        expect(box(page, CLAIM).get_by_role("status")).to_contain_text("Recorded.")
        assert box(page, CLAIM).get_attribute("data-verdict") is None
    box(page, FRESH[0]).get_by_role("textbox").fill("12")
    assert page.locator(".tm summary").all_inner_texts() == ["Hint"] * 4 + ["On a shared computer"]
    assert page.evaluate(SPILLING) == serious(page) == []

    path = saved(page, tmp_path)
    assert path.name == "5주차-b-HOME-b-김민지.json"
    expect(page.locator("[data-left]")).to_have_text(
        ["Not answered: 1 3", "Written, but not checked: 4"]
    )
    record = json.loads(path.read_bytes())
    assert HOMEWORK.to_json("김민지").items() <= record["assignment"].items()
    attempts = record["exercises"][NUMBER]["attempts"]
    assert [x["answer"] for x in attempts] == [*map(str, range(1000, 1025)), right("김민지")]
    assert {x["seed"] for x in attempts} == {HOMEWORK.seed("김민지", NUMBER)}
    assert page.evaluate("(key) => localStorage.getItem(key)", KEY) is None

    page.locator(".book-twin:visible").first.tap()
    expect(box(page, NUMBER).get_by_role("status")).to_have_text("✓ 맞았습니다.")
    expect(box(page, FRESH[0]).get_by_role("textbox")).to_have_value("12")


def test_tabs_students_and_assignments_share_only_what_they_should(visit, tmp_path):
    page = follow(visit("assignment"))
    begin(page, "Kim Minij")
    other = page.context.new_page()
    other.goto(page.url)
    push(other, "Go on as Kim Minij")
    answer(page, right("Kim Minij"))
    box(other, CHOICE).locator(f"[value='{find(CHOICE).answer}']").check()
    push(box(other, CHOICE), "Check")
    expect(box(page, CHOICE)).to_have_attribute("data-verdict", "right")

    push(page, "Correct the name")
    begin(page, "Kim Minji")
    expect(box(other, NUMBER)).to_contain_text("The numbers changed with the name")
    answer(other, right("Kim Minji"))
    expect(page.locator(".tm-remaining")).to_contain_text("2 of 5 done")
    kims = saved(page, tmp_path)
    assert json.loads(kims.read_bytes())["assignment"]["formerly"] == ["Kim Minij"]

    with page.expect_navigation():
        push(page, "Switch student")
    begin(page, "Lee")
    expect(page.locator(".tm-remaining")).to_contain_text("0 of 5 done")
    open_file(page, kims)
    expect(page.locator(".tm-alarm")).to_contain_text("is the work of Kim Minji")
    push(page, "Correct the name")
    begin(page, "kim minji")
    expect(page.locator(".tm-alarm")).to_contain_text("already has work under that name")

    follow(page, links.write(links.Content(b"abc", IDS, "Another")))
    open_file(page, kims)
    expect(page.locator(".tm-alarm")).to_contain_text("belongs to another assignment")
    begin(page, "Kim Minji")
    expect(page.locator(".tm-remaining")).to_contain_text("0 of 5 done")

    other.get_by_text("On a shared computer").click()
    push(other, "Remove my work from this browser")
    with other.expect_navigation():
        push(other, "Erase it")
    expect(other.locator(".tm-returning button")).to_have_text(["Go on as Lee"])
    assert "Minij" not in other.evaluate("JSON.stringify(localStorage)")


def test_code_is_checked_apart_from_the_chapters_and_a_files_is_not_run_unasked(visit, tmp_path):
    page = follow(visit("assignment"))
    stand_in(page.context)
    own = json.dumps(json.loads((TESTS / "progress-3.json").read_bytes()))
    page.evaluate("([key, text]) => localStorage.setItem(key, text)", [KEY, own])
    begin(page, "Kim")
    expect(box(page, ATTEND)).to_contain_text("in the book’s version: softmax")
    assert "NotImplementedError" in code(box(page, ATTEND))
    run(box(page, ATTEND), solution := find(ATTEND).shown().strip())
    expect(box(page, ATTEND)).to_have_attribute("data-verdict", "right")
    assert page.evaluate("(key) => localStorage.getItem(key)", KEY) == own
    notebook = nbformat.read(saved(page, tmp_path, "Work in Jupyter"), 4)
    nbformat.validate(notebook)
    assert f'{solution}\n\n\ncheck("{ATTEND}", attend)' in [cell.source for cell in notebook.cells]
    path = saved(page, tmp_path)

    page = visit("assignment")
    stand_in(page.context)
    open_file(page, path)
    expect(box(page, ATTEND)).to_contain_text("came from a saved file")
    assert code(box(page, ATTEND)) == solution and page.evaluate("window.asked") is None
    cells = nbformat.read(saved(page, tmp_path, "Work in Jupyter"), 4).cells
    assert [cell.cell_type for cell in cells if solution in cell.source] == ["raw"]
    push(box(page, ATTEND), "Run")
    finished(box(page, ATTEND))
    reload(page)
    expect(box(page, ATTEND)).to_have_attribute("data-verdict", "right")


@pytest.mark.parametrize("name", ["hand-in-1.json", "hand-in-1.ipynb"])
def test_released_work_opens_and_bad_files_are_refused(visit, tmp_path, name):
    page = visit("assignment", again=True)
    (cut := tmp_path / name).write_bytes((TESTS / name).read_bytes()[:-20])
    for path, said in [(cut, "is damaged"), (TESTS / "progress-2.json", "has no assignment")]:
        open_file(page, path)
        expect(page.locator(".tm-alarm")).to_contain_text(said)
    open_file(page, TESTS / name)
    expect(box(page, NUMBER)).to_have_attribute("data-verdict", "right")
    assert "softmax(" in code(box(page, ATTEND))


def test_importing_a_hand_in_does_not_make_the_readers_progress_an_assignment(visit):
    page = visit("progress", again=True)
    open_file(page, TESTS / "hand-in-1.json")
    expect(page.locator(".tm [role=status]")).to_contain_text("Answers in the file: 5")
    assert "assignment" not in json.loads(page.evaluate("(key) => localStorage.getItem(key)", KEY))


def test_work_can_be_handed_in_from_disk_with_storage_blocked(visit, built, tmp_path):
    page = visit("assignment", root=f"{built.as_uri()}/")
    page.add_init_script(
        """for (const name of ["localStorage", "sessionStorage"]) Object.defineProperty(
            window, name, { configurable: true, get() { throw new DOMException("No"); } })"""
    )
    begin(follow(page), "Kim")
    answer(page, right("Kim"))
    expect(box(page, NUMBER).get_by_role("alert")).to_contain_text("blocking the site’s storage")
    expect(box(page, ATTEND)).to_contain_text("Work in Jupyter")
    (attempt,) = json.loads(saved(page, tmp_path).read_bytes())["exercises"][NUMBER]["attempts"]
    assert attempt["verdict"] == "right"
