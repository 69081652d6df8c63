"""Put the result of a board or a file into words, with what must still be asked about it."""

import re
from collections.abc import Mapping

import numpy as np

from audit.analysis.verdicts import Verdict
from audit.goals.unread import goal_fault
from audit.messages import Message, Plural, joined, listed, sentences, short
from audit.pipeline.judge import FAILING, TYPOS
from audit.puzzle.board import Board
from audit.puzzle.goals import is_in_order
from audit.readings.claims import Authority, GoalClaim
from audit.readings.found import Reading
from audit.readings.values import Doubt
from audit.report.one_board import verdict_line
from audit.store.corrections import UNDECIDED
from audit.web.advice import for_the_page
from audit.web.items import File, Inventory, Item

IS_IT_THE_GOAL = Message("page-in-order", "This board is in order. Is it the goal?")
IS_IT_REALLY_THE_GOAL = Message("page-goal-shuffled", "That board is shuffled. Is it really the goal?")
GOAL_SET = Message("page-goal-set", "The goal is set.")
AWAITS_DEALS = Message(
    "page-awaits-deals",
    "A picture is cut into its pieces once a deal shows them, so add a deal now. "
    "If this image shows numbers instead, type them.",
)
_FEWEST_CELLS_ASKED = 7  # a smaller board is often in order by chance


def title(target: Item | File) -> Message | str:
    """Name a trial by its file or its number in the log, since its position changes as files arrive."""
    if isinstance(target, Item) and target.entry and target.entry.board and target.entry.trial:
        number, name = short(target.entry.trial, 12), short(target.name, 120)
        return Message("page-typed-board", "typed board {number} ({name})", number=number, name=name)
    if isinstance(target, Item) and isinstance(target.found, GoalClaim) and not target.file:
        given = target.found.authority < Authority.PAGE
        return Message("page-given-goal", "given at the start") if given else target.found.source
    return short(target.name, 120)


def may_be_the_goal(item: Item, items: Inventory) -> bool:
    board = item.result
    if not item.trial or item.detail.confirmed or not isinstance(board, Board):
        return False
    return board.size.cells >= _FEWEST_CELLS_ASKED and is_in_order(board) and not items.decision(item).role


def is_undecided(item: Item, items: Inventory) -> bool:
    if not item.detail.set_aside or item.entry or not item.has_image or item.part:
        return False
    decision = items.decision(item)
    return decision.role == UNDECIDED and not decision.set_aside


def awaits_deals(item: Item, items: Inventory) -> bool:
    """Whether it may be a picture's goal, which cannot be cut into pieces before a shuffle of it is seen."""
    unread = item.is_goal and item.has_image and isinstance(item.result, Doubt)
    return unread and not (items.has_trials or item.detail.set_aside or re.search(r"\d", str(item.result)))


def outcome(item: Item) -> Message:
    """A board's result, in a sentence or two."""
    if item.detail.set_aside:
        return Message("page-outcome-removed", "It is left out of the audit.")
    if isinstance(item.found, GoalClaim):
        if goal_fault(item.found):
            return Message("page-outcome-goal-unread", "It is meant as the goal, but is not read yet.")
        size = item.found.size
        return Message("page-outcome-goal", "It is the {size} goal.", size=size) if size else GOAL_SET
    if item.trial is None:
        return Message("page-outcome-unjudged", "It is not judged yet.")
    if item.trial.verdict in TYPOS:
        waits = Message("page-outcome-unsettled", "It does not count until you settle it.")
        return sentences(for_the_page(verdict_line(item.trial)), waits)
    return verdict_line(item.trial)


def tally(counts: Mapping[Verdict, int]) -> Message:
    return listed(
        Message("page-tally", "{n:,} {verdict}", n=n, verdict=verdict.message)
        for verdict, n in counts.items()
    )


def file_outcome(file: File, items: Inventory, brief: bool = False) -> tuple[Message, bool]:
    """What a file gave, and whether it needs a person."""
    if items.decision(file).set_aside:
        return Message("page-file-removed", "Removed."), False
    if len(file.positions) + len(file.others) == 1 and (item := next(items.of_file(file), None)):
        if is_undecided(item, items):
            return IS_IT_REALLY_THE_GOAL, True
        if awaits_deals(item, items):
            return AWAITS_DEALS, False
        unsound = bool(item.trial and item.trial.verdict in (*TYPOS, *FAILING))
        if brief and item.trial:
            return item.trial.verdict.message, unsound
        if item.has_image or isinstance(item.result, Doubt):
            return sentences(outcome(item), IS_IT_THE_GOAL if may_be_the_goal(item, items) else None), unsound
    positions = np.arange(file.positions.start, file.positions.stop)
    counts, copies = items.verdicts_at(positions), int(items.in_a_copy[positions].sum())
    boards = Plural("page-file-boards", "{n:,} board", "{n:,} boards", n=len(positions) - copies)
    copied = Plural("page-file-copies", "{n:,} copy is not counted", "{n:,} copies are not counted", n=copies)
    goals = sum(isinstance(found, GoalClaim) and not found.detail.set_aside for found in file.others)
    removed = sum(isinstance(found, Reading) for found in file.others)
    return sentences(
        joined(": ", boards, tally(counts) if counts else None) if positions.size or not goals else None,
        copied if copies else None,
        Plural("page-file-goals", "{n:,} goal", "{n:,} goals", n=goals) if goals else None,
        Message("page-file-removed-boards", "{n:,} removed", n=removed) if removed else None,
    ), any(verdict is not Verdict.SOLVABLE for verdict in counts)
