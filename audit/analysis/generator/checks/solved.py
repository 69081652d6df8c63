"""Check whether too many boards start solved."""

from audit.analysis import chance
from audit.analysis.generator.case import Case
from audit.analysis.generator.finding import REPLACE_SHUFFLE, Finding, FindingKind, expected
from audit.messages import Message, Plural, sentences

_AFTER_SHUFFLE = Message(
    "rule-out-early", "Check first that each board was recorded after the shuffle, and go on only if it was."
)


def starts_solved(case: Case) -> Finding | None:
    sample = case.sample
    if sample.no_deal_seen:
        return _no_deal(len(case.boards), int(sample.solved.sum()))
    seen = len(case.dealt) - len(case.counted)
    mean = sum(case.dealt.expected(goal) for goal in case.goals)
    if chance.poisson_at_least(seen, mean) > chance.WORTH_A_NOTE:
        return None
    evidence = Message(
        "starts-solved-evidence",
        "{solved:,} of {deals} started solved, where chance gives {expected}.",
        solved=seen,
        deals=case.dealt.in_words,
        expected=expected(mean),
    )
    if chance.poisson_at_least(seen - chance.USER_MISTAKES, mean) <= chance.STARTS_SOLVED:
        message = Message("starts-solved", "Some games start solved.")
        return Finding(
            "starts-solved", FindingKind.BIAS, message, evidence, REPLACE_SHUFFLE, rule_out=_AFTER_SHUFFLE
        )
    message = Message(
        "solved-board",
        "A board is already solved, which fits a picture of the goal, or one taken before the shuffle. It is "
        "not held against the generator.",
    )
    fix = Message("fix-solved-board", "Record each board after the shuffle has ended.")
    return Finding("solved-board", FindingKind.NOTE, message, evidence, fix, needs_shuffle=False)


def _no_deal(boards: int, solved: int) -> Finding:
    if solved == boards:
        seen = Message("always-solved", "The boards always start solved.")
    else:
        seen = Message("mostly-solved", "Most boards start solved, or a move or two from it.")
    fits = Message(
        "cause-no-deal",
        "That fits boards recorded before the shuffle, a demo behind a menu, or a game that hardly shuffles.",
    )
    evidence = Plural(
        "no-deal-evidence",
        "{n:,} of {boards:,} boards is the goal itself.",
        "{n:,} of {boards:,} boards are the goal itself.",
        n=solved,
        boards=boards,
    )
    message = sentences(seen, fits)
    return Finding(
        "starts-solved", FindingKind.NOTE, message, evidence, REPLACE_SHUFFLE, rule_out=_AFTER_SHUFFLE
    )
