"""Typed boards that fill the grid, but whose tiles no puzzle has."""

from collections import Counter
from collections.abc import Iterator, Sequence

from audit.analysis import chance
from audit.analysis.generator.finding import Finding, FindingKind
from audit.messages import Message, Plural, sentences
from audit.puzzle.board import BLANK, Size

_TYPO_RATE = 0.1  # the share of boards that a careless typist spoils
_SAME_TYPO_RATE = 0.01  # the share that are spoilt in one and the same way
_BY_CHANCE = 0.002  # three impossible boards in three are enough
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
    if exact:
        message = Message("impossible-tiles-exact", "The game deals impossible sets of tiles.")
    else:
        message = Message(
            "impossible-tiles",
            "Too many boards have an impossible set of tiles for that to be typos. If a program printed "
            "them, the game is at fault: run again with --exact to say so.",
        )
    evidence = Plural(
        "impossible-tiles-evidence",
        "{n:,} of the {size} boards, out of {boards:,}, does not hold each tile once.",
        "{n:,} of the {size} boards, out of {boards:,}, do not hold each tile once.",
        n=len(impossible),
        boards=len(impossible) + sound,
        size=size,
    )
    rule_out = Message(
        "rule-out-printing",
        "Check first that the boards are printed as the game shows them, and go on only if they are.",
    )
    fix = Message("fix-impossible-tiles", "Build the list of tiles once, and only ever exchange its entries.")
    pattern = _shared_faults(faults, wanted) if len(faults) > 1 else ()
    return Finding(
        "impossible-tiles", FindingKind.CAUSE, sentences(message, *pattern), evidence, fix, rule_out=rule_out
    )


def _fault(held: Counter[int], wanted: Counter[int]) -> _Fault:
    return tuple(sorted((held - wanted).elements())), tuple(sorted(wanted - held))


def _beyond_typos(faults: Sequence[_Fault], sound: int) -> bool:
    boards = len(faults) + sound
    alike = max(Counter(faults).values())
    return any(
        seen >= _FEWEST and chance.binomial_at_most(boards - seen, boards, 1 - rate) <= _BY_CHANCE
        for seen, rate in ((len(faults), _TYPO_RATE), (alike, _SAME_TYPO_RATE))
    )


def _shared_faults(faults: Sequence[_Fault], wanted: Counter[int]) -> Iterator[Message]:
    extra = set.intersection(*(set(fault[0]) for fault in faults))
    missing = set.intersection(*(set(fault[1]) for fault in faults))
    if not extra and all(len(more) == 1 and more[0] in wanted for more, _ in faults):
        yield Message("each-one-tile-twice", "Each has one tile twice.")
    if BLANK in extra:
        yield Message("each-two-blanks", "Each has more than one blank.")
    if twice := sorted(extra & set(wanted) - {BLANK}):
        yield Message("each-tiles-twice", "Each has {tiles} more than once.", tiles=twice)
    if foreign := sorted(extra - set(wanted)):
        yield Message("each-foreign-tiles", "Each has {tiles}, which the goal does not.", tiles=foreign)
    if BLANK in missing:
        yield Message("each-no-blank", "None has a blank.")
    if lacking := sorted(missing - {BLANK}):
        yield Message("each-lacks-tiles", "Each lacks {tiles}.", tiles=lacking)
