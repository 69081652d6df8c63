"""Check that a reading has its goal's set of tiles, and explain the difference if it does not."""

import numpy as np

from audit.goals.winning import Goals
from audit.messages import Message
from audit.puzzle.arrays import Boards, Mask
from audit.puzzle.board import BLANK, MAX_TILE, Board
from audit.puzzle.tileset import explain_tiles, is_a_run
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


def has_tiles_of(boards: Boards, goal: Board) -> Mask:
    """Which boards, whose tiles are distinct, hold just the goal's tiles."""
    is_tile = np.zeros(MAX_TILE + 1, dtype=np.bool_)
    is_tile[list(goal.tiles)] = True
    return np.asarray(is_tile[boards].all(axis=1))


def is_impossible(doubt: Doubt, goals: Goals) -> bool:
    """Whether a reading is complete, and its tiles could not be those of the game."""
    if doubt.size is None or "?" in str(doubt):
        return False
    tiles = [int(token) for row in doubt.best for token in row]
    if len(set(tiles)) < len(tiles) or BLANK not in tiles:
        return True
    # Under an assumed goal, tiles such as 2 to 16 may simply be the game's own.
    return set(tiles) != set(goals.boards[0].tiles) and (goals.known or not is_a_run(tiles))
