"""Join glyphs into labels: the one or two digits that could number a tile."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from audit.vision.cells.glyphs import INKS, Glyphs, Ink
from audit.vision.cells.limits import CELLS
from audit.vision.cells.spotter import spot
from audit.vision.pixels import Array

# A label is a row of these: its box, the spotter's chance that it is a number and its guess at
# which, its contrast in grey levels, and the ink that it was found in.
COLUMNS = 8
X, Y, WIDTH, HEIGHT, CHANCE, GUESS, CONTRAST, INK = range(COLUMNS)


def spotted(glyphs: Glyphs, ink: Ink) -> Array:
    """Treat each glyph as a label by itself."""
    contrasts = glyphs.sketches.max(axis=1, initial=0)
    return np.column_stack([glyphs.boxes, *spot(glyphs), contrasts, np.full(len(contrasts), INKS.index(ink))])


def join_glyphs(glyphs: Array, least_chance: float, widest_gap: float) -> Array:
    """Labels from the glyphs that have at least this chance of being digits."""
    glyphs = _likeliest(glyphs[glyphs[:, CHANCE] >= least_chance], 2 * CELLS.most_labels)
    glyphs = glyphs[np.argsort(glyphs[:, X], kind="stable")]
    rows = glyphs.tolist()
    runs = (
        [rows[index] for index in run] for run in _runs(glyphs, widest_gap) if len(run) <= CELLS.longest_row
    )
    labels = [_joined(part) for run in runs for part in _pairs(run, widest_gap)]
    return np.array(labels, np.float32).reshape(-1, COLUMNS)


def pooled(found: Sequence[Array]) -> Array:
    """Merge the labels found in several inks and sizes, keeping the best view of each."""
    labels = np.concatenate([np.zeros((0, COLUMNS), np.float32), *found])
    clearness = labels[:, CHANCE] + np.log(labels[:, CONTRAST] + 1) / 3
    labels = labels[np.argsort(-clearness, kind="stable")[: 3 * CELLS.most_labels]]
    first, second = _level_pairs(labels, CELLS.same_label)
    apart = np.abs(labels[first, :CHANCE] - labels[second, :CHANCE]).max(axis=1, initial=0)
    repeats = second[(first < second) & (apart < CELLS.same_label * labels[first, HEIGHT])]
    return _likeliest(np.delete(labels, repeats, axis=0), CELLS.most_labels)


def _likeliest(rows: Array, most: int) -> Array:
    return rows[np.argsort(-rows[:, CHANCE], kind="stable")[:most]]


def _level_pairs(boxes: Array, reach: float) -> tuple[Array, Array]:
    """Each pair in which the second's centre is within `reach` of the first's height above or below it."""
    order = np.argsort(boxes[:, Y], kind="stable")
    start = np.searchsorted(boxes[order, Y], boxes[:, Y] - reach * boxes[:, HEIGHT])
    counts = np.searchsorted(boxes[order, Y], boxes[:, Y] + reach * boxes[:, HEIGHT], "right") - start
    first = np.repeat(np.arange(len(boxes)), counts)
    return first, order[np.arange(len(first)) + np.repeat(start - np.cumsum(counts) + counts, counts)]


def _runs(glyphs: Array, widest_gap: float) -> Iterator[list[int]]:
    """Chains of glyphs that follow one another along a line. `glyphs` is sorted from left to right."""
    if not len(glyphs):
        return
    first, second = _level_pairs(glyphs, CELLS.level)
    left, right = glyphs[first], glyphs[second]
    taller = np.maximum(left[:, HEIGHT], right[:, HEIGHT])
    gap = (right[:, X] - left[:, X] - (left[:, WIDTH] + right[:, WIDTH]) / 2) / taller
    even = np.minimum(left[:, HEIGHT], right[:, HEIGHT]) >= CELLS.uneven * taller
    # Slanted digits overlap a little.
    close = np.flatnonzero((first < second) & even & (gap < widest_gap) & (gap > -CELLS.overlap))
    following: dict[int, int] = {}
    followers = set()
    closest_first = close[np.argsort(gap[close], kind="stable")]
    for leader, follower in zip(first[closest_first].tolist(), second[closest_first].tolist(), strict=True):
        if leader not in following and follower not in followers:
            following[leader] = follower
            followers.add(follower)
    for start in range(len(glyphs)):
        if start not in followers:
            run = [start]
            while run[-1] in following:
                run.append(following[run[-1]])
            yield run


def _pairs(row: list[list[float]], widest_gap: float) -> list[list[list[float]]]:
    """Separate the digits of neighbouring tiles: at a clear space, or else two by two."""
    if len(row) == 1:
        return [row]
    if len(row) == 2:
        box = _joined(row)
        return [row] if box[WIDTH] < (CELLS.widest_digits + widest_gap) * box[HEIGHT] else [row[:1], row[1:]]
    steps = [after[X] - before[X] for before, after in pairwise(row)]
    if max(steps) > CELLS.clear_space * min(steps):
        cut = steps.index(max(steps)) + 1
    else:
        # Only two-digit numbers fill a tile, so a digit that is left over stands at one end.
        cut = 1 if len(row) % 2 and steps[0] > CELLS.clear_space**0.5 * steps[-1] else 2
    return _pairs(row[:cut], widest_gap) + _pairs(row[cut:], widest_gap)


def _joined(row: list[list[float]]) -> tuple[float, ...]:
    left, right = min(g[X] - g[WIDTH] / 2 for g in row), max(g[X] + g[WIDTH] / 2 for g in row)
    top, bottom = min(g[Y] - g[HEIGHT] / 2 for g in row), max(g[Y] + g[HEIGHT] / 2 for g in row)
    chance = sum(glyph[CHANCE] for glyph in row) / len(row)
    guess = row[0][GUESS] if len(row) == 1 else 20 + 10 * row[0][GUESS] + row[1][GUESS]
    return (
        (left + right) / 2,
        (top + bottom) / 2,
        right - left,
        bottom - top,
        chance,
        guess,
        *row[0][CONTRAST:],
    )
