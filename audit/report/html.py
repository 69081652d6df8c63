"""`report.html`: one file that needs no network and no script."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from itertools import islice, zip_longest
from typing import Any, TypeVar

import numpy as np

from audit._version import __version__
from audit.analysis.generator.finding import THE_RULE, THE_SHUFFLE
from audit.analysis.result import VERDICTS, Audit, Trial
from audit.analysis.size_result import SizeResult
from audit.analysis.verdicts import Verdict
from audit.messages import language
from audit.puzzle.board import Board
from audit.readings.found import ObservationKind
from audit.report.bug_report import bug_report
from audit.report.cards import Card, Cards, first_reading, grid_of, screens
from audit.report.causes import generator_summary, likely_causes
from audit.report.certainty import certainties, move_rule, not_counted, what_it_proves
from audit.report.opposites import NO_MOVES_BETWEEN, opposites
from audit.report.settling import how_to_settle
from audit.report.shuffle_code import shuffle_code
from audit.report.steps import next_steps
from audit.report.story import goal_warnings, headline
from audit.report.templating import Shown, templates
from audit.report.verdict_chart import part_bars, size_bars
from audit.report.worked import WorkedExample, worked_examples

MOST_BYTES = 5_000_000
_CARD_BYTES = 4_200_000  # for all the cards at first; less if the rest turns out to need more room
_MOST_CARDS = 600  # of one kind, beyond which a browser labours and nobody looks
_MOST_ROWS, _FIRST_ROWS = 700, 100  # a release gate at two sizes is listed whole
_MOST_SIZES = 12
_CARDS_AT_A_TIME = 8

T = TypeVar("T")


def report_html(audit: Audit) -> str:
    examples = [] if audit.unread_goals else worked_examples(audit)
    template, budget = templates().get_template("report.html"), _CARD_BYTES
    with ThreadPoolExecutor(4) as pool:  # opening the screenshots is most of the work
        words, cards = _words(audit, examples), Cards(audit.readings)
        while True:
            html = template.render(**words, **_pictures(audit, examples, cards, _Room(pool, budget)))
            if (excess := len(html.encode("utf-8", errors="replace")) - MOST_BYTES) < 0 or not budget:
                return html
            budget = max(budget * 9 // 10 - excess, 0)


def _words(audit: Audit, examples: Sequence[WorkedExample]) -> dict[str, Any]:
    sizes = audit.sizes[:_MOST_SIZES]
    bug = bug_report(audit, examples)
    corrected = _rows(
        audit,
        audit.readings.positions_where(lambda detail: detail.first_reading or detail.read_by == "corrected"),
    )
    return {
        "version": __version__,
        "audit": audit,
        "headline": headline(audit),
        "certainties": certainties(audit),
        "causes": likely_causes(audit),
        "the_shuffle": THE_SHUFFLE,
        "move_rule": move_rule(audit),
        "the_rule": THE_RULE,
        "steps": next_steps(audit),
        "disclosed": Shown(audit.changes[:_MOST_SIZES], len(audit.changes)),
        "warnings": list(islice(goal_warnings(audit), 2 * _MOST_SIZES)),
        "size_bars": size_bars(audit, sizes),
        "part_bars": Shown(part_bars(audit.parts[:_MOST_SIZES]), len(audit.parts)),
        "bug": bug,
        "bug_in_english": str(bug) if bug and language() != "en" else "",
        "slips": _rows(audit, list(audit.slips)),
        "corrected": Shown(
            [(each, first_reading(each.result, each.detail)) for each in corrected.items], corrected.total
        ),
        "how_to_settle": {
            verdict: how_to_settle(audit, verdict) for verdict in (Verdict.MISREAD, Verdict.UNREADABLE)
        },
        "shuffles": shuffle_code(audit),
        "not_counted": [(result.size, line) for result in sizes if (line := not_counted(result))],
        "sizes": Shown([_size_section(result) for result in sizes], len(audit.sizes)),
        "trials": _trial_rows(audit),
        "notices": Shown(audit.notices[:_FIRST_ROWS], len(audit.notices)),
    }


def _pictures(audit: Audit, examples: Sequence[WorkedExample], cards: Cards, room: "_Room") -> dict[str, Any]:
    """Choose the cards, the most important first. The gallery gets the room that is left."""

    def of_verdict(verdict: Verdict, share: float) -> Shown:
        return room.fill(cards.doubtful, audit.trials(verdict), audit.counts[verdict], share)

    proofs = room.fill(lambda worked: cards.proof(worked.trial, worked.shares), examples, len(examples), 1)
    goals = [
        (board, goals, _labels(result, audit))
        for result in audit.sizes
        for goals, _ in result.goal_sets[:_MOST_SIZES]
        for board in goals.boards
    ]
    others = [item for item in audit.set_aside if not item.read_as_unsolvable]
    readings = _to_check_by_eye(audit)
    in_doubt = audit.passed_over_in_doubt
    asked = {question.picture for question in audit.questions}
    seen = audit.readings.observations[:_MOST_SIZES]
    return {
        "proofs": [_proof(worked, card) for worked, card in zip(examples, proofs.items, strict=False)],
        "opposites": [[*map(cards.judged, pair.trials)] for pair in opposites(audit)],
        "why_opposite": NO_MOVES_BETWEEN,
        "pictures": [
            cards.goal(*goal) for goal in goals[:_MOST_SIZES] if goal[1].picture and goal[1].picture in asked
        ],
        "unread_goals": room.fill(cards.unread_goal, audit.unread_goals, len(audit.unread_goals), 0.3),
        "goals": room.fill(
            lambda goal: cards.goal(*goal),
            goals[:_MOST_SIZES] * (not audit.unread_goals),
            len(goals),
            0.3,
        ),
        "dead_ends": screens(
            path for each in seen if each.kind is ObservationKind.DEAD_END for path in each.images
        ),
        "observations": [
            Card("", [], [each.message], screens(each.images))
            for each in seen
            if each.kind is not ObservationKind.DEAD_END
        ],
        "passed_over": room.fill(
            cards.passed_over, map(audit.readings.left_out.reading, in_doubt), len(in_doubt), 0.3
        ),
        "changes": room.fill(cards.change, audit.changes, len(audit.changes), 0.3),
        "malformed": of_verdict(Verdict.MALFORMED, 0.2),
        "misread": of_verdict(Verdict.MISREAD, 0.3 if examples else 0.7),
        "unreadable": of_verdict(Verdict.UNREADABLE, 0.15 if examples else 0.7),
        "set_aside": room.fill(cards.set_aside, others, len(others), 0.1),
        "galleries": _galleries(audit, examples, cards, room),
        "readings": room.fill(cards.judged, map(audit.trial, readings), len(readings), 1),
    }


class _Room:
    """The bytes that are left for cards."""

    def __init__(self, pool: Executor, budget: int) -> None:
        self._pool, self._left = pool, budget

    def fill(self, make: Callable[[T], Card], items: Iterable[T], total: int, share: float) -> Shown:
        """As many cards as fit in a share of the room."""
        made: list[Card] = []
        floor, waiting = self._left * (1 - share), islice(items, _MOST_CARDS)
        while self._left > floor and (some := list(islice(waiting, _CARDS_AT_A_TIME))):
            for card in self._pool.map(make, some):
                if self._left > floor:
                    made.append(card)
                    self._left -= _length(card)
        return Shown(made, total)


def _length(card: Card) -> int:
    return 500 + sum(len(image.uri) for image in card.images) + 12 * sum(map(len, card.grid))


def _to_check_by_eye(audit: Audit) -> list[int]:
    """The deals that no other section shows, and that the user cannot check against a file of their own."""
    unshown = audit.verdicts == VERDICTS.index(Verdict.SOLVABLE)
    for result in audit.sizes:
        unshown[result.judged.positions[result.judged.guessed]] = True
    is_hard = audit.readings.where(
        lambda detail: detail.frame or (detail.image and detail.read_by == "picture")
    )
    positions: list[int] = np.flatnonzero(unshown & is_hard).tolist()
    return positions


def _galleries(
    audit: Audit, examples: Sequence[WorkedExample], cards: Cards, room: _Room
) -> list[dict[str, Any]]:
    """The unsolvable boards other than the worked examples. The sizes take turns, so each has a share."""
    worked = {each.trial.number - 1 for each in examples}
    failing = [result for result in audit.sizes if examples and result.counts[Verdict.UNSOLVABLE]]
    waiting = [
        [
            at
            for at in result.judged.positions[~(result.judged.solvable | result.judged.guessed)][
                : _MOST_CARDS + 1
            ].tolist()
            if at not in worked
        ]
        for result in failing
    ]
    in_turn = [
        (index, at) for turn in zip_longest(*waiting) for index, at in enumerate(turn) if at is not None
    ]
    made = room.fill(lambda turn: cards.judged(audit.trial(turn[1])), in_turn, len(in_turn), 1).items
    galleries = []
    for index, result in enumerate(failing):
        own = [card for (size, _), card in zip(in_turn, made, strict=False) if size == index]
        total = result.counts[Verdict.UNSOLVABLE] - sum(each.board.size == result.size for each in examples)
        if total:
            galleries.append({"size": result.size, "cards": Shown(own, total)})
    return galleries


def _proof(worked: WorkedExample, card: Card) -> dict[str, Any]:
    def grid(board: Board) -> object:
        return grid_of(board, worked.trial.detail.as_shown)

    proof = worked.proof
    return {
        "worked": worked,
        "card": card,
        "goal": grid(worked.goal),
        "dead_end": grid(proof.end) if proof else [],
    }


def _labels(result: SizeResult, audit: Audit) -> tuple[str, ...]:
    first: Iterator[Trial] = (audit.trial(int(at)) for at in result.judged.positions[:1])
    return next((trial.detail.as_shown for trial in first), ())


def _rows(audit: Audit, positions: Sequence[int]) -> Shown:
    shown = positions if len(positions) <= _MOST_ROWS else positions[:_FIRST_ROWS]
    return Shown([audit.trial(position) for position in shown], len(positions))


def _trial_rows(audit: Audit) -> Shown:
    """List the trials, failing and flagged ones first. If not all fit, list the first of each verdict."""
    verdicts = sorted(Verdict, key=lambda verdict: verdict is Verdict.SOLVABLE)
    most = None if len(audit) <= _MOST_ROWS else _FIRST_ROWS
    return Shown([trial for verdict in verdicts for trial in islice(audit.trials(verdict), most)], len(audit))


def _size_section(result: SizeResult) -> dict[str, Any]:
    from audit.report.generator_charts import generator_charts

    study = result.generator
    return {
        "size": result.size,
        "proves": what_it_proves(result),
        # Deals with no bias can still be unsolvable, and a size that fails earns no green mark.
        "fairness": "even"
        if study and study.fairness == "fair" and result.counted_failures
        else study.fairness
        if study
        else "too-few",
        "summary": generator_summary(result),
        "findings": result.findings,
        "charts": generator_charts(study) if study else [],
    }
