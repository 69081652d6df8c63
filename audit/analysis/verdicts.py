"""The verdicts of trials, the conclusions of audits, and their exit codes."""

from enum import IntEnum, StrEnum

from audit.messages import Message


class Verdict(StrEnum):
    SOLVABLE = "solvable"
    UNSOLVABLE = "unsolvable"
    MISREAD = "misread"
    UNREADABLE = "unreadable"
    MALFORMED = "malformed"

    @property
    def message(self) -> Message:
        return _NAMES[self]


class ExitCode(IntEnum):
    CONSISTENT = 0
    FAULTY = 1
    COULD_NOT_RUN = 2
    NEEDS_A_PERSON = 3


class Conclusion(StrEnum):
    FAULTY = "faulty"
    CHECK_GOAL = "check-goal"
    INCONCLUSIVE = "inconclusive"
    CONSISTENT = "consistent"

    @property
    def message(self) -> Message:
        return _NAMES[self]

    @property
    def exit_code(self) -> ExitCode:
        return ExitCode.__members__.get(self.name, ExitCode.NEEDS_A_PERSON)


_NAMES: dict[StrEnum, Message] = {
    Verdict.SOLVABLE: Message("verdict-word-solvable", "solvable"),
    Verdict.UNSOLVABLE: Message("verdict-word-unsolvable", "unsolvable"),
    Verdict.MISREAD: Message("verdict-word-misread", "misread"),
    Verdict.UNREADABLE: Message("verdict-word-unreadable", "unreadable"),
    Verdict.MALFORMED: Message("verdict-word-malformed", "malformed"),
    Conclusion.FAULTY: Message("conclusion-word-faulty", "faulty"),
    Conclusion.CHECK_GOAL: Message("conclusion-word-check-goal", "check-goal"),
    Conclusion.INCONCLUSIVE: Message("conclusion-word-inconclusive", "inconclusive"),
    Conclusion.CONSISTENT: Message("conclusion-word-consistent", "consistent"),
}
