"""Read frames one at a time, beside the goal: one that was given, or the picture that the game opens on."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import count

import cv2

from audit.deals.frames import Screenshot, box_around, cut, is_empty
from audit.deals.views import EXCERPT_SIDE, Excerpt, View
from audit.inputs.source import Source
from audit.puzzle.board import Board, Size
from audit.readings.claims import GoalClaim
from audit.readings.values import Crop, ImageReading, Picture
from audit.vision.reader import ImageReader
from audit.vision.shot import Shot

OPENING_SCREENS = 4  # the picture, and what may come before it: the phone's controls, a splash, a menu
MOST_TRIES = 12  # of one frame against one opening screen, each of which takes seconds
SAME_COLOURS = 0.7  # overlap of two histograms; a shuffle of one picture keeps nearly all of it

_frame_numbers = count()


@dataclass
class FrameReader:
    images: ImageReader
    goal_shots: Sequence[Shot] = ()
    goals: Sequence[GoalClaim] = ()
    goal_on_load: bool = False
    # What each goal shot shows. A picture can only be numbered beside a shuffle of it.
    goal_readings: list[ImageReading] = field(default_factory=list, init=False)
    _picture: Screenshot | None = field(default=None, init=False)  # the opening picture, once it has served
    _has_numbers: bool = field(default=False, init=False)  # so its menus need no search for a picture
    _tries: int = field(default=0, init=False)
    _opening: list[tuple[Screenshot, Shot]] = field(default_factory=list, init=False)

    def __call__(self, screenshot: Screenshot, thorough: bool) -> ImageReading:
        shot = _shot(screenshot)
        image_reading = self._read(shot, self.goal_shots, thorough)
        if isinstance(image_reading.result, Board):
            self.goal_on_load = False
        if self.goal_on_load and thorough and not self.goal_shots:
            return self._beside_opening(screenshot, shot) or image_reading
        return image_reading

    @property
    def tile_sets(self) -> frozenset[tuple[Size, frozenset[int]]]:
        """The tiles of the known goals, where they are not the usual ones."""
        boards = [goal.goal for goal in self.goals if isinstance(goal.goal, Board)]
        return frozenset((b.size, frozenset(b.tiles)) for b in boards if max(b.tiles) >= b.size.cells)

    def picture_view(self, longest_side: int = EXCERPT_SIDE) -> View | None:
        if self._picture is None:
            return None
        [seen] = self.goal_readings
        excerpt = Excerpt.of(self._picture.pixels, seen.quads, longest_side)
        return View(0, 0, seen, seen.result.size, excerpt=excerpt)

    def _read(self, shot: Shot, goal_shots: Sequence[Shot], thorough: bool) -> ImageReading:
        (image_reading,), of_goals = self.images.read(
            [shot],
            goal_shots,
            dict(self.tile_sets),
            thorough=thorough,
            from_deals=not (self.goal_on_load or self._has_numbers),
        )
        if isinstance(image_reading.result, Board):
            self._has_numbers |= image_reading.read_by == "ocr"
            earlier = self.goal_readings or of_goals
            self.goal_readings = [
                old if isinstance(old.result, Board) else new
                for old, new in zip(earlier, of_goals, strict=True)
            ]
        return image_reading

    def _beside_opening(self, screenshot: Screenshot, shot: Shot) -> ImageReading | None:
        """Read a frame as a shuffle of the earliest opening screen that it is one of."""
        for at, (opening, goal_shot) in enumerate(self._opening):
            self._tries += 1
            if self._tries > MOST_TRIES:
                return None
            image_reading = self._read(shot, [goal_shot], thorough=True)
            if not isinstance(image_reading.result, Board):
                continue
            box = box_around(image_reading.quads, 0)
            # One deal is a shuffle of another too, so none may stand in for a picture that came earlier.
            if not any(_same_colours(earlier, opening, box) for earlier, _ in self._opening[:at]):
                self.goal_shots, self._picture, self.goal_on_load = [goal_shot], opening, False
                return image_reading
            self.goal_readings = []
        if len(self._opening) < OPENING_SCREENS and not is_empty(screenshot, None):
            self._opening.append((screenshot, shot))
        return None


def pictures_among(goal_images: Sequence[Source], goals: Sequence[GoalClaim]) -> list[Source]:
    """Those that were not read by their numbers, and so must lie beside each frame."""
    numbered = {g.detail.image for g in goals if isinstance(g.goal, Board) and g.detail.read_by == "ocr"}
    return [image for image in goal_images if image.path not in numbered]


def known_goals(
    goals: Sequence[GoalClaim], seen: Sequence[ImageReading], pictures: Collection[Picture], size: Size
) -> list[Board]:
    boards = [
        *(claim.board(size) for claim in goals),
        *(each.result for each in seen),
        *(each.goal for each in pictures),
    ]
    return [board for board in boards if isinstance(board, Board) and board.size == size]


def _shot(screenshot: Screenshot) -> Shot:
    """No two frames are worth hashing to see whether they are equal."""
    return Shot(("frame", next(_frame_numbers)), lambda: screenshot.pixels)


def _same_colours(first: Screenshot, second: Screenshot, box: Crop) -> bool:
    before, after = (
        cv2.calcHist([cut(each.pixels, box)], [0, 1, 2], None, [4] * 3, [0, 256] * 3)
        for each in (first, second)
    )
    return bool(cv2.compareHist(before, after, cv2.HISTCMP_INTERSECT) > SAME_COLOURS * after.sum())
