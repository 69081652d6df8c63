"""Find labels that stand in rows and columns, seen square on or in perspective."""

from dataclasses import dataclass

import cv2
import numpy as np

from audit.vision.cells.glyphs import Colour
from audit.vision.cells.grid import Grid, Place, project
from audit.vision.cells.labels import CHANCE, GUESS, HEIGHT, INK, WIDTH, X, Y
from audit.vision.pixels import Array

HEIGHT_RATIO = 1.55  # the most that two labels of one board differ by: old-style digits, or perspective
NEIGHBOURS = 20  # labels looked at around each, enough for its eight neighbours among some clutter
STEPS_TRIED = 3  # the nearest labels across, and down, that are tried as the next tile
STEEPEST = 0.6  # tangent of the tilt (31 degrees) up to which a row is followed
# Distance between neighbours, in label heights: from lines of a terminal to a small number on a photo.
TIGHTEST, LOOSEST = 1.08, 22
MOST_OBLONG = 4.5  # a cell's long side over its short one; a terminal's are the most oblong
REACH = 0.22  # how far from its place a label may stand, in cells
LONGEST_SIDE = 13  # cells: a 10x10 board, and strays around it
SEEDS_GROWN = 10
SKEW_A_LABEL = 0.045  # cosine of the angle between a row and a column, for each label that bears it out
LEAST_MERIT = 2.2  # a tidy 2x2 board has 3.5
FULL_BOARD = 0.7  # merit a cell
LEAST_VARIETY = 0.3  # different guesses per label. A board repeats no number, and a pattern repeats one.


@dataclass(frozen=True, slots=True)
class Lattice:
    matrix: Array  # homography from (column, row) to the centre of a full-width label there
    labels: dict[Place, Array]
    strays: Array  # (column, row) of labels of the right size that stand between places
    cols: int
    rows: int
    merit: float  # about the number of different digits that stand well in line
    # Where the cells came first: a label's usual offset from its cell's centre, in cells. Each label is
    # then cut at its own size, as hand-lettered ones need.
    anchor: Array | None = None
    in_line: tuple[Place, ...] = ()  # every place with a label of the right size, however far from the rest
    ink_colour: Colour | None = None  # where the labels were told from other marks by their colour

    def at(self, places: Array) -> Array:
        return project(self.matrix, places)

    @property
    def grid(self) -> Grid:
        return Grid(self.matrix, self.rows, self.cols)

    @property
    def digit_height(self) -> float:
        return float(np.median([label[HEIGHT] for label in self.labels.values()]))

    @property
    def is_full(self) -> bool:
        """Whether it is large, has few holes, and skips no labels as every other column of a board would."""
        skipped = ((self.strays > 0) & (self.strays < (self.cols - 1, self.rows - 1))).all(axis=1)
        return self.merit > FULL_BOARD * max(self.rows * self.cols, 12) and not skipped.any()

    def shares_labels(self, other: "Lattice") -> float:
        """The share of this lattice's labels that stand at places where the other has one too."""
        spots = project(np.linalg.inv(other.matrix), np.array(list(self.labels.values()))[:, :2])
        on_place = np.abs(spots - np.rint(spots)).max(axis=1) < REACH
        return sum((c, r) in other.labels for c, r in np.rint(spots[on_place]).tolist()) / len(self.labels)


def find_lattices(labels: Array) -> list[Lattice]:
    """The lattices that the labels form, best first."""
    lattices: list[Lattice] = []
    seeds, steps = _seeds(labels)
    for _ in range(SEEDS_GROWN):
        if not len(seeds):
            break
        (centre, beside, below), (across, down) = seeds[0].tolist(), steps[0].tolist()
        placed = _grown(labels, {(0, 0): centre, (across, 0): beside, (0, down): below})
        if lattice := _finished(labels, placed):
            lattices.append(lattice)
        # A seed made of the same labels, or of other sights of them, would grow the same way.
        members = labels[list(placed.values())]
        apart = (
            np.abs(labels[:, None, (X, Y, HEIGHT)] - members[:, (X, Y, HEIGHT)]) / members[:, HEIGHT, None]
        )
        spent = (apart < (0.6, 0.3, 0.25)).all(axis=2).any(axis=1)
        # And a label that belongs to a full board belongs to no other.
        taken = 1 if lattice and lattice.is_full else 3
        fresh = np.flatnonzero(spent[seeds[1:]].sum(axis=1) < taken) + 1
        seeds, steps = seeds[fresh], steps[fresh]
    return best_apart(lattices)


def best_apart(lattices: list[Lattice]) -> list[Lattice]:
    """Best first, without the poor ones and those that are mostly another's labels."""
    kept: list[Lattice] = []
    for lattice in sorted(lattices, key=lambda lattice: -lattice.merit):
        if lattice.merit >= LEAST_MERIT and all(lattice.shares_labels(better) < 0.5 for better in kept):
            kept.append(lattice)
    return kept


