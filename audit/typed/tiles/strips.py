"""Find the tiles in a line of text, and tell them from the words around them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from audit.typed.tiles.lines import Line, Word, lines_of
from audit.typed.tiles.tokens import MARK, compact_tokens, is_square, is_whole, joined, normalise, tile_token

_COMMENT = re.compile(r"(?:^|\s)(?://|#(?!\d+\W)).*")
# Numbers that are plainly no tiles: a line's own number, a date, a time of day.
_NOT_TILES = re.compile(
    r"^[-*>\s]*(?:#?\d+[.):](?![\d.])(?! +\d+\. )|\d+\.(?=\d+ [^.]*$)|#\d+)"
    r"|^[-*>\s]*\[\d+\]|^[-*>\s]*\w*\(\d+\)"
    r"|\b(?:trial|no\.|試行) ?\d+(?=\s*[,\t|;])"
    r"|(?<!\d)(?:19|20)\d\d[-/.]\d\d?[-/.]\d\d?(?![\d/])|\b\d\d?[/.]\d\d?[/.](?:19|20)\d\d\b"
    r"|\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?\b(?<!x\d:\d\d)(?<!x\d\d:\d\d)(?!,\d)|-+>",
    re.IGNORECASE,
)
_BRACKETED_TILE = re.compile(r"[\[(<{]( *+[^\s,\[\]()<>{}]{0,5} *+)[\])>}]")
_LONE_HASH = re.compile(r"(\s*\d[\d\s,/]*+)#((?:[\s,/][\d\s,/]*)?)")
_MORE_THAN_TILES = re.compile(r"[^\d\s,;/|_]|\d{4}")
_CHAIN = re.compile(r"(?<![\w.-])(?:\d{1,3}(?:-\d{1,3}){2,}|\d{1,3}(?:\.\d{1,3}){5,})(?![\w-])")
_WORD = re.compile(r"""[^\s,;/|\\()\[\]{}<>"'`:=。「」【】“”‘’]+""")
# Between two tiles: a colon, an arrow, or a bracket that opens or closes a list and does not part two rows.
_BOUNDARY = re.compile(r"[:=<>]|^[^\])}\[({]*+[\[({]|[\])}][^\])}\[({]*+$")
_WORD_BEFORE = re.compile(r"\w[\s,]+$")
_JOINING = ("or", "and", "to", "vs")
_FEWEST_AMONG_WORDS = 3  # fewer numbers than this in a sentence are part of the sentence
_MANY_NUMBERS = re.compile(r"\d(?:[\W_x空]{1,8}\d{1,3}){7}|\d[\da-f_]{7}")


@dataclass(slots=True)
class Strip:
    """Tiles that were written together: a board, or one row of a grid."""

    lines: list[Line]
    label: str = ""
    note: str = ""
    compact: bool = False

    @property
    def tokens(self) -> list[str]:
        return joined(line.tokens for line in self.lines)


def find_strips(text: str) -> list[Strip]:
    text = _with_plain_tiles(normalise(text))
    comment = _COMMENT.search(text) if "\n" not in text else None
    text = written = text[: comment.start()] if comment else text
    if _MORE_THAN_TILES.search(text):  # most lines are spared the slower patterns
        text = _NOT_TILES.sub(lambda match: "~" * (len(match[0]) - 1) + ":", text)
        text = _CHAIN.sub(lambda match: re.sub("[-.]", " ", match[0]), text)
    words = _words(text)

    strips, label_start = [], 0
    for run, strip in sorted(_strips(words, text), key=lambda found: found[0][0].start):
        strip.label = written[label_start : run[0].start]
        strips.append(strip)
        label_start = run[-1].end
    if strips:
        strips[-1].note = note_of(written[label_start:] + (comment[0] if comment else ""))
    return strips


def note_of(rest: str) -> str:
    """What follows a board on its line, without the marks that close the board or open a comment."""
    return rest.strip(" \t,;|/()[]{}\"'`。-#")


