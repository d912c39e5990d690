"""Real JupyterLab, started by the learner's own command. Run All is in workbench.py."""

import json
import shutil
import sys

import nbformat
import pytest
from playwright.sync_api import expect

from tools.browser import jupyterlab
from transformer_math._chapters import notebook_of
from transformer_math._paths import chapters
from transformer_math.exercises.registry import find
from transformer_math.notebooks import copies, hub
from transformer_math.notebooks.stored import WIDGET_VIEW
from transformer_math.report import hand_ins

from . import test_assignments as homework
from .driving import UNPAINTED, push
from .test_progress import KEY, NUMBER, VERSION_1
from .workbench import VIEWPORT, close_notebook, keep_cells, open_here, output, read_back


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with jupyterlab(tmp_path_factory.mktemp("lab")) as running:
        yield running


@pytest.fixture(scope="module")
def window(browser):
    with browser.new_context(viewport=VIEWPORT) as context:
        context.add_init_script(UNPAINTED)
        yield context.new_page()


@pytest.fixture
def page(lab, window):
    yield window
    close_notebook(lab, window)
    remembered(lab).unlink(missing_ok=True)  # or the next learner would have this one's name


def remembered(lab):
    return lab.folder.parent / "config" / "transformer-math" / "name.json"


@pytest.fixture
def stranger(browser):
    """A page that has not been to the server before."""
    with browser.new_context(viewport=VIEWPORT) as context:
        context.add_init_script(UNPAINTED)
        yield context.new_page()


def open_cells(lab, page, topic, *ids):
    """Open the learner's copy of a chapter, with only its imports and these cells."""
    copy = shutil.copy(notebook_of(topic), lab.folder)
    keep_cells(copy, "imports", *ids)
    open_here(lab, page, notebook_of(topic).name)
    lab.run(page, "imports")


def handed_in(path):
    return {attempt[:4] for attempt in hand_ins.read(path.read_bytes()).attempts}


def test_a_notebook_that_was_only_opened_and_saved_counts_as_untouched(lab, page):
    path = chapters()[0]
    open_here(lab, page, path.name)
    page.evaluate(f"{lab.NOTEBOOK}.context.save()")
    saved = (lab.folder / path.name).read_bytes()
    assert saved != path.read_bytes()
    assert copies._fingerprint(saved) == copies._fingerprint(path.read_bytes())


@pytest.mark.topic("pretrained")
def test_a_real_model_takes_the_readers_own_text(lab, page, hub):
    open_cells(lab, page, "pretrained", "load", "fig-next-token", "fig-heads", "fig-journeys")

    def ask(text):
        output(page).get_by_label("Your own").fill(text)
        output(page).get_by_label("Your own").press("Enter")

    lab.run(page, "fig-next-token", "figures.NextToken(text='Not recorded')")
    expect(output(page)).to_contain_text("has no model to run")
    lab.run(page, "load")
    lab.run(page, "fig-next-token", "figures.NextToken(gpt)")
    ask("<b>one, two, three,")
    expect(output(page).locator("tbody th").first).to_have_text("▁four")
    expect(output(page).get_by_role("combobox")).to_have_value("<b>one, two, three,")
    ask("a " * 40)
    expect(output(page).get_by_role("alert")).to_contain_text("has room for 24")

    lab.run(page, "fig-heads")
    ask("Birds of a feather")
    expect(output(page).locator(".tm-readout")).to_contain_text("“feather”")
    lab.run(page, "fig-journeys")
    ask("brother - man + woman")
    expect(output(page).locator(".tm-readout")).to_contain_text("sister")
    ask("Dursley - man + woman")
    expect(output(page).get_by_role("alert")).to_contain_text("no single token for “Dursley”")


