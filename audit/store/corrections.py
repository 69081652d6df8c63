"""A person's decisions about a folder's files, kept in `corrections.json` beside them."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Annotated, Any

from audit.messages import AuditError, Message, joined
from audit.puzzle.board import Size
from audit.readings.flags import Flag
from audit.store.files import not_read
from audit.store.migrations import corrections_from_format_1
from audit.store.validation import NO_OTHER_KEYS, InvalidValue, one_of, validated

CORRECTIONS_NAME = "corrections.json"
FORMAT_VERSION = 4

GOAL, TRIAL = "goal", "trial"
UNDECIDED = "undecided"  # given as the goal, but shuffled: it is left out until the person says which it is


@dataclass(frozen=True)
class Decision:
    """A person's decision about one file, or about one of the boards in it."""

    __pydantic_config__ = NO_OTHER_KEYS

    file: str = ""  # its path from the folder
    sha256: str = ""
    copies: tuple[str, ...] = ()  # other files that had the same bytes, which this is not about
    part: str = ""  # what follows the file's name in the board's source, such as `:7` or `@12.4s`
    part_key: str = ""  # finds that board again once its file is edited
    part_copies: tuple[str, ...] = ()
    board: str = ""  # what the person says that it shows; empty leaves it to the reader
    first_reading: str = ""
    confirmed: bool = False  # a typed board was typed twice
    role: Annotated[str, one_of("", GOAL, TRIAL, UNDECIDED)] = ""  # empty leaves it to the file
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

    __pydantic_config__ = NO_OTHER_KEYS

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


@dataclass(frozen=True)
class _Format1:
    images: dict[str, dict[str, Any]]
    decisions: tuple[Decision, ...] = ()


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
        validated(_Format1, stored)
        stored = corrections_from_format_1(stored)
    corrections = validated(Corrections, stored)
    for index, outline in enumerate(corrections.outlines):
        if len(outline.corners) != 8:
            raise InvalidValue(("outlines", index, "corners"))
        if not 0 <= outline.blank <= Size.parse(outline.size).cells:
            raise InvalidValue(("outlines", index, "blank"))
    for index, answer in enumerate(corrections.answers):
        if answer.file is None:
            raise InvalidValue(("answers", index, "file"))
        if answer.name == "blank" and not re.fullmatch("[0-9]{1,5}", answer.value):
            raise InvalidValue(("answers", index, "value"))
    return corrections
