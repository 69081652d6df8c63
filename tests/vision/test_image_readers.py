"""The two readers, and the finding of Tesseract."""

import itertools
import subprocess
import sys

import numpy as np
import pytest

from audit.messages import AuditError
from audit.vision import tesseract_setup
from audit.vision.shot import BadImage
from audit.vision.tiles import recognizer, tesseract
from audit.vision.tiles.alphabets import NUMBERS, spelled
from audit.vision.tiles.recognizer import shared_recognizer
from tests.rendering.fonts import BUILT_IN, digit_masks
from tests.rendering.scenes import THREE, picture, read_one

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")


def page(text):
    return 255 - np.max(digit_masks(text, BUILT_IN, 26), axis=0)


def stand_in(folder, monkeypatch, version="5.3.0", languages="eng", reading="exit 1"):
    program = folder / "tesseract"
    program.write_text(
        f"#!/bin/sh\ncase $1 in --version) echo tesseract {version};; "
        f"--list-langs) echo {languages};; *) {reading};; esac\n"
    )
    program.chmod(0o755)
    monkeypatch.setattr(tesseract, "find_tesseract", lambda: str(program))


def test_each_page_gets_its_own_answer_even_an_empty_one():
    assert tesseract.read_pages([page("12"), page(" "), page("35")], "0123456789") == ["12", "", "35"]


def test_the_recognizer_tells_numbers_from_nothing():
    eleven, seven, nothing = map(
        NUMBERS.probabilities, shared_recognizer().read([page("11"), page("07"), page("  ")])
    )
    assert min(eleven[11], seven[7]) > 0.9
    assert nothing.sum() < 0.3


def test_the_recognizer_reads_words():
    assert shared_recognizer().read_text([page("START"), page("Shuffle")]) == ["START", "Shuffle"]


def test_a_labels_probability_is_the_sum_over_every_path_that_spells_it():
    steps = np.random.default_rng(0).dirichlet(np.ones(5), 4)
    singles, pairs = np.zeros(4), np.zeros((4, 4))
    for path in itertools.product(range(5), repeat=4):
        text = tuple(symbol for symbol, _ in itertools.groupby(path) if symbol < 4)
        if len(text) in (1, 2):
            (singles, pairs)[len(text) - 1][text] += steps[range(4), path].prod()
    assert spelled(steps) == (pytest.approx(singles), pytest.approx(pairs))


@pytest.mark.parametrize("other", ["PP-OCRv6_det_small.onnx", "gone.onnx"])
def test_only_the_pinned_model_is_loaded(other, monkeypatch):
    monkeypatch.setattr(recognizer, "MODEL", other)
    with pytest.raises(AuditError, match="pip install --force-reinstall rapidocr"):
        recognizer.Recognizer()


def test_a_missing_onnxruntime_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    monkeypatch.setattr(recognizer, "_loaded", [])
    with pytest.raises(AuditError, match="pip install onnxruntime"):
        read_one(picture(THREE))


def test_a_missing_tesseract_gets_this_systems_install_command(monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr(tesseract_setup.shutil, "which", lambda name: name if name == "dnf" else None)
    with pytest.raises(AuditError, match="sudo dnf install -y tesseract"):
        read_one(picture(THREE))


def test_on_windows_it_is_found_off_the_path(tmp_path, monkeypatch):
    program = tmp_path / "Tesseract-OCR" / "tesseract.exe"
    program.parent.mkdir()
    program.touch()
    monkeypatch.setenv("PROGRAMFILES", str(tmp_path))
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(tesseract_setup.shutil, "which", lambda name: name if name == "winget" else None)
    assert tesseract_setup.find_tesseract() == str(program)
    assert tesseract_setup.install_command()[-1] == "UB-Mannheim.TesseractOCR"


def test_the_setup_module_needs_only_the_standard_library(root):
    subprocess.run([sys.executable, "-S", "-c", "import audit.vision.tesseract_setup"], cwd=root, check=True)


@posix_only
@pytest.mark.parametrize(
    ("fault", "cause"), [({"version": "3.05.02"}, "too old"), ({"languages": "osd"}, "English data")]
)
def test_an_unfit_tesseract_stops_the_audit(fault, cause, tmp_path, monkeypatch):
    stand_in(tmp_path, monkeypatch, **fault)
    with pytest.raises(AuditError, match=cause):
        read_one(picture(THREE))


def test_a_wrong_tessdata_prefix_is_named_and_no_install_is_advised(tmp_path, monkeypatch):
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path / "gone"))
    tesseract.check_tesseract.cache_clear()
    with pytest.raises(AuditError, match=r"TESSDATA_PREFIX is set to .*gone") as raised:
        read_one(picture(THREE))
    assert "install" not in str(raised.value).lower()


@posix_only
def test_tesseract_runs_on_one_thread_and_leaves_no_file_behind(tmp_path, monkeypatch):
    stand_in(tmp_path, monkeypatch, reading='echo "$OMP_THREAD_LIMIT" > "$2.txt"')
    monkeypatch.setenv("OMP_THREAD_LIMIT", "8")
    monkeypatch.setattr(tesseract.tempfile, "tempdir", str(tmp_path))
    assert tesseract.read_pages([page("7")], "7") == ["1"]
    assert [path.name for path in tmp_path.iterdir()] == ["tesseract"]


@posix_only
def test_answers_are_not_used_when_a_page_has_none(tmp_path, monkeypatch):
    stand_in(tmp_path, monkeypatch, reading='echo 7 > "$2.txt"')
    with pytest.raises(BadImage, match="one answer for each"):
        tesseract.read_pages([page("1"), page("7")], "17")


@posix_only
def test_a_failing_tesseract_is_a_doubt_and_never_a_reading_by_one_reader(tmp_path, monkeypatch):
    stand_in(tmp_path, monkeypatch)
    assert read_one(picture(THREE)).reason.code == "tesseract-failed"


@posix_only
@pytest.mark.parametrize(("code_page", "shown"), [("cp932", "エラー"), ("ascii", "\ufffd")])
def test_tesseracts_error_in_another_code_page_is_a_message(code_page, shown, tmp_path, monkeypatch):
    (tmp_path / "said").write_bytes("エラー 5".encode("cp932"))
    stand_in(tmp_path, monkeypatch, reading=f"cat '{tmp_path}/said' >&2; exit 1")
    monkeypatch.setattr(tesseract.locale, "getencoding", lambda: code_page)
    with pytest.raises(BadImage, match=f"Tesseract failed: {shown}.* 5"):
        tesseract.read_pages([page("1")], "1")


@posix_only
def test_a_stuck_tesseract_is_given_up_on(tmp_path, monkeypatch):
    stand_in(tmp_path, monkeypatch, reading="exec sleep 600")
    tesseract.check_tesseract(tesseract.require_tesseract())
    monkeypatch.setattr(tesseract, "START_TIME_LIMIT", 0)
    with pytest.raises(BadImage, match="did not answer"):
        tesseract.read_pages([page("1")], "1")
