"""Find labels that stand in rows and columns, seen square on or in perspective."""

from dataclasses import dataclass

import cv2
import numpy as np

from audit.vision.cells.glyphs import Colour
from audit.vision.cells.grid import Grid, Place, project
from audit.vision.cells.labels import CHANCE, GUESS, HEIGHT, INK, WIDTH, X, Y
from audit.vision.cells.limits import CELLS
from audit.vision.pixels import Array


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
        return (
            self.merit > CELLS.full_board * max(self.rows * self.cols, CELLS.full_cells) and not skipped.any()
        )

    def shares_labels(self, other: "Lattice") -> float:
        """The share of this lattice's labels that stand at places where the other has one too."""
        spots = project(np.linalg.inv(other.matrix), np.array(list(self.labels.values()))[:, :2])
        on_place = np.abs(spots - np.rint(spots)).max(axis=1) < CELLS.reach
        return sum((c, r) in other.labels for c, r in np.rint(spots[on_place]).tolist()) / len(self.labels)


def find_lattices(labels: Array) -> list[Lattice]:
    """The lattices that the labels form, best first."""
    lattices: list[Lattice] = []
    seeds, steps = _seeds(labels)
    for _ in range(CELLS.seeds_grown):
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
        spent = (apart < CELLS.same_seed).all(axis=2).any(axis=1)
        # And a label that belongs to a full board belongs to no other.
        taken = 1 if lattice and lattice.is_full else 3
        fresh = np.flatnonzero(spent[seeds[1:]].sum(axis=1) < taken) + 1
        seeds, steps = seeds[fresh], steps[fresh]
    return best_apart(lattices)


def best_apart(lattices: list[Lattice]) -> list[Lattice]:
    """Sort lattices, best first, and drop poor ones and those that mostly repeat another's labels."""
    kept: list[Lattice] = []
    for lattice in sorted(lattices, key=lambda lattice: -lattice.merit):
        if lattice.merit >= CELLS.least_merit and all(lattice.shares_labels(better) < 0.5 for better in kept):
            kept.append(lattice)
    return kept


def _seeds(labels: Array) -> tuple[Array, Array]:
    """Seeds for a lattice: three labels that form a corner. The best also predict their other neighbours."""
    if len(labels) < 3:
        return np.zeros((0, 3)), np.zeros((0, 2))
    points, heights = labels[:, X] + 1j * labels[:, Y], labels[:, HEIGHT]
    distance = np.abs(points[None] - points[:, None])
    ratio = heights[None] / heights[:, None]
    unlike = (ratio > CELLS.height_ratio) | (ratio < 1 / CELLS.height_ratio)
    distance[unlike | (distance < CELLS.tightest * heights[:, None])] = np.inf
    near = np.argsort(distance, axis=1)[:, : CELLS.neighbours]
    lengths = np.take_along_axis(distance, near, 1)
    offsets = np.where(np.isfinite(lengths), points[near] - points[:, None], 1e6 + 1e6j)
    usable = lengths < CELLS.loosest * heights[:, None]
    across = usable & (np.abs(offsets.imag) < CELLS.steepest * np.abs(offsets.real))
    down = usable & (np.abs(offsets.real) < CELLS.steepest * np.abs(offsets.imag))
    across &= np.cumsum(across, axis=1) <= CELLS.steps_tried
    down &= np.cumsum(down, axis=1) <= CELLS.steps_tried
    centre, beside, below = np.nonzero(across[:, :, None] & down[:, None, :])
    u, v = offsets[centre, beside], offsets[centre, below]
    oblong = np.abs(np.log(np.abs(u / v)))
    skew = np.abs(np.cos(np.angle(u / v)))
    sound = (oblong < np.log(CELLS.oblong_step)) & (skew < CELLS.most_skew)
    centre, beside, below, u, v = (part[sound] for part in (centre, beside, below, u, v))

    # Every neighbour in the seed's own coordinates, where a true one lands on whole numbers.
    around, area = offsets[centre], (u.conj() * v).imag[:, None]
    cols, rows = (around.conj() * v[:, None]).imag / area, (u.conj()[:, None] * around).imag / area
    col, row = np.rint(cols), np.rint(rows)
    likeness = labels[near[centre], CHANCE] * (
        1 - np.abs(np.log(heights[near[centre]] / heights[centre, None]))
    )
    likeness[labels[near[centre], GUESS] == labels[centre, GUESS, None]] /= CELLS.repeat_discount
    likeness[labels[near[centre], INK] % 2 != labels[centre, INK, None] % 2] /= 2  # light beside dark
    fit = np.clip(1 - np.hypot(cols - col, rows - row) / CELLS.reach, 0, 1) * likeness
    seed, neighbour = np.nonzero((np.abs(col) <= 1) & (np.abs(row) <= 1) & (fit > 0))
    best = np.zeros((len(centre), 9))
    slot = (3 * row[seed, neighbour] + col[seed, neighbour] + 4).astype(int)
    np.maximum.at(best, (seed, slot), fit[seed, neighbour])
    best[:, 4] = labels[centre, CHANCE]
    oblong_cost, skew_cost = CELLS.seed_costs
    score = best.sum(axis=1) - oblong_cost * oblong[sound] - skew_cost * skew[sound]
    # Almost any few marks fit some lattice, so the fewer they are, the squarer they must stand.
    fitting = (best > 0).sum(axis=1)
    credible = np.flatnonzero(
        (skew[sound] < CELLS.skew_a_label * fitting) & ((fitting > 3) | (oblong[sound] < CELLS.oblong_three))
    )
    order = credible[np.argsort(-score[credible], kind="stable")]
    corners = np.column_stack([centre, near[centre, beside], near[centre, below]])
    return corners[order], np.sign(np.column_stack([u.real, v.imag])).astype(int)[order]


