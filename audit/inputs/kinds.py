"""The kinds of input. A new one is a module with these two functions, and a line in `KINDS`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Protocol

from audit.inputs import recordings, screenshots, texts
from audit.inputs.context import Context
from audit.inputs.source import Source
from audit.readings.found import Found


class InputKind(Protocol):
    def accepts(self, path: Path, head: bytes) -> bool:
        """Whether a file is of this kind. `head` is how it begins."""

    def read(self, sources: Sequence[Source], context: Context) -> Iterator[tuple[Source, list[Found]]]:
        """Yield each source with everything that was found in it."""


# Kinds are read in this order, so that each knows the goals found before it. A file's kind is the last one
# that accepts it.
KINDS: dict[str, InputKind] = {
    "typed": texts,
    "image": screenshots,
    "recording": recordings,
}


def kind_of(path: Path, head: bytes) -> str:
    return next(name for name in reversed(KINDS) if KINDS[name].accepts(path, head))
