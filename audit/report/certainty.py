"""How sure the three things are that a conclusion rests on: the reading, the goal and the sample."""

from collections.abc import Iterator
from dataclasses import dataclass

from audit.analysis.bounds import trials_for
from audit.analysis.result import Audit
from audit.analysis.size_result import SizeResult
from audit.analysis.verdicts import Conclusion
from audit.goals.winning import GoalSource
from audit.messages import Message, Plural, clauses, joined, listed, percent, sentence, sentences
from audit.report.story import goal_line

_ALL_PASS_BY_LUCK = 20  # trials, beyond which the odds of a game with no check are not worth quoting
_ENOUGH = 0.05  # the bound under which a clean sample is not called small
_MOST_NAMED = 3
_GUESSED = Message("sure-question", "It rests on a guess, which the question above is about")
_NO_PICTURE = Message("proves-no-picture", "Until the finished picture is known, these trials give no rate.")


@dataclass(frozen=True)
class Certainty:
    about: Message
    sure: bool
    message: Message


def certainties(audit: Audit) -> list[Certainty]:
    return [
        Certainty(Message("about-reading", "Reading"), *_reading(audit)),
        Certainty(Message("about-goal", "Goal"), *_goal(audit)),
        Certainty(Message("about-sample", "Sample"), *_sample(audit)),
    ]


def move_rule(audit: Audit) -> Message | None:
    """Say how sure the rule of moves is. Images cannot show it; only playing the game can."""
    was_probed = any(each.code == "play-refused" for each in audit.readings.provenance)
    if was_probed or audit.has_another_rule or not audit.readings.where(lambda detail: detail.quads).any():
        return None
    return Message(
        "rule-assumed", "The move rule is assumed: a tile only ever slides into a blank that is next to it."
    )


def _reading(audit: Audit) -> tuple[bool, Message]:
    doubts = []
    if audit.doubtful:
        doubts.append(
            Message(
                "sure-some-read",
                "{sound:,} of {all:,} were read soundly, and the rest count neither way",
                sound=len(audit) - audit.doubtful,
                all=len(audit),
            )
        )
    if any(question.id in ("typed-once", "shape", "numbering") for question in audit.questions):
        doubts.append(_GUESSED)
    sound = Message("sure-all-read", "Every board was read soundly")
    # Boards that were left out cannot undo a fault that the others show.
    return not doubts or audit.conclusion is Conclusion.FAULTY, sentences(*(doubts or [sound]))


def _goal(audit: Audit) -> tuple[bool, Message]:
    if audit.unread_goals:
        return False, Message("sure-goal-unread", "It could not be read.")
    lines: dict[Message, list[object]] = {}
    for result in audit.sizes:
        for goals, _ in result.goal_sets[: _MOST_NAMED + 1]:
            lines.setdefault(goal_line(goals), []).append(result.size)
    if not lines:
        return False, Message("sure-no-goal", "No board was read, so no goal was used.")
    named = [joined(": ", listed(sizes), line) for line, sizes in lines.items()]
    if len(named) > _MOST_NAMED:
        named = [Message("sure-many-goals", "The trials have many different goals")]
    assumed = any(
        goals.source is GoalSource.ASSUMED for result in audit.sizes for goals, _ in result.goal_sets
    )
    failed = any(result.goals_that_all_fail for result in audit.sizes)
    doubt = Message("sure-all-fail", "Every board of a size fails it") if failed else None
    vacuous = any(result.none_could_fail and not result.goal_confirmed for result in audit.sizes)
    return not (assumed or failed or vacuous), sentences(clauses(*named), doubt)


