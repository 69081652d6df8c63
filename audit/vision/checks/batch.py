"""Compare the images of one batch, so that they confirm one another or cast doubt."""

from collections.abc import Sequence
from dataclasses import replace

from audit.messages import Message
from audit.puzzle.board import BLANK, Board, Size
from audit.readings.values import Doubt, ImageReading
from audit.vision.cells.grid import Grid
from audit.vision.checks.board import FINISHED
from audit.vision.checks.limits import CHECKS


def with_blank(goal: ImageReading, shots: Sequence[ImageReading]) -> ImageReading:
    """Give a blank to a goal that shows all N tiles, in the place of the tile that every deal lacks."""
    if not isinstance(goal.result, Doubt) or goal.result.reason != FINISHED or not (size := goal.result.size):
        return goal
    boards = [
        shot.result
        for shot in shots
        if isinstance(shot.result, Board) and (shot.result.size, shot.as_shown) == (size, goal.as_shown)
    ]
    lacking = {tile for board in boards for tile in range(1, size.cells + 1) if tile not in board.tiles}
    if len(lacking) != 1:
        return goal
    tiles = [int(word) for row in goal.result.best for word in row]
    return replace(goal, result=Board(size, tuple(BLANK if tile in lacking else tile for tile in tiles)))


def cross_checked(image_readings: Sequence[ImageReading]) -> list[ImageReading]:
    """Doubt a board that could be a partly hidden view of a larger one that another image shows there."""
    windows: dict[tuple[object, ...], tuple[Size, bool, Grid]] = {}
    for seen in image_readings:
        if isinstance(seen.result, Board) and seen.quads:
            kind = seen.result.size, _is_from_zero(seen)
            key = *kind, *(at // CHECKS.same_window for at in seen.quads[0][0])
            if key not in windows:
                windows[key] = *kind, Grid.from_quads(seen.quads, seen.result.size)

    def checked(seen: ImageReading) -> ImageReading:
        board = seen.result
        if isinstance(board, Doubt) or not seen.quads:
            return seen
        cells = board.size.cells
        for size, from_zero, grid in windows.values():
            # A banner or the window's edge can hide a whole row, and leave a full set of tiles.
            if size.cells > cells and board.size.rows != board.size.cols:
                reason = Message(
                    "image-fewer-cells",
                    "only {size} cells show where another image has a {other} board",
                    size=board.size,
                    other=size,
                )
            # Where the blank shows a 0, hiding the last tile leaves a full set that counts from 0.
            elif size == board.size and _is_from_zero(seen) and not from_zero:
                reason = Message(
                    "image-other-count", "the tiles count from 0 here, and from 1 in another image"
                )
            else:
                continue
            if len(Grid.from_quads(seen.quads, board.size).cells_in_common(grid)) == cells:
                return replace(seen, result=Doubt(reason, board.labels))
        return seen

    return [checked(seen) for seen in image_readings]


def _is_from_zero(seen: ImageReading) -> bool:
    return seen.as_shown[:1] == ("0",)
