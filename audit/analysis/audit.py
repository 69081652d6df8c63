"""From readings to an audit: a verdict for each trial, and one conclusion."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache

import numpy as np

from audit.analysis.doubts import doubt_verdict, marked, other_tiles
from audit.analysis.goals import Goals, check_goals_were_read, goals_for, is_a_run
from audit.analysis.judging import Judged, has_tiles_of, judge
from audit.analysis.result import VERDICTS, Audit, Demand, SetAside, SizeResult
from audit.analysis.slips import find_slip
from audit.analysis.verdicts import Conclusion, Verdict
from audit.protocol import EACH, TOTAL, Protocol
from audit.puzzle.board import Board, Size
from audit.puzzle.parity import same_tiles
from audit.readings.collection import Readings
from audit.readings.values import Doubt, Reading


def analyse(readings: Readings, protocol: Protocol, strict: bool = False) -> Audit:
    notices = [*readings.notices, *check_goals_were_read(readings.goals, readings.sizes)]
    goals_of = cache(lambda size: goals_for(size, readings.goals))
    verdicts = np.zeros(len(readings.sources), dtype=np.uint8)
    doubts = dict(readings.doubts)

    judged = {size: _judge_size(readings, size, goals_of(size), doubts) for size in readings.sizes}
    for boards in judged.values():
        verdicts[boards.positions[~boards.solvable]] = VERDICTS.index(Verdict.UNSOLVABLE)

    settled: dict[int, tuple[Doubt, Goals | None]] = {}
    doubted: Counter[tuple[Size | None, Verdict]] = Counter()
    for position, doubt in doubts.items():
        size = doubt.size
        goals = goals_of(size) if size else None
        verdict = doubt_verdict(doubt, readings.details[position], goals)
        verdicts[position] = VERDICTS.index(verdict)
        settled[position] = (marked(doubt) if verdict is Verdict.MISREAD else doubt, goals)
        doubted[size, verdict] += 1
        if size and size not in judged:
            judged[size] = _judge_size(readings, size, goals_of(size), {})

    sizes = tuple(_size_result(judged[size], doubted) for size in sorted(judged))
    if any(result.rests_on_assumed_goal for result in sizes):
        unused = [goal for goal in readings.goals if goal.size and goal.size not in judged]
        notices += [
            f"{goal.origin}: this goal is for {goal.size}, and no trial has that size" for goal in unused
        ]
    counts = dict(zip(VERDICTS, np.bincount(verdicts, minlength=len(VERDICTS)).tolist(), strict=True))
    demands = tuple(_demands(protocol, sizes))
    doubtful = counts[Verdict.MISREAD] + counts[Verdict.UNREADABLE]
    too_many_doubts = doubtful > round(protocol.allowed_misreads * len(verdicts), 6)
    complete = counts[Verdict.SOLVABLE] > 0 and not too_many_doubts and all(demand.met for demand in demands)
    return Audit(
        conclusion=_conclusion(sizes, complete, protocol.require_known_goal, strict),
        too_many_doubts=too_many_doubts,
        counts=counts,
        sizes=sizes,
        demands=demands,
        protocol=protocol,
        strict=strict,
        readings=readings,
        verdicts=verdicts,
        doubts=settled,
        slips=dict(sorted(slip for boards in judged.values() for slip in _slips(boards, readings))),
        set_aside=tuple(
            SetAside(reading, _was_unsolvable(reading, readings)) for reading in readings.set_aside
        ),
        notices=tuple(notices),
    )


def _judge_size(readings: Readings, size: Size, goals: Goals, doubts: dict[int, Doubt]) -> Judged:
    """Judge the boards that have the goal's tiles, and add the others to the doubts."""
    positions, boards = readings.boards(size)
    fit = has_tiles_of(boards, goals.boards[0])
    if not fit.all():
        first = Board(size, tuple(boards[0].tolist()))
        shared = not fit.any() and bool(has_tiles_of(boards, first).all())
        # One board alone shares its tiles with nobody: only a run such as 2 to 16 is then likely to be meant.
        shared = shared and (len(boards) > 1 or is_a_run(first.tiles))
        for position, tiles in zip(positions[~fit].tolist(), boards[~fit], strict=True):
            doubts[position] = other_tiles(Board(size, tuple(tiles.tolist())), goals, shared)
        positions, boards = positions[fit], boards[fit]
    return judge(size, goals, positions, boards)


def _size_result(judged: Judged, doubted: Counter[tuple[Size | None, Verdict]]) -> SizeResult:
    counts = {verdict: doubted[judged.size, verdict] for verdict in VERDICTS}
    counts[Verdict.SOLVABLE] = int(judged.solvable.sum())
    counts[Verdict.UNSOLVABLE] = len(judged.boards) - counts[Verdict.SOLVABLE]
    sizeless = doubted[None, Verdict.MISREAD] + doubted[None, Verdict.UNREADABLE]
    return SizeResult(judged, counts, counts[Verdict.MISREAD] + sizeless)


def _demands(protocol: Protocol, sizes: Sequence[SizeResult]) -> Iterator[Demand]:
    have = {result.size: result.counted_trials for result in sizes if len(result.judged.boards)}
    need = {size: number for size, number in protocol.trials.items() if isinstance(size, Size)}
    if EACH in protocol.trials:
        need = dict.fromkeys(have, protocol.trials[EACH]) | need
        if not need:
            yield Demand("each size", 0, protocol.trials[EACH])
    for size in sorted(need):
        yield Demand(str(size), have.get(size, 0), need[size])
    if TOTAL in protocol.trials:
        yield Demand("all sizes", sum(have.values()), protocol.trials[TOTAL])


def _conclusion(
    sizes: Sequence[SizeResult], complete: bool, needs_known_goal: bool, strict: bool
) -> Conclusion:
    for result in sizes:
        if result.counts[Verdict.MALFORMED] or result.shows_a_fault or (strict and result.is_biased):
            return Conclusion.FAULTY
    assumed = [result for result in sizes if result.rests_on_assumed_goal]
    if any(result.all_fail or strict or needs_known_goal for result in assumed):
        return Conclusion.CHECK_GOAL
    return Conclusion.CONSISTENT if complete else Conclusion.INCONCLUSIVE


def _slips(judged: Judged, readings: Readings) -> Iterator[tuple[int, str]]:
    details = readings.details
    for index, position in enumerate(judged.positions.tolist()):
        if claim := details[position].claim:
            reached = int(judged.reached[index])
            if slip := find_slip(
                claim, judged.board(index), judged.goals.boards[max(reached, 0)], reached >= 0
            ):
                yield position, slip


def _was_unsolvable(reading: Reading, readings: Readings) -> bool:
    """Whether an image that was set aside fails, as the person or as the reader saw it."""
    first = reading.detail.first_reading
    boards = [reading.result] if isinstance(reading.result, Board) else []
    with suppress(ValueError):
        boards.append(Board.from_rows([[int(tile) for tile in row.split()] for row in first.split("/")]))
    for board in boards:
        goals = goals_for(board.size, readings.goals)
        if same_tiles(board, goals.boards[0]) and not goals.reached_by(board):
            return True
    return False
