"""Remember the work done on an image by its content, so that a growing folder is cheap to read again."""

import threading
from collections import OrderedDict
from collections.abc import Hashable
from dataclasses import dataclass, field

from audit.readings.values import Sighting
from audit.vision.tiles.cutout import Grid

MOST_CELLS = 30_000  # of about 10 kB each: some 800 screenshots of a 4x4 board


@dataclass(slots=True)
class Work:
    """What the quick search saw in one image, and what thorough ones made of it."""

    grids: list[Grid]
    area: float
    outcomes: dict[Hashable, Sighting] = field(default_factory=dict)

    @property
    def cells(self) -> int:
        return 1 + sum(len(grid.cells) for grid in self.grids)


class Memory:
    """Forgets the least recently used first. Safe to share between threads."""

    def __init__(self) -> None:
        self._work: OrderedDict[Hashable, Work] = OrderedDict()
        self._cells = 0
        self._lock = threading.Lock()

    def recall(self, key: Hashable) -> Work | None:
        with self._lock:
            if key in self._work:
                self._work.move_to_end(key)
            return self._work.get(key)

    def keep(self, key: Hashable, work: Work) -> None:
        with self._lock:
            if key not in self._work:
                self._work[key] = work
                self._cells += work.cells
            while self._cells > MOST_CELLS:
                self._cells -= self._work.popitem(last=False)[1].cells
