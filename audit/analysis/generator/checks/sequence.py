"""Whether a deal depends on the one before."""

import numpy as np

from audit.analysis import chance
from audit.analysis.generator.case import Case
from audit.analysis.generator.finding import NEW_GAMES, REPLACE_SHUFFLE, Finding, FindingKind, rarity
from audit.analysis.sample.order import were_sorted
from audit.messages import Message, Plural, sentences
from audit.puzzle.arrays import Counts, home_cells

_MOST_CELLS = 1 << 20  # over the deals that are compared; a dependence that so many hide does no harm
_MOST_CELLS_TINY = 6  # up to 2x3, a fair deal often equals the one before
_GAPS = (2, 3, 4, 5)  # near enough that a generator which drifts is not taken for one that remembers


def like_the_last(case: Case) -> Finding | None:
    """Compare consecutive deals with deals a little further apart, which share any other bias."""
    if not case.measured:
        return None
    deals = case.measured.deals
    # Leaving out retries also leaves out chance repeats, which on a tiny board makes neighbours unalike.
    if deals.size.cells <= _MOST_CELLS_TINY and len(case.dealt) < len(case.boards):
        return None
    boards = deals.boards[: _MOST_CELLS // deals.size.cells]
    gaps = [gap for gap in _GAPS if 2 * gap < len(boards)]
    if not gaps or were_sorted(deals.boards, deals.size):
        return None
    cells = home_cells(boards, deals.goals[0]).argsort(axis=1).astype(np.int32)
    rows, cols = np.divmod(cells, deals.size.cols)

    def steps(gap: int) -> Counts:
        """How far each tile is from its cell in a later deal. The list wraps, so every deal counts alike."""
        return np.asarray(abs(rows - np.roll(rows, gap, axis=0)) + abs(cols - np.roll(cols, gap, axis=0)))

    moved = np.array([(each.sum(axis=1), (each == 0).sum(axis=1)) for each in map(steps, [1, *gaps])])
    distance, unmoved = moved[:, 0], moved[:, 1]
    # Three tails are watched: tiles that move too little, and too many or too few that stay put.
    p_distance = 3 * chance.normal_at_most(_score(distance))
    p_unmoved = 3 * chance.normal_at_most(-abs(_score(unmoved)))
    if min(p_distance, p_unmoved) > chance.LIKE_THE_LAST:
        return None
    if p_distance <= p_unmoved:
        evidence = Message(
            "like-the-last-steps",
            "From one deal to the next, the tiles and the blank move {next:,.1f} steps in all on average, "
            "against {apart:,.1f} between deals further apart.",
            next=float(distance[0].mean()),
            apart=float(distance[1:].mean()),
        )
    else:
        evidence = Message(
            "like-the-last-cells",
            "From one deal to the next, {next:,.2f} cells are unchanged on average, against {apart:,.2f} "
            "between deals further apart.",
            next=float(unmoved[0].mean()),
            apart=float(unmoved[1:].mean()),
        )
    message = Message(
        "like-the-last",
        "Each deal depends on the one before. That fits a game that shuffles its last board again, and too "
        "weakly. Boards recorded during one game would look the same.",
    )
    return Finding(
        "like-the-last",
        FindingKind.BIAS,
        message,
        sentences(evidence, rarity(min(p_distance, p_unmoved))),
        REPLACE_SHUFFLE,
        explains=("near-goal", "tile-bias", "blank-uneven"),  # those tests hold only for independent deals
        rule_out=NEW_GAMES,
    )


def played_positions(case: Case) -> Finding | None:
    if not case.sample.played.any() or case.sample.no_deal_seen:
        return None
    message = Message(
        "played-positions",
        "Some boards are only a few moves from one another, which fits positions of one game. Each game "
        "counts once.",
    )
    evidence = Plural(
        "played-positions-evidence",
        "{n:,} of {boards:,} boards is left out as a later position.",
        "{n:,} of {boards:,} boards are left out as later positions.",
        n=int(case.sample.played.sum()),
        boards=len(case.boards),
    )
    rule_out = Message(
        "rule-out-played",
        "Record only the first board of each game; `slide-audit trace` checks the moves of one. Go on only "
        "if each board was a new game's.",
    )
    return Finding(
        "played-positions", FindingKind.NOTE, message, evidence, REPLACE_SHUFFLE, rule_out=rule_out
    )


def _score(by_gap: Counts) -> float:
    """How far the first row's mean is above the others', in conservative standard errors."""
    neighbours, others = by_gap[0], by_gap[1:]
    variance = max(neighbours.var(ddof=1), others.var(ddof=1), 1) * (1 / neighbours.size + 1 / others.size)
    return float((neighbours.mean() - others.mean()) / variance**0.5)