def _seeds(labels: Array) -> tuple[Array, Array]:
    """Corners of three labels and the signs of their two steps. The best predict their other neighbours."""
    if len(labels) < 3:
        return np.zeros((0, 3)), np.zeros((0, 2))
    points, heights = labels[:, X] + 1j * labels[:, Y], labels[:, HEIGHT]
    distance = np.abs(points[None] - points[:, None])
    ratio = heights[None] / heights[:, None]
    unlike = (ratio > HEIGHT_RATIO) | (ratio < 1 / HEIGHT_RATIO)
    distance[unlike | (distance < TIGHTEST * heights[:, None])] = np.inf
    near = np.argsort(distance, axis=1)[:, :NEIGHBOURS]
    lengths = np.take_along_axis(distance, near, 1)
    offsets = np.where(np.isfinite(lengths), points[near] - points[:, None], 1e6 + 1e6j)
    usable = lengths < LOOSEST * heights[:, None]
    across = usable & (np.abs(offsets.imag) < STEEPEST * np.abs(offsets.real))
    down = usable & (np.abs(offsets.real) < STEEPEST * np.abs(offsets.imag))
    across &= np.cumsum(across, axis=1) <= STEPS_TRIED
    down &= np.cumsum(down, axis=1) <= STEPS_TRIED
    centre, beside, below = np.nonzero(across[:, :, None] & down[:, None, :])
    u, v = offsets[centre, beside], offsets[centre, below]
    oblong = np.abs(np.log(np.abs(u / v)))
    skew = np.abs(np.cos(np.angle(u / v)))
    sound = (oblong < np.log(MOST_OBLONG)) & (skew < 0.45)
    centre, beside, below, u, v = (part[sound] for part in (centre, beside, below, u, v))

    # Every neighbour in the seed's own coordinates, where a true one lands on whole numbers.
    around, area = offsets[centre], (u.conj() * v).imag[:, None]
    cols, rows = (around.conj() * v[:, None]).imag / area, (u.conj()[:, None] * around).imag / area
    col, row = np.rint(cols), np.rint(rows)
    likeness = labels[near[centre], CHANCE] * (
        1 - np.abs(np.log(heights[near[centre]] / heights[centre, None]))
    )
    likeness[labels[near[centre], GUESS] == labels[centre, GUESS, None]] /= 4
    likeness[labels[near[centre], INK] % 2 != labels[centre, INK, None] % 2] /= 2  # light beside dark
    fit = np.clip(1 - np.hypot(cols - col, rows - row) / REACH, 0, 1) * likeness
    seed, neighbour = np.nonzero((np.abs(col) <= 1) & (np.abs(row) <= 1) & (fit > 0))
    best = np.zeros((len(centre), 9))
    slot = (3 * row[seed, neighbour] + col[seed, neighbour] + 4).astype(int)
    np.maximum.at(best, (seed, slot), fit[seed, neighbour])
    best[:, 4] = labels[centre, CHANCE]
    score = best.sum(axis=1) - oblong[sound] / 2 - 2 * skew[sound]
    # Almost any few marks fit some lattice, so the fewer they are, the squarer they must stand.
    fitting = (best > 0).sum(axis=1)
    credible = np.flatnonzero(
        (skew[sound] < SKEW_A_LABEL * fitting) & ((fitting > 3) | (oblong[sound] < 0.5))
    )
    order = credible[np.argsort(-score[credible], kind="stable")]
    corners = np.column_stack([centre, near[centre, beside], near[centre, below]])
    return corners[order], np.sign(np.column_stack([u.real, v.imag])).astype(int)[order]


def _grown(labels: Array, seed: dict[Place, int]) -> dict[Place, int]:
    """Fit, take in the labels that stand next to those placed, and fit again until nothing changes."""
    placed = seed
    for _ in range(LONGEST_SIDE):
        matrix, _ = _fitted(labels, placed)
        reachable = {(c + dc, r + dr) for c, r in placed for dc in (-1, 0, 1) for dr in (-1, 0, 1)}
        matched = {p: i for p, i in _matched(labels, placed, matrix)[0].items() if p in reachable}
        if matched == placed or not _spans_a_plane(matched):
            break
        placed = matched
        if np.ptp(list(placed), axis=0).max() >= LONGEST_SIDE:
            break
    return placed


