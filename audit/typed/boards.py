"""Read pieces in the light of the words around them: goal lines, sizes, titles and nonsense."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from audit.errors import AuditError
from audit.phrases import count, listed, quoted
from audit.puzzle.board import Board, Size
from audit.readings.values import Doubt, Notice, Reading, Stack, StatedGoal
from audit.typed.assemble import Shapes, assemble
from audit.typed.columns import GOAL_WORDS
from audit.typed.free import TOTAL
from audit.typed.goal_text import as_name, stated_goals
from audit.typed.grouping import Grouped, Piece, pieces_of
from audit.typed.items import Words
from audit.typed.numbering import without_numbering
from audit.typed.rows import End, Entry, Fault, Repeat
from audit.typed.suspects import with_suspects_marked
from audit.typed.table import items_of

Found = Reading | Stack | StatedGoal | Notice

_SIZE = r"(\d{1,3}) ?[x×] ?(\d{1,3})"
_GOAL = rf"(?:{GOAL_WORDS})(?:[\s(]*{_SIZE}\)?)?"
_GOAL_LABEL = re.compile(rf"(?<![a-z_])(?<!to )(?<!from ){_GOAL}\W*(?:{_SIZE}\W*)?$", re.IGNORECASE)
_GOAL_TITLE = re.compile(rf"\W*(?:{_SIZE} )?{_GOAL}\W*", re.IGNORECASE)
_GOAL_BY_NAME = re.compile(
    rf"[-*\s]*(?:{GOAL_WORDS})\**\s*[:=,;\t]\**\s*((?:\S+ or )*\S+(?: \S+)?)", re.IGNORECASE
)
_SIZE_TITLE = re.compile(rf"(?:size|サイズ)?\W*{_SIZE}\W*", re.IGNORECASE)
_SIZE_LABEL = re.compile(rf"(?<![\w.]){_SIZE}(\W*)$")
_LOG_PREFIX = r"\d:\d\d|\b(?:INFO|DEBUG|WARN|WARNING|TRACE)\b"
_HEADING = re.compile(rf":$|{_SIZE}|^(?!\d+$)\w+ ?\d+\w*$|^\d+\D{{1,3}}$|{_LOG_PREFIX}|^\W*$")


class BoardReader:
    """Reads one source. `name` is put before each place."""

    def __init__(self, name: str, size: Size | None, shapes: Shapes) -> None:
        self._name, self._size, self._shapes = name, size, dict(shapes)
        self._last: Reading | None = None
        self._label: str | None = None  # of the line above, if it was a board on one line
        self._goal_follows = False
        self._titles: list[str] = []

    def read(self, entries: Iterable[Entry]) -> Iterator[Found]:
        yield from self._entries(entries)
        if self._last and self._titles:
            lines = f"{count(len(self._titles), 'line')} with no board as titles or remarks"
            yield Notice(f"{self._name}: took {lines} (at {listed(self._titles)})")

    def _entries(self, entries: Iterable[Entry]) -> Iterator[Found]:
        items = without_numbering(items_of(entries), self._size)
        for group in with_suspects_marked(pieces_of(items)):
            for found in self._group(group):
                if isinstance(found, Reading):
                    self._last = found
                elif isinstance(found, StatedGoal) and isinstance(found.goal, Board):
                    self._shapes[found.goal.size.cells] = found.goal.size
                yield found

    def _source(self, place: str) -> str:
        return f"{self._name}:{place}" if place else self._name

    def _group(self, group: Grouped) -> Iterator[Found]:
        match group:
            case Piece():
                yield self._piece(group)
            case Words():
                yield from self._words(group)
            case Repeat():
                yield from self._repeat(group)
            case Fault():
                yield Reading(self._source(group.place), Doubt(group.cause))
            case StatedGoal():
                yield replace(group, origin=self._source(group.origin))
            case End():
                self._label, self._goal_follows = None, False

    def _piece(self, piece: Piece) -> Reading | StatedGoal:
        tiles, strip, source = piece.first, piece.first.strip, self._source(piece.first.place)
        self._label = strip.label if len(piece.lines) == len(strip.lines) else None
        is_goal = (
            self._goal_follows or _GOAL_LABEL.search(strip.label[-80:]) or _GOAL_TITLE.fullmatch(strip.note)
        )
        self._goal_follows = False
        stated = tiles.size or _size_in_label(strip.label, piece)
        result = assemble(piece.lines, self._size or stated, self._shapes, literal=tiles.literal)
        vouched_for = (self._size, stated, *self._shapes.values())
        if isinstance(result, Board) and stated and stated != result.size:
            result = _in_doubt(result, f"it is written as {stated}, and --size says {result.size}")
        elif isinstance(result, Board) and piece.suspect and result.size not in vouched_for:
            mend = f"if it is whole, put the line 'size: {result.size}' above it"
            result = _in_doubt(result, f"this {result.size} board may be part of a damaged one; {mend}")
        if is_goal:
            return StatedGoal(source, result, result.size)
        if isinstance(result, Doubt) and tiles.earlier_doubt and "?" in str(result):
            result = replace(result, reason=tiles.earlier_doubt)
        noted = strip.note and not tiles.detail.note
        return Reading(source, result, replace(tiles.detail, note=strip.note) if noted else tiles.detail)

    def _words(self, words: Words) -> Iterator[Found]:
        text, label = words.text[:500], self._label
        under_goal_title = self._goal_follows
        # Only empty lines and code fences may stand between the title `Goal` and its board.
        self._goal_follows = bool(_GOAL_TITLE.fullmatch(text)) or (
            under_goal_title and text[:3] in ("", "```")
        )
        if self._goal_follows:
            return
        if under_goal_title and as_name(text):
            yield from stated_goals(text, self._source(words.place))
        elif words.quiet:
            self._label = label if text else None
        elif named := _GOAL_BY_NAME.fullmatch(text):
            yield from stated_goals(named[1], self._source(words.place), self._size)
        elif (size := _SIZE_TITLE.fullmatch(text)) and (shape := _size(size[1], size[2])):
            self._shapes[shape.cells] = shape
        elif label is not None and self._should_be_a_board(text, label):
            yield Reading(self._source(words.place), Doubt(f"{quoted(text)} is not a board"))
        else:
            self._titles.append(words.place)
            self._label = None

    def _should_be_a_board(self, text: str, label: str) -> bool:
        """Words directly under a one-line board, which begin as that line does, took a board's place."""
        pattern = re.sub(r"\d+", "0", label).strip(" \t[({\"'")
        if pattern and not re.search(rf"(?:{_LOG_PREFIX})\S*$", label.strip()):
            return re.sub(r"\d+", "0", text).startswith(pattern)
        like_earlier_titles = bool(self._titles) and not text[0].islower()
        return not (pattern or like_earlier_titles or _HEADING.search(text) or TOTAL.match(text))

    def _repeat(self, repeat: Repeat) -> Iterator[Found]:
        last = self._last
        follows = last and last.source == self._source(str(repeat.first_line - 1))
        if last and follows and isinstance(last.result, Board) and last.result.tiles == repeat.numbers_before:
            lines = range(repeat.first_line, repeat.first_line + len(repeat.lines))
            yield Stack([f"{self._name}:{line}" for line in lines], last.result.size, repeat.numbers)
        else:
            yield from self._entries(repeat.rows())


def _size(rows: str, cols: str) -> Size | None:
    try:
        return Size(int(rows), int(cols))
    except AuditError:
        return None


def _size_in_label(label: str, piece: Piece) -> Size | None:
    match = _SIZE_LABEL.search(label[-40:]) if label else None
    if not match:
        return None
    # Simon Tatham's game ids, `5x3:1,2,...`, give the width first.
    width_first = match[3] == ":" and len(piece.lines) == 1 and piece.lines[0].in_cells
    size = _size(match[2], match[1]) if width_first else _size(match[1], match[2])
    cells = sum(len(line.tokens) for line in piece.lines)
    # Elsewhere in a label, a size far from this board's is something else, such as a window's.
    return size if size and (width_first or abs(size.cells - cells) <= 2) else None


def _in_doubt(board: Board, reason: str) -> Doubt:
    return Doubt(reason, board.labels, tuple(range(board.size.cells)))
