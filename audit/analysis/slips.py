"""Name the slip behind a person's own count or verdict, where it disagrees with the board."""

from audit.puzzle.arrays import inversion_shares
from audit.puzzle.board import Board
from audit.puzzle.working import Working, by_columns, working_of
from audit.readings.values import Claim

_MISCOPIED = "no usual slip explains it, so the count or the board is miscopied"
_FROM_THE_TOP = "the blank's row was counted from the top"
_ODD_RULE = "the odd-width rule was used on an even width, so the blank's row was left out"


def find_slip(claim: Claim, board: Board, goal: Board, solvable: bool) -> str:
    """One sentence on what was recorded and why it differs, or nothing if it agrees."""
    true = working_of(board)
    miscounts = _miscounts(board, true)
    from_the_top = board.size.rows + 1 - true.blank_row
    found = []
    if claim.inversions not in (None, true.inversions):
        fits = [slip for slip, inversions in miscounts.items() if inversions == claim.inversions]
        found.append(
            f"{claim.inversions} inversions were recorded, "
            f"and the board has {true.inversions}: {_either(fits)}"
        )
    if claim.blank_row not in (None, true.blank_row):
        why = _FROM_THE_TOP if claim.blank_row == from_the_top else _MISCOPIED
        found.append(
            f"row {claim.blank_row} was recorded for the blank, "
            f"which is in row {true.blank_row} from the bottom: {why}"
        )
    if claim.solvable not in (None, solvable):
        needed = working_of(goal).total % 2
        inversions = true.inversions if claim.inversions is None else claim.inversions
        own = Working(board.size, inversions, true.blank_row if claim.blank_row is None else claim.blank_row)
        said = f"it was recorded as {'solvable' if claim.solvable else 'unsolvable'}, and is not"
        if found and (own.total % 2 == needed) == claim.solvable:
            found.append(f"that is why {said.removesuffix(', and is not')}")
        else:
            found.append(f"{said}: {_either(_wrong_rules(claim, own, miscounts, from_the_top, goal))}")
    return "; ".join(found)


def _miscounts(board: Board, true: Working) -> dict[str, int]:
    return {
        "the blank was counted as 0": true.inversions + board.blank,
        "the blank was counted as the highest tile": true.inversions + board.size.cells - 1 - board.blank,
        "the board was read by columns": sum(inversion_shares(by_columns(board))),
    }


def _wrong_rules(
    claim: Claim, own: Working, miscounts: dict[str, int], from_the_top: int, goal: Board
) -> list[str]:
    """The slips that lead to the recorded verdict, and that nothing else on record rules out."""
    target = working_of(goal)
    passes: dict[str, bool] = {}
    if own.size.cols % 2 == 0:
        passes[_ODD_RULE] = (own.inversions - target.inversions) % 2 == 0
        if claim.blank_row is None:
            passes[_FROM_THE_TOP] = (own.inversions + from_the_top - target.total) % 2 == 0
    if claim.inversions is None:
        for slip, inversions in miscounts.items():
            passes[slip] = (Working(own.size, inversions, own.blank_row).total - target.total) % 2 == 0
    return [slip for slip, passed in passes.items() if passed == claim.solvable]


def _either(slips: list[str]) -> str:
    return ", or ".join(slips) or _MISCOPIED
