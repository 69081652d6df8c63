"""One board's verdict with its working, as a person would do it by hand."""

from collections.abc import Iterator

from audit.analysis.proof import Proof
from audit.analysis.result import Trial
from audit.analysis.verdicts import Verdict
from audit.phrases import count, listed, sentence
from audit.puzzle.arrays import inversion_shares
from audit.puzzle.board import BLANK, Board
from audit.puzzle.goals import GOAL_NAMES, goal_label, named_goal
from audit.puzzle.moves import neighbours
from audit.puzzle.parity import reaches
from audit.puzzle.repair import repair
from audit.puzzle.working import counting_the_blank, odd_or_even, rule_for
from audit.report.drawing import drawn
from audit.report.story import goal_line

_MOST_CELLS_DRAWN = 900
_MOST_SHARES_ADDED = 36
_COLOURS = ("white", "black")  # the top left cell is white


def board_lines(trial: Trial) -> list[str]:
    size = trial.result.size
    return [f"    {line}" for line in drawn(trial.result)] if size and size.cells <= _MOST_CELLS_DRAWN else []


def verdict_line(trial: Trial) -> str:
    assumed = trial.working and trial.goals and not trial.goals.known
    return f"{trial.verdict.upper()}{' for the assumed goal' if assumed else ''}: {trial.reason}"


def inversions_line(trial: Trial) -> str:
    if not isinstance(trial.result, Board):
        return ""
    tiles = trial.result.tiles
    shares = [share for share, tile in zip(inversion_shares(tiles), tiles, strict=True) if tile != BLANK]
    added = f"{'+'.join(map(str, shares))} = " if len(shares) < _MOST_SHARES_ADDED else ""
    return f"Inversions:  {added}{sum(shares)} (for each tile in turn, the smaller tiles after it)"


def working_lines(trial: Trial) -> Iterator[str]:
    board, goal, goals, working = trial.result, trial.goal, trial.goals, trial.working
    if not (isinstance(board, Board) and goal and goals and working):
        yield verdict_line(trial)
        return
    yield f"Goal:        {goal_line(goals)}"
    yield inversions_line(trial)
    yield f"Blank:       row {working.blank_row} from the bottom"
    yield f"Rule:        {rule_for(goal)}"
    yield verdict_line(trial)
    if len(goals.boards) > 1:
        reached = [goal_label(each) for each in goals.boards if reaches(board, each)]
        yield f"It reaches {listed(reached) or 'none of the goals'}."
        yield from [
            "These goals cover both parity classes, so no board could fail."
        ] * goals.cover_both_classes
    if not goals.known:
        names = [name for name in GOAL_NAMES if reaches(board, named_goal(name, board.size))]
        yield (
            f"The named goals that it reaches: {listed(names, most=9) or 'none'}. "
            "State the game's with --goal."
        )
    if tiles := repair_of(trial):
        yield f"To repair a physical puzzle, exchange the adjacent tiles {tiles[0]} and {tiles[1]}."


def repair_of(trial: Trial) -> tuple[int, int] | None:
    """Only a known goal earns a repair: a toy with another goal is not broken."""
    if trial.verdict is Verdict.UNSOLVABLE and trial.goals and trial.goals.known:
        assert isinstance(trial.result, Board) and trial.goal
        return repair(trial.result, trial.goal)
    return None


def explanation_lines(trial: Trial) -> Iterator[str]:
    board, goal = trial.result, trial.goal
    assert isinstance(board, Board) and goal
    yield "Method 1: read row by row and skip the blank. Count the smaller tiles after each tile."
    for cell, (tile, share) in enumerate(zip(board.tiles, inversion_shares(board.tiles), strict=True)):
        if tile != BLANK:
            smaller = (later for later in board.tiles[cell + 1 :] if BLANK < later < tile)
            which = f"  ({' '.join(map(str, smaller))})" if share and board.size.cells <= 100 else ""
            yield f"    tile {tile:>3}: {share:>3}{which}"
    yield f"    {trial.reason}"
    yield ""
    yield "Method 2: count the blank as tile 0, and colour the cells as a chessboard, white at top left."
    (inversions, colour), (goal_inversions, goal_colour) = counting_the_blank(board), counting_the_blank(goal)
    yield f"    This board: {_counted(board)}."
    yield f"    The goal:   {_counted(goal)}."
    yield "    Every move changes the count by an odd number, and changes the colour:"
    for cell in neighbours(board.size)[board.blank]:
        yield f"      after sliding {board.tiles[cell]}: {_counted(board.swapped(cell, board.blank))}"
    counts = "agree" if (inversions - goal_inversions) % 2 == 0 else "differ"
    colours = "agree" if colour == goal_colour else "differ"
    yield (
        "    So both must agree with the goal's, or both differ. The counts' parities "
        f"{counts} and the colours {colours}: {trial.verdict}."
    )


def _counted(board: Board) -> str:
    inversions, colour = counting_the_blank(board)
    return f"{count(inversions, 'inversion')} ({odd_or_even(inversions)}), blank on {_COLOURS[colour]}"


def proof_lines(proof: Proof, solvable: bool) -> Iterator[str]:
    length = "the fewest possible" if proof.shortest else "not proved shortest"
    if proof.moves:
        yield f"Slide these tiles ({count(len(proof.moves), 'move')}, {length}):"
        yield f"    {' '.join(map(str, proof.moves))}"
    if solvable:
        yield "That reaches the goal." if proof.moves else "It is already solved."
    else:
        where = "that reaches" if proof.moves else "it already stands at"
        yield sentence(
            f"{where} the dead end, the goal with its last two tiles exchanged, which no moves can mend"
        )
        yield from (f"    {line}" for line in drawn(proof.end))
