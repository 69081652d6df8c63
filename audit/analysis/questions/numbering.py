"""`numbering`: typed boards fail, and all pass if they count from 0, with the highest number as the blank."""

from collections.abc import Iterator

import numpy as np

from audit.analysis.questions.evidence import FEWEST_BEYOND_CHANCE, BoardGroup, Evidence, answer
from audit.analysis.questions.question import Question
from audit.goals.winning import Goals
from audit.messages import Message
from audit.puzzle.arrays import renumbered
from audit.puzzle.board import BLANK, Board
from audit.puzzle.goals import is_in_order
from audit.readings.values import Guess

_FEWEST_IN_A_CORNER = 3  # boards, where the highest number also keeps to one corner, as a blank does


def ask(evidence: Evidence) -> Iterator[Question]:
    guessed = evidence.resting_on(Guess.NUMBERING)
    for judged in evidence.sizes:
        groups = evidence.failing_groups(judged, evidence.weighed)
        if not (
            doubted := [
                group.positions for group in groups if guessed[group.positions].all() and _pass(group)
            ]
        ):
            continue
        covers, highest = np.concatenate(doubted), judged.size.cells - 1
        text = Message(
            "question-numbering",
            "Which number is the blank of the {size} boards? "
            "Some fail if it is 0, and all pass if it is {highest}.",
            size=judged.size,
            highest=highest,
        )
        files = evidence.files_of(covers)
        answers = tuple(
            answer(
                Message("answer-blank", "The blank is {number}", number=number),
                "blank",
                [number],
                files,
                evidence.has_other_files(files),
            )
            for number in (highest, BLANK)
        )
        yield Question("numbering", text, evidence.failing_sources(covers), answers, covers)


def _pass(group: BoardGroup) -> bool:
    boards, highest = group.boards, group.judged.size.cells - 1
    in_a_corner = (boards[:, -1] == highest).all() or (boards[:, 0] == highest).all()
    is_enough = group.judged.counted[group.indices].sum() >= (
        _FEWEST_IN_A_CORNER if in_a_corner else FEWEST_BEYOND_CHANCE
    )
    goals = _renumbered_goals(group.goals) if is_enough and boards.max() == highest else []
    return bool(goals) and group.all_reach(goals, lambda some: renumbered(some, highest))


def _renumbered_goals(goals: Goals) -> list[Board]:
    """Renumber typed goals as the boards are. If a goal is then out of order, 0 is the blank after all."""
    typed = {
        board: claim.detail
        for board, claim in goals.stated
        if claim.goal == board and claim.detail.read_by == "typed"
    }
    found = []
    for goal in goals.boards:
        tiles = renumbered(np.array([goal.tiles], dtype=np.uint16), goal.size.cells - 1)
        other = Board(goal.size, tuple(tiles[0].tolist()))
        if goal in typed and not is_in_order(other) and typed[goal].input is None:
            return []
        found.append(other if goal in typed and is_in_order(other) else goal)
    return found
