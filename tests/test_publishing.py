"""The course's address, its launch links, and the links in its documents."""

import re
import shutil
import subprocess
import sys
from types import SimpleNamespace

import nbformat
import pytest
import yaml

from tests.small_course import write_small_course
from tools.rehearsals.binder import JUPYTER
from transformer_math._chapters import notebook_of
from transformer_math._paths import chapters, course_root
from transformer_math.errors import CommandError
from transformer_math.site import build, colab
from transformer_math.site.launch import find_launcher
from transformer_math.site.repository import Repository, find_repository


@pytest.fixture
def root(tmp_path, monkeypatch):
    for name in ("GITHUB_REPOSITORY", "GITHUB_SERVER_URL"):
        monkeypatch.delenv(name, raising=False)
    (tmp_path / "course").mkdir()
    configure(tmp_path / "course")
    return tmp_path / "course"


def configure(root, url='""', branch='""', **hubs):
    text = (course_root() / "_config.yml").read_text(encoding="utf-8")
    for name in ("jupyterhub_url", "binderhub_url"):
        text = re.sub(rf"(?m)^  {name}: .*", f'  {name}: "{hubs.get(name, "")}"', text)
    text = re.sub(r"(?m)^  url: .*", f"  url: {url}", text)
    (root / "_config.yml").write_text(re.sub(r"(?m)^  branch: .*", f"  branch: {branch}", text))


def add_remote(root, address, name="origin"):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    subprocess.run(["git", "init", "--quiet"], cwd=root, check=True)
    subprocess.run(["git", "remote", "add", name, address], cwd=root, check=True)


def test_the_setting_comes_first_then_actions_then_the_remote(root, monkeypatch):
    assert find_repository(root) is None
    add_remote(root, "git@github.com:from/upstream.git", "upstream")
    assert find_repository(root).path == "from/upstream"
    add_remote(root, "git@github.com:from/origin.git")
    assert find_repository(root).path == "from/origin"
    monkeypatch.setenv("GITHUB_REPOSITORY", "from/actions")
    assert find_repository(root).url == "https://github.com/from/actions"
    configure(root, branch="1.10")
    assert find_repository(root).ref == "1.10"
    configure(root, url="https://github.com/from/setting/")
    assert find_repository(root) == Repository("github.com", "from/setting", "HEAD")


@pytest.mark.parametrize(
    ("remote", "url"),
    [
        ("https://github.com/o/a.b.git", "https://github.com/o/a.b"),
        ("https://me:secret@GitHub.com/o/r", "https://github.com/o/r"),
        ("ssh://git@github.com:22/o/r.git", "https://github.com/o/r"),
        ("git@github.com:123/r.git", "https://github.com/123/r"),
        ("git@gitlab.com:group/sub/r.git", "https://gitlab.com/group/sub/r"),
        ("git@work-alias:o/r.git", None),
        ("https://github.com.example.org/o/r", None),
        ("/srv/git/o/r.git", None),
        ("../elsewhere", None),
    ],
)
def test_remotes(root, remote, url):
    add_remote(root, remote)
    assert getattr(find_repository(root), "url", None) == url


def test_a_repository_around_the_course_is_not_its_address(root):
    add_remote(root.parent, "https://github.com/someone/else")
    assert find_repository(root) is None


@pytest.mark.parametrize("url", ["o/r", "https://github.com/o", "https://github.com/o/r/tree/main"])
def test_a_setting_that_is_no_address_is_explained(root, url):
    configure(root, url)
    with pytest.raises(CommandError, match=r"repository\.url in _config\.yml must be"):
        find_repository(root)


@pytest.mark.parametrize(
    ("host", "spec"),
    [
        ("github.com", "gh/o/r"),
        ("gitlab.com", "gl/o%2Fr"),
        ("git.example.org", "git/https%3A%2F%2Fgit.example.org%2Fo%2Fr"),
    ],
)
def test_binder_links(host, spec):
    link = Repository(host, "o/r", "class/2").binder("book/en/a.ipynb")
    assert link == f"https://mybinder.org/v2/{spec}/class%2F2?urlpath=lab/tree/book/en/a.ipynb"


PULL = "hub/user-redirect/git-pull?repo=https%3A%2F%2Fgithub.com%2Fo%2Fr&urlpath="
PULL += "transformer-math%2Fopen%2Fr-spring%2Fbook%2Fen%2Fa.ipynb"
PULL += "&branch=spring&targetPath=r-spring"


@pytest.mark.parametrize(
    ("hubs", "link"),
    [
        ({"jupyterhub_url": "https://hub"}, f"https://hub/{PULL}"),
        ({"jupyterhub_url": "http://a.edu:8000/maths/hub/home"}, f"http://a.edu:8000/maths/{PULL}"),
        ({"binderhub_url": "https://a.edu/"}, "https://a.edu/v2/gh/o/r/spring?urlpath=lab/tree/"),
    ],
)
def test_one_setting_points_the_buttons_at_a_school(root, hubs, link):
    configure(root, "https://github.com/o/r", "spring", **hubs)
    repository = find_repository(root)
    assert find_launcher(root, repository).link(repository, "book/en/a.ipynb").startswith(link)


