"""Read text that has no known structure: each board in the light of the words around it."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from audit.messages import Message
from audit.puzzle.board import Board, Size
from audit.puzzle.goals import is_in_order
from audit.readings.values import TYPED, Detail, Doubt, Reading, StatedGoal
from audit.typed.assemble import assemble
from audit.typed.decoding import LINE_TOO_LONG, MAX_LINE_CHARACTERS
from audit.typed.goals import as_name, is_no_goal, stated_goals
from audit.typed.grouping import Piece, pieces_of
from audit.typed.items import Item, Words, items_in
from audit.typed.labels import SIZE, Meaning, column_titles, meaning, pattern_of, size_line, size_of
from audit.typed.ledger import MOVES, REMARK, SHUFFLED, Entry, Ledger, ShapeFrom, as_remnant
from audit.typed.numbering import without_numbering
from audit.typed.regions import Row, one_under_another
from audit.typed.strays import Strays

_GOAL_BY_NAME = re.compile(r"([^:=,;\t]+)[:=,;\t]\**\s*((?:\S+ or )*\S+(?: \S+)?)")
_SIZE_LABEL = re.compile(rf"(?<![\w.]){SIZE}(\W*)$")
_MOST_WORDS_IN_A_HINT = (
    4  # a longer line that mentions a goal is about the board below only if it ends in `:`
)
_PAIR = Message(
    "typed-pair",
    "two boards with no labels were both taken as deals; if the second is the goal, put 'goal:' before it",
)


@dataclass(slots=True)
class _Candidate:
    """A piece, and what was made of it."""

    piece: Piece
    entry: Entry
    reading: Reading
    meaning: Meaning


def read_prose(rows: Iterable[Row], ledger: Ledger, details: Mapping[int, Detail] | None = None) -> None:
    """`details` are those of a table's rows, by line, where its boards are drawn over several rows."""
    start = len(ledger.entries)
    reader = _Reader(ledger, details or {})
    items = without_numbering(_items(rows, ledger), ledger.hints.size)
    for _, group in groupby(
        pieces_of(items), key=lambda one: None if isinstance(one, Words) else one.first.line
    ):
        reader.read(list(group))
    reader.strays.settle()
    entries = sorted(ledger.entries[start:], key=lambda entry: entry.line)
    ledger.entries[start:] = _with_goals_below(entries)
    match ledger.entries:
        case [Entry(found=Reading()), Entry(line, Reading(result=Board() as second))] if is_in_order(second):
            ledger.notices[_PAIR].append(line)


def _items(rows: Iterable[Row], ledger: Ledger) -> Iterator[Item]:
    def short_enough() -> Iterator[Row]:
        for line, text in rows:
            if len(text) > MAX_LINE_CHARACTERS:
                ledger.flag(line, LINE_TOO_LONG)
            yield line, "" if len(text) > MAX_LINE_CHARACTERS else text

    for line, text, beside in one_under_another(short_enough()):
        yield from items_in(line, text, beside)


