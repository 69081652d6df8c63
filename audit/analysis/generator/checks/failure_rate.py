"""Infer why boards are unsolvable from the share of them that fail."""

from audit.analysis import chance
from audit.analysis.generator.case import FEWEST_DEALS, Case
from audit.analysis.generator.deals import colours
from audit.analysis.generator.failure_patterns import ENOUGH_FOR_PATTERNS
from audit.analysis.generator.finding import CORRECT_CHECK, CORRECT_OR_ADD_CHECK, Finding, FindingKind
from audit.analysis.sample.order import were_sorted
from audit.messages import Message, Plural, percent, sentences

_ABOUT_HALF = 0.1  # either way; a biased shuffle with no check need not fail exactly half
_NEAREST_HALF = 0.2  # either way; further off, a missing check is no longer the nearest explanation
_PLAUSIBLE = 0.05  # the tail beyond which a count no longer fits "half"
_FEWEST_FOR_RUNS = 5  # boards of each verdict, before their order is tested
_RUNS_BY_CHANCE = 0.0005  # each way


def failure_rate(case: Case) -> Finding | None:
    number, failed = len(case.counted), int(case.failed.sum())
    if number < FEWEST_DEALS or not failed:
        return None
    evidence = Plural(
        "failures-evidence",
        "{n:,} of {deals} is unsolvable.",
        "{n:,} of {deals} are unsolvable.",
        n=failed,
        deals=case.counted.in_words,
    )
    if number - failed <= chance.SLIPS * number:
        return _all_fail(case, evidence)
    if failed <= chance.SLIPS * number and not _share_a_blank_cell(case):
        return _rare(evidence)
    fits_half = chance.binomial_at_most(min(failed, number - failed), number, 0.5) > _PLAUSIBLE
    if fits_half or abs(failed / number - 0.5) <= _NEAREST_HALF:
        return _no_check(case, failed / number, fits_half, evidence)
    return _between(case, failed, number, evidence)


def _share_a_blank_cell(case: Case) -> bool:
    """Whether several failures all have the blank in one cell, as with a check that is wrong only there."""
    blanks = case.counted.blanks[case.failed]
    return case.counted.fixed_blank is None and len(blanks) > 1 and bool((blanks == blanks[0]).all())


def _by_order(case: Case) -> Message | None:
    """A remark if failing depends on the previous deal, by the Wald-Wolfowitz runs test."""
    failed, deals = case.failed, case.counted
    failures = int(failed.sum())
    if min(failures, len(deals) - failures) < _FEWEST_FOR_RUNS or were_sorted(deals.boards, deals.size):
        return None
    mean = 2 * failures * (len(deals) - failures) / len(deals)
    score = (int((failed[1:] != failed[:-1]).sum()) - mean) / (mean * (mean - 1) / (len(deals) - 1)) ** 0.5
    if chance.normal_at_most(-abs(score)) > _RUNS_BY_CHANCE:
        return None
    if score < 0:
        return Message(
            "fail-in-stretches",
            "The failures come in stretches, which one shuffle would not give: look for two versions or "
            "goals among the inputs, or a shuffle that keeps the last board's parity.",
        )
    return Message(
        "fail-by-turns",
        "Solvable and unsolvable deals tend to alternate, as when the last board is shuffled again with an "
        "odd number of exchanges.",
    )


def _no_check(case: Case, rate: float, fits_half: bool, evidence: Message) -> Finding:
    if abs(rate - 0.5) <= _ABOUT_HALF:
        seen = Message(
            "half-fail", "About half of the deals are unsolvable. That fits a shuffle with no parity check."
        )
    elif fits_half:
        seen = Message(
            "may-be-half",
            "{rate} of the deals are unsolvable. That still fits a shuffle with no parity check, which fails "
            "half the time.",
            rate=percent(rate),
        )
    else:
        seen = Message(
            "nearest-is-half",
            "{rate} of the deals are unsolvable. The nearest known pattern is a shuffle with no parity "
            "check, which fails half the time. A biased shuffle with no check, or a check that only "
            "sometimes works, would fit too.",
            rate=percent(rate),
        )
    deals, doubts = case.counted, [_by_order(case)]
    if not case.goal_known:
        doubts.append(Message("or-two-goals", "A game with two winning patterns would look the same."))
    if deals.fixed_blank is None and len(deals) < ENOUGH_FOR_PATTERNS * deals.size.cells:
        doubts.append(Message("or-wrong-check", "In so few deals, a wrong check could look the same."))
    return Finding(
        "no-parity-check", FindingKind.CAUSE, sentences(seen, *doubts), evidence, CORRECT_OR_ADD_CHECK
    )


def _all_fail(case: Case, evidence: Message) -> Finding:
    if case.failed.all():
        seen = Message("all-fail", "Every deal is unsolvable.")
    else:
        seen = Message("nearly-all-fail", "Nearly every deal is unsolvable.")
    if case.goal_known:
        fits = Message(
            "cause-other-goal",
            "That fits a shuffle made for another goal, or a parity check with the rule backwards.",
        )
    else:
        fits = Message(
            "cause-assumed-goal",
            "That fits a goal other than the one assumed, or a parity check with the rule backwards.",
        )
    colour, odd = colours(case.counted.size), None
    # An unsolvable board is an odd permutation of the goal only if its blank is on the goal's colour.
    if (colour[case.counted.blanks[case.failed]] == colour[case.goals[0].blank]).all():
        odd = Message("or-odd-exchanges", "So does a shuffle that always makes an odd number of exchanges.")
    rule_out = Message("rule-out-goal", "Confirm the goal first, and go on only if it is right.")
    message = sentences(seen, fits, odd)
    return Finding(
        "all-unsolvable", FindingKind.CAUSE, message, evidence, CORRECT_OR_ADD_CHECK, rule_out=rule_out
    )


def _rare(evidence: Message) -> Finding:
    message = Message(
        "rarely-fail",
        "Unsolvable deals are rare. A missing parity check would fail half the time, so the game has one.",
    )
    fix = Message(
        "fix-rare",
        "Look for a path that skips the check, such as a limit on retries or a restored game.",
    )
    return Finding("rare-unsolvable", FindingKind.CAUSE, message, evidence, fix)


def _between(case: Case, failed: int, number: int, evidence: Message) -> Finding:
    if 2 * failed > number:
        message = Message(
            "most-fail",
            "Most deals are unsolvable, more than a missing parity check is likely to give. That fits a "
            "parity check that is backwards for most boards, or boards from games with different goals.",
        )
    else:
        message = Message(
            "some-fail",
            "Some deals are unsolvable, fewer than a missing parity check is likely to give. That fits a "
            "parity check that is wrong or skipped for some boards, or boards from two versions of the game.",
        )
    return Finding(
        "some-unsolvable", FindingKind.CAUSE, sentences(message, _by_order(case)), evidence, CORRECT_CHECK
    )
