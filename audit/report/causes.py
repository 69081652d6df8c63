"""The likeliest cause of what an audit found, with its fix, for the top of the report."""

from dataclasses import dataclass

from audit.analysis.generator.finding import Kind
from audit.analysis.result import Audit
from audit.analysis.size_result import SizeResult
from audit.messages import Message, sentences
from audit.puzzle.board import Size

PARITY_FIX = Message(
    "fix-parity",
    "After shuffling, test the parity, and exchange any two tiles (not the blank) if the test fails.",
)
_UNKNOWN = Message(
    "cause-unknown", "That fits a shuffle with no parity check, or a wrong one. More deals would show which."
)
_MOST_SHOWN = 3


@dataclass(frozen=True)
class Cause:
    sizes: list[Size]
    message: Message
    fix: Message | None  # none where that of a cause above serves


def likely_causes(audit: Audit) -> list[Cause]:
    sizes: dict[tuple[Message, Message], list[Size]] = {}
    for result in sorted(
        audit.sizes if not audit.unread_goals else (),
        key=lambda result: (not result.shows_a_fault, not result.findings),
    ):
        if cause := _of_size(result):
            sizes.setdefault(cause, []).append(result.size)
    causes: list[Cause] = []
    for (message, fix), alike in list(sizes.items())[:_MOST_SHOWN]:
        said = fix in [cause.fix for cause in causes] or (fix == PARITY_FIX and bool(causes))
        causes.append(Cause(alike, message, None if said else fix))
    return causes


def _of_size(result: SizeResult) -> tuple[Message, Message] | None:
    findings = [finding for finding in result.findings if finding.kind is not Kind.NOTE]
    if result.shows_a_fault:
        findings = [finding for finding in findings if finding.kind is Kind.CAUSE]
        return (findings[0].message, findings[0].fix) if findings else (_UNKNOWN, PARITY_FIX)
    # Failures that may be the goal's doing are not given a cause in the game.
    findings = findings if not result.failures_in_doubt else []
    return (findings[0].message, findings[0].fix) if findings else None


def generator_summary(result: SizeResult) -> Message:
    if result.generator is None and result.judged.guessed.any():
        return Message("generator-no-picture", "The generator is studied once the finished picture is known.")
    if result.generator is None:
        return Message("generator-not-studied", "No board of this size was read soundly enough to study.")
    if len(result.judged.pools) == 1:
        return result.generator.summary
    one_goal = Message(
        "generator-one-goal", "These boards have different goals, and this is of those with one goal."
    )
    return sentences(one_goal, result.generator.summary)
