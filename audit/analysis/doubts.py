"""Verdicts for readings that parity is not applied to."""

from dataclasses import replace

from audit.analysis.goals import Goals, is_a_run
from audit.analysis.verdicts import Verdict
from audit.puzzle.board import BLANK, Board
from audit.puzzle.tileset import tile_faults
from audit.readings.values import Detail, Doubt


def other_tiles(board: Board, goals: Goals, shared_by_all: bool) -> Doubt:
    """The doubt about a board whose tiles are not the goal's."""
    reason, cells = tile_faults(board.tiles, set(goals.boards[0].tiles) - {BLANK}, board.size)
    if shared_by_all:
        numbers = sorted(board.tiles)[1:]
        which = f"the tiles {numbers[0]} to {numbers[-1]}" if is_a_run(numbers) else "this same set of tiles"
        ask = "check the goal" if goals.known else "if that is right, give the goal with --goal"
        reason = f"every {board.size} board shows {which}, and the {goals.source} goal does not; {ask}"
    return Doubt(reason, board.labels, cells)


def doubt_verdict(doubt: Doubt, detail: Detail, goals: Goals | None) -> Verdict:
    if not doubt.best:
        return Verdict.UNREADABLE
    return (
        Verdict.MALFORMED if detail.confirmed and goals and is_impossible(doubt, goals) else Verdict.MISREAD
    )


def is_impossible(doubt: Doubt, goals: Goals) -> bool:
    """Whether a reading is complete, and its tiles could not be those of the game."""
    if doubt.size is None or "?" in str(doubt):
        return False
    tiles = [int(token) for row in doubt.best for token in row]
    if len(set(tiles)) < len(tiles) or BLANK not in tiles:
        return True
    # Under an assumed goal, tiles such as 2 to 16 may simply be the game's own.
    return set(tiles) != set(goals.boards[0].tiles) and (goals.known or not is_a_run(tiles))


def marked(doubt: Doubt) -> Doubt:
    """A misread whose best reading cannot be taken for a sound board when it is read back."""
    tokens = [token for row in doubt.best for token in row]
    unfolded = len(doubt.best) == 1 and round(len(tokens) ** 0.5) ** 2 != len(tokens)
    if any(token.endswith("?") for token in tokens) or len(set(tokens)) < len(tokens) or unfolded:
        return doubt
    if doubt.size is None and len(doubt.best) > 1:
        return doubt
    suspects, cell = set(doubt.cells or range(len(tokens))), iter(range(len(tokens)))
    best = tuple(tuple(token + "?" * (next(cell) in suspects) for token in row) for row in doubt.best)
    return replace(doubt, best=best)
