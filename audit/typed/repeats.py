"""The short cut for a program's output: many lines in one plain pattern are taken apart all at once.

It decides nothing. The line before a `Repeat` goes the ordinary way, and the rest follow it only if it
turns out to be a whole board made of just those numbers.
"""

import re
from collections.abc import Iterator
from itertools import groupby

import numpy as np

from audit.typed.rows import Repeat, Row

_PLAIN = re.compile(r"[0-9 \t,;/|()\[\]{}]{7,2000}")
_PUNCTUATION_TO_SPACE = str.maketrans(dict.fromkeys(",;/|()[]{}", " "))
_FEWEST_LINES = 16
_MOST_LINES = 50_000  # at a time, which bounds the memory


def find_repeats(lines: list[str], start: int) -> Iterator[Row | Repeat]:
    """Entries for the run of like lines that begins here, or none if there is no such run."""
    if not _PLAIN.fullmatch(lines[start]):
        return
    gaps = re.split("[0-9]+", lines[start])
    patterns = (" *+".join(["", *map(re.escape, gap.replace(" ", "")), ""]) for gap in gaps)
    like = re.compile("[0-9]{1,4}+(?![0-9])".join(patterns)).fullmatch
    end, limit = start, min(start + _MOST_LINES, len(lines))
    while end < limit and like(lines[end]):
        end += 1
    if end - start < _FEWEST_LINES or len(gaps) < 5:
        return

    run = lines[start:end]
    numbers = np.fromstring(" ".join(run).translate(_PUNCTUATION_TO_SPACE), dtype=np.uint16, sep=" ")
    boards = numbers.reshape(len(run), len(gaps) - 1)
    whole = (np.sort(boards, axis=1) == np.arange(boards.shape[1])).all(axis=1)
    if whole.mean() < 0.5:
        return
    # A whole set of tiles between two others cannot be the row of a larger grid.
    inner = np.pad(whole[:-2] & whole[1:-1] & whole[2:], 1)
    at = 0
    for is_inner, group in groupby(inner.tolist()):
        stop = at + len(list(group))
        repeat = Repeat(start + at + 1, run[at:stop], boards[at:stop], tuple(boards[at - 1].tolist()))
        yield from [repeat] if is_inner else repeat.rows()
        at = stop
