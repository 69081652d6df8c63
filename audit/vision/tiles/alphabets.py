"""The labels that tiles may carry, and the probability of each in what the recognizer saw."""

import functools
import string
import unicodedata
from dataclasses import dataclass

import numpy as np

from audit.readings.values import Labels
from audit.vision.pixels import Array
from audit.vision.tiles.limits import TILES

VALUES = 100  # a label's value is its tile's number, up to 99. The value 0 is a blank that is labelled 0.
# Specks, underlines (as on 6 and 9) and tile edges come out as these.
MARKS = " .,·'`\"_-:。，、’‘“”()[]（）"
# With no word around it, a character is easily taken for another of the same shape.
SAME_SHAPE = ("0Oo〇○口", "1lI|丨/\\丿Ⅰ", "2Zz己", "4Чч", "5Ss", "6bG", "8B日曰", "9gq")
# These differ only in size or in the font's whim.
IDENTICAL = ("Il|丨", "Cc", "Jj", "Kk", "Mm", "Oo", "Pp", "Ss", "Uu", "Vv", "Ww", "Xx", "Zz")
OTHER_DIGITS = "０１２３４５６７８９①②③④⑤⑥⑦⑧⑨❶❷❸❹❺❻❼❽❾⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉"
# All that is kept of the recognizer's output. The first is its "no character here".
CHARACTERS = (
    "",
    *sorted({*string.ascii_letters, *string.digits, *MARKS, *OTHER_DIGITS, *"".join(SAME_SHAPE)}),
)


@dataclass(frozen=True, eq=False)
class Alphabet:
    symbols: str
    first: int = 0  # the value of the first symbol

    @property
    def is_decimal(self) -> bool:
        return self.symbols == string.digits

    @property
    def is_from_zero(self) -> bool:
        """Whether a 0 is the first tile, and not the blank."""
        return self.first == 1 and self.symbols[0] == "0"

    def label(self, value: int) -> str:
        index = value - self.first
        return self.symbols[index] if 0 <= index < len(self.symbols) else str(max(index, 0))

    def as_shown(self, cells: int) -> Labels:
        labels = tuple(self.label(tile) for tile in range(1, cells))
        return () if labels[-1] == str(cells - 1) else labels

    def value(self, text: str) -> int | None:
        if self.is_decimal:
            return int(text) + self.first if text.isdecimal() else None
        return self.symbols.index(text) + self.first if len(text) == 1 and text in self.symbols else None

    def probabilities(self, steps: Array) -> Array:
        """The probability of each value. The remainder up to 1 went to other text, or to no text."""
        singles, pairs = spelled(steps @ self._folding)
        chances = np.zeros(VALUES + 1)
        chances[self.first : self.first + len(singles)] = singles
        if self.is_decimal:
            chances[self.first : self.first + VALUES] += pairs.ravel()  # "07" and "7" are one number
        return chances[:VALUES]

    @functools.cached_property
    def _folding(self) -> Array:
        """The matrix that sums CHARACTERS into this alphabet's symbols, and a gap."""
        meanings = dict.fromkeys(["", *MARKS], (len(self.symbols), 1.0))
        for weight, groups in ((TILES.same_shape, SAME_SHAPE), (1.0, IDENTICAL), (1.0, self.symbols)):
            for group in groups:
                if own := [self.symbols.index(symbol) for symbol in group if symbol in self.symbols]:
                    meanings |= dict.fromkeys(group, (own[0], weight))
        if self.symbols[0] == "0":
            meanings |= {digit: (unicodedata.digit(digit), 1.0) for digit in OTHER_DIGITS}
        folding = np.zeros((len(CHARACTERS), len(self.symbols) + 1), np.float32)
        for character, (meaning, weight) in meanings.items():
            folding[CHARACTERS.index(character), meaning] = weight
        return folding


NUMBERS = Alphabet(string.digits)
LETTERS = tuple(Alphabet(letters, 1) for letters in (string.ascii_uppercase, string.ascii_lowercase))
# Where two fit a board equally well, the earlier one is taken.
ALPHABETS = (
    NUMBERS,
    Alphabet(string.digits, 1),
    *LETTERS,
    *(Alphabet(string.digits + letters, first) for letters in ("ABCDEF", "abcdef") for first in (0, 1)),
)


def spelled(steps: Array) -> tuple[Array, Array]:
    """Sum every path that spells each symbol, and each pair (CTC). A step is the symbols, then the gap."""
    count = steps.shape[1] - 1
    nothing, other = 1.0, 1 - np.eye(count)
    in_first, after_first = np.zeros((2, count))
    in_second, after_second = np.zeros((2, count, count))
    for step in steps:
        symbol, gap = step[:count], step[count]
        # A repeated symbol is a new one only after a gap.
        starts_second = after_first[:, None] + in_first[:, None] * other
        after_second = (after_second + in_second) * gap
        in_second = (in_second + starts_second) * symbol
        after_first = (after_first + in_first) * gap
        in_first = (in_first + nothing) * symbol
        nothing *= gap
    return in_first + after_first, in_second + after_second
