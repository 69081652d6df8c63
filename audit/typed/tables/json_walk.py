"""Flatten JSON into records, each with its line and with what the objects round it say of its boards."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from audit.messages import Message, verbatim
from audit.puzzle.board import MAX_SIDE
from audit.typed.labels import Meaning, meaning
from audit.typed.sizes import sides_in, sizes_in
from audit.typed.tables.columns import BOARD, GOAL, SHAPE_ROLES, role_of
from audit.typed.tables.slots import resembles_a_board

MAX_NESTING = 32

Pairs = tuple[tuple[str, Any], ...]  # an object, so that no repeated key is lost
Record = Sequence[Sequence[str]]  # the name and the text of each field

_SETTINGS = "settings"  # the name that an object with no board in it goes by
_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_LENIENT = re.compile(f'({_STRING}|"[^\n]*+)' + r"|//[^\n]*+|^```.*+|,(?=\s*+[\]}])", re.MULTILINE)
_OPENING = re.compile(r"\s*+(?:(?://|```).*+\s*+)*+(?=[\[{])")
_OBJECT_OR_SPREAD_LIST = re.compile(r'[\[\s]*+\{\s*+"|\[[ \t]*+\n\s*+[\[\d"n-]|\[\s*+"')
_BETWEEN_VALUES = re.compile(r"[\s,:]*+")
_PARSE = json.JSONDecoder(object_pairs_hook=tuple, strict=False).raw_decode
_TOO_DEEP = Message(
    "typed-json-depth", "the JSON is nested deeper than the limit of {n} levels", n=MAX_NESTING
)


def looks_like_json(text: str) -> bool:
    """Whether a text needs the JSON parser. Lists written one to a line do not: the scanner reads them."""
    if not (opening := _OPENING.match(text)):
        return False
    if _OBJECT_OR_SPREAD_LIST.match(text, opening.end()):
        return '"' in text or not re.search("[A-Z_x.]", text[opening.end() :])
    one_line = "\n" not in text[opening.end() :].strip()
    return one_line and bool(re.fullmatch(r"\[\s*+\[(?:[\d\s,\[\]]|null|-1)*+", text[opening.end() :]))


def records_in(text: str, line: int) -> list[tuple[int, Record | Message]]:
    """The records in some JSON values, each with its line. A message stands for what could not be read."""
    values, fault = _values(text, line)
    if fault:  # perhaps it only has comments, fences, or a comma after the last item
        values, fault = _values(text := _LENIENT.sub(lambda match: match[1] or "", text), line)
    walker = _Walker(text, line)
    for value, position in values:
        walker.walk(value, position, "", (), 1)
    return [*walker.found, *([fault] if fault else [])]


def _values(text: str, line: int) -> tuple[list[tuple[Any, int]], tuple[int, Message] | None]:
    values, position = [], 0
    try:
        while (position := _skip(text, position)) < len(text):
            value, end = _PARSE(text, position)
            values.append((value, position))
            position = end
    except RecursionError:
        return values, (line, _TOO_DEEP)
    except ValueError as error:
        cause, column = verbatim(getattr(error, "msg", error)), getattr(error, "colno", 1)
        broken = Message(
            "typed-json-broken", "the JSON is broken: {cause} at column {n}", cause=cause, n=column
        )
        return values, (line + getattr(error, "lineno", 1) - 1, broken)
    return values, None


class _Walker:
    def __init__(self, text: str, line: int) -> None:
        self.found: list[tuple[int, Record | Message]] = []
        self._text, self._line, self._counted = text, line, 0

    def walk(self, value: Any, position: int, key: str, shared: Pairs, depth: int) -> None:
        """Collect a value's records. `shared` is the size, goal and labels that enclosing objects state."""
        self._line += self._text.count("\n", self._counted, position)
        self._counted = position
        if depth > MAX_NESTING:
            self.found.append((self._line, _TOO_DEEP))
        elif isinstance(value, tuple):
            self._object(value, position, key, shared, depth)
        elif not _is_nested(value):
            self._add(((key or BOARD, "null" if value is None else value), *shared))
        elif not key and len(value) == 2 and not any(map(_is_nested, value)):
            self._add([(BOARD, f"{value[0]} {value[1]}")])  # perhaps a start and its goal
        else:
            for _, at, item in self._children(position, has_keys=False):
                self.walk(item, at, key, shared, depth + 1)

    def _object(self, pairs: Pairs, position: int, key: str, shared: Pairs, depth: int) -> None:
        fields = [_flattened(name, value) for name, value in pairs]
        # What lies under `goal` or `solution` is that, whatever its own key.
        inherits_key = meaning(key) in (Meaning.GOAL, Meaning.END, Meaning.LIKE_A_GOAL, Meaning.MOVES)
        deals = {name for name, value in fields if _may_be_a_deal(name, value)}
        is_a_record = len(deals) == 1 and not inherits_key
        # Boards under several keys are each a record, with a line of its own. A key may be a board too.
        apart = {name for name, value in fields if _is_nested(value) or resembles_a_board(name)}
        apart |= set() if is_a_record else deals
        own = [field for field in fields if field[0] not in apart]
        if is_a_record or not apart:
            self._add((*own, *shared))
        else:  # it only holds the records, and an inner goal is for them alone
            self._add(
                [
                    (f"{name}s" if role_of(name) == "trial" else name, value)
                    for name, value in own
                    if depth == 1 or role_of(name) != GOAL
                ]
            )
        shared = (*(_inherited_fields(own, with_goal=is_a_record or depth > 1) if apart else ()), *shared)
        for name, at, value in self._children(position, has_keys=True) if apart else ():
            if name in apart:
                under, inside = (BOARD, name) if resembles_a_board(name) else (name, value)
                self.walk(inside, at, key if inherits_key else under, (*shared, ("label", under)), depth + 1)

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

    def _add(self, fields: Sequence[tuple[str, Any]]) -> None:
        self.found.append(
            (self._line, [(name, "" if value is None else str(value)) for name, value in fields])
        )


