"""Scan a few records of each kind, and copy the way in which they were read to all the others."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from audit.prefetch import prefetched
from audit.puzzle.arrays import Boards, Counts, groups, numbered_kinds
from audit.readings.chain import Places
from audit.readings.found import BoardArray, Reading
from audit.typed.bulk.forms import Form, Rows, are_plain, form_of, outcome
from audit.typed.bulk.words import Words
from audit.typed.ledger import Copies, Ledger, LedgerEntry

Blocks = Iterable[tuple[int, str]]  # blocks of whole lines, each with its first line's number

FEWEST_LINES = 300  # in a block, for bulk reading to pay
_FEWEST_ALIKE = 20  # lines or records with one skeleton, in a block
_LEFT_TO_SCANNER = 60  # the first records of each form are scanned, to learn the text's layout
_EXAMPLES = 2  # of each kind; they must be read alike
_NEIGHBOURS = 4  # lines on each side of an example, which show what the columns hold
_TALLEST = 50  # lines in a record
_FIRST_LINE_BUDGET = 2000  # lines that may be read to learn forms, on top of one for every four in the text


def read_in_bulk(blocks: Callable[[], Blocks], read: Callable[[Rows], Ledger]) -> Ledger:
    """The ledger that `read` would give for all the lines."""
    bulk = _BulkReader(read)
    split = ((line, Words(text) if text.count("\n") >= FEWEST_LINES else text) for line, text in blocks())
    for line, block in prefetched(split):
        if isinstance(block, Words):
            bulk.add(line, block)
        else:
            bulk.rows += _rows(line, block)
    if bulk.add_copies(ledger := read(bulk.rows)):
        return ledger
    return read([row for line, text in blocks() for row in _rows(line, text)])


def _rows(line: int, text: str) -> Iterator[tuple[int, str]]:
    return enumerate(text.removesuffix("\n").split("\n"), line)


@dataclass
class _Kind:
    """Consecutive records that have the same form and the same significant words."""

    number: int
    height: int
    # The line and the boards of each record that is left to the scanner.
    examples: list[tuple[int, list[list[int]]]] = field(default_factory=list)

    def model(self, on_line: Mapping[int, list[LedgerEntry]]) -> list[LedgerEntry]:
        """The first example's entries. Empty unless all examples were read alike, as the expected tiles."""
        read = [
            [entry for at in range(line, line + self.height) for entry in on_line[at]]
            for line, _ in self.examples
        ]
        for entries, (_, boards) in zip(read, self.examples, strict=True):
            tiles = [entry.board and list(entry.board.tiles) for entry in entries]
            if (
                not are_plain(entries)
                or tiles != boards
                or [*map(outcome, entries)] != [*map(outcome, read[0])]
            ):
                return []
        return read[0]


@dataclass(frozen=True)
class _Records:
    """The records in a block that have the same form."""

    skeleton: int
    starts: Counts  # each one's first line
    keys: Counts
    boards: list[Boards]  # for each board of a record


