"""What is known about a source before its text is read."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from audit.puzzle.board import Size

Shapes = Mapping[int, Size]  # by number of cells: how to fold a board that is written on one line


@dataclass(frozen=True, slots=True)
class Hints:
    size: Size | None = None  # the size that every board must have
    shapes: Shapes = field(default_factory=dict)  # the shapes that a goal or the text itself shows
    blank: int | None = None  # the number that stands for the blank; with 0, the highest never does
    folds: Shapes = field(default_factory=dict)  # the shapes that the user gave for this source
    by_hand: bool = False  # a person may have typed it
    either_way: frozenset[Size] = frozenset()  # stated as two bare numbers, so perhaps with the width first
    prefix: str = ""  # the start of each trial's source, to which its line's number is added

    def with_shape(self, shape: Size | None, either_way: bool = False) -> "Hints":
        if shape is None:
            return self
        loose = self.either_way | {shape} if either_way else self.either_way - {shape}
        return replace(self, shapes={**self.shapes, shape.cells: shape}, either_way=loose)

    def has_stated(self, size: Size | None) -> bool:
        """Whether this size was given by the user, by a goal or by the text."""
        return size is not None and size in (
            self.size,
            self.folds.get(size.cells),
            self.shapes.get(size.cells),
        )
