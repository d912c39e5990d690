import io
import os
import re
import shutil
import socket
import subprocess
import sys
import urllib.request
from contextlib import redirect_stdout
from pathlib import Path

import pytest

from tests.small_course import write_small_course
from tools.checks import QUICK
from transformer_math import cli
from transformer_math._chapters import notebook_of
from transformer_math._paths import PACKAGE
from transformer_math.cli import main
from transformer_math.site import preview


@pytest.fixture
def busy_port():
    with socket.create_server(("127.0.0.1", 0)) as holder:
        yield holder.getsockname()[1]


@pytest.mark.parametrize("command", ["serve", "lab"])
def test_a_busy_port_that_was_asked_for_is_an_error(
    command, busy_port, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    assert main([command, "--port", str(busy_port), "--no-browser"]) == 1
    assert f"Port {busy_port} is busy" in capsys.readouterr().err


def test_otherwise_a_busy_port_is_passed_over(busy_port, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(preview, "PORTS", [busy_port])
    with preview.listen(tmp_path) as server:
        assert server.server_address[0] == "127.0.0.1"
        assert f"is busy, so using {server.server_port}" in capsys.readouterr().out


def test_a_folder_of_other_files_is_not_built_into(tmp_path, capsys):
    (tmp_path / "index.html").write_text("mine")
    assert main(["build", "--out", str(tmp_path)]) == 1
    assert "already holds something else" in capsys.readouterr().err
    assert (tmp_path / "index.html").read_text() == "mine"


def test_serve_builds_and_serves_from_any_folder_in_any_locale_with_no_network(tmp_path):
    folder, library = tmp_path / "공부 폴더", tmp_path / "내 강의"
    folder.mkdir()
    shutil.copytree(PACKAGE, library / PACKAGE.name)
    write_small_course(library / PACKAGE.name / "_course", "attention", is_installed=True)
    plain = {
        "LC_ALL": "C",
        "PYTHONUTF8": "0",
        "PYTHONCOERCECLOCALE": "0",
        "PYTHONPATH": os.pathsep.join([str(library), str(QUICK)]),
        "GITHUB_REPOSITORY": "",
        "TRANSFORMER_MATH_CACHE": str(tmp_path / "빈 캐시"),
        "PIP_NO_INDEX": "1",
    }
    command = [sys.executable, "-m", "transformer_math.cli", "serve", "--no-browser"]
    with subprocess.Popen(
        command, cwd=folder, env=os.environ | plain, stdout=subprocess.PIPE, errors="replace"
    ) as server:
        try:
            for news in ("could not be fetched", "Python is left out", "set repository.url"):
                assert any(news in line for line in server.stdout)
            said = next(line for line in server.stdout if "http://" in line)
            address = re.search(r"http://127\.0\.0\.1:\d+/", said)[0]
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            for language, button in [
                ("en", "Run it on your computer"),
                ("ko", "내 컴퓨터에서 실행"),
            ]:
                page, home = (
                    direct.open(f"{address}book/{language}/{name}.html").read().decode()
                    for name in (notebook_of("attention").stem, "index")
                )
                assert 'data-figure="masks"' in page and button in page
                assert not re.search("mybinder.org|github.com/executablebooks", page + home)
                assert not re.search('name="tm-python"|type="importmap"', page)
        finally:
            server.terminate()
    assert [path.name for path in folder.iterdir()] == ["_build"]
    assert not (folder / "_build" / "html" / "_static" / "python").exists()


def test_a_name_that_the_locale_cannot_write_is_explained(monkeypatch, capsys):
    monkeypatch.setattr(os, "fsencode", lambda text: text.encode("latin-1"))
    with pytest.raises(SystemExit):
        main(["build", "--out", "강의"])
    assert "PYTHONUTF8" in capsys.readouterr().err


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_closed_pipe_is_quiet_and_costs_no_table(tmp_path, unbuffered):
    (tmp_path / "work").mkdir()
    shutil.copy(Path(__file__).with_name("progress-1.json"), tmp_path / "work" / "kim.json")
    read, write = os.pipe()
    os.close(read)
    for arguments in (["report", "work"], ["train", "--help"]):
        done = subprocess.run(
            [sys.executable, "-m", "transformer_math.cli", *arguments],
            cwd=tmp_path,
            env=os.environ | {"PYTHONUNBUFFERED": unbuffered},
            stdout=write,
            stderr=subprocess.PIPE,
        )
        assert (done.returncode, done.stderr) == (0, b"")
    os.close(write)
    assert "kim" in (tmp_path / "report.csv").read_text(encoding="utf-8")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="it needs a device that is always full")
def test_output_that_is_lost_to_a_full_disk_is_an_error(monkeypatch, capsys):
    monkeypatch.setattr(cli, "_run", lambda options: print("English"))
    with Path("/dev/full").open("w") as full, redirect_stdout(full):
        assert main(["translate"]) == 1
    assert "could not be written" in capsys.readouterr().err


def test_help_needs_only_the_standard_library():
    command = [sys.executable, "-S", "-m", "transformer_math.cli", "train", "--help"]
    assert b"--resume" in subprocess.check_output(command, cwd=PACKAGE.parent)


@pytest.mark.parametrize("errors", ["strict", "surrogateescape"])
def test_hangul_can_be_printed_in_any_locale(monkeypatch, errors):
    monkeypatch.setattr(cli, "_run", lambda options: print("김"))
    with redirect_stdout(io.TextIOWrapper(io.BytesIO(), "ascii", errors)) as plain:
        assert (main(["translate"]), plain.buffer.getvalue().strip()) == (0, rb"\uae40")