def as_one(strips: list[Strip]) -> Strip:
    """Strips that should have been one, with a tile in doubt for whatever parted them."""
    if len(strips) == 1:
        return strips[0]
    return Strip([Line(joined([*strip.tokens, "?"] for strip in strips)[:-1])], strips[0].label)


def may_quote_a_board(text: str) -> bool:
    return bool(_MANY_NUMBERS.search(text))


def quoted_boards(text: str) -> Iterator[list[str]]:
    """Every whole square set of tiles in a text, however it is laid out. This is what keeps one from loss."""
    if not may_quote_a_board(text):
        return
    words = re.findall(r"\w+|[*■□]", text)
    yield from (tiles for word in words if len(word) >= 9 and is_whole(tiles := compact_tokens(word) or []))
    tokens, start = [tile_token(word) or "?" for word in words], 0
    while start < len(tokens):
        windows = (tokens[start : start + cells] for cells in (25, 16, 9))
        found = next((w for w in windows if len(w) >= 9 and is_square(len(w)) and is_whole(w)), [])
        yield from [found] if found else []
        start += len(found) or 1


def quoted_lines(text: str) -> list[list[Line]]:
    """The rows of every whole board in a remark. Only one with slashes can be other than square."""
    strips = find_strips(text.replace("#", " ").replace("//", " ")) if re.search(r"\d ?/ ?\d", text) else []
    with_rows = [strip for strip in strips if len(strip.lines) > 1 and is_whole(strip.tokens)]
    known = [strip.tokens for strip in with_rows]
    squares = [[Line(tokens)] for tokens in quoted_boards(text) if tokens not in known]
    return [*(strip.lines for strip in with_rows), *squares]


def _with_plain_tiles(text: str) -> str:
    """Without the marks that otherwise mean something else: `(8)(7)` for tiles, and "", [ ] or # as blank."""
    if not _MORE_THAN_TILES.search(text):
        return text
    if "[" in text:
        text = re.sub(r"""(["']) ?\1""", lambda match: MARK.center(len(match[0])), text)
    tiles = [tile_token(word.strip() or MARK, True) for word in _BRACKETED_TILE.findall(text)]
    no_zero = not re.search(r"\b0\b", text)
    row_of_tiles = len(tiles) > 1 and not re.search(r"\d\W+\d|=", _BRACKETED_TILE.sub("~x", text))
    if None not in tiles and (row_of_tiles or (tiles == [MARK] and no_zero and "=" not in text)):
        return _BRACKETED_TILE.sub(lambda match: (match[1].strip() or MARK).center(len(match[0])), text)
    return text.replace("#", MARK) if no_zero and _LONE_HASH.fullmatch(text) else text


def _words(text: str) -> list[Word]:
    found = list(_WORD.finditer(text))
    # Most letters are tiles only where no numbers are: all that follows the label must be spelt alike.
    label_end = max(text.rfind(":"), text.rfind("="))
    tail = [tile_token(match[0], True) for match in found if match.start() > label_end]
    spelt = len(tail) > 1 and all(token and not re.match("[1-9]", token) for token in tail)
    return [Word(m[0], *m.span(), tile_token(m[0], spelt and m.start() > label_end)) for m in found]


