"""How a board's cells changed between two views: a few at a time, as in play, or all at once."""

from enum import Enum, auto

import numpy as np
from numpy.typing import NDArray

from audit.deals.edges import Edges
from audit.deals.frames import Frame
from audit.puzzle.board import Size
from audit.readings.values import Crop

FEWEST_SLIDES = 8  # fewer may be a pointer passing over the board, and can be searched for
QUICKEST_PLAY = 3.7  # slides a second
SLOWEST_SHUFFLE = 4.7  # the same; between the two, only the boards can tell
LONGEST_STEP = 0.3  # seconds between two frames that count as play; the rest was a pause


class Motion(Enum):
    PLAY = auto()  # many tiles slid one after another, at a person's pace
    SHUFFLE = auto()  # too many moved at once, or too quickly
    UNCLEAR = auto()


class Pace:
    def __init__(self, frame: Frame, box: Crop, size: Size) -> None:
        self._box, self._size = box, size
        self._time, self._edges = frame.time, Edges.of(frame.screenshot, box)
        self._changing: NDArray[np.bool_] = np.zeros((size.rows, size.cols), bool)
        self._slides = self._most_at_once = 0
        self._seconds = 0.0

    def add(self, frame: Frame) -> None:
        edges = Edges.of(frame.screenshot, self._box)
        changing = edges.changed_cells(self._edges, self._size)
        # Each slide sets one more cell in motion.
        self._slides += int(np.count_nonzero(changing & ~self._changing))
        self._most_at_once = max(self._most_at_once, int(np.count_nonzero(changing)))
        self._seconds += min(frame.time - self._time, LONGEST_STEP)
        self._time, self._edges, self._changing = frame.time, edges, changing

    @property
    def motion(self) -> Motion:
        line, rate = max(self._size.rows, self._size.cols), self._slides / max(self._seconds, LONGEST_STEP)
        if self._most_at_once > max(line + 1, self._size.cells / 2):
            return Motion.SHUFFLE
        if self._slides < FEWEST_SLIDES:
            return Motion.UNCLEAR
        if rate > SLOWEST_SHUFFLE:
            return Motion.SHUFFLE
        return Motion.PLAY if rate <= QUICKEST_PLAY and self._most_at_once <= line + 1 else Motion.UNCLEAR
