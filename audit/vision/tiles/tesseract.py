"""Read labels with Tesseract. No other module runs it."""

import functools
import locale
import os
import subprocess
import sys
from collections.abc import Sequence

import cv2

from audit.messages import AuditError, Message, sentences, short, verbatim
from audit.vision.pixels import Pixels
from audit.vision.shot import BadImage
from audit.vision.tesseract_setup import find_tesseract, install_command

OLDEST_VERSION = (4, 1)  # the first whose neural reader obeys a whitelist
OPTIONS = "-l eng --psm 7 --dpi 300 -c tessedit_do_invert=0"
# Seconds. A page takes about 0.005, so only a stuck process on a busy machine gets this far.
START_TIME_LIMIT = 30
PAGE_TIME_LIMIT = 0.2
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

    def ask(option: str) -> list[str]:
        done = subprocess.run([program, option], capture_output=True, timeout=START_TIME_LIMIT, check=True)
        return _decoded(done.stdout + done.stderr).split()

    try:
        version, languages = ask("--version")[1].lstrip("v"), ask("--list-langs")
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
    if "eng" not in languages:
        raise _unfit(Message("tesseract-no-english", "Tesseract's English data (eng.traineddata) is missing"))


def read_pages(pages: Sequence[Pixels], whitelist: str) -> list[str]:
    """The text of each page (dark on white), from one run, as starting costs more than reading."""
    if not pages:
        return []
    program = require_tesseract()
    check_tesseract(program)
    limit = START_TIME_LIMIT + PAGE_TIME_LIMIT * len(pages)
    try:
        # Through pipes, since on Windows it cannot open a path that is outside the system's code page.
        done = subprocess.run(
            [program, "stdin", "stdout", *OPTIONS.split(), "-c", f"tessedit_char_whitelist={whitelist}"],
            input=cv2.imencodemulti(".tif", pages)[1].tobytes(),
            env={**os.environ, "OMP_THREAD_LIMIT": "1"},  # its threads only spin on pages this small
            capture_output=True,
            timeout=limit,
            check=False,
        )
    except subprocess.TimeoutExpired as error:
        late = Message("tesseract-late", "Tesseract did not answer in {seconds:.0f} seconds", seconds=limit)
        raise BadImage(late) from error
    # Version 4 ends every page with a form feed, and version 5 puts one between pages.
    answers = ["".join(answer.split()) for answer in _decoded(done.stdout).split("\f")]
    if done.returncode or len(answers) not in (len(pages), len(pages) + 1):
        said = [line for line in _decoded(done.stderr).splitlines() if not line.startswith("Page ")]
        cause = verbatim(short(" ".join(said), 200) or done.returncode)
        raise BadImage(Message("tesseract-failed", "Tesseract failed: {cause}", cause=cause))
    return answers[: len(pages)]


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
