"""A program's output: one line or block, repeated with other numbers.

Samples are read as prose, and what they show becomes a pattern. The records that fit it are read in bulk,
like the first of their run. That one, the ends of each run, and all that does not fit are read as prose.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice, pairwise

import numpy as np

from audit.puzzle.arrays import Counts, groups, numbered_kinds
from audit.puzzle.board import Board
from audit.readings.chain import Places
from audit.readings.found import Reading, Stack
from audit.readings.values import Detail
from audit.typed.bulk import Lot, lots_of
from audit.typed.ledger import TITLES, Block, Entry, Ledger
from audit.typed.prose.reader import read_prose
from audit.typed.prose.regions import Row
from audit.typed.tiles.hints import Hints
from audit.typed.tiles.labels import KEYWORDS, label_of_heading, label_of_line
from audit.typed.tiles.strips import may_quote_a_board, note_of
from audit.typed.tiles.tokens import compact_tokens, normalise, numbered, tile_token

_FEWEST_RECORDS = 6  # in the samples, for a pattern to be one
_MOST_PATTERNS = 8
_SAMPLES = 6
_SAMPLE_CHARACTERS = 3000
_RECORDS_AT_A_TIME = 20_000
_TILE = re.compile(r"(?<!\d)-1\b|\d+\.\d*e\+\d+|\d+\.0*(?!\d)|\w+|[^\s\w,;/|()\[\]{}\"':=+]")
_DIGITS_ALIKE = str.maketrans("123456789", "0" * 9)  # a label does not depend on which digits stand in it
_VARIABLE = re.compile(r"\d+[x×]\d+|[A-Za-z0-9]+| +|(?s:.)")


@dataclass(frozen=True, slots=True)
class _Run:
    """Records that follow an example, which is left in the prose."""

    lot: Lot
    lines: Counts  # the example's first
    height: int
    heads: list[str]  # what stands before each board on its line
    tails: list[str]  # and after it


def read_lines(text: str, first_line: int, ledger: Ledger) -> None:
    """Read any text that is no table and no JSON."""
    rest: list[Row] = []
    runs = list(_runs(text, first_line, _patterns(text, ledger.hints), rest))
    if runs:
        draft = Ledger(ledger.hints)
        read_prose(rest, draft)
        if _add_runs(runs, draft):
            ledger.take(draft)
            return
    read_prose(_rows(text, first_line), ledger)


def _rows(text: str, first_line: int) -> Iterator[Row]:
    return enumerate(text.removesuffix("\n").split("\n") if text else (), first_line)


def _patterns(text: str, hints: Hints) -> list[tuple[str, int]]:
    """The commonest patterns of a record, each with its number of lines."""
    if text.count("\n") <= _FEWEST_RECORDS:
        return []
    found: Counter[tuple[str, int, tuple[str, ...]]] = Counter()
    for start in range(0, len(text), max(len(text) // _SAMPLES, 50 * _SAMPLE_CHARACTERS)):
        start = start and text.find("\n", start) + 1
        lines = text[start : start + _SAMPLE_CHARACTERS].split("\n")
        read_prose(enumerate(lines), sample := Ledger(hints))
        for entry, following in pairwise(sample.entries):
            record = "".join(line + "\n" for line in lines[entry.line : following.line])
            if isinstance(following.found, Reading) and (pattern := _pattern(record, entry, hints)):
                headings = filter(None, map(label_of_heading, lines[entry.line + 1 : following.line]))
                found[pattern, following.line - entry.line, (*headings,)] += 1
    common = [key for key, times in found.most_common(_MOST_PATTERNS) if times > 1]
    # A heading labels the boards below it, so records that are read in bulk must all have the same.
    alike = [(pattern, height) for pattern, height, headings in common if headings == common[0][2]]
    return alike if found.total() >= _FEWEST_RECORDS else []


def _pattern(record: str, entry: Entry, hints: Hints) -> str | None:
    """A regular expression for records like this one, with the board and each side of it as groups."""
    if not (isinstance(reading := entry.found, Reading) and isinstance(reading.result, Board)):
        return None
    if not (span := _find(reading.result, record, hints)):
        return None
    before, body, after = record[: span[0]], record[span[0] : span[1]], record[span[1] :]
    # What holds another board, such as a goal, must be the same to the letter.
    loosely = re.escape if reading.goals or may_quote_a_board(f"{before}~{after}") else _loosely
    letters = "a-fA-F" if re.search("[a-fA-F]", body) else ""
    marks = "".join(sorted(set(body) - set("0123456789 \n")))
    row = f"[0-9 {letters}{re.escape(marks)}]+"
    tail, _, below = after.partition("\n")
    rows = "\\n".join([row] * (body.count("\n") + 1))
    lines = [
        _loosely(line, same_words=True) if label_of_heading(line) and loosely is _loosely else loosely(line)
        for line in below.split("\n")
    ]
    return f"({loosely(before.rstrip(' '))})({rows})({loosely(tail)})\\n" + "\\n".join(lines)


def _find(board: Board, record: str, hints: Hints) -> tuple[int, int] | None:
    """Where a board's tiles stand in the text that it was read from."""
    cells, matches = board.size.cells, list(_TILE.finditer(record))
    tiles = [(match, token) for match in matches if (token := tile_token(match[0])) and match[0] != "-"]
    windows = [([m, m], compact_tokens(m[0]) or []) for m in matches if len(m[0]) == cells]
    for at in range(len(tiles) - cells + 1):
        windows.append(([tiles[at][0], tiles[at + cells - 1][0]], [t for _, t in tiles[at : at + cells]]))
    for (first, last), tokens in windows:
        if tuple(numbered(tokens, cells, hints.blank)[0]) == board.tiles:
            return first.start(), last.end()
    return None


