"""A chapter's notebook, downloaded with the reader's work in it."""

import json

import nbformat
from nbclient import NotebookClient

from transformer_math._chapters import notebook_of
from transformer_math.report import hand_ins

from .driving import address
from .test_progress import KEY, VERSION_3

BAR = ".book-bar"
KEEP = """async (texts) => {
    const live = document.querySelector("script[src*='mount.js']").src;
    const { keep } = await import(new URL("live/exercise/code.js", live));
    for (const [name, text] of Object.entries(texts))
        keep(name.includes("/") ? { cell: name } : { exercise: name }, text);
}"""
LOG_SOFTMAX = """def log_softmax(z):
    z = z - z.max(axis=-1, keepdims=True)
    return z - np.log(np.exp(z).sum(axis=-1, keepdims=True))"""
SOFTMAX = "def softmax(x):\n    return np.exp(log_softmax(x))\n"
ATTEND = """def attend(q, k, v, mask):
    weights = softmax(np.where(mask, q @ k.T, -np.inf))  # no cosine here
    return weights @ v, weights"""
ANSWERS = {
    "vectors.cosine": "def cosine(a, b): ...\nraise SystemExit",
    "probability.log_softmax": LOG_SOFTMAX,
    "attention.softmax": SOFTMAX,
    "attention.attend": ATTEND,
}


def downloaded(page):
    with page.expect_download() as download:
        page.locator(f"{BAR} [download]").click()
    return download.value


def cells_of(download):
    notebook = json.loads(download.path().read_bytes())
    nbformat.validate(notebook)
    return {cell.id: cell for cell in nbformat.read(download.path(), 4).cells}


def test_the_notebook_has_the_readers_work_and_runs_none_that_was_imported(visit, built, tmp_path):
    page, path = visit("attention", only=BAR), notebook_of("attention")
    loaded = "performance.getEntriesByType('resource').some((x) => x.name.includes('notebook.js'))"
    assert not page.evaluate(loaded)
    plain = (built / "_sources/book/en" / path.name).read_bytes()
    assert downloaded(page).path().read_bytes() == plain and page.evaluate(loaded)

    page.evaluate(f"(text) => localStorage['{KEY}'] = text", VERSION_3.read_text("utf-8"))
    page.evaluate(KEEP, ANSWERS | {"attention/cost": "print('내 것')", "attention/gone": "1 / 0"})
    download = downloaded(page)
    assert download.suggested_filename == path.name
    cells, book = cells_of(download), {c.id: c for c in nbformat.reads(plain, 4).cells}
    changed = {id for id in book if cells[id] != book[id]}
    assert changed == {"answer-softmax", "answer-attend", "cost", "lead-cell"}
    assert not any(cells[id].outputs or cells[id].execution_count for id in changed)
    assert cells["answer-softmax"].source == f'{SOFTMAX}\n\ncheck("attention.softmax", softmax)'
    added = [(c.cell_type, c.source) for id, c in cells.items() if id not in book]
    saved = json.loads(VERSION_3.read_bytes())["exercises"]
    assert [cell for cell in added if cell[0] != "markdown"] == [
        ("code", LOG_SOFTMAX),
        ("raw", saved["attention.softmax"]["code"]["text"]),
        ("raw", saved["attention.softmax"]["code"]["others"][0]["text"]),
        ("raw", saved["attention.split_heads"]["code"]["text"]),
        ("raw", "1 / 0"),
    ]

    handed_in = hand_ins.read(download.path().rename(tmp_path / path.name).read_bytes())
    assert (handed_in.name, handed_in.problems) == ("김민지", [])
    assert [attempt[:4] for attempt in handed_in.attempts] == [
        ("attention.softmax", False, ("overflow",), True),
        ("attention.softmax", True, (), True),
        ("attention.causal_mask", True, (), False),
    ]

    notebook = nbformat.read(tmp_path / path.name, 4)
    del notebook.metadata[KEY]
    notebook.cells = [c for c in notebook.cells if "remove-input" not in c.metadata.get("tags", [])]
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    nbformat.write(notebook, ran := tmp_path / "ran.ipynb")
    assert [attempt[:3] for attempt in hand_ins.read(ran.read_bytes()).attempts] == [
        ("attention.softmax", True, ()),
        ("attention.attend", False, ("no-scale",)),
    ]
    assert next(c for c in notebook.cells if c.id == "cost").outputs[0].text == "내 것\n"


def test_an_answer_from_another_chapter_brings_what_it_calls_in_either_edition(visit):
    page = visit("notation", only=BAR)
    attend = ATTEND.replace("mask, q", "mask & attention.causal_mask(len(q), len(k)), q")
    page.evaluate(KEEP, ANSWERS | {"attention.attend": attend})
    page.goto(page.url.replace(f"en/{address('notation')}", f"ko/{address('pretrained')}"))
    page.wait_for_selector("html[data-live=ready]")
    cells = cells_of(downloaded(page))
    assert cells["answer-attend"].source == f'{attend}\n\n\ncheck("attention.attend", attend)'
    after = list(cells.values())[list(cells).index("imports") + 1 :]
    assert "앞 장" in after[0].source
    wanted = ["from transformer_math import attention", LOG_SOFTMAX, SOFTMAX]
    assert [cell.source for cell in after[1:] if cell.id.startswith("from-the-page")] == wanted

    page.evaluate("window.fetch = async () => ({ ok: false }); 0")
    with page.expect_event("dialog") as dialog:
        page.locator(f"{BAR} [download]").evaluate("(link) => setTimeout(() => link.click())")
    assert "다시 시도" in dialog.value.message
    dialog.value.dismiss()
