"""What people changed in the evidence, where it helps the game or alters a goal."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from audit.analysis.goals import goals_for, was_altered
from audit.analysis.size_result import SizeResult
from audit.messages import Message, listed
from audit.puzzle.board import Board
from audit.puzzle.goals import goal_words, named_goal
from audit.puzzle.parity import same_tiles
from audit.readings.collection import Readings
from audit.readings.values import Authority, Detail, Doubt, Reading, StatedGoal


@dataclass(frozen=True)
class SetAside:
    reading: Reading
    read_as_unsolvable: bool


@dataclass(frozen=True)
class Change:
    source: str | Message
    message: Message  # a whole sentence, which names the source
    shown: Board | Doubt | None  # what now stands for it
    detail: Detail


def set_aside(readings: Readings, sizes: Sequence[SizeResult]) -> Iterator[SetAside]:
    for reading in readings.set_aside:
        boards = reading.result, _first_board(reading.detail)
        yield SetAside(reading, any(_fails(board, readings, sizes) for board in boards))


def human_changes(
    readings: Readings, sizes: Sequence[SizeResult], aside: Sequence[SetAside]
) -> Iterator[Change]:
    yield from _to_goals(readings, sizes)
    for item in aside:
        reading = item.reading
        if item.read_as_unsolvable:
            said = Message(
                "change-set-aside",
                "{source} was set aside, though it read as unsolvable.",
                source=reading.source,
            )
        elif (
            reading.detail.confirmed and isinstance(reading.result, Doubt) and "?" not in str(reading.result)
        ):
            said = Message(
                "change-set-aside-impossible",
                "{source} was set aside, though it showed an impossible set of tiles.",
                source=reading.source,
            )
        else:
            continue
        yield Change(reading.source, said, reading.result, reading.detail)
    yield from _to_trials(readings, sizes)


def _to_trials(readings: Readings, sizes: Sequence[SizeResult]) -> Iterator[Change]:
    changed = [
        at for at in readings.detailed if readings.details[at].first_reading or readings.details[at].recast
    ]
    for position in changed:
        source, detail = readings.sources[position], readings.details[position]
        now, fails = _standing(position, readings, sizes)
        if detail.recast:
            said = Message(
                "change-made-trial",
                "{source} was taken for the goal, and a person made it a trial.",
                source=source,
            )
            yield Change(source, said, now, detail)
        elif not fails and _fails(_first_board(detail), readings, sizes):
            said = Message(
                "change-corrected",
                "{source} first read as unsolvable ({first}), and a person changed it to {now}.",
                source=source,
                first=detail.first_reading,
                now=str(now),
            )
            yield Change(source, said, now, detail)
        elif not fails and isinstance(now, Board) and _was_typed_impossible(detail):
            said = Message(
                "change-mended-impossible",
                "{source} first had an impossible set of tiles ({first}), and a person changed it to {now}.",
                source=source,
                first=detail.first_reading,
                now=str(now),
            )
            yield Change(source, said, now, detail)


def _was_typed_impossible(detail: Detail) -> bool:
    tiles = detail.first_reading.replace("/", " ").split()
    return detail.read_by == "typed" and all(map(str.isdecimal, tiles)) and len(set(tiles)) < len(tiles)


def _to_goals(readings: Readings, sizes: Sequence[SizeResult]) -> Iterator[Change]:
    for goal in readings.goals:
        if was_altered(goal):
            yield _of_goal(
                goal,
                Message(
                    "change-goal-corrected",
                    "The goal in {source} first read as {first}, and a person changed it to {now}.",
                    source=goal.origin,
                    first=goal.detail.first_reading,
                    now=str(goal.goal),
                ),
            )
        if goal.detail.recast:
            yield _of_goal(
                goal,
                Message(
                    "change-made-goal",
                    "{source} was a trial, and a person made it the goal.",
                    source=goal.origin,
                ),
            )
    for result in sizes:
        for goals, _ in result.goal_sets:
            chosen = any(place.authority is Authority.PAGE for _, place in goals.stated)
            earlier = [place for _, place in goals.overruled if chosen]
            earlier += [goal for goal in readings.set_aside_goals if goal.speaks_for(result.size)]
            for place in earlier:
                board = named_goal(place.goal, result.size) if isinstance(place.goal, str) else place.goal
                if isinstance(board, Board) and board not in goals.boards:
                    said = Message(
                        "change-goal-replaced",
                        "A person replaced the {size} goal {old}, from {source}. The goal in use is {new}.",
                        size=result.size,
                        old=goal_words(board),
                        source=place.origin,
                        new=listed(map(goal_words, goals.boards), "or"),
                    )
                    yield Change(place.origin, said, board, place.detail)


def _of_goal(goal: StatedGoal, said: Message) -> Change:
    return Change(goal.origin, said, None if isinstance(goal.goal, str) else goal.goal, goal.detail)


def _standing(
    position: int, readings: Readings, sizes: Sequence[SizeResult]
) -> tuple[Board | Doubt | None, bool]:
    """A trial's board as it now is, and whether that fails."""
    for judged in (result.judged for result in sizes):
        index = int(judged.positions.searchsorted(position))
        if index < len(judged.positions) and judged.positions[index] == position:
            return judged.board(index), bool(judged.reached[index] < 0)
    return readings.doubts.get(position), False


def _first_board(detail: Detail) -> Board | None:
    with suppress(ValueError):
        return Board.from_rows(
            [[int(tile) for tile in row.split()] for row in detail.first_reading.split("/")]
        )
    return None


def _fails(board: Board | Doubt | None, readings: Readings, sizes: Sequence[SizeResult]) -> bool:
    """Whether it is a board that fails some goal in use."""
    if not isinstance(board, Board):
        return False
    in_use = [goals for result in sizes if result.size == board.size for goals in result.judged.goal_sets]
    return any(
        same_tiles(board, goals.boards[0]) and not goals.reached_by(board)
        for goals in in_use or [goals_for(board.size, readings.goals)]
    )
