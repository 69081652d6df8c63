"""Interpret each block of tiles by the words around it, and put it in the ledger."""

import re
from collections.abc import Iterable
from dataclasses import replace

from audit.messages import Message
from audit.puzzle.board import Size
from audit.puzzle.goals import is_in_order
from audit.readings.found import Reading
from audit.typed.labels import LEADS_TO, Meaning, label_of, label_of_line, meaning, note_of
from audit.typed.ledger import Ledger, LedgerEntry
from audit.typed.scanner.grids import Block, records
from audit.typed.scanner.leftovers import Leftovers
from audit.typed.scanner.lines import Line, text_line, with_tile_runs
from audit.typed.scanner.pairs import join_pairs
from audit.typed.scanner.titles import Titles
from audit.typed.sizes import SIZE, sides_in, size_of, size_with, sizes_in
from audit.typed.tables.fields import Fields

_LONGEST_TITLE = 500  # characters of a line that are searched for words
_HINTS_AT_A_GOAL = (Meaning.END, Meaning.LIKE_A_GOAL, Meaning.MOVES)
_TATHAM_ID = re.compile(rf"{SIZE}:$")  # as in `5x3:1,2,...`, which gives the width first
_SHUFFLED = Message("typed-like-a-goal", "this mentions a goal, but its board is shuffled, so it is a trial")


def scan(lines: Iterable[Line], ledger: Ledger) -> None:
    comments: list[Line] = []

    def keeping_comments(line: Line) -> Line:
        texts = (cell.comment for cell in line.cells if re.search(r"\d", cell.comment))
        comments.extend(text_line(line.number, re.sub("#|//", " ", text)) for text in texts)
        return line

    _Scanner(ledger).read(map(keeping_comments, lines))
    join_pairs(ledger)
    for entry in ledger.entries:
        if entry.meaning in (Meaning.END, Meaning.LIKE_A_GOAL) and entry.is_trial:
            ledger.notices[_SHUFFLED].append(entry.line)

    # A comment may quote a board, or be one row of a grid that is commented out.
    quoted = _Scanner(Ledger(replace(ledger.hints, size=None), ledger.line_of))
    for line, blocks in records(with_tile_runs(comments, None)):
        for entry in (quoted.entry(line, block) for block in blocks):
            if entry.board and entry.board.size.cells > 4:
                ledger.pass_over(entry, "comment")


class _Scanner:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._titles = ledger, Titles(ledger)
        self._leftovers, self._fields = Leftovers(ledger), Fields(ledger)
        self._records = 0

    def read(self, lines: Iterable[Line]) -> None:
        for line, blocks in records(with_tile_runs(lines, self._ledger.hints.size)):
            words = "" if blocks else line.text[:_LONGEST_TITLE].strip(" \t,;|\"'")
            if blocks:
                self._boards(line, blocks)
            if line.is_a_record:
                self._fields.read_empty_cells(line)
                self._titles.take_sizes(words)
            elif words and not self._titles.read(line.number, words, line.is_empty_or_comment):
                self._leftovers.add_words(line, words)
        self._leftovers.settle()
        self._ledger.entries.sort(key=lambda entry: entry.line)

    def _boards(self, line: Line, blocks: list[Block]) -> None:
        titles, self._records = self._titles, self._records + 1
        titles.columns = titles.columns if len(titles.columns) == len(blocks) > 1 else []
        entries = [*map(self.entry, [line] * len(blocks), blocks, titles.columns or [""] * len(blocks))]
        for at, (block, entry) in enumerate(zip(blocks, entries, strict=True)):
            if entry.meaning is Meaning.NONE and not block.first.cell.column.name:
                if at and entry.before.strip(" ,;") == "or":
                    entry.meaning = entries[at - 1].meaning
                # Under the heading of a solution, boards are positions of play, which count as usual.
                elif titles.meaning is Meaning.GOAL or not (
                    at or (entry.board and titles.meaning is Meaning.MOVES)
                ):
                    entry.meaning = titles.meaning
            is_hinted = entry.meaning in _HINTS_AT_A_GOAL
            entry.is_regular &= not is_hinted
            if entry.meaning is Meaning.GOAL or (is_hinted and entry.board and is_in_order(entry.board)):
                entry.found = entry.as_goal(implied=is_hinted)
                self._ledger.add(entry, shapes_later_boards=len(blocks) == 1)
            else:
                self._leftovers.add(block, entry, [*entries[max(at - 2, 0) : at], *entries[at + 1 : at + 3]])
        titles.meaning, titles.is_an_arrow = Meaning.NONE, False

    def entry(self, line: Line, block: Block, title: str = "") -> LedgerEntry:
        """Read a block as an entry. `title` is its part of the heading, where boards stand side by side."""
        first, ledger = block.first, self._ledger
        column, note = first.cell.column, note_of(block.tile_runs[-1].after)
        said = Meaning.GOAL if meaning(note) is Meaning.GOAL else meaning(first.before)
        label = column.tags or label_of_line(first.before, note) or label_of(title) or self._titles.label
        if len(block.grid) == 1:  # a header such as `2 8 100` is for all the lines below
            ledger.hints = ledger.hints.with_shape(block.size, either_way=True)
        result, detail, goals, is_size_stated = self._fields.read(block, _size_beside(block, line))
        return LedgerEntry(
            first.line,
            Reading(
                ledger.source(first.line),
                result,
                replace(detail, label=label, note=detail.note or note),
                goals,
            ),
            self._records,
            meaning(column.name or title) if said is Meaning.NONE or column.holds_boards else said,
            first.before,
            lines=len(block.tile_runs),
            column=line.cells.index(first.cell) if line.is_a_record else None,
            is_size_stated=is_size_stated,
            is_led_to=self._titles.is_an_arrow
            or any(LEADS_TO.fullmatch(one.before) for one in block.tile_runs),
            is_regular=not block.rests_on_spacing,
        )


def _size_beside(block: Block, line: Line) -> tuple[Size | None, bool]:
    """The size that a board's own line gives it, and whether that may be meant either way round."""
    first, cells = block.first, len(block.tiles)
    if block.size:
        return block.size, True
    if (match := _TATHAM_ID.search(first.before[-9:])) and first.run.separator:
        return size_of(match[2], match[1]), False
    others = (cell.text for cell in line.cells if not cell.column.name and cell is not first.cell)
    texts = first.before[-_LONGEST_TITLE:], block.tile_runs[-1].after, *others
    words = " ~ ".join(text[:_LONGEST_TITLE] for text in texts)
    # A size that is far from the number of tiles belongs to something else, such as a window.
    for size, either_way in (
        (size_with(sides_in(words), cells), False),
        *((size, True) for size in sizes_in(words)),
    ):
        if size and abs(size.cells - cells) <= 2:
            return size, either_way
    return None, False