def test_an_assignment_goes_on_in_a_notebook_which_is_then_the_one_file(lab, page, visit):
    site = homework.follow(visit("assignment", again=True))
    homework.begin(site, "Lee Jiho")
    homework.answer(site, "7", homework.FRESH[0])
    path = homework.saved(site, lab.folder, "Work in Jupyter")
    open_here(lab, page, path.name)
    lab.command(page, "notebook:run-all-cells")
    lab.go_to(page, "question-4")
    expect(output(page).get_by_role("textbox")).to_have_value("7")

    lab.run(page, "imports", dict(lab.cells(page))["imports"].replace("Lee Jiho", "이지호"))
    lab.go_to(page, "question-4")
    expect(output(page)).to_contain_text("The name has changed")
    lab.command(page, "notebook:run-all-cells")
    for position, id in enumerate(homework.FRESH, start=4):
        lab.go_to(page, f"question-{position}")
        homework.answer(page, homework.right("이지호", id), id)
        expect(output(page).get_by_role("status")).to_have_text("✓ Right.")
    lab.go_to(page, "question-2")
    push(output(page), "False")
    attend = find(homework.ATTEND)
    for source in (attend.shown(attend.slips[0]), attend.shown()):
        lab.run(page, "answer-3", f'{source}\n\ncheck("{attend.id}", attend)')
    lab.go_to(page, "remaining")
    expect(output(page).locator(".tm-remaining")).to_have_text("4 of 5 done.Not answered: 1")

    page.evaluate(f"{lab.NOTEBOOK}.context.save()")
    record = nbformat.read(path, 4).metadata[KEY]
    assert (record.name, record.assignment.student) == ("이지호", "이지호")
    assert record.assignment.formerly == ["Lee Jiho"]
    assert [x.verdict for x in record.exercises[attend.id].attempts] == ["wrong", "right"]


def test_a_hubs_button_opens_a_copy_of_what_was_pulled(lab, stranger):
    path = chapters()[1]
    pulled = shutil.copytree(path.parent, lab.folder / "course" / "book" / "en") / path.name
    mine = lab.folder / "my-notebooks" / path.name
    link = f"{lab.address}/{hub.ROUTE}/course/book/en/{path.name}"
    assert "login" in stranger.request.get(link).url and not mine.exists()
    link += f"?token={lab.token}"
    assert stranger.request.get(link).url.endswith(f"lab/tree/my-notebooks/{path.name}")

    mine.write_bytes(answered := mine.read_bytes().replace(b"raise NotImplementedError", b"pass"))
    pulled.write_bytes(pulled.read_bytes().replace(b"# 2. ", b"# 2. New "))
    assert stranger.request.get(link).ok and mine.read_bytes() == answered
    assert mine.with_stem(f"{path.stem}-new").read_bytes() == pulled.read_bytes()
    assert stranger.request.get(link.replace("/course/", "/absent/")).status == 404


def test_a_hubs_korean_button_leaves_the_english_copy_alone(lab, stranger):
    path = chapters("ko")[0]
    shutil.copytree(path.parent, lab.folder / "korean" / "book" / "ko")
    link = f"{lab.address}/{hub.ROUTE}/korean/book/ko/{path.name}?token={lab.token}"
    assert stranger.request.get(link).url.endswith(f"lab/tree/my-notebooks/ko/{path.name}")
    assert (lab.folder / "my-notebooks" / "ko" / path.name).read_bytes() == path.read_bytes()


def test_a_korean_system_opens_the_korean_edition_beside_earlier_work(stranger, tmp_path):
    page = stranger
    folder, name = tmp_path / "notebooks", notebook_of("attention").name
    folder.mkdir()
    (folder / name).write_text("my English work")
    start = [sys.executable, "-m", "transformer_math.cli", "lab", str(folder)]
    korean = {"LC_ALL": "", "LC_MESSAGES": "ko_KR.UTF-8", "LANGUAGE": ""}
    with jupyterlab(tmp_path, start, **korean) as lab:
        assert page.request.get(f"{lab.address}/?token={lab.token}").url.count("lab/tree/ko")
        keep_cells(
            folder / "ko" / name, "opening", "imports", "fig-pronoun", "answer-attend", "lab"
        )
        lab.open(page, f"ko/{name}")
        lab.command(page, "notebook:run-all-cells")
        lab.go_to(page, "fig-pronoun")
        expect(output(page).get_by_role("button", name="초기화")).to_be_visible()
        expect(page.locator(".jp-RenderedMarkdown").first).to_have_css("word-break", "keep-all")
        lab.go_to(page, "lab")
        expect(output(page)).to_contain_text("책에 실린 attend")
        lab.run(page, "answer-attend", "check('attention.attend', lambda *_: None)")
        expect(output(page)).to_contain_text("None을 반환했습니다")
        lab.command(page, "docmanager:save")
    assert (folder / name).read_text() == "my English work"
    assert handed_in(folder / "ko" / name) == {("attention.attend", False, ("no-return",), True)}


