"""A real JupyterHub on loopback, with a student of each edition, and an update in mid-term."""

import json
import os
import secrets
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

import nbformat
from playwright.sync_api import Page, expect

from tools.browser import JupyterLab, chromium
from transformer_math._chapters import notebook_of
from transformer_math.exercises.kinds import Code
from transformer_math.exercises.registry import find
from transformer_math.notebooks.refresh import execute
from transformer_math.notebooks.stored import WIDGET_VIEW
from transformer_math.site.launch import Launcher
from transformer_math.site.repository import Repository

from .steps import environment, run

#: git is told that this address means the scratch clone.
REPOSITORY = Repository("git.example.edu", "school/course")
NAME = notebook_of("attention").name
EDITIONS = {"first": "en", "second": "ko"}
UPDATE = "This sentence came with the update."


@contextmanager
def _hub(programs: Path, clone: Path, scratch: Path, password: str) -> Iterator[str]:
    with ExitStack() as stack:
        probes = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(3)]
        public, hub, api = (f"http://127.0.0.1:{probe.getsockname()[1]}" for probe in probes)
    run("npm", "install", "--prefix", scratch, "configurable-http-proxy")
    git = {"COUNT": "1", "KEY_0": f"url.{clone.as_uri()}.insteadOf", "VALUE_0": REPOSITORY.url}
    settings = {
        "JupyterHub": {
            "bind_url": public,
            "hub_bind_url": hub,
            "authenticator_class": "dummy",
            "spawner_class": "simple",
        },
        "ConfigurableHTTPProxy": {"api_url": api},
        "DummyAuthenticator": {"password": password, "allow_all": True},
        "SimpleLocalProcessSpawner": {
            "home_dir_template": str(scratch / "homes" / "{username}"),
            "environment": {f"GIT_CONFIG_{key}": value for key, value in git.items()},
            "args": [
                "--allow-root",
                "--LabApp.expose_app_in_browser=True",
                "--LabApp.news_url=None",
            ],
            "http_timeout": 120,
        },
    }
    (scratch / "hub.json").write_text(json.dumps(settings))
    path = os.pathsep.join([str(programs), str(scratch / "node_modules/.bin"), os.environ["PATH"]])
    command, log = [str(programs / "jupyterhub"), "-f", "hub.json"], scratch / "hub.log"
    with log.open("wb") as output:
        variables = os.environ | {"PATH": path}
        server = subprocess.Popen(command, cwd=scratch, env=variables, stdout=output, stderr=output)
    try:
        while b"is now running" not in log.read_bytes():
            if server.poll() is not None:
                sys.exit(log.read_text())
            time.sleep(0.5)
        yield public
    finally:
        server.terminate()
        server.wait(60)


def _update(clone: Path) -> None:
    """The teacher adds a cell near the top, changes a result, and runs the chapter again."""
    for code in EDITIONS.values():
        path = clone / "book" / code / NAME
        notebook = nbformat.read(path, as_version=4)
        notebook.cells.insert(2, nbformat.v4.new_code_cell(f"print({UPDATE!r})", id="added"))
        nbformat.write(notebook, path)
        nbformat.write(execute(path), path)
    who = ["-c", "user.name=teacher", "-c", "user.email=teacher@example.edu"]
    run("git", *who, "commit", "--all", "--message", "Update chapter 5", cwd=clone)


def _work(page: Page, lab: JupyterLab, source: str, number: str) -> None:
    lab.wait(page)
    lab.command(page, "notebook:run-all-cells")
    lab.run(
        page,
        "answer-attend",
        f'softmax = probability.softmax\n{source}\ncheck("attention.attend", attend)',
    )
    lab.go_to(page, "ex-spread")
    box = page.locator("[data-exercise='attention.spread'].tm")
    box.get_by_role("textbox").fill(number)
    box.get_by_role("textbox").press("Enter")
    expect(box.get_by_role("status")).not_to_be_empty()
    lab.command(page, "docmanager:save")


def rehearse(clone: Path, scratch: Path) -> None:
    run("git", "switch", "-C", "main", cwd=clone)
    programs = environment(sys.executable, scratch / "hub", "jupyterhub", "nbgitpuller", clone)
    installed = run(programs / "python", "-m", "pip", "freeze").lower().split()
    print(*(pin for pin in installed if pin.startswith(("jupyterhub=", "nbgit", "jupyterlab="))))
    attend, password = find("attention.attend"), secrets.token_hex()
    assert isinstance(attend, Code)
    slip = next(slip for slip in attend.slips if slip.name == "no-scale")
    answers = {"first": (attend.source(), "64"), "second": (attend.source(slip), "4096")}
    folders = {user: scratch / "homes" / user / "my-notebooks" for user in answers}
    folders["second"] /= "ko"

    with _hub(programs, clone, scratch, password) as address, chromium() as browser:
        link = partial(Launcher("jupyterhub", address).link, REPOSITORY)
        links = {user: link(f"book/{code}/{NAME}") for user, code in EDITIONS.items()}
        pages, lab = {user: browser.new_page() for user in answers}, JupyterLab(scratch, 0, "", "")
        for user, page in pages.items():
            page.set_default_timeout(120_000)
            page.goto(links[user])
            page.get_by_label("Username").fill(user)
            page.get_by_label("Password").fill(password)
            page.get_by_label("Password").press("Enter")
            _work(page, lab, *answers[user])
        saved = {user: (folders[user] / NAME).read_bytes() for user in answers}

        _update(clone)
        for user, page in pages.items():
            page.goto(links[user])
            page.get_by_role("link", name=NAME).first.click()
            lab.wait(page)
            assert answers[user][0] in dict(lab.cells(page))["answer-attend"]
            assert (folders[user] / NAME).read_bytes() == saved[user]
            assert WIDGET_VIEW.encode() not in saved[user]
            new = folders[user] / NAME.replace(".", "-new.")
            assert UPDATE in new.read_text(encoding="utf-8")
            for path in folders[user].glob("*.ipynb"):
                nbformat.validate(nbformat.read(path, as_version=4))
            print(f"The {user} student's work is untouched, and the update is beside it.")

    for user, folder in folders.items():
        (scratch / "class" / user).mkdir(parents=True)
        (scratch / "class" / user / NAME).write_bytes((folder / NAME).read_bytes())
    said = run(programs / "transformer-math", "report", "class", cwd=scratch)
    assert "attention.attend: no-scale" in said and "attention.spread: variance" in said, said
    assert '"first",2,' in (scratch / "report.csv").read_text(encoding="utf-8-sig")
    print("The report has both students' verdicts, from code and from boxes.")
