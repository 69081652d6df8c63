"""Compare every cell of a shot with every piece of the goal."""

from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np

from audit.vision.picture.geometry import Floats, Grid, Ints, Layout, Mask, Pixels

WINDOW = 0.7  # of a tile's side: its middle, clear of gaps, borders and rounded corners
MOST_SAMPLES = 24  # along the window's side
FEWEST_SAMPLES = 10
PLAY = 2  # samples that a tile may lie off its place, for rounding and borders
BLUR = 0.9  # samples; evens out the sharpness of two scales, and JPEG
NOISE = 2.5  # grey levels that resampling and JPEG leave in a plain patch
SAME_PATTERN = 0.55  # a pattern's difference, where 0 is identical and 1 unrelated
SAME_COLOUR = 10.0  # grey levels between plain patches; patterned ones may be lit up by a pointer
CLEARLY_WORSE = 1.5  # the second best's difference over the best's
SURE_CORRELATION = 0.85  # pairs this alike show how the two images' tones differ
SURE_LEAD = 3.0  # the second best's shortfall from a correlation of 1, over the best's
SAME_CONTRAST = 0.08  # a smaller difference of contrast is blur, not tone


@dataclass(frozen=True, slots=True)
class Likeness:
    """Tables with a row for each cell and a column for each piece."""

    difference: Floats  # root mean square, in grey levels
    alike: Mask  # whether the cell could be showing the piece
    patterned: Mask  # whether they are alike by more than a plain colour
    margin: float  # grey levels by which two differences must part to mean anything

    def part(self, cells: Ints, pieces: Ints) -> "Likeness":
        kept = np.ix_(cells, pieces)
        return Likeness(self.difference[kept], self.alike[kept], self.patterned[kept], self.margin)

    def rivals(self, cell: int, piece: int) -> tuple[Ints, Ints]:
        """The other cells that suit the piece about as well, and the other pieces that suit the cell."""
        limit = CLEARLY_WORSE * self.difference[cell, piece] + self.margin
        cells = np.flatnonzero(self.difference[:, piece] < limit)
        pieces = np.flatnonzero(self.difference[cell] < limit)
        return cells[cells != cell], pieces[pieces != piece]


def compare(shot: Pixels, goal: Pixels, layout: Layout) -> Likeness:
    span = WINDOW * np.minimum(layout.shot.pitch, layout.goal.pitch * layout.scale)
    side = int(np.clip(min(span.min(), (span / layout.scale).min()), FEWEST_SAMPLES, MOST_SAMPLES))
    cells = sample(shot, layout.shot, span / side, side + 2 * PLAY)
    pieces = sample(goal, layout.goal, span / layout.scale / side, side + 2 * PLAY)[:, PLAY:-PLAY, PLAY:-PLAY]

    shifted = [cells[:, y : y + side, x : x + side] for y, x in product(range(2 * PLAY + 1), repeat=2)]
    colours, patterns = zip(*map(_colour_and_pattern, shifted), strict=True)
    piece_colours, piece_patterns = _colour_and_pattern(pieces)
    shared = np.stack([pattern @ piece_patterns.T for pattern in patterns])
    energy = np.stack([(pattern**2).sum(axis=1) for pattern in patterns])[:, :, None]
    piece_energy = (piece_patterns**2).sum(axis=1)

    correlation = shared / np.sqrt((energy + NOISE**2) * (piece_energy + NOISE**2))
    sure_cells, sure_pieces = _sure_pairs(correlation.max(axis=0))
    sure_shifts = correlation.argmax(axis=0)[sure_cells, sure_pieces]
    seen = np.array([shifted[shift][cell] for shift, cell in zip(sure_shifts, sure_cells, strict=True)])
    gain, offset, unevenness = _tone(seen, pieces[sure_pieces])

    piece_energy = gain**2 * piece_energy
    pattern_gap = np.maximum(energy + piece_energy - 2 * gain * shared, 0)
    colour_gap = ((np.stack(colours)[:, :, None] - (gain * piece_colours + offset)) ** 2).mean(axis=3)
    best = (pattern_gap + colour_gap).argmin(axis=0)[None]
    pattern_gap, colour_gap, both = (
        np.take_along_axis(table, best, axis=0)[0]
        for table in (pattern_gap, colour_gap, energy + piece_energy)
    )
    alike = pattern_gap < SAME_PATTERN**2 * both + NOISE**2
    patterned = alike & (pattern_gap < SAME_PATTERN**2 * both - NOISE**2 / 2)
    alike &= np.sqrt(colour_gap) < SAME_COLOUR + np.sqrt(both)
    return Likeness(np.sqrt(pattern_gap + colour_gap), alike, patterned & alike, NOISE / 2 + 2 * unevenness)


