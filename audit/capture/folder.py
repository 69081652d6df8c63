"""The folder that a capture fills: numbered screenshots, perhaps a goal, and the note."""

import re
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from audit.capture.plan import Plan
from audit.errors import AuditError
from audit.files import replacing
from audit.inputs.capture_note import NOTE_NAME, RELOAD, CaptureNote, read_note

GOAL_NAME = "goal.png"
SEEN_NAME = "stopped-early.png"


class Folder:
    def __init__(self, path: Path, plan: Plan) -> None:
        """Refuses a folder that holds anything but an earlier part of this same capture."""
        self.path, self._plan = path, plan
        names = [entry.name for entry in path.iterdir() if not entry.name.startswith(".")]
        self._note = read_note(path / NOTE_NAME) if NOTE_NAME in names else None
        if self._note is None and set(names) - {SEEN_NAME}:
            raise AuditError(f"{path}: this folder holds other files. Give --out a new or empty one.")
        if self._note and (self._note.address, self._note.setup, self._note.new_game) != self._steps:
            raise AuditError(
                f"{path}: this folder holds a capture of {self._note.address} with another address or other "
                f"steps (see {NOTE_NAME}). Repeat those to go on with it, or give --out a new folder."
            )
        numbers = [int(name[:-4]) for name in names if re.fullmatch(r"[0-9]+\.png", name)]
        self.deals, self._last = len(numbers), max(numbers, default=0)
        (path / SEEN_NAME).unlink(missing_ok=True)

    @property
    def _steps(self) -> tuple[str, tuple[str, ...], str]:
        return self._plan.address.shown, self._plan.setup, self._plan.new_game or RELOAD

    @property
    def has_goal(self) -> bool:
        return (self.path / GOAL_NAME).exists()

    def begin(self, browser: str, same_page: bool, goal: bytes | None) -> None:
        """Start a sitting. The note comes first, so that no screenshot is ever without it."""
        address, setup, new_game = self._steps
        note = self._note or CaptureNote(
            address, browser, _now(), _now(), setup, new_game, same_page, sittings=0
        )
        if note.same_page != same_page:
            raise AuditError(
                f"{self.path}: its boards were dealt {'with' if note.same_page else 'without'} --same-page. "
                "Do likewise to go on with it, or give --out a new folder."
            )
        browsers = note.browser if browser in note.browser else f"{note.browser} and {browser}"
        note = replace(note, browser=browsers, sittings=note.sittings + 1)
        if goal and not self.has_goal:
            self._write_note(replace(note, goal="on-load" if self._plan.goal_on_load else "named"))
            self._write(GOAL_NAME, goal)
        else:
            self._write_note(note)

    def add(self, png: bytes) -> None:
        self.deals, self._last = self.deals + 1, self._last + 1
        self._write(f"{self._last:04}.png", png)
        if self._note and self._note.updated != _now():
            self._write_note(self._note)

    def keep_evidence(self, png: bytes) -> Path:
        self._write(SEEN_NAME, png)
        return self.path / SEEN_NAME

    def _write_note(self, note: CaptureNote) -> None:
        self._note = replace(note, updated=_now())
        self._write(NOTE_NAME, self._note.to_json().encode())

    def _write(self, name: str, content: bytes) -> None:
        with replacing(self.path / name) as file:
            file.write(content)


def _now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%d %H:%M")
