"""Two deals of one picture that cannot both be solved, which is all that is known without its goal."""

from dataclasses import dataclass

import numpy as np

from audit.analysis.result import Audit, Trial
from audit.messages import Message
from audit.puzzle.board import Size

_MOST_PAIRS = 12
_ABOUT_HALF = 0.25  # the least share of the deals in the smaller class

NO_MOVES_BETWEEN = Message(
    "opposites-why",
    "These two start boards cannot both be solved, whichever the finished picture is. Each piece has the "
    "same number in both. An inversion is a pair of pieces in which the larger number comes first, reading "
    "row by row. No move changes whether the count is odd or even, so no moves lead from one to the other.",
)


@dataclass(frozen=True)
class OppositeDeals:
    size: Size
    trials: tuple[Trial, Trial]
    fewer: int  # deals in the smaller parity class
    more: int

    @property
    def message(self) -> Message:
        values = {"size": self.size, "fewer": self.fewer, "more": self.more}
        if self.fewer >= _ABOUT_HALF * (self.fewer + self.more):
            return Message(
                "opposites-half",
                "The {size} deals fall into both parity classes ({fewer:,} and {more:,}), so about half of "
                "these can't be solved, whichever the finished picture is",
                **values,
            )
        return Message(
            "opposites-some",
            "The {size} deals fall into both parity classes, so either {fewer:,} or {more:,} of these can't "
            "be solved, whichever the finished picture is",
            **values,
        )


def opposites(audit: Audit) -> list[OppositeDeals]:
    found = []
    for result in audit.sizes:
        judged = result.judged
        for goals in np.unique(judged.ruled_by[result.blamed & judged.guessed])[:_MOST_PAIRS].tolist():
            classes = [
                (judged.ruled_by == goals) & ~judged.solved & (judged.solvable == way) for way in (0, 1)
            ]
            first, second = sorted(
                int(judged.positions[each][judged.counted[each].argmax()]) for each in classes
            )
            counts = sorted(max(int((each & judged.counted).sum()), 1) for each in classes)
            found.append(OppositeDeals(result.size, (audit.trial(first), audit.trial(second)), *counts))
    return found[:_MOST_PAIRS]
