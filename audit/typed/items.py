"""What a row turns out to be: tiles, words, or a goal."""

from dataclasses import dataclass

from audit.puzzle.board import Size
from audit.readings.values import TYPED, Detail, StatedGoal
from audit.typed.rows import End, Fault, Repeat
from audit.typed.strips import Strip


@dataclass(slots=True)
class Tiles:
    place: str
    strip: Strip
    size: Size | None = None  # as stated beside it
    detail: Detail = TYPED
    opens: bool = False  # a board starts here
    closes: bool = False  # and nothing below belongs to it
    literal: bool = False  # written by an audit, so only 0 is the blank
    earlier_doubt: str = ""  # why an earlier audit called this board a misread


@dataclass(slots=True)
class Words:
    """A row with no tiles. A quiet one, which is empty or a comment, may stand inside a grid."""

    place: str
    text: str
    quiet: bool = False


Item = Tiles | Words | StatedGoal | Fault | Repeat | End
