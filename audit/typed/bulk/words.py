"""The words of a block of text as arrays, and each line's skeleton."""

from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from audit.puzzle.arrays import Boards, Counts

LONGEST_WORD = 256  # bytes that are compared; a longer word is like no other
NO_NUMBER = 50_000

_CODES = np.arange(256, dtype=np.uint8)
_IS_DIGIT = (ord("0") <= _CODES) & (ord("9") >= _CODES)
_IS_LETTER = (ord("a") <= (_CODES | 32)) & (ord("z") >= (_CODES | 32)) | (_CODES > 127)
_CLASSES = np.where(_IS_DIGIT, 1, 2 * _IS_LETTER).astype(np.uint8).tobytes()
_WEIGHTS = np.random.default_rng(0).integers(2**62, size=LONGEST_WORD) * 2 + 1


class Words:
    """The words of a text, which are its runs of letters and digits.

    A line's skeleton is its punctuation, with `0` for each word that has a digit and `a` for any other.
    """

    def __init__(self, text: str) -> None:
        self.data = text.removesuffix("\n").encode(errors="replace") + b"\n"
        self._codes = np.frombuffer(self.data + bytes(LONGEST_WORD), dtype=np.uint8)
        classes = np.frombuffer(self.data.translate(_CLASSES), dtype=np.uint8)
        inside, codes = classes > 0, self._codes[: len(classes)]
        after_inside = np.roll(inside, 1)  # the text ends with a line break, so nothing precedes its start
        self.starts = np.flatnonzero(inside & ~after_inside)
        self.lengths = np.flatnonzero(after_inside & ~inside)
        self.lengths -= self.starts
        self._kinds = (
            np.bitwise_or.reduceat(classes, self.starts) if (classes == 2).any() else classes[self.starts]
        )

        marks = codes * ~inside + inside * np.uint8(ord(" "))
        marks[self.starts] = np.where(self._kinds == 2, np.uint8(ord("a")), np.uint8(ord("0")))
        skeletons = marks.compress(marks != ord(" ")).tobytes().split(b"\n")[:-1]
        self.skeletons: Counts = np.fromiter(map(hash, skeletons), np.int64, len(skeletons))
        self.line_starts: Counts = np.r_[0, np.flatnonzero(codes == ord("\n")) + 1]
        self.first_words: Counts = np.asarray(np.searchsorted(self.starts, self.line_starts))

    def line(self, at: int) -> str:
        return self.data[self.line_starts[at] : self.line_starts[at + 1] - 1].decode()

    def word(self, at: int) -> str:
        return self.data[self.starts[at] : self.starts[at] + self.lengths[at]].decode()

    def with_word(self, at: int, new: str) -> tuple[int, str]:
        """The line that a word is on, and its text with that word replaced."""
        line, start = int(np.searchsorted(self.first_words, at, side="right")) - 1, self.starts[at]
        before = self.data[self.line_starts[line] : start]
        after = self.data[start + self.lengths[at] : self.line_starts[line + 1] - 1]
        return line, before.decode() + new + after.decode()

    @cached_property
    def _numbers(self) -> Boards:
        numbers = self._codes[self.starts].astype(np.uint16) - np.uint16(ord("0"))
        for place in range(1, 4):
            longer = np.flatnonzero(self.lengths > place)
            numbers[longer] = numbers[longer] * 10 + (self._codes[self.starts[longer] + place] - ord("0"))
        numbers[(self.lengths > 4) | (self._kinds > 1)] = NO_NUMBER
        return numbers

    def numbers(self, words: Counts, count: int) -> Boards:
        """The values of the `count` words that start at each of `words`."""
        return np.asarray(sliding_window_view(self._numbers, count)[words])

    def characters(self, words: Counts, count: int) -> Boards:
        """The first bytes of each word, or zeros for a word of another length."""
        found = sliding_window_view(self._codes, count)[self.starts[words]]
        return np.asarray(found * (self.lengths[words, None] == count), dtype=np.uint16)

    def fingerprints(self, words: Counts, of_digits: bool) -> Counts:
        """Hash each word's digits if `of_digits` is set, or else its letters."""
        lengths = self.lengths[words]
        longest = min(int(lengths.max()), LONGEST_WORD)
        found = sliding_window_view(self._codes, longest)[self.starts[words]]
        counts = (np.arange(longest) < lengths[:, None]) & ((found <= ord("9")) == of_digits)
        return np.asarray((found * counts) @ _WEIGHTS[:longest] + words * (lengths > longest))
