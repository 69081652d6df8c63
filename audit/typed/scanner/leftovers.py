"""Whatever is no sound board: a title or a statistic, or else a board that went wrong.

It is a misread if it is nearly a complete set, or if it stands where the other lines have a board.
That depends on the whole text, so all is settled at its end.
"""

import re
from collections import Counter
from dataclasses import replace
from math import isqrt

from audit.messages import Message
from audit.puzzle.board import Board, Size
from audit.readings.found import Reading
from audit.typed.boards import assemble, in_doubt, not_a_board
from audit.typed.labels import LOG_PREFIX, MOVE_LIST, TOTAL, Meaning, label_of, pattern_of
from audit.typed.ledger import TITLES, Entry, Ledger
from audit.typed.scanner.grids import Block
from audit.typed.scanner.lines import Line
from audit.typed.scanner.runs import Run
from audit.typed.scanner.sets import square_sets
from audit.typed.sizes import SIZE
from audit.typed.spelling import SHEET_ERROR, distinct_tiles, has_blank, is_square, numbered

_NEARLY = 0.7  # the share of a run's tokens that are a board's tiles, for it to be nearly a set
_SAMPLE = 40  # boards of one size, that show how the others are numbered
_SEED = re.compile(rf"{SIZE}\w*#\w+")
_TATHAM_SEED = Message(
    "typed-seed",
    "this is a random seed of Simon Tatham's Fifteen, which only that game can deal: "
    "copy the game ID from its 'Specific' menu instead",
)
_FROM_ZERO = Message(
    "typed-from-zero",
    "it has both a 0 and a blank, unlike the other boards: either 0 is a typo, or its tiles count from 0",
)


class Leftovers:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._unsound: list[tuple[Block, Entry, int]] = []  # each with the cells of the last sound board
        self._seconds: list[Entry] = []  # that follow another board on its line, under other words
        self._forms: set[tuple[str, bool]] = set()  # the sound boards' labels, and whether they are compact
        self._last: Entry | None = None
        self._cells = 0
        self._boards = 0

    def add(self, block: Block, entry: Entry, record: list[Entry]) -> None:
        """`record` holds all the entries of its line."""
        board, ledger, first = entry.board, self._ledger, block.first
        is_expected = first.cell.column.holds_boards
        others = [other for other in record if other is not entry and other.board]
        if not ((board and max(board.tiles) <= 2 * board.size.cells) or is_expected):
            # As many numbers as there were one-line boards are one for each, such as its moves.
            are_counts = (
                self._last and (self._last.lines, len(block.tiles)) == (1, self._boards) and self._boards > 2
            )
            self._unsound.append((block, entry, 0 if others or are_counts else self._cells))
        elif not board:
            ledger.add(entry)
        elif not is_expected and _is_a_number(block, entry, others):
            ledger.notices[TITLES] += [] if others else [entry.line]
        elif entry.meaning in (Meaning.MOVES, Meaning.REMARK) or (first.cell.column.name and not is_expected):
            ledger.pass_over(
                entry, "remark" if entry.meaning is Meaning.REMARK and entry.column is None else ""
            )
        else:
            ledger.add(entry)
            self._forms.add((pattern_of(entry.before), first.run.is_compact))
            self._last, self._cells, self._boards = entry, board.size.cells, self._boards + 1
            words = label_of(entry.before)
            if (
                entry is not record[0]
                and entry.meaning is Meaning.NONE
                and len(words) > 2
                and words != label_of(record[0].before)
                and entry.lines == 1
            ):
                self._seconds.append(entry)

    def add_words(self, line: Line, text: str) -> None:
        """Words under a one-line board have taken the next one's place if they begin as its line does."""
        above, ledger = self._last, self._ledger
        pattern = (
            pattern_of(above.before) if above and (above.line, above.lines) == (line.number - 1, 1) else ""
        )
        is_a_log_line = above and re.search(rf"(?:{LOG_PREFIX})\S*$", above.before[-60:].strip())
        if _SEED.search(text):
            ledger.flag(line.number, _TATHAM_SEED)
        elif SHEET_ERROR.search(written := line.cells[0].written[:1000]) and not (
            line.is_quiet or TOTAL.match(text)
        ):
            ledger.flag(line.number, not_a_board(written))
        elif (
            pattern and not is_a_log_line and pattern_of(text).startswith(pattern) and not text.endswith(":")
        ):
            ledger.flag(line.number, not_a_board(text))
        elif not line.is_quiet:
            ledger.notices[TITLES].append(line.number)

    def settle(self) -> None:
        ledger = self._ledger
        for block, entry, cells in self._unsound:
            if self._is_a_misread(block, entry, cells):
                ledger.add(entry)
            elif not self._pass_over_sets(block, entry) and entry.column is None:
                ledger.notices[TITLES].append(entry.line)
        # A board that only one line has beside its own, as in `A (was B)`, is a remark.
        times = Counter(entry.found.detail.label for entry in self._seconds)
        for entry in self._seconds:
            if times[entry.found.detail.label] == 1 and not entry.is_led_to:
                entry.change(passed_over=True)
        _flag_odd_ones_out([entry for entry in ledger.entries if entry.is_trial])

    def _is_a_misread(self, block: Block, entry: Entry, cells_above: int) -> bool:
        tiles, is_compact = block.tiles, block.first.run.is_compact
        pattern, has_words = pattern_of(entry.before), bool(label_of(entry.before, block.stretches[-1].after))
        if (entry.meaning is Meaning.MOVES and len(block.grid) == 1) or MOVE_LIST.fullmatch(
            "".join(tiles[:99])
        ):
            return False
        if block.first.cell.column.name:  # which holds no boards
            return block.is_whole and len(tiles) >= 8 and has_blank(tiles)
        is_written_alike = (pattern, is_compact) in self._forms
        if (is_written_alike and pattern) or (
            entry.meaning in (Meaning.BOARD, Meaning.START) and len(tiles) > 3
        ):
            return True
        if is_compact and len(block.grid) == 1 and (self._forms or has_words) and not is_written_alike:
            return False  # a count or an id
        most = max(cells_above, (isqrt(len(tiles) - 1) + 1) ** 2)
        in_range = [number for number in numbered(tiles, most)[0] if number is not None and number <= most]
        has_a_shape = not has_words and (is_square(len(tiles)) or len(block.grid) > 1)
        likely = len(in_range) if has_a_shape else distinct_tiles(tiles)
        is_a_fragment = (
            is_written_alike
            and any(map(str.isdecimal, tiles))
            and not has_words
            and len(tiles) > 1
            and len({*in_range}) == len(tiles) < cells_above
        )
        is_near = likely >= _NEARLY * len(tiles) and len(tiles) >= (
            4
            if not has_words
            and (len(block.grid) > 1 or cells_above <= 4 and not (self._forms and not cells_above))
            else 6
        )
        return is_near or is_a_fragment or tiles == ["?"] or len(tiles) > 10_000

    def _pass_over_sets(self, block: Block, entry: Entry) -> bool:
        """Hand on each complete set in a longer list of numbers. Tell whether there was one."""
        run = Run([token for row in block.rows for token in row.tokens], "")
        done = 0
        for start, stop in square_sets(run):
            board, detail = assemble(
                [[tile or "_" for tile in run.tiles[start:stop]]], replace(self._ledger.hints, size=None)
            )
            if start >= done and isinstance(board, Board):
                reading = Reading(
                    str(entry.found.source), board, replace(detail, label=entry.found.detail.label)
                )
                self._ledger.pass_over(replace(entry, found=reading, is_regular=False))
                done = stop
        return done > 0


