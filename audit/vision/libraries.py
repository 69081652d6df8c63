"""The libraries that only images need. Some systems have no wheel of them, and all else works without."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from audit.messages import AuditError, Message, sentences, verbatim

_PACKAGES = {
    "onnxruntime": "onnxruntime",
    "rapidocr": "rapidocr",
    "pytesseract": "pytesseract",
    "av": "av",
    "cv2": "opencv-python-headless",
}


@contextmanager
def needing_image_libraries() -> Iterator[None]:
    """Turn a failure to import one of them into an error that says what to do."""
    try:
        yield
    except ImportError as error:
        # A library's compiled part has a longer name, such as onnxruntime_pybind11_state.
        package = next(
            (package for name, package in _PACKAGES.items() if (error.name or "").startswith(name)), None
        )
        if package is None:
            raise
        still = Message("typed-boards-still-work", "Typed boards work without it.")
        raise AuditError(sentences(_what_to_do(package, error), still)) from error


def _what_to_do(package: str, error: ImportError) -> Message:
    if isinstance(error, ModuleNotFoundError):
        return Message(
            "image-library-missing",
            "Images cannot be read, because {package} is not installed. Run `pip install {package}`. "
            "If pip finds none for this system, install slide-audit with an older Python, from 3.11 on.",
            package=package,
        )
    system: str = sys.platform
    if system == "win32":
        return Message(
            "image-library-needs-runtime",
            "Images cannot be read, because {package} could not be loaded ({cause}). It needs a current "
            "Microsoft Visual C++ Redistributable: install that from Microsoft's site, and try again.",
            package=package,
            cause=verbatim(error),
        )
    return Message(
        "image-library-broken",
        "Images cannot be read, because {package} could not be loaded ({cause}). "
        "Run `pip install --force-reinstall {package}`.",
        package=package,
        cause=verbatim(error),
    )
