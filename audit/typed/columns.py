"""What a table's header says that each column holds."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from audit.puzzle.goals import GOAL_NAMES

BOARD, GOAL = "board", "goal"
SHAPE_ROLES = ("rows", "cols", "size")
GOAL_WORDS = (
    r"(?:goal|target)(?:[ _]?(?:state|board|layout))?"
    r"|ゴール(?:盤面|配置)?|完成(?:形|図|盤面|状態)?|目標(?:盤面|配置|状態)?"
)

# Names are matched in lower case, with no spaces, punctuation or bracketed remark.
_NAMES = {
    BOARD: (
        r"(start(ing)?|initial|dealt)?(board|tiles)(state|layout)?"
        r"|(初期|開始|スタート)?(盤面|配置|ボード|並び)"
    ),
    GOAL: GOAL_WORDS,
    "goal_source": "goalsource",
    "trial": r"(trial|game|test|run)?(no|number|id|index|#)|trial|n|回|回目|回数|番号|試行(番号|回数)?",
    "rows": "n?rows|height|行数?",
    "cols": "n?col(umn)?s|width|列数?",
    "size": "(board|grid)?(size|shape)|サイズ|大きさ",
    "inversions": "(my|own|numberof)?inv(ersion)?s?(count)?|(逆転|転倒|反転)数",
    "blank_row": "(my|own)?(blank|empty|gap)row(from(the)?bottom)?|(空白|空き|空きマス|空)の?行(下から)?",
    "verdict": "(my|own)?verdict|(is)?solvable|result|判定|結果|可解性?",
    "confirmed": "confirmed|確認(済み?)?",
    "reason": "reason",
    "read_by": "readby",
    "set_aside": "setaside",
    "entry_key": "entrykey",
    "first_reading": "firstreading",
    "note": "notes?|comments?|remarks?|memo|メモ|備考",
    "time": "time(stamp)?|日時|時刻",
    "other": "source|file|date|seed|moves|optimal|counted|slip|日付|手数",
}
# These name the board only where no plainer name does: `puzzle` is as often a serial number.
_MAYBE_BOARD = re.compile(
    "(start(ing)?|initial)?(state|position|layout|grid|cells)|start|initial|puzzle|deal|初期状態"
)
_ROLES = re.compile("|".join(f"(?P<{role}>{names})" for role, names in _NAMES.items()))
_NUMBERED = re.compile(r"(\D*)(\d{1,5})(?:(\D+)(\d{1,3}))?(\D*)")
_ROW_WORDS = ("row", "r", "line", "行目", "行", "段目")


@dataclass(frozen=True)
class Columns:
    width: int
    roles: dict[str, int]
    tiles: tuple[tuple[int, ...], ...]  # numbered columns, by the board's row where their names tell it
    unnamed: tuple[int, ...]  # the columns with no role, where the board may be
    untitled: frozenset[int]  # those with an empty header, as under a merged cell

    @property
    def names_tiles(self) -> bool:
        return BOARD in self.roles or bool(self.tiles)


@lru_cache(maxsize=1024)
def _plain(name: str) -> str:
    folded = unicodedata.normalize("NFKC", name).lower()
    return re.sub(r"\(.*?\)|[^\w#]|_", "", folded)


@lru_cache(maxsize=1024)
def role_of(name: str) -> str | None:
    if len(name) > 80:
        return None
    if match := _ROLES.fullmatch(_plain(name)):
        return match.lastgroup
    return BOARD if _MAYBE_BOARD.fullmatch(_plain(name)) else None


def find_columns(cells: Sequence[str]) -> Columns | None:
    """The columns, if these cells are a header."""
    if len(cells) < 2 or any(re.search(r"\d\W+\d+\W+\d|\d{6}", cell) for cell in cells):
        return None
    return _columns(tuple(cell.strip() for cell in cells))


@lru_cache(maxsize=64)
def _columns(cells: tuple[str, ...]) -> Columns | None:
    roles: dict[str, int] = {}
    plainest_first = sorted(
        range(len(cells)), key=lambda at: bool(_MAYBE_BOARD.fullmatch(_plain(cells[at][:80])))
    )
    for at in plainest_first:
        if role := role_of(cells[at]):
            roles.setdefault(role, at)
    tiles = () if BOARD in roles else _numbered(cells, "trial" in roles)
    numbers = {at for at, cell in enumerate(cells) if cell.isdecimal()} - {at for row in tiles for at in row}
    unnamed = tuple(at for at, cell in enumerate(cells) if not role_of(cell))
    named = sum(map(bool, cells))
    if any(_plain(cell[:80]) in map(_plain, GOAL_NAMES) for cell in cells if not role_of(cell)):
        return None  # `goal,snail` states a goal
    if numbers or named < 2 or not (tiles or roles.keys() & {BOARD, GOAL, "trial", "inversions", "verdict"}):
        return None
    return Columns(len(cells), roles, tiles, unnamed, frozenset(at for at in unnamed if not cells[at]))


def _numbered(cells: Sequence[str], bare_numbers_too: bool) -> tuple[tuple[int, ...], ...]:
    """Columns such as t1..t9, r1c1..r3c3 or row1..row3, in the order of their numbers."""
    families: defaultdict[tuple[str, ...], dict[tuple[int, int], int]] = defaultdict(dict)
    for at, cell in enumerate(cells):
        if match := _NUMBERED.fullmatch(_plain(cell[:80])):
            before, first, between, second, after = match.groups("")
            families[before, between, after][int(first), int(second or 0)] = at
    for (before, between, after), members in sorted(families.items(), key=lambda item: -len(item[1])):
        by_row = (before or between or after) in _ROW_WORDS
        in_order = list(members) == sorted(members)
        # A row of titles over boards that stand side by side is no header, nor is a row of tiles.
        adjacent = max(members.values()) - min(members.values()) <= len(members)
        if len(members) < (2 if by_row else 4) or not adjacent:
            continue
        if not (before or between or after) and not (bare_numbers_too and in_order):
            continue
        rows: defaultdict[int, list[int]] = defaultdict(list)
        firsts = {number for number, _ in members}
        # A gap in the numbers is a slip in a name, and then the columns' own order is the surer.
        unbroken = max(firsts) - min(firsts) < len(firsts)
        for (number, _), at in sorted(members.items()) if unbroken else members.items():
            rows[number if by_row else 0].append(at)
        return tuple(map(tuple, rows.values()))
    return ()
