"""A short bug report, in plain text, for the user to paste to the game's author."""

from collections.abc import Iterator, Sequence
from itertools import islice

from audit.analysis.result import Audit, Trial
from audit.analysis.verdicts import Conclusion, Verdict
from audit.messages import Message, Plural, joined, sentences, short, verbatim
from audit.readings.found import Observed
from audit.report.causes import PARITY_FIX
from audit.report.drawing import drawn
from audit.report.opposites import NO_MOVES_BETWEEN, Opposites, opposites
from audit.report.story import failure_counts
from audit.report.worked import Worked, worked_examples

_EXAMPLES = 3
_MOST_CELLS_DRAWN = 100

Line = Message | str


def bug_report(audit: Audit, examples: Sequence[Worked] | None = None) -> Message | None:
    """The text, or nothing when no board shows a fault of the game's."""
    if audit.conclusion is not Conclusion.FAULTY:
        return None
    blamed = [each for each in (worked_examples(audit) if examples is None else examples) if each.blamed]
    malformed = list(islice(audit.trials(Verdict.MALFORMED), _EXAMPLES))
    paragraphs = [*_unsolvable(audit, blamed[:_EXAMPLES], opposites(audit)[:1]), *_malformed(malformed)]
    return joined("\n\n", *(joined("\n", *lines) for lines in paragraphs)) if paragraphs else None


def _unsolvable(audit: Audit, examples: Sequence[Worked], pairs: Sequence[Opposites]) -> Iterator[list[Line]]:
    if not (examples or pairs):
        return
    yield [Message("bug-title", "Some new games cannot be solved")]
    for pair in pairs:
        yield [sentences(pair.message, NO_MOVES_BETWEEN)]
        yield from (list(_counted(trial)) for trial in pair.trials)
    yield from _failing(audit, examples) if examples else ()
    yield [sentences(Message("bug-half", "Half of all arrangements cannot reach a given goal."), PARITY_FIX)]


def _counted(trial: Trial) -> Iterator[Line]:
    yield verbatim(f"{trial.source} ({trial.result.size})")
    yield from (f"    {line}" for line in drawn(trial.result, ()))
    yield Message("bug-count", "Count: {working}", working=trial.working and trial.working.message)


def _failing(audit: Audit, examples: Sequence[Worked]) -> Iterator[list[Line]]:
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
    if seen := [each.message for each in audit.readings.observations if each.kind is Observed.DEAD_END]:
        yield [*seen]


def _example(worked: Worked) -> Iterator[Line]:
    trial, board = worked.trial, worked.board
    yield verbatim(f"{trial.source} ({board.size})")
    if board.size.cells <= _MOST_CELLS_DRAWN:
        yield from (f"    {line}" for line in drawn(board, trial.detail.as_shown))
        yield Message("bug-goal", "Goal: {goal}", goal=worked.text(worked.goal))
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
