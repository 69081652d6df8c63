"""The likeliest cause of what an audit found, with its fix, for the top of the report."""

from dataclasses import dataclass

from audit.analysis.generator.finding import CORRECT_OR_ADD_CHECK, Finding, FindingKind
from audit.analysis.result import Audit
from audit.analysis.size_result import SizeResult
from audit.messages import Message, sentences
from audit.puzzle.board import Size

_UNKNOWN = Message(
    "cause-unknown",
    "The unsolvable deals fit a shuffle with no parity check, or a wrong one. More deals would show which.",
)
_MOST_SHOWN = 3


@dataclass(frozen=True)
class LikelyCause:
    sizes: list[Size]
    message: Message


@dataclass(frozen=True)
class LikelyCauses:
    seen: list[LikelyCause]
    advice: Message
    need_shuffle: bool


def likely_causes(audit: Audit) -> LikelyCauses:
    """The first fault of each size. Sizes that share one are named together."""
    alike: dict[Message, list[tuple[Size, Finding]]] = {}
    for result in sorted(
        audit.sizes if not audit.unread_goals else (),
        key=lambda result: (not result.shows_a_fault, not result.findings),
    ):
        for finding in faults_of(result)[:1]:
            alike.setdefault(finding.message, []).append((result.size, finding))
    shown = list(alike.items())[:_MOST_SHOWN]
    findings = [found[0][1] for _, found in shown]
    advice = [*(each.rule_out for each in findings), *(each.remedy for each in findings)]
    return LikelyCauses(
        [LikelyCause([size for size, _ in found], message) for message, found in shown],
        sentences(*dict.fromkeys(advice)),
        any(each.needs_shuffle for each in findings),
    )


def faults_of(result: SizeResult) -> list[Finding]:
    """What the game does wrong at this size. Causes of failures come before biases."""
    findings = [finding for finding in result.findings if finding.kind is not FindingKind.NOTE]
    if not result.shows_a_fault:
        # Failures that may be the goal's doing are not given a cause in the game.
        return [] if result.failures_in_doubt else findings
    if any(
        finding.kind is FindingKind.CAUSE and finding is not result.impossible_tiles for finding in findings
    ):
        return findings
    return [Finding("unknown", FindingKind.CAUSE, _UNKNOWN, sentences(), CORRECT_OR_ADD_CHECK), *findings]


def generator_summary(result: SizeResult) -> Message:
    if result.has_another_rule:
        return Message(
            "generator-other-rule", "The generator is not studied, since the parity rule does not apply here."
        )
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
