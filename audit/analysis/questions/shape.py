"""`shape`: boards that were typed with no row breaks fail, and all pass in another shape."""

from collections import defaultdict
from collections.abc import Iterator
from math import isqrt

import numpy as np

from audit.analysis.questions.evidence import FEWEST_BEYOND_CHANCE, BoardGroup, Evidence, answer
from audit.analysis.questions.question import Question
from audit.messages import Message, listed
from audit.puzzle.arrays import Counts
from audit.puzzle.board import MAX_SIDE, Board, Size
from audit.puzzle.goals import named_goal
from audit.readings.values import SHAPE_GUESSES


def ask(evidence: Evidence) -> Iterator[Question]:
    guessed = evidence.resting_on(*SHAPE_GUESSES)
    for judged in evidence.sizes:
        doubted: defaultdict[tuple[Size, ...], list[Counts]] = defaultdict(list)
        for group in evidence.failing_groups(judged, guessed):
            has_a_shape = any(claim.shape for _, claim in group.goals.stated)
            if not has_a_shape and judged.counted[group.indices].sum() >= FEWEST_BEYOND_CHANCE:
                doubted[tuple(shape for shape in _other_shapes(judged.size) if _pass(group, shape))].append(
                    group.positions
                )
        yield from (
            _question(evidence, judged.size, shapes, np.concatenate(groups))
            for shapes, groups in doubted.items()
            if shapes
        )


def _other_shapes(size: Size) -> list[Size]:
    """The shapes to try. A square was only assumed, and a stated shape may have had its width first."""
    if size.rows != size.cols:
        side = isqrt(size.cells)  # a title may mention a size that is not these boards'
        return [Size(size.cols, size.rows), *[Size(side, side)] * (side * side == size.cells)]
    sides = [side for side in range(2, min(size.cells // 2, MAX_SIDE) + 1) if size.cells % side == 0]
    return [
        Size(rows, size.cells // rows) for rows in sides if size.cells // rows in sides and rows != size.rows
    ]


def _pass(group: BoardGroup, shape: Size) -> bool:
    names = {board: claim.goal for board, claim in group.goals.stated if isinstance(claim.goal, str)}
    goals = [
        named_goal(names[goal], shape) if goal in names else Board(shape, goal.tiles)
        for goal in group.goals.boards
    ]
    return group.all_reach(goals)


def _question(evidence: Evidence, size: Size, others: tuple[Size, ...], covers: Counts) -> Question:
    text = Message(
        "question-shape",
        "What shape are the boards, in rows x columns? They have no row breaks. "
        "Some fail as {size}, and all pass as {others}.",
        size=size,
        others=listed(others, "or"),
    )
    files, has_others = evidence.files_of(covers), len(covers) < len(evidence.readings)
    answers = tuple(
        answer(
            Message("answer-shape", "{rows} rows of {cols}", rows=shape.rows, cols=shape.cols),
            "size",
            [shape],
            files,
            has_others,
        )
        for shape in (*others, size)
    )
    return Question("shape", text, evidence.failing_sources(covers), answers, covers)
