"""A person's decisions about a folder's images, kept in `corrections.json` beside them."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path

from audit.errors import AuditError
from audit.files import cause_of, locked, replacing

CORRECTIONS_NAME = "corrections.json"
FORMAT_VERSION = 1


@dataclass(frozen=True)
class Decision:
    file: str = ""  # the image's name at the time, for a person who reads the file
    board: str = ""  # what the person says that the image shows; empty leaves it to the reader
    first_reading: str = ""
    set_aside: bool = False
    note: str = ""
    time: str = ""


@dataclass
class Corrections:
    goals: list[str] = field(default_factory=list)  # as `--goal` takes them, but never a file
    images: dict[str, Decision] = field(default_factory=dict)  # by `content_key`


def content_key(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def load_corrections(folder: Path) -> Corrections:
    path = folder / CORRECTIONS_NAME
    try:
        return _parsed(json.loads(path.read_bytes()))
    except FileNotFoundError:
        return Corrections()
    except OSError as error:
        raise AuditError(f"{path}: could not be read: {cause_of(error)}") from error
    except json.JSONDecodeError as error:
        raise AuditError(f"{path}:{error.lineno}: the JSON is broken: {error.msg}") from error
    except (ValueError, RecursionError) as error:
        raise AuditError(f"{path}: {error}") from error


@contextmanager
def editing_corrections(folder: Path) -> Iterator[Corrections]:
    path = folder / CORRECTIONS_NAME
    with locked(path):
        corrections = load_corrections(folder)
        yield corrections
        text = json.dumps(
            {"format_version": FORMAT_VERSION, **asdict(corrections)}, ensure_ascii=False, indent=2
        )
        with replacing(path) as file:
            file.write(f"{text}\n".encode())


def _parsed(stored: object) -> Corrections:
    if not isinstance(stored, dict) or not isinstance(stored.get("format_version"), int):
        raise ValueError("this is not a file of corrections: it has no format_version")
    if stored["format_version"] > FORMAT_VERSION:
        raise ValueError("a newer slide-audit wrote this file; upgrade to read it")
    goals, images = stored.get("goals", []), stored.get("images", {})
    if not (
        isinstance(goals, list) and all(isinstance(goal, str) for goal in goals) and isinstance(images, dict)
    ):
        raise ValueError("goals must be a list of texts, and images an object")
    return Corrections(goals, {key: _decision(key, entry) for key, entry in images.items()})


def _decision(key: str, entry: object) -> Decision:
    kinds = {known.name: type(known.default) for known in fields(Decision)}
    if not isinstance(entry, dict):
        raise ValueError(f"image {key[:12]}: a decision must be an object")
    for name, value in entry.items():
        if type(value) is not kinds.get(name):
            raise ValueError(
                f"image {key[:12]}: '{name}' is not a known key, or holds the wrong kind of value"
            )
    return Decision(**entry)
