"""The contents of `capture.json`. Keys that its first release lacked are optional."""

import json
import re
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from audit.messages import AuditError, Message
from audit.puzzle.board import Board, Size
from audit.puzzle.goals import GOAL_NAMES
from audit.store.files import cause_of
from audit.store.validation import NOT_JSON, FromText, InvalidValue, one_of, validated

NOTE_NAME = "capture.json"
FORMAT_VERSION = 2  # which only adds keys and values to version 1
RELOAD = "reload"
PLAYED_FOLDER = "played"
GOAL_ORIGINS = ("none", "named", "on-load", "shown", "picture")
MOVES = ("wrap", "diagonal", "distant", "exchange")
STOPS = ("unread", "no-move", "lost", "time", "no-such-deal", "page")
PLAYED_KINDS = ("win", "no-win", "unclear", "dead-end", "illegal-move", "refused-moves", "stopped")
# The key that a record of play must have, by its kind.
_NEEDED = {
    "win": "board",
    "unclear": "board",
    "dead-end": "board",
    "illegal-move": "start",
    "stopped": "cause",
}


def _image_name(name: str) -> str:
    """Check an image's name. Reports embed these images, so none may lie outside the note's folder."""
    if not re.fullmatch(r"[\w-]+\.png", name):
        raise ValueError(name)
    return name


_SIZE, _BOARD = FromText(Size.parse), FromText(Board.parse)
_NEW_GAME = FromText(lambda text: None if text == RELOAD else text)
_GOAL = FromText(lambda text: text if text in GOAL_NAMES else Board.parse(text))


@dataclass(frozen=True, slots=True)
class ClickPath:
    """The steps that lead from a fresh page to a deal."""

    setup: tuple[str, ...] = ()
    new_game: Annotated[str | None, _NEW_GAME] = None  # None if loading the page and the setup make a deal
    same_page: bool = False  # every deal is a click in one page, with no fresh load between
    found: bool = False  # capture found these steps, and the user did not give them
    size: Annotated[Size | None, _SIZE] = None
    shots: tuple[str, ...] = ()  # its screenshots. A note's first click path has all that no other lists.
    one_deal: bool = False  # all its screenshots show the same board

    @property
    def steps(self) -> tuple[str, ...]:
        return (*self.setup, *filter(None, [self.new_game]))

    @property
    def flags(self) -> str:
        flags = [f'--setup "{step}"' for step in self.setup]
        flags.append(f'--new-game "{self.new_game}"' if self.new_game else f"--new-game {RELOAD}")
        return " ".join(flags + ["--same-page"] * self.same_page)


@dataclass(frozen=True, slots=True)
class GivenGoal:
    goal: Annotated[Board | str, _GOAL]  # a board, or a goal's name
    size: Annotated[Size | None, _SIZE] = None


@dataclass(frozen=True, slots=True)
class Played:
    """One thing that play showed."""

    kind: Annotated[str, one_of(*PLAYED_KINDS)]
    size: Annotated[Size, _SIZE]
    board: Annotated[Board | None, _BOARD] = None  # the layout that was reached
    start: Annotated[Board | None, _BOARD] = None  # the deal, or the board before an illegal move
    images: tuple[Annotated[str, FromText(_image_name)], ...] = ()  # names in PLAYED_FOLDER
    said: str = ""  # the game's own words
    tried: tuple[Annotated[Board, _BOARD], ...] = ()  # goals at which the game declared no win
    untried: tuple[Annotated[Board, _BOARD], ...] = ()
    moves: tuple[Annotated[str, one_of(*MOVES)], ...] = ()
    changes_parity: bool = False  # the illegal move changed the board's parity
    cause: Annotated[str, one_of("", *STOPS)] = ""  # why play stopped

    @property
    def shows_another_rule(self) -> bool:
        """Whether the game took more than a wrap, which on two columns looks like a diagonal move."""
        wraps = {"wrap", "diagonal"} if self.size.cols == 2 else {"wrap"}
        return self.kind == "illegal-move" and not wraps.issuperset(self.moves)


@dataclass(frozen=True, slots=True)
class CaptureNote:
    address: str
    browser: str
    started: str  # UTC, as 2030-01-31 14:05
    updated: str
    click_paths: tuple[ClickPath, ...] = (ClickPath(),)  # one for each size that was dealt
    goal: Annotated[str, one_of(*GOAL_ORIGINS)] = "none"  # where the goal's screenshot came from
    sittings: int = 1
    given_goals: tuple[GivenGoal, ...] = ()
    other_sizes: tuple[ClickPath, ...] = ()
    played: tuple[Played, ...] = ()

    def to_json(self) -> str:
        first, *more = (
            {**_stored(click_path), "new_game": click_path.new_game or RELOAD}
            for click_path in self.click_paths
        )
        note = {
            "format_version": FORMAT_VERSION,
            **{name: getattr(self, name) for name in ("address", "browser", "started", "updated")},
            **{"setup": [], "same_page": False, **first},
            "goal": self.goal,
            "sittings": self.sittings,
            "more_sizes": more,
            **{
                name: list(map(_stored, getattr(self, name)))
                for name in ("given_goals", "other_sizes", "played")
            },
        }
        return json.dumps(note, indent=2, ensure_ascii=False, default=str) + "\n"


def _stored(record: ClickPath | GivenGoal | Played) -> dict[str, object]:
    return {name: getattr(record, name) for name in asdict(record) if getattr(record, name)}


def read_note(path: Path) -> CaptureNote:
    try:
        note = json.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise AuditError(
            Message(
                "capture-note-not-opened",
                "{path}: the capture's note cannot be opened: {cause}",
                path=path,
                cause=cause_of(error),
            )
        ) from error
    except (ValueError, RecursionError) as error:
        raise _damaged(path, NOT_JSON) from error
    if not isinstance(note, dict) or "format_version" not in note:
        raise _damaged(path, Message("capture-note-no-version", "it has no format_version"))
    if note["format_version"] not in (1, FORMAT_VERSION):
        raise AuditError(
            Message(
                "capture-note-newer",
                "{path}: the capture's note has format_version {theirs}, and this slide-audit reads "
                "{ours}. Upgrade slide-audit.",
                path=path,
                theirs=str(note["format_version"]),
                ours=FORMAT_VERSION,
            )
        )
    try:
        return _note(note)
    except AuditError as error:
        raise _damaged(path, error.message) from error


@dataclass(frozen=True)
class _TopLevel:
    """The file's keys that are required though their fields have a default, or that are no field at all."""

    setup: tuple[str, ...]
    new_game: str
    same_page: bool
    goal: str
    sittings: int
    more_sizes: tuple[ClickPath, ...] = ()


def _note(stored: dict[str, Any]) -> CaptureNote:
    """The file has the keys of the first click path at its top level, and the others in `more_sizes`."""
    click_paths = validated(ClickPath, stored), *validated(_TopLevel, stored).more_sizes
    note = validated(CaptureNote, stored)
    for index, played in enumerate(note.played):
        if (key := _NEEDED.get(played.kind)) and not getattr(played, key):
            raise InvalidValue(("played", index, key))
    goals = (
        replace(given, size=given.goal.size) if isinstance(given.goal, Board) else given
        for given in note.given_goals
    )
    return replace(note, click_paths=click_paths, given_goals=tuple(goals))


def _damaged(path: Path, cause: Message) -> AuditError:
    return AuditError(
        Message(
            "capture-note-damaged",
            "{path}: the capture's note is damaged: {cause}. Restore it, or remove it.",
            path=path,
            cause=cause,
        )
    )
