"""The audit in sentences. The terminal, the page and the HTML report all tell it from here."""

from collections.abc import Iterator
from itertools import islice

from audit.analysis.bounds import trials_for
from audit.analysis.goals import Goals
from audit.analysis.result import Audit, Trial
from audit.analysis.size_result import SizeResult
from audit.analysis.verdicts import Conclusion, Verdict
from audit.phrases import count, listed, percent, sentence
from audit.puzzle.goals import goal_label

_FEW_UNSOLVABLES = 5  # more than this are not all slips of the hand
_ALL_PASS_BY_LUCK = 20  # trials, beyond which the odds of a game with no check are not worth quoting


def headline(audit: Audit) -> str:
    counts = audit.counts
    judged = counts[Verdict.SOLVABLE] + counts[Verdict.UNSOLVABLE]
    match audit.conclusion:
        case Conclusion.FAULTY:
            return " ".join(_faults(audit))
        case Conclusion.CHECK_GOAL:
            if asked := [result for result in audit.sizes if result.numbered_from_zero.any()]:
                flags = listed((f"--blank {result.size.cells - 1}" for result in asked), "or")
                return (
                    "No verdict on the game yet: some boards fail if 0 is the blank, and all pass if the "
                    f"highest number is. If the tiles are numbered from 0, add {flags}; if not, add --blank 0."
                )
            if failing := [result for result in audit.sizes if result.failures_in_doubt]:
                boards = listed(_boards(result.failures_in_doubt, result) for result in failing)
                return f"No verdict on the game yet: the goal is only assumed, and {boards} would fail it."
            return (
                f"No verdict on the game yet: {_all_solvable(judged)} for an assumed goal, "
                "and this audit demands a known one."
            )
        case Conclusion.INCONCLUSIVE:
            causes = [
                f"most {result.size} boards are solved or a move or two from it, so no deal was seen"
                for result in audit.sizes
                if result.no_deal_seen
            ]
            if any(result.impossible_tiles for result in audit.sizes):
                causes.append("too many boards hold an impossible set of tiles for typos")
            if audit.too_many_doubts:
                causes.append(
                    f"{_doubtful(audit):,} of {count(len(audit), 'trial')} could not be read soundly"
                )
            if short := [str(demand) for demand in audit.demands if not demand.met]:
                causes.append(f"too few trials count ({listed(short)})")
            so_far = f" {sentence(_all_solvable(judged))}" if judged else ""
            return f"No verdict on the game yet: {listed(causes) or 'there is no trial'}.{so_far}"
    if all(result.none_could_fail for result in audit.sizes):
        return sentence(f"{_all_solvable(judged)}, but with these goals no board could have failed")
    assumed = any(result.rests_on_assumed_goal for result in audit.sizes)
    return sentence(
        f"no fault found: {_all_solvable(judged)}{' for the standard goal, which is assumed' * assumed}"
    )


def _boards(number: int, result: SizeResult) -> str:
    if number < result.counted_trials:
        return f"{number:,} of the {result.size} boards"
    return f"the one {result.size} board" if number == 1 else f"all {number:,} {result.size} boards"


def _all_solvable(number: int) -> str:
    return "the one board judged is solvable" if number == 1 else f"all {number:,} boards judged are solvable"


def _doubtful(audit: Audit) -> int:
    return audit.counts[Verdict.MISREAD] + audit.counts[Verdict.UNREADABLE]


def failure_counts(audit: Audit) -> str:
    """`3 of 10 at 3x3 and 4 of 10 at 4x4`, for the sizes whose failures are the game's doing."""
    return listed(
        f"{result.counted_failures:,} of {result.counted_trials:,} at {result.size}"
        for result in audit.sizes
        if result.shows_a_fault
    )


def _faults(audit: Audit) -> Iterator[str]:
    faulty = [result for result in audit.sizes if result.shows_a_fault]
    if faulty:
        unless = (
            ""
            if any((result.blamed & result.judged.known).any() for result in faulty)
            else ", unless it has two winning patterns"
        )
        copied = ", if they were copied rightly" if typed_once(audit) else ""
        yield f"The game deals boards that cannot be solved ({failure_counts(audit)}){copied}{unless}."
    if failed := [result.size for result in faulty if result.goals_that_all_fail]:
        yield f"Every {listed(failed)} board fails its goal, so the goal may be the mistake: check it first."
    if malformed := audit.counts[Verdict.MALFORMED]:
        yield f"The game showed an impossible set of tiles in {count(malformed, 'trial')}."
    if audit.strict and (biased := [result.size for result in audit.sizes if result.is_biased]):
        yield f"The generator is biased at {listed(biased)}, which --strict counts as a fault."


def typed_once(audit: Audit) -> list[Trial]:
    """The unsolvables that need a second look: a few, none of them from an image or typed twice."""
    unsolvable = list(islice(audit.trials(Verdict.UNSOLVABLE), _FEW_UNSOLVABLES + 1))
    once = [trial for trial in unsolvable if is_typed_once(trial)]
    return once if len(once) == len(unsolvable) <= _FEW_UNSOLVABLES else []


def is_typed_once(trial: Trial) -> bool:
    return trial.detail.read_by == "typed" and not trial.detail.confirmed


