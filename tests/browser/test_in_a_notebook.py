"""In real JupyterLab: saving from within a widget, and figures whose kernel has gone."""

from functools import partial

import nbformat
import pytest
from playwright.sync_api import expect

from tools.browser import jupyterlab
from transformer_math.exercises.fresh import asked
from transformer_math.exercises.registry import find

from .driving import UNPAINTED
from .test_again import expect_the_prompt

#: A figure that takes the reader's text, as it does when given a model. Python never answers it.
ASKING = """asking = pretrained.NextToken()
asking._answer = {"text": "", "found": {}}
asking"""
CELLS = {
    "imports": """from transformer_math.widgets import exercise, pretrained, vectors
from transformer_math.widgets.labs import find_the_words""",
    "box": "exercise('attention.spread')",
    "again": "exercise('fast.new-total')",
    "figure": "vectors.Angle()",
    "lab": "find_the_words(None)",
    "asking": ASKING,
}
#: What a Korean layout sends for Ctrl+S, and what it sends while its input method is at work.
KOREAN = [
    {"key": "ㄴ", "windowsVirtualKeyCode": 83},
    {"key": "Process", "windowsVirtualKeyCode": 229},
]


@pytest.fixture(scope="module")
def notebook(browser, tmp_path_factory):
    with jupyterlab(tmp_path_factory.mktemp("lab")) as lab, browser.new_context() as context:
        cells = [nbformat.v4.new_code_cell(source, id=id) for id, source in CELLS.items()]
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        nbformat.write(
            nbformat.v4.new_notebook(cells=cells, metadata=kernel), lab.folder / "a.ipynb"
        )
        context.add_init_script(UNPAINTED)
        lab.open(page := context.new_page(), "a.ipynb")
        page.set_default_timeout(60_000)
        lab.command(page, "notebook:run-all-cells")
        yield lab, page


def output(notebook, id):
    lab, page = notebook
    lab.go_to(page, id)
    return page.locator(".jp-Cell.jp-mod-active .jp-OutputArea")


def test_the_key_that_saves_gets_through_and_no_other(notebook):
    lab, page = notebook
    keyboard, model = page.context.new_cdp_session(page), f"{lab.NOTEBOOK}.context.model"
    accelerator = 4 if "Mac" in page.evaluate("navigator.platform") else 2
    controls = {"box": "input", "figure": ".tm-handle", "lab": "[role=slider]"}
    for id, selector in controls.items():
        output(notebook, id).locator(selector).first.focus()
        for key in [{"key": "s", "windowsVirtualKeyCode": 83}, *KOREAN]:
            mark = f"saved-from-{id}-{ord(key['key'][0])}"
            page.evaluate(f"(mark) => {model}.setMetadata('mark', mark)", mark)
            for _ in range(200):  # JupyterLab ignores the key while the last save is under way
                event = {"type": "rawKeyDown", "code": "KeyS", "modifiers": accelerator}
                keyboard.send("Input.dispatchKeyEvent", event | key)
                page.wait_for_timeout(150)
                if is_saved := mark.encode() in (lab.folder / "a.ipynb").read_bytes():
                    break
            assert is_saved, mark
        page.keyboard.type("ddab")
        assert len(lab.cells(page)) == len(CELLS), id
    numbers = output(notebook, "lab").locator(".widget-readout")
    assert numbers.evaluate_all("(all) => all.map((n) => n.isContentEditable)") == [False, False]


def test_the_kernel_sends_new_numbers_and_the_notebook_keeps_their_seed(notebook):
    lab, page = notebook
    box = output(notebook, "again").locator("[data-exercise].tm")
    box.get_by_role("button", name="Ask again").click()
    expect(box.locator(".tm-kicker")).to_contain_text("with new numbers")
    box.get_by_role("textbox").fill("1.271")  # the answer with the book's numbers
    box.get_by_role("textbox").press("Enter")
    expect(box).to_have_attribute("data-verdict", "wrong")
    record = page.evaluate(f"{lab.NOTEBOOK}.context.model.getMetadata('transformer-math-progress')")
    (attempt,) = record["exercises"]["fast.new-total"]["attempts"]
    again = asked(find("fast.new-total"), attempt["seed"])
    expect_the_prompt(box, again)
    box.get_by_role("textbox").fill(again.closed_form)
    box.get_by_role("textbox").press("Enter")
    expect(box).to_have_attribute("data-verdict", "right")


def test_a_figure_says_when_no_kernel_will_answer(notebook):
    lab, page = notebook
    session = f"{lab.NOTEBOOK}.sessionContext"

    def ask(text):
        root = output(notebook, "asking")
        root.get_by_label("Your own").fill(text)
        root.get_by_label("Your own").press("Enter")
        return partial(expect(root.get_by_role("alert")).to_contain_text, timeout=60_000)

    ask("a" * 201)("201 characters")
    says = ask("one")
    says("The model is working")
    page.evaluate(f"{session}.restartKernel()")
    says("is gone")
    lab.wait(page)
    ask("two")("is gone")
    page.evaluate(f"{session}.shutdown()")
    ask("three")("is gone")