def _is_a_number(block: Block, entry: Entry, others: list[Entry]) -> bool:
    """Whether a complete set is one by chance: a few moves or counts, or an id beside a board."""
    if len(block.grid) > 1 or entry.meaning in (Meaning.BOARD, Meaning.START):
        return False
    if (
        block.first.run.is_compact
        and label_of(entry.before)
        and any(other.has_row_breaks or not other.is_compact for other in others)
    ):
        return True
    return len(block.tiles) < 8 and (
        entry.meaning is Meaning.MOVES
        or bool(block.first.cell.column.name)
        or any(other.size != entry.size for other in others)
    )


def _flag_odd_ones_out(entries: list[Entry]) -> None:
    """A damaged board can pass for a sound one of another kind. The boards around it give it away."""
    sizes, from_zero = Counter[Size | None](), Counter[Size | None]()
    for entry in entries:
        sizes[entry.size] += 1
        from_zero[entry.size] += entry.counts_from_zero and sizes[entry.size] <= _SAMPLE
    for entry in entries:
        if not (board := entry.board):
            continue
        if entry.counts_from_zero and 2 * from_zero[board.size] <= min(sizes[board.size], _SAMPLE):
            reason = _FROM_ZERO
        elif sizes[board.size] == 1 and not entry.is_vouched_for and _is_a_remnant(board.size, entry, sizes):
            reason = Message(
                "typed-remnant",
                "this {size} board may be part of a damaged one; "
                "if it is whole, put the line 'size: {size}' above it",
                size=board.size,
            )
        else:
            continue
        assert isinstance(entry.found, Reading)
        entry.found = replace(entry.found, result=in_doubt(board, reason))


def _is_a_remnant(size: Size, entry: Entry, sizes: Counter[Size | None]) -> bool:
    """Whether the only board of a size is a lost row, a cut or a stray slash away from the others."""
    side = isqrt(size.cells)
    refolded = size.rows != size.cols and side * side == size.cells and sizes[Size(side, side)] >= 2
    # Lines are lost more easily than the end of one, so a grid needs fewer neighbours to be doubted.
    lost_rows = size.rows < size.cols and sizes[Size(size.cols, size.cols)] >= (2 if entry.lines > 1 else 3)
    cut = size.cells == 4 and not entry.has_row_breaks and sizes.total() > 1
    return refolded or lost_rows or cut
