import zipfile

import pytest

from audit.inputs import archives
from audit.inputs.archives import is_archive, unpack
from audit.messages import AuditError
from audit.pipeline import Request


def zipped(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def contents(unpacked):
    files = (path for path in unpacked.folder.rglob("[!.]*") if path.is_file())
    return {path.relative_to(unpacked.folder).as_posix(): path.read_bytes() for path in files}


def refusals(unpacked):
    return [(name, cause.code) for name, cause in unpacked.refused]


def test_members_are_unpacked_away_from_the_users_files_and_litter_is_left_out(tmp_path):
    members = {"shots/1.txt": "a", "__MACOSX/shots/._1.txt": "x", "shots/.DS_Store": "x"}
    assert contents(unpack(zipped(tmp_path / "a.zip", members))) == {"shots/1.txt": b"a"}
    assert [path.name for path in tmp_path.iterdir()] == ["a.zip"]


def test_no_name_leads_out_of_the_folder_or_replaces_another(tmp_path):
    members = {"../up.txt": "a", "/UP.txt": "b", "c:\\x\\nul.txt": "c"}
    expected = {"up.txt": b"a", "UP (2).txt": b"b", "c_/x/_nul.txt": b"c"}
    assert contents(unpack(zipped(tmp_path / "a.zip", members))) == expected


@pytest.mark.parametrize("encoding", ["cp932", "utf-8"])
def test_japanese_names_are_read_without_the_flag_that_marks_them(tmp_path, encoding):
    name = "表の完成形.txt".encode(encoding)  # in CP932, the first character ends in a backslash
    path = zipped(tmp_path / "a.zip", {"x" * len(name): "a"})
    path.write_bytes(path.read_bytes().replace(b"x" * len(name), name))
    assert list(contents(unpack(path))) == ["表の完成形.txt"]


def test_a_member_that_cannot_be_read_is_named_and_the_others_are_kept(tmp_path):
    path = zipped(tmp_path / "a.zip", {"locked.png": "a", "bad.png": "sound", "in.zip": "", "good.png": "b"})
    data = bytearray(path.read_bytes().replace(b"sound", b"wrong"))
    data[data.index(b"PK\1\2") + 8] |= 1
    path.write_bytes(data)
    assert contents(unpack(path)) == {"good.png": b"b"}
    assert refusals(unpack(path)) == [
        ("locked.png", "archive-encrypted"),
        ("bad.png", "archive-member-damaged"),
        ("in.zip", "archive-nested"),
    ]


def test_a_cut_off_archive_says_so(tmp_path):
    path = zipped(tmp_path / "a.zip", {"1.txt": "a" * 100})
    path.write_bytes(path.read_bytes()[:80])
    assert refusals(unpack(path)) == [("", "archive-damaged")]


@pytest.mark.parametrize("limit", ["MAX_MEMBERS", "MAX_UNPACKED_BYTES"])
def test_an_archive_past_a_limit_is_refused(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(archives, limit, 1)
    with pytest.raises(AuditError, match=r"a\.zip: it holds more than the limit"):
        unpack(zipped(tmp_path / "a.zip", {"1.txt": "a", "2.txt": "b"}))


def test_a_workbook_is_no_archive_whatever_its_name(tmp_path):
    assert not is_archive(zipped(tmp_path / "book", {"[Content_Types].xml": ""}), b"PK\3\4")
    assert is_archive(zipped(tmp_path / "shots", {"1.png": ""}), b"PK\3\4")


def test_an_archive_is_audited_like_a_folder_with_its_own_goal(tmp_path):
    members = {"goal.txt": "0 1 2/3 4 5/6 7 8", "b/1.txt": "1 0 2/3 4 5/6 7 8", "in.zip": ""}
    audit = Request().audit([zipped(tmp_path / "a.zip", members)])
    trials = [audit.trial(at) for at in range(len(audit))]
    assert sorted((trial.source, trial.verdict) for trial in trials) == [
        ("a.zip/b/1.txt:1", "solvable"),
        ("a.zip/in.zip", "unreadable"),
    ]
    assert [str(goal.goal) for goal in audit.readings.goals] == [members["goal.txt"]]
