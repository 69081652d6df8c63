"""The conclusion in a sentence or two, and what a reader must know of the goals before trusting it."""

from collections.abc import Iterator
from itertools import islice

from audit.analysis.other_rule import rules_seen
from audit.analysis.parts import differ_sharply
from audit.analysis.result import Audit
from audit.analysis.size_result import SizeResult
from audit.analysis.slips import any_of
from audit.analysis.verdicts import Conclusion, Verdict
from audit.goals.winning import Goals
from audit.messages import Message, Plural, clauses, listed, sentences
from audit.puzzle.goals import goal_title, goal_words
from audit.report.opposites import opposites
from audit.report.vocabulary import part_name


def headline(audit: Audit) -> Message:
    if audit.questions:
        more = Plural(
            "head-more-questions",
            "{n:,} more question is open.",
            "{n:,} more questions are open.",
            n=len(audit.questions) - 1,
        )
        return sentences(audit.questions[0].message, more if audit.questions[1:] else None)
    if audit.has_another_rule:
        no_verdict = Message("head-other-rule", "No verdict on the game.")
        return sentences(no_verdict, rules_seen(audit.readings.observations)[0].message)
    if audit.conclusion is Conclusion.FAULTY:
        return sentences(*_each_input(audit), *_faults(audit))
    if audit.conclusion is Conclusion.CONSISTENT:
        return sentences(*_clean(audit))
    causes = list(_gaps(audit)) or [Message("head-no-trial", "there is no trial")]
    so_far = _all_solvable(audit) if audit.counts[Verdict.SOLVABLE] and not audit.unread_goals else None
    return sentences(
        Message("head-no-verdict", "No verdict on the game yet: {cause}", cause=clauses(*causes)), so_far
    )


def _each_input(audit: Audit) -> Iterator[Message]:
    if differ_sharply(parts := [part for part in audit.parts if part.counted]):
        results = [
            Message(
                "head-input",
                "{failures:,} of {trials:,} fail in {name}",
                failures=part.failures,
                trials=part.counted,
                name=part_name(part),
            )
            for part in parts
        ]
        yield Message("head-inputs-differ", "The inputs differ: {results}", results=listed(results, most=4))


def failure_counts(audit: Audit) -> Message:
    """`3 of 10 at 3x3 and 4 of 10 at 4x4`, for the sizes whose failures are the game's doing."""
    return listed(rate(result) for result in audit.sizes if result.proven.any())


def rate(result: SizeResult) -> Message:
    return Message(
        "rate-at-size",
        "{failures:,} of {trials:,} at {size}",
        failures=result.counted_failures,
        trials=result.counted_trials,
        size=result.size,
    )


def _faults(audit: Audit) -> Iterator[Message]:
    faulty = [result for result in audit.sizes if result.proven.any()]
    yield from (pair.message for pair in opposites(audit)[:1])
    if faulty:
        yield Message(
            "head-unsolvable",
            "The game deals boards that cannot be solved ({counts})",
            counts=failure_counts(audit),
        )
        if not any((result.blamed & result.judged.known).any() for result in faulty):
            yield Message(
                "head-if-one-goal",
                "The goal is assumed, and a game with two winning patterns would look the same",
            )
        elif unsure := sum(result.failures_in_doubt for result in faulty):
            yield Plural(
                "head-some-in-doubt",
                "For {n:,} of them, the goal or the reading is in doubt",
                "For {n:,} of them, the goal or the reading is in doubt",
                n=unsure,
            )
    if failed := [result.size for result in faulty if result.goals_that_all_fail]:
        yield Message(
            "head-all-fail",
            "No board reaches the {sizes} goal in {places}, so the goal may be the mistake: check it first",
            sizes=failed,
            places=listed(
                dict.fromkeys(
                    place.source
                    for result in faulty
                    for goals in result.goals_that_all_fail
                    for _, place in goals.stated
                ),
                most=3,
            ),
        )
    if malformed := audit.counts[Verdict.MALFORMED]:
        yield Plural(
            "head-malformed",
            "The game showed an impossible set of tiles in {n:,} trial",
            "The game showed an impossible set of tiles in {n:,} trials",
            n=malformed,
        )
    if audit.strict and (biased := [result.size for result in audit.sizes if result.is_biased]):
        yield Message(
            "head-biased-strict",
            "The generator is biased at {sizes}, which --strict counts as a fault",
            sizes=biased,
        )
    if audit.strict and any(result.takes_illegal_moves for result in audit.sizes):
        yield Message(
            "head-illegal-strict", "The game accepted an illegal move, which --strict counts as a fault"
        )