def _strips(words: list[Word], text: str) -> Iterator[tuple[list[Word], Strip]]:
    compact = [
        (word, tokens) for word in words if len(word.text) > 2 and (tokens := _compact(word, len(words) == 1))
    ]
    boards = {word: tokens for word, tokens in compact if _is_nearly_a_board(tokens)}
    yield from (([word], Strip([Line(tokens)], compact=True)) for word, tokens in boards.items())
    runs = _runs(
        [word._replace(text="~" * 9, token=None) if word in boards else word for word in words], text
    )
    longest = max((len(run) for run in runs), default=0)
    if longest <= 4 and not boards and (rows := _compact_rows(compact, len(words))):
        yield rows
        return
    alone = longest == len(words)
    for before, run in pairwise([[], *runs]):
        if not (alone or len(run) >= 8 or any(w.text[-1].isdigit() or w.token == "?" for w in run)):
            continue
        tiles = sum(word.token is not None for word in run)
        in_a_sentence = tiles < 5 and (bool(boards) or (run[0] is not words[0] and run[-1] not in words[-2:]))
        goes_on = bool(before) and not re.search(r"\w", text[before[-1].end : run[0].start])
        enough = tiles > _FEWEST_AMONG_WORDS or (tiles == _FEWEST_AMONG_WORDS and (longest <= 4 or goes_on))
        if alone or (enough and not in_a_sentence):
            run = _trimmed(run, text)
            yield run, Strip(lines_of(run, text))


def _runs(words: list[Word], text: str) -> list[list[Word]]:
    """Stretches of tiles. A slip of the keyboard between two tiles stays inside, as a tile in doubt."""
    runs: list[list[Word]] = [[]]
    slip = None
    for before, word in zip([None, *words], words, strict=False):
        gap = text[before.end : word.start] if before else " "
        if (gap not in (" ", ",", ", ") and _BOUNDARY.search(gap)) or (slip and word.token is None):
            runs.append([])
            slip = None
        if word.token is not None:
            runs[-1] += [slip, word] if slip else [word]
            slip = None
        elif (
            runs[-1]
            and word.text[0] != "~"
            and word.text not in _JOINING
            and (re.search(r"\d|^.{,3}$", word.text) or gap == ",")
        ):
            slip = word
        else:
            runs.append([])
    return [run for run in runs if run]


def _trimmed(run: list[Word], text: str) -> list[Word]:
    """The run without a bullet, a dash, a remark or the number of its label, if that leaves a whole board."""
    if len(run) <= 9 or is_square(len(run)):
        return run
    rows = [line.tokens for line in lines_of(run, text)]
    if len(rows) > 1 and len(set(map(len, rows))) == 1:
        return run
    after_a_word = bool(_WORD_BEFORE.search(text[max(run[0].start - 8, 0) : run[0].start]))
    lead = 2 if run[1].token is None else int(after_a_word or not run[0].text.isdecimal())
    tail = 2 if run[-2].token is None else int(not run[-1].text.isdecimal())
    options = [run[start : len(run) - end] for start in {0, lead} for end in {0, tail}]
    whole = [part for part in options if is_square(len(part)) and is_whole([w.token or "?" for w in part])]
    return whole[0] if len(whole) == 1 else run


def _compact(word: Word, alone: bool) -> list[str] | None:
    """A dot among digits is the blank only in a word that has its line to itself."""
    return compact_tokens(word.text) if alone or not re.fullmatch(r"\d+\.\d{2,}.*", word.text) else None


def _is_nearly_a_board(tokens: list[str]) -> bool:
    return len(tokens) in (8, 9, 15, 16, 25) and len(set(tokens)) >= len(tokens) - 1


def _compact_rows(compact: list[tuple[Word, list[str]]], words: int) -> tuple[list[Word], Strip] | None:
    """Rows that are written with no separators: `312/456/780`, or `312` as one row of a grid."""
    for width in sorted({len(tokens) for _, tokens in compact}, reverse=True):
        rows = {word: tokens for word, tokens in compact if len(tokens) == width}
        tiles, alone = joined(rows.values()), len(rows) == words
        fits = width <= 4 and len(rows) <= 5 and len(tiles) >= 9 and len(set(tiles)) >= len(tiles) - 1
        if (fits and (is_whole(tiles) or (alone and {"0", "1"} & set(tiles)))) or len(rows) == words == 1:
            return list(rows), Strip([Line(tokens) for tokens in rows.values()], compact=True)
    return None
