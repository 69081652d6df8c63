"""Read text that has no known structure: each board in the light of the words around it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import groupby

from audit.messages import Message
from audit.puzzle.board import Board, Size
from audit.puzzle.goals import is_in_order
from audit.readings.claims import GoalClaim
from audit.readings.found import Reading, RowGoals
from audit.readings.values import TYPED, Detail, Guess
from audit.typed.decoding import LINE_TOO_LONG, MAX_LINE_CHARACTERS
from audit.typed.ledger import SHUFFLED, Entry, Ledger, ShapeFrom, as_remnant
from audit.typed.prose.grouping import Piece, pieces_of
from audit.typed.prose.items import Words, items_in
from audit.typed.prose.numbering import without_numbering
from audit.typed.prose.regions import Row, one_under_another
from audit.typed.prose.strays import Strays, is_stray
from audit.typed.tiles.assemble import assemble, with_extras
from audit.typed.tiles.goals import as_name, is_no_goal, stated_goals
from audit.typed.tiles.labels import (
    SIZE,
    Meaning,
    column_titles,
    label_of,
    label_of_heading,
    label_of_line,
    meaning,
    pattern_of,
    size_line,
    size_of,
)

_GOAL_BY_NAME = re.compile(r"([^:=,;\t]+)[:=,;\t]\**\s*((?:\S+ or )*\S+(?: \S+)?)")
_SIZE_LABEL = re.compile(rf"(?<![\w.]){SIZE}(\W*)$")
# A longer line that mentions a goal is about the board below only if it ends in a colon.
_BRIEF = re.compile(r".*:|(?:[^\s\d]+\s*){1,4}+")
_PAIR = Message(
    "typed-pair",
    "two boards with no labels were both taken as deals; if the second is the goal, put 'goal:' before it",
)


@dataclass(slots=True)
class _Candidate:
    """A piece, and what was made of it."""

    piece: Piece
    reading: Reading
    shape_from: ShapeFrom
    meaning: Meaning

    def entry(self, goals: RowGoals = None) -> Entry:
        reading, is_remark = replace(self.reading, goals=goals), self.meaning is Meaning.REMARK
        if (is_remark or self.meaning is Meaning.MOVES) and isinstance(reading.result, Board):
            reading = replace(reading, detail=replace(reading.detail, passed_over=True))
        return Entry(self.piece.first.line, reading, self.shape_from, is_remark=is_remark)


def read_prose(rows: Iterable[Row], ledger: Ledger, details: Mapping[int, Detail] | None = None) -> None:
    """`details` are those of a table's rows, by line, where its boards are drawn over several rows."""
    start, reader = len(ledger.entries), _Reader(ledger, details or {})
    items = (item for row in one_under_another(_short(rows, ledger)) for item in items_in(*row))
    pieces = pieces_of(without_numbering(items, ledger.hints.size))
    for _, group in groupby(pieces, key=lambda one: one.first.line if isinstance(one, Piece) else None):
        on_one_line = []
        for one in group:
            if isinstance(one, Words):
                reader.words(one)
            else:
                on_one_line.append(reader.candidate(one))
        if on_one_line:
            reader.line_of_boards(on_one_line)
    reader.strays.settle()
    ledger.entries[start:] = sorted(ledger.entries[start:], key=lambda entry: entry.line)
    match ledger.entries:
        case [Entry(found=Reading()), Entry(line, Reading(result=Board() as second))] if is_in_order(second):
            ledger.notices[_PAIR].append(line)


def _short(rows: Iterable[Row], ledger: Ledger) -> Iterator[Row]:
    for line, text in rows:
        if len(text) > MAX_LINE_CHARACTERS:
            ledger.flag(line, LINE_TOO_LONG)
        yield line, "" if len(text) > MAX_LINE_CHARACTERS else text


