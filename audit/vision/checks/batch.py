"""Let the images of one batch vouch for one another, or cast doubt."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from audit.puzzle.board import BLANK, Board, Size
from audit.readings.values import Doubt, Sighting
from audit.vision.checks.board import FINISHED
from audit.vision.tiles.candidates import cells_in_common

SAME_WINDOW = 8  # pixels within which boards of one size are taken to lie in one place


def with_blank(goal: Sighting, shots: Sequence[Sighting]) -> Sighting:
    """A goal that shows all N tiles has its blank where the one that every deal lacks is."""
    if not isinstance(goal.result, Doubt) or goal.result.reason != FINISHED:
        return goal
    rows = [[int(word) for word in row] for row in goal.result.best]
    size = Size(len(rows), len(rows[0]))
    boards = [shot.result for shot in shots if isinstance(shot.result, Board) and shot.result.size == size]
    lacking = {tile for board in boards for tile in range(1, size.cells + 1) if tile not in board.tiles}
    if len(lacking) != 1:
        return goal
    return replace(
        goal, result=Board.from_rows([[BLANK if t in lacking else t for t in row] for row in rows])
    )


def cross_checked(sightings: Sequence[Sighting]) -> list[Sighting]:
    """Doubt an oblong board that lies cell for cell on a larger one in another image.

    A banner or the window's edge can hide a whole row and leave a full set of tiles.
    """
    windows = {
        (each.result.size, *(at // SAME_WINDOW for at in each.quads[0][0])): (
            each.result.size,
            np.array(each.quads),
        )
        for each in sightings
        if isinstance(each.result, Board) and each.quads
    }

    def checked(seen: Sighting) -> Sighting:
        board = seen.result
        if isinstance(board, Doubt) or board.size.rows == board.size.cols or not seen.quads:
            return seen
        cells = board.size.cells
        for size, quads in windows.values():
            if size.cells > cells and len(cells_in_common(np.array(seen.quads), quads)) == cells:
                reason = (
                    f"only {board.size} cells show where another image has a {size} board: "
                    "part of it may be covered or cut off"
                )
                return replace(seen, result=Doubt(reason, board.labels))
        return seen

    return [checked(seen) for seen in sightings]
