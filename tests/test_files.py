"""Writing a file whole."""

import errno

import pytest

from transformer_math._files import write_whole
from transformer_math.errors import CommandError
from transformer_math.report import outputs


def _disk_is_full(*_):
    raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize("step", ["os.fsync", "pathlib.Path.replace"])
def test_a_failed_write_leaves_the_folder_as_it_was(tmp_path, monkeypatch, step):
    (old := tmp_path / "old").write_bytes(b"before")
    monkeypatch.setattr(step, _disk_is_full)
    with pytest.raises(OSError, match="No space"):
        write_whole(old, b"after")
    with pytest.raises(CommandError, match=r"Cannot write .*report\.csv: No space"):
        outputs.write(tmp_path / "report.csv", b"table", b"page")
    assert ([*tmp_path.iterdir()], old.read_bytes()) == ([old], b"before")


def test_a_file_that_must_be_new_replaces_none(tmp_path):
    write_whole(path := tmp_path / ("long" * 63), b"first", new=True)
    with pytest.raises(FileExistsError):
        write_whole(path, b"second", new=True)
    assert ([*tmp_path.iterdir()], path.read_bytes()) == ([path], b"first")
