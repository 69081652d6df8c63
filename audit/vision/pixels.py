"""Names for the arrays that the image reader passes around, and the cutting of one into cells."""

from typing import Any

from numpy.typing import NDArray

from audit.puzzle.board import Size

# OpenCV's stubs do not keep an array's element type, so these name a role and not a dtype.
Pixels = NDArray[Any]  # an image: rows, columns and perhaps RGB
Array = NDArray[Any]  # anything else: boxes, points, matrices, probabilities


def cut_into_cells(board: Pixels, size: Size) -> Pixels:
    """The cells of a colour image that is all board, in reading order."""
    height = len(board) // size.rows
    return (
        board.reshape(size.rows, height, size.cols, -1, 3).swapaxes(1, 2).reshape(size.cells, height, -1, 3)
    )


def put_together(cells: Pixels, size: Size) -> Pixels:
    height = cells.shape[1]
    return (
        cells.reshape(size.rows, size.cols, height, -1, 3).swapaxes(1, 2).reshape(size.rows * height, -1, 3)
    )
