"""The contents of `capture.json`. Keys that its first release lacked are optional."""

import json
import re
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, TypeVar

from audit.messages import AuditError, Message
from audit.puzzle.board import Board, Size
from audit.puzzle.goals import GOAL_NAMES
from audit.store.files import cause_of

NOTE_NAME = "capture.json"
FORMAT_VERSION = 2  # which only adds keys and values to version 1
RELOAD = "reload"
PLAYED_FOLDER = "played"
GOAL_ORIGINS = ("none", "named", "on-load", "shown", "picture")
MOVES = ("wrap", "diagonal", "distant", "exchange")
STOPS = ("unread", "no-move", "lost", "time", "no-such-deal", "page")
PLAYED_KINDS = ("win", "no-win", "unclear", "dead-end", "illegal-move", "refused-moves", "stopped")

Value = TypeVar("Value")


@dataclass(frozen=True, slots=True)
class ClickPath:
    """The steps that lead from a fresh page to a deal."""

    setup: tuple[str, ...] = ()
    new_game: str | None = None  # with none, loading the page and the setup deal
    same_page: bool = False  # every deal is a click in one page, with no fresh load between
    found: bool = False  # by capture, and not given by the user
    size: Size | None = None
    shots: tuple[str, ...] = ()  # its screenshots. A note's first click path has all that no other lists.
    one_deal: bool = False  # every one of them shows the same board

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
    goal: Board | str  # a board, or a goal's name
    size: Size | None = None


@dataclass(frozen=True, slots=True)
class Played:
    """One thing that play showed."""

    kind: str  # one of PLAYED_KINDS
    size: Size
    board: Board | None = None  # the layout that was reached
    start: Board | None = None  # the deal that led to it, or the board before an illegal move
    images: tuple[str, ...] = ()  # names in PLAYED_FOLDER
    said: str = ""  # the game's own words
    tried: tuple[Board, ...] = ()  # goals at which it declared no win
    untried: tuple[Board, ...] = ()
    moves: tuple[str, ...] = ()  # of MOVES
    changes_parity: bool = False  # of an illegal move
    cause: str = ""  # why play stopped: one of STOPS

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
    goal: str = "none"  # how the goal's screenshot was got: one of GOAL_ORIGINS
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
        raise _damaged(path, Message("capture-note-not-json", "it is not JSON")) from error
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
    keys = _Keys(note, path)
    for name, kind in {"setup": list, "new_game": str, "same_page": bool, "goal": str}.items():
        keys.get(name, kind)
    return CaptureNote(
        address=keys.get("address", str),
        browser=keys.get("browser", str),
        started=keys.get("started", str),
        updated=keys.get("updated", str),
        click_paths=(_click_path(keys), *map(_click_path, keys.records("more_sizes"))),
        goal=keys.choice("goal", GOAL_ORIGINS),
        sittings=keys.get("sittings", int),
        given_goals=tuple(map(_given_goal, keys.records("given_goals"))),
        other_sizes=tuple(map(_click_path, keys.records("other_sizes"))),
        played=tuple(map(_played, keys.records("played"))),
    )


@dataclass(frozen=True)
class _Keys:
    """One JSON object, read with a check on every value."""

    stored: dict[str, Any]
    path: Path

    def get(self, name: str, kind: type[Value], default: Value | None = None) -> Value:
        value = self.stored.get(name, default)
        if not isinstance(value, kind):
            raise self.wrong(name)
        return value

    def parsed(self, name: str, parse: Callable[[str], Value]) -> Value | None:
        return self._parse(name, self.stored[name], parse) if name in self.stored else None

    def each(self, name: str, parse: Callable[[str], Value]) -> tuple[Value, ...]:
        return tuple(self._parse(name, item, parse) for item in self.get(name, list, []))

    def records(self, name: str) -> list["_Keys"]:
        items = self.get(name, list, [])
        if not all(isinstance(item, dict) for item in items):
            raise self.wrong(name)
        return [_Keys(item, self.path) for item in items]

    def choice(self, name: str, choices: tuple[str, ...]) -> str:
        if (value := self.get(name, str)) not in choices:
            raise _damaged(
                self.path,
                Message(
                    "capture-note-choice",
                    "'{key}' is not one of {choices}",
                    key=name,
                    choices=", ".join(choices),
                ),
            )
        return value

    def wrong(self, name: str) -> AuditError:
        return _damaged(
            self.path, Message("capture-note-key", "'{key}' is missing or of the wrong kind", key=name)
        )

    def _parse(self, name: str, text: object, parse: Callable[[str], Value]) -> Value:
        if not isinstance(text, str):
            raise self.wrong(name)
        try:
            return parse(text)
        except ValueError as error:
            raise self.wrong(name) from error


def _click_path(keys: _Keys) -> ClickPath:
    new_game = keys.get("new_game", str, RELOAD)
    return ClickPath(
        keys.each("setup", str),
        None if new_game == RELOAD else new_game,
        keys.get("same_page", bool, False),
        keys.get("found", bool, False),
        keys.parsed("size", Size.parse),
        keys.each("shots", str),
        keys.get("one_deal", bool, False),
    )


def _given_goal(keys: _Keys) -> GivenGoal:
    name = keys.get("goal", str)
    board = None if name in GOAL_NAMES else keys.parsed("goal", Board.parse)
    return GivenGoal(board or name, board.size if board else keys.parsed("size", Size.parse))


def _played(keys: _Keys) -> Played:
    kind, size = keys.choice("kind", PLAYED_KINDS), keys.parsed("size", Size.parse)
    needed = {"win": "board", "unclear": "board", "dead-end": "board", "illegal-move": "start"}.get(kind)
    if size is None or (needed and needed not in keys.stored):
        raise keys.wrong(needed if size and needed else "size")
    return Played(
        kind,
        size,
        keys.parsed("board", Board.parse),
        keys.parsed("start", Board.parse),
        keys.each("images", _image_name),
        keys.get("said", str, ""),
        keys.each("tried", Board.parse),
        keys.each("untried", Board.parse),
        keys.each("moves", lambda move: MOVES[MOVES.index(move)]),
        keys.get("changes_parity", bool, False),
        keys.choice("cause", STOPS) if kind == "stopped" else "",
    )


def _image_name(name: str) -> str:
    """Reports embed these images, so a note may name none outside its own folder."""
    if not re.fullmatch(r"[\w-]+\.png", name):
        raise ValueError(name)
    return name


def _damaged(path: Path, cause: Message) -> AuditError:
    return AuditError(
        Message(
            "capture-note-damaged",
            "{path}: the capture's note is damaged: {cause}. Restore it, or remove it.",
            path=path,
            cause=cause,
        )
    )
