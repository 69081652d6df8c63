"""The named goals. Each is a path through the cells that the numbers follow."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from audit.messages import Message, verbatim
from audit.puzzle.board import BLANK, Board, Size


def _rows(size: Size) -> list[list[int]]:
    return [list(range(start, start + size.cols)) for start in range(0, size.cells, size.cols)]


def _snail(size: Size) -> list[int]:
    path: list[int] = []
    rest = _rows(size)
    while rest:
        path += rest[0]
        rest = [list(column) for column in zip(*rest[1:], strict=True)][::-1]
    return path


_PATHS: dict[str, Callable[[Size], list[int]]] = {
    "standard": lambda size: list(range(size.cells)),
    "blank-first": lambda size: [*range(1, size.cells), 0],
    "snail": _snail,
    "columns": lambda size: [cell for column in zip(*_rows(size), strict=True) for cell in column],
    "snake": lambda size: [cell for n, row in enumerate(_rows(size)) for cell in row[:: -1 if n % 2 else 1]],
    "bottom-up": lambda size: [cell for row in _rows(size)[::-1] for cell in row],
    "reversed": lambda size: [*range(size.cells - 2, -1, -1), size.cells - 1],
}
GOAL_NAMES = tuple(_PATHS)

_TITLES = {
    "standard": Message("goal-name-standard", "standard"),
    "blank-first": Message("goal-name-blank-first", "blank-first"),
    "snail": Message("goal-name-snail", "snail"),
    "columns": Message("goal-name-columns", "columns"),
    "snake": Message("goal-name-snake", "snake"),
    "bottom-up": Message("goal-name-bottom-up", "bottom-up"),
    "reversed": Message("goal-name-reversed", "reversed"),
}
# The first of each is the name that Japanese reports use. Katakana is matched as hiragana, and the reverse.
_JAPANESE = {
    "standard": "標準 標準形 標準型 通常 普通 スタンダード 昇順 空き右下 空きマス右下 空白右下 右下空き",
    "blank-first": "空き左上 空きマス左上 空白左上 左上空き 左上空白 空き先頭 空白先頭",
    "snail": "うずまき 渦巻き 渦巻 うず巻き らせん 螺旋 スパイラル かたつむり",
    "columns": "縦並び 縦ならび たてならび たて並び 縦順 列順 縦",
    "snake": "蛇行 へび 蛇 スネーク ジグザグ つづら折り",
    "bottom-up": "下から上 下から ボトムアップ",
    "reversed": "逆順 降順 逆並び リバース",
}
_HIRAGANA = {katakana: katakana - 0x60 for katakana in range(ord("ァ"), ord("ヶ") + 1)}


def _folded(word: str) -> str:
    return re.sub(r"[\s_・-]", "", unicodedata.normalize("NFKC", word).lower().translate(_HIRAGANA))


_NAME_OF = {_folded(word): name for name in GOAL_NAMES for word in (name, *_JAPANESE[name].split())}


def name_from_word(word: str) -> str | None:
    """The goal name that a typed word stands for, in English or Japanese."""
    return _NAME_OF.get(_folded(word))


def goal_title(name: str) -> Message:
    """A goal's name for a sentence. In either language it can be typed after `--goal`."""
    return _TITLES[name]


def goal_words(board: Board) -> Message:
    """A goal for a sentence: by its name where it has one."""
    name = goal_name(board)
    return goal_title(name) if name else verbatim(board)


@lru_cache(maxsize=256)
def named_goal(name: str, size: Size) -> Board:
    tiles = [BLANK] * size.cells
    for tile, cell in enumerate(_PATHS[name](size)[:-1], start=1):
        tiles[cell] = tile
    return Board(size, tuple(tiles))


def in_reading_order(size: Size, blank: int) -> Board:
    """The goal of a picture, whose pieces are numbered row by row, skipping the blank's cell."""
    return Board(size, (*range(1, blank + 1), BLANK, *range(blank + 1, size.cells)))


def goal_name(board: Board) -> str | None:
    """The first named goal that this board equals, if any."""
    return next((name for name in GOAL_NAMES if named_goal(name, board.size) == board), None)


def goal_label(board: Board) -> str:
    """A goal as `--goal` takes it: by name where it has one."""
    return goal_name(board) or str(board)


def is_in_order(board: Board) -> bool:
    """Whether the board looks solved: it is a named goal, or its tiles rise with the blank at home."""
    rank = {tile: number for number, tile in enumerate(sorted(board.tiles))}
    tiles = tuple(rank[tile] for tile in board.tiles)
    cells = board.size.cells
    at_rest = board.blank in (*board.size.corners, (cells - 1) / 2)
    rising = [tile for tile in tiles if tile != BLANK] == list(range(1, cells))
    return (rising and at_rest) or goal_name(Board(board.size, tiles)) is not None
