"""JSON and JSON Lines as tables: objects with the same keys are the rows of one."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from audit.messages import Message, verbatim
from audit.puzzle.board import MAX_SIDE, Board
from audit.puzzle.goals import is_in_order
from audit.typed.decoding import LINE_TOO_LONG, MAX_LINE_CHARACTERS
from audit.typed.ledger import Ledger
from audit.typed.tables.columns import BOARD, GOAL, SHAPE_ROLES, header_of, role_of
from audit.typed.tables.slots import plan_for, resembles_a_board
from audit.typed.tables.table import Table
from audit.typed.tiles.goals import stated_goals
from audit.typed.tiles.labels import Meaning, meaning

MAX_NESTING = 32

Pairs = tuple[tuple[str, Any], ...]  # an object, so that no repeated key is lost

_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_LENIENT = re.compile(f'({_STRING}|"[^\n]*)' + r"|//[^\n]*|,(?=\s*+[\]}])")
_OPENING = re.compile(r"\s*+(?:(?://|```).*+\s*+)*+(?=[\[{])")
_OBJECT_OR_SPREAD_LIST = re.compile(r'[\[\s]*+\{\s*+"|\[[ \t]*+\n\s*+[\[\d"n-]|\[\s*+"')
_BETWEEN_VALUES = re.compile(r"[\s,:]*")
_PARSE = json.JSONDecoder(object_pairs_hook=tuple, strict=False).raw_decode
_ROWS_AT_A_TIME = 20_000
_TOO_DEEP = Message(
    "typed-json-depth", "the JSON is nested deeper than the limit of {n} levels", n=MAX_NESTING
)
_NO_BOARD = Message("typed-no-board-in-record", "this record has no board")


def looks_like_json(text: str) -> bool:
    """Lists written one a line need no parser: they read as any other brackets do."""
    if not (opening := _OPENING.match(text)):
        return False
    if _OBJECT_OR_SPREAD_LIST.match(text, opening.end()):
        return '"' in text or not re.search("[A-Z_x.]", text[opening.end() :])
    one_line = "\n" not in text[opening.end() :].strip()
    return one_line and bool(re.fullmatch(r"\[\s*\[(?:[\d\s,\[\]]|null|-1)*+", text[opening.end() :]))


def read_json(blocks: Iterable[tuple[int, str]], ledger: Ledger) -> None:
    reader, blocks, ledger.is_printed = _Reader(ledger), iter(blocks), True
    line, text = next(blocks)
    head = [
        row.strip()
        for row in text[:100_000].split("\n", 12)[:12]
        if row.strip() and row[:2] not in ("//", "``")
    ]
    if not (head[0].endswith(("}", "]")) or (len(head) > 1 and all(row.startswith("{") for row in head))):
        reader.read("".join([text, *(more for _, more in blocks)]), line)
    else:
        while text:
            for number, row in enumerate(text.split("\n"), line):
                if len(row) > MAX_LINE_CHARACTERS and len(head) > 1:
                    ledger.flag(number, LINE_TOO_LONG)
                elif row:
                    reader.read(row, number)
            line, text = next(blocks, (0, ""))
    reader.close()


@dataclass
class _Batch:
    """Records with the same keys, under the same key."""

    rows: list[list[str]] = field(default_factory=list)
    places: list[int] = field(default_factory=list)  # each row's line, then its offset
    table: Table | None = None


class _Reader:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._batches: defaultdict[tuple[str, tuple[str, ...]], _Batch] = defaultdict(_Batch)
        self._plain: set[tuple[object, ...]] = set()  # the keys and types of objects that are plain records
        self._with_boards: set[str] = set()  # the keys under which some record had a board
        self._without: list[tuple[str, int, int]] = []
        self._text, self._line, self._counted = "", 0, 0

    def read(self, text: str, line: int, mended: bool = False) -> None:
        """One line of JSON Lines, or a whole document."""
        values, position = [], 0
        try:
            while position < len(text) and (position := _skip(text, position)) < len(text):
                value, end = _PARSE(text, position)
                values.append((value, position))
                position = end
        except RecursionError:
            self._ledger.flag(line, _TOO_DEEP)
        except ValueError as error:
            if not mended:  # without comments, fences, and a comma after the last item
                self.read(
                    _LENIENT.sub(lambda m: m[1] or "", re.sub("(?m)^```.*", "", text)), line, mended=True
                )
                return
            cause, column = verbatim(getattr(error, "msg", error)), getattr(error, "colno", 1)
            broken = Message(
                "typed-json-broken", "the JSON is broken: {cause} at column {n}", cause=cause, n=column
            )
            self._ledger.flag(line + getattr(error, "lineno", 1) - 1, broken, len(text))
        self._text, self._line, self._counted = text, line, 0
        for value, position in values:
            self._walk(value, position, "", (), 1)

    def close(self) -> None:
        for key in self._batches:
            self._flush(key)
        for under, line, offset in self._without:
            if under in self._with_boards or not self._with_boards:
                self._ledger.flag(line, _NO_BOARD, offset)

    def _walk(self, value: Any, position: int, key: str, shared: Pairs, depth: int) -> None:
        """`shared` is the size, the goal and the labels that the objects around this value state."""
        self._line += self._text.count("\n", self._counted, position)
        self._counted = position
        if depth > MAX_NESTING:
            self._ledger.flag(self._line, _TOO_DEEP, position)
        elif isinstance(value, tuple) and value:
            self._object(value, position, key, shared, depth)
        elif not _is_deep(value):
            names, values = zip((key or BOARD, value), *shared, strict=True)
            self._add(key, names, values, position)
        elif depth > 1 and not key and _is_a_start_and_a_goal(value):
            self._add(key, (BOARD, "end"), tuple(value), position)
        elif value:
            for _, at, item in self._children(position, has_keys=False):
                self._walk(item, at, key, shared, depth + 1)

    def _object(self, pairs: Pairs, position: int, key: str, shared: Pairs, depth: int) -> None:
        names, values = zip(*pairs, *shared, strict=True)
        kind, text = (key, names, *map(type, values)), self._text
        if kind in self._plain and text.count("{", position, text.find("}", position)) == 1:
            self._add(key, names, values, position)
            return
        # What lies under `goal` or `solution` is that, whatever its own key.
        inherits_key = meaning(key) in (Meaning.GOAL, Meaning.LIKE_A_GOAL, Meaning.MOVES)
        deals = {name for name, value in pairs if _may_be_a_deal(name, value)}
        is_a_record = len(deals) == 1 and not inherits_key
        # Boards under several keys are each a record, with a line of its own.
        apart = {name for name, value in pairs if _is_deep(value)} | (set() if is_a_record else deals)
        keys = {name for name, _ in pairs if resembles_a_board(name)}  # as in a table of distances
        apart |= keys
        own = [pair for pair in pairs if pair[0] not in apart]
        inherited = SHAPE_ROLES if depth == 1 and not is_a_record else (*SHAPE_ROLES, GOAL)
        passed_on = tuple(pair for pair in own if role_of(pair[0]) in inherited)
        tags = [("label", value) for name, value in own if isinstance(value, str) and not role_of(name)]
        if not apart:
            self._plain.add(kind)
        if is_a_record or not apart:
            own += shared
        else:  # it only holds the records, and so does a goal that is for them alone
            own = [pair for pair in own if role_of(pair[0]) not in ("trial", GOAL if depth > 1 else "")]
        if own:
            names, values = zip(*own, strict=True)
            self._add(key, names, values, position)
        for name, at, value in self._children(position, has_keys=True) if apart else ():
            if name in apart:
                under = BOARD if name in keys else name
                inside = name if name in keys else value
                around = (*passed_on, *shared, *tags, ("label", under))
                self._walk(inside, at, key if inherits_key else under, around, depth + 1)

    def _children(self, position: int, has_keys: bool) -> Iterator[tuple[str, int, Any]]:
        """Each item's key, place and value. The parser does not tell places, so each is parsed again."""
        text, name = self._text, ""
        position += 1
        while text[position := _skip(text, position)] not in "]}":
            if has_keys:
                name, position = _PARSE(text, position)
            value, end = _PARSE(text, position := _skip(text, position))
            yield name, position, value
            position = end

    def _add(self, under: str, names: tuple[str, ...], values: tuple[Any, ...], position: int) -> None:
        batch = self._batches[under, names]
        batch.rows.append(["" if value is None else str(value) for value in values])
        batch.places += self._line, position
        if len(batch.rows) == _ROWS_AT_A_TIME:
            self._flush((under, names))

    def _flush(self, key: tuple[str, tuple[str, ...]]) -> None:
        (under, names), batch = key, self._batches[key]
        if not batch.rows:
            return
        header = header_of(
            tuple(BOARD if role_of(name.removesuffix("s")) == BOARD else name for name in names)
        )
        batch.table = batch.table or Table(header, plan_for(header, batch.rows), self._ledger)
        plan = batch.table.plan
        self._with_boards |= {under} if plan.boards else set()
        lines, offsets = np.array(batch.places, dtype=np.int64).reshape(-1, 2).T
        lacks_a_board = "trial" in header.roles and not (plan.boards or plan.goals)
        for at, row in enumerate(batch.rows):
            own = (cell for name, cell in zip(names, row, strict=True) if name != "label")
            if lacks_a_board or (plan.boards and not any(own)):
                self._without.append((under, int(lines[at]), int(offsets[at])))
        batch.table.read(batch.rows, lines, offsets)
        batch.rows, batch.places = [], []


