"""Installing from a wheel and from git, then using it offline, in an awkward folder and locale."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path

from tools.browser import chromium, jupyterlab
from transformer_math._chapters import notebook_of
from transformer_math._paths import chapters
from transformer_math.site.runtime import cache
from transformer_math.site.runtime.packing import FOLDER
from transformer_math.words import LANGUAGES

from .steps import environment, run, train_and_translate, work_through

#: Runs a command in a network of its own, which has nothing but loopback.
OFFLINE = [
    "unshare",
    "--map-root-user",
    "--net",
    "sh",
    "-c",
    'ip link set lo up && exec "$@"',
    "sh",
]


def rehearse(clone: Path, scratch: Path, pythons: list[str], locale: str) -> None:
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", cwd=clone)
    wheel = next(clone.glob("dist/*.whl"))
    print(f"The wheel has {wheel.stat().st_size / 1e6:.1f} MB.")
    for python in pythons:
        for kind, source in [("wheel", str(wheel)), ("git", f"git+{clone.as_uri()}")]:
            with tempfile.TemporaryDirectory(prefix="내 강의 ", dir=scratch) as folder:
                programs = environment(python, Path(folder, "가상 환경"), source)
                build_with_no_node(programs, locale)
                run(*OFFLINE, sys.executable, "-m", __name__, programs, locale)
                version = run(python, "--version").strip()
                print(f"{version}, from {kind}, locale {locale}: every command works", flush=True)


def _surroundings(programs: Path, locale: str) -> tuple[str, Path, dict[str, str]]:
    """The command, a folder beside the environment to run it in, and the variables to set."""
    folder = programs.parents[1] / "공부 폴더"
    folder.mkdir(exist_ok=True)
    variables = {
        "LC_ALL": locale,
        "PYTHONUTF8": "0",  # left alone, Python would quietly turn the C locale into UTF-8
        "PYTHONCOERCECLOCALE": "0",
        "PATH": str(programs),
        cache.VARIABLE: str(programs.parents[1] / "내 캐시"),
    }
    return str(programs / "transformer-math"), folder, variables


def build_with_no_node(programs: Path, locale: str) -> None:
    """The one step with a network. It fills a new cache, and adds nothing to the environment."""
    command, folder, variables = _surroundings(programs, locale)
    installed = run(programs / "python", "-m", "pip", "freeze")
    said = run(command, "build", "--out", "웹 사이트", cwd=folder, **variables)
    assert "pip is fetching one" in said, said
    assert (folder / "웹 사이트" / "book" / "en" / "reference.html").is_file()
    assert (folder / "웹 사이트" / FOLDER / "manifest.json").is_file()
    assert run(programs / "python", "-m", "pip", "freeze") == installed


def answer_in_the_page(address: str, language: str) -> None:
    """Have a wrong answer to a code exercise graded, and ask for a question's new numbers."""
    with chromium() as browser:
        page = browser.new_page()
        page.set_default_timeout(120_000)
        page.goto(f"{address}book/{language}/{notebook_of('vectors').stem}.html")
        page.wait_for_selector("html[data-live=ready]")
        box = page.locator('[data-exercise="vectors.cosine"]')
        box.locator("[data-code]").click()
        box.locator(".cm-content").fill("def cosine(a, b): return np.sum(a * b, axis=-1)")
        page.keyboard.press("Shift+Enter")
        box.locator("xpath=descendant-or-self::*[@data-mistake != '']").first.wait_for()
        page.locator(".tm-again button").first.click()
        page.locator(".tm-again button + button").wait_for()


def use(programs: Path, locale: str) -> None:
    """Try each command. `serve` builds the site again, from the cache."""
    command, folder, variables = _surroundings(programs, locale)
    asking = "import locale; print(locale.getencoding())"
    assert "utf" not in run(programs / "python", "-c", asking, cwd=folder, **variables).lower()

    train_and_translate(command, folder, **variables)

    with subprocess.Popen(
        [command, "serve", "--no-browser"],
        cwd=folder,
        env=os.environ | variables,
        stdout=subprocess.PIPE,
    ) as server:
        try:
            said = (re.search(rb"http://127\S+", line) for line in server.stdout or [])
            address = next(filter(None, said))[0].decode()
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            for path in chapters():
                for language in LANGUAGES:
                    page = direct.open(f"{address}book/{language}/{path.stem}.html")
                    assert b"data-figure" in page.read()
            for language in LANGUAGES:
                answer_in_the_page(address, language)
        finally:
            server.terminate()

    mine = folder / "내 공책"
    mine.mkdir()
    # One needs torch, and the other the small decoder that comes with the course.
    english, korean = notebook_of("cotangent").name, f"ko/{notebook_of('pretraining').name}"
    for code, name in zip(LANGUAGES, [english, korean], strict=True):
        start = [command, "lab", f"--language={code}", str(mine)]
        (scratch := folder / code).mkdir()
        with chromium() as browser, jupyterlab(scratch, start, mine, **variables) as lab:
            work_through(lab, browser.new_page(), name)
        (folder / "제출" / code).mkdir(parents=True)
        shutil.copy(mine / name, folder / "제출" / code)
    assert "Students: 2." in run(command, "report", "제출", cwd=folder, **variables)


if __name__ == "__main__":
    use(Path(sys.argv[1]), sys.argv[2])
