"""Follow one game from board to board. No legal move changes a board's parity class, whatever the goal."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from audit.analysis.doubts import other_tiles
from audit.analysis.goals import Goals, check_goals_were_read, goals_for, is_a_run
from audit.analysis.verdicts import Conclusion, GoalSource
from audit.messages import AuditError, Message
from audit.puzzle.board import Board
from audit.puzzle.moves import slide_line
from audit.puzzle.parity import reaches, same_tiles
from audit.readings.values import Doubt, Reading, StatedGoal


class Kind(StrEnum):
    SAME = "same"
    MOVE = "move"
    RESTART = "restart"
    JUMP = "jump"
    PARITY_BREAK = "parity-break"
    MISREAD = "misread"


@dataclass(frozen=True)
class Step:
    source: str
    result: Board | Doubt
    kind: Kind | None  # none for the board that the game starts from
    reason: Message


@dataclass(frozen=True)
class Trace:
    conclusion: Conclusion
    start: Step
    steps: tuple[Step, ...]
    start_reaches_goal: bool | None  # none unless the goal is known


def follow(readings: Sequence[Reading], stated: Sequence[StatedGoal]) -> Trace:
    boards = [reading.result for reading in readings if isinstance(reading.result, Board)]
    check_goals_were_read(stated, {board.size for board in boards})
    goals = _reference(boards, stated) if boards else None
    start, *steps = _steps(readings, goals)
    sound = [step.result for step in (start, *steps) if isinstance(step.result, Board)]
    winnable = goals.reached_by(sound[0]) if sound and goals and goals.known else None
    kinds = {step.kind for step in (start, *steps)}
    if Kind.PARITY_BREAK in kinds or winnable is False:
        conclusion = Conclusion.FAULTY
    else:
        conclusion = Conclusion.INCONCLUSIVE if Kind.MISREAD in kinds else Conclusion.CONSISTENT
    return Trace(conclusion, start, tuple(steps), winnable)


def after_moves(start: Reading, moves: Sequence[int]) -> list[Reading]:
    """The start, and the board after each tile slides."""
    readings, board = [start], start.result
    if not isinstance(board, Board):
        return readings
    for number, tile in enumerate(moves, start=1):
        after = slide_line(board, tile)
        if after is None:
            raise AuditError(_cannot_slide(number, tile, board))
        readings.append(Reading(f"move {number}", after))  # English: a source, which programs read
        board = after
    return readings


def _cannot_slide(number: int, tile: int, board: Board) -> Message:
    if tile and tile in board.tiles:
        return Message(
            "trace-not-in-line",
            "--moves: move {number}: tile {tile} is not in the blank's row or column, "
            "which stands at {board}",
            number=number,
            tile=tile,
            board=board,
        )
    return Message(
        "trace-no-such-tile",
        "--moves: move {number}: tile {tile} is not on the board, which stands at {board}",
        number=number,
        tile=tile,
        board=board,
    )


def _reference(boards: Sequence[Board], stated: Sequence[StatedGoal]) -> Goals:
    """The goal fixes the game's size and tiles. With none, most of the boards do."""
    size = Counter(board.size for board in boards).most_common(1)[0][0]
    goals = goals_for(size, stated)
    alike = [board for board in boards if board.size == size]
    if not goals.known and is_a_run(alike[0].tiles) and all(same_tiles(board, alike[0]) for board in alike):
        return Goals((alike[0],), GoalSource.ASSUMED)
    return goals


def _steps(readings: Sequence[Reading], goals: Goals | None) -> Iterator[Step]:
    first = last = None
    for index, reading in enumerate(readings):
        result = reading.result
        if isinstance(result, Board) and goals and result.size != goals.boards[0].size:
            other_size = Message(
                "trace-other-size",
                "this board is {size}, and the game is {game}",
                size=result.size,
                game=goals.boards[0].size,
            )
            result = Doubt(other_size, result.labels)
        elif isinstance(result, Board) and goals and not same_tiles(result, goals.boards[0]):
            result = other_tiles(result, goals, shared_by_all=False)
        if isinstance(result, Doubt):
            yield Step(reading.source, result, Kind.MISREAD, result.reason)
            continue
        if first and last:
            yield Step(reading.source, result, *_kind(result, last, first))
        elif index:
            alone = Message("trace-nothing-before", "no sound board came before it")
            yield Step(reading.source, result, Kind.MISREAD, alone)
        else:
            yield Step(reading.source, result, None, Message("trace-first", "the first board"))
        first, last = first or result, result


def _kind(board: Board, last: Board, first: Board) -> tuple[Kind, Message]:
    if board == last:
        return Kind.SAME, Message("trace-unchanged", "nothing changed")
    if slide_line(last, last.tiles[board.blank]) == board:
        slid = [tile for tile, now in zip(last.tiles, board.tiles, strict=True) if tile and tile != now]
        return Kind.MOVE, Message("trace-slid", "{tiles} slid", tiles=slid)
    if board == first:
        return Kind.RESTART, Message("trace-back", "back to the first board")
    if reaches(board, last):
        return Kind.JUMP, Message("trace-reachable", "reachable, but not in one move")
    return Kind.PARITY_BREAK, Message(
        "trace-unreachable", "no legal moves lead here from the last sound board"
    )
