"""Find grids from the edges of a board and its tiles, whatever the tiles show.

Four-sided outlines are traced first. Many alike that stand in rows are tiles, and a large one with
evenly spaced seams inside is a board. These are only candidates: reading the cells decides.
"""

import math
from collections.abc import Iterator
from itertools import product

import cv2
import numpy as np

from audit.puzzle.board import Size
from audit.vision.cells.grid import Grid, affine, shrunk
from audit.vision.cells.labels import pooled
from audit.vision.cells.lattice import find_lattices
from audit.vision.cells.limits import CELLS
from audit.vision.pixels import Array, Pixels

SQUARE, MARGIN = 320, 16  # pixels of a straightened outline, and around it
FRAMES = np.linspace(*CELLS.frames, 20)  # the share of an outline that its frame may take, on each side
FRAME_PAIRS = np.array(
    [pair for pair in product(FRAMES, FRAMES) if abs(pair[0] - pair[1]) < CELLS.uneven_frame]
)
HALF_GAPS = np.linspace(0, CELLS.half_gap, 6)  # in cells: from a seam's middle to the edges of its two tiles
INSIDE_SAMPLES = 96  # across a whole outline, at which stray seams are looked for
CELLS_A_SIDE = range(2, 11)


def grids_from_edges(pixels: Pixels, size: Size | None = None) -> list[Grid]:
    """The likeliest grids, best first, each turned as near to upright as it can be."""
    small, to_small = shrunk(
        pixels, math.ceil(max(pixels.shape[:2]) / CELLS.traced_side - CELLS.traced_slack)
    )
    if min(small.shape[:2]) < 2 * CELLS.smallest_tile:
        return []
    outlines = sorted(_outlines(small), key=lambda corners: -cv2.contourArea(corners))
    scored = list(_from_tiles(outlines))
    for corners in _distinct(outlines):
        scored += _from_seams(small, corners, size)
    grids: list[Grid] = []
    # A part of a board has seams as clear as the whole, so the larger goes first.
    for _, grid in sorted(scored, key=lambda pair: -pair[0] * pair[1].area ** CELLS.size_bonus):
        fits = size is None or {grid.rows, grid.cols} == {size.rows, size.cols}
        if fits and not any(len(grid.cells_in_common(other)) == len(grid.places) for other in grids):
            grids.append(grid)
    return [grid.mapped(np.linalg.inv(to_small)) for grid in grids[: CELLS.most_grids]]


def _outlines(pixels: Pixels) -> Iterator[Array]:
    """The corners of every four-sided shape, clockwise from the top left."""
    height, width = pixels.shape[:2]
    yield np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    smooth = cv2.GaussianBlur(pixels, (3, 3), 0)
    _, light = cv2.threshold(cv2.cvtColor(smooth, cv2.COLOR_RGB2GRAY), 0, 255, cv2.THRESH_OTSU)
    # Opening parts a board from the shadows and table edges that touch it.
    masks = [
        cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
        for mask in (light, cv2.bitwise_not(light))
    ]
    for strength in CELLS.edge_strengths:
        edges = cv2.Canny(smooth, strength / CELLS.edge_ratio, strength)
        masks += [
            cv2.morphologyEx(edges, cv2.MORPH_CLOSE, np.ones((gap, gap), np.uint8)) for gap in CELLS.bridges
        ]
    for mask in masks:
        for contour in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
            if len(contour) < 4 or cv2.contourArea(contour) < CELLS.smallest_tile**2:
                continue
            if len(hull := cv2.convexHull(contour)) < 4:
                continue
            corners = cv2.approxPolyN(hull.astype(np.float32), 4).reshape(-1, 2) + np.float32(0.5)
            sides = np.hypot(*(corners - np.roll(corners, 1, axis=0)).T)
            is_filled = cv2.contourArea(hull) > CELLS.filled * cv2.contourArea(corners)
            if len(corners) == 4 and is_filled and sides.max() < CELLS.oblong_outline * sides.min():
                x, y = (corners - corners.mean(axis=0)).T
                yield corners[np.argsort(np.arctan2(y, x))]


def _distinct(outlines: list[Array]) -> list[Array]:
    """The largest outlines, without duplicates."""
    kept: list[Array] = []
    for corners in outlines:
        side = math.sqrt(cv2.contourArea(corners))
        if side < CELLS.smallest_board or len(kept) == CELLS.outlines_tried:
            break
        if all(np.abs(corners - other).max() > CELLS.same_outline * side for other in kept):
            kept.append(corners)
    return kept


