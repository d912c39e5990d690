"""What every stored chapter has to be. plugins/notebooks.py checks its outputs."""

import copy
import json
import re
import shutil

import nbformat
import pytest
from traitlets.utils.importstring import import_item

from transformer_math._chapters import declared, topics
from transformer_math._paths import PACKAGE, chapters
from transformer_math.errors import CommandError
from transformer_math.exercises.kinds import Code
from transformer_math.exercises.registry import CHAPTERS, EXERCISES, NUMBERS
from transformer_math.notebooks import binder
from transformer_math.notebooks.copies import copy_chapters
from transformer_math.notebooks.refresh import execute, refresh
from transformer_math.notebooks.stored import WIDGET_VIEW, pre_save_hook
from transformer_math.site.cells import NEEDS_JUPYTER, TAKES_A_MINUTE, TOO_HEAVY
from transformer_math.words import comments_in, language, speaking

#: nbval runs a cell with this tag, but does not compare its output: a training result or a timing.
VARIES = "nbval-ignore-output"


@pytest.fixture(params=chapters() + chapters("ko"), ids=lambda p: f"{p.parent.name}/{p.stem}")
def path(request):
    with speaking(request.param.parent.name):
        yield request.param


@pytest.fixture
def cells(path):
    return nbformat.read(path, as_version=4).cells


def code(cells):
    return [cell for cell in cells if cell.cell_type == "code"]


def shown_ids(cells):
    return [id for cell in code(cells) for id in re.findall(r'^exercise\("(.+)"\)', cell.source)]


def test_it_was_run_in_order_and_nothing_escapes_nbval(path, cells):
    # nbval passes a cell with no execution count without comparing anything.
    assert [cell.execution_count for cell in code(cells)] == list(range(1, len(code(cells)) + 1))
    assert all(cell.outputs for cell in code(cells)[1:])
    text = path.read_text(encoding="utf-8").replace(f'"{VARIES}"', "")
    for unwanted in ["nbval", WIDGET_VIEW, '"stderr"', '"output_type": "error"']:
        assert unwanted.lower() not in text.lower()


def test_a_cell_that_varies_asserts_what_the_prose_says_or_shows_a_figure(path, cells):
    for cell in code(cells):
        if VARIES in cell.metadata.get("tags", []):
            assert declared(path).training or declared(path).timings
            assert "\nassert " in cell.source or cell.source.isidentifier(), cell.id


def test_refresh_stores_the_outputs_and_nothing_else(tmp_path):
    """On a chapter's opening. nbval's run holds every cell of every chapter to the stored text."""
    stored = nbformat.read(chapters()[0], as_version=4)
    first_box = next(cell for cell in stored.cells if cell.source.startswith("exercise("))
    del stored.cells[stored.cells.index(first_box) + 1 :]
    assert {"stream", "execute_result"} <= {
        output.output_type for cell in code(stored.cells) for output in cell.outputs
    }
    cleared = copy.deepcopy(stored)
    del cleared.metadata["language_info"]
    for cell in code(cleared.cells):
        cell.outputs, cell.execution_count = [], None
    nbformat.write(cleared, tmp_path / "opening.ipynb")
    assert nbformat.writes(execute(tmp_path / "opening.ipynb")) == nbformat.writes(stored)


def test_it_names_no_version_of_python(path):
    assert nbformat.read(path, 4).metadata.language_info == {
        "name": "python",
        "pygments_lexer": "ipython3",
    }


@pytest.mark.every_topic
def test_each_chapter_declares_its_own_topic():
    assert [chapter.number for chapter in topics().values()] == [*CHAPTERS]
    for topic, chapter in topics().items():
        assert {exercise.id.partition(".")[0] for exercise in CHAPTERS[chapter.number]} == {topic}


@pytest.mark.parametrize(("key", "problem"), [("topic", "missing"), ("download", "unexpected")])
def test_a_slip_in_a_chapters_declaration_is_named(tmp_path, key, problem):
    notebook = nbformat.read(chapters()[0], 4)
    if notebook.metadata.course.pop(key, None) is None:
        notebook.metadata.course[key] = []
    (tmp_path / "en").mkdir()
    nbformat.write(notebook, path := tmp_path / "en" / chapters()[0].name)
    with pytest.raises(CommandError, match=f"{path.name} .*{problem} .*'{key}'"):
        declared(path)


def test_exercises_stand_in_their_numbered_order_with_their_stubs(path, cells):
    numbered = CHAPTERS[declared(path).number]
    assert [EXERCISES[id] for id in shown_ids(cells) if EXERCISES[id] in numbered] == [*numbered]
    sources = [cell.source for cell in cells]
    for exercise in numbered:
        if isinstance(exercise, Code):
            stub = sources[sources.index(f'exercise("{exercise.id}")') + 1]
            start = comments_in(language(), exercise.stub)
            assert stub == f'{start}\n\ncheck("{exercise.id}", {exercise.name})'
    assert sum(source.startswith("labs.") for source in sources) == 1


def test_a_module_that_an_exercise_offers_is_imported(path, cells):
    prompts = " ".join(exercise.words["prompt"] for exercise in CHAPTERS[declared(path).number])
    offered = set(re.findall(r"`(\w+)\.\w+", prompts)) & {p.stem for p in PACKAGE.glob("*.py")}
    line = re.search(r"from transformer_math import (\([^)]*\)|.*)", code(cells)[0].source)[1]
    assert offered <= set(re.findall(r"\w+", line))


