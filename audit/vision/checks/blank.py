"""Tell which piece of a picture puzzle is the blank."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from audit.puzzle.board import Size
from audit.vision.cells.grid import Grid
from audit.vision.cells.scene import Scene
from audit.vision.picture_limits import BLANKS
from audit.vision.pixels import Array
from audit.vision.tiles.pairing import Pairing, roughness

SAMPLES = 36  # along a cell's side
FACE = 0.9  # of a cell's side


@dataclass(frozen=True, slots=True)
class Holes:
    """The goal's cells that look like the blank. A whole picture has none."""

    plain: frozenset[int]
    cut_out: frozenset[int]  # the picture stops short at their sides
    foreign: frozenset[int]  # plain in a colour that the picture lacks, or that lies round the board

    @classmethod
    def of(cls, goal: Scene, grid: Grid) -> "Holes":
        faces = _without_borders(goal.sample(grid, np.full(2, FACE), SAMPLES))
        rough = roughness(faces)
        plain = rough < BLANKS.plain
        cells = faces.reshape(grid.rows, grid.cols, *faces.shape[1:])
        breaks = _breaks(cells, 0.5)
        colours = faces.mean(axis=(1, 2))
        # A drawing's plain ground breaks off too, wherever a figure comes near. It shows in several cells.
        spots = faces[:, ::3, ::3].reshape(-1, 3)
        alike = (np.abs(colours[:, None] - spots).max(axis=2) < BLANKS.break_off).sum(axis=1)
        unique = alike < 2 * len(spots) / len(faces)
        cut_out = plain & unique & (breaks > BLANKS.break_off)
        if not plain.any():
            # A logo or the page's wallpaper: the picture breaks off all along its sides, and nowhere else.
            cut_out = _breaks(cells, 0.2) > BLANKS.stands_out * np.sort(breaks)[-2] + BLANKS.break_off
        plain &= rough < 3 * rough.min() + BLANKS.plainest
        ring = np.concatenate([_along(goal, grid, -depth)[0] for depth in BLANKS.frames]).reshape(-1, 3)
        is_framed = goal.holds(grid, BLANKS.frames[-1])  # a bare picture has nothing round it
        through = _runs_on(goal, grid) or (_has_colours_of(ring, faces, grid.size) if is_framed else [])
        if through:
            cut_out = np.isin(np.arange(len(faces)), through)
        round_it = (np.abs(colours[:, None] - ring).max(axis=2) < BLANKS.break_off / 3).mean(axis=1)
        foreign = plain & (unique | (round_it > BLANKS.round_it)) | (cut_out & bool(through))
        return cls(*(frozenset(np.flatnonzero(cells).tolist()) for cells in (plain, cut_out, foreign)))


def _has_colours_of(ring: Array, faces: Array, size: Size) -> list[int]:
    """The one corner, if there is one, that is painted in the colours that lie round the board."""
    spots = faces[:, ::3, ::3].reshape(len(faces), -1, 3)
    unlike = np.mean(KDTree(np.unique(ring, axis=0)).query(spots, p=np.inf)[0], axis=1)
    best, second = np.argsort(unlike)[:2].tolist()
    stands_out = (
        unlike[best] < BLANKS.break_off / 2
        and unlike[second] > BLANKS.stands_out * unlike[best] + BLANKS.plain
    )
    # One speck round the board would vouch for a plain cell.
    return [best] if stands_out and best in size.corners and roughness(faces)[best] > BLANKS.plain else []


def _runs_on(scene: Scene, grid: Grid) -> list[int]:
    """The one corner, if there is one, that continues what lies round the board."""
    for depth in (depth for depth in BLANKS.frames if scene.holds(grid, 3 * depth)):
        (inside, cells), (outside, _), (beyond, _) = (_along(scene, grid, depth * way) for way in (1, -1, -3))
        steps, usual = (np.median(np.abs(each - outside).max(axis=2), axis=1) for each in (inside, beyond))
        breaks = steps / (np.median(usual) + BLANKS.plain)
        of_corner = {cell: breaks[cells == cell].max() for cell in grid.size.corners}
        best = min(of_corner, key=of_corner.__getitem__)
        others = min(breaks[cells == cell].max() for cell in set(cells.tolist()) - {best})
        if of_corner[best] < BLANKS.stands_out and others > BLANKS.stands_out * max(of_corner[best], 0.5):
            return [best]
    return []


