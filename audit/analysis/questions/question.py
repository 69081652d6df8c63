"""A question for the user, with its answers."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from audit.analysis.verdicts import Conclusion
from audit.messages import Message, sentences
from audit.puzzle.arrays import Counts
from audit.readings.flags import Flag


@dataclass(frozen=True)
class Answer:
    message: Message
    flags: tuple[Flag, ...]  # each names the file that it is about
    needs_files: bool  # whether a command must name them too, to spare the other inputs

    @property
    def arguments(self) -> tuple[str, ...]:
        flags = self.flags if self.needs_files else (Flag(flag.name, flag.value) for flag in self.flags)
        return tuple(word for given in dict.fromkeys(flag.arguments for flag in flags) for word in given)


@dataclass(frozen=True)
class Question:
    id: str
    text: Message
    boards: Message | None  # the sources of those in doubt
    answers: tuple[Answer, ...]
    # The trials that cannot be held against the game until it is answered.
    covers: Counts = field(default_factory=lambda: np.zeros(0, dtype=np.int64))
    advice: Message | None = None  # how else to settle it
    left_out: Sequence[int] = ()  # the boards that it is about, where those are no trials
    picture: str = ""  # the name of the picture that it is about

    @property
    def message(self) -> Message:
        in_doubt = Message("question-boards", "In doubt: {sources}.", sources=self.boards)
        return sentences(self.text, in_doubt if self.boards else None)

    @property
    def conclusion(self) -> Conclusion:
        return Conclusion.CHECK_GOAL if self.id in ("goal", "numbering") else Conclusion.INCONCLUSIVE

    @property
    def doubts_the_sample(self) -> bool:
        """Whether the boards that it covers may not be the game's deals as they were read."""
        return self.id in ("are-deals", "numbering", "shape")