def _sample(audit: Audit) -> tuple[bool, Message]:
    counted = sum(result.counted_trials for result in audit.sizes)
    if not counted or any(result.no_deal_seen for result in audit.sizes):
        return False, Message("sure-no-deal", "No fresh deal was seen.")
    deals = Plural("sure-deals", "{n:,} board counts as a deal", "{n:,} boards count as deals", n=counted)
    if audit.conclusion is Conclusion.FAULTY:
        return True, sentences(deals, Message("sure-one-is-enough", "One failure is enough to show a fault"))
    if any(question.id in ("are-deals", "passed-over") for question in audit.questions):
        return False, sentences(deals, _GUESSED)
    if any(question.picture for question in audit.questions):
        return False, sentences(deals, _NO_PICTURE)
    bounds = [
        (bound, result.size)
        for result in audit.sizes
        if (bound := result.upper_bound) and not result.counted_failures
    ]
    if not bounds:
        return all(demand.met for demand in audit.demands), sentences(deals)
    bound, size = max(bounds)
    open_share = Message(
        "sure-bound",
        "Up to {bound} of {size} deals could still be unsolvable",
        bound=percent(bound),
        size=size,
    )
    return bound < _ENOUGH and all(demand.met for demand in audit.demands), sentences(deals, open_share)


def what_it_proves(result: SizeResult) -> list[Message]:
    lines = list(_bound(result))
    if result.doubtful and result.worst_case_bound is not None:
        lines.append(
            Plural(
                "proves-at-worst",
                "At worst, with the {n:,} doubtful trial taken as unsolvable, the bound is {bound}.",
                "At worst, with the {n:,} doubtful trials taken as unsolvable, the bound is {bound}.",
                n=result.doubtful,
                bound=percent(result.worst_case_bound),
            )
        )
    return [*lines, *filter(None, [not_counted(result)])]


def not_counted(result: SizeResult) -> Message | None:
    judged = result.judged
    solved, copies, played = (
        int(mask.sum())
        for mask in (judged.solved, judged.copy & ~judged.solved, judged.played & ~judged.solved)
    )
    kinds = [
        Plural(
            "left-out-solved", "{n:,} board that started solved", "{n:,} boards that started solved", n=solved
        ),
        Plural(
            "left-out-copies",
            "{n:,} copy (the same file, a retry or a restored game)",
            "{n:,} copies (the same file, a retry or a restored game)",
            n=copies,
        ),
        Plural(
            "left-out-played", "{n:,} later position of a game", "{n:,} later positions of a game", n=played
        ),
    ]
    left_out = [kind for kind in kinds if kind.values["n"]]
    return Message("left-out", "Not counted: {kinds}.", kinds=left_out) if left_out else None


def _bound(result: SizeResult) -> Iterator[Message]:
    trials, failures, bound = result.counted_trials, result.counted_failures, result.upper_bound
    if result.has_another_rule:
        yield Message("proves-nothing-rule", "The game has another rule, so these trials prove nothing.")
    elif result.none_could_fail:
        yield Message(
            "proves-nothing-goals",
            "Every arrangement reaches one of the goals, so these trials give no bound.",
        )
    elif result.judged.guessed.any():
        yield _NO_PICTURE
    elif bound is None:
        yield Message("proves-nothing", "No deal of this size was seen, so nothing is proved.")
    elif failures:
        yield Plural(
            "proves-rate",
            "{failures:,} of {n:,} counted trial failed ({rate}). The true rate is at most {bound}, with "
            "95% confidence.",
            "{failures:,} of {n:,} counted trials failed ({rate}). The true rate is at most {bound}, with "
            "95% confidence.",
            n=trials,
            failures=failures,
            rate=percent(failures / trials),
            bound=percent(bound),
        )
    else:
        yield sentences(
            still_open(result),
            Message(
                "proves-not-never",
                "That bound is exact, one-sided and 95% sure. No number of trials proves 'never'.",
            ),
        )
        if trials <= _ALL_PASS_BY_LUCK:
            yield Message(
                "proves-luck",
                "A game with no parity check at all would do as well 1 time in {odds:,}.",
                odds=2**trials,
            )
        wanted = [
            Message(
                "proves-takes",
                "under {rate} takes {trials} trials",
                rate=percent(rate),
                trials=trials_for(rate),
            )
            for rate in (0.05, 0.01)
            if bound >= rate
        ]
        if wanted:
            yield sentence(clauses(*wanted))


def still_open(result: SizeResult) -> Message:
    return Plural(
        "proves-bound",
        "after {n:,} clean trial, up to {bound} of deals could still be unsolvable",
        "after {n:,} clean trials, up to {bound} of deals could still be unsolvable",
        n=result.counted_trials,
        bound=percent(result.upper_bound or 1),
    )