def _clean(audit: Audit) -> Iterator[Message]:
    solvable = _all_solvable(audit)
    if all(result.none_could_fail for result in audit.sizes):
        yield Message(
            "head-none-could-fail",
            "{solvable}, but with these goals no board could have failed",
            solvable=solvable,
        )
    elif any(goals.guesses for result in audit.sizes for goals, _ in result.goal_sets):
        yield Message(
            "head-clean-inferred",
            "No fault found: {solvable} for the goal picture, whose blank is inferred",
            solvable=solvable,
        )
    elif any(result.rests_on_assumed_goal for result in audit.sizes):
        yield Message(
            "head-clean-assumed",
            "No fault found: {solvable} for the standard goal, which is assumed",
            solvable=solvable,
        )
    else:
        yield Message("head-clean", "No fault found: {solvable}", solvable=solvable)
    if not any(result.counted_trials for result in audit.sizes):
        yield Message("head-none-counts", "No board counts as a deal, so that shows nothing of the game")
    if biased := [result.size for result in audit.sizes if result.is_biased]:
        yield Message("head-biased", "The {sizes} deals are not shuffled fairly, though", sizes=biased)


def _gaps(audit: Audit) -> Iterator[Message]:
    if audit.unread_goals:
        places = listed(dict.fromkeys(goal.source for goal in audit.unread_goals), most=3)
        yield Message("head-goal-unread", "the goal in {places} could not be read", places=places)
        return
    if idle := [result.size for result in audit.sizes if result.no_deal_seen]:
        yield Message(
            "head-no-deal",
            "most {sizes} boards are solved or a move or two from it, so no deal was seen",
            sizes=idle,
        )
    if any(result.impossible_tiles for result in audit.sizes):
        yield Message("head-impossible", "more boards hold an impossible set of tiles than typos explain")
    elif audit.too_many_doubts:
        yield Plural(
            "head-doubtful",
            "{doubtful:,} of {n:,} trial could not be read soundly",
            "{doubtful:,} of {n:,} trials could not be read soundly",
            n=len(audit),
            doubtful=audit.doubtful,
        )
    if short := [demand.message for demand in audit.demands if not demand.met]:
        yield Message("head-too-few", "too few trials count ({demands})", demands=short)


def _all_solvable(audit: Audit) -> Message:
    """Say that all are solvable, with the count that the bound rests on if some boards are not deals."""
    if 0 < (deals := sum(result.counted_trials for result in audit.sizes)) < audit.counts[Verdict.SOLVABLE]:
        return Plural(
            "all-deals-solvable", "the one deal is solvable", "all {n:,} deals are solvable", n=deals
        )
    return Plural(
        "all-solvable",
        "the one board judged is solvable",
        "all {n:,} boards judged are solvable",
        n=audit.counts[Verdict.SOLVABLE],
    )


def goal_warnings(audit: Audit) -> Iterator[Message]:
    for result in audit.sizes if not (audit.unread_goals or audit.has_another_rule) else ():
        size = result.size
        if result.none_could_fail:
            yield Message(
                "goals-cover-both",
                "The {size} goals cover both parity classes, so no board could have failed.",
                size=size,
            )
        is_assumed = any(not (goals.known or goals.guesses) for goals, _ in result.goal_sets)
        if result.unsure.any() or not (is_assumed or result.goals_that_all_fail):
            continue
        hints = result.suggestions
        if result.goals_that_all_fail and not is_assumed and hints.other_goals:
            flags = listed(
                (f"--goal {_goal_argument(name, result, audit)}" for name in hints.other_goals), "or"
            )
            yield Message("other-goal-passes", "With {flags}, every board passes.", flags=flags)
        failures = islice(audit.trials(Verdict.UNSOLVABLE), 20)
        if (
            hints.slips
            and (result.all_fail or not is_assumed)
            and any(trial.is_typed_once for trial in failures)
        ):
            yield Message(
                "slip-explains-failures",
                "A slip would explain the {size} failures too: {slips}.",
                size=size,
                slips=any_of(hints.slips),
            )
        for position, name in hints.lookalikes if is_assumed else ():
            yield Message(
                "looks-like-a-goal",
                "{source} looks like the {name} goal. Is it the game's goal? "
                "If so, leave it out of the trials and add {flag}.",
                source=audit.readings.sources[position],
                name=goal_title(name),
                flag=f"--goal {_goal_argument(name, result, audit)}",
            )


def _goal_argument(name: str, result: SizeResult, audit: Audit) -> str:
    return name if len(audit.sizes) == 1 else f"{result.size}={name}"


def goal_line(goals: Goals) -> Message:
    source = goals.source.message
    if goals.confirmed:
        source = Message("goal-source-won", "{source}, and confirmed by a win", source=source)
    named = listed(map(goal_words, goals.boards), "or")
    if goals.picture:
        named = Message("picture-named", "picture {name}", name=goals.picture)
    return Message("goal-line", "{goals} ({source})", goals=named, source=source)
