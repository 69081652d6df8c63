"""Turn pairings into boards, or into doubts that say why not."""

from collections import Counter
from collections.abc import Sequence

from audit.phrases import listed
from audit.puzzle.board import BLANK, Board, Size
from audit.readings.values import Doubt
from audit.vision.picture.pairing import Pairing

PROVING_MOVES = 3  # tiles out of place in so many ways prove the grid, whatever the blank looks like
PLACES_NAMED = 3


def blank_home(pairings: Sequence[Pairing], holes: Sequence[int]) -> int | None:
    """The goal's cell for the blank: the hole in its picture, or else the piece that the shots lack."""
    whole = [pairing for pairing in pairings if pairing.whole]
    lacking = [(p, cell) for p in whole for cell in p.strays if _could_be_blank(p, cell)]
    if not lacking:
        return holes[0] if len(holes) == 1 else None
    home, shots = Counter(pairing.pieces[cell] for pairing, cell in lacking).most_common(1)[0]
    if home in holes or 1 < shots == len(whole):
        return home
    if holes:
        return holes[0] if len(holes) == 1 and len(lacking) < len(whole) else None
    # A covered tile is lacking too, so one shot alone must show the only plain cell, or lack a corner.
    in_corner = home in pairings[0].layout.goal.corners
    only_plain = any(pairing.plain == (cell,) for pairing, cell in lacking if pairing.pieces[cell] == home)
    return home if shots > 1 or in_corner or only_plain else None


def goal_board(size: Size, home: int) -> Board:
    """Tiles are numbered in the goal's reading order, skipping the blank."""
    return Board(size, (*range(1, home + 1), BLANK, *range(home + 1, size.cells)))


def decide(pairing: Pairing, home: int | None) -> Board | Doubt:
    size = pairing.layout.shot.size
    if home is None:
        reason, cells = _fault(pairing) or ("no cell can be told to be the blank", ())
        return Doubt(reason, (("?",) * size.cols,) * size.rows, cells)
    numbers = goal_board(size, home).tiles
    tiles = [numbers[piece] for piece in pairing.pieces]
    fault = _fault(pairing) or _blank_fault(pairing, tiles.index(BLANK))
    if fault is None:
        return Board(size, tuple(tiles))
    reason, cells = fault
    marks = list(map(str, tiles))
    for cell in cells:
        marks[cell] = "?" if cell in pairing.strays else marks[cell] + "?"
    rows = (tuple(marks[start : start + size.cols]) for start in range(0, size.cells, size.cols))
    return Doubt(reason, tuple(rows), cells)


def _fault(pairing: Pairing) -> tuple[str, tuple[int, ...]] | None:
    """What keeps the tiles from being known, and the cells to look at."""
    size, strays, twins = pairing.layout.shot.size, pairing.strays, pairing.twins
    cells = tuple(sorted({*twins, *strays}))
    if twins and (pairing.whole or set(twins) & set(strays)):
        return f"the picture is too alike to tell the tiles apart at {_places(size, twins)}", cells
    if not pairing.whole:
        cause = "a tile may be covered, cut off or in mid-slide"
        return f"no piece of the goal fits {_places(size, strays)}: {cause}", cells
    return None


def _blank_fault(pairing: Pairing, blank: int) -> tuple[str, tuple[int, ...]] | None:
    size = pairing.layout.shot.size
    for stray in pairing.strays:
        if stray != blank:
            reason = (
                f"no piece of the goal fits {size.place(stray)}, and the blank should be {size.place(blank)}"
            )
            return f"{reason}: a tile may be covered, or another piece left out", (stray, blank)
        if not _could_be_blank(pairing, blank):
            return f"{size.place(blank)} is neither a piece of the goal nor plainly the blank", (blank,)
    return None


def _could_be_blank(pairing: Pairing, cell: int) -> bool:
    """A patterned cell may be the page showing through, but not when the goal's blank is plain."""
    if cell in pairing.plain:
        return True
    return len(pairing.moves) >= PROVING_MOVES and pairing.pieces[cell] not in pairing.plain_pieces


def _places(size: Size, cells: Sequence[int]) -> str:
    return listed((f"({size.place(cell)})" for cell in cells), most=PLACES_NAMED)
