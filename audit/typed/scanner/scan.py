"""Read each block of tiles in the light of the words round it, and put it in the ledger."""

import re
from collections.abc import Iterable
from dataclasses import replace

from audit.messages import Message
from audit.puzzle.board import Board, Size
from audit.puzzle.goals import is_in_order
from audit.readings.claims import GoalClaim
from audit.readings.found import Reading
from audit.readings.values import TYPED, Doubt
from audit.typed.boards import assemble, with_extras
from audit.typed.goals import as_name, is_no_goal, stated_goals
from audit.typed.labels import (
    LEADS_TO,
    Meaning,
    column_titles,
    label_of,
    label_of_heading,
    label_of_line,
    meaning,
    note_of,
)
from audit.typed.ledger import Entry, Ledger
from audit.typed.scanner.grids import Block, records
from audit.typed.scanner.leftovers import Leftovers
from audit.typed.scanner.lines import Line, text_line, with_stretches
from audit.typed.scanner.pairs import join_pairs
from audit.typed.scanner.runs import tiles_in
from audit.typed.sizes import SIZE, sides_in, size_of, size_with, sizes_in
from audit.typed.spelling import has_blank
from audit.typed.tables.fields import Fields

_LONGEST_TITLE = 500  # characters of a line that are searched for words
_GOAL_BY_NAME = re.compile(r"([^:=,;\t]+)[:=,;\t]\**\s*+((?:\S+ or )*\S+(?: \S+)?)")
_SIZE_LINE = re.compile(
    rf"(?:\W*+(?:{SIZE}|board|grid|size|サイズ|(?:rows|col(?:umn)?s|width|height)\W++\d++))++\W*+",
    re.IGNORECASE,
)
_TATHAM_ID = re.compile(rf"{SIZE}:$")  # as in `5x3:1,2,...`, which gives the width first
# A longer line that mentions a goal is about the board below only if it ends in a colon.
_BRIEF = re.compile(r".*:|(?:[^\s\d]++\s*+){1,4}+")
_SHUFFLED = Message("typed-like-a-goal", "this mentions a goal, but its board is shuffled, so it is a trial")


def scan(lines: Iterable[Line], ledger: Ledger) -> None:
    scanner = _Scanner(ledger)
    comments = scanner.read(lines)
    scanner.leftovers.settle()
    ledger.entries.sort(key=lambda entry: entry.line)
    join_pairs(ledger)
    for entry in ledger.entries:
        if entry.meaning in (Meaning.END, Meaning.LIKE_A_GOAL) and isinstance(entry.found, Reading):
            ledger.notices[_SHUFFLED].append(entry.line)

    # A comment may quote a board, or be one row of a grid that is commented out.
    quoted = _Scanner(Ledger(replace(ledger.hints, size=None), ledger.line_of))
    quoted.read(comments)
    for entry in quoted.ledger.entries:
        if isinstance(claim := entry.found, GoalClaim) and isinstance(claim.goal, Board):
            entry.found = Reading(str(claim.source), claim.goal, claim.detail)
        if entry.board:
            ledger.pass_over(entry, "comment")