def _skip(text: str, position: int) -> int:
    match = None if text[position] == "{" else _BETWEEN_VALUES.match(text, position)
    return match.end() if match else position


def _is_row(items: list[Any]) -> bool:
    return not any(
        isinstance(item, list | tuple) or (isinstance(item, str) and len(item) > 6) for item in items
    )


def _is_deep(value: Any) -> bool:
    """Whether a value holds objects or several boards. Rows of one board hold different tiles."""
    if not isinstance(value, list) or _is_row(value):
        return isinstance(value, tuple)
    if not 1 < len(value) <= MAX_SIDE or not all(isinstance(item, list) and _is_row(item) for item in value):
        return True
    tiles = [tile for row in value for tile in row]
    return len(set(tiles)) <= 0.7 * len(tiles) or len({len(row) for row in value}) > 2


def _is_a_start_and_a_goal(items: list[Any]) -> bool:
    goal = (
        stated_goals(str(items[1]), "")[0].goal if len(items) == 2 and not any(map(_is_deep, items)) else None
    )
    return isinstance(goal, Board) and is_in_order(goal)


def _may_be_a_deal(name: str, value: Any) -> bool:
    if (
        _is_deep(value)
        or meaning(name) not in (Meaning.BOARD, Meaning.NONE)
        or role_of(name) not in (BOARD, None)
    ):
        return False
    return role_of(name) == BOARD or resembles_a_board(str(value))