class _Reader:
    def __init__(self, ledger: Ledger, details: Mapping[int, Detail]) -> None:
        self.ledger, self.details = ledger, details
        self.strays = Strays(ledger)
        self.heading = Meaning.NONE  # of the title above, until a board takes it
        self.under_moves = False
        self.titles: list[str] = []  # its parts, for as long as lines hold that many boards

    def read(self, group: Sequence[Piece | Words]) -> None:
        """Lines of words, or the pieces that start on one line."""
        candidates = []
        for one in group:
            if isinstance(one, Words):
                self._words(one)
            else:
                candidates.append(self._candidate(one))
        if candidates:
            self._line_of_boards(candidates)

    def _words(self, words: Words) -> None:
        text, ledger = words.text[:500], self.ledger
        if words.quiet:
            if text.startswith(("#", "//")):  # in Markdown, that is a heading
                self.heading = (
                    Meaning.GOAL
                    if re.fullmatch(r"[^:=]*:?", text) and meaning(text) is Meaning.GOAL
                    else Meaning.NONE
                )
            self.strays.add(words)
            return
        named = _GOAL_BY_NAME.fullmatch(text)
        under_goal, self.heading, self.titles = (
            self.heading is Meaning.GOAL,
            Meaning.NONE,
            column_titles(text),
        )
        if under_goal and as_name(text):
            ledger.state(words.line, stated_goals(text, ledger.hints.source(words.line)))
        elif meaning(text) is Meaning.GOAL and not (named and is_no_goal(named[2])) and len(self.titles) == 1:
            self.heading = Meaning.GOAL
        elif named and meaning(named[1]) is Meaning.GOAL and self._names_a_goal(named[2]):
            source = ledger.hints.source(words.line)
            ledger.state(words.line, stated_goals(named[2], source, ledger.hints.size, ledger.hints.blank))
        elif size := size_line(text):
            ledger.hints, self.heading = (
                ledger.hints.with_shape(size),
                Meaning.GOAL if under_goal else self.heading,
            )
        else:
            is_brief = text.endswith(":") or (
                len(text.split()) <= _MOST_WORDS_IN_A_HINT and not re.search(r"\d", text)
            )
            self.heading = (
                Meaning.LIKE_A_GOAL if is_brief and meaning(text) is Meaning.LIKE_A_GOAL else self.heading
            )
            self.under_moves = meaning(text) is Meaning.MOVES
            self.strays.add(words)

    @staticmethod
    def _names_a_goal(text: str) -> bool:
        """Even an unknown one, which must not pass in silence; but not a title, as in `Goal, Start`."""
        return bool(as_name(text)) or not (is_no_goal(text) or meaning(text) is not Meaning.NONE)

    def _candidate(self, piece: Piece) -> _Candidate:
        tiles, strip, hints = piece.first, piece.first.strip, self.ledger.hints
        stated = tiles.size or _size_in_label(strip.label, piece)
        result, labels = assemble(piece.lines, hints, stated)
        shape_from = ShapeFrom.LINES if len(piece.parts) > 1 else ShapeFrom.ONE_LINE
        if stated or hints.vouch_for(result.size):
            shape_from = ShapeFrom.STATEMENT
        elif piece.suspect and isinstance(result, Board):
            result = as_remnant(result)
        detail = self.details.get(tiles.line, TYPED)
        if labels or (strip.note and not detail.note):
            detail = replace(detail, note=detail.note or strip.note, as_shown=labels)
        reading = Reading(hints.source(tiles.line), result, detail)
        said = Meaning.GOAL if meaning(strip.note) is Meaning.GOAL else meaning(strip.label)
        return _Candidate(piece, Entry(tiles.line, reading, shape_from), reading, said)

    def _line_of_boards(self, candidates: list[_Candidate]) -> None:
        under_goal = self.heading is Meaning.GOAL
        stray = [
            one
            for one in candidates
            if not (under_goal or one.meaning is Meaning.GOAL)
            and self.strays.is_stray(one.piece, one.reading.result, one.meaning, self.under_moves)
        ]
        self.under_moves = False
        boards = [one for one in candidates if all(one is not other for other in stray)]
        if stray and stray[0] is candidates[0]:
            self.strays.add_piece(stray[0].piece, stray[0].entry)
        if not boards:
            self.heading = Meaning.NONE
            return
        self._settle_meanings(boards)
        goals = tuple(goal for one in boards if (goal := self._as_goal(one)))
        trials = [one for one in boards if one.entry.found is one.reading]
        for one in trials:
            one.entry.found = replace(one.reading, goals=goals or None)
            self.ledger.entries.append(one.entry)
        line = boards[0].entry.line
        if not trials:
            self.ledger.state(line, goals)
        for one in boards:
            remarks = " ".join(part.strip.label + " ~ " + part.strip.note for part in one.piece.parts)
            self.ledger.flag_quoted(line, remarks, one.reading.result)
            self.strays.saw_board(one.piece, one.reading.result)

    def _settle_meanings(self, boards: list[_Candidate]) -> None:
        """Where a label says nothing, take the meaning of the heading, or of the place in the line."""
        self.titles = self.titles if len(self.titles) == len(boards) > 1 else []
        headings = [*map(meaning, self.titles)] or [self.heading] * len(boards)
        self.heading, first = Meaning.NONE, boards[0]
        for before, one, heading in zip([None, *boards], boards, headings, strict=False):
            label, result = one.piece.first.strip.label, one.reading.result
            if one.meaning is Meaning.NONE and before and re.fullmatch(r"\W*or\W*", label):
                one.meaning = before.meaning
            elif one.meaning is Meaning.NONE or (heading is Meaning.GOAL and not re.search(r"\w", label)):
                one.meaning = heading
            if one.meaning is not Meaning.NONE or not before or not isinstance(result, Board):
                continue
            if len(boards) == 2 and is_in_order(result) and result.size == first.reading.result.size:
                one.meaning = Meaning.LIKE_A_GOAL
            elif not re.search(r"[^\W\d]", re.sub(SIZE, "", label)) or one.piece.first.beside:
                self.ledger.notices[_PAIR] += [one.entry.line] * (len(boards) == 2 and not self.titles)
            elif pattern_of(label).strip(" ,;") != pattern_of(first.piece.first.strip.label):
                one.meaning = Meaning.REMARK

    def _as_goal(self, one: _Candidate) -> StatedGoal | None:
        """The goal that a candidate is. If it is none, it stays a trial, and may be flagged."""
        result, detail = one.reading.result, replace(TYPED, as_shown=one.reading.detail.as_shown)
        in_order = isinstance(result, Board) and is_in_order(result)
        if one.meaning is Meaning.GOAL or (in_order and one.meaning in (Meaning.LIKE_A_GOAL, Meaning.MOVES)):
            implied = one.meaning is not Meaning.GOAL
            one.entry.found = StatedGoal(
                one.reading.source, result, result.size, detail=detail, implied=implied
            )
            return one.entry.found
        if one.meaning is Meaning.LIKE_A_GOAL:
            self.ledger.notices[SHUFFLED].append(one.entry.line)
        elif isinstance(result, Board) and (
            reason := {Meaning.REMARK: REMARK, Meaning.MOVES: MOVES}.get(one.meaning)
        ):
            doubt = Doubt(reason, result.labels, tuple(range(result.size.cells)))
            one.entry.found = one.reading = replace(one.reading, result=doubt)
        return None


