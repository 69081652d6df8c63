"""Name the tiles in a batch of shots by matching them to the cells of a goal image.

One shot shows how the goal is cut into pieces. The others are searched for those pieces, first where the
batch had them before. Nothing here knows of parity.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from audit.messages import Message
from audit.puzzle.board import Board, Size
from audit.puzzle.goals import in_reading_order
from audit.readings.values import Crop, Doubt, ImageReading, Quad
from audit.vision.cells.grid import Grid
from audit.vision.cells.scene import Layout, Scene
from audit.vision.checks.blank import Holes, blank_home, likely_blank_home
from audit.vision.checks.other_pictures import OTHER_PICTURE, shows_a_cut_up_picture
from audit.vision.checks.pictures import NO_BLANK, board_of
from audit.vision.pixels import Pixels
from audit.vision.shot import BadImage, Outline, Shot
from audit.vision.tiles.pairing import Pairing, pair
from audit.vision.tiles.piece_search import (
    PLACES_KEPT,
    best_of,
    find_cut,
    find_pieces,
    layouts_for_shot,
    merit,
    shows_two_boards,
)

READ_BY = "picture"
CUTS_TRIED = 6  # shots in one call; if so many show no grid, this is not a puzzle of that goal
MOST_REMEMBERED = 5000  # shots, so that a long recording does not fill the memory

TWO_BOARDS = Message("picture-two-boards", "the image shows two shuffled boards: say which with --crop")
NOT_CUT = Message(
    "picture-not-cut",
    "no screenshot shows every piece of this picture: add one of a whole, shuffled board",
)
UNMATCHED_GOAL = Message(
    "picture-goal-unmatched",
    "the picture puzzle in the screenshots shows no shuffled pieces of it: check that it is the same picture",
)


@dataclass(slots=True)
class _Seen:
    """What was found in one shot, under the present cut."""

    thorough: bool
    pairing: Pairing | None = None
    quads: tuple[Quad, ...] = ()
    fault: Message | None = None
    is_other_picture: bool = False
    decided: tuple[Board | None, ImageReading] | None = None  # the last answer, and the goal that it was for


def looks_like_picture_puzzle(pixels: Pixels) -> bool:
    return shows_a_cut_up_picture(Scene(pixels))


class GoalMatcher:
    """Matches shots to one goal image. Reuse it: it remembers the grids, and every shot by its key."""

    def __init__(
        self, goal: Shot, size: Size | None, crop: Crop | None, known: tuple[Grid, Board] | None = None
    ) -> None:
        """`known` is what OCR read in the goal, whose numbers the pieces then keep."""
        self._goal_shot, self._crop, self._known = goal, crop, known
        self._size = known[1].size if known else goal.outline.size if goal.outline else size
        self._cut: tuple[Pairing, Holes] | None = None
        self._places: dict[tuple[int, ...], list[Layout]] = {}
        self._seen: dict[Hashable, _Seen] = {}
        self._tried: set[Hashable] = set()
        self._blank_inferred = False

    @cached_property
    def _goal(self) -> Scene:
        return Scene(self._goal_shot.pixels())

    def read(
        self, shots: Sequence[Shot], grids: Sequence[Grid] = (), thorough: bool = True
    ) -> tuple[list[ImageReading | None], ImageReading | None]:
        """A reading for each shot and for the goal, or None where matching has nothing to say.

        `grids` are where other evidence put a board. Unless `thorough`, a board is looked for only there,
        where one was before, and where a shot differs from the goal.
        """
        try:
            self._goal.extent.any()
        except BadImage:
            return [None] * len(shots), None
        most_tried = len(self._tried) + CUTS_TRIED
        if (outline := self._goal_shot.outline) and outline.is_exact:
            grid, most_tried = _grid(outline).mapped(self._goal.from_image), 0
            self._cut = self._cut or (Pairing.in_place(Layout(grid, grid)), Holes.of(self._goal, grid))
        # The first shots of a played game differ least from one another, so the order is spread out.
        step = max(len(shots) // CUTS_TRIED, 1)
        # A better cut makes every shot unread again.
        while unread := [
            s for start in range(step) for s in shots[start::step] if self._is_unread(s, thorough)
        ]:
            for shot in unread:
                self._seen[shot.version] = self._look(shot, grids, thorough, len(self._tried) < most_tried)
        seen = [self._seen[shot.version] for shot in shots]
        goal = self._goal_board(shots)
        for key in list(islice(self._seen, max(len(self._seen) - MOST_REMEMBERED, 0))):
            del self._seen[key]
        image_readings = [*(_image_reading(each, goal) for each in seen), self._goal_reading(goal, seen)]
        if self._blank_inferred:
            image_readings = [each and replace(each, inferred_goal=goal) for each in image_readings]
        return image_readings[:-1], image_readings[-1]

    def _is_unread(self, shot: Shot, thorough: bool) -> bool:
        seen = self._seen.get(shot.version)
        return seen is None or (thorough > seen.thorough and not (seen.pairing and seen.pairing.whole))

    def _look(self, shot: Shot, grids: Sequence[Grid], thorough: bool, may_cut: bool) -> _Seen:
        """Match one shot. Any error becomes that image's outcome alone."""
        try:
            scene = Scene(shot.pixels(), None if shot.outline else self._crop)
            hints = [_grid(shot.outline)] if shot.outline else []
            hints = [grid.mapped(scene.from_image) for grid in (*hints, *grids)]
            found = self._boards(scene, hints, shot.outline is not None, thorough)
            if may_cut and not (found and found[0].whole) and (shot.version, thorough) not in self._tried:
                self._tried.add((shot.version, thorough))
                if self._recut(scene, hints, shot.outline, thorough):
                    found = self._boards(scene, hints, shot.outline is not None, thorough)
                    if self._cut and found and thorough and not shot.outline:
                        # No earlier shot vouches that this is the image's only board.
                        found = find_pieces(scene, self._goal, self._cut[0].layout.goal, found[:1])
                        if shows_two_boards(found):
                            self._places.clear()
            if not found:
                return _Seen(
                    thorough, is_other_picture=thorough and not self._known and shows_a_cut_up_picture(scene)
                )
            quads = scene.quads_of(found[0].layout.shot)
            return _Seen(thorough, found[0], quads, TWO_BOARDS if shows_two_boards(found) else None)
        except BadImage as error:
            return _Seen(True, fault=error.message)
        except Exception as error:
            bug = Message(
                "picture-bug", "matching failed on this image, which is a bug ({error})", error=repr(error)
            )
            return _Seen(True, fault=bug)

    def _recut(self, scene: Scene, hints: Sequence[Grid], outline: Outline | None, thorough: bool) -> bool:
        """Take the cut that this shot shows, if it is better than the present one."""
        given = [_grid(self._goal_shot.outline)] if self._goal_shot.outline else []
        given += [self._known[0]] if self._known else []
        in_goal = [grid.mapped(self._goal.from_image) for grid in given]
        # Only a size that was given or read is trusted without seeing where the board ends.
        size = outline.size if outline else self._size
        layouts = (
            each
            for grid in hints
            if grid.size == size
            for each in layouts_for_shot(grid, self._goal, in_goal)
        )
        cut = best_of(filter(None, (pair(scene, self._goal, each, fixed_goal=False) for each in layouts)))
        if not (cut and cut.whole):
            cut = best_of(filter(None, [cut, find_cut(scene, self._goal, size, thorough)]))
        if cut is None or (self._cut and not _is_better(cut, self._cut[0])):
            return False
        self._cut = cut, Holes.of(self._goal, cut.layout.goal)
        self._places = {scene.shape: [cut.layout]}
        self._seen.clear()
        return True

    def _boards(self, scene: Scene, hints: Sequence[Grid], outlined: bool, thorough: bool) -> list[Pairing]:
        if self._cut is None:
            return []
        grid, places = self._cut[0].layout.goal, self._places.setdefault(scene.shape, [])
        hinted = [Layout(hint, grid) for hint in hints if hint.size == grid.size]
        found = []
        for layout in [*hinted[:outlined], *places, *hinted[outlined:]]:
            if pairing := pair(scene, self._goal, layout):
                # A board in order may be a preview, unless a person or another deal vouches for its place.
                if pairing.whole and (pairing.shuffled or layout not in hinted[outlined:]):
                    return [pairing]
                found.append(pairing)
        if thorough:
            found = sorted([*found, *find_pieces(scene, self._goal, grid)], key=merit, reverse=True)
        found = [each for each in found if each.shuffled or not self._is_preview(each, places)]
        if found and found[0].whole and found[0].shuffled and not shows_two_boards(found):
            places[:] = [found[0].layout, *places][:PLACES_KEPT]
        return found

    def _is_preview(self, solved: Pairing, places: Sequence[Layout]) -> bool:
        """Whether pieces in order lie where no deal did, or show the whole picture with no blank."""
        if places:
            return not any(solved.layout.shot.overlaps(place.shot) for place in places)
        return not solved.plain

    def _goal_board(self, shots: Sequence[Shot]) -> Board | None:
        if self._cut is None or not self._cut[0].whole:
            return None
        if self._known:
            return self._known[1]
        cut, holes = self._cut
        size, marked = cut.layout.goal.size, self._goal_shot.outline
        homes = [marked.blank] if marked and marked.size == size else []
        for shot in shots:
            pairing = self._seen[shot.version].pairing
            if shot.outline and shot.outline.blank is not None and shot.outline.size == size and pairing:
                homes.append(pairing.pieces[shot.outline.blank])
        pairings = [cut, *(each.pairing for each in self._seen.values() if each.pairing)]
        home = next((each for each in (*homes, blank_home(pairings, holes, size)) if each is not None), None)
        self._blank_inferred = home is None
        home = likely_blank_home(pairings, holes, size) if home is None else home
        return None if home is None else in_reading_order(size, home)

    def _goal_reading(self, goal: Board | None, seen: Sequence[_Seen]) -> ImageReading | None:
        if self._cut is None:
            is_picture = any(each.is_other_picture for each in seen)
            return ImageReading(Doubt(UNMATCHED_GOAL), READ_BY) if is_picture else None
        grid = self._cut[0].layout.goal
        doubt = Doubt(NO_BLANK if self._cut[0].whole else NOT_CUT, (("?",) * grid.cols,) * grid.rows)
        return ImageReading(goal or doubt, READ_BY, self._goal.quads_of(grid))


def _grid(outline: Outline) -> Grid:
    return Grid.from_corners(outline.corners, outline.size)


def _is_better(cut: Pairing, old: Pairing) -> bool:
    """Whether a cut is better. A whole cut gives way only to one that shows it to be part of the board."""
    if not old.whole:
        return merit(cut) > merit(old)
    return (
        cut.whole and cut.layout.goal.area > 1.1 * old.layout.goal.area and len(cut.pieces) > len(old.pieces)
    )


def _image_reading(seen: _Seen, goal: Board | None) -> ImageReading | None:
    if seen.pairing is None:
        reason = seen.fault or (OTHER_PICTURE if seen.is_other_picture else None)
        return ImageReading(Doubt(reason), READ_BY) if reason else None
    if seen.decided is None or seen.decided[0] != goal:
        result = board_of(seen.pairing, None if seen.fault else goal)
        if seen.fault and isinstance(result, Doubt):
            result = replace(result, reason=seen.fault, cells=())
        seen.decided = goal, ImageReading(result, READ_BY, seen.quads)
    return seen.decided[1]
