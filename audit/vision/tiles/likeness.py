"""Compare every cell of a shot with every piece of the goal."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from scipy.optimize import linear_sum_assignment

from audit.vision.cells.grid import Grid, affine
from audit.vision.cells.scene import Layout, Scene
from audit.vision.picture_limits import MATCHING
from audit.vision.pixels import Array

MIDDLE_SAMPLES = 12  # along its side
UNLIKE = 1000.0  # more than any difference in grey levels
ALIGNED_SAMPLES = (14, 24, 24)  # a side, in each round of aligning


@dataclass(frozen=True, slots=True)
class Likeness:
    """How alike cells and pieces are, in tables with a row for each cell and a column for each piece."""

    difference: Array  # root mean square, in grey levels
    pattern: Array  # the same, but for their mean colours
    correlation: Array
    alike: Array  # whether the cell could be showing the piece
    shift: Array  # the rows and columns of samples at which the piece fits the cell best

    @property
    def assigned(self) -> Array:
        """For each cell a piece, each used once, so that as many fit as can, and as closely."""
        return np.asarray(linear_sum_assignment(self.difference + UNLIKE * ~self.alike)[1])

    @property
    def sure(self) -> tuple[Array, Array]:
        """The cells and pieces that share a pattern with each other alone, as patches of sky never do."""
        best, pieces = self.correlation.max(axis=1), self.correlation.argmax(axis=1)
        close = 1 - self.correlation < MATCHING.sure_lead * (1 - best[:, None])
        mutual = self.correlation.argmax(axis=0)[pieces] == np.arange(len(pieces))
        cells = np.flatnonzero((best > MATCHING.sure_correlation) & (close.sum(axis=1) == 1) & mutual)
        return cells, pieces[cells]

    def seen(self, samples: Array, cells: Array, pieces: Array, side: int) -> Array:
        """The samples of these cells, each where its piece fits."""
        shifted = zip(samples[cells], self.shift[cells, pieces], strict=True)
        return np.array([cell[y : y + side, x : x + side] for cell, (y, x) in shifted])


def compare_middles(shot: Scene, goal: Scene, layout: Layout) -> Likeness:
    """A quick comparison that forgives a rough layout, and a goal that is dimmed."""
    window = np.full(2, MATCHING.middle)
    cells = shot.sample(layout.shot, window * layout.zoom, MIDDLE_SAMPLES, MATCHING.play)
    pieces = goal.sample(layout.goal, window, MIDDLE_SAMPLES)
    likeness = compare(cells, pieces)
    sure_cells, sure_pieces = likeness.sure
    if len(sure_cells) > 1:
        seen = likeness.seen(cells, sure_cells, sure_pieces, MIDDLE_SAMPLES)
        toned = in_tone(pieces, sure_pieces, seen)
        likeness = compare(cells, toned) if np.abs(toned - pieces).max() > MATCHING.noise else likeness
    shown = np.outer(
        shot.shows(layout.shot, MATCHING.middle / 3), goal.shows(layout.goal, MATCHING.middle / 3)
    )
    return replace(likeness, correlation=likeness.correlation * shown, alike=likeness.alike & shown)


def compare(cells: Array, pieces: Array, weights: Array | None = None) -> Likeness:
    """`cells` have a margin, within which each piece is shifted to fit. `weights` are by sample."""
    side = pieces.shape[1]
    shares = (np.ones((side, side)) if weights is None else weights).ravel().astype(np.float32)
    shares /= shares.sum()

    def colours_and_patterns(patches: Array) -> tuple[Array, Array]:
        flat = patches.reshape(len(patches), -1, 3)
        colours = shares @ flat
        return colours, ((flat - colours[:, None]) * np.sqrt(shares / 3)[:, None]).reshape(len(patches), -1)

    shifts = np.array(list(product(range(cells.shape[1] - side + 1), repeat=2)))
    colours, patterns = colours_and_patterns(
        np.concatenate([cells[:, y:, x:][:, :side, :side] for y, x in shifts])
    )
    piece_colours, piece_patterns = colours_and_patterns(pieces)
    shape = len(shifts), len(cells), -1
    shared = (patterns @ piece_patterns.T).reshape(shape)
    energy, piece_energy = (patterns**2).sum(axis=1).reshape(shape), (piece_patterns**2).sum(axis=1)
    colour_gap = sum((colours[:, None, c] - piece_colours[:, c]) ** 2 for c in range(3)) / 3
    both = energy + piece_energy
    gaps = np.maximum(both - 2 * shared, 0), np.reshape(colour_gap, shape)
    correlation = shared / np.sqrt((energy + MATCHING.noise**2) * (piece_energy + MATCHING.noise**2))
    best = (gaps[0] + gaps[1]).argmin(axis=0)
    pattern_gap, colour_gap, both = (np.take_along_axis(each, best[None], 0)[0] for each in (*gaps, both))
    alike = pattern_gap < MATCHING.same_pattern**2 * both + MATCHING.noise**2
    alike &= np.sqrt(colour_gap) < MATCHING.same_colour + np.sqrt(both)
    return Likeness(
        np.sqrt(pattern_gap + colour_gap), np.sqrt(pattern_gap), correlation.max(axis=0), alike, shifts[best]
    )


def in_tone(pieces: Array, sure: Array, seen: Array) -> Array:
    """Adjust the pieces to the shot's contrast and colour, as measured on the sure matches."""
    known = pieces[sure]
    gain = float((seen - seen.mean(axis=(0, 1, 2))).std() / (known - known.mean(axis=(0, 1, 2))).std())
    gain = gain if abs(gain - 1) > MATCHING.same_contrast else 1.0
    return np.asarray(gain * pieces + np.median(seen - gain * known, axis=(0, 1, 2)))