def _matched(labels: Array, placed: dict[Place, int], matrix: Array) -> tuple[dict[Place, int], Array]:
    """The best label for each place, and where the others of the right size stand."""
    if abs(np.linalg.det(matrix)) < 1e-6:
        return {}, np.zeros((0, 2))
    inverse = np.linalg.inv(matrix)
    half = labels[:, HEIGHT, None] * (0, 0.5)
    top, bottom = project(inverse, labels[:, :2] - half), project(inverse, labels[:, :2] + half)
    spots, heights = (top + bottom) / 2, np.abs(bottom - top)[:, 1] + 1e-9
    usual = sorted(heights[list(placed.values())])[len(placed) // 2]
    unlike = np.abs(np.log(heights / usual)) / np.log(HEIGHT_RATIO)
    places = np.rint(spots)
    # Where numbers line up on one side, a wider one's centre stands off by half the difference.
    widths = labels[:, WIDTH] / np.hypot(*matrix[:2, 0])
    slack = np.abs(widths - widths[list(placed.values())].mean()) / 3
    off = np.abs(spots - places)
    miss = np.maximum(off[:, 0] - np.minimum(slack, off[:, 0] / 2), off[:, 1]) / REACH
    # A whole number is preferred to one of its digits.
    cost = miss + unlike - labels[:, CHANCE] - 0.6 * labels[:, WIDTH] / labels[:, HEIGHT]
    fitting = np.flatnonzero((miss < 1) & (unlike < 1))
    worst_first = fitting[np.argsort(-cost[fitting], kind="stable")]
    matched = {
        (int(c), int(r)): int(i) for i, (c, r) in zip(worst_first, places[worst_first].tolist(), strict=True)
    }
    return matched, spots[(miss >= 1) & (unlike < 0.5)]


def _spans_a_plane(placed: dict[Place, int]) -> bool:
    if len(placed) < 3:
        return False
    (c0, r0), (c1, r1), *others = placed
    return any((c1 - c0) * (r - r0) != (r1 - r0) * (c - c0) for c, r in others)


def _fitted(labels: Array, placed: dict[Place, int], side: float = 0) -> tuple[Array, float]:
    """The simplest mapping that fits, and its mean miss in pixels.

    `side` is -0.5 for numbers that line up on their left, 0 on their centres, and 0.5 on their right.
    """
    places = np.array(list(placed), float)
    boxes = labels[list(placed.values())].astype(float)
    points = boxes[:, :2].copy()
    points[:, 0] += side * (boxes[:, WIDTH] - np.sort(boxes[:, WIDTH])[len(boxes) * 7 // 8])
    design = np.column_stack([places, np.ones(len(places))])

    def misses(matrix: Array) -> Array:
        return np.asarray(np.hypot(*(project(matrix, places) - points).T))

    def affine(weights: Array) -> Array:
        weighted = design.T * weights
        return np.vstack([np.linalg.solve(weighted @ design, weighted @ points).T, (0, 0, 1)])

    matrix = affine(np.ones(len(places)))
    if (miss := misses(matrix)).max() < 0.05 * boxes[0, HEIGHT]:
        return matrix, float(miss.mean())
    # Half a number, or a timer in line with the board, must not drag the fit.
    matrix = affine(1 / (0.05 * boxes[:, HEIGHT] + misses(matrix)) ** 2)
    miss = misses(matrix)
    if len(places) >= 7 and miss.mean() > 0.04 * boxes[:, HEIGHT].mean():
        tilted, _ = cv2.findHomography(places, points)
        if (
            tilted is not None
            and np.abs(tilted[2, :2]).max() < 0.25
            and misses(tilted).mean() < 0.7 * miss.mean()
        ):
            matrix, miss = tilted, misses(tilted)
    return matrix, float(miss.mean())


def _trimmed(placed: dict[Place, int]) -> dict[Place, int]:
    """Without the outer rows and columns that are mostly empty."""
    while placed:
        places = np.array(list(placed))
        low, high = places.min(axis=0), places.max(axis=0)
        edges = [(axis, line) for axis in (0, 1) for line in (low[axis], high[axis])]
        filled = [np.sum(places[:, axis] == line) / (high - low + 1)[1 - axis] for axis, line in edges]
        if min(filled) >= 0.5:
            break
        axis, line = edges[int(np.argmin(filled))]
        placed = {place: index for place, index in placed.items() if place[axis] != line}
    return placed


def _finished(labels: Array, placed: dict[Place, int]) -> Lattice | None:
    placed = _trimmed(placed)
    if not _spans_a_plane(placed):
        return None
    left, top = np.min(list(placed), axis=0).tolist()
    placed = {(c - left, r - top): index for (c, r), index in placed.items()}
    cols, rows = (np.max(list(placed), axis=0) + 1).tolist()
    # Centred numbers are the rule, so another alignment has to fit clearly better.
    matrix, miss = _fitted(labels, placed)
    for side in (-0.5, 0.5) if miss > 0.05 * labels[placed[min(placed)], HEIGHT] else ():
        if (aligned := _fitted(labels, placed, side))[1] < miss / 1.5:
            matrix, miss = aligned
    heights = labels[list(placed.values()), HEIGHT]
    height = float(np.median(heights))
    if max(cols, rows) > LONGEST_SIDE or np.linalg.det(matrix[:2, :2]) <= height**2 / 2:
        return None
    holes = max(rows * cols - 1 - len(placed), 0)
    untidy = miss / height + float(np.abs(heights / height - 1).mean())
    found = {place: labels[index] for place, index in placed.items()}
    guesses = {
        label[GUESS]: label[CHANCE] for label in sorted(found.values(), key=lambda label: label[CHANCE])
    }
    if len(guesses) < max(LEAST_VARIETY * len(found), 2):
        return None
    merit = float(sum(guesses.values()) + len(found) / 4 - holes / 3) / (1 + 3 * untidy)
    in_line, strays = _matched(labels, placed, matrix)
    return Lattice(matrix, found, strays, cols, rows, merit, in_line=tuple(in_line))
