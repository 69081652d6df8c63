"""One board's verdict with its working, as a person would do it by hand."""

from collections.abc import Iterator
from functools import partial

from audit.analysis.proof import Proof
from audit.analysis.result import Trial
from audit.analysis.verdicts import Verdict
from audit.messages import Message, Plural, joined, listed, words
from audit.messages.columns import padded
from audit.puzzle.arrays import inversion_shares
from audit.puzzle.board import BLANK, Board
from audit.puzzle.goals import GOAL_NAMES, goal_title, goal_words, named_goal
from audit.puzzle.moves import neighbours
from audit.puzzle.parity import reaches
from audit.puzzle.repair import repair
from audit.puzzle.working import counting_the_blank, odd_or_even, rule_for
from audit.readings.values import Guess
from audit.report.drawing import drawn, tile_label
from audit.report.story import goal_line

_MOST_CELLS_DRAWN = 900
_MOST_SHARES_ADDED = 36
_MOST_CELLS_LISTED = 100  # beyond it, the smaller tiles after each one would fill the screen
_LABEL_COLUMNS = 13
_COLOURS = (Message("colour-white", "white"), Message("colour-black", "black"))  # the top left cell is white
_HEADINGS = {
    Verdict.SOLVABLE: Message("heading-solvable", "SOLVABLE"),
    Verdict.UNSOLVABLE: Message("heading-unsolvable", "UNSOLVABLE"),
    Verdict.MISREAD: Message("heading-misread", "MISREAD"),
    Verdict.UNREADABLE: Message("heading-unreadable", "UNREADABLE"),
    Verdict.MALFORMED: Message("heading-malformed", "MALFORMED"),
}


def board_lines(trial: Trial) -> list[str]:
    size = trial.result.size
    if not size or size.cells > _MOST_CELLS_DRAWN:
        return []
    return [*map(_indented, drawn(trial.result, trial.detail.as_shown))]


def verdict_line(trial: Trial) -> Message:
    verdict = _HEADINGS[trial.verdict]
    if trial.working and trial.goals and not trial.goals.known:
        verdict = Message("heading-for-assumed-goal", "{verdict} for the assumed goal", verdict=verdict)
    if Guess.HIGHEST in trial.detail.guesses and trial.result.size:
        verdict = Message(
            "heading-highest-is-blank",
            "{verdict}, taking {number} for the blank",
            verdict=verdict,
            number=trial.result.size.cells,
        )
    return joined(": ", verdict, trial.reason)


def inversions_line(trial: Trial) -> str:
    if not isinstance(trial.result, Board):
        return ""
    tiles = trial.result.tiles
    shares = [share for share, tile in zip(inversion_shares(tiles), tiles, strict=True) if tile != BLANK]
    added = f"{'+'.join(map(str, shares))} = " if len(shares) < _MOST_SHARES_ADDED else ""
    return _labelled(
        Message("check-label-inversions", "Inversions:"),
        Message(
            "check-inversions",
            "{sum} (for each tile in turn, the smaller tiles after it)",
            sum=f"{added}{sum(shares)}",
        ),
    )


def working_lines(trial: Trial) -> Iterator[Message | str]:
    board, goal, goals, working = trial.result, trial.goal, trial.goals, trial.working
    if not (isinstance(board, Board) and goal and goals and working):
        yield verdict_line(trial)
        return
    yield _labelled(Message("check-label-goal", "Goal:"), goal_line(goals))
    yield inversions_line(trial)
    yield _labelled(
        Message("check-label-blank", "Blank:"),
        Message("check-blank-row", "row {row} from the bottom", row=working.blank_row),
    )
    yield _labelled(Message("check-label-rule", "Rule:"), rule_for(goal))
    yield verdict_line(trial)
    yield from _if_the_blank_is_counted(board, working.inversions, Guess.HIGHEST in trial.detail.guesses)
    if len(goals.boards) > 1:
        if reached := [goal_words(each) for each in goals.boards if reaches(board, each)]:
            yield Message("check-reaches", "It reaches {goals}.", goals=reached)
        else:
            yield Message("check-reaches-none", "It reaches none of the goals.")
        if goals.cover_both_classes:
            yield Message(
                "check-both-classes", "These goals cover both parity classes, so no board could fail."
            )
    if not goals.known:
        names = [goal_title(name) for name in GOAL_NAMES if reaches(board, named_goal(name, board.size))]
        yield Message(
            "check-named-goals",
            "The named goals that it reaches: {names}. State the game's with --goal.",
            names=listed(names, most=len(names)) if names else Message("check-no-named-goal", "none"),
        )
    if tiles := repair_of(trial):
        first, second = (tile_label(tile, trial.detail.as_shown) for tile in tiles)
        yield (
            Message(
                "check-repair",
                "To repair a physical puzzle, exchange the adjacent tiles {first} and {second}.",
                first=first,
                second=second,
            )
            if goals.known
            else Message(
                "check-repair-if-standard",
                "To repair a physical puzzle whose goal is the standard one, "
                "exchange the adjacent tiles {first} and {second}.",
                first=first,
                second=second,
            )
        )


