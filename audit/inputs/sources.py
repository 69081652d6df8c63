"""Turn the INPUTs that a user names into the files and boards to read, in order."""

import glob
import json
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import Enum
from pathlib import Path

from audit.errors import AuditError
from audit.files import cause_of
from audit.inputs.capture_note import NOTE_NAME
from audit.inputs.corrections import CORRECTIONS_NAME
from audit.phrases import listed
from audit.puzzle.board import Board
from audit.typed.reader import read_text

REPORT_NAMES = ("trials.csv", "summary.json", "report.html")
REPORT_HEADER = b"trial,source,rows,cols,board,goal,goal_source,"

IMAGE_SUFFIXES = frozenset(
    [".png", ".jpg", ".jpeg", ".jfif", ".webp", ".gif", ".bmp", ".tif", ".tiff", ".heic", ".heif", ".avif"]
)
_IMAGE_START = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|....ftyp(hei|mif|avi)", re.DOTALL
)
_GOAL_IMAGE = ("goal", "solved", "完成", "ゴール")
_GOAL_TEXT = ("goal", "完成", "完成形", "ゴール")
_LITTER = re.compile(r"[.~].*|thumbs\.db|desktop\.ini|__macosx|__pycache__|node_modules")
_NO_TRIALS = re.compile(r"(readme|licen[cs]e)(\..*)?|.*\.(html?|css|js|py|toml|sh|bat|lnk|url)")


class Kind(Enum):
    IMAGE = "image"
    TYPED = "typed"
    STANDARD_INPUT = "standard input"
    BOARD = "board"


@dataclass(frozen=True, slots=True)
class Source:
    name: str  # as the reports show it
    kind: Kind
    path: Path = Path()
    text: str = ""
    is_goal: bool = False


@dataclass
class Sources:
    found: list[Source] = field(default_factory=list)
    folders: list[Path] = field(default_factory=list)
    capture_notes: list[Path] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)


def find_sources(inputs: Iterable[object]) -> Sources:
    """Paths, patterns, `-`, and boards given as text, lists or `Board`s."""
    sources = Sources()
    for number, given in enumerate(inputs, start=1):
        if not isinstance(given, str | os.PathLike):
            sources.found.append(_typed_source(number, given))
        elif given == "-":
            sources.found.append(Source("stdin", Kind.STANDARD_INPUT))
        elif paths := _paths(os.fspath(given)):
            for path in paths:
                if path.is_dir():
                    _add_folder(path, _readable(path.resolve().name), sources)
                else:
                    sources.found.append(file_source(path))
        elif isinstance(given, str) and _looks_typed(given):
            sources.found.append(_typed_source(number, given))
        else:
            raise AuditError(f"{os.fspath(given)}: no such file or folder")
    sources.found = _each_once(sources.found)
    return sources


def typed_sources(boards: Iterable[object]) -> Sources:
    """Boards alone: no text among them is taken for a file's name."""
    return Sources([_typed_source(number, board) for number, board in enumerate(boards, start=1)])


def _typed_source(number: int, board: object) -> Source:
    return Source(f"board {number}", Kind.BOARD, text=board_text(board))


def board_text(board: object) -> str:
    """A `Board`, a text, or a flat or nested sequence of tiles, as text."""
    if isinstance(board, str | Board):
        return str(board)
    try:
        text = json.dumps(
            board, default=lambda value: value.tolist() if hasattr(value, "tolist") else list(value)
        )
    except (TypeError, ValueError):
        return repr(board)
    plain = re.fullmatch(r"\[\[?(\d+(?:(?:, |\], \[)\d+)*)\]?\]", text)
    return plain[1].replace("], [", "/").replace(",", "") if plain else text


def looks_like_a_path(text: str) -> bool:
    return bool(re.search(r"\.[A-Za-z]\w{1,4}$|^[.~/\\]+[A-Za-z]|^[A-Za-z]:\\", text))


def _looks_typed(text: str) -> bool:
    """Whether a text that names no file is an attempt at a board, and not a folder such as 2030-01-31."""
    tiles = len(re.findall(r"\d+", text)) >= 3 and re.search(r"[\s,、]", text)
    return not looks_like_a_path(text) and bool(tiles or isinstance(read_text(text, "").result, Board))


