import json
import re
import shutil

import pytest

from audit import AuditError, run_audit
from audit.store.folder import Store


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{\n"format_version": 1,\n"images": {', "corrections.json:3: the JSON is broken"),
        ("[]", "no format_version"),
        ('{"format_version": 5}', "newer"),
        (
            '{"format_version": 3, "answers": [{"name": "crop", "value": "1", "file": ""}]}',
            "answers[0]: 'name'",
        ),
        ('{"format_version": 1, "goals": "snail"}', "'goals'"),
        ('{"format_version": 1, "images": {"ab": {"set_aside": "yes"}}}', "set_aside'"),
        ('{"format_version": 2, "decisions": [{"role": "king"}]}', "decisions[0]: 'role' is not one of"),
        ('{"format_version": 2, "outlines": [{"corners": [1, 2], "size": "3x3"}]}', "outlines[0]: 'corners'"),
    ],
)
def test_damaged_corrections_stop_the_audit_and_are_never_overwritten(tmp_path, text, words):
    (tmp_path / "corrections.json").write_text(text)
    with pytest.raises(AuditError, match=re.escape(words)):
        Store(tmp_path).corrections()
    with pytest.raises(AuditError):
        Store(tmp_path).forget_outlines()
    assert (tmp_path / "corrections.json").read_text() == text


def test_a_log_and_corrections_of_format_2(root, tmp_path):
    result = run_audit(root / "tests/formats/2/mended")
    assert result.trials[["source", "board", "verdict", "goal_source"]].to_numpy().tolist() == [
        ["mended/a.png", "5 0 3/8 2 7/1 4 6", "unsolvable", "given"],
        ["mended/b.png", "1 0 5 3/9 14 15 11/7 2 13 12/8 6 4 10", "unsolvable", "given"],
        ["mended/boards.txt:1", "1 8 2/4 3 0/7 6 5", "solvable", "given"],
        ["mended/boards.txt:2", "1 2 3/4 5 6/0 7 8", "solvable", "given"],
        ["mended/log.csv:4", "2 3 1/4 5 6/7 0 8", "solvable", "given"],
    ]
    result.write(tmp_path)
    summary = json.loads((tmp_path / "summary.json").read_bytes())
    assert [each["source"] for each in summary["set_aside"]] == [
        "mended/a-copy.png",
        "mended/boards.txt:3",
        "mended/log.csv:5",
    ]


def test_format_1_sets_aside_one_of_two_copies(root, tmp_path):
    shutil.copytree(root / "tests/formats/1/folder", tmp_path, dirs_exist_ok=True)
    (tmp_path / "covered.png").unlink()  # slow to read
    shutil.copy(tmp_path / "stray.png", tmp_path / "stray-2.png")
    sources = run_audit(tmp_path).trials["source"]
    assert [source.split("/")[1] for source in sources if "stray" in source] == ["stray-2.png"]
