"""What one folder remembers: its log, a person's corrections and answers, and the note of a capture."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from audit.messages import AuditError, Message
from audit.readings.flags import Flag
from audit.store.capture_note import NOTE_NAME, CaptureNote, read_note
from audit.store.corrections import (
    CORRECTIONS_NAME,
    Corrections,
    Decision,
    MarkedOutline,
    corrections_json,
    read_corrections,
)
from audit.store.files import locked, replacing
from audit.store.log import LOG_NAME, Logbook, is_log


@dataclass(frozen=True)
class Store:
    """Reads and changes what a folder stores. Every change is idempotent, so it is safe to repeat."""

    folder: Path
    chosen_log: Path | None = None  # that the user named, in place of the folder's own
    before_writing: Callable[[Path], object] | None = None
    before_trials: bool = False  # there is no trial yet, which is noted with each choice that is made

    def inside(self, name: str | Path) -> Path:
        """A path to write to. A link that leads out of the folder is refused."""
        path = self.folder / name
        if not path.resolve().is_relative_to(self.folder.resolve()):
            raise AuditError(
                Message(
                    "page-link-outside", "{path}: this is a link to somewhere outside the folder", path=path
                )
            )
        if self.before_writing:
            self.before_writing(path)
        return path

    def write(self, name: str, content: bytes) -> None:
        with replacing(self.inside(name)) as file:
            file.write(content)

    @property
    def own_log(self) -> Path:
        """The log that holds the folder's goal and takes its new boards, whether or not it exists yet."""
        usual = self.folder / LOG_NAME
        return (
            usual if usual.exists() else next(filter(is_log, sorted(self.folder.glob("[!.~]*.csv"))), usual)
        )

    def log(self, path: Path | None = None) -> Logbook:
        path = self.chosen_log or self.inside((path or self.own_log).relative_to(self.folder))
        return Logbook(path, self.before_trials)

    def capture_note(self) -> CaptureNote:
        return read_note(self.folder / NOTE_NAME)

    def keep_capture_note(self, note: CaptureNote) -> None:
        self.write(NOTE_NAME, note.to_json().encode())

    def corrections(self) -> Corrections:
        return read_corrections(self.folder / CORRECTIONS_NAME)

    def decide(self, old: Decision, new: Decision) -> None:
        """Replace one decision with another. An empty decision is not kept."""
        with self._editing() as corrections:
            others = [decision for decision in corrections.decisions if decision != old]
            # One image has one reading, whichever copy was mended.
            if new.board != old.board and not new.part:
                same_image = new.sha256, ""
                others = [
                    replace(each, board="") if (each.sha256, each.part) == same_image else each
                    for each in others
                ]
            new = replace(
                new, before_trials=self.before_trials, time=datetime.now().isoformat(" ", "seconds")
            )
            corrections.decisions = [decision for decision in (*others, new) if decision.says_something]

    def mark(self, outline: MarkedOutline, for_the_others: bool) -> None:
        """Keep an image's corners, and let them serve the unmarked images too if asked."""
        with self._editing() as corrections:
            others = [other for other in corrections.outlines if other.sha256 != outline.sha256]
            corrections.outlines = [*others, outline] if for_the_others else [outline, *others]

    def forget_outlines(self) -> None:
        with self._editing() as corrections:
            corrections.outlines = []

    def answer(self, flags: Sequence[Flag], withdrawn: bool = False) -> None:
        with self._editing() as corrections:
            others = [flag for flag in corrections.answers if flag not in flags]
            corrections.answers = others if withdrawn else [*others, *flags]

    def migrate(self) -> None:
        """Move the goals that format 1 kept in the corrections to the folder's log."""
        if self.chosen_log in (None, self.own_log) and self.corrections().goals:
            with self._editing() as corrections:
                self.log().change_goals([(text, "") for text in corrections.goals], given=True)
                corrections.goals = []

    @contextmanager
    def _editing(self) -> Iterator[Corrections]:
        with locked(self.inside(CORRECTIONS_NAME)):
            corrections = self.corrections()
            before = corrections_json(corrections)
            yield corrections
            if (after := corrections_json(corrections)) != before:
                self.write(CORRECTIONS_NAME, after)
