"""Verdicts for readings that parity is not applied to."""

from dataclasses import replace

from audit.analysis.goals import Goals, is_a_run
from audit.analysis.verdicts import Verdict
from audit.messages import Message
from audit.puzzle.board import BLANK, Board
from audit.puzzle.tileset import explain_tiles
from audit.readings.values import Doubt


def other_tiles(board: Board, goals: Goals, shared_by_all: bool) -> Doubt:
    """The doubt about a board whose tiles are not the goal's."""
    reason, cells = explain_tiles(board.tiles, set(goals.boards[0].tiles) - {BLANK}, board.size)
    return Doubt(_shared_tiles(board, goals) if shared_by_all else reason, board.labels, cells)


def _shared_tiles(board: Board, goals: Goals) -> Message:
    numbers = sorted(board.tiles)[1:]
    tiles = Message("this-set-of-tiles", "this same set of tiles")
    if is_a_run(numbers):
        tiles = Message("tiles-from-to", "the tiles {first} to {last}", first=numbers[0], last=numbers[-1])
    if goals.known:
        return Message(
            "other-tiles-than-goal",
            "every {size} board shows {tiles}, and the goal does not; check the goal",
            size=board.size,
            tiles=tiles,
        )
    return Message(
        "other-tiles-than-assumed",
        "every {size} board shows {tiles}, and the assumed goal does not; if that is right, give the goal "
        "with --goal",
        size=board.size,
        tiles=tiles,
    )


def doubt_verdict(doubt: Doubt, is_sure: bool, goals: Goals | None) -> Verdict:
    """`is_sure`: a person looked twice, or a program printed it."""
    if not doubt.best:
        return Verdict.UNREADABLE
    return Verdict.MALFORMED if is_sure and goals and is_impossible(doubt, goals) else Verdict.MISREAD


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
