"""The words beside a board, in a label, a heading, a column's name or a JSON key, and what they say."""

import re
from enum import Enum, auto
from functools import lru_cache

from audit.typed.sizes import SIZE
from audit.typed.spelling import normalise

LOG_PREFIX = r"\d:\d\d\S*|\b(?:INFO|DEBUG|WARN|WARNING|TRACE)\b"
TOTAL = re.compile(r"\W*(totals?|sum|mean|average|count|合計|計|平均)\b", re.IGNORECASE)

_GOAL = r"\b(?:goal|target|objective|desired|destination|winning)s?\b|ゴール|完成|目標|正解"
_END = r"\b(?:final|end|ending|finish|objetivo|meta|ziel)\b|終了|最終"
_LIKE_A_GOAL = rf"{_END}|\bsolved\b|クリア"
_START = r"\b(?:start|starting|init|initial|inicial|begin|source|src|from)\b|初期|開始|スタート|最初"
_DEAL = r"\b(?:dealt?|scrambled?|shuffled)\b|出題"
_MOVES = r"\b(?:moves|solution|path|steps|actions|history)\b|手順|解答"
_REMARK = r"\b(?:note|remark|memo|comment|mistake|mistyped|typo|typed as)s?\b|メモ|備考|間違|誤"
_BOARD = (
    r"\b(?:board|tile|state|layout|config|configuration|position|pattern|arrangement|grid|matrix|cell|puzzle"
    r"|game|trial|instance)s?\b|盤面|配置|ボード|並び|状態|形|図"
)
_FILLER = (
    r"\b(?:the|an?|is|was|my|y?our|this|here|for|of|please|type|enter|input|give|sample|example|default|end"
    r"|final|array|node|order|list|int|const|let|var|np|new)\b|[のはを]|入力(?:してください)?|です"
)

LEADS_TO = re.compile(
    r"\W{0,20}?(?:[>↓⇩]|\b(?:(?:in)?to|reach(?:es)?)\b|から)\W{0,20}+"
)  # between a start and its goal
MOVE_LIST = re.compile(r"(?:\W*+(?:up|down|left|right|[udlr上下左右←↑↓])\d*+){3,}\W*", re.IGNORECASE)
# Letters and digits mixed, as in a time or an id, but not a word and its number, as in `board1`.
_ID = re.compile(r"(?<![a-z0-9])(?:[a-f]++[0-9]|[a-z]*+[0-9]++[a-z])[a-z0-9]*+", re.IGNORECASE)
_YES = re.compile(r"solvable|s|yes|y|true|1|ok|pass|[○〇◯✓✔]|解ける(配置)?|可解|可能?|はい|済み?")
_NO = re.compile(
    r"(un|not ?|in)solvable|u|no|n|false|0|ng|fail|[x×✕✗]|解けない(配置)?|非可解|不可(能|解)?|いいえ"
)
_LONGEST_LABEL = 120  # characters


class Meaning(Enum):
    """What a label says about the board that it names."""

    GOAL = auto()  # it is about the goal, and nothing else
    END = auto()  # "final state", which is a goal beside a start
    LIKE_A_GOAL = auto()  # "cannot reach goal"
    START = auto()
    MOVES = auto()
    BOARD = auto()
    REMARK = auto()  # "first typed as"
    NONE = auto()


@lru_cache(maxsize=1024)
def label_of(*texts: str) -> str:
    """Join the words of some texts, without the numbers and marks that change from board to board."""
    text = " ".join(normalise(text[-_LONGEST_LABEL:]) for text in texts)
    words = (word.strip("_") for word in re.findall(r"[^\W\d]+", _ID.sub(" ", text)))
    return " ".join({word.removesuffix("s"): word for word in words if word}.values())


def label_of_line(before: str, after: str) -> str:
    """The label of a board, from the text on each side of it. A verdict after the board is left out."""
    return label_of(before, after if yes_or_no(label_of(after)) is None else "")


def label_of_heading(text: str) -> str:
    """The label that a line gives to the boards below it. Statistics and moves give none."""
    numbers = re.findall(r"\d+", re.sub(rf"{SIZE}|\d+[-/:]\S+", "", text))
    return "" if len(numbers) > 1 or MOVE_LIST.fullmatch(text) else label_of(text)


def meaning(label: str) -> Meaning:
    return _meaning(re.sub(r"\d+", "0", normalise(label[-120:]))) if label.strip() else Meaning.NONE


@lru_cache(maxsize=1024)
def _meaning(label: str) -> Meaning:
    label = re.split(LOG_PREFIX, re.sub(rf"{SIZE}|\[0?\]|\w+=\S+ (?=\w)", " ", label))[-1]
    label = re.sub(r"(?i)\t(?=state\b)", " ", label)
    clause = ["", *(part for part in re.split(r"[:=,;|\t\]]", label) if re.search(r"[^\W_]", part))][-1]
    words = re.sub(r"[\W\d_]+|(?<=[a-z])(?=[A-Z])", " ", clause).lower()
    words = re.sub(r"(?<=[a-z])(state|board)\b", r" \1", words)

    def only_about(topic: str) -> bool:
        return bool(re.search(topic, words)) and not re.sub(f"{topic}|{_BOARD}|{_FILLER}", "", words).strip()

    if only_about(_GOAL):
        return Meaning.GOAL
    if only_about(rf"{_END}|\b(?:to|dst|dest)\b"):
        return Meaning.END
    if re.search(f"{_GOAL}|{_LIKE_A_GOAL}", words):
        return Meaning.LIKE_A_GOAL
    if re.search(_REMARK, label, re.IGNORECASE):
        return Meaning.REMARK
    if re.search(rf"(?:{_MOVES})\s*$", words) and not re.search(f"{_START}|{_DEAL}|{_BOARD}", words):
        return Meaning.MOVES
    if only_about(_START):
        return Meaning.START
    return Meaning.BOARD if only_about(f"{_START}|{_DEAL}|{_BOARD}") else Meaning.NONE


def yes_or_no(text: str) -> bool | None:
    word = normalise(text).strip(" .。").lower()
    return True if _YES.fullmatch(word) else False if _NO.fullmatch(word) else None


def column_titles(heading: str) -> list[str]:
    """The parts of a heading over boards that stand side by side."""
    parts = [part for part in re.split(r"\s{2,}|[\t,;|>]", heading) if re.search(r"\w", part)]
    goal = re.search(f"{_GOAL}|{_LIKE_A_GOAL}", heading, re.IGNORECASE)
    if len(parts) == 1 and goal and re.search(f"{_START}|{_DEAL}", heading[: goal.start()], re.IGNORECASE):
        return [heading[: goal.start()], heading[goal.start() :]]
    return parts


def pattern_of(label: str) -> str:
    """A label without what changes from one line to the next."""
    return re.sub(r"\d+", "0", label[:_LONGEST_LABEL]).strip(" \t[({\"'")


def note_of(rest: str) -> str:
    """What follows a board on its line, without the marks that close the board or open a comment."""
    return rest.strip(" \t,;|/()[]{}\"'`。-#")
