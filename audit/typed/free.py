"""Rows that stand under no header."""

import re
from collections.abc import Iterator
from dataclasses import replace

from audit.typed.items import Item, Tiles, Words
from audit.typed.rows import Row
from audit.typed.strips import Strip, as_one, find_strips
from audit.typed.tokens import is_whole, normalise

TOTAL = re.compile(r"\W*(totals?|sum|mean|average|count|合計|計|平均)\b", re.IGNORECASE)
_RULE = re.compile(r"(?=(?:.*?[-=─━═]){2})[-=\s|+:─-╿]*")
_COLUMN_LETTERS = re.compile(r"\W*a\W+b(\W+[c-z])+\W*", re.IGNORECASE)
_MOVES = re.compile(r"(moves|solution|path|手順)\W*$", re.IGNORECASE)
_FEWEST_IN_A_BOARD_CELL = 4


def free_items(row: Row) -> Iterator[Item]:
    text = normalise(row.text).strip()
    if _RULE.fullmatch(text) or _COLUMN_LETTERS.fullmatch(text):
        return  # a drawn line parts rows as often as it parts boards, so it says nothing
    strips = [strip for strip in _strips(row) if not _MOVES.search(strip.label)]
    if not strips or (TOTAL.match(text) and not is_whole(strips[0].tokens)):
        quiet = text.startswith(("#", "//", "```", "~~~")) or not text.strip(" \t,;|\"'[](){}")
        yield Words(row.place, text.strip(" \t,;|\"'"), quiet)
        return
    if not all(is_whole(strip.tokens) or re.search(r"[^\W\d]", strip.label) for strip in strips[1:]):
        strips = [as_one(strips)]
    for strip in strips:
        if len(strip.lines) > 1 and all(_is_a_flat_board(line.tokens) for line in strip.lines):
            for line in strip.lines:
                yield Tiles(row.place, replace(strip, lines=[line]), opens=True, closes=True)
        else:
            by_itself = len(strip.lines) > 1 or len(strips) > 1
            yield Tiles(row.place, strip, opens=by_itself, closes=by_itself)


def _is_a_flat_board(tokens: list[str]) -> bool:
    return is_whole(tokens) and "0" in tokens


def _strips(row: Row) -> list[Strip]:
    """The cells that each hold a board by themselves, or else what the whole row holds."""
    quoted = '"' in row.text and len(row.cells) > 1 and "[" not in row.text
    across = find_strips("\t".join(row.cells) if quoted else row.text)
    inside = (
        [(cell, strip) for cell in row.cells if len(cell) > 6 for strip in find_strips(cell)]
        if len(row.cells) > 1
        else []
    )
    large = [strip for _, strip in inside if len(strip.tokens) >= _FEWEST_IN_A_BOARD_CELL]
    if not large or (len(across) == 1 and len(across[0].tokens) <= len(large[0].tokens)):
        return across
    short_rows = any(re.fullmatch(r"\W*\d+\W+\d+(\W+\d+)?\W*", cell) for cell in row.cells)
    if all(is_whole(strip.tokens) for strip in large) or (len(large) == 1 and not short_rows):
        before = row.text[: max(row.text.find(inside[0][0]), 0)]
        return [replace(large[0], label=before + large[0].label), *large[1:]]
    return across
