"""What a table's header says that each column holds."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from audit.typed.goals import as_name
from audit.typed.labels import Meaning, meaning
from audit.typed.sizes import SIZE

BOARD, GOAL = "board", "goal"
SHAPE_ROLES = ("rows", "cols", "size")
LOG_ROLES = frozenset({"trial", "goal", "time", "confirmed"})  # together, they mark a log of our own
LIKE_DATA = r"\d[^\w\n]{1,9}\d{1,9}[^\w\n]{1,9}\d|\d{6}"

# Names are matched in lower case, with no spaces, punctuation or bracketed remark.
_NAMES = {
    BOARD: (
        r"(\d+[x×]\d+)?((start(ing)?|initial|dealt)?(board|tiles)(state|layout)?"
        r"|(初期|開始|スタート)?の?(盤面|配置|ボード|並び))(\d+[x×]\d+)?|\d+[x×]\d+"
    ),
    "goal_source": "goalsource",
    "trial": r"(trial|game|test|run)?(no|number|id|index|#)|trial|n|回|回目|回数|番号|試行(番号|回数)?",
    "rows": "n?rows|height|行数?",
    "cols": "n?col(umn)?s|width|列数?",
    "size": "(board|grid)?(size|shape)|サイズ|大きさ",
    "inversions": "(my|own|numberof)?inv(ersion)?s?(count)?|(逆転|転倒|反転)数",
    "blank_row": "(my|own)?(blank|empty|gap)row(from(the)?bottom)?|(空白|空き|空きマス|空)の?行(下から)?",
    "verdict": "(my|own)?verdict|(is)?solvable|result|判定|結果|可解性?",
    "confirmed": "confirmed|確認(済み?)?",
    "set_aside": "setaside",
    "before_trials": "beforetrials",
    "reason": "reason",
    "read_by": "readby",
    "first_reading": "firstreading",
    "as_shown": "asshown",
    "label": "label",
    "guesses": "guesses",
    "input": "frominput",
    "note": "notes?|comments?|remarks?|memo|メモ|備考",
    "time": "time(stamp)?|日時|時刻",
    "other": "source|file|date|seeds?|moves|optimal|counted|slip|entrykey|passedover|日付|手数",
}
# These name the board only where no plainer name does: `puzzle` is as often a serial number.
_MAYBE_BOARD = re.compile(
    "(start(ing)?|initial)?(state|position|layout|grid|cells)|start|initial|puzzle|deal|初期状態"
)
_ROLES = re.compile("|".join(f"(?P<{role}>{names})" for role, names in _NAMES.items()))
_NUMBERED = re.compile(r"(\D*)(\d{1,5})(?:(\D+)(\d{1,3}))?(\D*)")
_ROW_WORDS = re.compile("(row|^r|line|行目?|段目)$")
_COLUMN_WORDS = re.compile("(^x|^c|col|column|列目?)$")


@dataclass(frozen=True)
class BoardColumns:
    """The columns that hold one board, by the board's row where their names tell it."""

    rows: tuple[tuple[int, ...], ...]
    name: str

    @staticmethod
    def of(column: int, name: str = "") -> "BoardColumns":
        return BoardColumns(((column,),), name)

    @property
    def columns(self) -> list[int]:
        return [at for row in self.rows for at in row]


@dataclass(frozen=True)
class Header:
    names: tuple[str, ...]
    roles: dict[str, list[int]]
    families: tuple[BoardColumns, ...]  # the groups of numbered columns, such as t1..t9

    def role_at(self, column: int) -> str | None:
        return next((role for role, columns in self.roles.items() if column in columns), None)


@lru_cache(maxsize=1024)
def _plain(name: str) -> str:
    folded = unicodedata.normalize("NFKC", name[:80]).lower()
    return re.sub(r"\(.*?\)|[^\w#×]|_", "", folded)


