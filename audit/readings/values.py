"""What a reader says of one board: why it is in doubt, and how it was read."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from audit.messages import AuditError, Message
from audit.puzzle.board import Board, Size, grid_text

Crop = tuple[int, int, int, int]  # left, top, width, height
Point = tuple[float, float]
Quad = tuple[Point, Point, Point, Point]  # a cell's corners, clockwise from its top left
# Each tile's label, by its number from 1, where the tiles do not show those numbers: ("A", "B", ...).
Labels = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Doubt:
    """Why no board can be trusted. With a best reading it is a misread; with none, unreadable."""

    # A plain clause with no file name, capital or full stop: "row 2, column 3 is 6 or 9".
    reason: Message
    # The best reading, row by row: "7" a sound tile, "0" the blank, "6?" doubtful, "?" unread.
    best: tuple[tuple[str, ...], ...] = ()
    # The cells to look at, counted from 0 in reading order.
    cells: tuple[int, ...] = ()
    # The tiles are shuffled and every cell holds one, so only the blank is lacking.
    has_no_blank: bool = False

    @property
    def size(self) -> Size | None:
        """The size of the best reading, if it is a whole rectangle."""
        if len({len(row) for row in self.best}) != 1:
            return None
        try:
            return Size(len(self.best), len(self.best[0]))
        except AuditError:
            return None

    def marked(self) -> "Doubt":
        """A copy whose suspect cells are marked `?`, so that it cannot be read back as a sound board."""
        tokens = [token for row in self.best for token in row]
        unfolded = len(self.best) == 1 and round(len(tokens) ** 0.5) ** 2 != len(tokens)
        if any(token.endswith("?") for token in tokens) or len(set(tokens)) < len(tokens) or unfolded:
            return self
        if self.size is None and len(self.best) > 1:
            return self
        suspects, cell = set(self.cells or range(len(tokens))), iter(range(len(tokens)))
        best = tuple(tuple(token + "?" * (next(cell) in suspects) for token in row) for row in self.best)
        return replace(self, best=best)

    def __str__(self) -> str:
        return grid_text(self.best)


def in_doubt(board: Board, reason: Message) -> Doubt:
    """Turn a sound board that must not be judged into a doubt."""
    return Doubt(reason, board.labels, tuple(range(board.size.cells)))


class Guess(StrEnum):
    """What a reader took for granted. The analysis asks about it where the conclusion rests on it."""

    DEAL = "deal"  # the game dealt the board, whatever its label says
    BY_HAND = "by-hand"  # the person who typed it made no slip
    RETYPED = "retyped"  # nor did the person who edited it in trials.csv
    NUMBERING = "numbering"  # 0 is the blank
    HIGHEST = "highest"  # with no 0 and no mark, the highest number is the blank
    SQUARE = "square"  # a board with no row breaks is square
    ROWS_FIRST = "rows-first"  # a size such as 4x3 gives the rows first
    PAIRED = "paired"  # the board that comes with it is its goal, and no deal
    UNPAIRED = "unpaired"  # it is one of two boards with no labels, and both are deals
    PICTURE = "picture"  # an image shows the finished picture, as its name suggests
    ASSEMBLED = "assembled"  # the pieces belong together as their edges suggest
    BLANK = "blank"  # of a picture that shows every piece, the piece in this corner is the blank


SHAPE_GUESSES = frozenset({Guess.SQUARE, Guess.ROWS_FIRST})
PICTURE_GUESSES = frozenset({Guess.PICTURE, Guess.ASSEMBLED, Guess.BLANK})


@dataclass(frozen=True, slots=True)
class OwnWorking:
    """A person's own count and verdict, as they recorded them."""

    inversions: int | None = None
    blank_row: int | None = None
    solvable: bool | None = None


@dataclass(frozen=True, slots=True)
class Detail:
    """How a reading came about."""

    read_by: str = "typed"
    label: str = ""  # its column, its key or the words beside it; in a recording, how it appeared
    guesses: frozenset[Guess] = frozenset()
    passed_over: bool = False  # it is probably no deal
    note: str = ""
    as_shown: Labels = ()
    own_working: OwnWorking | None = None

    # Of an image:
    image: Path | None = None
    page: int = 0  # from 0
    frame: bytes = b""  # an encoded image that is no file of its own, such as a frame of a recording
    quads: tuple[Quad, ...] = ()
    inferred_goal: Board | None = None  # the goal that numbered a picture's pieces, if the blank is a guess
    picture: str = ""  # the id of a picture with no goal image; its goal has the id only while it is a guess

    # Of a row of trials.csv:
    input: str | None = None  # the file or folder that it first came from
    working: tuple[int, int] | None = None  # the recorded inversions and blank row, which reveal an edit

    # What a person decided:
    key: str = ""  # names a board of a file in the folder's corrections
    first_reading: str = ""  # what the reader had made of it before the correction
    confirmed: bool = False  # they looked twice
    exact: bool = False  # they said that a program printed it
    set_aside: bool = False  # it is no trial, or no goal
    ignored: bool = False  # it is set aside by an answer to a question
    recast: bool = False  # they made this goal a trial, or this trial a goal
    before_trials: bool = False  # they decided it while there was no trial

    @property
    def is_trial(self) -> bool:
        return not (self.set_aside or self.passed_over)

    def rests_on(self, *guesses: Guess) -> bool:
        return not (self.confirmed or self.guesses.isdisjoint(guesses))


TYPED = Detail()


@dataclass(frozen=True, slots=True)
class Picture:
    """What is known of a game's picture when there is no goal image."""

    pieces: str  # an id shared by all the boards whose pieces are numbered alike
    goal: Board  # in that numbering
    png: bytes  # the pieces in the goal's order
    is_shown: bool  # the game showed it whole; or else it was put together by its edges
    blank_is_guess: bool


@dataclass(frozen=True, slots=True)
class ImageReading:
    """What one image shows."""

    result: Board | Doubt
    read_by: str = "ocr"
    # Where each cell lies, in reading order, in the pixels of the image as `load_image` returns it.
    quads: tuple[Quad, ...] = ()
    as_shown: Labels = ()
    inferred_goal: Board | None = None  # as in `Detail`
    picture: Picture | None = None
    is_uncut: bool = False  # it looks like a picture puzzle, but its pieces are not known
    goal_image: int | None = None  # which of the goal images its pieces were matched to

    @property
    def detail(self) -> Detail:
        guesses = frozenset([Guess.BLANK] if self.inferred_goal else [])
        return Detail(
            self.read_by,
            guesses=guesses,
            quads=self.quads,
            as_shown=self.as_shown,
            inferred_goal=self.inferred_goal,
        )


def renamed(result: Board | Doubt, numbers: Mapping[int, int]) -> Board | Doubt:
    """A reading with each of its tiles given another number."""
    if isinstance(result, Board):
        return Board(result.size, tuple(numbers[tile] for tile in result.tiles))
    words = {f"{old}{mark}": f"{new}{mark}" for old, new in numbers.items() for mark in ("", "?")}
    return replace(result, best=tuple(tuple(words.get(word, word) for word in row) for row in result.best))