def test_settings_travel_both_ways_and_keys_stay_in_the_figure(lab, page):
    open_cells(lab, page, "positional", "fig-dials")
    lab.run(page, "fig-dials", "dials = figures.Dials()\ndials")
    figure = page.locator("[data-figure=dials].tm")
    count = len(lab.cells(page))
    slider = figure.get_by_role("slider", name="Frequency ω₀")
    slider.fill("16")
    for key in "dd":
        slider.press(key)
    assert len(lab.cells(page)) == count
    expect(read_back(lab, page, "round(np.pi / dials.frequencies[0], 6)")).to_contain_text("is 3.0")
    lab.run(page, "imports", "dials.position = 11")
    lab.go_to(page, "fig-dials")
    expect(figure).to_contain_text("Position 11 has")


def test_typing_into_a_figure_reaches_python_and_not_the_notebook(lab, page):
    open_cells(lab, page, "probability", "fig-ngrams")
    lab.run(page, "fig-ngrams", "counted = figures.NGrams(text='')\ncounted")
    box = page.locator("[data-figure=ngrams].tm textarea")
    count = len(lab.cells(page))
    box.press_sequentially("add <b>a</b>\n나는 $x$")
    assert len(lab.cells(page)) == count
    expect(read_back(lab, page, "repr(counted.text)")).to_contain_text(r"'add <b>a</b>\n나는 $x$'")


def test_a_learner_writes_attention_and_finds_it_there_tomorrow(lab, page):
    name, attend = notebook_of("attention").name, find("attention.attend")
    open_cells(lab, page, "attention", "ex-spread", "answer-attend", "fig-masks", "lab")

    lab.run(page, "ex-spread", "box = exercise('attention.spread')\nbox")
    output(page).get_by_role("textbox").press_sequentially("4096")
    output(page).get_by_role("textbox").press("Enter")
    expect(output(page).locator("[data-exercise]")).to_have_attribute("data-verdict", "wrong")
    expect(read_back(lab, page, "box.mistake")).to_contain_text("is variance")

    lab.run(page, "ex-spread")  # running the cell again keeps the answer
    expect(output(page).get_by_role("textbox")).to_have_value("4096")

    def write(source):
        helper = "softmax = probability.softmax\n"
        lab.run(page, "answer-attend", f'{helper}{source}\ncheck("attention.attend", attend)')
        return output(page).locator("[data-exercise='attention.attend']")

    expect(write(attend.source().replace(" / np.sqrt(d_k)", ""))).to_contain_text("unscaled")
    expect(write(attend.source().replace("k.T", "kk.T"))).to_contain_text(
        "Line 4 of your code, scores"
    )
    expect(write(attend.source())).to_have_attribute("data-verdict", "right")
    lab.run(page, "lab")
    expect(output(page)).to_contain_text("Running on your attend")
    lab.run(page, "fig-masks")
    expect(output(page).locator(".tm-readout")).to_be_visible()

    lab.command(page, "docmanager:save")
    saved = (lab.folder / name).read_text(encoding="utf-8")
    assert "softmax = probability.softmax" in saved
    assert WIDGET_VIEW not in saved
    assert handed_in(lab.folder / name) == {
        ("attention.attend", False, ("no-scale",), True),
        ("attention.attend", False, ("undefined-name",), True),
        ("attention.attend", True, (), True),
        ("attention.spread", False, ("variance",), False),
    }
    page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
    lab.open(page, name)
    for id, shown in [
        ("fig-masks", "run this cell to bring it to life"),
        ("answer-attend", "Right"),
    ]:
        lab.go_to(page, id)
        expect(output(page)).to_contain_text(shown)
    lab.go_to(page, "lab")
    expect(output(page).locator("img")).to_be_visible()
    assert "model not found" not in page.content()


def write_notebook(path, cells, outputs=(), **metadata):
    shared = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    cells = [shared | {"id": id, "source": source} for id, source in cells.items()]
    cells[-1]["outputs"] = outputs
    metadata["kernelspec"] = {"name": "python3", "display_name": "Python 3"}
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    path.write_text(json.dumps(notebook))


