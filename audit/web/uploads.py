"""Save a pasted or dropped file in the folder, and say what became of it."""

import hashlib
import re
import secrets
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from itertools import chain, count
from pathlib import Path
from typing import IO, Any

from werkzeug.exceptions import RequestEntityTooLarge

from audit.inputs.decided import names_in
from audit.inputs.kinds import kind_of
from audit.inputs.names import Naming, is_companion, is_document, naming_of
from audit.inputs.recordings import MAX_RECORDING_BYTES
from audit.inputs.screenshots import IMAGE_SUFFIXES, starts_as_image
from audit.inputs.sources import find_sources
from audit.messages import AuditError, Message, quoted, sentences
from audit.readings.claims import GoalClaim
from audit.store.corrections import GOAL, UNDECIDED
from audit.store.files import locked, not_written, replacing
from audit.store.log import Logbook, is_log
from audit.store.own_reports import HEAD_BYTES, is_report
from audit.store.stamps import content_key
from audit.web import changes, goals
from audit.web.folder import ServedFolder
from audit.web.items import File
from audit.web.outcomes import file_outcome

MOST_BYTES = 50_000_000
_TYPED_SUFFIXES = (".txt", ".csv", ".tsv", ".md", ".log", ".xlsx", ".json", ".jsonl")
_CHUNK_BYTES = 2**20
# A name that every system takes, and that has no meaning of its own in a folder.
_PLAIN_STEM = re.compile(
    r"(?!(?:image|capture|corrections|log)$|(?:con|nul|prn|aux|com\d|lpt\d)(?:\.|$))\w(?:[\w\s().,+-]{0,78}[\w)])?",
    re.IGNORECASE,
)


class TooLarge(RequestEntityTooLarge):
    def __init__(self, limit: int) -> None:
        super().__init__()
        self.message = Message(
            "page-too-large", "that file is over the limit of {mb:,} MB", mb=limit // 10**6
        )


def check_upload(name: str, head: bytes, length: int, as_goal: bool) -> Path:
    """Refuse a file by its name, its start and its length, or give the name that suits it."""
    given = Path(Path(unicodedata.normalize("NFC", name).replace("\\", "/")).name)
    suffix, shown = given.suffix.lower(), quoted(given.name, 80)
    is_image = starts_as_image(head) or (suffix == ".bmp" and bool(head))
    is_long = suffix == ".zip" or kind_of(Path(f"upload{suffix}"), head) == "recording"
    if length > (limit := MAX_RECORDING_BYTES if is_long else MOST_BYTES):
        raise TooLarge(limit)
    if not head:
        raise AuditError(Message("page-upload-empty", "{name} is empty", name=shown))
    if is_image:
        return given if suffix in IMAGE_SUFFIXES else Path(f"{given.stem}.png")
    if as_goal:
        raise AuditError(Message("page-upload-no-image", "{name} is not an image", name=shown))
    if is_report(given, head):
        raise AuditError(
            Message(
                "page-upload-report",
                "{name} is a report of an audit, so its trials would count twice. Drop the screenshots "
                "or the log that it was made from, or audit it alone with `slide-audit run`",
                name=shown,
            )
        )
    if (
        not (is_long or suffix in _TYPED_SUFFIXES)
        or is_document(given.name)
        or is_companion(given.name, head)
    ):
        raise AuditError(
            Message(
                "page-upload-other",
                "{name} is not an image, a recording, a ZIP or a file of typed boards",
                name=shown,
            )
        )
    return given


def receive(
    folder: ServedFolder, stream: IO[bytes], length: int, options: Mapping[str, str]
) -> dict[str, Any]:
    as_goal = "goal" in options
    head = stream.read(HEAD_BYTES) if length <= MOST_BYTES or _may_be_long(options) else b""
    given = check_upload(options.get("name", ""), head, length, as_goal)
    with _draft(folder, head, stream) as (draft, content), folder.held():
        # A batch is read after its last file, once one image has shown that images can be read here.
        can_wait = starts_as_image(head) and not as_goal and naming_of(given.name) is Naming.TRIAL
        waits = "more" in options and can_wait and folder.has_read_images
        was_sound = not waits and folder.state().audit is not None
        name, is_new = _kept(folder, draft, content, given, as_goal)
        saved = Message("page-saved-as", "Saved as {name}.", name=name)
        if not is_new and not as_goal:
            same = Message(
                "page-same-file", "That is the same as {name}, so it was not added again.", name=name
            )
            file = folder.state().items.file_named(name)
            gone = file and folder.state().items.decision(file).set_aside
            back = Message("page-same-removed", "It is listed under Removed, where you can bring it back.")
            return {"message": sentences(same, back if gone else None), "problem": True}
        if waits:
            return {"message": saved, "file": name, "deferred": True}
        try:
            _refuse_an_old_log(folder, name, given)
            if was_sound and is_new and folder.state().audit is None and (error := folder.state().error):
                raise AuditError(error)
            _settle_goals(folder, name, make=as_goal and not is_new, also="also" in options)
        except AuditError:
            if is_new:  # it would stop the audit of every other file
                folder.store.inside(name).unlink()
            raise
        items = folder.state().items
        file = _file(folder, name)
        first = next(items.of_file(file), None)
        message = sentences(saved if is_new else None, file_outcome(file, items)[0])
        return {"message": message, "file": name, "key": first.key if first else file.key}


