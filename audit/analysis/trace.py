"""Follow one game from board to board. No legal move changes a board's parity class, whatever the goal."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from audit.analysis.verdicts import Conclusion
from audit.goals.resolver import Resolver, sort_unread
from audit.goals.tiles import has_tiles_of, other_tiles
from audit.goals.unread import why_unread
from audit.goals.winning import Goals
from audit.messages import AuditError, Message
from audit.puzzle.board import Board
from audit.puzzle.moves import slide_line
from audit.puzzle.parity import reaches, same_tiles
from audit.puzzle.tileset import is_a_run
from audit.readings.collection import Readings
from audit.readings.found import Reading
from audit.readings.values import Doubt


class StepKind(StrEnum):
    SAME = "same"
    MOVE = "move"
    RESTART = "restart"
    JUMP = "jump"
    PARITY_BREAK = "parity-break"
    MISREAD = "misread"


@dataclass(frozen=True)
class TraceStep:
    source: str
    result: Board | Doubt
    kind: StepKind | None  # none for the board that the game starts from
    reason: Message


@dataclass(frozen=True)
class Trace:
    conclusion: Conclusion
    start: TraceStep
    steps: tuple[TraceStep, ...]
    start_reaches_goal: bool | None  # none unless the goal is known


def follow(readings: Readings, moves: Sequence[int] = ()) -> Trace:
    """Trace a game. With `moves`, the readings hold only the board that the moves start from."""
    shown = after_moves(readings.reading(0), moves) if moves else readings.in_order()
    goals = _reference(readings)
    for claim in sort_unread(readings, [goals] if goals else [])[0]:
        raise AuditError(why_unread(claim))
    start, *steps = _steps(shown, goals)
    sound = [step.result for step in (start, *steps) if isinstance(step.result, Board)]
    winnable = goals.reached_by(sound[0]) if sound and goals and goals.known else None
    kinds = {step.kind for step in (start, *steps)}
    if StepKind.PARITY_BREAK in kinds or winnable is False:
        conclusion = Conclusion.FAULTY
    else:
        conclusion = Conclusion.INCONCLUSIVE if StepKind.MISREAD in kinds else Conclusion.CONSISTENT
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


def _reference(readings: Readings) -> Goals | None:
    """The board that fixes the game's size and tiles: the goal, or else one like most of the boards."""
    if not readings.sizes:
        return None
    size = max(readings.sizes, key=lambda size: len(readings.boards(size)[0]))
    positions, boards = readings.boards(size)
    goal_sets, ruled_by = Resolver(readings).assign(size, readings.order[positions])
    goals, first = goal_sets[int(ruled_by[0])], Board(size, tuple(boards[0].tolist()))
    if not goals.known and is_a_run(first.tiles) and has_tiles_of(boards, first).all():
        return replace(goals, boards=(first,))
    return goals


def _steps(readings: Sequence[Reading], goals: Goals | None) -> Iterator[TraceStep]:
    first = last = None
    picture = next(filter(None, (reading.detail.picture for reading in readings)), "")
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
        elif isinstance(result, Board) and reading.detail.picture not in ("", picture):
            result = Doubt(Message("trace-other-picture", "this board is of another picture"), result.labels)
        if isinstance(result, Doubt):
            yield TraceStep(reading.source, result, StepKind.MISREAD, result.reason)
            continue
        if first and last:
            yield TraceStep(reading.source, result, *_kind(result, last, first))
        elif index:
            alone = Message("trace-nothing-before", "no sound board came before it")
            yield TraceStep(reading.source, result, StepKind.MISREAD, alone)
        else:
            yield TraceStep(reading.source, result, None, Message("trace-first", "the first board"))
        first, last = first or result, result


def _kind(board: Board, last: Board, first: Board) -> tuple[StepKind, Message]:
    if board == last:
        return StepKind.SAME, Message("trace-unchanged", "nothing changed")
    if slide_line(last, last.tiles[board.blank]) == board:
        slid = [tile for tile, now in zip(last.tiles, board.tiles, strict=True) if tile and tile != now]
        return StepKind.MOVE, Message("trace-slid", "{tiles} slid", tiles=slid)
    if board == first:
        return StepKind.RESTART, Message("trace-back", "back to the first board")
    if reaches(board, last):
        return StepKind.JUMP, Message("trace-reachable", "reachable, but not in one move")
    return StepKind.PARITY_BREAK, Message(
        "trace-unreachable", "no legal moves lead here from the last sound board"
    )
