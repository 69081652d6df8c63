"""How a single tile may be written, and which number it stands for."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import isqrt
from string import ascii_lowercase

from audit.puzzle.board import BLANK
from audit.readings.values import Labels

HOLE = ""  # an empty cell between two others
MARK = "_"  # a blank that is written with anything but a number

_BLANKS = re.compile(
    r"_+|[-−ー―—–]{1,2}|-1(\.0*)?|xx|\.{1,2}|\*{1,2}|[×✕·•]|[▀-◿⬛⬜〇]{1,4}"
    r"|null|none|nil|nan|blank|empty|space|gap|空き?(マス)?|空白|空欄|あき|なし"
)
_BLANK_INITIALS = frozenset("begox")  # blank, empty, gap, a letter O for zero, a cross
# An exponent needs a point or a sign, since 1e03 is also a row of four tiles in hex.
_NUMBER = re.compile(r"\**([0-9]{1,9}(?:\.0*)?|[0-9](?:\.[0-9]+e\+?|e\+)0?[0-4])\**")
_DOUBTFUL = re.compile(r"[0-9]{0,5}\?")
_SIZE = re.compile(r"[2-9][x×*][2-9]|\d\d[x×*]\d\d")
_UNSEEN = re.compile(r"\x1b\[[0-9;]{0,30}[A-Za-z]|[\x00\x1a\ufeff\u200b-\u200f\u2060\ufe0f]")
NO_SAVED_VALUE = "#FORMULA!"  # stands for a formula that no spreadsheet has worked out
SHEET_ERROR = re.compile(
    r"#(?:N/A|REF!|VALUE!|DIV/0!|NUM!|NULL!|NAME\?|SPILL!|ERROR!|FORMULA!)", re.IGNORECASE
)
_NUMBERS_ALONE = re.compile(r"[0-9 \t,;/|_\[\]]*")
_LIKE_ASCII = str.maketrans(
    dict.fromkeys("│┃║┆┊¦", "|") | dict.fromkeys("、・", ",") | dict.fromkeys("→⇒⟶➡", ">")
)


def _counting(*labels: str) -> dict[str, int]:
    return {label: number for number, label in enumerate(labels, start=1)}


def _numerals(tens: str, ones: str) -> dict[str, int]:
    return _counting(*[ten + one for ten in ["", *tens.split()] for one in ["", *ones.split()]][1:])


_NUMBERS = {str(number): number for number in range(1000)}
_HEX = dict(zip("abcdef", range(10, 16), strict=True))
_KANJI = _numerals("十 二十 三十 四十", "一 二 三 四 五 六 七 八 九")
_ALPHABETS = (
    _counting(*ascii_lowercase),
    _KANJI,
    _numerals("x xx xxx", "i ii iii iv v vi vii viii ix"),
    _counting(*"あいうえおかきくけこさしすせそたちつてとなにぬねの"),
    _counting(*"アイウエオカキクケコサシスセソタチツテトナニヌネノ"),
)
_SYMBOLS = frozenset().union(*_ALPHABETS)


def normalise(text: str) -> str:
    """Convert full-width forms, Japanese separators and drawn bars to ASCII."""
    if _NUMBERS_ALONE.fullmatch(text):
        return text
    text = SHEET_ERROR.sub("?", _UNSEEN.sub("", text))
    if text.isascii():
        return text
    text = re.sub(r"^\s*+([①-⑳])(?=[^①-⑳]*+$)", r"\1: ", text)  # one circled number counts the line
    return unicodedata.normalize("NFKC", text).translate(_LIKE_ASCII)


@lru_cache(maxsize=70_000)
def tile_token(word: str, any_alphabet: bool = False) -> str | None:
    """Parse a word as a tile: its number, `MARK`, a letter or numeral, or a doubt such as `6?`."""
    lower = word.lower()
    if match := _NUMBER.fullmatch(lower):
        return str(int(value)) if (value := float(match[1])).is_integer() else None
    if _BLANKS.fullmatch(lower):
        return MARK
    among_digits = lower in _HEX or lower in _BLANK_INITIALS or _DOUBTFUL.fullmatch(lower)
    return word if among_digits or (any_alphabet and lower in _SYMBOLS) else None


def compact_tokens(word: str) -> list[str] | None:
    """The tiles of a word that gives each one character, such as `3120`, `4a39` or `FHDAGCB_E`."""
    word = word[2:] if word.lower().startswith("0x") and len(word) == 18 else word
    if not 2 <= len(word) <= 25 or _SIZE.fullmatch(word.lower()):
        return None
    spelt = not re.search("[1-9]|^[a-f]{4}$", word, re.IGNORECASE)
    tokens = [token for character in word if (token := tile_token(character, spelt))]
    # Any word is made of letters, so these count only as a whole board.
    no_blank = "".join(sorted(word.lower())) == ascii_lowercase[: len(word)]
    in_kanji = len(word) >= 3 and all(token in _KANJI or token == MARK for token in tokens)
    fits = not spelt or in_kanji or (len(word) >= 9 and (no_blank or is_whole(tokens)))
    return tokens if len(tokens) == len(word) and fits else None


def numbered(tokens: Sequence[str], cells: int, blank: int | None = None) -> tuple[list[int | None], Labels]:
    """Each token's tile number, with None for a doubt; and the labels, where they are not the numbers.

    `blank` is the number that stands for the blank. With none, that is 0, or else the highest.
    """
    if not blank and (distinct := set(tokens)) <= _NUMBERS.keys() and "0" in distinct:
        return list(map(_NUMBERS.get, tokens)), ()
    words = [token.lower() for token in tokens]
    values = {word: int(word) for word in words if word.isascii() and word.isdecimal() and len(word) < 10}
    symbols = set(words) - values.keys() - {MARK, HOLE}
    marked = MARK in words or HOLE in words
    if symbols and not any(values.values()):
        alphabet = max(_ALPHABETS, key=lambda known: sum(known.get(word, cells) < cells for word in symbols))
    else:
        alphabet = _HEX if cells > 10 and "10" not in values else {}
    values |= {word: alphabet[word] for word in symbols if alphabet.get(word, cells + 1) <= cells}
    initials = (symbols - values.keys()) & _BLANK_INITIALS
    if "x" in initials or (len(initials) == 1 and not marked and "0" not in values):
        values |= dict.fromkeys(initials & {"x"} or initials, BLANK)
        marked = True

    if blank and str(blank) in values:
        step = "0" in values
        values = {word: 0 if n == blank else n + (step and n < blank) for word, n in values.items()}
    elif blank and not marked:
        values.pop("0", None)  # it is a tile, and the blank is missing
    elif blank != BLANK and marked and "0" in values and HOLE not in words:
        digits = {word: n + 1 for word, n in values.items() if word not in initials}
        values |= digits if sorted(digits.values()) == list(range(1, cells)) else {}
    elif blank is None and not marked and "0" not in values and str(cells) in values:
        values[str(cells)] = BLANK

    numbers = [values.get(word, BLANK if word in (MARK, HOLE) else None) for word in words]
    shown = {number: token for number, token in zip(numbers, tokens, strict=True) if number}
    if all(token == str(number) for number, token in shown.items()):
        return numbers, ()
    # A tile that is missing has a label too, by which a message can name it.
    case = str.upper if any(token.isupper() for token in shown.values()) else str
    known = {number: case(label) for label, number in alphabet.items()} | shown
    return numbers, tuple(
        known.get(number, str(number - (shown.get(1) == "0"))) for number in range(1, cells)
    )


def is_whole(tokens: Sequence[str]) -> bool:
    """Whether these are exactly the tiles of some board."""
    cells = len(tokens)
    if cells < 4 or (tokens[0].isdecimal() and tokens[0] != "0" and "1" not in tokens):
        return False
    return len(set(tokens)) == cells and set(numbered(tokens, cells)[0]) == set(range(cells))


def is_a_board(tokens: Sequence[str]) -> bool:
    """Whether tokens are a complete set, and not just a count from 1 such as a row or a list of steps."""
    return (has_blank(tokens) or is_square(len(tokens))) and is_whole(tokens)


def distinct_tiles(tokens: Sequence[str]) -> int:
    """How many different tiles these are, leaving out numbers that are too high for any likely board."""
    most = max(len(tokens), 25)
    return len({number for number in numbered(tokens, most)[0] if number is not None and number <= most})


def has_blank(tokens: Iterable[str]) -> bool:
    """Whether the blank is written out."""
    return any(token in ("0", MARK, "x", "X") for token in tokens)


def is_square(cells: int) -> bool:
    return isqrt(cells) ** 2 == cells


def joined(rows: Iterable[Iterable[str]]) -> list[str]:
    return [token for row in rows for token in row]