def _along(scene: Scene, grid: Grid, depth: float) -> tuple[Array, Array]:
    """The colours at this depth inside each cell's sides on the board's edge, and the cells they are in."""
    cells = np.arange(len(grid.places)).reshape(grid.rows, grid.cols)
    sides = cells[0], cells[-1], cells[:, 0], cells[:, -1]
    outward = np.repeat([(0, -1), (0, 1), (-1, 0), (1, 0)], [*map(len, sides)], axis=0)
    owners, along = np.concatenate(sides), np.linspace(-0.4, 0.4, SAMPLES // 3)[:, None]
    middles = np.array(grid.places)[owners] + (0.5 - depth) * outward
    return scene.colours_at(grid.at(middles[:, None] + along * outward[:, None, ::-1])), owners


def _without_borders(faces: Array) -> Array:
    """Remove the rims that have one colour in every cell but the blank."""
    rim = 1
    for turn in range(4):
        rows = np.rot90(faces, turn, (1, 2))[:, : SAMPLES // 6, SAMPLES // 6 : -SAMPLES // 6]
        off = np.abs(rows - np.median(rows, axis=(0, 2), keepdims=True)).mean(axis=(2, 3))
        rim = max([rim, *np.flatnonzero(np.sort(off, axis=0)[-2] < BLANKS.break_off / 3) + 2])
    return faces[:, rim + 1 : -rim - 1, rim + 1 : -rim - 1]


def _breaks(faces: Array, share: float) -> Array:
    """For each cell, how far all but `share` of its rim differs from the most similar neighbour's."""
    across = np.quantile(np.abs(faces[:, :-1, :, -1] - faces[:, 1:, :, 0]).max(axis=3), share, axis=2)
    down = np.quantile(np.abs(faces[:-1, :, -1] - faces[1:, :, 0]).max(axis=3), share, axis=2)
    across = np.pad(across, ((0, 0), (1, 1)), constant_values=np.inf)
    down = np.pad(down, ((1, 1), (0, 0)), constant_values=np.inf)
    return np.asarray(np.min([across[:, 1:], across[:, :-1], down[1:], down[:-1]], axis=0).ravel())


def blank_home(pairings: Iterable[Pairing], holes: Holes, size: Size) -> int | None:
    """The goal's cell for the blank: the piece that the shots lack, or else the hole in its picture."""
    deals = list({p.pieces: p for p in pairings if p.whole and p.shuffled}.values())
    corners = set(size.corners)
    lacking = Counter(p.pieces[cell] for p in deals for cell in p.strays if cell not in p.twins)
    piece, count = lacking.most_common(1)[0] if lacking else (-1, 0)
    if count and (piece in holes.cut_out or count > max(len(deals) / 2, 1)):
        return piece
    if len(holes.cut_out) == 1 and (holes.cut_out <= holes.plain or not count):
        return min(holes.cut_out)
    if count == len(deals) == 1:
        # A covered tile is lacking too, so one shot alone must leave no other cell to be the blank.
        (deal,) = deals
        rivals = set(deal.plain) - set(deal.strays)
        is_plain = deal.strays[0] in deal.plain
        if is_plain and piece in (0, size.cells - 1):
            return piece
        if piece in corners:
            return piece if not {deal.pieces[cell] for cell in rivals} & corners else None
        return piece if is_plain and not rivals else None
    return None


def likely_blank_home(pairings: Iterable[Pairing], holes: Holes, size: Size) -> int | None:
    """Guess a blank that is drawn as a piece: the one that always stays in its corner, or the plain one."""
    deals = list({p.pieces: p for p in pairings if p.whole and p.shuffled}.values())
    if len(deals) == 1 and any(cell not in deals[0].twins for cell in deals[0].strays):
        return None  # a piece is lacking, and one shot cannot tell whether it is the blank
    corners = set(size.corners)
    shuffled = [p for p in deals if p.well_shuffled]
    kept = {cell for cell in corners if all(p.pieces[cell] == cell for p in shuffled)}
    if len(shuffled) >= BLANKS.deals_in_a_row and len(kept) == 1:
        return min(kept)
    plain = (holes.cut_out or holes.plain) & corners
    return min(plain) if len(plain) == 1 else None


@dataclass(frozen=True, slots=True)
class Blank:
    piece: int
    is_guess: bool = False


def blank_piece(pairings: Iterable[Pairing], holes: Holes, size: Size) -> Blank | None:
    """Find the blank with no goal image. `holes` are of one deal, and `pairings` match others to it."""
    deals = list({p.pieces: p for p in pairings if p.whole and p.shuffled}.values())
    # What shows through a blank is different wherever it lies, so the piece that it seems to be is lacking.
    lacking = Counter(p.pieces[cell] for p in deals for cell in p.strays if cell not in p.twins)
    never_seen_again = {piece for piece, count in lacking.items() if count > len(deals) / 2}
    for sure in holes.foreign, never_seen_again, holes.foreign & holes.cut_out:
        if len(sure) == 1:
            return Blank(min(sure))
    shuffled = [p for p in deals if p.well_shuffled]
    kept = {cell for cell in size.corners if all(p.pieces[cell] == cell for p in shuffled)}
    for likely in kept if len(shuffled) >= BLANKS.deals_in_a_row - 1 else (), holes.plain:
        if len(likely) == 1:
            return Blank(min(likely), is_guess=True)
    return None
