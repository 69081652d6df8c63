"""Turn a line or a cell into runs of tiles, each tile with its place. Every pattern here is linear."""

import re
from collections.abc import Iterator
from functools import lru_cache

from audit.typed.scanner.runs import BOUNDARY, SEPARATORS, Token, TokenRun, mark_of
from audit.typed.spelling import HOLE, MARK, compact_tokens, joined, tile_token

Word = tuple[str | None, int, int]  # a tile or None, and its place

_MORE_THAN_TILES = re.compile(r"[^\d\s,;/|_]|\d{4}")  # most lines are spared the patterns below
_COMMENT = re.compile(r"(?:^|(?<=\s))(?://|#(?!\d+\W))")
_HASH_AS_BLANK = re.compile(r"(?!.*\b0\b) *\d[\d\s,/]*+#(?:[\s,/][\d\s,/]*+)?")
_MARKUP = re.compile(
    r"(?P<row>\\(?:n|cr)(?![a-z])|<br ?/?>|</tr>)|(?P<cell></t[dh]>)|</?[a-z][a-z]++[^<>]{0,80}+>"
    r"|(?P<space>(?<![\w;])(?:&#?\w{1,8};)++(?!\w))|&#?\w{1,8};"
    r"""|\\[a-z]++(?:\{[a-z| ]*+\})*+|(?P<empty>(?<![\w"'])(?:" ?"|' ?')(?![\w"']))""",
    re.IGNORECASE,
)
_BRACKETED_TILE = re.compile(r"(?<![A-Za-z])[\[(<{]( *+[^\s,\[\]()<>{}]{0,5} *+)[\])>}]")
# Numbers that are plainly no tiles: a line's own number, a date, a time of day.
_NOISE = re.compile(
    r"^[-*>\s]*+(?:\d++[.)](?![\d.])(?! +\d+\. )|\d++\.(?=\d++ [^.]*+$)|#\d++|\[\d++\]|\w*+\(\d++\))"
    r"|\b(?:trial|no\.|試行) ?\d++(?= *+[,\t|;])|(?<=[^\W\d] )\d++(?=\t(?:\D*+\d++){0,7}+\D*+$)"
    r"|(?<!\d)(?:19|20)\d\d[-/.]\d\d?[-/.]\d\d?(?![\d/])|\b\d\d?[/.]\d\d?[/.](?:19|20)\d\d\b"
    r"|\d\d?:\d\d(?::\d\d(?:[.,]\d++)?)?\b(?<!x\d:\d\d)(?<!x\d\d:\d\d)(?!,\d)|(?<!-)-++>",
    re.IGNORECASE,
)
_QUESTION = re.compile(r"[^?]*?[^\W\d]{2}[^?]*+\?")
_WORD = re.compile(r"""[^\s,;/|\\&$!()\[\]{}<>"'`:=。「」【】“”‘’]+""")
# Japanese has no spaces, so tiles may touch its words.
_PART_OF_A_WORD = re.compile(r"[!-~]+|空(?:き|白)?(?:マス)?|[▀-◿]+|[^!-~空▀-◿]+")
_EMPTY = "\x01"  # stands for an entity such as &nbsp; that has a cell to itself
_STANDS_FOR = {"row": "/", "cell": "|", "empty": MARK, "space": _EMPTY}  # by the groups of _MARKUP
_JOINING = ("or", "and", "to", "vs")


def split_comment(text: str) -> tuple[str, str]:
    if "\n" in text or not (found := _COMMENT.search(text)):
        return text, ""
    if _HASH_AS_BLANK.fullmatch(text):
        return text.replace("#", MARK), ""
    return text[: found.start()], text[found.start() :]


def is_only_markup(text: str) -> bool:
    return text[:1] in ("<", "\\") and not _MARKUP.sub("", text).strip()


def runs_in(text: str) -> list[TokenRun]:
    """The runs of tiles in a normalised text. One word between two tiles may be a typo, so it is kept."""
    plain = _plain(text) if _MORE_THAN_TILES.search(text) else text
    words, runs = [*_words(plain)], [list[Token]()]
    typo, done, is_only_word = None, 0, sum(tile is None for tile, _, _ in words) == 1
    for tile, start, end in words:
        gap, word, done = plain[done:start], plain[start:end], end
        is_parted = gap != " " and mark_of(gap[:99]) == BOUNDARY
        if is_parted or (tile is None and (typo or not _may_be_a_typo(word, gap, is_only_word))):
            runs.append([])
        if tile is None:
            typo = Token(word, start, end) if runs[-1] else None
            continue
        if runs[-1] and (typo or len(gap) > 1):
            runs[-1] += [typo] if typo else _empty_cell(gap, start)
        runs[-1].append(Token(tile, start, end))
        typo = None
    return [TokenRun(tokens, plain) for tokens in runs if tokens]


def _may_be_a_typo(word: str, gap: str, is_only_word: bool) -> bool:
    is_short = len(word) <= 3 or any(map(str.isdigit, word)) or any(mark in gap for mark in SEPARATORS)
    return bool(gap) and (is_short or is_only_word) and word not in _JOINING and word[0] != "~"


