"""Sort what was scanned into boards, misreads, and numbers that are neither.

Whatever is no sound board is a misread if it is nearly a complete set, or if it stands where the other lines
have a board. That depends on the whole text, so it is settled at the end.
"""

import re
from dataclasses import replace
from math import isqrt

from audit.messages import Message
from audit.readings.found import Reading
from audit.typed.boards import assemble, not_a_board
from audit.typed.labels import LOG_PREFIX, MOVE_LIST, TOTAL, Meaning, label_of, pattern_of
from audit.typed.ledger import TITLES, Ledger, LedgerEntry
from audit.typed.scanner.grids import Block
from audit.typed.scanner.lines import Line
from audit.typed.scanner.odd_ones import flag_odd_ones
from audit.typed.scanner.sets import square_sets
from audit.typed.sizes import SIZE
from audit.typed.spelling import MARK, SHEET_ERROR, distinct_tiles, is_a_board, is_square, numbered
from audit.typed.tables.columns import role_of

_NEARLY = 0.7  # the share of a run's tokens that are a board's tiles, for it to be nearly a set
_NAMES_A_BOARD = (Meaning.BOARD, Meaning.START)
_SEED = re.compile(rf"{SIZE}\w*#\w+")
_TATHAM_SEED = Message(
    "typed-seed",
    "this is a random seed of Simon Tatham's Fifteen, which only that game can deal: "
    "copy the game ID from its 'Specific' menu instead",
)


class Leftovers:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._unsound: list[tuple[Block, LedgerEntry, int]] = []  # with each one's likely number of cells
        self._forms: set[tuple[str, bool]] = set()  # each sound board's label, and whether it is compact
        self._sound: list[LedgerEntry] = []

    def add(self, block: Block, entry: LedgerEntry, beside: list[LedgerEntry]) -> None:
        """File one scanned block, or keep it for `settle`.

        `beside` are the entries next to it on its line.
        """
        board, ledger, column = entry.board, self._ledger, block.first.cell.column
        beside = [other for other in beside if other.board]
        if not (column.holds_boards or (board and max(board.tiles) <= 2 * board.size.cells)):
            last = self._sound[-1] if self._sound and not beside else None
            # One number for each one-line board above is a list of counts, such as their moves.
            are_counts = last and last.lines == 1 and len(block.tiles) == len(self._sound) > 2
            self._unsound.append(
                (block, entry, last.size.cells if last and last.size and not are_counts else 0)
            )
        elif not board:
            ledger.add(entry)
        elif not column.holds_boards and _is_a_set_by_chance(block, entry, beside):
            ledger.notices[TITLES] += [] if beside else [entry.line]
        elif entry.meaning in (Meaning.MOVES, Meaning.REMARK) or (column.name and not column.holds_boards):
            ledger.pass_over(entry, "remark" if entry.meaning is Meaning.REMARK and not column.name else "")
        else:
            ledger.add(entry)
            self._forms.add((pattern_of(entry.before), block.first.run.is_compact))
            self._sound.append(entry)

    def add_words(self, line: Line, text: str) -> None:
        ledger, written = self._ledger, line.cells[0].written[: len(text) + 99]
        if _SEED.search(text):
            ledger.flag(line.number, _TATHAM_SEED)
        elif line.is_empty_or_comment:
            return
        elif (SHEET_ERROR.search(written) and not TOTAL.match(text)) or self._replaces_a_board(line, text):
            ledger.flag(line.number, not_a_board(written))
        else:
            ledger.notices[TITLES].append(line.number)

    def settle(self) -> None:
        for block, entry, cells in self._unsound:
            if self._is_a_misread(block, entry, cells):
                self._ledger.add(entry)
            elif not self._pass_over_sets(block, entry) and entry.column is None:
                self._ledger.notices[TITLES].append(entry.line)
        flag_odd_ones(self._ledger)

    def _replaces_a_board(self, line: Line, words: str) -> bool:
        """Whether a line has the label of the one-line board above it. A log line's prefix is no label."""
        if not self._sound or ((above := self._sound[-1]).line, above.lines) != (line.number - 1, 1):
            return False
        if re.search(rf"(?:{LOG_PREFIX})\S*$", above.before[-60:].strip()) or words.endswith(":"):
            return False
        return bool(pattern := pattern_of(above.before)) and pattern_of(words).startswith(pattern)

    def _is_a_misread(self, block: Block, entry: LedgerEntry, cells: int) -> bool:
        tiles, is_compact, is_flat = block.tiles, block.first.run.is_compact, len(block.grid) == 1
        if (entry.meaning is Meaning.MOVES and is_flat) or MOVE_LIST.fullmatch("".join(tiles[:99])):
            return False
        if block.first.cell.column.name:  # no column of boards, so only a complete set counts
            return len(tiles) >= 8 and is_a_board(tiles)
        is_bare = not label_of(entry.before, block.tile_runs[-1].after)
        is_written_alike = (pattern := pattern_of(entry.before), is_compact) in self._forms
        if (is_written_alike and pattern) or (entry.meaning in _NAMES_A_BOARD and len(tiles) > 3):
            return True
        if is_compact and is_flat and not is_written_alike and (self._forms or not is_bare):
            return False  # a count or an id
        most = max(cells, (isqrt(len(tiles) - 1) + 1) ** 2)
        in_range = [number for number in numbered(tiles, most)[0] if number is not None and number <= most]
        if is_bare and is_written_alike and 1 < len({*in_range}) == len(tiles) < cells:
            return True  # what is left of a board like the one above
        has_a_shape = is_bare and (is_square(len(tiles)) or not is_flat)
        fewest = 4 if is_bare and (not is_flat or cells == 4 or not self._forms) else 6
        is_near = (len(in_range) if has_a_shape else distinct_tiles(tiles)) >= _NEARLY * len(tiles)
        return (is_near and len(tiles) >= fewest) or tiles == ["?"] or len(tiles) > 10_000

    def _pass_over_sets(self, block: Block, entry: LedgerEntry) -> bool:
        """Add each complete set in a longer list of numbers as passed over. Return whether there was one."""
        tiles, hints, done = [tile or MARK for tile in block.tiles], replace(self._ledger.hints, size=None), 0
        for start, stop in (window for window in square_sets(tiles) if window[0] >= done):
            found = Reading(str(entry.found.source), *assemble([tiles[start:stop]], hints))
            self._ledger.pass_over(replace(entry, found=found, is_regular=False), entry.found.detail.label)
            done = stop
        return done > 0


def _is_a_set_by_chance(block: Block, entry: LedgerEntry, beside: list[LedgerEntry]) -> bool:
    """Whether a complete set is probably a few moves or counts, or an id beside a board."""
    if len(block.grid) > 1 or entry.meaning in _NAMES_A_BOARD:
        return False
    if block.first.run.is_compact and beside:
        return role_of(label_of(entry.before).rpartition(" ")[2]) in ("trial", "time", "other")
    is_out_of_place = block.first.cell.column.name or any(other.size != entry.size for other in beside)
    return len(block.tiles) < 8 and bool(is_out_of_place or entry.meaning is Meaning.MOVES)
