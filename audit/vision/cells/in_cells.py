"""Find the label in each cell of a grid that is known, whatever its size, colour and place there."""

import cv2
import numpy as np

from audit.vision.cells.glyphs import GREY, INKS, without_rules
from audit.vision.cells.grid import Grid
from audit.vision.cells.labels import CONTRAST, HEIGHT
from audit.vision.cells.lattice import Lattice
from audit.vision.cells.limits import CELLS
from audit.vision.pixels import Array, Pixels

CELL = 88  # pixels a side, at which a grid is straightened for this


def labels_in_cells(pixels: Pixels, grid: Grid) -> Lattice | None:
    """Find each cell's label, or None if most are empty. `grid` is straight, with a ring of cells around."""
    pitch = grid.steps.diagonal()
    found = {}
    for col, row in grid.part(0, 0, grid.cols + 2, grid.rows + 2).places:
        centre = grid.at(np.array([col - 1, row - 1]))
        left, top = low = np.rint(centre - (0.5 + CELLS.overhang) * pitch).astype(int).clip(0)
        right, bottom = np.rint(centre + (0.5 + CELLS.overhang) * pitch).astype(int)
        if (label := _label(pixels[top:bottom, left:right], centre - low, pitch)) is not None:
            label[:2] += low
            found[col - 1, row - 1] = label
    own = [found[place] for place in grid.places if place in found]
    if len(own) < max(len(grid.places) / 2, 3):
        return None
    least = CELLS.faint * np.median(own, axis=0)[[HEIGHT, CONTRAST]]
    labels = {place: label for place, label in found.items() if (label[[HEIGHT, CONTRAST]] > least).all()}
    offsets = {place: grid.place_of(label[:2]) - place for place, label in labels.items()}
    anchor = np.median([offsets[place] for place in grid.places if place in labels], axis=0)
    # Far from where the labels stand is the wall of the blank, or a tile in mid-slide.
    strays = [
        offsets[place] + place - anchor
        for place in labels
        if np.abs(offsets[place] - anchor).max() > CELLS.astray
    ]
    labels = {
        place: label
        for place, label in labels.items()
        if np.abs(offsets[place] - anchor).max() <= CELLS.astray
    }
    if len(labels.keys() & set(grid.places)) < 3:
        return None
    return Lattice(grid.matrix, labels, np.reshape(strays, (-1, 2)), grid.cols, grid.rows, 0, anchor)


def _label(window: Pixels, centre: Array, pitch: Array) -> Array | None:
    """The boldest mark that differs from the tile's own colour, with those that stand level with it."""
    (left, top), (right, bottom) = (
        np.rint(centre + side * pitch).astype(int).clip(0) for side in (-CELLS.face, CELLS.face)
    )
    ground = np.median(window[top:bottom:3, left:right:3], axis=(0, 1))
    red, green, blue = cv2.split(
        cv2.absdiff(cv2.GaussianBlur(window, (3, 3), 0), np.full_like(window, ground))
    )
    contrast = without_rules(cv2.max(cv2.max(red, green), blue), round(CELLS.tile_edge * pitch.min()))
    strength = float(np.partition(contrast[top:bottom, left:right], -CELL // 2, axis=None)[-CELL // 2])
    if strength <= CELLS.faintest_ink:
        return None
    ink = (contrast > CELLS.ink_share * strength).astype(np.uint8)
    _, parts, stats, _ = cv2.connectedComponentsWithStats(
        cv2.morphologyEx(ink, cv2.MORPH_CLOSE, np.ones((5, 3), np.uint8))
    )
    starts, sides, areas = stats[:, :2], stats[:, 2:4], stats[:, 4]
    middles = starts + sides / 2
    off = np.abs((middles - centre) / pitch).max(axis=1)
    # What reaches the window's edge is a seam or a neighbour, and what spans the cell is the tile's outline.
    inside = (starts > 0).all(axis=1) & (starts + sides < window.shape[1::-1]).all(axis=1)
    fitting = (
        inside
        & (off < CELLS.off_centre)
        & (sides[:, 1] > CELLS.shortest_label * pitch[1])
        & (sides < 2 * CELLS.face * pitch).any(axis=1)
    )
    if not fitting.any():
        return None
    weights = fitting * areas * (CELLS.centre_pull - off)
    main = int(weights.argmax())
    level = np.abs(middles[:, 1] - middles[main, 1]) < 0.5 * np.maximum(sides[:, 1], sides[main, 1])
    ratio = sides[:, 1] / sides[main, 1]
    chosen = (
        fitting
        & level
        & (ratio > CELLS.partner_heights[0])
        & (ratio < CELLS.partner_heights[1])
        & (areas > CELLS.partner_area * areas[main])
    )
    low, high = starts[chosen].min(axis=0), (starts + sides)[chosen].max(axis=0)
    change = np.array(cv2.mean(window, chosen[parts].astype(np.uint8) & ink)[:3]) - ground
    shown = [
        change @ ink.tint * (1 if ink.light else -1) * (CELLS.grey_preference if ink.tint == GREY else 1)
        for ink in INKS
    ]
    return np.array([*(low + high) / 2, *(high - low), 1, 0, strength, np.argmax(shown)])
