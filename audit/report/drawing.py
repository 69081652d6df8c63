"""A board in plain text."""

from collections.abc import Sequence

from audit.messages.columns import padded, width
from audit.puzzle.board import BLANK, Board
from audit.readings.values import Doubt


def tile_label(tile: int, as_shown: Sequence[str] = ()) -> str:
    """What a person sees on a tile. `as_shown` holds the labels of tiles 1, 2, ... where those differ."""
    if tile == BLANK:
        return ""
    return as_shown[tile - 1] if tile <= len(as_shown) else str(tile)


def labels(result: Board | Doubt, as_shown: Sequence[str] = ()) -> list[list[str]]:
    """Each cell as it is shown, with nothing for the blank."""
    if isinstance(result, Board):
        return [[tile_label(tile, as_shown) for tile in row] for row in result.grid]
    return [[_doubtful_label(word, as_shown) for word in row] for row in result.best]


def _doubtful_label(word: str, as_shown: Sequence[str]) -> str:
    """A best reading holds the tiles' numbers, with a question mark on each that is in doubt."""
    if word == str(BLANK):
        return ""
    label = {str(tile): label for tile, label in enumerate(as_shown, start=1)}.get(word.rstrip("?"))
    return word if label is None else label + "?" * word.endswith("?")


def drawn(result: Board | Doubt, as_shown: Sequence[str] = ()) -> list[str]:
    rows = labels(result, as_shown)
    columns = max((width(label) for row in rows for label in row), default=1)
    return ["  ".join(padded(label or "_", columns, right=True) for label in row) for row in rows]
