"""Settle the winning patterns among the goals that were stated for the same trials."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from audit.analysis.verdicts import GoalSource
from audit.messages import AuditError, Message
from audit.puzzle.board import BLANK, Board, Size
from audit.puzzle.goals import goal_words, named_goal
from audit.puzzle.parity import reaches, same_tiles
from audit.puzzle.tileset import explain_tiles
from audit.readings.values import Authority, Doubt, StatedGoal

Statement = tuple[Board, StatedGoal]


@dataclass(frozen=True)
class Goals:
    """The winning patterns of a trial."""

    boards: tuple[Board, ...]
    source: GoalSource
    stated: tuple[Statement, ...] = ()  # the places that stated one of them
    overruled: tuple[Statement, ...] = ()  # those that stated another, and gave way

    @property
    def known(self) -> bool:
        return self.source is not GoalSource.ASSUMED

    @property
    def confirmed(self) -> bool:
        """Whether the game was seen to declare a win at one of them."""
        return any(place.won for _, place in self.stated)

    @property
    def cover_both_classes(self) -> bool:
        """Whether every arrangement reaches one of them, so that no board can fail."""
        return not all(reaches(goal, self.boards[0]) for goal in self.boards[1:])

    def reached_by(self, board: Board) -> bool:
        """The board has the goals' size and tiles."""
        return any(reaches(board, goal) for goal in self.boards)


def goals_for(size: Size, stated: Sequence[StatedGoal]) -> Goals:
    """The highest authority decides. A win that was seen in play adds its pattern, whoever decides."""
    found = [
        (named_goal(goal.goal, size) if isinstance(goal.goal, str) else goal.goal, goal)
        for goal in stated
        if goal.speaks_for(size) and not isinstance(goal.goal, Doubt) and not goal_fault(goal)
    ]
    said = [(board, goal) for board, goal in found if not goal.won]
    won = [board for board, goal in found if goal.won]
    best = min((_rank(goal) for _, goal in said), default=None)
    deciders = [(board, goal) for board, goal in said if _rank(goal) == best]
    boards = list(dict.fromkeys(board for board, _ in deciders))
    if len(boards) > 1 and deciders[0][1].implied:  # hints that differ are not two winning patterns
        boards, deciders = [], []
    boards = list(dict.fromkeys([*boards, *won]))
    others = tuple((board, goal) for board, goal in found if board not in boards)
    if not boards:
        return Goals((named_goal("standard", size),), GoalSource.ASSUMED, overruled=others)

    first, decider = (deciders or found)[0]
    for board, goal in found:
        binding = decider.authority < Authority.PAGE and goal.authority is not Authority.CAPTURE
        contradicts = binding and not goal.implied if board not in boards else not same_tiles(board, first)
        if contradicts:
            raise AuditError(
                Message(
                    "goals-contradict",
                    "{place}: the {size} goal there, {goal}, contradicts {first} from {first_place}. "
                    "Remove the wrong one, or give each with --goal if the game has two.",
                    place=goal.origin,
                    size=size,
                    goal=goal_words(board),
                    first=goal_words(first),
                    first_place=decider.origin,
                )
            )
    given = bool(deciders) and (decider.authority is not Authority.INPUT or was_altered(decider))
    agreeing = tuple((board, goal) for board, goal in found if board in boards)
    return Goals(tuple(boards), GoalSource.GIVEN if given else GoalSource.DETECTED, agreeing, others)


def _rank(goal: StatedGoal) -> tuple[Authority, bool]:
    return goal.authority, goal.implied


def was_altered(stated: StatedGoal) -> bool:
    """Whether a person changed it from what was read."""
    return stated.detail.first_reading not in ("", str(stated.goal))


def check_goals_were_read(stated: Sequence[StatedGoal], sizes: Collection[Size]) -> None:
    """Stop at a goal that could not be read, unless it was only found, and a given one serves instead."""
    given = {goal.size for goal in stated if goal.authority is not Authority.INPUT and not goal_fault(goal)}
    for goal in stated:
        covered = None in given or goal.size in given or (given and given >= set(sizes))
        if goal_fault(goal) and not (covered and goal.authority is Authority.INPUT):
            raise AuditError(unread(goal))


def unread(goal: StatedGoal) -> Message:
    cause = goal_fault(goal)
    return Message(
        "goal-unread", "{place}: the goal could not be read: {cause}", place=goal.origin, cause=cause
    )


def goal_fault(stated: StatedGoal) -> Message | None:
    goal = stated.goal
    if isinstance(goal, Doubt):
        return goal.reason
    # A game may skip a number, for the cell that its blank starts in. A number beyond the board is a typo.
    if isinstance(goal, str) or max(goal.tiles) <= goal.size.cells or is_a_run(goal.tiles):
        return None
    return explain_tiles(goal.tiles, range(1, goal.size.cells), goal.size)[0]


def is_a_run(tiles: Collection[int]) -> bool:
    """Whether distinct tiles, apart from the blank, are consecutive numbers."""
    numbers = [tile for tile in tiles if tile != BLANK]
    return max(numbers) - min(numbers) == len(numbers) - 1
