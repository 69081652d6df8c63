"""From readings to an audit: a verdict for each trial, the open questions, and one conclusion."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from audit.analysis.changes import overruled_goals
from audit.analysis.judging import Judged, judge
from audit.analysis.left_out import passed_over_notices, would_fail
from audit.analysis.other_rule import rules_seen, without_a_blank
from audit.analysis.parts import InputTally, find_parts
from audit.analysis.questions import QUESTIONS
from audit.analysis.questions.evidence import Evidence, ask_in_turn
from audit.analysis.questions.question import Question
from audit.analysis.result import VERDICTS, Audit, Demand
from audit.analysis.size_result import SizeResult
from audit.analysis.slips import find_slip
from audit.analysis.verdicts import Conclusion, Verdict
from audit.goals.resolver import Resolver, sort_unread
from audit.goals.tiles import has_tiles_of, is_impossible, other_tiles
from audit.goals.winning import Goals
from audit.messages import Message, verbatim
from audit.puzzle.arrays import Boards, Counts, Mask, chosen, groups
from audit.puzzle.board import Board, Size
from audit.puzzle.tileset import is_a_run
from audit.readings.collection import Readings
from audit.readings.values import Doubt, Guess
from audit.store.protocols import EACH, TOTAL, Protocol

Doubts = dict[int, tuple[Doubt, Goals | None]]  # by position


def analyse(readings: Readings, protocol: Protocol | None = None, strict: bool = False) -> Audit:
    readings = readings.with_observations(without_a_blank(readings))
    protocol, resolver = protocol or Protocol(), Resolver(readings)
    names, parts = find_parts(readings)
    doubts: Doubts = {position: (doubt, None) for position, doubt in readings.doubts.items()}
    every_size = {*readings.sizes, *filter(None, (doubt.size for doubt in readings.doubts.values()))}
    judged = [_judge_size(readings, resolver, size, parts, doubts) for size in sorted(every_size)]
    readings = readings.with_guess(Guess.RETYPED, _edited(readings, judged))
    verdicts = _verdicts(readings, judged, doubts)

    counted, passes = np.zeros((2, len(readings)), dtype=np.bool_)
    for each in judged:
        counted[each.positions], passes[each.positions] = each.counted, each.solvable & ~each.solved
    fails = np.isin(verdicts, [VERDICTS.index(Verdict.UNSOLVABLE), VERDICTS.index(Verdict.MALFORMED)])
    left_out_fails, needs_known_goal = would_fail(readings, resolver), strict or protocol.require_known_goal
    evidence = Evidence(
        readings, judged, parts, needs_known_goal, counted, passes, fails, np.ones_like(fails), left_out_fails
    )
    questions, blamed = ask_in_turn(evidence, QUESTIONS)
    if other_rules := rules_seen(readings.observations):
        questions = []  # no answer could make the parity rule hold
        for each in judged:
            blamed[each.positions] &= not any(seen.size in (None, each.size) for seen in other_rules)

    sizes = tuple(_size_results(evidence, questions, blamed, verdicts, doubts))
    counts, demands = _counts(verdicts), tuple(_demands(protocol, sizes))
    doubtful = counts[Verdict.MISREAD] + counts[Verdict.UNREADABLE]
    too_many_doubts = doubtful > round(protocol.allowed_misreads * len(verdicts), 6)
    unread, needless = sort_unread(readings, [goals for each in judged for goals in each.goal_sets])
    if unread:
        conclusion, questions = Conclusion.CHECK_GOAL, []
    elif blamed.any() or (strict and any(result.is_biased or result.takes_illegal_moves for result in sizes)):
        conclusion, questions = Conclusion.FAULTY, []  # no answer could change that
    elif questions:
        conclusion = questions[0].conclusion
    else:
        is_complete = (
            counts[Verdict.SOLVABLE] and not too_many_doubts and all(demand.met for demand in demands)
        )
        is_a_sample = not (
            other_rules or any(result.no_deal_seen or result.impossible_tiles for result in sizes)
        )
        conclusion = Conclusion.CONSISTENT if is_complete and is_a_sample else Conclusion.INCONCLUSIVE
    return Audit(
        conclusion=conclusion,
        questions=tuple(questions),
        too_many_doubts=too_many_doubts,
        counts=counts,
        sizes=sizes,
        parts=tuple(
            InputTally(
                names[part],
                _counts(verdicts[own]),
                int(counted[own].sum()),
                int((counted[own] & fails[own]).sum()),
            )
            for part, own in groups(parts)
        ),
        part_of=parts,
        demands=demands,
        protocol=protocol,
        strict=strict,
        readings=readings,
        verdicts=verdicts,
        doubts=doubts,
        left_out_fails=left_out_fails,
        slips=dict(sorted(slip for each in judged for slip in _slips(each, readings))),
        notices=(
            *readings.notices,
            *passed_over_notices(readings),
            *needless,
            *_unused_goals(readings, sizes),
            *(change.message for change in overruled_goals(sizes, before_trials=True)),
        ),
        unread_goals=tuple(unread),
    )


def _judge_size(readings: Readings, resolver: Resolver, size: Size, parts: Counts, doubts: Doubts) -> Judged:
    """Judge the boards that have their goal's tiles, and add the others to the doubts."""
    positions, boards = readings.boards(size)
    goal_sets, ruled_by = _assign_goals(readings, resolver, size, positions, doubts)
    if misfits := dict(_with_other_tiles(size, boards, goal_sets, ruled_by)):
        doubts |= {int(positions[at]): (doubt, goal_sets[ruled_by[at]]) for at, doubt in misfits.items()}
        fit = np.delete(np.arange(len(boards)), [*misfits])
        positions, boards, ruled_by = positions[fit], boards[fit], ruled_by[fit]
    copies = np.array([span.is_copy for span in readings.spans])[readings.span_of(readings.order[positions])]
    return judge(size, goal_sets, positions, boards, ruled_by, parts[positions], copies)


