"""Take the numbers out of many boards' texts at once.

This decides nothing. It gathers texts that are written alike into a `Lot`. One of them is then read the
careful way, and the rest are read as that one was.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from audit.puzzle.arrays import Boards, Counts, groups, numbered_kinds
from audit.puzzle.board import Board
from audit.typed.tiles.tokens import MARK, tile_token

_PUNCTUATION = "\0\t\n ,;/|()[]{}'\"+"
_PLAIN = (_PUNCTUATION + "0123456789").encode()
_FLOAT = re.compile(r"(?<![\d.])\d+\.\d*(?:e\+\d+)?")
_NO_NUMBER = re.compile(rf"-(?<![\d-]-)1\b|[^0-9{re.escape(_PUNCTUATION)}]+")
_HEX_VALUES = bytes("0123456789abcdef".find(chr(byte).lower()) % 256 for byte in range(256))
_MOST_DIGITS = 4
_NO_TILE = 50_000  # added to a number with more digits than that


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
    lots = list(_lots(data, compact=False))
    if sum(len(lot.rows) for lot in lots) < len(texts) / 2:
        lots += [lot for lot in _lots(data, compact=True) if len(texts[lot.rows[0]].split()) < 5]
    taken = np.bincount(np.concatenate([[len(texts)], *(lot.rows for lot in lots)]))
    return [lot for lot in lots if (taken[lot.rows] == 1).all()]


def _whole_number(match: re.Match[str]) -> str:
    return tile_token(match[0]) or match[0]


@lru_cache(maxsize=1024)
def _blank_as_zero(word: str) -> str:
    return " 0 " if word in ("x", "X") or (tile_token(word) == MARK and word != "--") else word


def _lots(data: bytes, compact: bool) -> Iterator[Lot]:
    codes = np.frombuffer(data, dtype=np.uint8)
    values = np.frombuffer(data.translate(_HEX_VALUES), dtype=np.uint8)
    digit = values < (16 if compact else 10)
    last = digit.copy()  # of its number
    last[:-1] &= compact or ~digit[1:]
    numbers, unbroken = values.astype(np.uint16), last.copy()
    for place in range(1, 0 if compact else _MOST_DIGITS + 1):
        unbroken[place:] &= digit[:-place]
        unbroken[:place] = False
        if not unbroken.any():
            break
        more = values[:-place] * np.uint16(10**place) if place < _MOST_DIGITS else np.uint16(_NO_TILE)
        numbers[place:] += more * unbroken[place:]
    numbers = numbers[last]

    # A text's skeleton is its punctuation, with one 0 for each number and no spaces.
    marks = codes * ~digit + digit * np.uint8(ord(" ")) + last * np.uint8(ord("0") - ord(" "))
    skeletons = marks.tobytes().translate(None, b" ").split(b"\0")[:-1]
    kinds, distinct = numbered_kinds(skeletons)
    counts = np.array([skeleton.count(b"0") for skeleton in distinct])[kinds]
    starts = np.cumsum(counts) - counts
    for _, rows in groups(kinds):
        if (cells := int(counts[rows[0]])) >= 4:
            table = sliding_window_view(numbers, cells)[starts[rows]]
            offsets = np.sort(table, axis=1) - np.arange(cells, dtype=np.uint16)
            for lowest in (0, 1):
                if (whole := (offsets == lowest).all(axis=1)).any():
                    yield Lot(rows[whole], table[whole])
