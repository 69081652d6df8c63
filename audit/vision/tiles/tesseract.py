"""Read labels with Tesseract, through pytesseract. No other module runs it."""

import functools
import locale
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType
from typing import cast

import cv2

from audit.messages import AuditError, Message, sentences, short, verbatim
from audit.vision.libraries import needing_image_libraries
from audit.vision.pixels import Pixels
from audit.vision.shot import BadImage
from audit.vision.tesseract_setup import find_tesseract, install_command

OLDEST_VERSION = (4, 1)  # the first whose neural reader obeys a whitelist
OPTIONS = "--psm 7 --dpi 300 -c tessedit_do_invert=0"
# Seconds. A page takes about 0.005, so only a stuck process on a busy machine gets this far.
START_TIME_LIMIT = 30
PAGE_TIME_LIMIT = 0.2
LONGEST_CAUSE = 200  # characters of its own error that are shown
MANUAL = "https://tesseract-ocr.github.io/tessdoc/Installation.html"


def require_tesseract() -> str:
    """Tesseract's path, or an error that says how to install it."""
    program = find_tesseract()
    if program is None:
        raise _unfit(
            Message("tesseract-missing", "reading screenshots needs Tesseract, which is not installed")
        )
    return program


@functools.cache
def check_tesseract(program: str) -> None:
    """Raise an error if it does not run, or is too old, or lacks its data."""

    # pytesseract asks these two questions with no time limit, and exits the process on a strange answer.
    def ask(option: str, check: bool) -> list[str]:
        done = subprocess.run([program, option], capture_output=True, timeout=START_TIME_LIMIT, check=check)
        return _decoded(done.stdout + done.stderr).split()

    try:
        # Some versions fail to list their languages when the folder of data is not there.
        version, languages = ask("--version", check=True)[1].lstrip("v"), ask("--list-langs", check=False)
    except (OSError, IndexError, subprocess.SubprocessError) as error:
        raise _unfit(
            Message("tesseract-broken", "Tesseract ({path}) does not run", path=verbatim(program))
        ) from error
    numbers = tuple(int(part) for part in version.split(".")[:2] if part.isdecimal())
    if len(numbers) == 2 and numbers < OLDEST_VERSION:
        oldest = ".".join(map(str, OLDEST_VERSION))
        raise _unfit(
            Message(
                "tesseract-old",
                "Tesseract {version} is too old: {oldest} or later is needed",
                version=version,
                oldest=oldest,
            )
        )
    if "eng" in languages:
        return
    if folder := os.environ.get("TESSDATA_PREFIX"):
        raise AuditError(
            Message(
                "tesseract-wrong-prefix",
                "TESSDATA_PREFIX is set to {folder}, where Tesseract finds no eng.traineddata. "
                "Unset it, or set it to the folder that holds that file.",
                folder=verbatim(folder),
            )
        )
    raise _unfit(Message("tesseract-no-english", "Tesseract's English data (eng.traineddata) is missing"))


def ready_pytesseract() -> ModuleType:
    """pytesseract, set to run a Tesseract that is fit. It imports pandas, so call this early, in a thread."""
    program = require_tesseract()
    check_tesseract(program)
    with needing_image_libraries():
        from pytesseract import pytesseract

    pytesseract.tesseract_cmd = program
    # Tesseract's threads only spin on pages this small, and pytesseract passes on our own environment.
    os.environ["OMP_THREAD_LIMIT"] = "1"
    return cast(ModuleType, pytesseract)


def read_pages(pages: Sequence[Pixels], whitelist: str) -> list[str]:
    """The text of each page (dark on white), from one run, as starting costs more than reading."""
    if not pages:
        return []
    pytesseract = ready_pytesseract()
    limit = START_TIME_LIMIT + PAGE_TIME_LIMIT * len(pages)
    with tempfile.TemporaryDirectory(prefix="slide-audit-", ignore_cleanup_errors=True) as folder:
        path = Path(folder, "pages.tif")
        path.write_bytes(cv2.imencodemulti(".tif", pages)[1].tobytes())
        try:
            # Given an image and not a path, pytesseract would pass on only the first page.
            text = pytesseract.image_to_string(
                str(path), "eng", f"{OPTIONS} -c tessedit_char_whitelist={whitelist}", timeout=limit
            )
        except pytesseract.TesseractError as error:
            raise _failed(error.message or str(error.status)) from error
        except UnicodeDecodeError as error:
            raise _failed(_decoded(error.object)) from error
        except OSError as error:
            raise _failed(str(error)) from error
        except RuntimeError as error:  # pytesseract has no class of its own for a time-out
            late = Message(
                "tesseract-late", "Tesseract did not answer in {seconds:.0f} seconds", seconds=limit
            )
            raise BadImage(late) from error
    # Version 4 ends every page with a form feed, and version 5 puts one between pages.
    answers = ["".join(answer.split()) for answer in text.split("\f")]
    if len(answers) not in (len(pages), len(pages) + 1):
        raise BadImage(Message("tesseract-lost-pages", "Tesseract did not give one answer for each tile"))
    return answers[: len(pages)]


def _failed(said: str) -> BadImage:
    cause = short(" ".join(re.sub(r"Page \d+", "", said).split()), LONGEST_CAUSE)
    return BadImage(Message("tesseract-failed", "Tesseract failed: {cause}", cause=verbatim(cause)))


def _decoded(output: bytes) -> str:
    """Its text is UTF-8, but the system's own errors come in the system's code page."""
    try:
        return output.decode()
    except UnicodeDecodeError:
        return output.decode(locale.getencoding(), errors="replace")


def _unfit(cause: Message) -> AuditError:
    if command := install_command():
        line = "sudo " * (sys.platform != "win32" and command[0] != "brew") + " ".join(command)
        advice = Message("tesseract-install", "Install it with `{command}`", command=verbatim(line))
    else:
        advice = Message("tesseract-manual", "See {address} for how to install it", address=MANUAL)
    return AuditError(sentences(cause, advice))
