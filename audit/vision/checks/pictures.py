"""Turn a pairing into a board, or into a doubt that says why not."""

from collections.abc import Sequence

from audit.messages import Message
from audit.puzzle.board import Board
from audit.readings.values import Doubt
from audit.vision.tiles.pairing import Pairing

NO_BLANK = Message(
    "picture-no-blank",
    "no cell can be told to be the blank: point at it on the page of serve, "
    "or paint its piece a plain colour in the goal image",
)


def board_of(pairing: Pairing, goal: Board | None, no_blank: Message = NO_BLANK) -> Board | Doubt:
    size = pairing.layout.goal.size
    blank = pairing.pieces.index(goal.blank) if goal else None
    reason, cells = _fault(pairing, blank)
    if goal is None:
        return Doubt(reason or no_blank, (("?",) * size.cols,) * size.rows, cells)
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