def test_a_notebook_keeps_code_verdicts_and_the_name_without_its_outputs(lab, page):
    cosine = find("vectors.cosine")
    slip = cosine.slips[0]
    cells = {
        "imports": "import numpy as np\nfrom transformer_math.exercises import check\n"
        "from transformer_math.widgets import exercise",
        "wrong": f"{cosine.source(slip)}\ncheck('{cosine.id}', cosine)\nx = 1",
        "right": f"{cosine.source()}\ncheck('{cosine.id}', cosine)",
        "box": "exercise('fast.new-total')",
    }
    html = '<div data-exercise="fast.absorb" data-verdict="wrong" data-mistake="grown">✗</div>'
    result = nbformat.v4.new_output("execute_result", {"text/html": html})
    version_1 = {KEY: json.loads(VERSION_1.read_bytes())}
    write_notebook(lab.folder / "old.ipynb", cells, [result], **version_1)
    write_notebook(lab.folder / "next.ipynb", cells)
    record = f"{lab.NOTEBOOK}.model.getMetadata('{KEY}')"

    open_here(lab, page, "old.ipynb")
    for id in ("imports", "wrong", "right"):  # no widget has been shown
        lab.run(page, id)
    page.wait_for_function(f"{record}.exercises['{cosine.id}']?.attempts.length === 2")
    lab.run(page, "box")
    expect(output(page).get_by_role("textbox")).to_have_value("1.271")
    output(page).get_by_text("Your name").click()
    output(page).get_by_label("For a teacher").press_sequentially("Kim <민지>")
    expect(output(page)).to_contain_text("Name: Kim <민지>")
    for _ in range(300):  # a busy kernel gets the last letter late, and is about to be restarted
        if remembered(lab).exists() and b">" in remembered(lab).read_bytes():
            break
        page.wait_for_timeout(100)

    lab.command(page, "notebook:clear-all-cell-outputs")
    page.evaluate(f"{lab.NOTEBOOK}.sessionContext.restartKernel()")
    lab.wait(page)
    for id in ("imports", "wrong", "right"):
        lab.run(page, id)
    lab.run(page, "box", "check('attention.attend', lambda *_: 0)")
    page.wait_for_function(f"{record}.exercises['attention.attend']")
    lab.command(page, "notebook:clear-all-cell-outputs")
    lab.command(page, "docmanager:save")
    saved = json.loads((lab.folder / "old.ipynb").read_bytes())["metadata"][KEY]
    attempts = saved["exercises"][cosine.id]["attempts"]
    assert [(x["verdict"], x["mistakes"]) for x in attempts] == [
        ("wrong", [slip.name]),
        ("right", []),
    ]
    assert saved["exercises"][NUMBER.id]["attempts"][0]["mistakes"] == ["grown"]
    assert ("fast.absorb", False, ("grown",), True) in handed_in(lab.folder / "old.ipynb")
    assert (saved["version"], saved["name"]) == (2, "Kim <민지>")

    lab.open(page, "next.ipynb")
    page.evaluate("localStorage.clear()")
    lab.run(page, "imports")
    lab.run(page, "box")
    expect(output(page)).to_contain_text("Name: Kim <민지>")
    page.evaluate(f"{lab.NOTEBOOK}.model.setMetadata('{KEY}', {{ ...{record}, version: 99 }})")
    output(page).get_by_label("Your answer").fill("3")
    output(page).get_by_role("button", name="Check").click()
    expect(output(page).get_by_role("alert")).to_contain_text("newer version")


@pytest.mark.topic("quicker")
def test_a_link_in_a_figure_opens_the_chapter_beside_it_at_its_section(lab, page):
    folder = lab.folder / "ko"
    folder.mkdir(exist_ok=True)
    source, target = (notebook_of(topic, "ko") for topic in ("quicker", "attention"))
    keep_cells(shutil.copy(source, folder), "imports", "fig-journey")
    notebook = nbformat.read(target, 4)
    headings = [line for c in notebook.cells for line in c.source.split("\n") if line[:3] == "## "]
    notebook.cells = list(map(nbformat.v4.new_markdown_cell, headings))
    nbformat.write(notebook, folder / target.name)

    open_here(lab, page, f"ko/{source.name}")
    lab.run(page, "imports")
    lab.run(page, "fig-journey")
    output(page).get_by_role("link", name="쿼리, 키, 밸류").click()
    active = f"{lab.NOTEBOOK}?.content?.activeCell?.model.sharedModel.getSource()"
    page.wait_for_function(f"{active} === '## 쿼리, 키, 밸류'")
    assert page.evaluate(f"{lab.NOTEBOOK}.context.path") == f"ko/{target.name}"
    close_notebook(lab, page)
    open_here(lab, page, f"ko/{source.name}")  # so that it is closed too
