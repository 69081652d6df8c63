"""Take the numbers out of many boards' texts at once.

This decides nothing. It gathers texts that are written alike into a `Lot`. One of them is then read the
careful way, and the rest are read as that one was.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from audit.puzzle.arrays import Boards, Counts
from audit.puzzle.board import Board
from audit.typed.tokens import MARK, tile_token

_PUNCTUATION = "\0\t\n ,;/|()[]{}'\"+"
_PLAIN = (_PUNCTUATION + "0123456789").encode()
_FLOAT = re.compile(r"(?<![\d.])\d+\.\d*(?:e\+\d+)?")
_NO_NUMBER = re.compile(rf"-(?<![\d-]-)1\b|[^0-9{re.escape(_PUNCTUATION)}]+")
_DIGIT_VALUES = np.array(["0123456789abcdef".find(chr(byte).lower()) for byte in range(256)], dtype=np.int8)
_MOST_DIGITS = 5


@dataclass(frozen=True, slots=True)
class Lot:
    """Texts with the same punctuation and the same whole set of numbers."""

    rows: Counts  # which of the texts
    numbers: Boards

    def read_like(self, example: int, board: Board) -> Boards | None:
        """All the boards, given that of one row; or None if that board is not just the row's numbers."""
        written = self.numbers[example]
        if len(written) != board.size.cells:
            return None
        tile_of = np.zeros(len(written) + 1, dtype=np.uint16)
        tile_of[written] = board.tiles
        in_their_order = bool((np.diff(tile_of[tile_of > 0].astype(int)) > 0).all())
        return tile_of[self.numbers] if in_their_order else None


def lots_of(texts: Sequence[str]) -> list[Lot]:
    """A text that is in no lot must be read by itself."""
    text = "\0".join(texts) + "\0"
    if text.count("\0") != len(texts):
        text = "".join(one.replace("\0", "\1") + "\0" for one in texts)
    data = text.encode(errors="replace")
    if data.translate(None, _PLAIN):
        text = _FLOAT.sub(_whole_number, text) if re.search(r"\d\.[0e\s]", text[:10_000]) else text
        data = _NO_NUMBER.sub(lambda match: _blank_as_zero(match[0]), text).encode(errors="replace")
    codes = np.frombuffer(data, dtype=np.uint8)
    lots = list(_lots(codes, compact=False))
    if sum(len(lot.rows) for lot in lots) < len(texts) / 2:
        lots += [lot for lot in _lots(codes, compact=True) if len(texts[lot.rows[0]].split()) < 5]
    taken = np.bincount(np.concatenate([[len(texts)], *(lot.rows for lot in lots)]))
    return [lot for lot in lots if (taken[lot.rows] == 1).all()]


def numbered_kinds(values: Sequence[object]) -> tuple[Counts, int]:
    """A number from 0 for each value, which equal values share, and how many kinds there are."""
    index = {value: number for number, value in enumerate(dict.fromkeys(values))}
    return np.fromiter(map(index.__getitem__, values), dtype=np.int64, count=len(values)), len(index)


def rows_by_kind(kinds: Counts) -> list[Counts]:
    order = np.argsort(kinds, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(kinds[order])) + 1) if len(kinds) else []


def _whole_number(match: re.Match[str]) -> str:
    return tile_token(match[0]) or match[0]


@lru_cache(maxsize=1024)
def _blank_as_zero(word: str) -> str:
    return " 0 " if word in ("x", "X") or (tile_token(word) == MARK and word != "--") else word


def _lots(codes: NDArray[np.uint8], compact: bool) -> Iterator[Lot]:
    values = _DIGIT_VALUES[codes]
    digit = (values >= 0) & (compact | (values < 10))
    first = digit if compact else digit & ~np.roll(digit, 1)
    starts = np.flatnonzero(first)
    numbers = values[starts].astype(np.int32)
    going_on = np.arange(0 if compact else len(starts))
    for place in range(1, _MOST_DIGITS + 1):
        going_on = going_on[digit[starts[going_on] + place]]
        numbers[going_on] = numbers[going_on] * 10 + values[starts[going_on] + place]
    numbers[going_on] = -1

    # A text's skeleton is its punctuation, with one 0 for each number and no spaces.
    skeletons = np.where(digit, 48, codes)[first | ~(digit | (codes == 32))].astype(np.uint8).tobytes()
    kinds, _ = numbered_kinds(skeletons.split(b"\0")[:-1])
    ends = np.searchsorted(starts, np.flatnonzero(codes == 0))
    counts = np.diff(ends, prepend=0)
    for rows in rows_by_kind(kinds):
        if (cells := int(counts[rows[0]])) >= 4:
            table = numbers[ends[rows, None] - cells + np.arange(cells)]
            offsets = np.sort(table, axis=1) - np.arange(cells, dtype=np.int32)
            for lowest in (0, 1):
                if (whole := (offsets == lowest).all(axis=1)).any():
                    yield Lot(rows[whole], table[whole].astype(np.uint16))
