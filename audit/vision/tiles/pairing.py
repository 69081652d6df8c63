"""Which piece of the goal each cell of a board shows: a one-to-one match, and how far it can be trusted."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from audit.vision.cells.scene import Layout, Scene
from audit.vision.picture_limits import MATCHING
from audit.vision.pixels import Array
from audit.vision.tiles.likeness import UNLIKE, Likeness, aligned, compare, compare_middles, in_tone

FEWEST_SAMPLES, MOST_SAMPLES = 12, 36  # along the face's side


@dataclass(frozen=True)
class Pairing:
    layout: Layout
    pieces: tuple[int, ...]  # by cell, the goal's cell that it suits best, each used once
    strays: tuple[int, ...]  # the cells that don't show that piece: the blank, or something amiss
    twins: tuple[int, ...]  # the cells that could as well be showing another piece
    plain: tuple[int, ...]  # the cells of one colour

    @classmethod
    def in_place(cls, layout: Layout) -> "Pairing":
        """The pairing of a board with itself."""
        return cls(layout, tuple(range(len(layout.goal.places))), (), (), ())

    @property
    def whole(self) -> bool:
        """Whether every cell but one shows a piece."""
        return len(self.strays) <= 1

    @property
    def doubts(self) -> int:
        """How many cells match no piece (strays) or match several (twins)."""
        return len({*self.strays, *self.twins})

    @cached_property
    def moves(self) -> set[tuple[int, ...]]:
        """The different ways in which tiles are surely out of place."""
        places, unsure = np.array(self.layout.goal.places), {*self.strays, *self.twins, *self.plain}
        moves = (places - places[list(self.pieces)]).tolist()
        return {tuple(move) for cell, move in enumerate(moves) if any(move) and cell not in unsure}

    @cached_property
    def shuffled(self) -> bool:
        unsure = {*self.strays, *self.twins}
        return any(piece != cell for cell, piece in enumerate(self.pieces) if cell not in unsure)

    @property
    def too_fine(self) -> bool:
        """Whether cells only ever moved by two or more, in blocks which are then the real tiles."""
        grid = self.layout.goal
        blocks = np.gcd.reduce([*self.moves, (grid.cols, grid.rows)])
        return bool(((blocks > 1) & (blocks < (grid.cols, grid.rows))).any())

    @property
    def well_shuffled(self) -> bool:
        return len(self.moves) >= MATCHING.well_shuffled


def pair(shot: Scene, goal: Scene, layout: Layout, fixed_goal: bool = True) -> Pairing | None:
    """Pair a layout's cells with the goal's pieces. Return None if the shot has no such board there."""
    rough = compare_middles(shot, goal, layout)
    chosen = rough.assigned
    everyone = np.arange(len(chosen))
    fitting = np.flatnonzero(rough.alike[everyone, chosen] | (rough.correlation[everyone, chosen] > 0.8))
    patterned = fitting[rough.correlation[fitting, chosen[fitting]] > 0.5]
    if len(fitting) < MATCHING.fewest_fitting * len(chosen) or len(patterned) < 2:
        return None
    layout = aligned(shot, goal, layout, patterned, chosen[patterned], fixed_goal)
    if not layout.is_sound:
        return None
    return _by_faces(shot, goal, layout, chosen, fitting, patterned)


def _by_faces(
    shot: Scene, goal: Scene, layout: Layout, chosen: Array, fitting: Array, patterned: Array
) -> Pairing:
    """Compare closely. `chosen` is a first pairing, which the `fitting` cells seemed to bear out."""
    pitch = min(np.hypot(*grid.steps.T).min() for grid in (layout.shot, layout.goal))
    side = int(np.clip(MATCHING.face * pitch / MATCHING.pixels_a_sample, FEWEST_SAMPLES, MOST_SAMPLES))
    window = np.minimum(MATCHING.face, MATCHING.face / np.array(layout.zoom))
    faces, pieces = (
        shot.sample(layout.shot, window * layout.zoom, side),
        goal.sample(layout.goal, window, side),
    )
    pieces = in_tone(pieces, chosen[patterned], faces[patterned])
    # A tile in its place may be the goal's very pixels, and says little of what moving one changes.
    moved = fitting[chosen[fitting] != fitting]
    typical = moved if len(moved) > 3 else fitting
    residuals = faces[typical] - pieces[chosen[typical]]
    weights = _weights(residuals, pieces[chosen[typical]])
    likeness = compare(_with_margin(faces), pieces, weights)
    likeness.alike[~shot.shows(layout.shot, MATCHING.face / 3)] = False
    chosen = likeness.assigned
    apart = compare(_with_margin(pieces), pieces, weights)
    # Shading that varies over the board could make one plain tile pass for another.
    shading = np.sqrt((np.average(residuals, (1, 2), weights) ** 2).mean(axis=1))
    usual = float(np.median(likeness.difference[typical].min(axis=1)))
    strays, twins = _doubts(likeness, chosen, apart, usual, float(np.quantile(shading, 0.75)))
    plain = np.flatnonzero(roughness(faces) < 2 * MATCHING.noise)
    return Pairing(layout, tuple(chosen.tolist()), strays, twins, tuple(plain.tolist()))


def roughness(faces: Array) -> Array:
    """For each face, the grey levels by which it departs from an evenly shaded colour."""
    x, y = (each.ravel() for each in np.meshgrid(*2 * [np.linspace(-1, 1, faces.shape[1])]))
    shades = np.linalg.qr(np.column_stack([np.ones_like(x), x, y]))[0]
    flat = faces.reshape(len(faces), -1, 3)
    return np.asarray(np.sqrt(((flat - shades @ (shades.T @ flat)) ** 2).mean(axis=(1, 2))))


def _with_margin(faces: Array) -> Array:
    return np.pad(faces, ((0, 0), (1, 1), (1, 1), (0, 0)), "edge")


def _weights(residuals: Array, pieces: Array) -> Array:
    """How much each spot of a face counts: little where the game draws a border or a number over it."""
    # Some difference is to be expected along a piece's own edges.
    slopes = sum(each**2 for each in np.gradient(pieces, axis=(1, 2)))
    squares = (residuals**2 - MATCHING.edge_play**2 * slopes).mean(axis=3).clip(0)
    usual = np.quantile([cv2.dilate(each, np.ones((3, 3))) for each in squares], MATCHING.decorated, axis=0)
    return np.asarray(1 / (1 + (usual / (2 * np.quantile(usual, 0.3) + 4 * MATCHING.noise**2)) ** 2))


def _doubts(
    likeness: Likeness, chosen: Array, among: Likeness, usual: float, shading: float
) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """Find the cells that match no piece, and those that match several. `among` compares the pieces."""
    others = ~np.eye(len(chosen), dtype=bool)
    # From here on, column k stands for the piece that cell k was given.
    difference = likeness.difference[:, chosen]
    apart, pattern = (
        np.minimum(each, each.T)[np.ix_(chosen, chosen)] for each in (among.difference, among.pattern)
    )
    own = difference.diagonal()[:, None]
    most = np.maximum(
        MATCHING.usual_fit * usual + MATCHING.noise,
        MATCHING.close_fit * apart.min(1, where=others, initial=UNLIKE),
    )
    fits = likeness.alike[:, chosen].diagonal() & (own[:, 0] < most)
    rival_piece = difference**2 - own**2 < MATCHING.clear_lead * apart**2
    rival_piece |= apart < np.maximum(0.7 * own, np.minimum(own / MATCHING.close_fit, MATCHING.faint))
    rival_piece |= (apart < MATCHING.noise + 2 * shading) & (pattern < MATCHING.faintest + shading / 2)
    # A stray that suits a piece as well as its cell does: a plain blank beside a plain tile, or a tile twice.
    rival_cell = ~fits & (1.5 * own + MATCHING.noise + 2 * shading > difference.T)
    rivals = (rival_piece | rival_cell) & fits[:, None] & others
    twins = rivals.any(axis=1) | rivals.any(axis=0)
    return tuple(np.flatnonzero(~fits).tolist()), tuple(np.flatnonzero(twins).tolist())
