"""A person's decisions about a folder's files, kept in `corrections.json` beside them."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any, TypeVar, cast, get_args

from audit.messages import AuditError, Message, joined, quoted
from audit.puzzle.board import Size
from audit.readings.flags import Flag, FlagName
from audit.store.files import not_read
from audit.store.migrations import corrections_from_format_1

CORRECTIONS_NAME = "corrections.json"
FORMAT_VERSION = 4

GOAL, TRIAL = "goal", "trial"
UNDECIDED = "undecided"  # given as the goal, but shuffled: it is left out until the person says which it is


@dataclass(frozen=True)
class Decision:
    """About one file, or about one of the boards in it."""

    file: str = ""  # its path from the folder
    sha256: str = ""
    copies: tuple[str, ...] = ()  # other files that had the same bytes, which this is not about
    part: str = ""  # what follows the file's name in the board's source, such as `:7` or `@12.4s`
    part_key: str = ""  # finds that board again once its file is edited
    part_copies: tuple[str, ...] = ()
    board: str = ""  # what the person says that it shows; empty leaves it to the reader
    first_reading: str = ""
    confirmed: bool = False  # a typed board was typed twice
    role: str = ""  # GOAL, TRIAL or UNDECIDED; empty leaves it to the file
    set_aside: bool = False
    goal_on_load: bool = False  # this recording opens on its goal
    before_trials: bool = False  # it was made while the folder had no trial
    note: str = ""
    time: str = ""

    @property
    def says_something(self) -> bool:
        return bool(self.board or self.role or self.set_aside or self.goal_on_load)


@dataclass(frozen=True)
class MarkedOutline:
    """Where a person said that the board is."""

    sha256: str = ""  # of the image that they marked
    corners: tuple[float, ...] = ()  # x and y in pixels, clockwise from the top left
    size: str = ""
    blank: int = 0  # its cell in that image, from 1 in reading order; 0 if they did not point at it


@dataclass
class Corrections:
    decisions: list[Decision] = field(default_factory=list)
    outlines: list[MarkedOutline] = field(default_factory=list)  # the last serves every unmarked image
    answers: list[Flag] = field(default_factory=list)  # to questions; each names its file from the folder
    goals: list[str] = field(default_factory=list)  # of format 1, until `Store.migrate` moves them to the log


Record = TypeVar("Record", Decision, MarkedOutline)


def read_corrections(path: Path) -> Corrections:
    try:
        return _parsed(json.loads(path.read_bytes()))
    except FileNotFoundError:
        return Corrections()
    except OSError as error:
        raise AuditError(not_read(path, error)) from error
    except AuditError as error:
        raise AuditError(joined(": ", path, error.message)) from error
    except (ValueError, RecursionError) as error:
        place = joined(":", path, getattr(error, "lineno", None))
        raise AuditError(Message("corrections-broken", "{place}: the JSON is broken", place=place)) from error


def corrections_json(corrections: Corrections) -> bytes:
    def filled(records: Sequence[Decision | MarkedOutline]) -> list[dict[str, object]]:
        return [{name: value for name, value in vars(record).items() if value} for record in records]

    stored = {
        "format_version": FORMAT_VERSION,
        "decisions": filled(corrections.decisions),
        "outlines": filled(corrections.outlines),
        "answers": [*map(asdict, corrections.answers)],
        **({"goals": corrections.goals} if corrections.goals else {}),
    }
    return f"{json.dumps(stored, ensure_ascii=False, indent=2)}\n".encode()


def _parsed(stored: object) -> Corrections:
    if not isinstance(stored, dict) or not isinstance(stored.get("format_version"), int):
        raise AuditError(
            Message("corrections-no-version", "this is not a file of corrections: it has no format_version")
        )
    if stored["format_version"] > FORMAT_VERSION:
        raise AuditError(
            Message("corrections-newer", "a newer slide-audit wrote this file; upgrade to read it")
        )
    if "images" in stored:
        if not (isinstance(stored["images"], dict) and _is_list_of(dict, [*stored["images"].values()])):
            raise _damaged("images")
        stored = corrections_from_format_1(stored)
    outlines = _records(MarkedOutline, stored, "outlines")
    for outline in outlines:
        if len(outline.corners) != 8 or not 0 <= outline.blank <= Size.parse(outline.size).cells:
            raise _damaged("outlines")
    if not _is_list_of(str, goals := stored.get("goals", [])):
        raise _damaged("goals")
    if not _is_list_of(dict, answers := stored.get("answers", [])):
        raise _damaged("answers")
    return Corrections(_records(Decision, stored, "decisions"), outlines, [*map(_answer, answers)], goals)


def _answer(stored: Mapping[str, Any]) -> Flag:
    name, value, file = (stored.get(key) for key in ("name", "value", "file"))
    if not (isinstance(name, str) and isinstance(value, str) and isinstance(file, str)):
        raise _damaged("answers")
    if name not in get_args(FlagName) or (name == "blank" and not re.fullmatch("[0-9]{1,5}", value)):
        raise _damaged("answers")
    return Flag(cast(FlagName, name), value, file)


def _records(kind: type[Record], stored: dict[str, Any], key: str) -> list[Record]:
    if not _is_list_of(dict, entries := stored.get(key, [])):
        raise _damaged(key)
    return [_record(kind, entry, key) for entry in entries]


def _record(kind: type[Record], entry: dict[str, Any], key: str) -> Record:
    defaults = {known.name: known.default for known in fields(kind)}
    for name, value in entry.items():
        if defaults.get(name) == ():
            sound = _is_list_of((int, float) if name == "corners" else str, value)
        else:
            sound = name in defaults and type(value) is type(defaults[name])
        if not sound or (name == "role" and value not in ("", GOAL, TRIAL, UNDECIDED)):
            raise _damaged(f"{key}.{name}")
    values: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value for name, value in entry.items()
    }
    return kind(**values)


def _is_list_of(kind: type | tuple[type, ...], value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, kind) for item in value)


def _damaged(key: str) -> AuditError:
    return AuditError(
        Message(
            "corrections-damaged",
            "{key} is not a known key, or holds the wrong kind of value",
            key=quoted(key),
        )
    )