def _loosely(text: str, same_words: bool = False) -> str:
    """A pattern for this text with other numbers and words, but none that changes what a line means."""

    def part(match: re.Match[str]) -> str:
        if match[0].startswith(" "):
            return " *+"
        is_fixed = KEYWORDS.search(match[0]) or (same_words and match[0].isalpha())
        if is_fixed or not (match[0].isascii() and match[0].isalnum()):
            return re.escape(match[0])
        if match[0].isdecimal():
            return r"[0-9]++"
        return (
            rf"(?>{match[0]}(?![A-Za-z0-9])|(?![0-9]+\b|(?i:{KEYWORDS.pattern}))[A-Za-z0-9]++)"
            if match[0].isalpha()
            else r"(?![0-9]+[x×\W])[A-Za-z0-9]++"
        )

    return _VARIABLE.sub(part, text)


def _runs(text: str, line: int, patterns: list[tuple[str, int]], rest: list[Row]) -> Iterator[_Run]:
    """The runs of records that fit. Every other line is added to `rest`."""
    if not patterns:
        return
    found = re.finditer("^(?:" + "|".join(pattern for pattern, _ in patterns) + ")", text, re.MULTILINE)
    done = 0  # where `line` starts
    while matches := list(islice(found, _RECORDS_AT_A_TIME)):
        # Each last group is a tail, and follows its head and its board.
        last_groups = [match.lastindex or 0 for match in matches]
        which = np.array(last_groups) // 3 - 1
        starts, ends = (np.fromiter(map(edge, matches), np.int64) for edge in (re.Match.start, re.Match.end))
        heights = np.array([height for _, height in patterns])[which]
        skipped, gap_starts = np.zeros(len(matches), dtype=np.int64), np.r_[done, ends[:-1]]
        for at in np.flatnonzero(starts > gap_starts).tolist():
            skipped[at] = text.count("\n", gap_starts[at], starts[at])
        lines = line + np.cumsum(skipped + heights) - heights

        lots = lots_of(list(map(re.Match.group, matches, (3 * which + 2).tolist())))
        sound = np.zeros(len(matches), dtype=np.bool_)
        for lot in lots:
            sound[lot.rows] = True
        # A whole set of tiles between two others cannot be part of a larger grid, or the goal under a title.
        linked = sound[:-1] & sound[1:] & (skipped[1:] == 0)
        inner = np.r_[False, linked] & np.r_[linked, False]
        run_of, taken = np.cumsum(~inner) * len(patterns) + which, np.zeros_like(inner)
        for lot in lots:
            members = np.flatnonzero(inner[lot.rows])
            for some in (members[rows] for _, rows in groups(run_of[lot.rows[members]]) if len(rows) > 2):
                rows = lot.rows[some]
                taken[rows[1:]] = True
                alike, tail = [matches[at] for at in rows.tolist()], last_groups[rows[0]]
                sides = [match[tail - 2] for match in alike], [match[tail] for match in alike]
                yield _Run(Lot(rows, lot.numbers[some]), lines[rows], int(heights[rows[0]]), *sides)
        for at in np.flatnonzero(~taken).tolist():
            rest += _rows(text[gap_starts[at] : ends[at]], int(lines[at] - skipped[at]))
        done, line = int(ends[-1]), int(lines[-1] + heights[-1])
    rest += _rows(text[done:], line)


def _add_runs(runs: list[_Run], ledger: Ledger) -> bool:
    """Add each run as its example was read. False if an example was not just one sound board."""
    entries = {entry.line: entry for entry in ledger.entries}
    crowd = Counter(entry.line for entry in ledger.entries)
    titles = set(ledger.notices[TITLES])
    for run in runs:
        own_lines = range(top := int(run.lines[0]), top + run.height)
        reading = (
            entries[top].found if top in entries and sum(crowd[line] for line in own_lines) == 1 else None
        )
        if not (isinstance(reading, Reading) and isinstance(reading.result, Board)):
            return False
        if (boards := run.lot.read_like(0, reading.result)) is None:
            return False
        lines, (kinds, details) = run.lines[1:], _details(run, reading.detail)
        sources, goals = Places(ledger.hints.prefix, lines), [reading.goals] * len(details)
        stack = Stack(sources, reading.result.size, boards[1:], kinds, details, goals)
        ledger.blocks.append(Block(stack, lines * 0))
        for line in titles.intersection(own_lines):
            ledger.notices[TITLES] += (lines + line - top).tolist()
    return True


def _details(run: _Run, example: Detail) -> tuple[Counts, list[Detail]]:
    """The details of the records after the example, which differ from it only in their labels and notes."""
    heads = "\n".join(run.heads[1:]).translate(_DIGITS_ALIKE).split("\n")
    kinds, sides = numbered_kinds([*zip(heads, run.tails[1:], strict=True)])
    has_note = example.note == note_of(normalise(run.tails[0])) != ""
    texts = [
        (label_of_line(head, tail) or example.label, note_of(normalise(tail)) if has_note else example.note)
        for head, tail in sides
    ]
    merged, different = numbered_kinds(texts)
    return merged[kinds], [replace(example, label=label, note=note) for label, note in different]