def _empty_cell(gap: str, end: int) -> list[Token]:
    marks = gap.strip(" \"'")
    if len(marks) > 1 and marks[0] == marks[-1] in SEPARATORS and not marks[1:-1].strip(" "):
        at = end - len(gap) + gap.rindex(marks[0])
        return [Token(HOLE, at, at)]
    return []


def _plain(text: str) -> str:
    """Blank out markup and numbers that are not tiles, such as dates, keeping each tile's position."""

    def markup(match: re.Match[str]) -> str:
        return _STANDS_FOR.get(match.lastgroup or "", "").center(len(match[0]))

    def unbracketed(match: re.Match[str]) -> str:
        tile = tile_token(match[1].strip() or MARK, True)
        is_a_tile = tile == MARK or (tile and not has_lists)
        return (match[1].strip() or MARK).center(len(match[0])) if is_a_tile else match[0]

    text = _MARKUP.sub(markup, text)
    outside, bracketed = _BRACKETED_TILE.subn("~x", text)
    has_lists = bracketed < 2 or bool(re.search(r"\d\W{1,9}\d|=", outside))
    text = _BRACKETED_TILE.sub(unbracketed, text) if bracketed else text
    text = text[:-1] + " " if text.endswith("?") and text.count("?") == 1 and _QUESTION.match(text) else text
    return _NOISE.sub(lambda match: "~" * (len(match[0]) - 1) + ":", text)


def _words(plain: str) -> Iterator[Word]:
    found = [*_WORD.finditer(plain)]
    # Most letters are tiles only where no numbers are: all that follows the label must be spelt alike.
    label_end = max(plain.rfind(":"), plain.rfind("="))
    tail = [match[0] for match in found if match.start() > label_end]
    spelt = len(tail) > 1 and all(
        (tile := tile_token(word, True)) and tile[0] not in "123456789" for word in tail
    )
    rows = _compact_rows([match[0] for match in found], tail)
    for match in found:
        word, start = match[0], match.start()
        if word in rows:
            yield from ((tile, at, at + 1) for at, tile in enumerate(rows[word], start))
        elif len(word) < 8 and (tile := tile_token(word, spelt and start > label_end)):
            yield tile, start, match.end()
        else:
            yield from ((tile, start + a, start + b) for tile, a, b in _parts(word))


@lru_cache(maxsize=1024)
def _parts(word: str) -> list[Word]:
    """Split a word that is not one tile: a board with no separators, tiles joined by dashes, or words."""
    if word == _EMPTY:
        return [(HOLE, 0, 1)]
    if tiles := _compact_board(word) or _joined_boards(word):
        return [(tile, at, at + 1) for at, tile in enumerate(tiles, len(word) - len(tiles))]
    for mark, fewest in ("-", 3), (".", 6):
        parts = [*re.finditer(f"[^{mark}]+", word.rstrip("."))]
        if len(parts) >= fewest and all(tile_token(part[0]) and len(part[0]) <= 3 for part in parts):
            return [(tile_token(part[0]), *part.span()) for part in parts]
    if len(parts := [*_PART_OF_A_WORD.finditer(word)]) == 1:
        if len(word) > 9 and word[-1] == "." and _compact_board(word[:-1]):
            return _parts(word[:-1])
        return [(tile_token(word), 0, len(word))]
    return [(tile, part.start() + a, part.start() + b) for part in parts for tile, a, b in _parts(part[0])]


def _compact_board(word: str) -> list[str] | None:
    """The tiles of a word that is a square board, or a slip away from one. A decimal fraction is not."""
    tiles = compact_tokens(word) or []
    is_near = len(tiles) in (8, 9, 15, 16, 25) and len(set(tiles)) >= len(tiles) - 1
    is_a_fraction = re.match(r"\d+\.\d", word) and not len(set(tiles)) == len(tiles) != 8
    return tiles if is_near and not is_a_fraction else None


def _joined_boards(word: str) -> list[str] | None:
    """The tiles of 3x3 boards that have lost the line break between them."""
    are_boards = all(sorted(word[at : at + 9]) == [*"012345678"] for at in range(0, len(word), 9))
    return list(word) if are_boards else None


def _compact_rows(words: list[str], unlabelled: list[str]) -> dict[str, list[str]]:
    """The words that are rows with no separators: all of a line's, or enough in it to fill a square."""
    for width in (3, 4):
        rows = {word: tiles for word in words if len(word) == width and (tiles := compact_tokens(word))}
        if len(words) > 1:  # numbers such as 100, 3.0 and 12. are no rows
            floats = sum(word.endswith((".", ".0")) for word in words)
            rows = {word: tiles for word, tiles in rows.items() if len({*tiles}) == width and floats < 2}
        if not rows:
            continue
        *first, last = unlabelled or [""]
        if first and len(last) == width - 1 and last.isdecimal() and all(word in rows for word in first):
            rows[last] = list(last)  # a last row that stops short
        tiles = joined(rows.values())
        fills_a_square = len(rows) >= width and len(set(tiles)) >= len(tiles) - 1
        if fills_a_square or (0 < len(unlabelled) <= 9 and all(word in rows for word in unlabelled)):
            return rows
    return {}
