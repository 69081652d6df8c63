"""Describe repeated boards. `sample` has already decided whether a person or the generator made them."""

from audit.analysis.generator.case import Case
from audit.analysis.generator.finding import NEW_GAMES, Finding, FindingKind, expected
from audit.messages import Message, Plural

_SEED_ONCE = Message(
    "fix-repeats", "Seed the random numbers once, from the system, and shuffle for each game."
)


def repeats(case: Case) -> Finding | None:
    if not (counts := case.excess_repeats) or case.sample.no_deal_seen:
        return None
    evidence = Plural(
        "repeats-evidence",
        "{boards:,} boards hold {n:,} different one: {repeats:,} repeats, where chance gives {expected}.",
        "{boards:,} boards hold {n:,} different ones: {repeats:,} repeats, where chance gives {expected}.",
        n=counts.different,
        boards=counts.boards,
        repeats=counts.seconds,
        expected=expected(counts.expected_seconds),
    )
    message = Message("repeats", "The same boards come again and again.")
    return Finding(
        "repeats", FindingKind.BIAS, message, evidence, _SEED_ONCE, ("copies", "solved-board"), NEW_GAMES
    )


def copies(case: Case) -> Finding | None:
    if not case.sample.copy.any() or case.sample.no_deal_seen:
        return None
    message = Message(
        "copies",
        "Some boards come again, which fits a copied file, a retry or a restored game. Each counts once.",
    )
    evidence = Plural(
        "copies-evidence",
        "{n:,} of {boards:,} boards is left out as a copy.",
        "{n:,} of {boards:,} boards are left out as copies.",
        n=int(case.sample.copy.sum()),
        boards=len(case.boards),
    )
    return Finding("copies", FindingKind.NOTE, message, evidence, _SEED_ONCE, rule_out=NEW_GAMES)