def save_frame(folder: ServedFolder, data: bytes, stem: str) -> Path:
    """Save a PNG as the next of deal-001.png, deal-002.png and so on."""
    with folder.lock, locked(folder.store.inside("uploads")):
        path = folder.store.inside(f"{_numbered(folder, stem)}.png")
        with replacing(path) as file:
            file.write(data)
    return path


def save_goal(folder: ServedFolder, data: bytes) -> bool:
    """Save a PNG as a goal. Tell whether it waits for an answer, as a shuffled one does."""
    with folder.lock:
        _settle_goals(folder, name := save_frame(folder, data, "goal").name, make=False, also=True)
        items = folder.state().items
        return any(items.decision(item).role == UNDECIDED for item in items.of_file(_file(folder, name)))


def _settle_goals(folder: ServedFolder, name: str, make: bool, also: bool) -> None:
    """A goal in a new file replaces the old one, but a shuffled one waits for an answer."""
    file = _file(folder, name)
    item = next(folder.state().items.of_file(file), None)
    if item and item.has_image and not item.part and (make or item.is_goal):
        stated = item.found if isinstance(item.found, GoalClaim) else GoalClaim("", item.result)
        if stated.is_shuffled and folder.state().items.decision(item).role != GOAL:
            changes.decide(folder, item, role=UNDECIDED, set_aside=False)
            return
        if make:
            changes.decide(folder, item, role=GOAL, set_aside=False, note="")
    if is_log(file.source.path):
        goals.keep_chosen(folder, file)
    goals.follow(folder, file, also)


def _refuse_an_old_log(folder: ServedFolder, name: str, given: Path) -> None:
    if is_log(path := folder.path / name):
        own = {entry.key: (entry.board, entry.first_reading) for entry in folder.store.log().entries()}
        if all(entry.board in own.get(entry.key, ()) for entry in Logbook(path).entries()):
            raise AuditError(
                Message(
                    "page-upload-old-log",
                    "{name} is a copy of this folder's log with nothing new in it, so it was not added",
                    name=quoted(given.name, 80),
                )
            )


def _file(folder: ServedFolder, name: str) -> File:
    if file := folder.state().items.file_named(name):
        return file
    raise AuditError(Message("page-upload-passed-over", "{name} holds no trials", name=quoted(name, 80)))


def _kept(folder: ServedFolder, draft: Path, content: str, given: Path, as_goal: bool) -> tuple[str, bool]:
    """Move the upload into the folder, unless its content is there. Return its name, and if it is new."""
    with locked(folder.store.inside("uploads")):
        is_a_goal = as_goal or naming_of(given.name) is Naming.GOAL
        for name, source in names_in(folder.path, find_sources([folder.path]).found).items():
            if content_key(source.path) == content and (is_a_goal or source.naming is not Naming.GOAL):
                return name, False
        if given.suffix.lower() == ".csv":
            folder.store.log().create()  # or a log that was dropped would become the folder's own
        path = folder.store.inside(_stem(folder, given, as_goal) + given.suffix.lower())
        try:
            draft.rename(path)
        except OSError as error:
            raise AuditError(not_written(path, error)) from error
    return path.name, True


@contextmanager
def _draft(folder: ServedFolder, head: bytes, stream: IO[bytes]) -> Iterator[tuple[Path, str]]:
    """Stream the upload to a hidden file, and yield that file and its SHA-256."""
    draft, digest = folder.store.inside(f".{secrets.token_hex(6)}.upload"), hashlib.sha256()
    try:
        with replacing(draft) as file:
            for chunk in chain([head], iter(partial(stream.read, _CHUNK_BYTES), b"")):
                digest.update(chunk)
                file.write(chunk)
        yield draft, digest.hexdigest()
    finally:
        draft.unlink(missing_ok=True)


def _may_be_long(options: Mapping[str, str]) -> bool:
    """Whether a file that starts with these bytes is of a kind that may be large."""
    return Path(options.get("name", "")).suffix.lower() not in (*_TYPED_SUFFIXES, ".png", ".jpg", ".jpeg")


def _stem(folder: ServedFolder, given: Path, as_goal: bool) -> str:
    if as_goal or not _PLAIN_STEM.fullmatch(given.stem) or is_document(given.name):
        is_typed = given.suffix.lower() in _TYPED_SUFFIXES
        return _numbered(folder, "goal" if as_goal else "boards" if is_typed else "shot")
    taken = _stems(folder)
    names = (f"{given.stem}-{number}" if number > 1 else given.stem for number in count(1))
    return next(name for name in names if name.casefold() not in taken)


def _numbered(folder: ServedFolder, word: str) -> str:
    found = (re.fullmatch(rf"{word}-([0-9]{{1,9}})", stem) for stem in _stems(folder))
    return f"{word}-{max((int(match[1]) for match in found if match), default=0) + 1:03}"


def _stems(folder: ServedFolder) -> set[str]:
    return {path.stem.casefold() for path in folder.path.iterdir()}
