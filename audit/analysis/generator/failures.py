"""Why boards are unsolvable, as far as the pattern of failures shows."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from audit.analysis.generator import chance
from audit.analysis.generator.blank import colours
from audit.analysis.generator.deals import Deals
from audit.analysis.generator.finding import Finding
from audit.phrases import count, listed, percent
from audit.puzzle.arrays import Counts, Mask
from audit.puzzle.board import Size

_FEWEST = 10  # deals, before any cause is offered
_RARE = 0.05  # the share of boards that slips in copying might spoil
_ABOUT_HALF = 0.1  # either way; a biased shuffle with no check need not fail exactly half
_NEAREST_HALF = 0.2  # either way; further off, a missing check is no longer the nearest explanation
_PLAUSIBLE = 0.05  # the tail beyond which a count no longer fits "half"
_CLEAR_PATTERN = np.log(200)  # odds against one rate for all cells; chance reaches k to 1 at most 1 time in k
_CLEAR_CONTRAST = 0.35  # between two rates of failure; a biased shuffle with no check gives less
_ENOUGH_FOR_PATTERNS = 5  # deals for each cell, before a pattern by cell would be plain
_MOST_CELLS_DRAWN = 144

_THE_RULE = (
    "A board is solvable exactly when the number of exchanges that turn it into the goal, the blank "
    "included, and the blank's distance from its goal cell are both even or both odd. "
    "If they differ, exchange two tiles (not the blank)."
)


@dataclass(frozen=True, slots=True)
class FailureGrid:
    """For each cell, in reading order, the deals whose blank is there and how many are unsolvable."""

    size: Size
    deals: tuple[int, ...]
    failures: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class _Grouping:
    """One way to sort the blank's cells, with the deals and failures in each group."""

    kind: str
    of_cell: Counts
    deals: Counts
    failures: Counts

    @property
    def support(self) -> float:
        """The log chance of the failures if each group has a rate of its own, under Jeffreys' prior."""
        passes = self.deals - self.failures
        return float((special.betaln(self.failures + 0.5, passes + 0.5) - np.log(np.pi)).sum())


def why_unsolvable(deals: Deals, solvable: Mask, goal_known: bool, independent: Mask) -> Finding | None:
    """`deals` are the counted trials. A pattern must show in the `independent` ones alone too."""
    number, failed = len(deals), int((~solvable).sum())
    if number < _FEWEST or not failed:
        return None
    evidence = f"{failed:,} of {deals.tally} {'is' if failed == 1 else 'are'} unsolvable."
    finding = _follows_blank(deals, solvable)
    if finding and (independent.all() or _follows_blank(deals.only(independent), solvable[independent])):
        return finding
    if number - failed <= _RARE * number:
        return _all_fail(deals, solvable, goal_known, evidence)
    if failed <= _RARE * number and not _may_follow_blank(deals, solvable):
        return _rare(evidence)
    off_half = abs(failed / number - 0.5)
    tail = chance.binomial_at_most(min(failed, number - failed), number, 0.5)
    if tail > _PLAUSIBLE or off_half <= _ABOUT_HALF:
        message = "About half of the deals are unsolvable. That fits a shuffle with no parity check."
        if off_half > _NEAREST_HALF:
            message = "Some deals are unsolvable. In so few, that still fits a shuffle with no parity check."
    elif off_half <= _NEAREST_HALF:
        message = (
            f"{percent(failed / number)} of the deals are unsolvable. The nearest known pattern is a shuffle "
            "with no parity check, which fails half the time. A biased shuffle with no check, or a check "
            "that only sometimes works, would fit too."
        )
    else:
        return _between(failed, number, evidence)
    if not goal_known:
        message += " A game with two winning patterns would look the same."
    if deals.fixed_blank is None and number < _ENOUGH_FOR_PATTERNS * deals.size.cells:
        message += " In so few deals, a wrong check could look the same."
    return Finding("no-parity-check", message, evidence, f"Check each deal. {_THE_RULE}")


def failure_grid(deals: Deals, solvable: Mask, finding: Finding | None) -> FailureGrid | None:
    cells = deals.size.cells
    follows_blank = finding is not None and finding.id == "failure-follows-blank"
    enough = follows_blank or len(deals) >= _ENOUGH_FOR_PATTERNS * cells
    mixed = solvable.any() and not solvable.all()
    if not (enough and mixed) or deals.fixed_blank is not None or cells > _MOST_CELLS_DRAWN:
        return None
    failures = np.bincount(deals.blanks[~solvable], minlength=cells)
    return FailureGrid(deals.size, tuple(deals.blank_counts.tolist()), tuple(failures.tolist()))


def _all_fail(deals: Deals, solvable: Mask, goal_known: bool, evidence: str) -> Finding:
    goal = "a shuffle made for another goal" if goal_known else "a goal other than the one assumed"
    message = (
        f"{'Nearly every' if solvable.any() else 'Every'} deal is unsolvable. That fits {goal}, "
        "or a parity check with the rule backwards."
    )
    # With the blank on both colours, unsolvable boards have both permutation parities.
    if (colours(deals.size)[deals.blanks[~solvable]] == colours(deals.size)[deals.goals[0].blank]).all():
        message += " So does a shuffle that always makes an odd number of exchanges."
    fix = f"Confirm the goal first. If it is right, correct the game's check. {_THE_RULE}"
    return Finding("all-unsolvable", message, evidence, fix)


