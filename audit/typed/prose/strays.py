"""Lines of prose with no sound board. Each is a title or a statistic, or else a board that went wrong.

Which it is depends on the habits of the whole text, so all are settled at its end.
"""

import re
from dataclasses import dataclass
from itertools import groupby

from audit.messages import Message
from audit.puzzle.board import Board
from audit.readings.found import Reading
from audit.readings.values import Doubt
from audit.typed.ledger import TITLES, Entry, Ledger
from audit.typed.prose.grouping import Piece
from audit.typed.prose.items import Words
from audit.typed.tiles.assemble import not_a_board
from audit.typed.tiles.labels import KEYWORDS, LOG_PREFIX, MOVE_LIST, SIZE, TOTAL, Meaning, pattern_of
from audit.typed.tiles.tokens import distinct_tiles, is_square

_SEED = re.compile(rf"{SIZE}\w*#\w+")
_NO_BOARD_WAS_MEANT = re.compile(
    rf":$|{SIZE}|{LOG_PREFIX}|^\W*$|^\d+\D{{1,3}}$|[^\W\d][\s:=#]*\d|\d ?[a-z]{{2}}|(?i:solv[ae])"
)
_TATHAM_SEED = Message(
    "typed-seed",
    "this is a random seed of Simon Tatham's Fifteen, which only that game can deal: "
    "copy the game ID from its 'Specific' menu instead",
)


def is_stray(piece: Piece, reading: Reading, said: Meaning, heading: Meaning) -> bool:
    """Whether tiles are too unlike a board to be flagged as one for their own sake."""
    tokens, strip = piece.tokens, piece.first.strip
    cells, words = len(tokens), strip.label + strip.note
    if isinstance(reading.result, Board) and max(reading.result.tiles) <= 2 * cells:
        return said is Meaning.MOVES and cells < 9
    under_moves = heading is Meaning.MOVES and len(piece.lines) == 1
    if said is Meaning.MOVES or under_moves or MOVE_LIST.fullmatch("".join(tokens)):
        return True
    if strip.compact and len(piece.lines) == 1:
        return cells < 8 or (said is Meaning.NONE and bool(re.search(r"\w", words)))
    if re.search(r"[^\W\d]", words) or not re.search(r"\d", piece.first.text):
        return said is not Meaning.BOARD and (cells < 6 or distinct_tiles(tokens) < 0.75 * cells)
    has_a_shape = (is_square(cells) or len(piece.lines) > 1) and all(len(token) < 4 for token in tokens)
    return distinct_tiles(tokens) < 0.7 * cells and not has_a_shape


@dataclass(slots=True)
class _Stray:
    line: int
    text: str
    under: str | None  # the label of the line above, if that is a board on one line
    piece: Piece | None = None
    entry: Entry | None = None  # what it is flagged as, if it holds tiles


class Strays:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._strays: list[_Stray] = []
        self._comments: list[Words] = []
        self._under: str | None = None
        self._labels: set[str] = set()  # the patterns of sound boards' labels
        self._one_line_boards = 0
        self._last_board = 0  # its line
        self._compact = False

    def saw_board(self, piece: Piece, result: Board | Doubt) -> None:
        strip = piece.first.strip
        self._under = strip.label if len(piece.parts) == 1 else None
        self._one_line_boards += len(piece.parts) == 1
        self._last_board = piece.first.line
        if isinstance(result, Board):
            self._labels.add(pattern_of(strip.label))
            self._compact |= strip.compact

    def add(self, words: Words) -> None:
        if not words.quiet:
            self._strays.append(_Stray(words.line, words.text, self._under))
        elif words.text:
            self._comments.append(words)
        self._under = self._under if words.quiet and words.text else None

    def add_piece(self, piece: Piece, entry: Entry) -> None:
        text = " / ".join(part.text for part in piece.parts)
        self._strays.append(_Stray(entry.line, text, self._under, piece, entry))
        self._under = None

    def settle(self) -> None:
        ledger = self._ledger
        after_boards = sum(stray.under is not None for stray in self._strays)
        follow_by_habit = after_boards >= 2 and 2 * after_boards > self._one_line_boards
        titled = False
        for stray in self._strays:
            if _SEED.search(stray.text[:500]):
                ledger.flag(stray.line, _TATHAM_SEED)
            elif stray.piece and stray.entry and self._is_like_the_boards(stray.piece):
                ledger.entries.append(stray.entry)
            elif self._took_a_boards_place(stray, follow_by_habit, titled):
                ledger.flag(stray.line, not_a_board(stray.text))
            elif not ledger.pass_over(stray.line, stray.text, "remark"):
                ledger.notices[TITLES].append(stray.line)
                titled = True
        # A grid may be commented out too, a row a line.
        rows = [words for words in self._comments if not ledger.pass_over(words.line, words.text, "comment")]
        for _, block in groupby(enumerate(rows), key=lambda pair: pair[1].line - pair[0]):
            comments = [comment for _, comment in block]
            ledger.pass_over(comments[0].line, " ".join(comment.text for comment in comments), "comment")

    def _is_like_the_boards(self, piece: Piece) -> bool:
        strip = piece.first.strip
        pattern = pattern_of(strip.label)
        if re.search(r"[^\W\d]", pattern) or (strip.compact and self._compact):
            return pattern in self._labels
        return strip.compact and not (self._labels or strip.note)

    def _took_a_boards_place(self, stray: _Stray, follow_by_habit: bool, titled: bool) -> bool:
        """Words directly under a one-line board do, if they begin as that line does."""
        text = stray.text[:500]
        if stray.under is None:
            return False
        if (pattern := pattern_of(stray.under)) and not re.search(
            rf"(?:{LOG_PREFIX})\S*$", stray.under.strip()
        ):
            heads_a_grid = text.endswith(":") and stray.line < self._last_board
            return pattern_of(text).startswith(pattern) and not heads_a_grid
        if pattern or follow_by_habit or (titled and text[0].isalpha() and not text[0].islower()):
            return False
        if text.isdecimal():  # a count often ends a solver's input
            return stray.line < self._last_board or self._compact
        return not (
            _NO_BOARD_WAS_MEANT.search(text)
            or KEYWORDS.search(text)
            or TOTAL.match(text)
            or MOVE_LIST.fullmatch(text)
        )
