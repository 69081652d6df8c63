"""A board that is saved from a watched window says in its PNG file how it appeared."""

import io
import re
from pathlib import Path

from audit.store.png_notes import note_in, png_with_note

DEAL, PASSED_OVER = "deal", "passed-over"  # how the files' names begin

_KEY = "slide-audit label"
_NAME = re.compile(rf"({DEAL}|{PASSED_OVER})-\d+\.png")


def labelled_png(jpeg: bytes, label: str) -> bytes:
    from PIL import Image

    return png_with_note(Image.open(io.BytesIO(jpeg)), _KEY, label)


def label_in(path: Path) -> str:
    """The label of a file that was saved so, or else nothing."""
    return note_in(path, _KEY)[0][:40] if _NAME.fullmatch(path.name) else ""
