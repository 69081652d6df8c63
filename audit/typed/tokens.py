"""How a single tile may be written."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import isqrt

HOLE = ""  # an empty cell between two others
_BLANKS = re.compile(
    r"_+|[-−ー―—–]{1,2}|-1|x{1,2}|\.{1,2}|\*{1,2}|[×✕·•]|[▀-◿⬛⬜〇]{1,4}"
    r"|null|none|nil|nan|blank|empty|space|gap|空き?(マス)?|空白|空欄|あき|なし"
)
_NUMBER = re.compile(r"\**([0-9]{1,9})(?:\.0*)?\**")
_DOUBTFUL = re.compile(r"[0-9]{0,5}\?")
_SIZE = re.compile(r"[2-9][x×*][2-9]|\d\d[x×*]\d\d")
_HEX = dict(zip("abcdef", range(10, 16), strict=True))
_UNSEEN = re.compile(r"\x1b\[[0-9;]*[A-Za-z]|[\x00\x1a\ufeff\u200b-\u200f\u2060\ufe0f]")
_NO_VALUE = re.compile(r"#?\b[nN]/[aA]\b|#(?:REF!|VALUE!|DIV/0!|NUM!|NULL!|NAME\?)")  # a spreadsheet's errors
_NUMBERS_ALONE = re.compile(r"[0-9 \t,;/|_\[\]]*")
_LIKE_A_BAR = str.maketrans(dict.fromkeys("│┃║┆┊¦", "|") | dict.fromkeys("、・", ","))


def normalise(text: str) -> str:
    """Text with full-width forms, Japanese separators and drawn bars as their ASCII kin."""
    if _NUMBERS_ALONE.fullmatch(text):
        return text
    text = _NO_VALUE.sub("?", _UNSEEN.sub("", text))
    if text.isascii():
        return text
    text = re.sub(r"^\s*([①-⑳])(?=[^①-⑳]*$)", r"\1: ", text)  # one circled number counts the line
    return unicodedata.normalize("NFKC", text).translate(_LIKE_A_BAR)


@lru_cache(maxsize=70_000)
def tile_token(word: str) -> str | None:
    """A word as a tile: its number, `0` for any blank, a hex letter, or a doubt such as `6?`."""
    word = word.lower()
    if match := _NUMBER.fullmatch(word):
        return str(int(match[1]))
    if _BLANKS.fullmatch(word):
        return "0"
    return word if word in _HEX or _DOUBTFUL.fullmatch(word) else None


@lru_cache(maxsize=70_000)
def tile_number(token: str) -> int | None:
    return int(token) if token.isascii() and token.isdecimal() and len(token) < 10 else _HEX.get(token)


def compact_tokens(word: str) -> list[str] | None:
    """The tiles of a word that gives each one character, such as `3120` or `4a39`."""
    word = word.lower()
    word = word[2:] if word.startswith("0x") and len(word) == 18 else word
    tokens = [tile_token(character) for character in word] if 2 <= len(word) <= 18 else [None]
    if None in tokens or not re.search("[0-9]|^[a-f]{4}$", word) or _SIZE.fullmatch(word):
        return None
    return [token for token in tokens if token]


def is_whole(tokens: Sequence[str]) -> bool:
    """Whether these are exactly the tiles of some board, with the blank as 0 or as the highest number."""
    numbers = {0 if token == HOLE else tile_number(token) for token in tokens}
    first = 0 if 0 in numbers else 1
    return len(tokens) >= 4 and numbers == set(range(first, first + len(tokens)))


def is_square(cells: int) -> bool:
    return isqrt(cells) ** 2 == cells


def joined(rows: Iterable[Iterable[str]]) -> list[str]:
    return [token for row in rows for token in row]
