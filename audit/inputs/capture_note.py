"""The note that `capture` leaves beside its screenshots: where they came from, and how."""

import json
from dataclasses import asdict, dataclass, fields
from pathlib import Path

from audit.errors import AuditError

NOTE_NAME = "capture.json"
FORMAT_VERSION = 1
RELOAD = "reload"

# How the goal was got, by the name that the note keeps.
GOAL_ORIGINS = {
    "none": "No goal was captured: the page did not show the same named goal before each deal.",
    "named": "The goal is the board that the page opened on: a named goal, the same on several fresh loads.",
    "on-load": "The goal is the board that the page opened on, as --goal-on-load asked.",
}


@dataclass(frozen=True, slots=True)
class CaptureNote:
    address: str
    browser: str
    started: str  # UTC, as 2030-01-31 14:05
    updated: str
    setup: tuple[str, ...] = ()
    new_game: str = RELOAD
    same_page: bool = False  # whether every deal was a click in one page, with no fresh load between
    goal: str = "none"
    sittings: int = 1

    def to_json(self) -> str:
        note = {"format_version": FORMAT_VERSION, **asdict(self)}
        return json.dumps(note, indent=2, ensure_ascii=False) + "\n"


def read_note(path: Path) -> CaptureNote:
    try:
        note = json.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise AuditError(f"{path}: the capture's note cannot be opened: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise _damaged(path, "it is not JSON") from error
    if not isinstance(note, dict) or "format_version" not in note:
        raise _damaged(path, "it has no format_version")
    if note["format_version"] != FORMAT_VERSION:
        raise AuditError(
            f"{path}: the capture's note has format_version {note['format_version']}, and this slide-audit "
            f"reads {FORMAT_VERSION}. Upgrade slide-audit."
        )
    if isinstance(note.get("setup"), list) and all(isinstance(step, str) for step in note["setup"]):
        note["setup"] = tuple(note["setup"])
    names = [field.name for field in fields(CaptureNote)]
    for name in names:
        if not isinstance(
            note.get(name), {"setup": tuple, "same_page": bool, "sittings": int}.get(name, str)
        ):
            raise _damaged(path, f"'{name}' is missing or of the wrong kind")
    if note["goal"] not in GOAL_ORIGINS:
        raise _damaged(path, f"'goal' is not one of {', '.join(GOAL_ORIGINS)}")
    return CaptureNote(**{name: note[name] for name in names})


def describe_capture(path: Path) -> list[str]:
    """The note as plain sentences for a report."""
    note = read_note(path)
    when = f"at {note.started}" if note.started == note.updated else f"from {note.started} to {note.updated}"
    sittings = f", in {note.sittings} sittings" if note.sittings > 1 else ""
    load = "loading the page with fresh storage" + "".join(f", then clicking '{step}'" for step in note.setup)
    if note.same_page:
        steps = f"After {load}, each board was dealt by clicking '{note.new_game}' in that same page."
    else:
        click = "" if note.new_game == RELOAD else f", then clicking '{note.new_game}'"
        steps = f"Each board was dealt by {load}{click}."
    return [
        f"Captured from {note.address} {when} UTC{sittings}, with {note.browser}.",
        steps,
        GOAL_ORIGINS[note.goal],
    ]


def _damaged(path: Path, cause: str) -> AuditError:
    return AuditError(f"{path}: the capture's note is damaged: {cause}. Restore it, or remove it.")
