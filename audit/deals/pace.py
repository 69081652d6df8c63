"""How a board's cells changed between two views: a few at a time, as in play, or all at once."""

import numpy as np
from numpy.typing import NDArray

from audit.deals.edges import Edges
from audit.deals.frames import Frame
from audit.puzzle.board import Size
from audit.readings.values import Crop

FEWEST_SLIDES = 6  # fewer may be a pointer passing over the board
QUICKEST_PLAY = 5.0  # slides a second; animated shuffles make 8 or more
LONGEST_STEP = 0.3  # seconds between two frames that count as play; the rest was a pause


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
    def is_play(self) -> bool:
        """Whether tiles slid one after another, as fast as a person may and for too long to follow."""
        line = max(self._size.rows, self._size.cols)
        return (
            FEWEST_SLIDES <= self._slides <= QUICKEST_PLAY * self._seconds and self._most_at_once <= line + 1
        )