def _assign_goals(
    readings: Readings, resolver: Resolver, size: Size, positions: Counts, doubts: Doubts
) -> tuple[Sequence[Goals], Counts]:
    """Find the goals of one size, and which rule each sound board. The doubts are given theirs too."""
    doubted = [position for position, doubt in readings.doubts.items() if doubt.size == size]
    trials = np.sort(np.concatenate([positions, np.array(doubted, dtype=np.int64)]))
    goal_sets, of_trial = resolver.assign(size, readings.order[trials])
    rows = np.searchsorted(trials, doubted)
    for position, index in zip(doubted, of_trial[rows].tolist(), strict=True):
        doubts[position] = doubts[position][0], goal_sets[index]
    return goal_sets, np.delete(of_trial, rows)


def _with_other_tiles(
    size: Size, boards: Boards, goal_sets: Sequence[Goals], ruled_by: Counts
) -> Iterator[tuple[int, Doubt]]:
    """Yield the index of each board that does not have its goal's tiles, and what is wrong with it."""
    for index, indices in groups(ruled_by):
        goals, own = goal_sets[index], chosen(boards, indices)
        fits = has_tiles_of(own, goals.boards[0])
        first = Board(size, tuple(own[0].tolist()))
        shared = not fits.any() and bool(has_tiles_of(own, first).all())
        # One board alone shares its tiles with nobody: only a run such as 2 to 16 is then likely to be meant.
        shared = shared and (len(own) > 1 or is_a_run(first.tiles))
        for at, tiles in zip(indices[~fits].tolist(), own[~fits].tolist(), strict=True):
            yield at, other_tiles(Board(size, tuple(tiles)), goals, shared)


