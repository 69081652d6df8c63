"""Settle which goals hold for each size. Nothing falls back to the standard goal in silence."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from audit.analysis.verdicts import GoalSource
from audit.errors import AuditError
from audit.puzzle.board import BLANK, Board, Size
from audit.puzzle.goals import goal_label, named_goal
from audit.puzzle.parity import reaches, same_tiles
from audit.puzzle.tileset import tile_faults
from audit.readings.values import Authority, Doubt, StatedGoal


@dataclass(frozen=True)
class Goals:
    """The winning patterns of one size."""

    boards: tuple[Board, ...]
    source: GoalSource
    stated: tuple[tuple[Board, StatedGoal], ...] = ()  # every place that stated one of them

    @property
    def known(self) -> bool:
        return self.source is not GoalSource.ASSUMED

    @property
    def cover_both_classes(self) -> bool:
        """Whether every arrangement reaches one of them, so that no board can fail."""
        return not all(reaches(goal, self.boards[0]) for goal in self.boards[1:])

    def reached_by(self, board: Board) -> bool:
        """The board has the goals' size and tiles."""
        return any(reaches(board, goal) for goal in self.boards)


def goals_for(size: Size, stated: Sequence[StatedGoal]) -> Goals:
    found = [
        (named_goal(goal.goal, size) if isinstance(goal.goal, str) else goal.goal, goal)
        for goal in stated
        if goal.size in (None, size) and not isinstance(goal.goal, Doubt) and not _fault(goal)
    ]
    if not found:
        return Goals((named_goal("standard", size),), GoalSource.ASSUMED)
    first, decider = min(found, key=lambda pair: pair[1].authority)
    boards = tuple(dict.fromkeys(board for board, goal in found if goal.authority is decider.authority))
    for board, goal in found:
        if board not in boards or not same_tiles(board, first):
            raise AuditError(
                f"{goal.origin}: the {size} goal there, {goal_label(board)}, "
                f"contradicts {goal_label(first)} from "
                f"{decider.origin}. Remove the wrong one, or give each with --goal if the game has two."
            )
    source = GoalSource.DETECTED if decider.authority is Authority.INPUT else GoalSource.GIVEN
    goals = Goals(boards, source, tuple(found))
    by_row = [goal for _, goal in found if goal.for_one_row]
    if len(by_row) > 1 and source is GoalSource.DETECTED and goals.cover_both_classes:
        raise AuditError(
            f"{by_row[-1].origin}: rows name different {size} goals, and no board could fail them all. "
            "Audit each goal's rows by themselves, or give each with --goal if the game accepts both."
        )
    return goals


def check_goals_were_read(stated: Sequence[StatedGoal], sizes: Collection[Size]) -> list[str]:
    """Stop at a goal that could not be read, unless a given goal makes it needless. Then only say so."""
    given = {goal.size for goal in stated if goal.authority is not Authority.INPUT and not _fault(goal)}
    notices = []
    for goal in stated:
        if fault := _fault(goal):
            covered = None in given or goal.size in given or (given and given >= set(sizes))
            message = f"{goal.origin}: the goal could not be read: {fault.rstrip('.')}"
            if goal.authority is not Authority.INPUT:
                raise AuditError(message)
            if not covered:
                raise AuditError(f"{message}{'' if message.endswith('?') else '.'} Give it with --goal.")
            notices.append(f"{message}; the given goal is used")
    return notices


def _fault(stated: StatedGoal) -> str:
    goal = stated.goal
    if isinstance(goal, Doubt):
        return goal.reason
    if isinstance(goal, str) or is_a_run(goal.tiles):
        return ""
    # A game may skip a number, for the cell that its blank starts in. A number beyond the board is a typo.
    if max(goal.tiles) <= goal.size.cells:
        return ""
    return tile_faults(goal.tiles, range(1, goal.size.cells), goal.size)[0]


def is_a_run(tiles: Collection[int]) -> bool:
    """Whether distinct tiles, apart from the blank, are consecutive numbers."""
    numbers = [tile for tile in tiles if tile != BLANK]
    return max(numbers) - min(numbers) == len(numbers) - 1
