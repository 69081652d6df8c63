"""JSON and JSON Lines as rows of cells: an object is a small table, and a list of tiles is a row."""

import json
import re
from collections.abc import Iterator
from typing import Any

from audit.puzzle.board import MAX_SIDE
from audit.typed.columns import BOARD, GOAL, SHAPE_ROLES, find_columns, role_of
from audit.typed.rows import MAX_NESTING, End, Entry, Fault, Refused, Row

_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_MARKS = re.compile(_STRING + r'|"[^\n]*|[\[\]{}]')
_LENIENT = re.compile(f'({_STRING}|"[^\n]*)' + r"|//[^\n]*|,(?=\s*+[\]}])")
_OPENING = re.compile(r"\s*+(?://.*+\s*+)*+(?=[\[{])")
_OBJECT_OR_SPREAD_LIST = re.compile(r'[\[\s]*+\{\s*+"|\[[ \t]*+\n\s*+[\[\d"n-]|\[\s*+"')
_SPACE = re.compile(r"\s*")
_DECODER = json.JSONDecoder(object_pairs_hook=tuple, strict=False)  # pairs, so that no repeated key is lost


def looks_like_json(text: str) -> bool:
    """Lists written one a line need no parser: they read as any other brackets do."""
    opening = _OPENING.match(text)
    if not opening:
        return False
    if _OBJECT_OR_SPREAD_LIST.match(text, opening.end()):
        return '"' in text or not re.search("[A-Z_x.]", text)
    one_line = "\n" not in text[opening.end() :].strip()
    return one_line and bool(re.fullmatch(r"\[\s*\[(?:[\d\s,\[\]]|null|-1)*+", text[opening.end() :]))


def json_rows(text: str) -> Iterator[Entry]:
    text = _LENIENT.sub(lambda match: match[1] or "", text)  # comments, and a comma after the last item
    first = text.lstrip().partition("\n")[0].rstrip()
    one_a_line = first.endswith(("}", "]")) or all(
        line[:1] in "{" for line in text.strip().split("\n", 9)[:9]
    )
    for number, part in enumerate(text.split("\n") if one_a_line else [text], start=1):
        try:
            yield from _values(part, number)
        except Refused as refusal:
            yield Fault(refusal.place, str(refusal))


def _values(text: str, first_line: int) -> Iterator[Entry]:
    lines = iter(_lines_of_values(text, first_line))
    position = 0
    while (position := _SPACE.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        try:
            value, position = _DECODER.raw_decode(text, position)
        except ValueError as error:
            place = first_line + getattr(error, "lineno", 1) - 1
            cause = (
                f"{error.msg} at column {error.colno}" if isinstance(error, json.JSONDecodeError) else error
            )
            raise Refused(f"the JSON is broken: {cause}", str(place)) from error
        yield from _walk(value, lines, {}, wanted=True)
        yield End()


def _lines_of_values(text: str, line: int) -> list[int]:
    """The line of each string, list and object in the order written, which is the order of the walk."""
    lines, depth, counted = [], 0, 0
    for mark in _MARKS.finditer(text):
        line += text.count("\n", counted, mark.start())
        counted = mark.start()
        depth += (mark[0] in "[{") - (mark[0] in "]}")
        if depth > MAX_NESTING:
            raise Refused(f"the JSON is nested deeper than the limit of {MAX_NESTING} levels", str(line))
        if mark[0] not in "]}":
            lines.append(line)
    return lines


def _walk(value: Any, lines: Iterator[int], shape: dict[str, str], wanted: bool) -> Iterator[Entry]:
    """Rows for a value. Unless it is `wanted`, only the objects inside it can hold a board."""
    if not isinstance(value, str | list | tuple):
        return
    place = str(next(lines))
    if isinstance(value, tuple):
        yield from _object(value, place, lines, shape, wanted)
    elif isinstance(value, str) or _is_row(value) or _is_grid(value):
        _pass_inside(value, lines)
        if wanted:
            yield from (
                _record(place, {**shape, BOARD: _cell(value)}) if shape else [Row.of(place, [_cell(value)])]
            )
    else:
        for item in value:
            if item is None and wanted:
                yield Fault(place, "the list holds null in place of a board")
            yield from _walk(item, lines, shape, wanted)
        yield End()


def _object(
    pairs: tuple[tuple[str, Any], ...], place: str, lines: Iterator[int], shape: dict[str, str], wanted: bool
) -> Iterator[Entry]:
    shape = shape | {key: _cell(value) for key, value in pairs if role_of(key) in SHAPE_ROLES}
    flat = {key: value for key, value in pairs if not _holds_objects(value)}
    columns = find_columns([*flat, "note"])
    if columns and columns.names_tiles and len(dict(pairs)) == len(pairs):
        _pass_inside(pairs, lines)
        yield from _record(place, shape | {key: _cell(value) for key, value in flat.items()})
        return
    roles = {key: role_of(key.removesuffix("s")) or role_of(key) for key, _ in pairs}
    inside = [key for key, value in pairs if isinstance(value, list | tuple)]
    # Lists under other names are boards only where none is named so, and never the moves or the size.
    named = [key for key in roles if roles[key] == BOARD] or [
        key for key in inside if roles[key] in (None, "trial")
    ]
    if wanted and not inside and GOAL not in roles.values():
        is_a_trial = "trial" in roles.values()
        yield Fault(place, "this record has no board") if is_a_trial else Row.of(place, ["Record:"])
    for key, value in pairs:
        place = str(next(lines))
        if role_of(key) == GOAL:
            yield from _record(place, {**shape, BOARD: "", GOAL: _cell(value)})
        yield from _walk(value, lines, shape, wanted=key in named)


def _record(place: str, fields: dict[str, str]) -> list[Entry]:
    return [Row.of(place, [*fields, "note"]), Row.of(place, [*fields.values(), ""]), End()]


def _is_row(items: list[Any]) -> bool:
    return not any(
        isinstance(item, list | tuple) or (isinstance(item, str) and len(item) > 6) for item in items
    )


def _is_grid(items: list[Any]) -> bool:
    """Rows of one board hold different tiles, where a list of boards holds the same ones again and again."""
    if len(items) > MAX_SIDE or not all(isinstance(item, list) and _is_row(item) for item in items):
        return False
    tiles = [tile for row in items for tile in row]
    return len(set(tiles)) > 0.7 * len(tiles) and len({len(row) for row in items}) <= 2 and len(tiles) > 0


def _holds_objects(value: Any) -> bool:
    return isinstance(value, tuple) or (isinstance(value, list) and any(map(_holds_objects, value)))


def _pass_inside(value: Any, lines: Iterator[int]) -> None:
    """Use up the lines of all that a value holds."""
    items = [part for pair in value for part in pair] if isinstance(value, tuple) else value
    for item in () if isinstance(value, str) else items:
        if isinstance(item, str | list | tuple):
            next(lines)
            _pass_inside(item, lines)


def _cell(value: Any) -> str:
    return "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