@pytest.mark.parametrize(
    ("hubs", "message"),
    [
        ({"jupyterhub_url": "hub.example.edu"}, "must be the hub's address"),
        ({"binderhub_url": "https://a.edu/?x=<b>"}, "must be the hub's address"),
        ({"jupyterhub_url": "https://a", "binderhub_url": "https://b"}, "sets both"),
        ({"jupyterhub_url": "https://a.edu"}, "needs repository.url"),
    ],
)
def test_a_hub_that_cannot_work_is_explained(root, hubs, message):
    configure(root, **hubs)
    with pytest.raises(CommandError, match=message):
        find_launcher(root, find_repository(root))


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::PendingDeprecationWarning")
def test_a_new_chapter_gets_a_pinned_button(root, monkeypatch, capsys):
    """test_cli.py builds a course that has no address."""
    write_small_course(root, "vectors")
    first = notebook_of("vectors")
    shutil.copy(first, root / "book" / "en" / "19-later.ipynb")
    configure(root, "https://github.com/o/r", "spring", binderhub_url="https://binder.edu")
    monkeypatch.setattr(build, "course_root", lambda: root)
    build.build(root / "site")
    page, home, korean = (
        (root / f"site/book/{name}.html").read_text("utf-8")
        for name in ("en/19-later", "en/index", "ko/index")
    )
    assert "v2/gh/o/r/spring?urlpath=lab/tree/book/en/19-later.ipynb" in page
    assert 'href="../../book/ko/index.html" lang="ko"' in page  # it has no twin yet
    assert f"spring?urlpath=lab/tree/book/ko/{first.name}" in korean
    assert "Run it on your computer" not in page
    assert "set repository.url" not in capsys.readouterr().out
    for text in (page, home, korean):
        assert (text.count("https://binder.edu/v2"), "mybinder.org" in text) == (1, False)
        assert "github.com/executablebooks" not in text
    for language in ("en", "ko"):
        chapter = root / f"site/book/{language}/{first.stem}.html"
        link = re.search(r'href="([^"]+)" download', chapter.read_text("utf-8"))[1]
        added, *rest = nbformat.read(chapter.parent / link, 4).cells
        assert "git+https://github.com/o/r.git@spring" in added.source
        assert ("설치" in added.source) == (language == "ko")
        assert rest == nbformat.read(notebook_of("vectors", language), 4).cells


@pytest.mark.parametrize(("on_colab", "installed"), [(True, False), (True, True), (False, False)])
def test_a_download_installs_the_library_only_on_colab(tmp_path, monkeypatch, on_colab, installed):
    path, calls = shutil.copy(chapters()[0], tmp_path), []
    for _ in range(2):
        colab.add_install_cell(path, Repository("github.com", "o/r", "a;b"), "en")
    notebook = nbformat.read(path, 4)
    nbformat.validate(notebook)
    assert len(notebook.cells) == len(nbformat.read(chapters()[0], 4).cells) + 1
    shell = SimpleNamespace(run_line_magic=lambda *magic: calls.append(magic))
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "google.colab" if on_colab else "not.colab", sys)
        patch.setattr("importlib.util.find_spec", lambda _: installed)
        exec(notebook.cells[0].source, {"get_ipython": lambda: shell})
    wanted = [("pip", "install --quiet git+https://github.com/o/r.git@a%3Bb")]
    assert calls == (wanted if on_colab and not installed else [])


def test_a_hub_cannot_be_pinned_to_a_commit(root):
    configure(root, "https://github.com/o/r", "a1" * 20, jupyterhub_url="https://hub")
    with pytest.raises(CommandError, match="cannot pull a commit"):
        find_launcher(root, find_repository(root))


def test_publishing_waits_for_nothing_but_the_build():
    workflow = course_root() / ".github" / "workflows" / "course.yml"
    jobs = yaml.safe_load(workflow.read_bytes())["jobs"]
    assert (jobs["deploy"]["needs"], jobs["build"].get("needs")) == ("build", None)


def test_the_documents_commands_work_in_powershell():
    """It has no `<`, and version 5 has no `&&`, and garbles Hangul in a pipe or a redirection."""
    pages = ["README*.md", "docs/*.md", "book/*/*.md"]
    for page in (page for pattern in pages for page in course_root().glob(pattern)):
        text = page.read_text(encoding="utf-8")
        for command in re.findall(
            r"(?s)```bash(.*?)```|`((?:python|pip|transformer-math) .*?)`", text
        ):
            assert not re.search(r" (<|>|\||&&) |\*", "".join(command)), (page.name, command)


def test_links_in_the_documents_lead_somewhere():
    for page in [*course_root().glob("README*.md"), *(course_root() / "docs").glob("*.md")]:
        prose = re.sub(r"```.*?```|`.*?`", "", page.read_text(encoding="utf-8"), flags=re.S)
        for link, anchor in re.findall(r'(?:\]\(|src=")(?!https:)([^)"#]*)#?([^)"]*)', prose):
            target = page.parent / (link or page.name)
            assert target.exists(), (page.name, link)
            if anchor:
                headings = re.findall(r"(?m)^#+ (.+)", target.read_text(encoding="utf-8"))
                assert anchor in [title.lower().replace(" ", "-") for title in headings]


def test_binder_keeps_the_jupyter_that_it_brings():
    root = course_root()
    (theirs,) = re.findall(r"theirs='(.+)'", (root / "binder" / "postBuild").read_text())
    pinned = re.findall(r"(?m)^([\w-]+)==", (root / "requirements.txt").read_text())
    assert {name.replace("_", "-") for name in JUPYTER} & set(pinned) <= set(theirs.split("|"))
