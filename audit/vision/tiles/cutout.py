"""Cut a lattice's cells out of the image, with the ring of cells around it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from audit.vision.cells.labels import INK, WIDTH
from audit.vision.cells.lattice import Lattice, Place, project
from audit.vision.pixels import Array, Pixels
from audit.vision.tiles.crops import DIGIT, WINDOW_HEIGHT, Face, Ink, cut_face

WIDEST_WINDOW = 3.6  # digit heights: two wide digits with a space between them
# Boxes count from a pixel's corner, and OpenCV from its centre.
TO_CORNERS = np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, 1]])
TO_CENTRES = np.array([[1, 0, -0.5], [0, 1, -0.5], [0, 0, 1]])
PLAN_CELL = 25  # pixels a side for each cell of a grid's plan


@dataclass(frozen=True, slots=True)
class Cell:
    face: Face
    shift: float  # how far its label stands from its place, in cells
    in_view: bool  # whether the image holds all of the space where its number would be


@dataclass(frozen=True, slots=True)
class Grid:
    cells: dict[Place, Cell]
    labelled: tuple[Place, ...]  # where the search saw a label
    strays: Array  # (column, row) of labels that stand between places
    matrix: Array  # homography from (column, row) to the pixels of the image as it was loaded
    # The lattice and its ring, small and square on, in RGB and a fourth channel that is 0 beyond the image.
    plan: Pixels


def cut_grid(image: Pixels, lattice: Lattice, inks: Sequence[Ink], to_loaded: Array) -> Grid:
    """`to_loaded` maps the pixels of `image`, which may be cropped, scaled or turned, to the loaded ones."""
    labels = np.array(list(lattice.labels.values()))
    height = lattice.digit_height
    middle = np.array([lattice.cols - 1, lattice.rows - 1]) / 2
    across, down = (lattice.at(middle + step / 2) - lattice.at(middle - step / 2) for step in np.eye(2))
    # A tilted label's box is taller than its digits.
    slope = abs(across[1] / across[0])
    height = max(height - 0.5 * slope * float(np.median(labels[:, WIDTH])), 0.7 * height)
    pitch = np.hypot(*across) * DIGIT / height, np.hypot(*down) * DIGIT / height
    width = round(min(pitch[0], WIDEST_WINDOW * DIGIT))
    widest = min(np.sort(labels[:, WIDTH])[len(labels) * 7 // 8] * DIGIT / height, width)
    source, to_source = _smoothed(image, height)
    to_places = np.linalg.inv(lattice.matrix)
    usual_ink = Counter(labels[:, INK].tolist()).most_common(1)[0][0]

    # Most of the space of the widest number: a digit that lacks its very edge is still read.
    room = (width / 2, DIGIT) + 0.42 * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (widest, DIGIT)

    cells = {}
    for place in ((c, r) for r in range(-1, lattice.rows + 1) for c in range(-1, lattice.cols + 1)):
        label = lattice.labels.get(place)
        off = np.zeros(2) if label is None else project(to_places, label[:2]) - place
        # Loose tiles are followed. Along a row, so small a miss may just be one digit of two.
        slack = 0 if label is None else abs(widest - label[WIDTH] * DIGIT / height) / 2 / pitch[0]
        slide = np.sign(off[0]) * max(abs(off[0]) - slack, 0)
        to_image = lattice.matrix @ [
            [1 / pitch[0], 0, place[0] + slide - width / 2 / pitch[0]],
            [0, 1 / pitch[1], place[1] + off[1] - WINDOW_HEIGHT / 2 / pitch[1]],
            [0, 0, 1],
        ]
        window = _window(source, to_source @ to_image, width, sharp=label is not None)
        ink = inks[int(usual_ink if label is None else label[INK])]
        face = cut_face(window, ink, width / 2 + (off[0] - slide) * pitch[0], max(widest, DIGIT / 2))
        if label is None and face.digits is not None:
            left, _, right, _ = face.box
            slide = max(abs(left + right - width) - abs(widest - (right - left)), 0) / 2 / pitch[0]
        corners = project(to_image, room)
        in_view = corners.min() >= 0 and (corners <= image.shape[1::-1]).all()
        cells[place] = Cell(face, float(max(abs(slide), abs(off[1]))), bool(in_view))
    plan = _plan(source, to_source @ lattice.matrix, lattice)
    return Grid(cells, tuple(sorted(lattice.labels)), lattice.strays, to_loaded @ lattice.matrix, plan)


def _plan(source: Pixels, to_source: Array, lattice: Lattice) -> Pixels:
    step = 1 / PLAN_CELL
    matrix = to_source @ [[step, 0, step / 2 - 1.5], [0, step, step / 2 - 1.5], [0, 0, 1]]
    shape = PLAN_CELL * (lattice.cols + 2), PLAN_CELL * (lattice.rows + 2)
    colours = cv2.warpPerspective(source, matrix, shape, flags=cv2.WARP_INVERSE_MAP | cv2.INTER_NEAREST)
    everywhere = np.ones(source.shape[:2], np.uint8)
    seen = cv2.warpPerspective(everywhere, matrix, shape, flags=cv2.WARP_INVERSE_MAP | cv2.INTER_NEAREST)
    return np.dstack([colours, seen])


def _smoothed(image: Pixels, digit_height: float) -> tuple[Pixels, Array]:
    """The image, shrunk where its digits are so large that sampling them would skip thin strokes."""
    factor = int(digit_height / DIGIT + 0.4)
    if factor < 2:
        return image, np.eye(3)
    rows, cols = image.shape[0] // factor, image.shape[1] // factor
    shrunk = cv2.resize(image[: rows * factor, : cols * factor], (cols, rows), interpolation=cv2.INTER_AREA)
    return shrunk, np.diag([1 / factor, 1 / factor, 1])


def _window(source: Pixels, to_source: Array, width: int, sharp: bool) -> Pixels:
    return cv2.warpPerspective(
        source,
        TO_CENTRES @ to_source @ TO_CORNERS,
        (width, WINDOW_HEIGHT),
        flags=(cv2.INTER_CUBIC if sharp else cv2.INTER_LINEAR) | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
