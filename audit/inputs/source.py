"""One input to read: a file, standard input, or a board that was given as an argument."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from audit.inputs.names import Naming
from audit.messages import Message

STANDARD_INPUT = "stdin"


@dataclass(frozen=True, slots=True, eq=False)
class Source:
    name: str  # as the reports show it
    kind: str  # a key of `kinds.KINDS`
    path: Path = Path()
    folder: Path | None = None  # as `real_folder` spells it; only a file has one
    text: str | None = None  # the board, if it was an argument
    naming: Naming = Naming.TRIAL
    named: bool = False  # the user named it; it was not found in a folder
    archive: Path | None = None  # the ZIP that it was unpacked from; `folder` then lies below that path
    fault: Message | None = None  # why it can't be opened


@dataclass
class Sources:
    found: list[Source] = field(default_factory=list)
    folders: list[Path] = field(default_factory=list)
    # Each note's file, and the folder that it describes.
    capture_notes: dict[Path, Path] = field(default_factory=dict)
    passed_over: list[Message] = field(default_factory=list)
    named: list[Path] = field(default_factory=list)

    @property
    def files(self) -> list[Path]:
        return [source.archive or source.path for source in self.found if source.folder]


def real_folder(folder: Path) -> Path:
    """A folder's absolute, normalised path, so that paths can be compared to see which contains which."""
    return Path(os.path.abspath(folder))  # noqa: PTH100 (`resolve` would follow links out of the folder)