class _Reader:
    def __init__(self, ledger: Ledger, details: Mapping[int, Detail]) -> None:
        self.ledger, self.details = ledger, details
        self.strays = Strays(ledger)
        self.heading = Meaning.NONE  # of the title above, until a board takes it
        self.label = ""  # of the latest heading, for the boards that have none of their own
        self.titles: list[str] = []  # its parts, for as long as lines hold that many boards

    def words(self, words: Words) -> None:
        text, ledger, hints = words.text[:500], self.ledger, self.ledger.hints
        said, named = meaning(text), _GOAL_BY_NAME.fullmatch(text)
        if words.quiet:
            if text.startswith(("#", "//")):  # in Markdown, that is a heading
                self.heading = said if said is Meaning.GOAL and not named else Meaning.NONE
                self._take_label(text, said)
            self.strays.add(words)
            return
        size, either_way = size_line(text)
        if size:
            ledger.hints = hints.with_shape(size, either_way)
            return
        goal = text if self.heading is Meaning.GOAL and as_name(text) else ""
        # An unknown name must not pass in silence, but `Goal, Start` is two titles.
        if named and meaning(named[1]) is Meaning.GOAL and not is_no_goal(named[2]):
            goal = named[2] if as_name(named[2]) or meaning(named[2]) is Meaning.NONE else ""
        self.heading, self.titles = Meaning.NONE, column_titles(text)
        if goal:
            ledger.state(words.line, stated_goals(goal, hints.source(words.line), hints.size, hints.blank))
        elif said is Meaning.GOAL and len(self.titles) == 1:
            self.heading = said
        else:
            if said is Meaning.MOVES or (said is Meaning.LIKE_A_GOAL and _BRIEF.fullmatch(text)):
                self.heading = said
            self._take_label(text, said)
            self.strays.add(words)

    def _take_label(self, heading: str, said: Meaning) -> None:
        if said is not Meaning.GOAL:
            self.label = label_of_heading(heading) or self.label

    def candidate(self, piece: Piece) -> _Candidate:
        tiles, strip = piece.first, piece.first.strip
        stated, either_way = (tiles.size, True) if tiles.size else _size_in_label(strip.label, piece)
        hints = self.ledger.hints.with_shape(stated, either_way)
        result, own = assemble(piece.lines, hints, stated)
        vouched = stated or hints.vouch_for(result.size)
        if piece.suspect and isinstance(result, Board) and not vouched:
            result = as_remnant(result)
        shape_from = ShapeFrom.LINES if len(piece.parts) > 1 else ShapeFrom.of_line(strip)
        label = label_of_line(strip.label, piece.parts[-1].strip.note) or self.label
        row = replace(self.details.get(tiles.line, TYPED), label=label, guesses=frozenset({Guess.DEAL}))
        said = Meaning.GOAL if meaning(strip.note) is Meaning.GOAL else meaning(strip.label)
        reading = Reading(hints.source(tiles.line), result, with_extras(row, own, strip.note))
        return _Candidate(piece, reading, ShapeFrom.STATEMENT if vouched else shape_from, said)

    def line_of_boards(self, candidates: list[_Candidate]) -> None:
        heading, self.heading, boards = self.heading, Meaning.NONE, []
        for one in candidates:
            if Meaning.GOAL in (heading, one.meaning) or not is_stray(
                one.piece, one.reading, one.meaning, heading
            ):
                boards.append(one)
            elif one is candidates[0]:  # numbers that follow a board on its line only tell about it
                self.strays.add_piece(one.piece, one.entry())
        if not boards:
            return
        self._settle_meanings(boards, Meaning.NONE if heading is Meaning.MOVES else heading)
        line, roles = boards[0].piece.first.line, [self._as_goal(one) for one in boards]
        goals = tuple(filter(None, roles))
        self.ledger.entries += [
            one.entry(goals or None) for one, goal in zip(boards, roles, strict=True) if not goal
        ]
        self.ledger.state(line, goals if all(roles) else ())
        for one in boards:
            remarks = " ~ ".join(
                text for part in one.piece.parts for text in (part.strip.label, part.strip.note)
            )
            self.ledger.pass_over(line, remarks, "remark", one.reading.result)
            self.strays.saw_board(one.piece, one.reading.result)

    def _settle_meanings(self, boards: list[_Candidate], heading: Meaning) -> None:
        """Where a label says nothing, take the meaning of the heading, or of the place in the line."""
        self.titles = self.titles if len(self.titles) == len(boards) > 1 else []
        first = boards[0]
        for one, title in zip(boards, self.titles, strict=False):
            one.reading = replace(one.reading, detail=replace(one.reading.detail, label=label_of(title)))
        for one, above in zip(boards, [*map(meaning, self.titles)] or [heading] * len(boards), strict=True):
            label, result = pattern_of(one.piece.first.strip.label).strip(" ,;"), one.reading.result
            if one.meaning is Meaning.NONE:
                one.meaning = first.meaning if label == "or" else above
            if one.meaning is not Meaning.NONE or one is first or not isinstance(result, Board):
                continue
            has_words = re.search(r"[^\W\d]{3}", label) and not one.piece.first.beside
            if has_words and label != pattern_of(first.piece.first.strip.label):
                one.meaning = Meaning.REMARK
            elif len(boards) == 2 and result.size == first.reading.result.size and not self.titles:
                if is_in_order(result):
                    one.meaning = Meaning.LIKE_A_GOAL
                else:
                    self.ledger.notices[_PAIR].append(one.piece.first.line)

    def _as_goal(self, one: _Candidate) -> GoalClaim | None:
        """The goal that a candidate is. If it is none, it stays a reading."""
        result, stated = one.reading.result, one.meaning is Meaning.GOAL
        hinted = one.meaning in (Meaning.LIKE_A_GOAL, Meaning.MOVES)
        if stated or (hinted and isinstance(result, Board) and is_in_order(result)):
            claim = one.reading.as_goal()
            return replace(claim, detail=with_extras(TYPED, claim.detail), implied=not stated)
        if one.meaning is Meaning.LIKE_A_GOAL:
            self.ledger.notices[SHUFFLED].append(one.piece.first.line)
        return None


def _size_in_label(label: str, piece: Piece) -> tuple[Size | None, bool]:
    """The size that a label ends in, and whether it may be meant either way round."""
    if not (match := _SIZE_LABEL.search(label[-40:])):
        return None, False
    # Simon Tatham's game ids, `5x3:1,2,...`, give the width first.
    if match[3] == ":" and len(piece.lines) == 1 and piece.lines[0].in_cells:
        return size_of(match[2], match[1]), False
    size = size_of(match[1], match[2])
    # Elsewhere in a label, a size far from this board's is something else, such as a window's.
    return size if size and abs(size.cells - len(piece.tokens)) <= 2 else None, True
