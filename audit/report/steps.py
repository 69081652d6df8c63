"""What to do next. On a failure: doubt the reading, then the goal, and only then the game."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from audit.analysis.bounds import trials_for
from audit.analysis.result import Audit
from audit.analysis.verdicts import Conclusion, Verdict
from audit.goals.unread import what_to_do
from audit.messages import Message, Plural, joined, listed
from audit.puzzle.goals import goal_label
from audit.readings.found import ObservationKind
from audit.report.settling import goal_on_the_page, on_the_page, seen_positions
from audit.report.step import NextStep, without_options

_MOST_QUESTIONS = 4  # the rest are in summary.json, and come up as these are answered
_MOST_LOOKED_AT = 3  # failures that are typed once; nobody slips much more often
_TRACE_TAKES = ("--goal", "--size", "--blank", "--crop", "--corners", "--goal-on-load")
_SURE = 0.01  # the bound under which more trials are not asked for


def next_steps(audit: Audit) -> list[NextStep]:
    if audit.unread_goals:
        goal = audit.unread_goals[0]
        by_eye = Message("step-mark-goal", "Or mark the goal's corners, or type it, on the local page.")
        return [
            NextStep(what_to_do(goal)),
            *(goal_on_the_page(audit, by_eye, goal) if goal.detail.image else ()),
        ]
    if audit.has_another_rule:
        by_its_rule = Message(
            "step-other-rule",
            "Judge the game by its own rule. A verdict on a board here is for sliding alone.",
        )
        return [NextStep(by_its_rule)]
    if audit.questions:
        return [*_answers(audit), *_fill_sample(audit)]
    steps = [*_check_reading(audit), *_check_goal(audit), *_tell_author(audit), *_fill_sample(audit)]
    if not any(step.message.code != "step-trace" for step in steps):
        steps.append(_when_clean(audit))
    return steps


def _answers(audit: Audit) -> Iterator[NextStep]:
    for number, question in enumerate(audit.questions[:_MOST_QUESTIONS]):
        if number:  # the first is the headline
            yield NextStep(question.message)
        for answer in question.answers:
            step = _again(audit, joined("", answer.message, Message("step-colon", ":")), *answer.arguments)
            yield replace(step, instead=Message("step-flags-in-summary", "Its flags are in summary.json."))
        if question.advice and question.picture:
            yield from on_the_page(audit, question.advice, question.covers)
        elif question.advice:
            yield NextStep(question.advice)


def _check_reading(audit: Audit) -> Iterator[NextStep]:
    failures = [*islice(audit.trials(Verdict.UNSOLVABLE), _MOST_LOOKED_AT + 1)]
    if 0 < len(failures) <= _MOST_LOOKED_AT and all(trial.is_typed_once for trial in failures):
        yield NextStep(
            Message(
                "step-look-again",
                "Look again at {sources}: typed only once, a board can hide two exchanged tiles, "
                "and that alone makes it unsolvable.",
                sources=[trial.source for trial in failures],
            )
        )
    if audit.doubtful and any(result.impossible_tiles and not result.exact for result in audit.sizes):
        exact = Message(
            "step-exact", "If a program printed these boards, the game is at fault: add --exact to say so."
        )
        yield _again(audit, exact, "--exact")


def _check_goal(audit: Audit) -> Iterator[NextStep]:
    if any(result.goals_that_all_fail and result.shows_a_fault for result in audit.sizes):
        yield NextStep(
            Message(
                "step-check-goal", "Solve one game, and compare the board that wins with the goal used here."
            )
        )
    if any(result.none_could_fail and not result.goal_confirmed for result in audit.sizes):
        yield NextStep(
            Message("step-both-goals", "Make sure that the game declares a win at each of its goals.")
        )
    guessed = [at for result in audit.sizes for at in result.judged.positions[result.judged.guessed].tolist()]
    if guessed:
        which = Message(
            "step-assemble", "To learn which deals fail, make the picture whole on the local page."
        )
        yield from on_the_page(audit, which, guessed)
    assumed = [result for result in audit.sizes if result.judged.assume_standard.any()]
    if not assumed:
        return
    confirm = Message(
        "step-confirm-goal",
        "Confirm the {sizes} goal: put a screenshot of the solved game beside the boards, named "
        "goal.png, or state the one that you saw with --goal.",
        sizes=[result.size for result in assumed],
    )
    # A flag would rule every input, and contradict the goals that some of them state.
    if any(result.judged.known.any() or result.goals.guesses for result in assumed):
        yield NextStep(confirm)
    else:
        names = (
            [f"{result.size}=standard" for result in assumed]
            if len(assumed) < len(audit.sizes)
            else ["standard"]
        )
        yield _again(audit, confirm, *(word for name in names for word in ("--goal", name)))
    played = any(seen.kind is ObservationKind.NO_WIN for seen in audit.readings.observations)
    if audit.readings.invocation.captured and not played:
        yield NextStep(
            Message(
                "step-play",
                "Or run `slide-audit capture` without --no-play, and it wins a game to learn its goal.",
            )
        )


def _tell_author(audit: Audit) -> Iterator[NextStep]:
    blamed = [result for result in audit.sizes if result.shows_a_fault]
    if proven := [result for result in blamed if result.proven.any()]:
        trial = audit.trial(int(proven[0].judged.positions[proven[0].proven][0]))
        goal = goal_label(trial.goal) if trial.goal else "standard"
        send = Message(
            "step-send-proof", "Send the bug report to the game's author. To see one proof for yourself:"
        )
        step = NextStep(send, ("check", trial.result, "--goal", goal, "--solve"))
        if step.command:
            yield step
            return
    if blamed or audit.counts[Verdict.MALFORMED]:
        yield NextStep(Message("step-send", "Send the bug report to the game's author."))
    elif any(
        not result.failures_in_doubt and (result.is_biased or result.takes_illegal_moves)
        for result in audit.sizes
    ):
        send = Message(
            "step-send-findings",
            "Send the bug report to the game's author. With --strict, its findings fail the audit.",
        )
        yield NextStep(send) if audit.strict else _again(audit, send, "--strict")


def _fill_sample(audit: Audit) -> Iterator[NextStep]:
    if audit.doubtful:
        settle = Plural(
            "step-settle",
            "Settle the {n:,} trial that could not be read soundly; until then, it counts neither for nor "
            "against the game.",
            "Settle the {n:,} trials that could not be read soundly; until then, they count neither for "
            "nor against the game.",
            n=audit.doubtful,
        )
        yield from on_the_page(audit, settle, seen_positions(audit, Verdict.MISREAD, Verdict.UNREADABLE))
    if any(result.no_deal_seen for result in audit.sizes):
        yield NextStep(Message("step-deal", "Start a new game, let its shuffle end, and record that board."))
    if any(result.judged.played.any() for result in audit.sizes):
        follow = Message(
            "step-trace",
            "The positions of one game count as one trial. To check its moves, use `slide-audit trace`.",
        )
        invocation = audit.readings.invocation
        flags = without_options(invocation.flags, lambda name, _: name not in _TRACE_TAKES)
        yield NextStep(follow, ("trace", *invocation.inputs, *flags) if invocation.inputs else ())
    short = [
        Message(
            "more-trials", "{number:,} more ({demand})", number=demand.need - demand.have, demand=demand.label
        )
        for demand in audit.demands
        if not demand.met
    ]
    if short and audit.conclusion is not Conclusion.FAULTY:
        yield NextStep(Message("step-record", "Record new games: {more}.", more=listed(short)))


def _when_clean(audit: Audit) -> NextStep:
    if all(result.none_could_fail or (result.upper_bound or 1) < _SURE for result in audit.sizes):
        if any(result.findings for result in audit.sizes):
            return NextStep(
                Message("step-notes", "No board fails. The notes on the generator say what else was seen.")
            )
        return NextStep(Message("step-nothing", "Nothing to fix."))
    more = Message(
        "step-more",
        "For more certainty, record more new games: {trials} of each size bring the bound under 1%.",
        trials=trials_for(_SURE),
    )
    return NextStep(more) if audit.protocol.name else _again(audit, more, "--protocol", "release-gate")


def _again(audit: Audit, message: Message, *flags: object) -> NextStep:
    """The same audit with more flags. Where its inputs cannot be named, the step shows only the flags."""
    invocation = audit.readings.invocation
    return NextStep(
        message, ("run", *invocation.inputs, *invocation.flags, *flags) if invocation.inputs else (), flags
    )
