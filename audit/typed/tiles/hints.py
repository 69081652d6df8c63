"""What is known about a source before its text is read."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from audit.puzzle.board import Size

Shapes = Mapping[int, Size]  # by number of cells: how to fold a board that is written on one line


@dataclass(frozen=True, slots=True)
class Hints:
    prefix: str = ""  # of a trial's source, which ends with its line's number
    size: Size | None = None  # every board must have it
    shapes: Shapes = field(default_factory=dict)
    blank: int | None = None  # the number that stands for the blank; 0 forbids the highest to do so

    def source(self, line: int) -> str:
        return f"{self.prefix}{line}"

    def with_shape(self, shape: Size | None) -> "Hints":
        return replace(self, shapes={**self.shapes, shape.cells: shape}) if shape else self

    def vouch_for(self, size: Size | None) -> bool:
        return size is not None and size in (self.size, self.shapes.get(size.cells))