def sample(pixels: Pixels, grid: Grid, step: Floats, side: int) -> Floats:
    """The middle of each cell, as side x side colours that lie `step` pixels apart."""
    height, width = pixels.shape[:2]
    # Averaging down to two pixels a sample keeps fine texture from turning into false patterns.
    size = np.maximum(np.rint((width, height) * np.minimum(2 / step, 1)), 1).astype(int)
    zoom = size / (width, height)
    small = cv2.resize(pixels, (size[0], size[1]), interpolation=cv2.INTER_AREA).astype(np.float32)
    across, down = BLUR * step * zoom
    smooth = cv2.GaussianBlur(small, (0, 0), sigmaX=across, sigmaY=down)
    offsets = np.arange(side) - (side - 1) / 2
    xs, ys = (
        (
            (grid.first[a] + np.arange(count)[:, None] * grid.pitch[a] + offsets * step[a] + 0.5) * zoom[a]
            - 0.5
        )
        .ravel()
        .astype(np.float32)
        for a, count in enumerate((grid.cols, grid.rows))
    )
    map_x, map_y = np.meshgrid(xs, ys)
    mosaic = cv2.remap(smooth, map_x, map_y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    cells = mosaic.reshape(grid.rows, side, grid.cols, side, 3).swapaxes(1, 2)
    return np.asarray(cells.reshape(-1, side, side, 3), np.float32)


def _colour_and_pattern(patches: Floats) -> tuple[Floats, Floats]:
    """Each patch's mean colour, and the rest of it, scaled so that its squared length is its variance."""
    flat = patches.reshape(len(patches), -1, 3)
    colours = np.ones(flat.shape[1], np.float32) @ flat / flat.shape[1]
    patterns = (flat - colours[:, None]).reshape(len(patches), -1)
    return colours, patterns / np.float32(patterns.shape[1] ** 0.5)


def _sure_pairs(correlation: Floats) -> tuple[Ints, Ints]:
    """The cells and pieces that share a pattern with each other alone, as two patches of sky never do."""
    close = 1 - correlation < SURE_LEAD * (1 - correlation.max(axis=1, keepdims=True))
    cells = np.flatnonzero((correlation.max(axis=1) > SURE_CORRELATION) & (close.sum(axis=1) == 1))
    pieces = correlation.argmax(axis=1)[cells]
    mutual = correlation.argmax(axis=0)[pieces] == cells
    return cells[mutual], pieces[mutual]


def _tone(cells: Floats, pieces: Floats) -> tuple[float, Floats, float]:
    """The gain and offset from the goal's tones to the shot's, and the grey levels that they leave over.

    A goal may be dimmed or faded. Shading that varies over the board could make one plain tile pass for
    another, so what is left over on the patterned tiles raises the margin for all.
    """
    if len(cells) < 2:
        return 1.0, np.zeros(3), NOISE
    gain = float((cells - cells.mean(axis=(0, 1, 2))).std() / (pieces - pieces.mean(axis=(0, 1, 2))).std())
    gain = gain if abs(gain - 1) > SAME_CONTRAST else 1.0
    gaps = (cells - gain * pieces).mean(axis=(1, 2))
    offset = np.median(gaps, axis=0)
    return gain, offset, float(np.quantile(np.sqrt(((gaps - offset) ** 2).mean(axis=1)), 0.75))