def _between(failed: int, number: int, evidence: str) -> Finding:
    if 2 * failed > number:
        message = (
            "Most deals are unsolvable, too many for a missing parity check, which fails half the time. That "
            "fits a parity check that is backwards for most boards, or boards from games with different goals."
        )
    else:
        message = (
            "Some deals are unsolvable, too few for a missing parity check, which fails half the time. That "
            "fits a parity check that is wrong or skipped for some boards, or boards from two versions of "
            "the game."
        )
    if failed <= chance.SLIPS:
        message += " So few could also be slips in copying or reading a board."
    fix = f"Compare those boards with the game again. If they are right, check every deal. {_THE_RULE}"
    return Finding("some-unsolvable", message, evidence, fix)


def _rare(evidence: str) -> Finding:
    return Finding(
        "rare-unsolvable",
        "Unsolvable deals are rare. That fits a slip in copying or reading a board better than a missing "
        "parity check, which fails half the time.",
        evidence,
        "Compare those boards with the game again. If they are right, look for a path that skips the check, "
        "such as a limit on retries or a restored game.",
    )


def _may_follow_blank(deals: Deals, solvable: Mask) -> bool:
    """Whether several failures all have the blank in one cell, as with a check that is wrong only there."""
    blanks = deals.blanks[~solvable]
    return deals.fixed_blank is None and len(blanks) > 1 and bool((blanks == blanks[0]).all())


def _follows_blank(deals: Deals, solvable: Mask) -> Finding | None:
    number, failed = len(deals), int((~solvable).sum())
    if failed in (0, number):
        return None
    best = max(_groupings(deals, solvable), key=lambda grouping: grouping.support)
    one_rate = special.xlogy(failed, failed / number) + special.xlogy(number - failed, 1 - failed / number)
    if best.support - one_rate < _CLEAR_PATTERN:
        return None
    rates = best.failures / np.maximum(best.deals, 1)
    worse = rates > (rates.max() + rates[best.deals > 0].min()) / 2
    failed_there, there = int(best.failures[worse].sum()), int(best.deals[worse].sum())
    if there in (0, number):
        return None
    rate, other_rate = failed_there / there, (failed - failed_there) / (number - there)
    if rate - other_rate < _CLEAR_CONTRAST:
        return None
    exact = rate >= 1 - _RARE and other_rate <= _RARE
    place = _place(best, np.flatnonzero(worse[best.of_cell]), deals.size)
    return Finding(
        "failure-follows-blank",
        f"Deals are unsolvable {'' if exact else 'more often '}when the blank is {place}. "
        f"That fits {_wrong_check(best.kind if exact else 'cell', deals.size)}.",
        f"{failed_there:,} of the {count(there, 'deal')} with the blank there are unsolvable "
        f"({percent(rate)}), and {failed - failed_there:,} of the other {number - there:,} "
        f"({percent(other_rate)}).",
        f"Use the whole rule. {_THE_RULE}",
    )


def _groupings(deals: Deals, solvable: Mask) -> list[_Grouping]:
    cells = np.arange(deals.size.cells)
    rows, cols = np.divmod(cells, deals.size.cols)
    kinds = {
        "alternate rows": rows % 2,
        "alternate columns": cols % 2,
        "colour": colours(deals.size),
        "row": rows,
        "column": cols,
        "cell": cells,
    }
    failures = np.bincount(deals.blanks[~solvable], minlength=len(cells))
    return [
        _Grouping(
            kind, groups, *(np.bincount(groups, n).astype(np.int64) for n in (deals.blank_counts, failures))
        )
        for kind, groups in kinds.items()
    ]


def _place(grouping: _Grouping, cells: Counts, size: Size) -> str:
    if grouping.kind == "colour":
        return f"on the chessboard colour of {size.place(int(cells[0]))}"
    if grouping.kind == "cell":
        return "at " + listed((f"({size.place(cell)})" for cell in cells.tolist()), "or")
    if "row" in grouping.kind:
        return f"in row {listed(np.unique(cells // size.cols) + 1, 'or')} from the top"
    return f"in column {listed(np.unique(cells % size.cols) + 1, 'or')}"


def _wrong_check(kind: str, size: Size) -> str:
    if kind == "alternate rows" and size.cols % 2 == 0:
        return (
            "a parity check that counts inversions but leaves out the blank's row, which an even width needs"
        )
    if kind == "alternate rows":
        return "a parity check that adds the blank's row, which an odd width must leave out"
    if kind == "colour":
        return (
            "a shuffle that makes a fixed number of exchanges, the blank included, with no parity check; "
            "or a check that counts the blank as a tile and ignores where it is"
        )
    return "a parity check that handles the blank's place wrongly"
