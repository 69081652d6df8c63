"""Turn the INPUTs that a user names into the files and boards to read, in order."""

import glob
import json
import os
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from audit.inputs.archives import is_archive, unpack
from audit.inputs.kinds import kind_of
from audit.inputs.names import is_companion, is_document, is_litter, naming_of, natural_order
from audit.inputs.source import STANDARD_INPUT, Source, Sources, real_folder
from audit.messages import AuditError, Message, Plural
from audit.puzzle.board import Board
from audit.store.capture_note import NOTE_NAME, PLAYED_FOLDER
from audit.store.corrections import CORRECTIONS_NAME
from audit.store.files import cause_of
from audit.store.own_reports import TABLE_NAME, head_of, is_report, is_table
from audit.typed import read_text


def find_sources(inputs: Iterable[object]) -> Sources:
    """Resolve the inputs, which are paths, patterns, `-`, and boards given as text, lists or `Board`s."""
    sources = Sources()
    for number, given in enumerate(inputs, start=1):
        if not isinstance(given, str | os.PathLike):
            sources.found.append(_typed_source(number, given))
        elif given == "-":
            sources.found.append(Source(STANDARD_INPUT, "typed"))
        elif paths := _paths(os.fspath(given)):
            sources.named += paths
            for path in paths:
                _add_named(path, sources)
        elif isinstance(given, str) and _looks_typed(given):
            sources.found.append(_typed_source(number, given))
        else:
            raise AuditError(
                Message("no-such-input", "{path}: no such file or folder", path=os.fspath(given))
            )
    if len(sources.named) != 1:  # one folder names each of its files once
        sources.found = _each_once(sources.found)
    return sources


def typed_sources(boards: Iterable[object]) -> Sources:
    """Make a source of each board. No text is taken for a file's name."""
    return Sources([_typed_source(number, board) for number, board in enumerate(boards, start=1)])


def _typed_source(number: int, board: object) -> Source:
    return Source(f"board {number}", "typed", text=board_text(board))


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
    return not looks_like_a_path(text) and bool(tiles or isinstance(read_text(text).result, Board))


def file_source(path: Path, name: str | None = None, head: bytes | None = None) -> Source:
    kind = kind_of(path, head_of(path) if head is None else head)
    return Source(name or _shown(path), kind, path, real_folder(path.parent), naming=naming_of(path.name))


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
    matches = sorted(glob.glob(text, recursive=True), key=natural_order)  # noqa: PTH207
    return [path for path in map(Path, matches) if not is_report(path)]


def _add_named(path: Path, sources: Sources) -> None:
    if path.is_dir():
        _add_folder(path, _readable(path.resolve().name), sources)
    elif path.name == NOTE_NAME:
        sources.capture_notes[path] = real_folder(path.parent)
    elif path.name == CORRECTIONS_NAME or is_companion(path.name, head_of(path)):
        sources.passed_over.append(_passed_over(_shown(path.parent), [_readable(path.name)]))
    elif is_archive(path, head_of(path)):
        _add_archive(path, _shown(path), sources)
    else:
        sources.found.append(replace(file_source(path), named=True))


def _add_folder(folder: Path, name: str, sources: Sources) -> None:
    sources.folders.append(folder)
    passed_over, entries = [], _listing(folder)
    captured = any(entry.name == NOTE_NAME for entry in entries)
    for entry in entries:
        if (
            is_litter(entry.name)
            or entry.name == CORRECTIONS_NAME
            or (captured and entry.name == PLAYED_FOLDER)
        ):
            continue
        shown = f"{name}/{_readable(entry.name)}".lstrip("/")
        if entry.name == NOTE_NAME:
            sources.capture_notes[folder / entry.name] = real_folder(folder)
        elif entry.is_dir(follow_symlinks=False):
            _add_folder(folder / entry.name, shown, sources)
        elif isinstance(found := _classify(entry.path, shown, _version(entry)), Source):
            sources.found.append(found)
        elif isinstance(found, Path):
            _add_archive(found, shown, sources)
        elif found:
            passed_over.append(found)
    if passed_over:
        sources.passed_over.append(_passed_over(name, passed_over))


