"""Read numbers with Tesseract. No other module runs it."""

import functools
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType
from typing import cast

import cv2

from audit.errors import AuditError
from audit.vision.pixels import Pixels
from audit.vision.tesseract_setup import find_tesseract, install_command

OLDEST_VERSION = (4, 1)  # the first whose neural reader obeys a whitelist
OPTIONS = "--psm 7 --dpi 300 -c tessedit_char_whitelist=0123456789 -c tessedit_do_invert=0"
# Seconds. A page takes about 0.005, so only a stuck process on a busy machine gets this far.
START_TIME_LIMIT = 30
PAGE_TIME_LIMIT = 0.2


class TesseractFailed(Exception):
    """One call gave no reading. The message is the cause."""


def require_tesseract() -> str:
    """Tesseract's path, or an error that says how to install it."""
    program = find_tesseract()
    if program is None:
        raise AuditError(f"reading screenshots needs Tesseract, which is not installed. {_how_to_install()}")
    return program


def prepare_tesseract() -> ModuleType:
    """Check that Tesseract works, and return pytesseract, set up to run it."""
    program = require_tesseract()
    _check(program)
    # Imported late because it loads pandas, which would hold up the search for boards.
    import pytesseract

    pytesseract.pytesseract.tesseract_cmd = program
    # Its threads only spin on pages this small.
    os.environ.setdefault("OMP_THREAD_LIMIT", "1")
    return cast(ModuleType, pytesseract)


def read_numbers(pages: Sequence[Pixels]) -> list[int | None]:
    """The number on each page (dark digits on white), from one run, as starting costs more than reading."""
    if not pages:
        return []
    pytesseract = prepare_tesseract()
    with tempfile.TemporaryDirectory(prefix="slide-audit-") as folder:
        # Given an image and not a path, pytesseract would save the first page only.
        path = Path(folder, "tiles.tif")
        path.write_bytes(cv2.imencodemulti(".tif", pages)[1].tobytes())
        limit = START_TIME_LIMIT + PAGE_TIME_LIMIT * len(pages)
        try:
            text = pytesseract.image_to_string(str(path), lang="eng", config=OPTIONS, timeout=limit)
        except pytesseract.TesseractError as error:
            raise TesseractFailed(f"Tesseract failed: {error.message or error.status}") from error
        except RuntimeError as error:
            raise TesseractFailed(f"Tesseract did not answer in {limit:.0f} seconds") from error
    # Version 4 ends every page with a form feed, and version 5 puts one between pages.
    answers = ["".join(answer.split()) for answer in text.split("\f")]
    if len(answers) not in (len(pages), len(pages) + 1):
        raise TesseractFailed(f"Tesseract answered for {len(answers)} of {len(pages)} tiles")
    return [int(answer) if answer.isdecimal() else None for answer in answers[: len(pages)]]


@functools.cache
def _check(program: str) -> None:
    # Not through pytesseract, whose own checks have no time limit and exit on an odd version.
    def ask(option: str) -> list[str]:
        done = subprocess.run([program, option], capture_output=True, timeout=START_TIME_LIMIT, check=True)
        return (done.stdout + done.stderr).decode(errors="replace").split()

    try:
        version, languages = ask("--version")[1].lstrip("v"), ask("--list-langs")
    except (OSError, IndexError, subprocess.SubprocessError) as error:
        raise AuditError(f"Tesseract ({program}) does not run. {_how_to_install()}") from error
    numbers = tuple(int(part) for part in version.split(".")[:2] if part.isdecimal())
    if len(numbers) == 2 and numbers < OLDEST_VERSION:
        oldest = ".".join(map(str, OLDEST_VERSION))
        raise AuditError(f"Tesseract {version} is too old: {oldest} or later is needed. {_how_to_install()}")
    if "eng" not in languages:
        raise AuditError(f"Tesseract's English data (eng.traineddata) is missing. {_how_to_install()}")


def _how_to_install() -> str:
    command = install_command()
    if command is None:
        return "See https://tesseract-ocr.github.io/tessdoc/Installation.html"
    needs_root = sys.platform != "win32" and command[0] != "brew"
    return f"Install it with: {'sudo ' * needs_root}{' '.join(command)}"
