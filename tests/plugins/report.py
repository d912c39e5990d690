"""The fixture `report`, which puts files in a folder and runs the command on it."""

import csv

import pytest

from transformer_math.cli import main


@pytest.fixture
def report(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(files, *options, given="class"):
        for name, content in files.items():
            (path := tmp_path / "class" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        status, said = main(["report", given, *options]), capsys.readouterr()
        table = tmp_path / "report.csv"
        lines = table.read_text("utf-8-sig").splitlines() if table.exists() else []
        return status, {row["student"]: row for row in csv.DictReader(lines)}, said

    return run
