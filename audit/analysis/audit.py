"""From readings to an audit: a verdict for each trial, and one conclusion."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from audit.analysis.changes import set_aside
from audit.analysis.doubts import doubt_verdict, is_impossible, marked, other_tiles
from audit.analysis.goals import Goals, is_a_run
from audit.analysis.judging import Judged, groups, has_tiles_of, judge
from audit.analysis.numbering import pass_with_highest_as_blank
from audit.analysis.parts import Part, find_parts
from audit.analysis.result import VERDICTS, Audit, Demand
from audit.analysis.scopes import assign_goals
from audit.analysis.size_result import SizeResult
from audit.analysis.slips import find_slip
from audit.analysis.unread_goals import sort_unread_goals
from audit.analysis.verdicts import Conclusion, Verdict
from audit.messages import Message, verbatim
from audit.puzzle.arrays import Counts
from audit.puzzle.board import Board, Size
from audit.readings.collection import Readings
from audit.readings.values import Doubt
from audit.store.protocols import EACH, TOTAL, Protocol


@dataclass(frozen=True)
class Rules:
    """How the user wants the readings weighed."""

    protocol: Protocol = field(default_factory=Protocol)
    strict: bool = False
    exact: bool = False  # a program printed the typed boards, so nothing in them is a typo
    blank_stated: bool = False
    flags: tuple[str, ...] = ()


Doubts = dict[int, tuple[Doubt, Goals | None]]  # by position


def analyse(readings: Readings, rules: Rules) -> Audit:
    doubts: Doubts = {position: (doubt, None) for position, doubt in readings.doubts.items()}
    doubted: defaultdict[Size | None, list[int]] = defaultdict(list)
    for position, doubt in readings.doubts.items():
        doubted[doubt.size].append(position)
    names, parts = find_parts(readings)
    judged = [
        _judge_size(readings, size, doubted[size], parts, doubts)
        for size in sorted({*readings.sizes, *filter(None, doubted)})
    ]

    verdicts = np.zeros(len(readings), dtype=np.uint8)
    for boards in judged:
        verdicts[boards.positions[~boards.solvable]] = VERDICTS.index(Verdict.UNSOLVABLE)
    tally: Counter[tuple[Size | None, Verdict]] = Counter()
    impossible: defaultdict[Size | None, list[tuple[int, ...]]] = defaultdict(list)
    for position, (doubt, goals) in doubts.items():
        detail = readings.details[position]
        typed = detail.read_by == "typed"
        verdict = doubt_verdict(doubt, detail.confirmed or (rules.exact and typed), goals)
        verdicts[position] = VERDICTS.index(verdict)
        tally[doubt.size, verdict] += 1
        if typed and goals and is_impossible(doubt, goals):
            impossible[doubt.size].append(tuple(int(tile) for row in doubt.best for tile in row))
        doubts[position] = (marked(doubt) if verdict is Verdict.MISREAD else doubt, goals)

    sizes = tuple(_size_result(boards, tally, impossible[boards.size], readings, rules) for boards in judged)
    counts = _counts(verdicts)
    demands = tuple(_demands(rules.protocol, sizes))
    doubtful = counts[Verdict.MISREAD] + counts[Verdict.UNREADABLE]
    too_many_doubts = doubtful > round(rules.protocol.allowed_misreads * len(verdicts), 6)
    complete = counts[Verdict.SOLVABLE] > 0 and not too_many_doubts and all(demand.met for demand in demands)
    unread_goals, needless = sort_unread_goals(readings, judged)
    return Audit(
        conclusion=Conclusion.CHECK_GOAL if unread_goals else _conclusion(sizes, complete, rules),
        too_many_doubts=too_many_doubts,
        counts=counts,
        sizes=sizes,
        parts=tuple(Part(names[part], _counts(verdicts[indices])) for part, indices in groups(parts)),
        demands=demands,
        protocol=rules.protocol,
        strict=rules.strict,
        flags=rules.flags,
        readings=readings,
        verdicts=verdicts,
        doubts=doubts,
        slips=dict(sorted(slip for boards in judged for slip in _slips(boards, readings))),
        set_aside=tuple(set_aside(readings, sizes)),
        notices=(*readings.notices, *needless, *_unused_goals(readings, sizes)),
        unread_goals=tuple(unread_goals),
    )


def _judge_size(readings: Readings, size: Size, doubted: list[int], parts: Counts, doubts: Doubts) -> Judged:
    """Judge the boards that have their goal's tiles, and add the others to the doubts."""
    positions, boards = readings.boards(size)
    trials = np.sort(np.concatenate([positions, np.array(doubted, dtype=np.int64)])) if doubted else positions
    goal_sets, of_trial = assign_goals(readings, size, trials)
    for position, index in zip(doubted, of_trial[np.searchsorted(trials, doubted)].tolist(), strict=True):
        doubts[position] = doubts[position][0], goal_sets[index]
    ruled_by = of_trial[np.searchsorted(trials, positions)] if doubted else of_trial

    fit = np.ones(len(boards), dtype=np.bool_)
    for index, indices in groups(ruled_by):
        goals, own = goal_sets[index], boards[indices]
        fit[indices] = fits = has_tiles_of(own, goals.boards[0])
        first = Board(size, tuple(own[0].tolist()))
        shared = not fits.any() and bool(has_tiles_of(own, first).all())
        # One board alone shares its tiles with nobody: only a run such as 2 to 16 is then likely to be meant.
        shared = shared and (len(own) > 1 or is_a_run(first.tiles))
        for position, tiles in zip(positions[indices[~fits]].tolist(), own[~fits].tolist(), strict=True):
            doubts[position] = other_tiles(Board(size, tuple(tiles)), goals, shared), goals
    if not fit.all():
        positions, boards, ruled_by = positions[fit], boards[fit], ruled_by[fit]
    copies = np.array([span.is_copy for span in readings.spans])[readings.span_of(positions)]
    return judge(size, goal_sets, positions, boards, ruled_by, parts[positions], copies)