class _BulkReader:
    """Keeps a few records of each kind for the scanner, and holds the boards of the others as arrays."""

    def __init__(self, read: Callable[[Rows], Ledger]) -> None:
        self.rows: Rows = []  # for the scanner
        self._read = read
        self._rare: Rows = []  # lines such as a header, which the records below them need
        self._forms: dict[int, Form | None] = {}
        self._left = Counter[int]()
        self._kinds: dict[tuple[int, int, int], _Kind] = {}
        # The lines, kinds and tiles of the copies, by their place in a record and their cell count.
        self._copies: defaultdict[tuple[int, int], list[tuple[Counts, Counts, Boards]]] = defaultdict(list)
        self._line_budget = _FIRST_LINE_BUDGET
        # The lines in a record, the latest series' number, and the line that would continue that series.
        self._height, self._series, self._next_line = 0, 0, -1

    def add(self, line: int, words: Words) -> None:
        self._line_budget += len(words.skeletons) // 4
        _, which, counts = np.unique(words.skeletons, return_inverse=True, return_counts=True)
        rare = np.flatnonzero(counts[which] < _FEWEST_ALIKE)
        self._rare += [(line + at, words.line(at)) for at in {*rare[:10].tolist(), *rare[-10:].tolist()}]
        self._height = self._height or self._height_in(
            words, line, int(np.argmax(counts[which] >= _FEWEST_ALIKE))
        )
        left = np.ones(len(which), dtype=np.bool_)
        if found := [*self._records(words, line)] if self._height else []:
            copied = self._copy(found, line)
            left[np.add.outer(copied, np.arange(self._height))] = False
        self._height *= bool(left.mean() < 0.5)  # or else it is measured again
        self.rows += [(line + at, words.line(at)) for at in np.flatnonzero(left).tolist()]

    def _sample(self, words: Words, line: int, lines: range, changed: dict[int, str]) -> list[LedgerEntry]:
        """Scan some lines of a block, under the rare lines above. Line numbers are relative to the block."""
        above = sorted(row for row in self._rare if row[0] < line + lines.start)
        own = [(line + at, changed.get(at) or words.line(at)) for at in lines if at < len(words.skeletons)]
        self._line_budget -= len(own)
        entries = self._read([*above[:8], *above[8:][-8:], *own]).entries
        for entry in entries:
            entry.line -= line
        return [entry for entry in entries if entry.line in lines]

    def _height_in(self, words: Words, line: int, start: int) -> int:
        lines = sorted(
            {
                entry.line
                for entry in self._sample(words, line, range(start, start + 3 * _TALLEST), {})
                if entry.board
            }
        )
        heights = Counter(below - above for above, below in pairwise(lines) if below - above <= _TALLEST)
        return max(heights, key=heights.__getitem__, default=0)

    def _records(self, words: Words, line: int) -> Iterator[_Records]:
        """Yield the records that have a known form and whose boards are complete sets of tiles."""
        height = self._height
        skeletons = np.zeros(len(words.skeletons) - height + 1, dtype=np.int64) + height
        for below in range(height):
            skeletons = skeletons * 1_000_003 + words.skeletons[below : below + len(skeletons)]
        for skeleton, starts in groups(skeletons):
            if skeleton not in self._forms and len(starts) >= _FEWEST_ALIKE and self._line_budget > 0:
                self._forms[skeleton] = self._learn(words, line, starts)
            if form := self._forms.get(skeleton):
                boards, are_sound = zip(
                    *(span.boards(words, words.first_words[starts]) for span in form.spans), strict=True
                )
                if (sound := np.all(are_sound, axis=0)).any():
                    keys = form.keys(words, words.first_words[starts[sound]])
                    yield _Records(skeleton, starts[sound], keys, [tiles[sound] for tiles in boards])

    def _learn(self, words: Words, line: int, starts: Counts) -> Form | None:
        height, margin = self._height, self._height * (_NEIGHBOURS if self._height == 1 else 1)
        for start in starts[starts >= margin][2 : height + 4].tolist():
            near = range(start - margin, start + height + margin)
            read = lambda changed, near=near: self._sample(words, line, near, changed)  # noqa: E731
            if form := form_of(words, range(start, start + height), words.first_words[starts[:200]], read):
                return form
        return None

    def _copy(self, found: list[_Records], line: int) -> Counts:
        """Store the boards of the records that need no scanning, and return those records' first lines."""
        series_at, copied = self._series_at(found, line), []
        for records in found:
            series = series_at[records.starts]
            taken, kinds = series > 0, np.zeros(len(series), dtype=np.int64)
            taken[: max(_LEFT_TO_SCANNER - self._left[records.skeleton], 0)] = False
            self._left[records.skeleton] += len(series)
            inner = np.flatnonzero(taken)
            for _, members in groups(records.keys[inner] * 1_000_003 + series[inner]):
                alike = inner[members]
                key = records.skeleton, int(records.keys[alike[0]]), int(series[alike[0]])
                kind = self._kinds.setdefault(key, _Kind(len(self._kinds), self._height))
                examples = alike[: _EXAMPLES - len(kind.examples)]
                kind.examples += [
                    (line + int(records.starts[at]), [tiles[at].tolist() for tiles in records.boards])
                    for at in examples
                ]
                taken[examples], kinds[alike] = False, kind.number
            for slot, tiles in enumerate(records.boards):
                self._copies[slot, tiles.shape[1]].append(
                    (line + records.starts[taken], kinds[taken], tiles[taken])
                )
            copied.append(records.starts[taken])
        return np.concatenate(copied)

    def _series_at(self, found: list[_Records], line: int) -> Counts:
        """For each line, the number of the unbroken series of records that it is inside, or 0.

        A series' first and last records do not count: they may belong to a larger grid, or to a title.
        """
        starts, keys = (
            np.concatenate(each) for each in zip(*((one.starts, one.keys) for one in found), strict=True)
        )
        height, order = self._height, np.argsort(starts)
        starts, keys = starts[order], keys[order]
        if height > 1:
            # The rows of two grids can make a set by chance, and a record's words head the board below it.
            apart = np.flatnonzero(np.isin(starts - height, starts) & np.isin(starts + height, starts))
            starts, keys = starts[apart], keys[apart]
        linked = (np.diff(starts) == height) & ((np.diff(keys) == 0) | (height == 1))
        series_at = np.zeros(max(int(one.starts[-1]) for one in found) + 1, dtype=np.int64)
        if len(starts):
            goes_on = height == 1 and line + starts[0] == self._next_line
            series = self._series + np.cumsum(np.r_[not goes_on, ~linked])
            self._series, self._next_line = int(series[-1]), line + int(starts[-1]) + height
            series_at[starts] = series * (np.r_[False, linked] & np.r_[linked, False])
        return series_at

    def add_copies(self, ledger: Ledger) -> bool:
        """Add the unscanned boards to the ledger. Return False if an example was not read as expected."""
        on_line: defaultdict[int, list[LedgerEntry]] = defaultdict(list)
        for entry in ledger.entries if self._kinds else ():
            on_line[entry.line].append(entry)
        every = [*self._kinds.values()]
        for (slot, _), parts in self._copies.items():
            lines, numbers, boards = map(np.concatenate, zip(*parts, strict=True))
            parts.clear()
            used, which = np.unique(numbers, return_inverse=True)
            kinds = [every[number] for number in used.tolist()]
            if not all(models := [kind.model(on_line) for kind in kinds]):
                return False
            if slot == 0:
                _copy_notices(ledger, kinds, lines, which)
            entries = [model[slot] for model in models]
            below = [entry.line - kind.examples[0][0] for kind, entry in zip(kinds, entries, strict=True)]
            lines = lines + np.array(below, dtype=np.int64)[which]
            ledger.copies += (Copies(array, slot) for array in _board_arrays(entries, lines, which, boards))
        return True


def _board_arrays(
    models: list[LedgerEntry], lines: Counts, which: Counts, boards: Boards
) -> Iterator[BoardArray]:
    """Yield one array for each size, in line order. `which` is each board's index into `models`."""
    readings = [model.found for model in models if isinstance(model.found, Reading)]
    details, goals = [one.detail for one in readings], [one.goals for one in readings]
    size_of, sizes = numbered_kinds([one.result.size for one in readings])
    order = np.argsort(lines, kind="stable")
    for at, rows in groups(size_of[which[order]]):
        if size := sizes[at]:
            own = order[rows]
            yield BoardArray(
                Places("", lines[own]), size, boards.take(own, axis=0), which[own], details, goals
            )


def _copy_notices(ledger: Ledger, kinds: list[_Kind], lines: Counts, which: Counts) -> None:
    """Extend each notice about an example's lines, such as its title, to the same lines of its copies."""
    for noted in ledger.notices.values() if any(kind.height > 1 for kind in kinds) else ():
        known = {*noted}
        for kind, (_, rows) in zip(kinds, groups(which), strict=True):
            below = [at for at in range(kind.height) if kind.examples[0][0] + at in known]
            noted += np.add.outer(lines[rows], np.array(below, dtype=np.int64)).ravel().tolist()
