"""Whether a deal depends on the one before."""

import numpy as np

from audit.analysis.generator import chance
from audit.analysis.generator.deals import Deals
from audit.analysis.generator.finding import Finding, rarity
from audit.analysis.order import were_sorted
from audit.puzzle.arrays import Counts, home_cells

_MOST_CELLS = 1 << 20  # over the deals that are compared; a dependence that so many hide does no harm
_GAPS = (2, 3, 4, 5)  # near enough that a generator which drifts is not taken for one that remembers


def like_the_last(deals: Deals) -> Finding | None:
    """Compare neighbours with deals a little further apart, which share any other bias that they have."""
    boards = deals.boards[: _MOST_CELLS // deals.size.cells]
    gaps = [gap for gap in _GAPS if 2 * gap < len(boards)]
    if not gaps or were_sorted(deals.boards, deals.size):
        return None
    cells = home_cells(boards, deals.goals[0]).argsort(axis=1).astype(np.int32)
    rows, cols = np.divmod(cells, deals.size.cols)

    def steps(gap: int) -> Counts:
        """How far each tile is from its cell in a later deal. Going round counts every deal alike."""
        return np.asarray(abs(rows - np.roll(rows, gap, axis=0)) + abs(cols - np.roll(cols, gap, axis=0)))

    moved = np.array([(each.sum(axis=1), (each == 0).sum(axis=1)) for each in map(steps, [1, *gaps])])
    distance, unmoved = moved[:, 0], moved[:, 1]
    # Three tails are watched: tiles that move too little, and too many or too few that stay put.
    p_distance = 3 * chance.normal_at_most(_score(distance))
    p_unmoved = 3 * chance.normal_at_most(-abs(_score(unmoved)))
    if min(p_distance, p_unmoved) > chance.LIKE_THE_LAST:
        return None
    if p_distance <= p_unmoved:
        measure, what = distance, "the tiles and the blank move {:,.1f} steps in all"
    else:
        measure, what = unmoved, "{:,.2f} cells are unchanged"
    return Finding(
        "like-the-last",
        "Each deal depends on the one before. That fits a game that shuffles its last board again, and too "
        "weakly. Boards recorded during one game would look the same.",
        f"From one deal to the next, {what.format(measure[0].mean())} on average, against "
        f"{measure[1:].mean():,.2f} between deals further apart. {rarity(min(p_distance, p_unmoved))}",
        "Shuffle with Fisher-Yates, whose result does not depend on what it starts from, then fix parity.",
    )


def _score(by_gap: Counts) -> float:
    """How far the first row's mean is above the others', in standard errors that err on the large side."""
    neighbours, others = by_gap[0], by_gap[1:]
    variance = max(neighbours.var(ddof=1), others.var(ddof=1), 1) * (1 / neighbours.size + 1 / others.size)
    return float((neighbours.mean() - others.mean()) / variance**0.5)