def _edited(readings: Readings, judged: Sequence[Judged]) -> Counts:
    """Find the rows of a trials.csv whose board no longer matches the working written beside it."""
    working_of, workings = readings.by_detail(lambda detail: detail.working or (-1, -1))
    edited = [np.zeros(0, dtype=np.int64)]
    for each in judged if workings != [(-1, -1)] else ():
        inversions, blank_rows = (
            np.array(workings, dtype=np.int64).reshape(-1, 2)[working_of[each.positions]].T
        )
        differs = (inversions != each.inversions) | (blank_rows != each.blank_rows)
        edited.append(each.positions[(inversions >= 0) & differs])
    return np.concatenate(edited)


def _verdicts(readings: Readings, judged: Sequence[Judged], doubts: Doubts) -> NDArray[np.uint8]:
    """Each trial's index in `VERDICTS`."""
    verdicts = np.zeros(len(readings), dtype=np.uint8)
    for each in judged:
        verdicts[each.positions[~each.solvable]] = VERDICTS.index(Verdict.UNSOLVABLE)
    for position, (doubt, goals) in doubts.items():
        detail = readings.detail(position)
        if not doubt.best:
            verdict = Verdict.UNREADABLE
        elif (detail.confirmed or detail.exact) and goals and is_impossible(doubt, goals):
            verdict = Verdict.MALFORMED
        else:
            verdict = Verdict.MISREAD
        verdicts[position] = VERDICTS.index(verdict)
    return verdicts


def _size_results(
    evidence: Evidence,
    questions: Sequence[Question],
    blamed: Mask,
    verdicts: NDArray[np.uint8],
    doubts: Doubts,
) -> Iterator[SizeResult]:
    readings, unsure = evidence.readings, np.zeros_like(blamed)
    for question in questions:
        unsure[question.covers] |= question.doubts_the_sample
    doubted: defaultdict[Size | None, list[int]] = defaultdict(list)
    for position, (doubt, _) in doubts.items():
        doubted[doubt.size].append(position)
    for judged in evidence.sizes:
        own = doubted[judged.size]
        counts = _counts(np.concatenate([verdicts[judged.positions], verdicts[own]]))
        typed = (doubts[at] for at in own if readings.detail(at).read_by == "typed")
        impossible = [doubt for doubt, goals in typed if goals and is_impossible(doubt, goals)]
        yield SizeResult(
            judged,
            counts,
            counts[Verdict.MISREAD] + len(doubted[None]),
            blamed[judged.positions],
            unsure[judged.positions],
            [tuple(int(tile) for row in doubt.best for tile in row) for doubt in impossible],
            any(readings.detail(at).exact for at in own),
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


def _slips(judged: Judged, readings: Readings) -> Iterator[tuple[int, Message]]:
    for index in np.flatnonzero(readings.where(lambda detail: detail.own_working)[judged.positions]).tolist():
        position, solvable = int(judged.positions[index]), bool(judged.reached[index] >= 0)
        own = readings.detail(position).own_working
        if own and (slip := find_slip(own, judged.board(index), judged.goal(index), solvable)):
            yield position, slip


def _unused_goals(readings: Readings, sizes: Sequence[SizeResult]) -> Iterator[Message]:
    """Report goals that apply to no trial. They were probably meant for a trial whose goal is assumed."""
    if not any(result.rests_on_assumed_goal for result in sizes):
        return
    present = {result.size for result in sizes}
    used = {
        place.source for result in sizes for goals in result.judged.goal_sets for _, place in goals.stated
    }
    for goal in readings.goals:
        if goal.size and goal.size not in present:
            yield Message(
                "goal-for-no-size",
                "{place}: this goal is for {size}, and no trial has that size",
                place=goal.source,
                size=goal.size,
            )
        elif goal.source not in used and not isinstance(goal.goal, Doubt):
            yield Message(
                "goal-unused",
                "{place}: this goal judged no trial; to use it for all, give it with --goal",
                place=goal.source,
            )
