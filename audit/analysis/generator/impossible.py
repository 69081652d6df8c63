"""Typed boards that fill the grid, but whose tiles no puzzle has."""

from collections import Counter
from collections.abc import Sequence

from audit.analysis.generator import chance
from audit.analysis.generator.finding import Finding
from audit.phrases import listed
from audit.puzzle.board import BLANK, Size

_TYPO_RATE = 0.1  # the share of boards that a careless typist spoils
_SAME_TYPO_RATE = 0.01  # the share that are spoilt in one and the same way
_BY_CHANCE = 0.001
_FEWEST = 3

_Fault = tuple[tuple[int, ...], tuple[int, ...]]  # the tiles too many, and the tiles missing


def impossible_tiles(
    impossible: Sequence[tuple[int, ...]], sound: int, size: Size, tiles: frozenset[int], exact: bool
) -> Finding | None:
    """The finding, if there are too many impossible sets to be typos. `tiles` are the goal's.

    With `exact`, a program printed the boards, so one is enough.
    """
    # A line that was pasted again is one typo.
    different = set(impossible)
    wanted = Counter(tiles | {BLANK})
    faults = [_fault(Counter(board), wanted) for board in different]
    if not faults or not (exact or _beyond_typos(faults, sound)):
        return None
    message = (
        "The game deals impossible sets of tiles."
        if exact
        else (
            "Too many boards have an impossible set of tiles for that to be typos. If a program printed them, "
            "the game is at fault: run again with --exact to say so."
        )
    )
    evidence = (
        f"{len(impossible):,} of {len(impossible) + sound:,} boards of {size} do not hold each tile once."
    )
    if len(faults) > 1 and (pattern := _pattern(faults, wanted)):
        evidence += f" {pattern}"
    fix = (
        "Check that the boards are printed as the game shows them. If they are, build the list of tiles "
        "once, and shuffle it only by exchanging two entries."
    )
    return Finding("impossible-tiles", message, evidence, fix)


def _fault(held: Counter[int], wanted: Counter[int]) -> _Fault:
    return tuple(sorted((held - wanted).elements())), tuple(sorted(wanted - held))


def _beyond_typos(faults: Sequence[_Fault], sound: int) -> bool:
    boards = len(faults) + sound
    alike = max(Counter(faults).values())
    return any(
        seen >= _FEWEST and chance.binomial_at_most(boards - seen, boards, 1 - rate) <= _BY_CHANCE * 1.001
        for seen, rate in ((len(faults), _TYPO_RATE), (alike, _SAME_TYPO_RATE))
    )


def _pattern(faults: Sequence[_Fault], wanted: Counter[int]) -> str:
    extra = set.intersection(*(set(fault[0]) for fault in faults))
    missing = set.intersection(*(set(fault[1]) for fault in faults))
    found = []
    if BLANK in missing:
        found.append("None has a blank.")
    if missing - {BLANK}:
        found.append(f"Each lacks {listed(sorted(missing - {BLANK}))}.")
    if BLANK in extra:
        found.append("Each has more than one blank.")
    if twice := sorted(extra & set(wanted) - {BLANK}):
        found.append(f"Each has {listed(twice)} more than once.")
    if foreign := sorted(extra - set(wanted)):
        found.append(f"Each has {listed(foreign)}, which the goal does not.")
    if not extra and all(len(more) == 1 and more[0] in wanted for more, _ in faults):
        found.append("Each has one tile twice.")
    return " ".join(found)