def _skip(text: str, position: int) -> int:
    match = _BETWEEN_VALUES.match(text, position)
    return match.end() if match else position


def _flattened(name: str, value: Any) -> tuple[str, Any]:
    """Flatten an object of settings to text, and an object that only wraps a start or goal to its board."""
    if not isinstance(value, tuple) or any(_is_nested(inner) for _, inner in value):
        return name, value
    boards = [inner for _, inner in value if resembles_a_board(str(inner), 4)]
    if not boards and not any(role_of(key) in (BOARD, GOAL) for key, _ in value):
        return name if role_of(name) == GOAL else _SETTINGS, "; ".join(
            f"{key}={inner}" for key, inner in value
        )
    is_half_a_pair = meaning(name) in (Meaning.GOAL, Meaning.END, Meaning.START)
    has_a_size = any(role_of(key) in SHAPE_ROLES for key, _ in value)
    return name, boards[0] if len(boards) == 1 and is_half_a_pair and not has_a_size else value


def _inherited_fields(fields: Sequence[tuple[str, Any]], with_goal: bool) -> Iterator[tuple[str, Any]]:
    """What an object's fields say about the boards inside it: their size, their goal, and their label."""
    for name, value in fields:
        role, text = role_of(name), f"{name}={value}"[:500]
        if (
            role in SHAPE_ROLES
            or (role == GOAL and with_goal)
            or (not role and (sides_in(text) or sizes_in(text)))
        ):
            yield name, value
        elif isinstance(value, str) and not (role or name == _SETTINGS or resembles_a_board(value)):
            yield "label", value


def _is_row(items: list[Any]) -> bool:
    return not any(
        isinstance(item, list | tuple) or (isinstance(item, str) and len(item) > 6) for item in items
    )


def _is_nested(value: Any) -> bool:
    """Whether a value holds objects or several boards. Rows of one board hold different tiles."""
    if not isinstance(value, list) or _is_row(value):
        return isinstance(value, tuple)
    if not 1 < len(value) <= MAX_SIDE or not all(isinstance(item, list) and _is_row(item) for item in value):
        return True
    tiles = [tile for row in value for tile in row]
    return len(set(tiles)) <= 0.7 * len(tiles) or len({len(row) for row in value}) > 2


def _may_be_a_deal(name: str, value: Any) -> bool:
    if _is_nested(value) or role_of(name) not in (BOARD, None):
        return False
    is_plain = meaning(name) in (Meaning.BOARD, Meaning.START, Meaning.NONE)
    return is_plain and (role_of(name) == BOARD or resembles_a_board(str(value)))
