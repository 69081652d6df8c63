"""The folder that a capture fills: numbered screenshots, goals, what play showed, and the note."""

import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from PIL import Image

from audit.capture.plan import Plan
from audit.deals.frames import Frame
from audit.inputs.images import load_image
from audit.messages import AuditError, Message
from audit.puzzle.board import Size
from audit.store.capture_note import NOTE_NAME, PLAYED_FOLDER, CaptureNote, Played, Way
from audit.store.files import make_folder
from audit.store.folder import Store

SEEN_NAME = "stopped-early.png"


class Folder:
    def __init__(self, path: Path, plan: Plan) -> None:
        """Refuses a folder that holds anything but an earlier part of this same capture."""
        self.path, self._plan, self._store = path, plan, Store(path)
        names = [entry.name for entry in path.iterdir() if not entry.name.startswith(".")]
        self._stored = NOTE_NAME in names
        self._sitting = False
        self.note = (
            self._store.capture_note()
            if self._stored
            else CaptureNote(plan.address.shown, "", _now(), _now(), (), sittings=0)
        )
        if not self._stored and set(names) - {SEEN_NAME}:
            raise AuditError(
                Message(
                    "capture-folder-taken",
                    "{path}: this folder holds other files. Give --out a new or empty one.",
                    path=path,
                )
            )
        if self._stored and not (
            self.note.address == plan.address.shown and _follows(self.note.ways[0], plan)
        ):
            raise AuditError(
                Message(
                    "capture-folder-other",
                    "{path}: this folder holds a capture of {address} with another address or other steps "
                    "(see {note}). "
                    "Repeat those to go on with it, or give --out a new folder.",
                    path=path,
                    address=self.note.address,
                    note=NOTE_NAME,
                )
            )
        self._shots = sorted(
            (name for name in names if re.fullmatch(r"[0-9]+\.png", name)), key=lambda name: int(name[:-4])
        )
        (path / SEEN_NAME).unlink(missing_ok=True)

    @property
    def deals(self) -> int:
        return len(self._shots)

    def shots(self, way: int) -> list[Path]:
        """The deals of one of the note's ways."""
        listed = {name for each in self.note.ways[1:] for name in each.shots}
        names = [
            name for name in self._shots if (name in self.note.ways[way].shots if way else name not in listed)
        ]
        return [self.path / name for name in names]

    def goal_image(self, way: int) -> Path:
        return self.path / (f"goal-{self.note.ways[way].size}.png" if way else "goal.png")

    def begin(self, browser: str, way: Way, known: int | None) -> int:
        """Note a way before any of its screenshots is saved, and give its place in the note."""
        ways = list(self.note.ways)
        if known is None:
            ways.append(way)
        elif ways[known].same_page != way.same_page:
            raise AuditError(
                Message(
                    "capture-folder-same-page",
                    "{path}: its boards were dealt with {flags}. Do likewise to go on with it, or give "
                    "--out a new folder.",
                    path=self.path,
                    flags=ways[known].flags,
                )
            )
        else:
            ways[known] = replace(ways[known], size=way.size)
        browsers = " / ".join(dict.fromkeys(filter(None, [*self.note.browser.split(" / "), browser])))
        self.update(ways=tuple(ways), browser=browsers, sittings=self.note.sittings + (not self._sitting))
        self._sitting = True
        self.keep_given_goals()
        return len(ways) - 1 if known is None else known

    def keep_given_goals(self) -> None:
        if self._plan.goals and self._plan.goals != self.note.given_goals:
            self.update(given_goals=self._plan.goals)
        for number, image in enumerate(self._plan.goal_images, start=2):
            if image.resolve().parent != self.path.resolve():
                load_image(image).save(png := io.BytesIO(), "PNG")
                self._store.write(f"goal-{number}.png", png.getvalue())

    def add_goal(self, way: int, frame: Frame, origin: str) -> None:
        if not self.goal_image(way).exists():
            self.update(goal=origin)
            self._store.write(self.goal_image(way).name, _png(frame))

    def add(self, way: int, frame: Frame) -> None:
        name = f"{int(self._shots[-1][:-4]) + 1 if self._shots else 1:04}.png"
        ways = list(self.note.ways)
        if way:
            ways[way] = replace(ways[way], shots=(*ways[way].shots, name))
        if way or self.note.updated != _now():
            self.update(ways=tuple(ways))
        self._store.write(name, _png(frame))
        self._shots.append(name)

    def forget_play(self, size: Size) -> None:
        """All but its wins, which a later game cannot undo."""
        self.update(
            played=tuple(each for each in self.note.played if each.size != size or each.kind == "win")
        )

    def add_play(self, record: Played, frames: Sequence[Frame]) -> None:
        taken = {name for each in self.note.played for name in each.images}
        free = (
            name
            for number in range(1, len(taken) + 3)
            if (name := f"{record.kind}-{record.size}-{number}.png") not in taken
        )
        names = [name for name, _ in zip(free, frames, strict=False)]
        for name, frame in zip(names, frames, strict=True):
            make_folder(self.path / PLAYED_FOLDER)
            self._store.write(f"{PLAYED_FOLDER}/{name}", _png(frame))
        self.update(played=(*self.note.played, replace(record, images=tuple(names))))

    def add_other_sizes(self, ways: Iterable[Way]) -> None:
        self.update(other_sizes=tuple(ways))

    def keep_evidence(self, frame: Frame) -> Path:
        self._store.write(SEEN_NAME, _png(frame))
        return self.path / SEEN_NAME

    def update(self, **changes: Any) -> None:
        self.note = replace(self.note, updated=_now(), **changes)
        self._store.keep_capture_note(self.note)


def _follows(stored: Way, plan: Plan) -> bool:
    """Whether a stored way is the one that the user gave, or one that was found from there."""
    given = plan.way
    if (stored.setup, stored.new_game) == (given.setup, given.new_game):
        return True
    same_deal = stored.new_game == given.new_game or (plan.search and given.new_game is None)
    return stored.found and stored.setup[: len(given.setup)] == given.setup and same_deal


def _png(frame: Frame) -> bytes:
    content = frame.screenshot.content
    if isinstance(content, bytes):
        return content
    Image.fromarray(content).save(png := io.BytesIO(), "PNG")
    return png.getvalue()


def _now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%d %H:%M")
