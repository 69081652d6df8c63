"""The words that trials and audits end in."""

from enum import IntEnum, StrEnum


class Verdict(StrEnum):
    SOLVABLE = "solvable"
    UNSOLVABLE = "unsolvable"
    MISREAD = "misread"
    UNREADABLE = "unreadable"
    MALFORMED = "malformed"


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
    def exit_code(self) -> ExitCode:
        return ExitCode.__members__.get(self.name, ExitCode.NEEDS_A_PERSON)


class GoalSource(StrEnum):
    GIVEN = "given"
    DETECTED = "detected"
    ASSUMED = "assumed"
