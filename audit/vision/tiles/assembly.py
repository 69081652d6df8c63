"""Put the pieces of a picture together by their edges. The result is a guess, and often a wrong one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import cv2
import numpy as np
from scipy.special import logsumexp

from audit.puzzle.board import Size
from audit.vision.picture_limits import JOINING
from audit.vision.pixels import Array, Pixels, cut_into_cells

STRETCHES = 24  # along an edge, whose colours are compared to see whether a pattern runs across


@dataclass(frozen=True)
class Joins:
    """How well the pieces' edges join. An order gives, for each cell, the cell that its piece came from."""

    size: Size
    # For the seams across and then down: each piece's two outer lines on the side before it, and after it.
    sides: list[tuple[Array, Array]]
    blank: int | None

    @classmethod
    def of(cls, board: Pixels, size: Size, blank: int | None) -> "Joins":
        """Measure the joins of `board`, which is straightened, with square cells."""
        lab = cv2.cvtColor(board.astype(np.float32) / 255, cv2.COLOR_RGB2Lab)
        faces = cut_into_cells(lab, size)
        sides = [
            (_outer(each[:, ::-1], blank), _outer(each, blank)) for each in (faces.swapaxes(1, 2), faces)
        ]
        return cls(size, sides, blank)

    @cached_property
    def is_a_cut_up_picture(self) -> bool:
        """Whether patterns run from piece to piece, and mostly between pieces that now lie apart."""
        joined, neighbours = 0, 0
        for sides, step in zip(self.sides, (1, self.size.cols), strict=True):
            before, after = np.nonzero(_joined(*sides))
            joined, neighbours = joined + len(before), neighbours + int((after - before == step).sum())
        seams = 2 * self.size.cells - self.size.rows - self.size.cols
        return (
            joined - neighbours >= max(JOINING.joined * seams, JOINING.fewest_joined)
            and neighbours < joined / 2
        )

    @cached_property
    def _costs(self) -> list[Array]:
        """The cost of putting each piece before each other: 0 for a usual pair, and less for a good one."""
        pieces = np.arange(self.size.cells) != self.blank
        costs = np.zeros((2, self.size.cells, self.size.cells))
        for table, (before, after) in zip(costs, self.sides, strict=True):
            table[np.ix_(pieces, pieces)] = _surprise(before[pieces], after[pieces])
        return [*costs]

    @cached_property
    def best(self) -> tuple[int, ...]:
        """The order that fits best, with the blank in a corner."""
        homes = [None] if self.blank is None else self.size.corners[::-1]
        return min(map(self._search, homes), key=self.cost)

    def cost(self, order: Sequence[int]) -> float:
        (across, down), grid = self._costs, np.reshape(order, (self.size.rows, self.size.cols))
        return float(across[grid[:, :-1], grid[:, 1:]].sum() + down[grid[:-1], grid[1:]].sum())

    def fits(self, order: Sequence[int], share: float = JOINING.whole) -> bool:
        """Whether an order fits at least this share as well as the best order does."""
        return self.cost(order) < share * self.cost(self.best)

    def is_whole(self, order: Sequence[int]) -> bool:
        """Whether an order fits, and no exchange of two pieces fits better, as one would at a dead end."""
        if not self.fits(order):
            return False
        cost = self.cost(order)
        for first, second in combinations(range(len(order)), 2):
            other = list(order)
            other[first], other[second] = other[second], other[first]
            if self.cost(other) < cost:
                return False
        return True

    def _search(self, home: int | None) -> tuple[int, ...]:
        (across, down), cols, pieces = self._costs, self.size.cols, np.arange(self.size.cells)
        orders, costs, used = np.zeros((1, 0), int), np.zeros(1), (pieces == self.blank)[None]
        for cell in pieces:
            longer = np.where(pieces != self.blank if cell == home else used, np.inf, costs[:, None])
            longer += across[orders[:, -1]] if cell % cols else 0
            longer += down[orders[:, -cols]] if cell >= cols else 0
            most = min(JOINING.beam, int(np.isfinite(longer).sum()))
            kept, piece = np.divmod(np.argpartition(longer, most - 1, axis=None)[:most], len(pieces))
            orders, costs = np.column_stack([orders[kept], piece]), longer[kept, piece]
            used = used[kept] | (pieces == piece[:, None])
        return tuple(orders[costs.argmin()].tolist())


def _outer(faces: Array, blank: int | None) -> Array:
    """The first two lines from the top of each face that show the picture."""
    cell = faces.shape[1]
    rim, corner = round(JOINING.widest_rim * cell), round(JOINING.corner * cell)
    lines = faces[np.arange(len(faces)) != blank, : cell // 3, rim:-rim]
    varied = np.abs(lines - np.median(lines, axis=(0, 2), keepdims=True)).sum(axis=3).mean(axis=(0, 2))
    is_border = varied[:rim] < JOINING.rim * np.median(varied[cell // 6 :])
    # A gap that shows a wallpaper varies too, but it ends in a step on every piece.
    steps = np.median(np.abs(np.diff(lines, axis=1)).sum(axis=3).mean(axis=2), axis=0)
    is_border |= steps[:rim] > JOINING.step * np.median(steps[cell // 6 :]) + JOINING.faintest
    # One line more is left out, since it is blurred with what lies beside it.
    first = max(np.flatnonzero(is_border), default=-1) + 2
    return faces[:, first : first + 2, corner:-corner]


def _surprise(before: Array, after: Array) -> Array:
    """How unlikely each pair is beside the other partners that its two edges could have.

    So plain edges, which all match one another, count for little.
    """
    odds = -JOINING.sharpness * np.log(_steps(before, after) + _steps(after, before).T + 1e-3)
    np.fill_diagonal(odds, -np.inf)
    surprise = np.minimum(
        (logsumexp(odds, 1)[:, None] + logsumexp(odds, 0)) / 2 - odds, JOINING.most_surprise
    )
    return np.asarray(surprise - JOINING.most_surprise)


def _steps(own: Array, other: Array) -> Array:
    """The step in colour from each edge to each other one, over the piece's own steps (Mahalanobis)."""
    inner = own[:, 0] - own[:, 1]
    inner -= inner.mean(axis=1, keepdims=True)
    spread = inner.swapaxes(1, 2) @ inner / inner.shape[1] + np.eye(3)
    steps = other[None, :, 0] - own[:, None, 0]
    return np.asarray(np.sqrt((steps @ np.linalg.inv(spread)[:, None] * steps).sum(axis=3)).mean(axis=2))


def _joined(before: Array, after: Array) -> Array:
    """For each two edges, whether a clear pattern runs from the one into the other, and into no third."""

    def patterns(lines: Array) -> Array:
        coarse = cv2.resize(lines[:, 0], (STRETCHES, len(lines)), interpolation=cv2.INTER_AREA)
        return np.asarray(coarse - coarse.mean(axis=1, keepdims=True)).reshape(len(lines), -1)

    first, second = patterns(before), patterns(after)
    apart = ((first[:, None] - second) ** 2).mean(axis=2) + JOINING.faintest**2
    np.fill_diagonal(apart, np.inf)
    unrelated = (first**2).mean(axis=1)[:, None] + (second**2).mean(axis=1)
    rival = np.minimum(np.sort(apart, axis=1)[:, 1:2], np.sort(apart, axis=0)[1])
    return np.asarray(apart < np.minimum(JOINING.runs_on * unrelated, JOINING.lead * rival))