def _with_goals_below(entries: list[Entry]) -> list[Entry]:
    """A goal rules the boards below it, unless the text gives each start first and its goal after."""
    groups = [
        list(group) for _, group in groupby(entries, key=lambda entry: isinstance(entry.found, Reading))
    ]
    if len(groups) < 4 or not isinstance(entries[0].found, Reading):
        return entries
    if len(groups) % 2 and any(len(trials) > 1 for trials in groups[::2]):
        return entries
    for trials, below in zip(groups[::2], [*groups[1::2], []], strict=False):
        goals = tuple(entry.found for entry in below if isinstance(entry.found, StatedGoal))
        for entry in trials:
            if isinstance(entry.found, Reading) and entry.found.goals is None:
                entry.found = replace(entry.found, goals=goals)
    return [entry for trials in groups[::2] for entry in trials]


def _size_in_label(label: str, piece: Piece) -> Size | None:
    if not (match := _SIZE_LABEL.search(label[-40:])):
        return None
    # Simon Tatham's game ids, `5x3:1,2,...`, give the width first.
    width_first = match[3] == ":" and len(piece.lines) == 1 and piece.lines[0].in_cells
    size = size_of(match[2], match[1]) if width_first else size_of(match[1], match[2])
    # Elsewhere in a label, a size far from this board's is something else, such as a window's.
    return size if size and (width_first or abs(size.cells - len(piece.tokens)) <= 2) else None
