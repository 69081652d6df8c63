"""The folder that a capture fills: numbered screenshots, goals, what play showed, and the note."""

import io
import re
import threading
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime
from itertools import count, islice
from pathlib import Path
from typing import Any

from PIL import Image

from audit.capture.options import CaptureOptions
from audit.deals.frames import Frame
from audit.inputs.goal_picture import goal_png
from audit.inputs.images import load_image
from audit.messages import AuditError, Message
from audit.puzzle.board import Size
from audit.readings.values import Picture
from audit.store.capture_note import NOTE_NAME, PLAYED_FOLDER, CaptureNote, ClickPath, Played
from audit.store.files import make_folder
from audit.store.folder import Store

SEEN_NAME = "stopped-early.png"


class CaptureFolder:
    def __init__(self, path: Path, options: CaptureOptions) -> None:
        """Refuses a folder that holds anything but an earlier part of this same capture."""
        self.path, self._options, self._store = path, options, Store(path)
        names = [entry.name for entry in path.iterdir() if not entry.name.startswith(".")]
        self._pictures: dict[bytes, str] = {}  # the file names of those that this run has saved
        self._stored = NOTE_NAME in names
        self._sitting, self._lock = False, threading.RLock()  # deals and play come from several screens
        self.note = (
            self._store.capture_note()
            if self._stored
            else CaptureNote(options.address.shown, "", _now(), _now(), (), sittings=0)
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
            self.note.address == options.address.shown and _follows(self.note.click_paths[0], options)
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

    def shots(self, click_path: int) -> list[Path]:
        """The screenshots that were dealt by the click path at this index of the note."""
        listed = {name for each in self.note.click_paths[1:] for name in each.shots}
        names = [
            name
            for name in self._shots
            if (name in self.note.click_paths[click_path].shots if click_path else name not in listed)
        ]
        return [self.path / name for name in names]

    def goal_image(self, click_path: int) -> Path:
        return self.path / (
            f"goal-{self.note.click_paths[click_path].size}.png" if click_path else "goal.png"
        )

    def begin(self, browser: str, click_path: ClickPath, known: int | None) -> int:
        """Record a click path before any of its screenshots is saved. Return its index in the note."""
        click_paths = list(self.note.click_paths)
        if known is None:
            click_paths.append(click_path)
        elif click_paths[known].same_page != click_path.same_page:
            raise AuditError(
                Message(
                    "capture-folder-same-page",
                    "{path}: its boards were dealt with {flags}. Do likewise to go on with it, or give "
                    "--out a new folder.",
                    path=self.path,
                    flags=click_paths[known].flags,
                )
            )
        else:
            click_paths[known] = replace(click_paths[known], size=click_path.size)
        browsers = " / ".join(dict.fromkeys(filter(None, [*self.note.browser.split(" / "), browser])))
        self.update(
            click_paths=tuple(click_paths),
            browser=browsers,
            sittings=self.note.sittings + (not self._sitting),
        )
        self._sitting = True
        self.keep_given_goals()
        return len(click_paths) - 1 if known is None else known

    def keep_given_goals(self) -> None:
        if self._options.goals and self._options.goals != self.note.given_goals:
            self.update(given_goals=self._options.goals)
        for number, image in enumerate(self._options.goal_images, start=2):
            if image.resolve().parent != self.path.resolve():
                load_image(image).save(png := io.BytesIO(), "PNG")
                self._store.write(f"goal-{number}.png", png.getvalue())

    def add_goal(self, click_path: int, frame: Frame, origin: str) -> None:
        if not self.goal_image(click_path).exists():
            self.update(goal=origin)
            self._store.write(self.goal_image(click_path).name, _png(frame))

    def add_picture(self, picture: Picture, has_won: bool = False) -> None:
        """Save a picture that was seen whole or won at, as a goal image. A guessed blank is not marked."""
        size, is_sure = picture.goal.size, has_won or not picture.blank_is_guess
        png = goal_png(picture.png, size, range(size.cells), picture.goal.blank) if is_sure else picture.png
        with self._lock:
            names = (f"goal-{number:03}.png" for number in count(1))
            name = self._pictures.get(picture.png) or next(
                each for each in names if not (self.path / each).exists()
            )
            if has_won or picture.png not in self._pictures:
                self._pictures[picture.png] = name
                self._store.write(name, png)
                self.update(goal="picture")

    def add(self, click_path: int, frame: Frame) -> None:
        with self._lock:
            name = f"{int(self._shots[-1][:-4]) + 1 if self._shots else 1:04}.png"
            if click_path:
                self.update_click_path(click_path, shots=(*self.note.click_paths[click_path].shots, name))
            elif self.note.updated != _now():
                self.update()
            self._store.write(name, _png(frame))
            self._shots.append(name)

    def forget_play(self, size: Size) -> None:
        """Drop a size's records of play, except its wins, which a later game cannot undo."""
        with self._lock:
            kept = (each for each in self.note.played if each.size != size or each.kind == "win")
            self.update(played=tuple(kept))

    def add_play(self, record: Played, *frames: Frame) -> None:
        with self._lock:
            if record in self.note.played:
                return
            taken = {name for each in self.note.played for name in each.images}
            free = (name for n in count(1) if (name := f"{record.kind}-{record.size}-{n}.png") not in taken)
            names = tuple(islice(free, len(frames)))
            for name, frame in zip(names, frames, strict=True):
                make_folder(self.path / PLAYED_FOLDER)
                self._store.write(f"{PLAYED_FOLDER}/{name}", _png(frame))
            self.update(played=(*self.note.played, replace(record, images=names)))

    def add_other_sizes(self, click_paths: Iterable[ClickPath]) -> None:
        self.update(other_sizes=tuple(click_paths))

    def keep_evidence(self, frame: Frame) -> Path:
        self._store.write(SEEN_NAME, _png(frame))
        return self.path / SEEN_NAME

    def update_click_path(self, click_path: int, **changes: Any) -> None:
        with self._lock:
            click_paths = self.note.click_paths
            self.update(
                click_paths=(
                    *click_paths[:click_path],
                    replace(click_paths[click_path], **changes),
                    *click_paths[click_path + 1 :],
                )
            )

    def update(self, **changes: Any) -> None:
        with self._lock:
            self.note = replace(self.note, updated=_now(), **changes)
            self._store.keep_capture_note(self.note)


def _follows(stored: ClickPath, options: CaptureOptions) -> bool:
    """Whether a stored click path is the one that the user gave, or extends it by a search."""
    given = options.click_path
    if (stored.setup, stored.new_game) == (given.setup, given.new_game):
        return True
    same_deal = stored.new_game == given.new_game or (options.search and given.new_game is None)
    return stored.found and stored.setup[: len(given.setup)] == given.setup and same_deal


def _png(frame: Frame) -> bytes:
    content = frame.screenshot.content
    if isinstance(content, bytes):
        return content
    Image.fromarray(content).save(png := io.BytesIO(), "PNG")
    return png.getvalue()


def _now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%d %H:%M")
