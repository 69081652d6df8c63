"""Learn how the scanner reads records with one skeleton, by giving it an example and altered copies."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from audit.puzzle.arrays import Boards, Counts, Mask, rows_equal
from audit.puzzle.board import Board, Size
from audit.readings.found import Reading
from audit.typed.bulk.words import NO_NUMBER, Words
from audit.typed.ledger import LedgerEntry

Rows = list[tuple[int, str]]  # each line's number and text
Aspect = tuple[int, bool]  # a word of a record, and whether its digits are meant or its letters

_FEWEST_CELLS = 6  # a smaller set may stand among a record's other numbers by chance
_MOST_OTHER_WORDS = 80
_MOST_KINDS = 20  # of a word that may be a keyword; with more, it is an id or a list of moves


@dataclass(frozen=True)
class BoardSpan:
    """The words of a record that hold one board."""

    size: Size
    first: int  # its first word
    is_compact: bool
    symbols: Boards  # the example's numbers or characters
    tiles: Boards  # what each of them stands for
    blank: int | None  # the blank's cell, if it is not a number and so is part of the skeleton

    def boards(self, words: Words, firsts: Counts) -> tuple[Boards, Mask]:
        """The boards of the records that begin at these words, and which of them are complete sets."""
        symbols = _symbols(words, firsts + self.first, len(self.symbols), self.is_compact)
        tile_of = np.zeros(2**16, dtype=np.uint16)
        tile_of[self.symbols] = self.tiles
        in_order = np.sort(self.symbols)
        # Numbers that count up may be a header.
        is_sound = rows_equal(np.sort(symbols, axis=1), in_order) & ~rows_equal(symbols, in_order)
        if self.blank is not None and len(self.symbols) == self.size.cells:
            is_sound &= symbols[:, self.blank] == NO_NUMBER
        if len(self.symbols) == self.size.cells:
            return tile_of.take(symbols), is_sound
        return np.insert(tile_of.take(symbols), self.blank or 0, 0, axis=1), is_sound


@dataclass(frozen=True)
class Form:
    """The layout of the records that share a skeleton."""

    spans: Sequence[BoardSpan]
    significant: Sequence[Aspect]  # records that agree in these are read alike, apart from their tiles

    def keys(self, words: Words, firsts: Counts) -> Counts:
        keys = np.zeros(len(firsts), dtype=np.int64)
        for word, of_digits in self.significant:
            keys = keys * 1_000_003 + words.fingerprints(firsts + word, of_digits)
        return keys


def outcome(entry: LedgerEntry) -> tuple[object, ...]:
    """An entry without its source and its tiles, for comparing how two records were read."""
    found = entry.found
    if not isinstance(found, Reading):
        return (replace(found, source=""),)
    return entry.size, found.detail, found.goals and [replace(goal, source="") for goal in found.goals]


def are_plain(entries: Sequence[LedgerEntry]) -> bool:
    return bool(entries) and all(entry.board and entry.is_regular for entry in entries)


def form_of(
    words: Words, lines: range, others: Counts, read: Callable[[dict[int, str]], list[LedgerEntry]]
) -> Form | None:
    """Learn the form of the example record on `lines`, or return None if it cannot be read in bulk.

    `others` are the first words of more records like it. `read` scans the example and its neighbours, with
    some of their lines replaced.
    """
    entries, (first, stop) = read({}), words.first_words[[lines.start, lines.stop]].tolist()
    own = [entry for entry in entries if entry.line in lines]
    if not are_plain(own) or own[0].line != lines.start:
        return None
    spans, free = [], [*range(stop - first)]
    for board in filter(None, (entry.board for entry in own)):
        if not (span := _find_span(board, words, first, free)):
            return None
        spans.append(span)
        free = [at for at in free if not 0 <= at - span.first < (1 if span.is_compact else len(span.symbols))]
    if len(free) > _MOST_OTHER_WORDS:
        return None

    def changes_the_reading(at: int, new: str) -> bool:
        line, text = words.with_word(first + at, new)
        return [(e.board, outcome(e)) for e in read({line: text})] != [(e.board, outcome(e)) for e in entries]

    # A blank that is a word must be that word.
    significant = [
        (span.first + span.blank, False)
        for span in spans
        if span.blank is not None and len(span.symbols) == span.size.cells
    ]
    for at in free:
        word, kinds = words.word(first + at), len(np.unique(words.fingerprints(others + at, False)))
        other_digits = re.sub("[0-9](?![0-9])", lambda digit: str((int(digit[0]) + 1) % 10), word)
        significant += [(at, True)] * (other_digits != word and changes_the_reading(at, other_digits))
        significant += [(at, False)] * (kinds <= _MOST_KINDS or changes_the_reading(at, word + "e"))
    return Form(spans, significant)


def _symbols(words: Words, firsts: Counts, count: int, is_compact: bool) -> Boards:
    return words.characters(firsts, count) if is_compact else words.numbers(firsts, count)


def _find_span(board: Board, words: Words, first: int, free: Sequence[int]) -> BoardSpan | None:
    """Find the first run of `free` words that spells a board. Its blank may be a number, a word or a mark."""
    cells, tiles = board.size.cells, np.array(board.tiles, dtype=np.uint16)
    numbered = tiles > 0
    # Whether the board is one word, and how many symbols it has.
    layouts = (False, cells), (False, cells - 1), (True, cells)
    for at, (is_compact, count) in product(free if cells >= _FEWEST_CELLS else (), layouts):
        if not (words.lengths[first + at] == cells if is_compact else at + count - 1 in free):
            continue
        symbols = _symbols(words, np.array([first + at]), count, is_compact)[0]
        written, own = (symbols[numbered], tiles) if count == cells else (symbols, tiles[numbered])
        is_a_word = count == cells and symbols[board.blank] == NO_NUMBER
        is_a_set = len({*symbols}) == count and (is_compact or is_a_word or np.ptp(symbols) == count - 1)
        if is_a_set and (np.argsort(written) == np.argsort(tiles[numbered])).all():
            blank = board.blank if is_a_word or count < cells else None
            return BoardSpan(board.size, at, is_compact, symbols, own, blank)
    return None
