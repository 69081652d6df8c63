"""Join a start board and the goal that comes with it into one trial. That goal applies to no other."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import groupby, pairwise

from audit.puzzle.goals import is_in_order
from audit.readings.claims import GoalClaim
from audit.readings.found import Reading
from audit.readings.values import Guess
from audit.typed.labels import Meaning, label_of
from audit.typed.ledger import Ledger, LedgerEntry

Pair = tuple[LedgerEntry, LedgerEntry]


def join_pairs(ledger: Ledger) -> None:
    entries = [entry for entry in ledger.entries if entry.is_trial or entry.is_a_goal]
    records = [[*some] for _, some in groupby(entries, lambda entry: entry.record or entry)]
    joined: set[LedgerEntry] = set()
    for record in records:
        if 0 < len(goals := [entry for entry in record if entry.is_a_goal]) < len(record):
            joined |= _attach_goals(record, goals)
    in_twos = [
        (start, goal)
        for start, goal, *more in (one for one in records if len(one) > 1)
        if not (more or start.is_a_goal or goal.is_a_goal)
    ]
    alone = [record[0] for record in records if len(record) == 1]

    unsure: defaultdict[str, list[Pair]] = defaultdict(list)  # by the second board's own words
    for start, goal in (*in_twos, *_one_under_another(alone, are_all=len(alone) == len(records))):
        if goal.is_a_goal:
            joined |= _attach_goals([start], [goal])
        elif isinstance(start.found, Reading) and (
            start.found.goals or (start.board and goal.board and start.size != goal.size)
        ):
            continue
        elif _are_written_as_a_pair(start, goal):
            joined |= _pair(start, goal)
        elif goal.column != start.column:
            unsure[goal.found.detail.label or "column"].append((start, goal))
        # A number before it is a serial number.
        elif goal.meaning in (Meaning.NONE, Meaning.BOARD) and not re.search(r"\d", goal.before):
            unsure[label_of(goal.before) if goal.record == start.record else ""].append((start, goal))

    for words, pairs in unsure.items():
        # Unlabelled second boards are goals if any is in order. Labelled ones must all be in order.
        are_goals = (all if words else any)(goal.board and is_in_order(goal.board) for _, goal in pairs)
        for start, goal in pairs:
            if are_goals:
                joined |= _pair(start, goal)
            elif len(pairs) == 1 and len(words) > 2 and _is_a_remark(start, goal):
                goal.change(passed_over=True)
            elif not words and start.board and goal.board:
                start.guess(Guess.UNPAIRED)
                goal.guess(Guess.UNPAIRED)
    ledger.entries = [entry for entry in ledger.entries if entry not in joined]


def _one_under_another(entries: list[LedgerEntry], are_all: bool) -> list[Pair]:
    """Pair each start with the goal under it, by their titles, or else pair a text's only two boards."""
    if not entries or entries[0].is_a_goal:
        return []  # each goal stands above its starts
    if are_all and len(entries) == 2 and entries[1].is_trial and entries[1].column is None:
        first, second = (entry.found.detail.label for entry in entries)
        return [] if first == second != "" and not entries[1].is_led_to else [(entries[0], entries[1])]
    starts = [
        at
        for at, (start, goal) in enumerate(pairwise(entries))
        if start.meaning is Meaning.START and goal.meaning in (Meaning.GOAL, Meaning.END)
    ]
    # A goal under several starts is theirs in common, unless some start has one to itself.
    has_its_own = any(at == 0 or entries[at - 1].meaning is not Meaning.START for at in starts)
    return [(entries[at], entries[at + 1]) for at in starts if has_its_own]


def _are_written_as_a_pair(start: LedgerEntry, goal: LedgerEntry) -> bool:
    """Whether two boards are written as `A -> B`, as `start` and `end`, or after their width."""
    width = str(start.size.cols) if start.size and start.record == goal.record else None
    return goal.is_led_to or goal.meaning is Meaning.END or start.before.strip() == width


def _is_a_remark(first: LedgerEntry, second: LedgerEntry) -> bool:
    """Whether the second board is an aside in the same text under other words, as in `A (was B)`."""
    is_in_text = second.column == first.column and second.lines == 1 and bool(second.board)
    return is_in_text and second.meaning is Meaning.NONE and label_of(second.before) != label_of(first.before)


def _pair(start: LedgerEntry, goal: LedgerEntry) -> set[LedgerEntry]:
    """Make a board the goal of a start. A goal in order yields to a given goal; a shuffled one does not."""
    goal.found = goal.as_goal(implied=bool(goal.board and is_in_order(goal.board)))
    start.guess(Guess.PAIRED)
    return _attach_goals([start], [goal])


def _attach_goals(starts: list[LedgerEntry], goals: list[LedgerEntry]) -> set[LedgerEntry]:
    """Attach goals to start boards, and return the goals' entries."""
    claims = tuple(goal.found for goal in goals if isinstance(goal.found, GoalClaim))
    for start in starts:
        if isinstance(start.found, Reading):
            start.found = replace(start.found, goals=claims)
            if any(claim.implied for claim in claims):
                start.guess(Guess.PAIRED)
    return {*goals}