class _Scanner:
    def __init__(self, ledger: Ledger) -> None:
        self.ledger, self.leftovers, self.fields = ledger, Leftovers(ledger), Fields(ledger)
        self.heading = Meaning.NONE  # of the title above, until a board takes it
        self.label = ""  # of the latest title, for the boards that have none of their own
        self.titles: list[str] = []  # its parts, for as long as lines hold that many boards
        self.sides: dict[str, int] = {}  # that the titles above have named
        self.has_an_arrow = False  # the title above leads to the next board
        self.records = 0

    def read(self, lines: Iterable[Line]) -> list[Line]:
        """Returns the comments that hold numbers, as lines of their own."""
        comments: list[Line] = []

        def watched(line: Line) -> Line:
            for text in (cell.comment for cell in line.cells if re.search(r"\d", cell.comment)):
                comments.append(text_line(line.number, re.sub("#|//", " ", text)))
            return line

        for line, blocks in records(with_stretches(map(watched, lines), self.ledger.hints.size)):
            if blocks:
                self._boards(line, blocks)
            if line.is_a_record:
                self.fields.read_empty_cells(line)
                self._take_sizes("" if blocks else line.text[:_LONGEST_TITLE])
            elif line.text and not blocks:
                self._words(line)
        return comments

    def _words(self, line: Line) -> None:
        text, ledger = line.text[:_LONGEST_TITLE].strip(" \t,;|\"'"), self.ledger
        said, named = meaning(text), _GOAL_BY_NAME.fullmatch(text)
        goal = text if self.heading is Meaning.GOAL and as_name(text) else ""
        # An unknown name must not pass in silence, but `Goal, Start` is two titles.
        if named and meaning(named[1]) is Meaning.GOAL and not (is_no_goal(named[2]) or line.is_quiet):
            goal = named[2] if as_name(named[2]) or meaning(named[2]) is Meaning.NONE else ""
        self.heading, self.titles = Meaning.NONE, column_titles(text)
        self.has_an_arrow = bool(LEADS_TO.fullmatch(text))
        if goal:
            ledger.state(
                line.number,
                stated_goals(goal, ledger.source(line.number), ledger.hints.size, ledger.hints.blank),
            )
            return
        if len(self.titles) == 1 and not (line.is_quiet and named):
            self.heading = said if said is not Meaning.LIKE_A_GOAL or _BRIEF.fullmatch(text) else Meaning.NONE
        self._take_sizes(text)
        if self.heading is not Meaning.GOAL and not (_SIZE_LINE.fullmatch(text) and re.search(r"\d", text)):
            self.label = label_of_heading(text) or self.label
            self.leftovers.add_words(line, text)

    def _take_sizes(self, title: str) -> None:
        """Let a title shape the boards below it."""
        sizes, sides = sizes_in(title), sides_in(title)
        for size in sizes:
            if sum(other.cells == size.cells for other in {*sizes}) == 1:
                self.ledger.hints = self.ledger.hints.with_shape(size, either_way=True)
        if sides:
            self.sides |= sides
            self.ledger.hints = self.ledger.hints.with_shape(size_with(self.sides))

    def _boards(self, line: Line, blocks: list[Block]) -> None:
        self.records += 1
        titles = self.titles = self.titles if len(self.titles) == len(blocks) > 1 else []
        entries = [self._entry(line, block, titles[at] if titles else "") for at, block in enumerate(blocks)]
        heading, self.heading, self.has_an_arrow = self.heading, Meaning.NONE, False
        for at, (block, entry) in enumerate(zip(blocks, entries, strict=True)):
            if entry.meaning is Meaning.NONE and not block.first.cell.column.name:
                follows_or = at and entry.before.strip(" ,;") == "or"
                entry.meaning = (
                    entries[at - 1].meaning
                    if follows_or
                    else heading
                    if at == 0 or heading is Meaning.GOAL
                    else Meaning.NONE
                )
                if entry.meaning is Meaning.MOVES and entry.board:
                    entry.meaning = Meaning.NONE  # a solver's steps, under its heading, are positions of play
            if claim := _as_goal(entry):
                entry.found = claim
                self.ledger.add(entry, shapes_later_boards=len(blocks) == 1)
            else:
                self.leftovers.add(block, entry, entries)

    def _entry(self, line: Line, block: Block, title: str) -> Entry:
        first, after, ledger = block.first, block.stretches[-1].after, self.ledger
        column, note = first.cell.column, note_of(after)
        said = Meaning.GOAL if meaning(note) is Meaning.GOAL else meaning(first.before)
        said = said if said is not Meaning.NONE and not column.holds_boards else meaning(column.name or title)
        label = column.tags or label_of_line(first.before, note) or label_of(title) or self.label
        row = self.fields.context(first.cell, line.number, label, len(block.tiles))
        if block.size and len(block.grid) == 1:
            ledger.hints = ledger.hints.with_shape(block.size, either_way=True)

        stated, either_way = row.size or _size_beside(block, line)
        hints = row.hints.with_shape(stated, either_way)
        grid = (
            block.grid
            if len(block.grid) > 1 or len(block.rows) > 1
            else tiles_in(block.rows, size.cells if (size := hints.size or stated) else None)
        )
        result, own = (Doubt(row.fault), TYPED) if row.fault else assemble(row.unfolded(grid), hints, stated)
        reading = Reading(
            ledger.source(first.line), row.explained(result), with_extras(row.detail, own, note), row.goals
        )
        return Entry(
            first.line,
            reading,
            self.records,
            said,
            first.before,
            is_vouched_for=bool(stated) or hints.vouch_for(result.size),
            lines=len(block.stretches),
            has_row_breaks=len(grid) > 1,
            is_compact=first.run.is_compact,
            counts_from_zero=hints.blank is None and own.as_shown[:1] == ("0",),
            is_led_to=self.has_an_arrow or any(LEADS_TO.fullmatch(one.before) for one in block.stretches),
            column=line.cells.index(first.cell) if line.is_a_record else None,
            is_regular=said not in (Meaning.END, Meaning.LIKE_A_GOAL, Meaning.MOVES)
            and (len(block.rows) == 1 or bool(block.rows[0].separator) or has_blank(first_tiles(block))),
        )


def first_tiles(block: Block) -> list[str]:
    return [tile for row in block.rows for tile in row.tiles]


def _size_beside(block: Block, line: Line) -> tuple[Size | None, bool]:
    """The size that a board's own line gives it, and whether that may be meant either way round."""
    first, cells = block.first, len(block.tiles)
    if block.size:
        return block.size, True
    if (match := _TATHAM_ID.search(first.before[-9:])) and first.run.separator:
        return size_of(match[2], match[1]), False
    words = f"{first.before[-_LONGEST_TITLE:]} ~ {block.stretches[-1].after[:_LONGEST_TITLE]}"
    words += "".join(
        f" ~ {cell.text[:_LONGEST_TITLE]}"
        for cell in line.cells
        if not cell.column.name and cell is not first.cell
    )
    if len(words) < 7:
        return None, False
    # A size that is far from this board's is something else, such as a window's.
    stated = [(size_with(sides_in(words), cells), False), *((size, True) for size in sizes_in(words))]
    return next(
        ((size, either_way) for size, either_way in stated if size and abs(size.cells - cells) <= 2),
        (None, False),
    )


def _as_goal(entry: Entry) -> GoalClaim | None:
    """The goal that a board is: by a label that says so, or by one that hints at it if it is in order."""
    is_hinted = entry.meaning in (Meaning.END, Meaning.LIKE_A_GOAL, Meaning.MOVES)
    if entry.meaning is Meaning.GOAL or (is_hinted and entry.board and is_in_order(entry.board)):
        return entry.as_goal(implied=is_hinted)
    return None
