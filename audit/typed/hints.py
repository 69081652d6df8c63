"""What is known about a source before its text is read."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from audit.puzzle.board import Size

Shapes = Mapping[int, Size]  # by number of cells: how to fold a board that is written on one line


@dataclass(frozen=True, slots=True)
class Hints:
    size: Size | None = None  # every board must have it
    shapes: Shapes = field(default_factory=dict)  # that a goal or the text itself shows
    blank: int | None = None  # the number that stands for the blank; 0 forbids the highest to do so
    folds: Shapes = field(default_factory=dict)  # that the user gave for this source
    by_hand: bool = False  # a person may have typed it
    either_way: frozenset[Size] = frozenset()  # stated as two bare numbers, so perhaps with the width first
    prefix: str = ""  # of a trial's source, which ends with its line's number

    def with_shape(self, shape: Size | None, either_way: bool = False) -> "Hints":
        if shape is None:
            return self
        loose = self.either_way | {shape} if either_way else self.either_way - {shape}
        return replace(self, shapes={**self.shapes, shape.cells: shape}, either_way=loose)

    def vouch_for(self, size: Size | None) -> bool:
        return size is not None and size in (
            self.size,
            self.folds.get(size.cells),
            self.shapes.get(size.cells),
        )
