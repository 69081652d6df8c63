"""Boards that start solved."""

from audit.analysis import chance
from audit.analysis.generator.case import Case
from audit.analysis.generator.finding import Finding, Kind, expected
from audit.messages import Message, Plural, sentences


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
        fix = Message(
            "fix-starts-solved",
            "Check that each board was recorded after the shuffle. If it was, make the game shuffle "
            "thoroughly, and deal again whenever the result is the goal.",
        )
        message = Message("starts-solved", "Some games start solved.")
        return Finding("starts-solved", Kind.BIAS, message, evidence, fix)
    message = Message(
        "solved-board",
        "A board is already solved, which fits a picture of the goal, or one taken before the shuffle. It is "
        "not held against the generator.",
    )
    fix = Message("fix-solved-board", "Record each board after the shuffle has ended.")
    return Finding("solved-board", Kind.NOTE, message, evidence, fix)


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
    fix = Message(
        "fix-no-deal",
        "Start a game, let its shuffle end, and record that board. If it is still solved or nearly so, make "
        "the game shuffle.",
    )
    return Finding("starts-solved", Kind.NOTE, sentences(seen, fits), evidence, fix)
