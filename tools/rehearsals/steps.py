"""What both rehearsals do: make an environment, and work through a notebook in JupyterLab."""

import os
import re
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import Page, expect

from tools.browser import JupyterLab
from transformer_math.exercises.registry import CLAIMS
from transformer_math.notebooks.stored import WIDGET_VIEW
from transformer_math.report.hand_ins import FORMAT
from transformer_math.translation import generate
from transformer_math.words import catalogue


def run(*command: str | Path, cwd: Path | None = None, **variables: str) -> str:
    """What a command prints. If it fails, so does the rehearsal."""
    result = subprocess.run(command, cwd=cwd, env=os.environ | variables, capture_output=True)
    if result.returncode:
        said = (result.stdout + result.stderr).decode(errors="replace")
        sys.exit(f"{' '.join(map(str, command))} failed:\n{said[-4000:]}")
    return result.stdout.decode(errors="replace")


def environment(python: str, folder: Path, *packages: str | Path) -> Path:
    """A new environment with these packages, as the folder of its programs."""
    run(python, "-m", "venv", folder)
    run(folder / "bin" / "python", "-m", "pip", "install", *packages)
    return folder / "bin"


def work_through(lab: JupyterLab, page: Page, name: str) -> None:
    """Run a notebook to its end, move its first figure, see its lab, answer a box, and save it."""
    language = "ko" if "ko" in Path(name).parts else "en"
    caption = re.sub("<.*?>", "", catalogue("widgets/labs", language)["solution"]).partition("{")[0]
    lab.open(page, name)
    lab.command(page, "notebook:run-all-cells")
    output = page.locator(".jp-Cell.jp-mod-active .jp-OutputArea")
    lab.go_to(page, next(id for id, source in lab.cells(page) if source.startswith("figures.")))
    figure = output.locator("[data-figure].tm")
    before = figure.inner_text()
    control = output.locator("[type=range], [type=radio]:checked, .tm-handle, .tm-sentence button")
    is_button = control.first.evaluate("(control) => control.matches('.tm-button')")
    is_highest = control.first.evaluate("(control) => control.max && control.value === control.max")
    control.first.press("Enter" if is_button else "ArrowDown" if is_highest else "ArrowUp")
    expect(figure).not_to_have_text(before, use_inner_text=True)
    lab.go_to(page, "lab")
    expect(output).to_contain_text(caption, timeout=30_000)

    lab.go_to(page, next(id for id, source in lab.cells(page) if _is_a_claim(source)))
    output.get_by_role(
        "button", name=catalogue("widgets/exercise", language)["box"]["true"]
    ).click()

    lab.command(page, "docmanager:save")
    saved = (lab.folder / name).read_text(encoding="utf-8")
    for unwanted in (WIDGET_VIEW, '"output_type": "error"', '"execution_count": null'):
        assert unwanted not in saved, f"{name} was saved with {unwanted}"
    assert FORMAT in saved, f"{name} was saved without the answer that was given in a box"


def _is_a_claim(source: str) -> bool:
    return any(source == f'exercise("{claim.id}")' for claim in CLAIMS)


def train_and_translate(command: str | Path, folder: Path, **variables: str) -> None:
    """Translate with the shipped model, and with one that is trained on a small file."""
    said = run(command, "translate", "나는 너를 사랑해", cwd=folder, **variables)
    assert said.strip() == "I love you", said
    rows = [f"{pair.korean}\t{pair.english}" for pair in generate(size=300, held_out=1).train]
    (folder / "문장.tsv").write_text("\n".join(rows), encoding="utf-8")
    options = ["--out", "내 모델", "--minutes", "0.1"]
    assert "chrF" in run(command, "train", "문장.tsv", *options, cwd=folder, **variables)
    assert run(
        command, "translate", "--model", "내 모델", "곰이 자요", cwd=folder, **variables
    ).strip()
