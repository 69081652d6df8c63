"""The two readers, and the finding of Tesseract."""

import itertools
import subprocess
import sys

import numpy as np
import pytest

from audit.errors import AuditError
from audit.vision import tesseract_setup
from audit.vision.reader import ImageReader
from audit.vision.tiles import tesseract
from audit.vision.tiles.recognizer import NO_TEXT, number_probabilities, shared_recognizer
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
    assert tesseract.read_numbers([page("12"), page(" "), page("35")]) == [12, None, 35]


def test_the_recognizer_tells_numbers_from_nothing():
    assert shared_recognizer().read([page("11"), page("07"), page("  ")]).argmax(axis=1).tolist() == [
        11,
        7,
        NO_TEXT,
    ]


def test_a_numbers_probability_is_the_sum_over_every_path_that_spells_it():
    steps = np.random.default_rng(0).dirichlet(np.ones(11), 4)
    expected = np.zeros(101)
    for path in itertools.product(range(11), repeat=4):
        text = "".join(str(digit) for digit, _ in itertools.groupby(path) if digit < 10)
        if len(text) <= 2:
            expected[int(text or NO_TEXT)] += steps[range(4), path].prod()
    assert number_probabilities(steps[None])[0] == pytest.approx(expected)


def test_a_missing_tesseract_gets_this_systems_install_command(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr(tesseract_setup.shutil, "which", lambda name: name if name == "dnf" else None)
    with pytest.raises(AuditError, match="sudo dnf install -y tesseract"):
        ImageReader().read([tmp_path / "shot.png"])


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
        read_one(picture(THREE), tmp_path)


@posix_only
def test_a_failing_tesseract_is_a_doubt_and_never_a_reading_by_one_reader(tmp_path, monkeypatch):
    stand_in(tmp_path, monkeypatch)
    assert read_one(picture(THREE), tmp_path).reason.startswith("Tesseract failed")


@posix_only
def test_a_stuck_tesseract_is_given_up_on(tmp_path, monkeypatch):
    stand_in(tmp_path, monkeypatch, reading="exec sleep 600")
    tesseract.prepare_tesseract()
    monkeypatch.setattr(tesseract, "START_TIME_LIMIT", 0)
    with pytest.raises(tesseract.TesseractFailed, match="did not answer"):
        tesseract.read_numbers([page("1")])