def aligned(
    shot: Scene, goal: Scene, layout: Layout, cells: Array, pieces: Array, fixed_goal: bool
) -> Layout:
    """The layout moved until these cells lie exactly on these pieces, by Lucas and Kanade's method."""
    window = np.full(2, MATCHING.middle)
    middle = np.array([layout.goal.cols - 1, layout.goal.rows - 1]) / 2
    places = np.array(layout.goal.places) - middle
    for side in ALIGNED_SAMPLES:
        seen = shot.sample(layout.shot, window * layout.zoom, side)[cells].mean(axis=3)
        wanted = goal.sample(layout.goal, window, side)[pieces].mean(axis=3)
        seen, wanted = (each - each.mean(axis=(1, 2), keepdims=True) for each in (seen, wanted))
        # Every tile gets one vote, whatever its contrast.
        seen, wanted = (
            each / (each.std(axis=(1, 2), keepdims=True) + MATCHING.noise) for each in (seen, wanted)
        )
        down, across = np.gradient((seen + wanted) / 2, MATCHING.middle / side, axis=(1, 2))
        u, v = np.meshgrid(*2 * [((np.arange(side) + 0.5) / side - 0.5) * MATCHING.middle])
        (x, y), (home_x, home_y) = (places[each].T[..., None, None] for each in (cells, pieces))
        x, y = x + u, y + v
        outward = across * x + down * y
        # The eight terms of the shot's homography, then the zoom, then the goal's pitch.
        terms = [across * x, across * y, across, down * x, down * y, down, -outward * x, -outward * y]
        terms += [
            across * u,
            down * v,
            -across * home_x * (not fixed_goal),
            -down * home_y * (not fixed_goal),
        ]
        design, error = np.stack(terms, axis=-1).reshape(-1, len(terms)), (wanted - seen).ravel()
        # A number drawn on the tile, and not on the goal, must not pull it aside.
        weighted = design.T / (1 + (error / (2 * np.abs(error).mean() + 1e-3)) ** 2)
        normal = weighted @ design
        stiffness = MATCHING.stiffness * np.diag(normal.diagonal() + normal.diagonal().mean() + 1)
        step = np.linalg.solve(normal + stiffness, weighted @ error)
        warp, goal_warp = np.eye(3) + np.append(step[:8], 0).reshape(3, 3), affine(1 + step[10:])
        if not fixed_goal:
            # Seams placed the shot's grid, so it is the goal's that gives way.
            goal_warp[:2, 2], warp[:2, 2] = -warp[:2, 2], 0
        across_zoom, down_zoom = np.array(layout.zoom) * (1 + step[8:10] + step[10:])
        layout = Layout(
            _warped(layout.shot, warp, middle),
            _warped(layout.goal, goal_warp, middle),
            (across_zoom, down_zoom),
        )
    return layout


def _warped(grid: Grid, warp: Array, about: Array) -> Grid:
    return Grid(grid.matrix @ affine(1, *about) @ warp @ affine(1, *-about), grid.rows, grid.cols)