def test_the_solutions_work_when_they_are_pasted_into_the_notebook(path, cells):
    names = {}
    exec(code(cells)[0].source, names)
    for exercise in CHAPTERS[declared(path).number]:
        if isinstance(exercise, Code):
            exec(exercise.shown(), names)
            assert names["check"](exercise.id, names[exercise.name]).passed, exercise.id


@pytest.mark.parametrize("edition", [chapters(), chapters("ko")], ids=["en", "ko"])
@pytest.mark.every_topic
def test_each_term_of_the_glossary_is_linked_once_from_the_chapter_that_it_names(edition):
    glossary = (edition[0].parent / "glossary.md").read_text(encoding="utf-8")
    entries = re.findall(r"^### (.+)\n\n.+\]\(([\w-]+\.ipynb)", glossary, re.M)
    links = [
        (term, path.name)
        for path in edition
        for term in re.findall(r"\(glossary\.md#(.+?)\)", path.read_text(encoding="utf-8"))
    ]
    assert len(entries) == glossary.count("### ")
    assert sorted(links) == sorted((term.replace(" ", "-"), name) for term, name in entries)


def test_the_back_pages_keep_up_with_the_chapters(path, cells):
    teachers, sources = (
        (path.parent / f"{n}.md").read_text("utf-8") for n in ("teachers", "sources")
    )
    minutes = nbformat.read(path, 4).metadata.course.minutes
    hours, numbered, claim, credit = {
        "en": (" takes {:g} hours", "Exercise {}", "A claim", "**Sources.**"),
        "ko": (": {:g}시간", "연습문제 {}", "그럴듯한 주장", "**출처.**"),
    }[language()]
    assert f"({path.name})**{hours.format(minutes / 60)}" in teachers
    shown = re.findall(rf'"{path.stem}\.html#(?!sitting-)(.+?)">(.+?)<', teachers)
    assert len(shown) == 3
    for id, label in shown:
        assert id in shown_ids(cells)
        assert label == (numbered.format(NUMBERS[id]) if id in NUMBERS else claim)
    credits = cells[-1].source.partition(credit)[2]
    assert all(link in sources for link in re.findall(r"\(https.+?\)", credits))


def test_every_figure_and_box_knows_its_language(path, cells):
    shown = [o.get("data", {}).get("text/html", "") for cell in code(cells) for o in cell.outputs]
    states = [json.loads(state) for state in re.findall(r'json">(.*?)</script>', "".join(shown))]
    assert {state["_fixed"]["words"]["code"] for state in states} == {path.parent.name}


@pytest.mark.every_topic
def test_every_exercise_and_claim_is_shown_once():
    shown = [id for path in chapters() for id in shown_ids(nbformat.read(path, 4).cells)]
    assert sorted(shown) == sorted(EXERCISES)


def test_cells_that_only_summon_something_are_hidden_on_the_site(cells):
    for cell in code(cells):
        summons = cell.source.startswith(("figures.", "exercise(", "labs."))
        summons |= cell.source.isidentifier()
        expected = ["remove-input"] if summons else ["remove-cell"] * ("check(" in cell.source)
        others = {VARIES} if expected else {VARIES, NEEDS_JUPYTER, TAKES_A_MINUTE, TOO_HEAVY}
        tags = [tag for tag in cell.metadata.get("tags", []) if tag not in others]
        assert tags == expected, cell.id


def test_a_decimal_in_the_prose_is_shown_by_a_cell_nearby(cells):
    for at, cell in enumerate(cells):
        if cell.cell_type == "markdown":
            nearby = code(cells[max(0, at - 5) : at + 4])
            text = " ".join(
                c.source + " " + "".join(o.get("text", "") for o in c.outputs) for c in nearby
            )
            shown = [float(x) for x in re.findall(r"\d+\.\d+", text)]
            prose = re.sub(r"\]\(.*?\)|\\begin\{pmatrix\}.*?\\end", "", cell.source, flags=re.S)
            for quoted, places in re.findall(r"(\d+\.(\d{3,}))", prose):
                assert float(quoted) in [round(x, len(places)) for x in shown], (cell.id, quoted)


def test_prose_is_markdown_that_jupyterlab_can_show(cells):
    for cell in cells:
        if cell.cell_type == "markdown":
            assert not re.search(r"```\{|:::|<summary>[^<]*\$|\bsimply\b", cell.source), cell.id


def test_binder_gets_a_notice_and_the_save_hook(tmp_path):
    book = shutil.copytree(chapters()[0].parents[1], tmp_path / "book")
    config = tmp_path / "jupyter_server_config.json"
    config.write_text('{"ServerApp": {"port": 1}}')
    for _ in range(2):
        binder.prepare(book, tmp_path)
    for path in chapters() + chapters("ko"):
        notice, *rest = nbformat.read(book / path.parent.name / path.name, 4).cells
        assert "File → Download" in notice.source
        assert ("보관하려면" in notice.source) == (path.parent.name == "ko")
        assert rest == nbformat.read(path, 4).cells
    settings = json.loads(config.read_text())
    assert settings["ServerApp"] == {"port": 1}
    assert import_item(settings["FileContentsManager"]["pre_save_hook"]) is pre_save_hook


def test_bad_folders_and_chapters_are_explained(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(CommandError, match="Cannot put the notebooks"):
        copy_chapters(tmp_path / "file")
    with pytest.raises(CommandError, match="own sources"):
        copy_chapters(chapters()[0].parent)
    with pytest.raises(CommandError, match="No chapter matches '99'"):
        refresh("99")
