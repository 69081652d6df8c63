"""A board that would accuse the game is typed twice, blind, before it counts as confirmed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from audit.analysis.audit import analyse
from audit.analysis.result import Trial
from audit.analysis.verdicts import Verdict
from audit.inputs.gather import shapes_of
from audit.phrases import listed, sentence
from audit.protocol import Protocol
from audit.puzzle.board import Size
from audit.readings.collection import Readings
from audit.readings.values import Detail, Reading, StatedGoal
from audit.report.drawing import labels
from audit.typed.reader import read_text
from audit.typed.tokens import normalise, tile_token

TYPOS = (Verdict.MISREAD, Verdict.UNREADABLE)


@dataclass(frozen=True)
class Outcome:
    kept: Trial | None  # what the log should hold from now on; none if the board must be typed again
    confirmed: bool
    message: str


def judge_typed(text: str, goals: Sequence[StatedGoal], size: Size | None, confirmed: bool = True) -> Trial:
    """The verdict that a board would get. If confirmed, `malformed` tells an impossible set from a typo."""
    reading = read_text(text, "typed", size, shapes_of(goals))
    return judge_reading(replace(reading, detail=Detail(confirmed=confirmed)), goals)


def judge_reading(reading: Reading, goals: Sequence[StatedGoal]) -> Trial:
    readings = Readings(goals=list(goals))
    readings.add(reading)
    return analyse(readings, Protocol()).trial(0)


def needs_second_look(trial: Trial) -> bool:
    return trial.verdict in (Verdict.UNSOLVABLE, Verdict.MALFORMED)


def why_look_again(trial: Trial) -> str:
    if trial.working:
        return "That board looks unsolvable."
    return sentence(f"those tiles are impossible: {trial.reason}")


def settle(earlier: Sequence[Trial], again: Trial, top_right: str) -> Outcome:
    """Compare a new typing with those before it. Which of them is solvable decides nothing."""
    if problem := _top_right_problem(again, top_right):
        return Outcome(None, False, problem)
    if any(str(trial.result) == str(again.result) for trial in earlier):
        return Outcome(again, True, "Two typings agree, so the board is confirmed.")
    where = f"The typings differ: {_differences(earlier[-1], again)}."
    only_sound_one = all(trial.verdict is Verdict.MALFORMED for trial in earlier) and again.working
    if only_sound_one and not needs_second_look(again):
        return Outcome(again, False, f"{where} The first was a typo.")
    return Outcome(None, False, where)


def _top_right_problem(trial: Trial, answer: str) -> str:
    rows = [[label or "0" for label in row] for row in labels(trial.result)]
    tile = tile_token(normalise(answer).strip())
    if tile == rows[0][-1]:
        return ""
    typed = f"You typed {rows[0][-1]} at the top right, and now say {tile or 'something else'}"
    if tile == rows[-1][0]:
        return f"{typed}, which you typed at the bottom left: you may be reading by columns. Read row by row."
    return f"{typed}. Read row by row, from the top left."


def _differences(first: Trial, second: Trial) -> str:
    size = second.result.size
    if size is None or first.result.size != size:
        return f"one is {first.result.size}, and the other {size}"
    before, after = (
        [label or "0" for row in labels(trial.result) for label in row] for trial in (first, second)
    )
    return listed(
        f"{size.place(cell)} was {old} and is now {new}"
        for cell, (old, new) in enumerate(zip(before, after, strict=True))
        if old != new
    )
