"""Read frames one at a time, matched to a given goal or to the picture that the game opens on."""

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
MOST_TRIES = 12  # of matching a frame to an opening screen; each takes seconds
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
    _picture: Screenshot | None = field(default=None, init=False)  # the opening picture, once it is the goal
    _has_numbers: bool = field(default=False, init=False)  # if so, menus are not searched for a picture
    _tries: int = field(default=0, init=False)
    _opening: list[tuple[Screenshot, Shot]] = field(default_factory=list, init=False)

    def __call__(self, screenshot: Screenshot, thorough: bool) -> ImageReading:
        shot = _shot(screenshot)
        reading = self._read(shot, self.goal_shots, thorough)
        if isinstance(reading.result, Board):
            self.goal_on_load = False
        if self.goal_on_load and thorough and not self.goal_shots:
            return self._read_against_opening(screenshot, shot) or reading
        return reading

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
        (reading,), of_goals = self.images.read(
            [shot],
            goal_shots,
            dict(self.tile_sets),
            thorough=thorough,
            from_deals=not (self.goal_on_load or self._has_numbers),
        )
        if isinstance(reading.result, Board):
            self._has_numbers |= reading.read_by == "ocr"
            earlier = self.goal_readings or of_goals
            self.goal_readings = [
                old if isinstance(old.result, Board) else new
                for old, new in zip(earlier, of_goals, strict=True)
            ]
        return reading

    def _read_against_opening(self, screenshot: Screenshot, shot: Shot) -> ImageReading | None:
        """Read a frame as a shuffle of the earliest opening screen that it matches."""
        for at, (opening, goal_shot) in enumerate(self._opening):
            self._tries += 1
            if self._tries > MOST_TRIES:
                return None
            reading = self._read(shot, [goal_shot], thorough=True)
            if not isinstance(reading.result, Board):
                continue
            box = box_around(reading.quads, 0)
            # A deal is also a shuffle of any other deal, so reject a match if an earlier screen had its
            # colours.
            if not any(_same_colours(earlier, opening, box) for earlier, _ in self._opening[:at]):
                self.goal_shots, self._picture, self.goal_on_load = [goal_shot], opening, False
                return reading
            self.goal_readings = []
        if len(self._opening) < OPENING_SCREENS and not is_empty(screenshot, None):
            self._opening.append((screenshot, shot))
        return None


def pictures_among(goal_images: Sequence[Source], goals: Sequence[GoalClaim]) -> list[Source]:
    """The goal images that were not read by their numbers, so that each frame must be matched to them."""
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
    """Wrap a frame as a shot. Its key is a counter, since frames are not worth hashing."""
    return Shot(("frame", next(_frame_numbers)), lambda: screenshot.pixels)


def _same_colours(first: Screenshot, second: Screenshot, box: Crop) -> bool:
    before, after = (
        cv2.calcHist([cut(each.pixels, box)], [0, 1, 2], None, [4] * 3, [0, 256] * 3)
        for each in (first, second)
    )
    return bool(cv2.compareHist(before, after, cv2.HISTCMP_INTERSECT) > SAME_COLOURS * after.sum())
