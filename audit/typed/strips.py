"""Find the tiles in a line of text, and tell them from the words around them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from audit.typed.lines import Line, Word, lines_of
from audit.typed.tokens import compact_tokens, is_square, is_whole, joined, normalise, tile_token

_COMMENT = re.compile(r"(?:^|\s)(?://|#(?!\d+\W)).*")
# Numbers that are plainly no tiles: a line's own number, a date, a time of day.
_NOT_TILES = re.compile(
    r"^[-*>\s]*(?:#?\d+[.):](?![\d.])(?! +\d+\. )|\d+\.(?=\d+ [^.]*$)|#\d+)"
    r"|^[-*>\s]*\[\d+\](?!\s*\[[^\]]{1,2}\])|^[-*>\s]*\w*\(\d+\)"
    r"|\b(?:trial|no\.|試行) ?\d+(?=\s*[,\t|;])"
    r"|(?<!\d)(?:19|20)\d\d[-/.]\d\d?[-/.]\d\d?(?![\d/])|\b\d\d?[/.]\d\d?[/.](?:19|20)\d\d\b"
    r"|\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?\b(?<!x\d:\d\d)(?<!x\d\d:\d\d)(?!,\d)",
    re.IGNORECASE,
)
_LONE_BRACKETS = re.compile(r"([\d\s,/]*+)([\[(][^\d\])]{0,7}[\])])([\d\s,/]*)")
_LONE_HASH = re.compile(r"(\s*\d[\d\s,/]*+)(#)((?:[\s,/][\d\s,/]*)?)")
_MORE_THAN_TILES = re.compile(r"[^\d\s,;/|_]|\d{4}")
_CHAIN = re.compile(r"(?<![\w.-])(?:\d{1,3}(?:-\d{1,3}){2,}|\d{1,3}(?:\.\d{1,3}){5,})(?![\w-])")
_WORD = re.compile(r"""[^\s,;/|\\()\[\]{}<>"'`:=。「」【】“”‘’]+""")
# Between two tiles: a colon, an arrow, or a bracket that opens or closes a list and does not part two rows.
_BOUNDARY = re.compile(r"[:=<>]|^[^\])}\[({]*+[\[({]|[\])}][^\])}\[({]*+$")
_WORD_BEFORE = re.compile(r"\w[\s,]+$")
_FEWEST_AMONG_WORDS = 3  # fewer numbers than this in a sentence are part of the sentence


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
    text = _with_blank_plain(normalise(text))
    comment = _COMMENT.search(text) if "\n" not in text else None
    remark = comment[0].strip(" \t#/") if comment else ""
    text = written = text[: comment.start()] if comment else text
    if _MORE_THAN_TILES.search(text):  # most lines are spared the slower patterns
        text = _NOT_TILES.sub(lambda match: "~" * (len(match[0]) - 1) + ":", text)
        text = _CHAIN.sub(lambda match: re.sub("[-.]", " ", match[0]), text)
    words = [Word(match[0], *match.span(), tile_token(match[0])) for match in _WORD.finditer(text)]

    strips, label_start = [], 0
    for run, strip in _strips(words, text):
        strip.label = written[label_start : run[0].start]
        strips.append(strip)
        label_start = run[-1].end
    if strips:
        strips[-1].note = (written[label_start:].strip(" \t,;|/()[]{}\"'`。-") + " " + remark).strip()
    return strips


def as_one(strips: list[Strip]) -> Strip:
    """Strips that should have been one, with a tile in doubt for whatever parted them."""
    if len(strips) == 1:
        return strips[0]
    return Strip([Line(joined([*strip.tokens, "?"] for strip in strips)[:-1])], strips[0].label)


def _with_blank_plain(text: str) -> str:
    """A blank that is written with marks which otherwise mean something else: "", [ ], (空) or #."""
    if not _MORE_THAN_TILES.search(text):
        return text
    if "[" in text:
        text = re.sub(r"""(["']) ?\1""", lambda match: "_".center(len(match[0])), text)
    lone = _LONE_BRACKETS.fullmatch(text) or _LONE_HASH.fullmatch(text)
    if lone and tile_token(lone[2].strip("[]()# ") or "_") == "0" and not re.search(r"\b0\b", text):
        return lone[1] + "_".center(len(lone[2])) + lone[3]
    return text