def _if_the_blank_is_counted(board: Board, inversions: int, is_highest: bool) -> Iterator[Message]:
    """Warn of the commonest mistake in a count by hand, where it would change the answer."""
    more = board.size.cells - 1 - board.blank if is_highest else board.blank
    if more % 2:
        yield Message(
            "check-blank-counted",
            "Counting the blank as tile {number} gives {n:,} for the inversions, and the opposite answer. "
            "The rule skips the blank.",
            number=board.size.cells if is_highest else BLANK,
            n=inversions + more,
        )


def repair_of(trial: Trial) -> tuple[int, int] | None:
    if trial.verdict is Verdict.UNSOLVABLE and isinstance(trial.result, Board) and trial.goal:
        return repair(trial.result, trial.goal)
    return None


def repaired(trial: Trial) -> Board | None:
    if (tiles := repair_of(trial)) and isinstance(board := trial.result, Board):
        return board.swapped(*map(board.tiles.index, tiles))
    return None


def explanation_lines(trial: Trial) -> Iterator[Message | str]:
    board, goal = trial.result, trial.goal
    label = partial(tile_label, as_shown=trial.detail.as_shown)
    assert isinstance(board, Board) and goal
    yield Message(
        "explain-method-1",
        "Method 1: read row by row and skip the blank. Count the smaller tiles after each tile.",
    )
    for cell, (tile, share) in enumerate(zip(board.tiles, inversion_shares(board.tiles), strict=True)):
        if tile != BLANK:
            smaller = (later for later in board.tiles[cell + 1 :] if BLANK < later < tile)
            which = (
                f"  ({' '.join(map(label, smaller))})"
                if share and board.size.cells <= _MOST_CELLS_LISTED
                else ""
            )
            yield _indented(
                Message(
                    "explain-tile",
                    "tile {tile}: {share:>3}{which}",
                    tile=padded(label(tile), 3, right=True),
                    share=share,
                    which=which,
                )
            )
    yield _indented(trial.reason)
    yield ""
    yield Message(
        "explain-method-2",
        "Method 2: count the blank as tile 0, and colour the cells as a chessboard, white at top left.",
    )
    yield from map(_indented, _chessboard_method(board, goal, trial))


def _chessboard_method(board: Board, goal: Board, trial: Trial) -> Iterator[Message]:
    def compared(difference: int) -> Message:
        return Message("explain-differ", "differ") if difference % 2 else Message("explain-agree", "agree")

    (inversions, colour), (goal_inversions, goal_colour) = counting_the_blank(board), counting_the_blank(goal)
    yield Message("explain-this-board", "This board: {count}.", count=_counted(board))
    yield Message("explain-the-goal", "The goal:   {count}.", count=_counted(goal))
    yield Message(
        "explain-every-move", "Every move changes the count by an odd number, and changes the colour:"
    )
    for cell in neighbours(board.size)[board.blank]:
        after = _counted(board.swapped(cell, board.blank))
        yield Message(
            "explain-after-sliding",
            "  after sliding {tile}: {count}",
            tile=tile_label(board.tiles[cell], trial.detail.as_shown),
            count=after,
        )
    yield Message(
        "explain-outcome",
        "So both must agree with the goal's, or both differ. "
        "The counts' parities {counts} and the colours {colours}: {verdict}.",
        counts=compared(inversions - goal_inversions),
        colours=compared(colour - goal_colour),
        verdict=Message("explain-solvable", "solvable")
        if trial.verdict is Verdict.SOLVABLE
        else Message("explain-unsolvable", "unsolvable"),
    )


def _counted(board: Board) -> Message:
    inversions, colour = counting_the_blank(board)
    return Plural(
        "explain-count",
        "{n:,} inversion ({parity}), blank on {colour}",
        "{n:,} inversions ({parity}), blank on {colour}",
        n=inversions,
        parity=odd_or_even(inversions),
        colour=_COLOURS[colour],
    )


def repaired_lines(board: Board, proof: Proof, trial: Trial) -> Iterator[Message | str]:
    yield Message("solve-repaired", "After the repair, the puzzle is this:")
    yield from map(_indented, drawn(board, trial.detail.as_shown))
    yield from proof_lines(proof, trial)


def proof_lines(proof: Proof, trial: Trial) -> Iterator[Message | str]:
    if proof.moves:
        length = (
            Message("solve-shortest", "the fewest possible")
            if proof.shortest
            else Message("solve-not-shortest", "not proved shortest")
        )
        yield Plural(
            "solve-moves",
            "Slide these tiles ({n:,} move, {length}):",
            "Slide these tiles ({n:,} moves, {length}):",
            n=len(proof.moves),
            length=length,
        )
        yield _indented(" ".join(tile_label(tile, trial.detail.as_shown) for tile in proof.moves))
    if proof.end == trial.goal:
        yield (
            Message("solve-reaches-goal", "That reaches the goal.")
            if proof.moves
            else Message("solve-already-solved", "It is already solved.")
        )
        return
    if proof.moves:
        yield Message(
            "solve-reaches-dead-end",
            "That reaches the dead end, the goal with its last two tiles exchanged, which no moves can mend.",
        )
    else:
        yield Message(
            "solve-at-dead-end",
            "It already stands at the dead end, the goal with its last two tiles exchanged, "
            "which no moves can mend.",
        )
    yield from map(_indented, drawn(proof.end, trial.detail.as_shown))


def _labelled(label: Message, text: Message | str) -> str:
    return padded(label, _LABEL_COLUMNS) + words(text)


def _indented(line: Message | str) -> str:
    return f"    {words(line)}"
