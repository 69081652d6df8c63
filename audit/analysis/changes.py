"""List the changes that people made to the evidence, where they favour the game or alter a goal.

A choice that was made before there was any trial changed no evidence.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from audit.analysis.left_out import by_label, sources_of
from audit.analysis.size_result import SizeResult
from audit.goals.winning import Goals, goals_for, was_altered
from audit.messages import AuditError, Message, Plural, listed, quoted
from audit.puzzle.arrays import Mask
from audit.puzzle.board import Board
from audit.puzzle.goals import goal_words
from audit.puzzle.parity import same_tiles
from audit.readings.claims import Authority, GoalClaim
from audit.readings.collection import Readings
from audit.readings.found import Reading
from audit.readings.values import Detail, Doubt

_REPLACED = Message(
    "change-goal-replaced",
    "A person replaced the {size} goal {old}, from {source}. The goal in use is {new}.",
    size="",
    old="",
    source="",
    new="",
)
_SET_ASIDE = Message(
    "change-goal-set-aside",
    "The {size} goal {old}, from {source}, is set aside. The goal in use is {new}.",
    size="",
    old="",
    source="",
    new="",
)
_OVERRULED = Message(
    "change-goal-overruled",
    "The {size} goal {old}, from {source}, gives way to the goal that a person chose, {new}.",
    size="",
    old="",
    source="",
    new="",
)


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


def set_aside(readings: Readings, fails: Mask, sizes: Sequence[SizeResult]) -> Iterator[SetAside]:
    for position in readings.left_out.positions_where(lambda detail: detail.set_aside):
        reading = readings.left_out.reading(position)
        yield SetAside(
            reading, bool(fails[position]) or _fails(_first_board(reading.detail), readings, sizes)
        )


def human_changes(
    readings: Readings, sizes: Sequence[SizeResult], aside: Sequence[SetAside], unsolvable: Mask, fails: Mask
) -> Iterator[Change]:
    """List the changes. `unsolvable` is a mask of the trials, and `fails` of the boards left out."""
    yield from _to_goals(readings, sizes)
    rows = readings.left_out
    for group in by_label(readings, rows, fails & rows.where(lambda detail: detail.ignored)):
        said: Message = Plural(
            "change-ignored",
            "A board labelled {label} was set aside as no deal, though it cannot be solved: {sources}.",
            "{n:,} boards labelled {label} were set aside as no deals, though they cannot be solved: "
            "{sources}.",
            n=len(group.positions),
            label=quoted(group.label, 60),
            sources=sources_of(rows, group.positions),
        )
        first = rows.reading(int(group.positions[0]))
        yield Change(first.source, said, first.result, first.detail)
    for item in (item for item in aside if not item.reading.detail.ignored):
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
    yield from _to_trials(readings, sizes, unsolvable)


def _to_trials(readings: Readings, sizes: Sequence[SizeResult], unsolvable: Mask) -> Iterator[Change]:
    for position in readings.positions_where(lambda detail: detail.first_reading or detail.recast):
        reading, fails = readings.reading(position), unsolvable[position]
        source, now, detail = reading.source, reading.result, reading.detail
        if detail.recast and not detail.before_trials:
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
    for goal in (goal for goal in readings.goals if not goal.detail.before_trials):
        if was_altered(goal) and not goal.detail.first_reading.strip("?/ "):
            yield _of_goal(
                goal,
                Message(
                    "change-goal-typed-in",
                    "The goal in {source} could not be read, and a person typed it as {now}.",
                    source=goal.source,
                    now=str(goal.goal),
                ),
            )
        elif was_altered(goal):
            yield _of_goal(
                goal,
                Message(
                    "change-goal-corrected",
                    "A person corrected the goal in {source} to {now} (first reading: {first}).",
                    source=goal.source,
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
                    source=goal.source,
                ),
            )
    yield from overruled_goals(sizes, before_trials=False)
    aside = [goal for goal in readings.set_aside_goals if not goal.detail.before_trials]
    for result in sizes:
        for goals, _ in result.goal_sets:
            for goal in aside:
                # A log's row is set aside by the choice of another goal. Any other may only be left out.
                is_a_row = goal.logged and not goal.detail.key
                yield from _in_place_of(goal, goals, _REPLACED if is_a_row else _SET_ASIDE)


def overruled_goals(sizes: Sequence[SizeResult], before_trials: bool) -> Iterator[Change]:
    """The goals in the inputs that a person's choice of goal overrides."""
    for goals in (goals for result in sizes for goals, _ in result.goal_sets):
        chosen = [
            claim.detail.before_trials for _, claim in goals.stated if claim.authority is Authority.PAGE
        ]
        for _, goal in goals.overruled if chosen and all(chosen) == before_trials else ():
            yield from _in_place_of(goal, goals, _OVERRULED)


def _in_place_of(goal: GoalClaim, in_use: Goals, message: Message) -> Iterator[Change]:
    size = in_use.boards[0].size
    if (board := goal.board(size)) and board not in in_use.boards:
        new = listed(map(goal_words, in_use.boards), "or")
        said = message.with_values(size=size, old=goal_words(board), source=goal.source, new=new)
        yield Change(goal.source, said, board, goal.detail)


def _of_goal(goal: GoalClaim, said: Message) -> Change:
    return Change(goal.source, said, None if isinstance(goal.goal, str) else goal.goal, goal.detail)


def _first_board(detail: Detail) -> Board | None:
    with suppress(AuditError):
        return Board.parse(detail.first_reading)
    return None


def _fails(board: Board | Doubt | None, readings: Readings, sizes: Sequence[SizeResult]) -> bool:
    """Whether this is a board that fails some goal in use."""
    if not isinstance(board, Board):
        return False
    in_use = [goals for result in sizes if result.size == board.size for goals in result.judged.goal_sets]
    return any(
        same_tiles(board, goals.boards[0]) and not goals.reached_by(board)
        for goals in in_use or [goals_for(board.size, readings.goals)]
    )
