"""Rows that stand under no header."""

import re
from collections.abc import Iterator
from dataclasses import replace

from audit.readers.typed.items import Item, Tiles, Words
from audit.readers.typed.rows import Row
from audit.readers.typed.strips import Strip, find_strips
from audit.readers.typed.tokens import is_whole, normalise

_RULE = re.compile(
    r"[\s|+:─-╿]*[-=─━═]{2}[-=\s|+:─-╿]*|(?:\+[-=])+\+|[┌├└╔╠╚╭╰┏┣┗][─-╿]+|\|(?:\s*:?-:?\s*\|){2,}"
)
_MOVES = re.compile(r"(moves|solution|path|手順)\W*$", re.IGNORECASE)
_FEWEST_IN_A_BOARD_CELL = 4


def free_items(row: Row) -> Iterator[Item]:
    text = normalise(row.text).strip()
    if _RULE.fullmatch(text):
        return  # a drawn line parts rows as often as it parts boards, so it says nothing
    strips = [strip for strip in _strips(row) if not _MOVES.search(strip.label)]
    if not strips:
        quiet = text.startswith(("#", "//", "```", "~~~")) or not text.strip(" \t,;|\"'[](){}")
        yield Words(row.place, text.strip(" \t,;|\"'"), quiet)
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
    if len(row.cells) > 1 and any(len(cell) > 6 for cell in row.cells):
        inside = [(cell, strip) for cell in row.cells if len(cell) > 6 for strip in find_strips(cell)]
        large = [strip for _, strip in inside if len(strip.tokens) >= _FEWEST_IN_A_BOARD_CELL]
        small = [cell for cell in row.cells if re.fullmatch(r"\W*\d+\W+\d+(\W+\d+)?\W*", cell)]
        if large and (all(is_whole(strip.tokens) for strip in large) or (len(large) == 1 and not small)):
            before = row.text[: max(row.text.find(inside[0][0]), 0)]
            return [replace(large[0], label=before + large[0].label), *large[1:]]
    if '"' in row.text and len(row.cells) > 1 and "[" not in row.text:
        return find_strips("\t".join(row.cells))
    return find_strips(row.text)