def _size_result(
    judged: Judged,
    tally: Counter[tuple[Size | None, Verdict]],
    impossible: Sequence[tuple[int, ...]],
    readings: Readings,
    rules: Rules,
) -> SizeResult:
    counts = {verdict: tally[judged.size, verdict] for verdict in VERDICTS}
    counts[Verdict.SOLVABLE] = int(judged.solvable.sum())
    counts[Verdict.UNSOLVABLE] = len(judged.boards) - counts[Verdict.SOLVABLE]
    sizeless = tally[None, Verdict.MISREAD] + tally[None, Verdict.UNREADABLE]
    ambiguous = np.full(len(readings), not rules.blank_stated)
    for position in readings.detailed if counts[Verdict.UNSOLVABLE] else ():
        detail = readings.details[position]
        ambiguous[position] &= detail.read_by == "typed" and not (detail.confirmed or detail.as_shown)
    return SizeResult(
        judged,
        counts,
        counts[Verdict.MISREAD] + sizeless,
        pass_with_highest_as_blank(judged, ambiguous[judged.positions]),
        impossible,
        rules.exact,
        tuple(seen for seen in readings.observations if seen.size in (None, judged.size)),
    )


def _counts(verdicts: NDArray[np.uint8]) -> dict[Verdict, int]:
    return dict(zip(VERDICTS, np.bincount(verdicts, minlength=len(VERDICTS)).tolist(), strict=True))


def _demands(protocol: Protocol, sizes: Sequence[SizeResult]) -> Iterator[Demand]:
    have = {result.size: result.counted_trials for result in sizes if len(result.judged.boards)}
    need = {size: number for size, number in protocol.trials.items() if isinstance(size, Size)}
    if EACH in protocol.trials:
        need = dict.fromkeys(have, protocol.trials[EACH]) | need
        if not need:
            yield Demand(Message("each-size", "each size"), 0, protocol.trials[EACH])
    for size in sorted(need):
        yield Demand(verbatim(size), have.get(size, 0), need[size])
    if TOTAL in protocol.trials:
        yield Demand(Message("all-sizes", "all sizes"), sum(have.values()), protocol.trials[TOTAL])


def _conclusion(sizes: Sequence[SizeResult], complete: bool, rules: Rules) -> Conclusion:
    for result in sizes:
        unfair = rules.strict and (result.is_biased or result.takes_illegal_moves)
        if result.counts[Verdict.MALFORMED] or result.shows_a_fault or unfair:
            return Conclusion.FAULTY
    needs_known_goal = rules.strict or rules.protocol.require_known_goal
    for result in sizes:
        unknown = result.stray_goals or (needs_known_goal and result.rests_on_assumed_goal)
        if result.counts[Verdict.UNSOLVABLE] or unknown:
            return Conclusion.CHECK_GOAL
    sampled = not any(result.no_deal_seen or result.impossible_tiles for result in sizes)
    return Conclusion.CONSISTENT if complete and sampled else Conclusion.INCONCLUSIVE


def _slips(judged: Judged, readings: Readings) -> Iterator[tuple[int, Message]]:
    claimed = [position for position in readings.detailed if readings.details[position].claim]
    for index in np.flatnonzero(np.isin(judged.positions, claimed)).tolist():
        position, solvable = int(judged.positions[index]), bool(judged.reached[index] >= 0)
        claim = readings.details[position].claim
        if claim and (slip := find_slip(claim, judged.board(index), judged.goal(index), solvable)):
            yield position, slip


def _unused_goals(readings: Readings, sizes: Sequence[SizeResult]) -> Iterator[Message]:
    """Where some trial has only an assumed goal, a goal that rules nothing was probably meant for it."""
    if not any(result.rests_on_assumed_goal for result in sizes):
        return
    present = {result.size for result in sizes}
    used = {
        place.origin for result in sizes for goals in result.judged.goal_sets for _, place in goals.stated
    }
    for goal in readings.goals:
        if goal.size and goal.size not in present:
            yield Message(
                "goal-for-no-size",
                "{place}: this goal is for {size}, and no trial has that size",
                place=goal.origin,
                size=goal.size,
            )
        elif goal.origin not in used and not isinstance(goal.goal, Doubt):
            yield Message(
                "goal-unused",
                "{place}: this goal judged no trial; to use it for all, give it with --goal",
                place=goal.origin,
            )
