"""Let the images of one batch check one another."""

from collections.abc import Sequence

import numpy as np

from audit.puzzle.board import Board
from audit.readers.image.choice import Finding
from audit.readers.image.layout import Layout
from audit.readers.reading import Doubt

SAME_PLACE = 0.1  # in cells: the most that a cell's corners differ by between shots of one window


def cross_checked(outcomes: Sequence[Finding | Doubt], size_given: bool) -> list[Finding | Doubt]:
    """Doubt an oblong board that lies cell for cell on a larger one in another image.

    A banner or the window's edge can hide a whole row and leave a full set of tiles.
    """
    sound = [each for each in outcomes if isinstance(each, Finding) and isinstance(each.result, Board)]
    windows = list(
        {(each.layout.size, *each.layout.quads[0, 0] // 8): each.layout for each in sound}.values()
    )

    def checked(outcome: Finding | Doubt) -> Finding | Doubt:
        if size_given or isinstance(outcome, Doubt) or isinstance(outcome.result, Doubt):
            return outcome
        size = outcome.layout.size
        for larger in windows if size.rows != size.cols else ():
            if larger.size.cells > size.cells and _lies_on(outcome.layout, larger):
                return outcome.doubted(
                    f"only {size} cells show where another image has a {larger.size} board: "
                    "part of it may be covered or cut off"
                )
        return outcome

    return [checked(outcome) for outcome in outcomes]


def _lies_on(part: Layout, whole: Layout) -> bool:
    cell = np.sqrt(part.area / part.size.cells)
    apart = np.abs(part.quads[:, None] - whole.quads).max(axis=(2, 3))
    return bool((apart.min(axis=1) < SAME_PLACE * cell).all())