def _add_archive(path: Path, name: str, sources: Sources) -> None:
    """Add a ZIP's files as if it were a folder at the same path."""
    unpacked, inside = unpack(path), Sources()
    _add_folder(unpacked.folder, name, inside)

    def in_its_place(file: Path) -> Path:
        return real_folder(path) / file.parent.relative_to(unpacked.folder)

    sources.found += [
        replace(source, folder=in_its_place(source.path), archive=path) for source in inside.found
    ]
    sources.found += [
        Source(
            f"{name}/{member}".rstrip("/"),
            "typed",
            path / member,
            real_folder(path),
            archive=path,
            fault=cause,
        )
        for member, cause in unpacked.refused
    ]
    sources.capture_notes |= {note: in_its_place(note) for note in inside.capture_notes}
    sources.passed_over += inside.passed_over
    if any((folder / CORRECTIONS_NAME).exists() for folder in inside.folders):
        unused = Message(
            "archive-corrections",
            "{name}: the corrections inside it apply only once it is unpacked",
            name=name,
        )
        sources.passed_over.append(unused)


@lru_cache(maxsize=2**15)  # the page lists its folder again at every look
def _classify(file: str, shown: str, version: object) -> Source | Path | str | None:
    """Classify a file in a folder: a source, an archive, a name to pass over, or None for our own report."""
    path = Path(file)
    head = head_of(path)
    if is_report(path, head):
        return _readable(path.name) if is_table(head) and path.name != TABLE_NAME else None
    if is_document(path.name) or is_companion(path.name, head) or (path.exists() and not path.is_file()):
        return _readable(path.name)
    return path if is_archive(path, head) else file_source(path, shown, head)


def _version(entry: "os.DirEntry[str]") -> object:
    try:
        stat = entry.stat()
    except OSError:
        return None
    return os.getcwd(), stat.st_ino, stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size  # noqa: PTH109


def _passed_over(folder: str, names: list[str]) -> Message:
    return Plural(
        "passed-over",
        "{folder}: passed over {names}, which holds no new trials",
        "{folder}: passed over {names}, which hold no new trials",
        n=len(names),
        folder=folder,
        names=names,
    )


def _listing(folder: Path) -> list["os.DirEntry[str]"]:
    try:
        with os.scandir(folder) as entries:
            return sorted(entries, key=lambda entry: natural_order(entry.name))
    except OSError as error:
        raise AuditError(
            Message(
                "folder-not-opened",
                "{path}: could not be opened: {cause}",
                path=folder,
                cause=cause_of(error),
            )
        ) from error


def _shown(path: Path) -> str:
    """The name to show for a path. Reports are shared, so it hides where the user keeps their files."""
    return _readable(path.name if path.is_absolute() or ".." in path.parts else path.as_posix())


def _readable(name: str) -> str:
    return name.encode("utf-8", errors="replace").decode("utf-8")


def _each_once(found: list[Source]) -> list[Source]:
    """Drop the files that were named twice, and give different files different names."""
    first: dict[str, Source] = {}
    for source in found:
        first.setdefault(os.path.realpath(source.path) if source.folder else source.name, source)
    namesakes = defaultdict(list)
    for source in first.values():
        namesakes[source.name].append(_in_full(source))
    return [replace(source, name=_unique_name(source, namesakes[source.name])) for source in first.values()]


def _unique_name(source: Source, namesakes: list[Path]) -> str:
    """A source's name with the fewest parent folders that make it unique, since it goes into the report."""
    if not namesakes[1:]:
        return source.name
    parts = _in_full(source).parts
    others = [path.parts for path in namesakes if path.parts != parts]
    needed = next((n for n in range(1, len(parts)) if all(each[-n:] != parts[-n:] for each in others)), 0)
    return _readable(Path(*parts[-needed:]).as_posix())


def _in_full(source: Source) -> Path:
    return (source.archive.parent / source.name if source.archive else source.path).absolute()
