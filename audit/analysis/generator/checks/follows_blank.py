"""Failures that depend on where the blank is, and the wrong parity check that would give them."""

from audit.analysis.chance import SLIPS
from audit.analysis.generator.case import FEWEST_DEALS, Case
from audit.analysis.generator.failure_patterns import FailurePattern, GroupedBy, failure_pattern
from audit.analysis.generator.finding import CORRECT_CHECK, CORRECT_OR_ADD_CHECK, Finding, FindingKind
from audit.messages import Message, listed, percent, sentences
from audit.puzzle.board import Size


def follows_blank(case: Case) -> Finding | None:
    deals, failed = case.counted, case.failed
    if len(deals) < FEWEST_DEALS or not (pattern := failure_pattern(deals, failed)):
        return None
    # A few boards that come again and again would show a pattern, whatever made them fail.
    if case.excess_repeats and not failure_pattern(deals.different(), failed[deals.firsts]):
        return None
    others, other_failures = len(deals) - pattern.deals, int(failed.sum()) - pattern.failures
    rate, other_rate = pattern.failures / pattern.deals, other_failures / others
    place = _place(pattern, deals.size)
    if rate >= 1 - SLIPS and other_rate <= SLIPS:
        seen = Message("follows-blank", "Deals are unsolvable when the blank is {place}.", place=place)
        message = sentences(seen, _wrong_check(pattern.by, deals.size))
    else:
        seen = Message(
            "follows-blank-partly", "Deals are unsolvable more often when the blank is {place}.", place=place
        )
        message = sentences(seen, _wrong_check(GroupedBy.CELL, deals.size))
    evidence = Message(
        "follows-blank-evidence",
        "With the blank there, {failures:,} of {deals:,} deals fail ({rate}). Elsewhere, {other_failures:,} "
        "of {others:,} do ({other_rate}).",
        failures=pattern.failures,
        deals=pattern.deals,
        rate=percent(rate),
        other_failures=other_failures,
        others=others,
        other_rate=percent(other_rate),
    )
    return Finding(
        "failure-follows-blank",
        FindingKind.CAUSE,
        message,
        evidence,
        CORRECT_OR_ADD_CHECK if pattern.by is GroupedBy.COLOUR else CORRECT_CHECK,
        explains=("all-unsolvable", "no-parity-check", "some-unsolvable", "rare-unsolvable"),
    )


def _place(pattern: FailurePattern, size: Size) -> Message:
    if pattern.by is GroupedBy.COLOUR:
        return Message(
            "blank-on-colour", "on the chessboard colour of {place}", place=size.place(pattern.cells[0])
        )
    if pattern.by is GroupedBy.CELL:
        return Message("blank-in-cells", "in {places}", places=size.places(pattern.cells, "or", most=6))
    if pattern.by in (GroupedBy.ROW, GroupedBy.ALTERNATE_ROWS):
        rows = sorted({cell // size.cols + 1 for cell in pattern.cells})
        return Message("blank-in-rows", "in row {rows} from the top", rows=listed(rows, "or"))
    columns = sorted({cell % size.cols + 1 for cell in pattern.cells})
    return Message("blank-in-columns", "in column {columns}", columns=listed(columns, "or"))


def _wrong_check(by: GroupedBy, size: Size) -> Message:
    if by is GroupedBy.ALTERNATE_ROWS and size.cols % 2 == 0:
        return Message(
            "cause-row-left-out",
            "That fits a parity check that counts inversions but leaves out the blank's row, which an even "
            "width needs.",
        )
    if by is GroupedBy.ALTERNATE_ROWS:
        return Message(
            "cause-row-added",
            "That fits a parity check that adds the blank's row, which an odd width must leave out.",
        )
    if by is GroupedBy.COLOUR:
        return Message(
            "cause-fixed-exchanges",
            "That fits a shuffle that makes a fixed number of exchanges, the blank included, with no parity "
            "check; or a check that counts the blank as a tile and ignores where it is.",
        )
    return Message(
        "cause-blank-mishandled", "That fits a parity check that handles the blank's place wrongly."
    )