def file_source(path: Path, name: str | None = None) -> Source:
    # A report is sent to others, so it does not show where the user keeps their files.
    name = name or _readable(path.name if path.is_absolute() or ".." in path.parts else path.as_posix())
    stem = unicodedata.normalize("NFKC", path.stem).lower()
    if path.suffix.lower() in IMAGE_SUFFIXES or starts_as_image(_head(path)):
        return Source(name, Kind.IMAGE, path, is_goal=stem.startswith(_GOAL_IMAGE))
    return Source(name, Kind.TYPED, path, is_goal=stem in _GOAL_TEXT)


def starts_as_image(data: bytes) -> bool:
    return _IMAGE_START.match(data) is not None


def is_report(path: Path) -> bool:
    """Whether an audit wrote this file."""
    head = _head(path).removeprefix(b"\xef\xbb\xbf")
    if path.suffix == ".json":
        return bool(re.match(rb'\{\s*"format_version": \d+,\s*"conclusion"', head))
    if path.suffix == ".html":
        return b'<meta name="generator" content="slide-audit">' in head
    return re.sub(rb"[;\t]", b",", head.replace(b'"', b"")).startswith(REPORT_HEADER)


def exists(text: str) -> bool:
    try:
        return bool(text) and Path(text).exists()
    except (OSError, ValueError):  # a long board is too long for a file's name
        return False


def _paths(text: str) -> list[Path]:
    if exists(text):
        return [Path(text)]
    if "*" not in text and "?" not in text:
        return []
    # Windows shells leave `*.png` to the program.
    matches = [Path(match) for match in glob.glob(text, recursive=True)]  # noqa: PTH207
    return sorted((path for path in matches if not is_report(path)), key=lambda path: _natural(str(path)))


def _add_folder(folder: Path, name: str, sources: Sources) -> None:
    passed_over = []
    sources.folders.append(folder)
    for path in _listing(folder):
        shown = f"{name}/{_readable(path.name)}".lstrip("/")
        if _LITTER.fullmatch(path.name.lower()) or path.name == CORRECTIONS_NAME:
            continue
        if path.name == NOTE_NAME:
            sources.capture_notes.append(path)
        elif path.is_dir() and not path.is_symlink():
            _add_folder(path, shown, sources)
        elif is_report(path):
            if path.name not in REPORT_NAMES:
                passed_over.append(_readable(path.name))
        elif _NO_TRIALS.fullmatch(path.name.lower()) or (path.exists() and not path.is_file()):
            passed_over.append(_readable(path.name))
        else:
            sources.found.append(file_source(path, shown))
    if passed_over:
        sources.passed_over.append(f"{name}: passed over {listed(passed_over)}, which hold no new trials")


def _listing(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir(), key=lambda path: (_natural(path.stem), path.name))
    except OSError as error:
        raise AuditError(f"{folder}: could not be opened: {cause_of(error)}") from error


def _natural(name: str) -> list[str | int]:
    parts = re.split(r"([0-9]+)", unicodedata.normalize("NFKC", name).casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


def _head(path: Path) -> bytes:
    try:
        if not path.is_file():  # reading a pipe would use it up
            return b""
        with path.open("rb") as file:
            return file.read(512)
    except OSError:
        return b""


def _readable(name: str) -> str:
    return name.encode("utf-8", errors="replace").decode("utf-8")


def _each_once(found: list[Source]) -> list[Source]:
    """A file that is named twice is read once, and two files never share a name."""
    distinct = list(_distinct(found))
    names = Counter(source.name for source in distinct)
    return [
        replace(source, name=_readable(source.path.as_posix())) if names[source.name] > 1 else source
        for source in distinct
    ]


def _distinct(found: list[Source]) -> Iterator[Source]:
    seen: set[str] = set()
    for source in found:
        key = (
            source.name if source.kind in (Kind.BOARD, Kind.STANDARD_INPUT) else os.path.realpath(source.path)
        )
        if key not in seen:
            seen.add(key)
            yield source
