"""`report` on ZIP files, as learning platforms and students make them."""

import struct
import tracemalloc
import unicodedata
import zipfile

import pytest

from tests.handing_in import NUMBER, progress, saved, tried, zipped
from transformer_math.report import archives

WORK = saved(progress({NUMBER: [tried("1.271")]}))
OWN_ZIP = zipped({"work/progress.json": WORK, "__MACOSX/work/._progress.json": b"\0"})
WHEN = "attempt_2026-10-01-09-00-00"
PLATFORMS = {
    "submissions.zip": {"kim_101_9001_progress.json": WORK, "lee_LATE_102_9002_mine.zip": OWN_ZIP},
    "CS101-Week 5-4711.zip": {
        "kim_71_assignsubmission_file/": b"",
        "kim_71_assignsubmission_file/progress.json": WORK,
        "lee_72_assignsubmission_file_/Archive.zip": OWN_ZIP,
    },
    "gradebook_CS101_Attention_2026-10-02-10-00-00.zip": {
        f"Attention_kim_{WHEN}.txt": b"Name: Kim Minji (kim)",
        f"Attention_kim_{WHEN}_progress.json": WORK,
        f"Attention_lee_{WHEN}_mine.zip": OWN_ZIP,
    },
    "Attention Download Oct 2, 2026 1000 AM.zip": {
        "index.html": b"<html>",
        "101-7 - kim - Oct 1, 2026 900 AM/progress.json": WORK,
        "102-7 - lee - Oct 1, 2026 1159 PM - mine.zip": OWN_ZIP,
    },
    "Attention quiz-20261002T100000Z-1-001.zip": {
        "Attention quiz/progress - kim.json": WORK,
        "Attention quiz/lee.zip": zipped({"my-notebooks\\progress.json": WORK}),
    },
}


def changed(archive, offset, form, value):
    """With a field of its first entry changed, in the central directory."""
    content = bytearray(archive)
    struct.pack_into(form, content, content.index(b"PK\x01\x02") + offset, value)
    return bytes(content)


@pytest.mark.parametrize("direct", [True, False], ids=["given", "found"])
@pytest.mark.parametrize("name", PLATFORMS)
def test_a_platforms_export(report, tmp_path, name, direct):
    given = f"class/{name}" if direct else "class"
    _, rows, said = report({name: zipped(PLATFORMS[name])}, given=given)
    assert (list(rows), said.err) == (["kim", "lee"], "")
    assert {row["right (self-reported)"] for row in rows.values()} == {"1"}
    assert {x.name for x in tmp_path.rglob("*.*")} == {name, "report.csv", "report.html"}


@pytest.mark.parametrize("encoding", ["flagged", "utf-8", "cp949"])
def test_korean_names(report, encoding):
    names = ["김민지", "이똠" if encoding == "cp949" else unicodedata.normalize("NFD", "이똠")]
    if encoding == "flagged":
        archive = zipped({f"{name}/progress.json": WORK for name in names})
    else:
        stand_ins = {c * len(x.encode(encoding)): x for c, x in zip("QZ", names, strict=True)}
        archive = zipped({f"{each}/progress.json": WORK for each in stand_ins})
        for each, name in stand_ins.items():
            archive = archive.replace(each.encode(), name.encode(encoding))
    assert list(report({"과제.ZIP": archive})[1]) == ["김민지", "이똠"]


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_no_file_is_lost_to_its_name(report, tmp_path):
    named = [saved(progress({}, name=name)) for name in ("Ana", "Ben", "Cho", "Dev")]
    paths = ["progress.json", "progress.json", "../../up.json", "/root.json"]
    rows = report({"a.zip": zipped(zip(paths, named, strict=True))})[1]
    assert list(rows) == ["Ana", "Ben", "Cho", "Dev"] and not [*tmp_path.rglob("*.json")]


def test_what_is_refused_is_named_and_the_rest_go_on(report, monkeypatch):
    monkeypatch.setattr(archives, "INNER", (20, 60 * 10**6))
    one = zipped({"p.json": WORK})
    large = changed(one, 24, "<I", 40 * 10**6)
    bad = {
        "cut.zip": (one[:-30], ": it is damaged: it is cut short"),
        "deep.zip": (
            zipped({"2.zip": zipped({"3.zip": one})}),
            "/2.zip/3.zip: it is a ZIP file within 3",
        ),
        "flipped.zip": (changed(one, 16, "<I", 0), "/p.json: it is damaged"),
        "heavy.zip": (
            zipped({"a.zip": large, "b.zip": large}),
            "/b.zip: with it, the ZIP file around it holds more than 60 MB",
        ),
        "large.zip": (changed(one, 24, "<I", 51 * 10**6), "/p.json: it is larger than 50 MB"),
        "locked.zip": (changed(one, 8, "<H", 1), "/p.json: it is encrypted"),
        "lzma.zip": (zipped({"p.json": WORK}, zipfile.ZIP_LZMA), "/p.json: it is compressed in an"),
        "many.zip": (
            zipped({f"{n}.json": WORK for n in range(21)}),
            ": it holds more than 20 files",
        ),
        "project.zip": (
            zipped({f"{n}.py": b"" for n in range(9)}),
            "/…: 9 files there are of other",
        ),
    }
    files = {name: content for name, (content, _) in bad.items()} | {"zoe.json": WORK}
    status, rows, said = report({"all.zip": zipped(files)}, given="class/all.zip")
    assert status == 0 and "zoe" in rows
    for line, (name, (_, reason)) in zip(said.err.splitlines(), bad.items(), strict=True):
        assert line.startswith(f"Left out {name}{reason}")


def test_a_zip_that_is_given_and_cannot_be_used_is_an_error(report, monkeypatch):
    monkeypatch.setattr(archives, "OUTER", (2, 10**6))
    files = {"a.zip": b"<html>Sign in", "b.zip": zipped({f"{n}.json": WORK for n in range(3)})}
    for name, reason in [("a.zip", "is not a ZIP file"), ("b.zip", "more than 2 files")]:
        status, _, said = report(files, given=f"class/{name}")
        assert status == 1 and reason in said.err


def test_a_file_that_understates_its_size_is_not_unpacked(report):
    lying = changed(zipped({"p.json": bytes(20 * 10**6)}), 24, "<I", 100)
    report({"good.json": WORK})
    tracemalloc.start()
    try:
        said, peak = report({"a.zip": lying})[2], tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert "a.zip/p.json: it is damaged" in said.err and peak < 10**7
