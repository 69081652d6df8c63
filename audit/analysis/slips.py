"""Name the slip behind a person's own count or verdict, where it disagrees with the board."""

from collections.abc import Sequence

from audit.analysis.verdicts import Verdict
from audit.messages import Message, clauses, joined
from audit.puzzle.arrays import inversion_shares
from audit.puzzle.board import Board
from audit.puzzle.working import Working, by_columns, working_of
from audit.readings.values import OwnWorking

_MISCOPIED = Message("slip-miscopied", "no usual slip explains it, so the count or the board is miscopied")
_FROM_THE_TOP = Message("slip-from-the-top", "the blank's row was counted from the top")
_ODD_RULE = Message(
    "slip-odd-rule", "the odd-width rule was used on an even width, so the blank's row was left out"
)
_BLANK_AS_ZERO = Message("slip-blank-as-zero", "the blank was counted as 0")
_BLANK_AS_HIGHEST = Message("slip-blank-as-highest", "the blank was counted as the highest tile")
_BY_COLUMNS = Message("slip-by-columns", "the board was read by columns")


def find_slip(recorded: OwnWorking, board: Board, goal: Board, solvable: bool) -> Message | None:
    """Say what the person recorded and why it differs, or return None if it agrees."""
    true = working_of(board)
    miscounts = _miscounts(board, true)
    from_the_top = board.size.rows + 1 - true.blank_row
    found = []
    if recorded.inversions not in (None, true.inversions):
        found.append(
            Message(
                "slip-inversions",
                "{recorded} inversions were recorded, and the board has {true}: {cause}",
                recorded=recorded.inversions,
                true=true.inversions,
                cause=_either([slip for slip, count in miscounts.items() if count == recorded.inversions]),
            )
        )
    if recorded.blank_row not in (None, true.blank_row):
        found.append(
            Message(
                "slip-blank-row",
                "row {recorded} was recorded for the blank, which is in row {true} from the bottom: {cause}",
                recorded=recorded.blank_row,
                true=true.blank_row,
                cause=_FROM_THE_TOP if recorded.blank_row == from_the_top else _MISCOPIED,
            )
        )
    if recorded.solvable not in (None, solvable):
        inversions = true.inversions if recorded.inversions is None else recorded.inversions
        own = Working(
            board.size, inversions, true.blank_row if recorded.blank_row is None else recorded.blank_row
        )
        said = (Verdict.SOLVABLE if recorded.solvable else Verdict.UNSOLVABLE).message
        if found and (own.total % 2 == working_of(goal).total % 2) == recorded.solvable:
            found.append(
                Message("slip-explains-verdict", "that is why it was recorded as {verdict}", verdict=said)
            )
        else:
            cause = _either(_wrong_rules(recorded, own, miscounts, from_the_top, goal))
            found.append(
                Message(
                    "slip-verdict",
                    "it was recorded as {verdict}, and is not: {cause}",
                    verdict=said,
                    cause=cause,
                )
            )
    return clauses(*found) if found else None


def _miscounts(board: Board, true: Working) -> dict[Message, int]:
    return {
        _BLANK_AS_ZERO: true.inversions + board.blank,
        _BLANK_AS_HIGHEST: true.inversions + board.size.cells - 1 - board.blank,
        _BY_COLUMNS: sum(inversion_shares(by_columns(board))),
    }


def _wrong_rules(
    recorded: OwnWorking, own: Working, miscounts: dict[Message, int], from_the_top: int, goal: Board
) -> list[Message]:
    """The slips that lead to the recorded verdict, and that nothing else on record rules out."""
    target = working_of(goal)
    passes: dict[Message, bool] = {}
    if own.size.cols % 2 == 0:
        passes[_ODD_RULE] = (own.inversions - target.inversions) % 2 == 0
        if recorded.blank_row is None:
            passes[_FROM_THE_TOP] = (own.inversions + from_the_top - target.total) % 2 == 0
    if recorded.inversions is None:
        for slip, inversions in miscounts.items():
            passes[slip] = (Working(own.size, inversions, own.blank_row).total - target.total) % 2 == 0
    return [slip for slip, passed in passes.items() if passed == recorded.solvable]


def _either(slips: list[Message]) -> Message:
    return any_of(slips) if slips else _MISCOPIED


def any_of(slips: Sequence[Message]) -> Message:
    return joined(Message("between-slips", ", or "), *slips)