@lru_cache(maxsize=1024)
def role_of(name: str) -> str | None:
    if match := _ROLES.fullmatch(_plain(name)):
        return match.lastgroup
    is_a_goal = meaning(re.sub(r"\(.*?\)", "", name[:200])) is Meaning.GOAL and not re.search(
        r"\d", re.sub(SIZE, "", name)
    )
    return GOAL if is_a_goal else None


@lru_cache(maxsize=64)
def header_of(names: tuple[str, ...]) -> Header:
    roles: defaultdict[str, list[int]] = defaultdict(list)
    for at, name in enumerate(names):
        if role := role_of(name):
            roles[role].append(at)
    if "trial" not in roles and _plain(names[0]) in ("", "unnamed0"):
        roles["trial"] = [0]  # a data frame's index
    if BOARD not in roles and (
        maybe := [at for at, n in enumerate(names) if _MAYBE_BOARD.fullmatch(_plain(n))]
    ):
        roles[BOARD] = maybe[-1:]
    return Header(names, dict(roles), tuple(_families(names)))


def find_header(cells: Sequence[str]) -> Header | None:
    """Parse cells as a header, or return None if their words do not show that they are one."""
    names = tuple(re.sub(r"^(\d+)\.0$", r"\1", unicodedata.normalize("NFKC", cell.strip())) for cell in cells)
    if sum(map(bool, names)) < 2 or any(re.search(LIKE_DATA, name) or as_name(name) for name in names):
        return None  # `goal,snail` states a goal
    header = header_of(names)
    in_a_family = {at for family in header.families for at in family.columns}
    if any(name.isdecimal() and at not in in_a_family for at, name in enumerate(names)):
        return None
    known = any(role_of(name) in (GOAL, "trial", "inversions", "verdict") for name in names)
    about_boards = BOARD in header.roles or any(
        meaning(name) in (Meaning.BOARD, Meaning.START, Meaning.END, Meaning.LIKE_A_GOAL) for name in names
    )
    return header if known or about_boards or header.families else None


def _families(names: Sequence[str]) -> Iterator[BoardColumns]:
    """Groups of columns such as 0..8, t1..t9, r1c1..r3c3, x0y0..x2y2 or row1..row3, in reading order."""
    families: defaultdict[tuple[str, ...], dict[tuple[int, int], int]] = defaultdict(dict)
    for at, name in enumerate(names):
        if match := _NUMBERED.fullmatch(_plain(re.sub(r"(?<=\d)[_,-](?=\d)", "c", name))):
            before, first, between, second, after = match.groups("")
            by_column = (
                second
                and _COLUMN_WORDS.search(before or between)
                and (before or after)
                and not (before == "c" == between)
            )
            place = (int(second), int(first)) if by_column else (int(first), int(second or 0))
            copy = 0  # a table beside this one may have the same names
            while place in families[before, between, after, str(copy)]:
                copy += 1
            families[before, between, after, str(copy)][place] = at
    for (before, between, after, _), members in families.items():
        in_rows = bool(between) or bool(_ROW_WORDS.search(before or after))
        # A row of titles over boards that stand side by side is no header, nor is a row of tiles.
        adjacent = max(members.values()) - min(members.values()) <= len(members)
        firsts = [number for number, _ in members]
        # A gap in the numbers means a typo in a name, so the columns' own order is more reliable.
        unbroken = max(firsts) - min(firsts) < len(set(firsts))
        counts_up = unbroken and firsts == sorted(firsts) and firsts[0] <= 1
        if len(members) < (2 if in_rows else 3 + bool(before or after)) or not adjacent:
            continue
        if (
            before
            or between
            or after
            or (counts_up and all(names[at].isdecimal() for at in members.values()))
        ):
            rows: defaultdict[int, list[int]] = defaultdict(list)
            for (number, _), at in sorted(members.items()) if unbroken else members.items():
                rows[number if in_rows else 0].append(at)
            yield BoardColumns(tuple(map(tuple, rows.values())), before)
