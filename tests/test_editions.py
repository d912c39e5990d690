"""What holds the Korean edition to the English one, and that each guard notices a fault."""

import re
import shutil

import nbformat
import pytest

from tools.editions.agreement import disagreements
from tools.editions.passages import LIBRARY, passages
from tools.editions.revisits import RECORD, revisited, stale
from transformer_math._chapters import notebook_of
from transformer_math._paths import course_root
from transformer_math.errors import CommandError
from transformer_math.notebooks.twins import take_code, without_comments

FIGURES = "widgets/attention/en.toml"
FIVE = notebook_of("attention").name


@pytest.mark.every_topic
def test_the_editions_agree():
    assert list(disagreements(course_root())) == []


@pytest.mark.every_topic
def test_no_english_has_changed_since_its_korean_was_revisited():
    names = stale(course_root())
    assert not names, (
        f"Revisit the Korean, then: python run.py editions --revisited {' '.join(names)}"
    )


@pytest.fixture
def root(tmp_path):
    """A course of one chapter, one page and one catalogue."""
    files = ["README.md", RECORD, f"book/ko/{RECORD}", (LIBRARY / FIGURES).with_name(RECORD)]
    for language in ("en", "ko"):
        files += [f"book/{language}/{FIVE}", f"book/{language}/routes.md"]
        files += [LIBRARY / FIGURES.replace("en.toml", f"{language}.toml")]
    for name in files:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(course_root() / name, tmp_path / name)
    return tmp_path


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


@pytest.mark.parametrize(
    ("file", "old", "new", "passage", "problem"),
    [
        (FIVE, "a_0 v_0 +", "a_0 v_0 -", "average", "other displayed formulas"),
        (FIVE, "$z = (1, 1.75)$", "$z = (1.75, 1)$", "average", "other formulas"),
        (FIVE, "## 단어마다", "단어마다", "average", "other headings"),
        (FIVE, "0.6 * state", "0.7 * state", "toy-rnn", "other code"),
        (FIVE, 'set_language(\\"ko\\")', "pass", "imports", "other code"),
        (FIVE, "「점수에서 확률로」", "", "opening", "without naming it"),
        (FIGURES, "{steps}", "", "bottleneck.path", "other fields"),
        (
            FIGURES,
            "\nkeep =",
            "\n# keep =",
            "bottleneck.keep",
            "missing in Korean",
        ),
        (
            FIGURES,
            "\nkeep =",
            '\nx = ""\nkeep =',
            "bottleneck.x",
            "only in Korean",
        ),
    ],
)
def test_a_difference_is_named(root, file, old, new, passage, problem):
    twin = f"book/ko/{file}" if file == FIVE else (LIBRARY / file).with_stem("ko")
    edit(root / twin, old, new)
    ((name, said),) = disagreements(root)
    assert name == f"{file}:{passage}" and problem in said


def test_a_changed_passage_is_named_until_it_is_revisited(root):
    edit(root / "book/en" / FIVE, "Keep little", "Keep only a little")
    edit(root / "book/en" / FIVE, "# a dot product with each row", "# one dot product a row")
    edit(root / "book/en/routes.md", "## One evening\n", "## One evening\n\nMore.\n")
    edit(root / LIBRARY / FIGURES, "Follow the word", "Follow")
    changed = [
        f"{FIVE}:after-bottleneck",
        f"{FIVE}:one-query.comments",
        "routes.md:one-evening",
        f"{FIGURES}:bottleneck",
    ]
    assert stale(root) == changed
    revisited(root, [changed[0], "routes.md"])
    assert stale(root) == changed[1::2]
    with pytest.raises(ValueError, match="no passage or file called 'nothing'"):
        revisited(root, [changed[1], "nothing"])
    assert stale(root) == changed[1::2]


def test_korean_takes_new_code_and_keeps_its_own_comments():
    english, korean = (nbformat.read(notebook_of("attention", code), 4) for code in ("en", "ko"))
    before = {cell.id: cell.source for cell in korean.cells}
    cell = next(cell for cell in english.cells if cell.id == "average-cell")
    cell.source += "\nprint(1)"
    english.cells.insert(3, nbformat.v4.new_code_cell("print(2)", id="added"))
    take_code(korean, english, "ko")
    assert [cell.id for cell in korean.cells] == [cell.id for cell in english.cells]
    after = {cell.id: cell.source for cell in korean.cells}
    assert after == before | {"average-cell": cell.source, "added": "print(2)"}
    assert re.search("# .*[가-힣]", after["one-query"])

    english.cells.append(nbformat.v4.new_markdown_cell("New.", id="afterword"))
    with pytest.raises(CommandError, match="text cell with the id afterword"):
        take_code(korean, english, "ko")


def test_a_hash_in_a_string_is_no_comment():
    assert without_comments('# a\nx = "##ing"  # b\n\ny = 1') == 'x = "##ing"\n\ny = 1'


@pytest.mark.every_topic
def test_the_book_is_plain_and_its_feedback_is_polite():
    polite = re.compile(r"(?:(?<!아)니다|세요|[나까가]요)[.?]")
    for name, text in passages(course_root(), "ko").items():
        text = re.sub(r"“.*?”|`.*?`|«.*?»", "", text)
        if re.search(r"exercises/\w+/en\.toml:[\w-]+\.(hint|praise|test|mistakes\..+)$", name):
            assert polite.search(text) and not re.search(r"(?<!니)다\.(?: |$)", text), name
        elif ".ipynb:" in name:
            assert not polite.search(text), name
        # JupyterLab strikes out what lies between two tildes.
        assert not re.search(r"~|[을이은와과]\([를가는과와]\)|\(으\)로|당신|여러분", text), name
