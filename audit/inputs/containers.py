"""What the first bytes of a video file tell: its kind, and whether all of it is there."""

from pathlib import Path
from typing import BinaryIO

_MATROSKA = b"\x1a\x45\xdf\xa3"  # WebM too
_FIRST_BOXES = (b"ftyp", b"moov", b"mdat", b"wide")  # of MP4 and MOV
_PHOTO_BRANDS = (b"hei", b"hev", b"mif", b"msf", b"avif", b"avis")  # HEIC and AVIF share MP4's boxes


def starts_as_video(head: bytes) -> bool:
    if head[4:8] in _FIRST_BOXES and head[0] == 0:
        return not head[8:].startswith(_PHOTO_BRANDS)
    return head.startswith(_MATROSKA) or (head.startswith(b"RIFF") and head[8:12] == b"AVI ")


def is_cut_off(path: Path) -> bool:
    """Whether the file ends before its own structure says that it should."""
    length = path.stat().st_size
    with path.open("rb") as file:
        head = file.read(12)
        if head.startswith(b"RIFF"):
            return int.from_bytes(head[4:8], "little") + 8 > length
        file.seek(0)
        next_end = _element_end if head.startswith(_MATROSKA) else _box_end
        while file.tell() + 8 <= length:
            if (end := next_end(file)) is None:
                return False
            if end > length:
                return True
            file.seek(end)
    return False


def _box_end(file: BinaryIO) -> int | None:
    start, header = file.tell(), file.read(16)
    size = int.from_bytes(header[:4])
    if size == 1:
        size = int.from_bytes(header[8:])
    # Some phones add notes of their own after the last box.
    return start + size if size >= 8 and header[4:8].isalnum() else None


def _element_end(file: BinaryIO) -> int | None:
    """An element of unknown length, as a live recorder writes, ends where its first child starts."""
    for _ in ("id", "length"):
        first = file.read(1)
        if first in (b"", b"\0"):
            return None
        width = 9 - first[0].bit_length()
        mask = (1 << 7 * width) - 1
        value = int.from_bytes(first + file.read(width - 1)) & mask
    return file.tell() + (0 if value == mask else value)
