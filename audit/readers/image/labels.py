"""Join glyphs into labels: the one or two digits that could number a tile."""

from collections.abc import Iterator, Sequence

import numpy as np

from audit.readers.image.pixels import Array

# A label is a row of these: its box, and which ink it was found in.
X, Y, WIDTH, HEIGHT, INK = range(5)

# In glyph heights. The 1s of 11 are the farthest apart; a space in a terminal is wider.
WIDEST_GAP = 0.6
# The shorter glyph's height over the taller one's. Old-style digits and lower-case words are uneven.
UNEVEN, EVEN = 0.6, 0.85
LONGEST_ROW = 20  # glyphs: ten tiles whose numbers touch
# Keeps the work on a page of text or a noisy photo in bounds. The tallest are kept.
MOST_GLYPHS = 1500
MOST_LABELS = 1200
# Boxes whose sides are this close, in heights, are one label seen twice.
SAME_LABEL = 0.22


def join_glyphs(glyphs: Array, ink: int, cluttered: bool) -> Array:
    """Labels from one ink's glyphs. Words are dropped, unless `cluttered` says that they may be texture."""
    glyphs = _tallest(glyphs, MOST_GLYPHS)
    glyphs = glyphs[np.argsort(glyphs[:, X], kind="stable")]
    boxes = glyphs.tolist()
    labels = []
    for run in _runs(glyphs, EVEN if cluttered else UNEVEN):
        row = [boxes[index] for index in run]
        heights = [box[HEIGHT] for box in row]
        if len(row) <= 2 or (len(row) <= LONGEST_ROW and min(heights) >= EVEN * max(heights)):
            labels += [(*_around(part), ink) for part in _pairs(row)]
    return np.array(labels, np.float32).reshape(-1, 5)


def pooled(found: Sequence[Array]) -> Array:
    """The labels of several inks and sizes, each once. The first sight of a label is kept."""
    labels = _tallest(np.concatenate([np.zeros((0, 5), np.float32), *found]), 2 * MOST_LABELS)
    first, second = _level_pairs(labels, SAME_LABEL)
    apart = np.abs(labels[first, :INK] - labels[second, :INK]).max(axis=1, initial=0)
    repeats = second[(first < second) & (apart < SAME_LABEL * labels[first, HEIGHT])]
    return _tallest(np.delete(labels, repeats, axis=0), MOST_LABELS)


def _tallest(boxes: Array, most: int) -> Array:
    return boxes[np.sort(np.argsort(-boxes[:, HEIGHT], kind="stable")[:most])]


def _level_pairs(boxes: Array, reach: float) -> tuple[Array, Array]:
    """Each pair in which the second's centre is within `reach` of the first's height above or below it."""
    order = np.argsort(boxes[:, Y], kind="stable")
    start = np.searchsorted(boxes[order, Y], boxes[:, Y] - reach * boxes[:, HEIGHT])
    counts = np.searchsorted(boxes[order, Y], boxes[:, Y] + reach * boxes[:, HEIGHT], "right") - start
    first = np.repeat(np.arange(len(boxes)), counts)
    return first, order[np.arange(len(first)) + np.repeat(start - np.cumsum(counts) + counts, counts)]


def _runs(glyphs: Array, evenness: float) -> Iterator[list[int]]:
    """Chains of glyphs that follow one another along a line. `glyphs` is sorted from left to right."""
    first, second = _level_pairs(glyphs, 0.45)
    left, right = glyphs[first], glyphs[second]
    taller = np.maximum(left[:, HEIGHT], right[:, HEIGHT])
    gap = (right[:, X] - left[:, X] - (left[:, WIDTH] + right[:, WIDTH]) / 2) / taller
    even = np.minimum(left[:, HEIGHT], right[:, HEIGHT]) >= evenness * taller
    # Slanted digits overlap a little.
    close = np.flatnonzero((first < second) & even & (gap < WIDEST_GAP) & (gap > -0.35))
    following: dict[int, int] = {}
    followers = set()
    for pair in close[np.argsort(gap[close], kind="stable")]:
        if first[pair] not in following and second[pair] not in followers:
            following[first[pair]] = second[pair]
            followers.add(second[pair])
    for start in range(len(glyphs)):
        if start not in followers:
            run = [start]
            while run[-1] in following:
                run.append(following[run[-1]])
            yield run


def _pairs(row: list[list[float]]) -> list[list[list[float]]]:
    """Split the digits of neighbouring tiles where they stand farthest apart."""
    if len(row) == 1 or (len(row) == 2 and _around(row)[WIDTH] < 2.3 * _around(row)[HEIGHT]):
        return [row]
    cut = max(range(1, len(row)), key=lambda index: row[index][X] - row[index - 1][X])
    return _pairs(row[:cut]) + _pairs(row[cut:])


def _around(boxes: list[list[float]]) -> tuple[float, float, float, float]:
    left, right = min(x - w / 2 for x, _, w, _ in boxes), max(x + w / 2 for x, _, w, _ in boxes)
    top, bottom = min(y - h / 2 for _, y, _, h in boxes), max(y + h / 2 for _, y, _, h in boxes)
    return (left + right) / 2, (top + bottom) / 2, right - left, bottom - top