def next_steps(audit: Audit) -> list[str]:
    steps = []
    if once := typed_once(audit):
        steps.append(
            f"Look again at {listed(trial.source for trial in once)}: typed only once, a board can hide two "
            "exchanged tiles, and that alone makes it unsolvable."
        )
    assumed = [result for result in audit.sizes if result.rests_on_assumed_goal]
    if assumed:
        steps.append(
            f"Confirm the {listed(result.size for result in assumed)} goal: "
            "add a screenshot of the solved game "
            "named goal.png, or state it with --goal, as in --goal standard."
        )
    if any(result.judged.played.any() for result in audit.sizes):
        steps.append(
            "Some boards are positions of one game, and count as one trial. To check its moves, use `slide-audit trace`."
        )
    if audit.counts[Verdict.MALFORMED] or any(result.shows_a_fault for result in audit.sizes):
        steps.append(f"{'Then send' if steps else 'Send'} the bug report to the game's author.")
    elif audit.conclusion is Conclusion.FAULTY:
        steps.append("Send the findings on the generator to the game's author.")
    if doubtful := _doubtful(audit):
        steps.append(
            f"Settle the {count(doubtful, 'trial')} that could not be read soundly; until then, "
            f"{'it counts' if doubtful == 1 else 'they count'} neither for nor against the game."
        )
    short = [
        f"{demand.need - demand.have:,} more ({demand.label})" for demand in audit.demands if not demand.met
    ]
    if short and audit.conclusion is not Conclusion.FAULTY:
        steps.append(f"Record new games: {listed(short)}.")
    if not steps:
        sure = all((result.upper_bound or 1) < 0.01 for result in audit.sizes)
        more = (
            "For more certainty, record more new games: "
            f"{trials_for(0.01)} of each size bring the bound under 1%."
        )
        steps.append(
            "See the findings on the generator."
            if any(result.is_biased for result in audit.sizes)
            else "Nothing to fix."
            if sure
            else more
        )
    return steps


def goal_warnings(audit: Audit) -> Iterator[str]:
    """What a reader must know of the goals before trusting any verdict."""
    for result in audit.sizes:
        if result.none_could_fail:
            yield f"The {result.size} goals cover both parity classes, so no board could have failed."
        if not result.rests_on_assumed_goal:
            continue
        hints = result.suggestions
        flags = listed((f"--goal {_flag(name, result, audit)}" for name in hints.other_goals), "or")
        change = "every board passes" if result.all_fail else "every verdict is reversed"
        other = f"With {flags}, {change}." if flags else "No other named goal would change a verdict."
        yield f"The {result.size} goal is assumed to be the standard one. {other}"
        if (
            result.all_fail
            and hints.slips
            and any(map(is_typed_once, islice(audit.trials(Verdict.UNSOLVABLE), 20)))
        ):
            yield f"A slip would explain the {result.size} failures too: {', or '.join(map(str, hints.slips))}."
        for position, name in hints.lookalikes:
            yield (
                f"{audit.readings.sources[position]} looks like the {name} goal. Is it the game's goal? "
                f"If so, leave it out of the trials and add --goal {_flag(name, result, audit)}."
            )


def _flag(name: str, result: SizeResult, audit: Audit) -> str:
    return name if len(audit.sizes) == 1 else f"{result.size}={name}"


def goal_line(goals: Goals) -> str:
    return f"{listed(map(goal_label, goals.boards), 'or')} ({goals.source})"


def what_it_proves(result: SizeResult) -> list[str]:
    trials, failures, bound = result.counted_trials, result.counted_failures, result.upper_bound
    lines = []
    if result.none_could_fail:
        lines.append(
            "Every arrangement reaches one of the goals, so these trials prove nothing, and give no bound."
        )
    elif bound is None:
        lines.append("No trial of this size counts, so nothing is proved.")
    elif failures:
        lines.append(
            f"{failures:,} of {count(trials, 'counted trial')} failed ({percent(failures / trials)}). "
            f"The true rate is at most {percent(bound)}, with 95% confidence."
        )
    else:
        lines.append(
            f"After {count(trials, 'clean trial')}, "
            f"up to {percent(bound)} of deals could still be unsolvable "
            "(exact, one-sided, 95%). No number of trials proves 'never'."
        )
        if trials <= _ALL_PASS_BY_LUCK:
            lines.append(
                "A game with no parity check at all would pass "
                f"{'it' if trials == 1 else 'them'} 1 time in {2**trials:,}."
            )
        if wanted := [rate for rate in (0.05, 0.01) if bound >= rate]:
            lines.append(
                sentence(listed(f"under {percent(rate)} takes {trials_for(rate)} trials" for rate in wanted))
            )
    if result.doubtful and result.worst_case_bound is not None:
        lines.append(
            f"At worst, with the {count(result.doubtful, 'doubtful trial')} taken as unsolvable, "
            f"the bound is {percent(result.worst_case_bound)}."
        )
    left_out = []
    if solved := int(result.judged.solved.sum()):
        left_out.append(f"{count(solved, 'board')} that started solved")
    if repeated := int((result.judged.copy & ~result.judged.solved).sum()):
        left_out.append(
            f"{count(repeated, 'repeat')} beyond chance (a copied file, a retry or a restored game)"
        )
    return [*lines, f"Not counted: {listed(left_out)}."] if left_out else lines