def _from_tiles(outlines: list[Array]) -> Iterator[tuple[float, Grid]]:
    # As labels: the middle half of each outline, sure to be a number, and each another one.
    labels = [
        (*corners.mean(axis=0), *np.ptp(corners, axis=0) / 2, 1, index, 1, 0)
        for index, corners in enumerate(outlines)
        if cv2.contourArea(corners) > CELLS.tiny_tile * cv2.contourArea(outlines[0])
    ]
    for lattice in find_lattices(pooled([np.array(labels, np.float32)])):
        grid, cells = lattice.grid, lattice.rows * lattice.cols
        touching = 2 * lattice.digit_height > CELLS.tile_share * np.hypot(*grid.steps[1])
        if touching and grid.rows in CELLS_A_SIDE and grid.cols in CELLS_A_SIDE:
            yield CELLS.tile_score * len(lattice.labels) / (cells + 3), grid


def _from_seams(pixels: Pixels, corners: Array, size: Size | None) -> list[tuple[float, Grid]]:
    """The two best ways to divide this outline into cells."""
    own = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)], np.float32) / 2
    outline = Grid(cv2.getPerspectiveTransform(own, corners), 1, 1)
    square = outline.straightened(pixels, SQUARE, MARGIN)
    counts = sorted({size.rows, size.cols}) if size else CELLS_A_SIDE
    across, down = (
        {count: _ruling(profile, count) for count in counts}
        for profile in (_seam_profile(square), _seam_profile(square.swapaxes(0, 1)))
    )
    width, height = np.hypot(*outline.steps.T)
    found = []
    for (cols, (wide, left, pitch_x)), (rows, (tall, top, pitch_y)) in product(across.items(), down.items()):
        oblong = abs(math.log(pitch_x * width / (pitch_y * height))) / math.log(CELLS.oblong_cell)
        # One seam each way is weak evidence, as any window has those.
        score = (min(wide, tall) + (wide + tall) / 2) / 2 * (1 - oblong**2 / 2) * (1 - 2 / (rows * cols))
        if oblong < 1 and score > CELLS.clear_seams:
            to_outline = affine((pitch_x, pitch_y), left + pitch_x / 2 - 0.5, top + pitch_y / 2 - 0.5)
            found.append((score, Grid(outline.matrix @ to_outline, rows, cols)))
    return sorted(found, key=lambda pair: -pair[0])[:2]


def _seam_profile(square: Pixels) -> Array:
    """For each column of pixels, how much of its length is an edge, from 0 to 1."""
    # Smoothing along a seam keeps it, and takes out grain.
    band = cv2.blur(np.ascontiguousarray(square[MARGIN:-MARGIN]), (1, CELLS.seam_smoothing))
    red, green, blue = cv2.split(cv2.morphologyEx(band, cv2.MORPH_GRADIENT, np.ones((1, 3), np.uint8)))
    steps = cv2.max(cv2.max(red, green), blue).astype(np.float32)
    standing_out = steps / (steps + cv2.blur(steps, (CELLS.seam_context, 1)) + CELLS.faint_step)
    # Loose tiles and a bent outline make a seam wander by a pixel or two.
    return np.asarray(cv2.dilate(standing_out, np.ones((1, 3), np.uint8)).mean(axis=0))


def _ruling(profile: Array, count: int) -> tuple[float, float, float]:
    """How well so many cells fit the seams, with their start and pitch as shares of the outline."""
    start, end = FRAME_PAIRS.T[..., None]
    pitch = (1 - start - end) / count

    def at(cells: Array) -> Array:
        pixel = (MARGIN + SQUARE * (start + pitch * cells.ravel())).astype(int)
        return np.asarray(profile.take(pixel, mode="clip").reshape(-1, *cells.shape))

    lines = np.arange(count + 1) + np.zeros((len(HALF_GAPS), 1))
    before, after = at(lines - HALF_GAPS[:, None]), at(lines + HALF_GAPS[:, None])
    seams = (before + after)[..., 1:-1] / 2
    rims = (after[..., 0] + before[..., -1]) / 2
    of_mean, of_faintest, of_rims = CELLS.seam_weights
    lined = (of_mean * seams.mean(axis=2) + of_faintest * seams.min(axis=2) + of_rims * rims).max(axis=1)
    # A seam inside a cell shows that the cells are smaller than this.
    inside = at(np.arange(count)[:, None] + np.linspace(*CELLS.inside, INSIDE_SAMPLES // count))
    crossed = (inside.max(axis=2).mean(axis=1) + inside.mean(axis=(1, 2))) / 2
    scores = lined - crossed - CELLS.uneven_cost * np.abs(start - end)[:, 0]
    best = int(scores.argmax())
    return float(scores[best]), float(start[best, 0]), float(pitch[best, 0])