def _strips(words: list[Word], text: str) -> Iterator[tuple[list[Word], Strip]]:
    runs = _runs(words, text)
    longest = max((len(run) for run in runs), default=0)
    alone = longest == len(words)
    if longest <= 4 and any(len(word.text) > 2 for word in words) and (compact := _compact(words, alone)):
        yield compact
        return
    for before, run in pairwise([[], *runs]):
        if not any(word.text[-1].isdigit() or word.token == "?" for word in run) and not alone:
            continue
        tiles = sum(word.token is not None for word in run)
        in_a_sentence = tiles < 5 and run[0] is not words[0] and run[-1] not in words[-2:]
        goes_on = bool(before) and not re.search(r"\w", text[before[-1].end : run[0].start])
        enough = tiles > _FEWEST_AMONG_WORDS or (tiles == _FEWEST_AMONG_WORDS and (longest <= 4 or goes_on))
        if alone or (enough and not in_a_sentence):
            run = _trimmed(run, bool(_WORD_BEFORE.search(text[max(run[0].start - 8, 0) : run[0].start])))
            yield run, Strip(lines_of(run, text))


def _runs(words: list[Word], text: str) -> list[list[Word]]:
    """Stretches of tiles. A slip of the keyboard between two tiles stays inside, as a tile in doubt."""
    runs: list[list[Word]] = [[]]
    slip = None
    for before, word in pairwise([None, *words]):
        assert word
        parted = (
            before
            and (gap := text[before.end : word.start]) not in (" ", ",", ", ")
            and _BOUNDARY.search(gap)
        )
        if parted or (slip and word.token is None):
            runs.append([])
            slip = None
        if word.token is not None:
            runs[-1] += [slip, word] if slip else [word]
            slip = None
        elif runs[-1] and (len(word.text) <= 3 or re.search(r"\d", word.text) or text[word.start - 1] == ","):
            slip = word
        else:
            runs.append([])
    return [run for run in runs if run]


def _trimmed(run: list[Word], after_a_word: bool) -> list[Word]:
    """The run without a bullet, a dash, a remark or the number of its label, if that leaves a whole board."""
    if len(run) <= 9 or is_square(len(run)):
        return run
    lead = 2 if run[1].token is None else int(after_a_word or not run[0].text.isdecimal())
    tail = 2 if run[-2].token is None else int(not run[-1].text.isdecimal())
    options = [run[start : len(run) - end] for start in {0, lead} for end in {0, tail}]
    whole = [part for part in options if is_square(len(part)) and is_whole([w.token or "?" for w in part])]
    return whole[0] if len(whole) == 1 else run


def _compact(words: list[Word], alone: bool) -> tuple[list[Word], Strip] | None:
    """Tiles written with no separators: `312456780`, `312/456/780`, or `312` as the row of a grid."""
    spelt = [(word, tokens) for word in words if (tokens := compact_tokens(word.text))]
    for width in sorted({len(tokens) for _, tokens in spelt}, reverse=True):
        rows = [(word, tokens) for word, tokens in spelt if len(tokens) == width]
        tiles = joined(tokens for _, tokens in rows)
        alone_here = len(rows) == len(words)
        if len(rows) > 1:
            fits = width <= 4 and len(rows) <= 5 and len(tiles) >= 9 and len(set(tiles)) >= len(tiles) - 1
            fits = fits and (alone_here or is_whole(tiles)) and ("0" in tiles or "1" in tiles)
        else:
            near = width in (8, 9, 15, 16) and len(set(tiles)) >= width - 1
            fits = bool(rows) and ((alone_here and width >= 3) or near)
        if fits:
            return [word for word, _ in rows], Strip([Line(tokens) for _, tokens in rows], compact=True)
    return None
