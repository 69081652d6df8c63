"""Find the blank of a picture puzzle, and turn a pairing into a board or a doubt that says why not."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from audit.messages import Message
from audit.puzzle.board import Board, Size
from audit.readings.values import Doubt
from audit.vision.cells.grid import Grid
from audit.vision.cells.scene import Scene
from audit.vision.pixels import Array
from audit.vision.tiles.pairing import Pairing, roughness

SAMPLES = 36  # along a cell's side
FACE = 0.9  # of a cell's side
PLAIN = 3.0  # grey levels of roughness
PLAINEST = 0.8  # and what is left of that in a colour that is quite even
BREAK = 18.0  # grey levels between two cells' rims, where a picture does not run on
STANDS_OUT = 2.0  # a patterned hole's break with its neighbours, over that of any piece but those
DEALS_IN_A_ROW = 3  # shuffled boards that leave one piece at home, by a chance of 1 in 80 or less

NO_BLANK = Message(
    "picture-no-blank",
    "no cell can be told to be the blank: point at it on the page of serve, "
    "or paint its piece a plain colour in the goal image",
)


@dataclass(frozen=True, slots=True)
class Holes:
    """The goal's cells that look like the blank. A whole picture has none."""

    plain: frozenset[int]
    cut_out: frozenset[int]  # the picture stops short at their sides

    @classmethod
    def of(cls, goal: Scene, grid: Grid) -> "Holes":
        faces = _without_borders(goal.sample(grid, np.full(2, FACE), SAMPLES))
        rough = roughness(faces)
        plain = rough < PLAIN
        cells = faces.reshape(grid.rows, grid.cols, *faces.shape[1:])
        breaks = _breaks(cells, 0.5)
        colours = faces.mean(axis=(1, 2))
        # A drawing's plain ground breaks off too, wherever a figure comes near. It shows in several cells.
        spots = faces[:, ::3, ::3].reshape(-1, 3)
        unique = (np.abs(colours[:, None] - spots).max(axis=2) < BREAK).sum(axis=1) < 2 * len(spots) / len(
            faces
        )
        cut_out = plain & unique & (breaks > BREAK)
        if not plain.any():
            # A logo or the page's wallpaper: the picture breaks off all along its sides, and nowhere else.
            cut_out = _breaks(cells, 0.2) > STANDS_OUT * np.sort(breaks)[-2] + BREAK
        plain &= rough < 3 * rough.min() + PLAINEST
        return cls(frozenset(np.flatnonzero(plain).tolist()), frozenset(np.flatnonzero(cut_out).tolist()))


def _without_borders(faces: Array) -> Array:
    """Without the rims that have one colour in every cell but the blank."""
    rim = 1
    for turn in range(4):
        rows = np.rot90(faces, turn, (1, 2))[:, : SAMPLES // 6, SAMPLES // 6 : -SAMPLES // 6]
        off = np.abs(rows - np.median(rows, axis=(0, 2), keepdims=True)).mean(axis=(2, 3))
        rim = max([rim, *np.flatnonzero(np.sort(off, axis=0)[-2] < BREAK / 3) + 2])
    return faces[:, rim + 1 : -rim - 1, rim + 1 : -rim - 1]


def _breaks(faces: Array, share: float) -> Array:
    """For each cell, how far all but `share` of its rim differs from the likest neighbour's."""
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
    """Where the blank is drawn as a piece: the one that every deal leaves in its corner, or the plain one."""
    deals = list({p.pieces: p for p in pairings if p.whole and p.shuffled}.values())
    if len(deals) == 1 and any(cell not in deals[0].twins for cell in deals[0].strays):
        return None  # a piece is lacking, and one shot cannot tell whether it is the blank
    corners = set(size.corners)
    shuffled = [p for p in deals if p.well_shuffled]
    kept = {cell for cell in corners if all(p.pieces[cell] == cell for p in shuffled)}
    if len(shuffled) >= DEALS_IN_A_ROW and len(kept) == 1:
        return min(kept)
    plain = (holes.cut_out or holes.plain) & corners
    return min(plain) if len(plain) == 1 else None


def board_of(pairing: Pairing, goal: Board | None) -> Board | Doubt:
    size = pairing.layout.goal.size
    blank = pairing.pieces.index(goal.blank) if goal else None
    reason, cells = _fault(pairing, blank)
    if goal is None:
        return Doubt(reason or NO_BLANK, (("?",) * size.cols,) * size.rows, cells)
    tiles = tuple(goal.tiles[piece] for piece in pairing.pieces)
    if reason is None:
        return Board(size, tiles)
    marks = list(map(str, tiles))
    for cell in cells:
        marks[cell] = "?" if cell in pairing.strays else marks[cell] + "?"
    rows = (tuple(marks[start : start + size.cols]) for start in range(0, size.cells, size.cols))
    return Doubt(reason, tuple(rows), cells)


def _fault(pairing: Pairing, blank: int | None) -> tuple[Message | None, tuple[int, ...]]:
    """What keeps the tiles from being known, and the cells to look at.

    The blank may look like anything: once every tile is matched, only one cell is left for it.
    """
    size, twins = pairing.layout.goal.size, pairing.twins
    strays: Sequence[int] = [cell for cell in pairing.strays if cell != blank and cell not in twins]
    cells = tuple(sorted({*twins, *pairing.strays}))
    has_blank = len(pairing.plain) == 2 if blank is None else blank in cells
    if len(cells) == 2 and set(cells) <= set(pairing.plain) and has_blank:
        two_blanks = Message(
            "picture-two-blanks",
            "{places} are both empty: the game has two blanks, or a tile that looks like the blank",
            places=size.places(cells),
        )
        return two_blanks, cells
    if len(strays) > (blank is None):
        places = size.places(pairing.strays)
        return Message("picture-no-piece", "no piece of the goal fits {places}", places=places), cells
    if twins:
        alike = Message(
            "picture-alike", "the tiles at {places} look too alike to tell apart", places=size.places(twins)
        )
        return alike, cells
    return None, ()