def _grown(labels: Array, seed: dict[Place, int]) -> dict[Place, int]:
    """Grow a lattice: fit it, add the labels next to those placed, and repeat until nothing changes."""
    placed = seed
    for _ in range(CELLS.longest_side):
        matrix, _ = _fitted(labels, placed)
        reachable = {(c + dc, r + dr) for c, r in placed for dc in (-1, 0, 1) for dr in (-1, 0, 1)}
        matched = {p: i for p, i in _matched(labels, placed, matrix)[0].items() if p in reachable}
        if matched == placed or not _spans_a_plane(matched):
            break
        placed = matched
        if np.ptp(list(placed), axis=0).max() >= CELLS.longest_side:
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
    unlike = np.abs(np.log(heights / usual)) / np.log(CELLS.height_ratio)
    places = np.rint(spots)
    # Where numbers line up on one side, a wider one's centre stands off by half the difference.
    widths = labels[:, WIDTH] / np.hypot(*matrix[:2, 0])
    slack = np.abs(widths - widths[list(placed.values())].mean()) / 3
    off = np.abs(spots - places)
    miss = np.maximum(off[:, 0] - np.minimum(slack, off[:, 0] / 2), off[:, 1]) / CELLS.reach
    # A whole number is preferred to one of its digits.
    cost = miss + unlike - labels[:, CHANCE] - CELLS.width_bonus * labels[:, WIDTH] / labels[:, HEIGHT]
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
    """The simplest mapping that fits, and its mean error in pixels.

    `side` is -0.5 for numbers that line up on their left, 0 on their centres, and 0.5 on their right.
    """
    places = np.array(list(placed), float)
    boxes = labels[list(placed.values())].astype(float)
    points = boxes[:, :2].copy()
    points[:, 0] += side * (boxes[:, WIDTH] - np.sort(boxes[:, WIDTH])[int(len(boxes) * CELLS.full_width)])
    design = np.column_stack([places, np.ones(len(places))])

    def misses(matrix: Array) -> Array:
        return np.asarray(np.hypot(*(project(matrix, places) - points).T))

    def affine(weights: Array) -> Array:
        weighted = design.T * weights
        return np.vstack([np.linalg.solve(weighted @ design, weighted @ points).T, (0, 0, 1)])

    matrix = affine(np.ones(len(places)))
    if (miss := misses(matrix)).max() < CELLS.exact_fit * boxes[0, HEIGHT]:
        return matrix, float(miss.mean())
    # Half a number, or a timer in line with the board, must not drag the fit.
    matrix = affine(1 / (CELLS.exact_fit * boxes[:, HEIGHT] + misses(matrix)) ** 2)
    miss = misses(matrix)
    if len(places) >= CELLS.fewest_for_tilt and miss.mean() > CELLS.flat_fit * boxes[:, HEIGHT].mean():
        tilted, _ = cv2.findHomography(places, points)
        if (
            tilted is not None
            and np.abs(tilted[2, :2]).max() < CELLS.most_tilt
            and misses(tilted).mean() < CELLS.tilt_gain * miss.mean()
        ):
            matrix, miss = tilted, misses(tilted)
    return matrix, float(miss.mean())


def _trimmed(placed: dict[Place, int]) -> dict[Place, int]:
    """Drop the outer rows and columns that are mostly empty."""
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
    for side in (-0.5, 0.5) if miss > CELLS.exact_fit * labels[placed[min(placed)], HEIGHT] else ():
        if (aligned := _fitted(labels, placed, side))[1] < miss / CELLS.aligned_gain:
            matrix, miss = aligned
    heights = labels[list(placed.values()), HEIGHT]
    height = float(np.median(heights))
    if max(cols, rows) > CELLS.longest_side or np.linalg.det(matrix[:2, :2]) <= height**2 / 2:
        return None
    holes = max(rows * cols - 1 - len(placed), 0)
    untidy = miss / height + float(np.abs(heights / height - 1).mean())
    found = {place: labels[index] for place, index in placed.items()}
    guesses = {
        label[GUESS]: label[CHANCE] for label in sorted(found.values(), key=lambda label: label[CHANCE])
    }
    if len(guesses) < max(CELLS.least_variety * len(found), 2):
        return None
    merit = float(sum(guesses.values()) + CELLS.label_merit * len(found) - CELLS.hole_cost * holes) / (
        1 + CELLS.untidy_cost * untidy
    )
    in_line, strays = _matched(labels, placed, matrix)
    return Lattice(matrix, found, strays, cols, rows, merit, in_line=tuple(in_line))
