"""Flag damaged boards that pass for sound ones of another size or numbering than their neighbours."""

from collections import Counter
from dataclasses import replace
from math import isqrt

from audit.messages import Message
from audit.puzzle.board import Size
from audit.readings.found import Reading
from audit.readings.values import Guess, in_doubt
from audit.typed.ledger import Ledger, LedgerEntry

_SAMPLE = 40  # boards of one size, which show how the others are numbered
_FROM_ZERO = Message(
    "typed-from-zero",
    "it has both a 0 and a blank, unlike the other boards: either 0 is a typo, or its tiles count from 0",
)


def flag_odd_ones(ledger: Ledger) -> None:
    def counts_from_zero(entry: LedgerEntry) -> bool:
        return (
            ledger.hints.blank is None
            and entry.found.detail.as_shown[:1] == ("0",)
            and entry.found.detail.input is None
        )

    trials = [entry for entry in ledger.entries if entry.is_trial]
    sizes, from_zero = Counter[Size | None](), Counter[Size | None]()
    for entry in trials:
        sizes[entry.size] += 1
        from_zero[entry.size] += counts_from_zero(entry) and sizes[entry.size] <= _SAMPLE
    for entry in trials:
        if not ((board := entry.board) and isinstance(entry.found, Reading)):
            continue
        if counts_from_zero(entry) and 2 * from_zero[board.size] <= min(sizes[board.size], _SAMPLE):
            entry.found = replace(entry.found, result=in_doubt(board, _FROM_ZERO))
        elif sizes[board.size] == 1 and not entry.is_size_stated and _is_a_remnant(board.size, entry, sizes):
            remnant = Message(
                "typed-remnant",
                "this {size} board may be part of a damaged one; "
                "if it is whole, put the line 'size: {size}' above it",
                size=board.size,
            )
            entry.found = replace(entry.found, result=in_doubt(board, remnant))


def _is_a_remnant(size: Size, entry: LedgerEntry, sizes: Counter[Size | None]) -> bool:
    """Whether the only board of a size may be a common size with a lost row, a lost end or a stray slash."""
    side = isqrt(size.cells)
    refolded = size.rows != size.cols and side * side == size.cells and sizes[Size(side, side)] >= 2
    # Lines are lost more easily than the end of one, so a grid needs fewer neighbours to be doubted.
    lost_rows = size.rows < size.cols and sizes[Size(size.cols, size.cols)] >= (2 if entry.lines > 1 else 3)
    cut = size.cells == 4 and Guess.SQUARE in entry.found.detail.guesses and sizes.total() > 1
    return refolded or lost_rows or cut
