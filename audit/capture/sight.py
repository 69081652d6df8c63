"""Read the board in a live page's screenshots."""

from collections.abc import Sequence
from functools import lru_cache

from audit.deals.frames import Frame, Screenshot
from audit.inputs.images import shot_of_bytes
from audit.puzzle.board import Board
from audit.puzzle.goals import GOAL_NAMES, named_goal
from audit.puzzle.moves import nearly_solved
from audit.readings.values import Crop, Sighting
from audit.vision.reader import ImageReader
from audit.vision.shot import Shot
from audit.vision.tiles.matching import looks_like_picture_puzzle

REMEMBERED = 16  # screenshots, of a few megabytes each


class Sight:
    def __init__(self, reader: ImageReader, crop: Crop | None = None, goals: Sequence[Shot] = ()) -> None:
        """`goals` are the images that a picture puzzle is read against."""
        self._reader, self.crop, self.goals = reader, crop, goals
        self.glance = lru_cache(REMEMBERED)(self._glance)
        self.read = lru_cache(REMEMBERED)(self._read)
        self.locate = lru_cache(REMEMBERED)(self._locate)

    def against(self, goal: Screenshot) -> "Sight":
        return Sight(self._reader, self.crop, [_shot(goal)])

    def board(self, frame: Frame) -> Board | None:
        result = self.read(frame.screenshot).result
        return result if isinstance(result, Board) else None

    def sees_picture(self, frame: Frame) -> bool:
        return looks_like_picture_puzzle(frame.screenshot.pixels)

    def _locate(self, screenshot: Screenshot) -> Crop | None:
        return self._reader.locate(screenshot.pixels)

    def _glance(self, screenshot: Screenshot) -> Sighting:
        return self._reader.read([_shot(screenshot)], self.goals, thorough=False)[0][0]

    def _read(self, screenshot: Screenshot) -> Sighting:
        # Most frames with no board are menus, on which the thorough search would spend seconds.
        sighting = self.glance(screenshot)
        if not isinstance(sighting.result, Board) and (sighting.result.best or self.locate(screenshot)):
            return self._reader.read([_shot(screenshot)], self.goals)[0][0]
        return sighting


def _shot(screenshot: Screenshot) -> Shot:
    """Under the key that its file will have, so that the audit need not read it again."""
    content = screenshot.content
    return Shot(
        shot_of_bytes(content).key if isinstance(content, bytes) else screenshot.key,
        lambda: screenshot.pixels,
    )


def named_goals(like: Board) -> list[Board]:
    """The named goals in the board's own tiles, the commonest first."""
    tiles = sorted(like.tiles)
    goals = (named_goal(name, like.size) for name in GOAL_NAMES)
    return list(dict.fromkeys(Board(like.size, tuple(tiles[rank] for rank in goal.tiles)) for goal in goals))


def is_shuffled(board: Board) -> bool:
    """Whether the tiles are more than a move or two from every named goal."""
    goals = named_goals(board)
    if board.size.cells == 4:  # every 2x2 board is that near to one of them
        return board != goals[0]
    return not any(board in nearly_solved(goal) for goal in goals)
