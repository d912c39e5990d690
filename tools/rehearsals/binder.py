"""Binder without Docker: have repo2docker write its recipe, and carry out the install steps."""

import os
import re
import shutil
import sys
from pathlib import Path

import psutil

from tools.browser import chromium, jupyterlab
from transformer_math.words import catalogue

from .steps import environment, run, train_and_translate, work_through

#: These come from PyPI, at the versions that the recipe would take from conda-forge.
JUPYTER = [
    "ipykernel",
    "ipython",
    "ipywidgets",
    "jupyter_server",
    "jupyterlab",
    "jupyterlab_widgets",
    "notebook",
]
LIMIT = 2e9


def _recipe(clone: Path, scratch: Path) -> tuple[str, dict[str, str]]:
    """The script that the Dockerfile runs, and the versions of the environment that it runs in."""
    programs = environment(sys.executable, scratch / "repo2docker", "jupyter-repo2docker")
    options = ["--no-build", "--user-id", "1000", "--user-name", "jovyan"]
    dockerfile = run(programs / "repo2docker", *options, clone)
    (script,) = re.findall(r"^RUN (\./\S+)$", dockerfile, re.M)
    (minor,) = re.findall(r"environment-2epy-2d3-2e(\d+)", dockerfile)
    lock = next(programs.parent.rglob(f"environment.py-3.{minor}-linux-64.lock"))
    print("repo2docker", run(programs / "repo2docker", "--version").strip())
    return script, dict(re.findall(r"/([\w.-]+)-([\w.]+)-\w+\.(?:conda|tar)", lock.read_text()))


def rehearse(clone: Path, scratch: Path, first: int) -> None:
    script, versions = _recipe(clone, scratch)
    wanted = f"python{versions['python'].rpartition('.')[0]}"
    python = shutil.which(wanted) or sys.exit(f"The recipe needs {wanted}, which is not on PATH.")
    pins = [f"{name}=={versions[name]}" for name in JUPYTER]
    programs = environment(python, scratch / "notebook", *pins)
    run(script, cwd=clone, PATH=f"{programs}{os.pathsep}{os.environ['PATH']}")
    installed = run(programs / "python", "-m", "pip", "freeze").replace("-", "_").lower().split()
    replaced = set(pins) - set(installed)
    assert not replaced, f"{script} replaced Binder's own {replaced}"
    print(wanted, *(pin for pin in installed if pin.startswith(("jupyterlab==", "torch=="))))

    train_and_translate(programs / "transformer-math", scratch)
    print("train and translate work")

    start = [
        str(programs / "jupyter-lab"),
        "--ip=127.0.0.1",
        "--allow-root",
        "--LabApp.news_url=None",
    ]
    models = str(scratch / "models")  # a new machine has to download them
    with chromium() as browser, jupyterlab(scratch, start, clone, HF_HOME=models) as lab:
        server = psutil.Process(lab.pid)
        for path in sorted(clone.glob("book/*/*.ipynb"))[first - 1 :]:
            with browser.new_page(viewport={"width": 1280, "height": 1100}) as page:
                work_through(lab, page, path.relative_to(clone).as_posix())
                assert lab.cells(page)[0][1] == catalogue("site", path.parent.name)["binder-notice"]
                peak = sum(map(_peak, [server, *server.children(recursive=True)]))
                print(f"{path.relative_to(clone)}: runs, and peaks at {peak / 1e6:.0f} MB")
                assert peak < LIMIT
                page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")


def _peak(process: psutil.Process) -> int:
    """The most bytes that a process has ever held."""
    status = Path(f"/proc/{process.pid}/status").read_text()
    return 1024 * sum(map(int, re.findall(r"VmHWM:\s+(\d+) kB", status)))
