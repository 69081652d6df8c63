"""Save a pasted or dropped file in the folder."""

import re
import unicodedata
from itertools import count
from pathlib import Path

from audit.errors import AuditError
from audit.files import locked, replacing
from audit.inputs.corrections import content_key
from audit.inputs.sources import IMAGE_SUFFIXES, Kind, file_source, find_sources, starts_as_image
from audit.phrases import quoted
from audit.web.folder import Folder

_TYPED_SUFFIXES = (".txt", ".csv", ".tsv", ".md", ".log", ".xlsx", ".json", ".jsonl")
_PLAIN_STEM = re.compile(
    r"(?!(?:image|con|nul|prn|aux|com\d|lpt\d|readme|licen[cs]e|capture|corrections|log)$)[^\W_][\w -]{0,79}",
    re.IGNORECASE,
)


def save_upload(folder: Folder, name: str, data: bytes, as_goal: bool) -> tuple[Path, bool]:
    """Where the file is, and whether it is new. The same content is never saved twice in one role."""
    given = Path(unicodedata.normalize("NFC", name).replace("\\", "/"))
    suffix = given.suffix.lower()
    if starts_as_image(data):
        suffix = suffix if suffix in IMAGE_SUFFIXES else ".png"
    elif as_goal or not data or suffix not in (*_TYPED_SUFFIXES, ".bmp"):
        raise AuditError(
            f"{quoted(given.name)} is not an image{'' if as_goal else ', nor a file of typed boards'}"
        )

    with folder.lock, locked(folder.inside("uploads")):
        stem = _stem(folder, given.stem, suffix, as_goal)
        is_goal, key = file_source(Path(stem + suffix)).is_goal, content_key(data)
        for source in find_sources([folder.path]).found:
            if (
                source.is_goal == is_goal
                and source.kind is not Kind.BOARD
                and folder.key_of(source.path) == key
            ):
                return source.path, False
        path = folder.inside(stem + suffix)
        with replacing(path) as file:
            file.write(data)
    return path, True


def _stem(folder: Folder, given: str, suffix: str, as_goal: bool) -> str:
    taken = {path.stem.casefold() for path in folder.path.iterdir()}
    if not as_goal and _PLAIN_STEM.fullmatch(given):
        names = (f"{given}-{number}" if number > 1 else given for number in count(1))
        return next(name for name in names if name.casefold() not in taken)
    word = "goal" if as_goal else "shot" if suffix in IMAGE_SUFFIXES else "boards"
    numbers = [int(match[1]) for stem in taken if (match := re.fullmatch(rf"{word}-([0-9]{{1,9}})", stem))]
    return f"{word}-{max(numbers, default=0) + 1:03}"
