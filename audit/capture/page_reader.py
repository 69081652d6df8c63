"""Read the board in a live page's screenshots."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from audit.deals.frames import Frame, Screenshot
from audit.inputs.images import shot_of, shot_of_bytes
from audit.inputs.pictures import in_picture_order
from audit.puzzle.board import Board
from audit.puzzle.goals import GOAL_NAMES, named_goal
from audit.puzzle.moves import nearly_solved
from audit.readings.values import Crop, Doubt, ImageReading
from audit.vision.reader import ImageReader
from audit.vision.shot import Shot
from audit.vision.tiles.matching import looks_like_picture_puzzle

REMEMBERED = 16  # screenshots, of a few megabytes each


class PageReader:
    """Reads screenshots, numbering a picture's pieces in the order of the known or guessed picture."""

    def __init__(self, reader: ImageReader, crop: Crop | None = None, goals: Sequence[Shot] = ()) -> None:
        """`goals` are the images that a picture puzzle is read against. With none, its deals are used."""
        self._reader, self.crop, self.goals = reader, crop, goals
        self._sought: set[str] = set()  # the pictures that were looked for in a page's images
        self.locate = lru_cache(REMEMBERED)(lambda screenshot: reader.locate(screenshot.pixels))
        self.sees_picture = lru_cache(REMEMBERED)(lambda shot: looks_like_picture_puzzle(shot.pixels))

    def against(self, goal: Screenshot) -> "PageReader":
        return PageReader(self._reader, self.crop, [*self.goals, _shot(goal)])

    def goals_seen(self, deals: Sequence[Path]) -> list[ImageReading]:
        """Read the goal images. The deals show how a picture is cut into pieces."""
        return self._reader.read([*map(shot_of, deals)], self.goals)[1] if self.goals else []

    def read_saved(self, deals: Sequence[Path]) -> list[ImageReading]:
        return [self.read(Screenshot(path.read_bytes())) for path in deals]

    def board(self, frame: Frame) -> Board | None:
        result = self.read(frame.screenshot).result
        return result if isinstance(result, Board) else None

    def glance(self, screenshot: Screenshot) -> ImageReading:
        shot = _shot(screenshot)
        known = self._reader.known_picture(shot) if self._sought else None
        return _renumbered(known or self._reader.read([shot], self.goals, thorough=False)[0][0])

    def read(self, screenshot: Screenshot) -> ImageReading:
        # Most frames with no board are menus, on which the thorough search would spend seconds.
        image_reading = self.glance(screenshot)
        if isinstance(image_reading.result, Board) or image_reading.result.has_no_blank:
            return image_reading
        from_deals = not self.goals and self.sees_picture(screenshot)
        if from_deals or image_reading.result.best or self.locate(screenshot):
            return _renumbered(
                self._reader.read([_shot(screenshot)], self.goals, from_deals=from_deals)[0][0]
            )
        return image_reading

    def seek_picture(self, deal: Frame, shown: Iterable[Frame], loaded: Callable[[], list[bytes]]) -> None:
        """Look for a deal's whole picture in what the page showed before it, and in the images it loaded."""
        picture = self.read(deal.screenshot).picture
        if picture and picture.pieces not in self._sought:
            self._sought.add(picture.pieces)
            if not picture.is_shown:
                wholes = [*(_shot(frame.screenshot) for frame in shown), *map(shot_of_bytes, loaded())]
                self._reader.known_picture(_shot(deal.screenshot), wholes)


def _renumbered(seen: ImageReading) -> ImageReading:
    return replace(seen, result=in_picture_order(seen.result, seen.picture)) if seen.picture else seen


def _shot(screenshot: Screenshot) -> Shot:
    """Wrap a screenshot under the key that its file will have, so that the audit need not read it again."""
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


def is_shuffled(result: Board | Doubt) -> bool:
    """Whether the tiles were read, and are more than a move or two from every named goal."""
    if isinstance(result, Doubt):
        return result.has_no_blank
    goals = named_goals(result)
    if result.size.cells == 4:  # every 2x2 board is that near to one of them
        return result != goals[0]
    return not any(result in nearly_solved(goal) for goal in goals)
