"""A short bug report, in plain text, for the user to paste to the game's author."""

from collections.abc import Iterator
from itertools import islice

from audit.analysis.proof import prove
from audit.analysis.result import Audit, Trial
from audit.analysis.verdicts import Verdict
from audit.phrases import count
from audit.puzzle.board import Board
from audit.puzzle.repair import repair
from audit.report.drawing import drawn
from audit.report.story import failure_counts

_EXAMPLES = 3
_MOST_CELLS_DRAWN = 100


def bug_report(audit: Audit) -> str:
    """The text, or nothing when no board shows a fault of the game's."""
    blamed = [
        result.judged.positions[result.blamed & result.judged.counted][:_EXAMPLES] for result in audit.sizes
    ]
    examples = [audit.trial(int(at)) for at in sorted(at for each in blamed for at in each)[:_EXAMPLES]]
    malformed = list(islice(audit.trials(Verdict.MALFORMED), _EXAMPLES))
    lines = []
    if examples:
        lines += ["Some new games cannot be solved", ""]
        lines += [f"No moves lead from these start boards to the goal: {failure_counts(audit)}."]
        if any(trial.goals and not trial.goals.known for trial in examples):
            lines += [
                "I assumed the goal. Boards came in both parity classes, "
                "so no single goal would suit them all."
            ]
        lines += [line for trial in examples for line in _example(trial)]
        lines += [
            "",
            "Half of all arrangements cannot reach a given goal. "
            "To fix it: after shuffling, test the parity, "
            "and exchange any two tiles (not the blank) if the test fails.",
        ]
    if malformed:
        lines += [""] * bool(lines) + ["Some new games show an impossible set of tiles", ""]
        lines += [f"{trial.source}: {str(trial.result)[:400]}: {trial.reason}" for trial in malformed]
    return "\n".join(lines)


def _example(trial: Trial) -> Iterator[str]:
    board, goal = trial.result, trial.goal
    assert isinstance(board, Board) and goal and trial.goals
    yield from ("", f"{trial.source} ({board.size})")
    small = board.size.cells <= _MOST_CELLS_DRAWN
    if small:
        yield from (f"    {line}" for line in drawn(board))
        yield f"Goal: {goal}"
    yield f"Count: {trial.reason}"
    if trial.goals.known:
        yield "It would be solvable with tiles {} and {} exchanged.".format(*repair(board, goal))
    if small:
        proof = prove(board, goal, quick=True)
        if proof.moves:
            yield (
                f"To see it, slide these tiles ({count(len(proof.moves), 'move')}): "
                f"{' '.join(map(str, proof.moves))}"
            )
        yield f"That leaves {proof.end}: the goal with its last two tiles exchanged, which no moves can mend."
