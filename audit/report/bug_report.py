"""A short bug report, in plain text, for the user to paste to the game's author."""

from collections.abc import Iterator, Sequence
from itertools import islice

from audit.analysis.generator.finding import THE_RULE, THE_SHUFFLE, Finding
from audit.analysis.result import Audit, Trial
from audit.analysis.verdicts import Conclusion, Verdict
from audit.messages import Message, Plural, joined, sentences, short, verbatim
from audit.puzzle.board import Size
from audit.readings.found import ObservationKind
from audit.report.causes import faults_of
from audit.report.drawing import drawn
from audit.report.opposites import NO_MOVES_BETWEEN, OppositeDeals, opposites
from audit.report.story import failure_counts
from audit.report.worked import WorkedExample, worked_examples

_EXAMPLES = 3
_MOST_SIZES = 12
_MOST_CELLS_DRAWN = 100
_NUMBERS_IN_REPORT = Message(
    "bug-numbers-drawn", "The audit's report shows both boards with these numbers drawn on their pieces."
)
_PIECE_NUMBERS = Message(
    "bug-piece-numbers",
    "The numbers stand for the picture's pieces. Each piece has the number that the goal has at its place in "
    "the finished picture, row by row from the top left, and 0 or _ is the blank.",
)

Line = Message | str


def bug_report(audit: Audit, examples: Sequence[WorkedExample] | None = None) -> Message | None:
    """The text, or nothing when no fault of the game's was shown."""
    paragraphs: list[list[Line]] = []
    if audit.conclusion is Conclusion.FAULTY:
        blamed = [each for each in (worked_examples(audit) if examples is None else examples) if each.blamed]
        paragraphs += _unsolvable(audit, blamed[:_EXAMPLES], opposites(audit)[:1])
        paragraphs += _malformed(list(islice(audit.trials(Verdict.MALFORMED), _EXAMPLES)))
    if faults := _proven_faults(audit):
        if not paragraphs:
            paragraphs.append([_title([finding for _, finding in faults])])
        paragraphs += _diagnosis(faults)
    return joined("\n\n", *(joined("\n", *lines) for lines in paragraphs)) if paragraphs else None


def _proven_faults(audit: Audit) -> list[tuple[Size, Finding]]:
    if audit.questions or audit.unread_goals:
        return []
    return [
        (result.size, finding)
        for result in audit.sizes[:_MOST_SIZES]
        for finding in faults_of(result)
        if finding is not result.impossible_tiles or result.exact  # or else they may be typos
    ]


def _title(findings: Sequence[Finding]) -> Message:
    if any(finding.needs_shuffle for finding in findings):
        return Message("bug-title-biased", "New games are not shuffled fairly")
    return Message("bug-title-illegal", "A tile can be moved against the rule")


def _diagnosis(faults: Sequence[tuple[Size, Finding]]) -> Iterator[list[Line]]:
    sizes: dict[Message, list[Size]] = {}
    for size, finding in faults:
        sizes.setdefault(sentences(finding.message, finding.evidence), []).append(size)
    yield [Message("bug-at-sizes", "At {sizes}: {seen}", sizes=at, seen=seen) for seen, at in sizes.items()]
    remedies = sentences(*dict.fromkeys(finding.remedy for _, finding in faults))
    yield [Message("bug-fix", "Fix: {remedies}", remedies=remedies)]
    if any(finding.needs_shuffle for _, finding in faults):
        code = Message("bug-code", "The audit's report has this shuffle in JavaScript and in Python.")
        yield [sentences(THE_SHUFFLE, THE_RULE, code)]


def _unsolvable(
    audit: Audit, examples: Sequence[WorkedExample], pairs: Sequence[OppositeDeals]
) -> Iterator[list[Line]]:
    if not (examples or pairs):
        return
    yield [Message("bug-title", "Some new games cannot be solved")]
    for pair in pairs:
        yield [sentences(pair.message, NO_MOVES_BETWEEN, _NUMBERS_IN_REPORT)]
        yield from (list(_counted(trial)) for trial in pair.trials)
    yield from _failing(audit, examples) if examples else ()


def _counted(trial: Trial) -> Iterator[Line]:
    yield verbatim(f"{trial.source} ({trial.result.size})")
    yield from (f"    {line}" for line in drawn(trial.result, ()))
    yield Message("bug-count", "Count: {working}", working=trial.working and trial.working.message)


def _failing(audit: Audit, examples: Sequence[WorkedExample]) -> Iterator[list[Line]]:
    lines: list[Line] = [
        Message(
            "bug-counts",
            "No moves lead from these start boards to the goal: {counts}.",
            counts=failure_counts(audit),
        )
    ]
    if any(each.swap is None for each in examples):
        lines.append(
            Message(
                "bug-assumed",
                "I assumed the goal. Boards came in both parity classes, so no single goal would suit them "
                "all.",
            )
        )
    yield lines
    yield from (list(_example(each)) for each in examples)
    if seen := [
        each.message for each in audit.readings.observations if each.kind is ObservationKind.DEAD_END
    ]:
        yield [*seen]


def _example(worked: WorkedExample) -> Iterator[Line]:
    trial, board = worked.trial, worked.board
    yield verbatim(f"{trial.source} ({board.size})")
    if board.size.cells <= _MOST_CELLS_DRAWN:
        yield from (f"    {line}" for line in drawn(board, trial.detail.as_shown))
        yield Message("bug-goal", "Goal: {goal}", goal=worked.text(worked.goal))
    if worked.is_picture:
        yield _PIECE_NUMBERS
    yield Message("bug-count", "Count: {working}", working=trial.reason)
    if worked.swap:
        yield worked.swap
    if worked.proof:
        if moves := worked.proof.moves:
            yield Plural(
                "bug-moves",
                "To see it, slide this tile: {tiles}",
                "To see it, slide these tiles ({n:,} moves): {tiles}",
                n=len(moves),
                tiles=" ".join(map(worked.label, moves)),
            )
        yield Message(
            "bug-dead-end",
            "That leaves {board}: the goal with its last two tiles exchanged, which no moves can mend.",
            board=worked.text(worked.proof.end),
        )


def _malformed(trials: Sequence[Trial]) -> Iterator[list[Line]]:
    if trials:
        yield [Message("bug-title-impossible", "Some new games show an impossible set of tiles")]
        yield [joined(": ", trial.source, short(trial.result), trial.reason) for trial in trials]
