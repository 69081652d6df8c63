"""A board that would accuse the game is typed twice, blind, before it counts as confirmed."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from operator import eq

from audit.analysis.result import Trial
from audit.analysis.verdicts import Verdict
from audit.messages import Message, listed, quoted, sentences
from audit.pipeline.judge import FAILING
from audit.report.drawing import labels
from audit.typed import normalise, tile_of

ANOTHER_DEAL = Message(
    "look-another-deal",
    "That board differs in most cells, so it is kept as a new deal, and the first stays unconfirmed.",
)


@dataclass(frozen=True)
class Outcome:
    kept: Trial | None  # what the log should hold from now on; none if the board must be typed again
    confirmed: bool
    message: Message


def why_look_again(trial: Trial) -> Message:
    if trial.working:
        return Message("look-unsolvable", "That board looks unsolvable.")
    return sentences(Message("look-impossible", "those tiles are impossible: {cause}", cause=trial.reason))


def is_another_deal(earlier: Sequence[Trial], again: Trial) -> bool:
    """Whether it differs in most cells from each earlier typing, even if one was read by columns."""
    rows = _shown(again)
    readings = [*chain(*rows)], [*chain(*zip(*rows, strict=False))]
    return not any(
        len(cells) == len(typed) and 2 * sum(map(eq, cells, typed)) >= len(cells)
        for typed in ([*chain(*_shown(trial))] for trial in earlier)
        for cells in readings
    )


def settle(earlier: Sequence[Trial], again: Trial, top_right: str) -> Outcome:
    """Compare a new typing with those before it. Which of them is solvable decides nothing."""
    if problem := _top_right_problem(again, top_right):
        return Outcome(None, False, problem)
    if any(str(trial.result) == str(again.result) for trial in earlier):
        return Outcome(again, True, Message("look-agree", "Two typings agree, so the board is confirmed."))
    where = Message("look-differ", "The typings differ: {where}.", where=_differences(earlier[-1], again))
    if all(trial.verdict is Verdict.MALFORMED for trial in earlier) and again.verdict not in FAILING:
        return Outcome(again, False, sentences(where, Message("look-typo", "The first was a typo.")))
    return Outcome(None, False, where)


def _shown(trial: Trial) -> list[list[str]]:
    blank = "_" if trial.detail.as_shown else "0"
    return [[label or blank for label in row] for row in labels(trial.result, trial.detail.as_shown)]


def _top_right_problem(trial: Trial, answer: str) -> Message | None:
    rows, answer = _shown(trial), normalise(answer).strip()

    def is_answer(label: str) -> bool:
        number = tile_of(label)
        return label.casefold() == answer.casefold() or (number is not None and number == tile_of(answer))

    if is_answer(rows[0][-1]):
        return None
    if is_answer(rows[-1][0]):
        return Message(
            "look-by-columns",
            "You typed {typed} at the top right, and now say {said}, which you typed at the bottom left: "
            "you may be reading by columns. Read row by row.",
            typed=rows[0][-1],
            said=rows[-1][0],
        )
    return Message(
        "look-other-corner",
        "You typed {typed} at the top right, and now say {said}. Read row by row, from the top left.",
        typed=rows[0][-1],
        said=quoted(answer),
    )


def _differences(first: Trial, second: Trial) -> Message:
    size = second.result.size
    if size is None or first.result.size != size:
        return Message(
            "look-sizes", "one is {first}, and the other {second}", first=first.result.size, second=size
        )
    before, after = ([label for row in _shown(trial) for label in row] for trial in (first, second))
    return listed(
        Message("look-cell", "{place} was {old} and is now {new}", place=size.place(cell), old=old, new=new)
        for cell, (old, new) in enumerate(zip(before, after, strict=True))
        if old != new
    )
