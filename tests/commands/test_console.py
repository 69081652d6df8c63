import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

from audit import AuditError
from audit.commands import console
from audit.commands.arguments import wrapped
from audit.messages import using_language, verbatim
from audit.puzzle.board import Board
from audit.puzzle.tileset import explain_tiles
from audit.readings.values import Doubt
from audit.report.drawing import drawn
from audit.store import files


def test_wide_labels_line_up():
    assert drawn(Board.parse("1 2/3 0"), ("一", "二", "十三")) == ["  一    二", "十三     _"]


def test_a_misread_is_shown_and_explained_in_its_own_labels():
    reason, _ = explain_tiles([2, 2, 3, 0], [1, 2, 3], None, "ABC")
    assert str(reason).startswith("B appears twice and A is missing")
    assert drawn(Doubt(reason, (("2", "2?"), ("?", "0"))), "ABC") == [" B  B?", " ?   _"]


def test_japanese_wraps_between_characters_but_not_before_a_stop_or_inside_a_flag():
    assert wrapped("完成形です。--goal で指定", 10) == ["完成形で", "す。--goal", "で指定"]


@pytest.mark.parametrize(
    ("language", "live", "line"),
    [
        ("en", False, "Step: 25 of 100, 00:30 left\n"),
        ("ja", False, "Step: 25/100, 残り00:30\n"),
        ("en", True, "#"),
    ],
)
def test_progress_gives_the_time_left(capsys, monkeypatch, language, live, line):
    now = [0.0]
    monkeypatch.setattr("tqdm.std.time", lambda: now[0])
    monkeypatch.setattr(sys.stderr, "isatty", lambda: live)
    with using_language(language), console.showing_progress() as progress:
        progress(verbatim("Step"), 0, 100)
        assert capsys.readouterr().err == ""
        now[0] = 10.0
        progress(verbatim("Step"), 25, 100)
    text = capsys.readouterr().err
    assert line in text
    assert text.endswith("  \r") == live  # a bar is wiped when the work ends


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has /dev/full")
def test_output_to_a_full_disk_is_a_plain_error(root):
    with Path("/dev/full").open("wb") as full:
        command = [sys.executable, "-m", "audit", "check", "1 2/0 3", "--goal", "standard"]
        done = subprocess.run(command, cwd=root, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert (done.returncode, done.stderr) == (
        2,
        "slide-audit: the output could not be written: no space left on device\n",
    )


def test_a_full_disk_leaves_the_earlier_file_whole(tmp_path):
    (tmp_path / "log.csv").write_bytes(b"old")
    with (
        pytest.raises(AuditError, match=r"log\.csv: could not be written: no space"),
        files.replacing(tmp_path / "log.csv"),
    ):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_a_replace_waits_for_a_reader_to_let_go(tmp_path, monkeypatch):
    """Windows itself refuses here. On other systems, the refusal is played."""
    path, replace = tmp_path / "log.csv", Path.replace
    path.write_bytes(b"old")

    def refusing(draft, target):
        if not reader.closed:
            raise PermissionError
        return replace(draft, target)

    if sys.platform != "win32":
        monkeypatch.setattr(Path, "replace", refusing)
    with path.open("rb") as reader:
        monkeypatch.setattr(files.time, "sleep", lambda _: None)
        with pytest.raises(AuditError, match="close it and try again"), files.replacing(path) as file:
            file.write(b"lost")
        monkeypatch.setattr(files.time, "sleep", lambda _: reader.close())
        with files.replacing(path) as file:
            file.write(b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"new"]
