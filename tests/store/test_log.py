import csv
import errno
import io
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from audit import AuditError, run_audit
from audit.store.log import Logbook
from audit.store.sheet import Sheet
from tests.deals import deals

SMALL = deals(10, side=3)


def logged(tmp_path):
    return run_audit(tmp_path / "log.csv").trials["board"].tolist()


@pytest.mark.parametrize(
    "own",
    [
        b'  "quoted", x',
        b'5" tall,',
        b'"two\nlines",=1+1',
        "Привет,é".encode("cp1251", "replace"),
        b" a ,\x81 ",
    ],
)
def test_no_byte_of_a_persons_own_columns_changes(tmp_path, own):
    rows = [b"trial,board,mine,more", b"1,%s,%s,no heading" % (SMALL[0].encode(), own)]
    (tmp_path / "log.csv").write_bytes(b"\n".join(rows))
    log = Logbook(tmp_path / "log.csv")
    log.add(SMALL[1])
    log.amend(log.entries()[0].key, SMALL[2], confirmed=True, was_failing=False)
    assert b"1,%s,%s,no heading," % (SMALL[2].encode(), own) in (tmp_path / "log.csv").read_bytes()
    assert logged(tmp_path) == [SMALL[2], SMALL[1]]


@given(st.lists(st.text(' ",;\r\n\t=a盤', max_size=6), min_size=1, max_size=4), st.sampled_from(",;\t"))
def test_a_spreadsheet_reads_the_same_cells_after_a_change(notes, separator):
    rows, text = [["trial", "board", "mine"], *(["1", SMALL[0], note] for note in notes)], io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    sheet = Sheet(text.getvalue().encode("utf-8-sig"))
    for row in sheet.rows:
        sheet.put(row, {"note": 'a "b", c'})
    after = csv.reader(io.StringIO(sheet.to_bytes().decode("utf-8-sig"), newline=""), delimiter=separator)
    assert list(after) == [[*rows[0], "note"], *([*row, 'a "b", c'] for row in rows[1:])]


def test_rows_that_are_alike_are_told_apart(tmp_path):
    (tmp_path / "log.csv").write_text(f"trial,board\n1,{SMALL[0]}\n1,{SMALL[0]}\n", encoding="utf-8")
    log = Logbook(tmp_path / "log.csv")
    first, second = log.entries()
    log.amend(first.key, SMALL[1], confirmed=False, was_failing=False)
    log.remove(second.key)
    assert logged(tmp_path) == [SMALL[1]]


@pytest.mark.parametrize(("encoding", "separator"), [("cp932", ","), ("cp1252", ";"), ("utf-16", "\t")])
def test_a_log_resumes_after_excel_has_saved_it(tmp_path, encoding, separator):
    note = "café" if encoding == "cp1252" else "表示, 遅い"
    rows = [
        ["My log", "", "", ""],
        ["mine", "Board", "trial", "goal"],
        ["", "", "", "standard"],
        [note, SMALL[0], "1", ""],
        [""] * 4,
    ]
    with (tmp_path / "log.csv").open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=separator).writerows(rows)
    Logbook(tmp_path / "log.csv").add(SMALL[1])
    assert logged(tmp_path) == SMALL[:2]
    with (tmp_path / "log.csv").open(encoding=encoding, newline="") as file:
        after = [row[:4] for row in csv.reader(file, delimiter=separator)]
    assert after == [*rows[:4], ["", SMALL[1], "2", ""], rows[4]]


@pytest.mark.parametrize("data", [b"1 2 3\n4 5 6\n7 8 0\n", b"PK\x03\x04" + bytes(99), b"name,age\nA,1\n"])
def test_a_file_that_is_no_log_is_left_alone(tmp_path, data):
    (tmp_path / "log.csv").write_bytes(data)
    with pytest.raises(AuditError, match="left as it is"):
        Logbook(tmp_path / "log.csv").add(SMALL[0])
    assert (tmp_path / "log.csv").read_bytes() == data


def test_a_full_disk_loses_nothing_earlier(tmp_path, monkeypatch):
    book = Logbook(tmp_path / "log.csv")
    book.add(SMALL[0])

    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch, pytest.raises(AuditError, match="no space"):
        patch.setattr(os, "fsync", full)
        book.add(SMALL[1])
    assert logged(tmp_path) == SMALL[:1]
