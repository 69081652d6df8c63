"""The one pipeline from pixels to boards: find the cells, name the tiles, check the board.

Tiles are named by OCR where it can, and otherwise by matching them to the cells of a goal image.
"""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from audit.puzzle.board import Size
from audit.readings.values import Crop, Doubt, ImageReading, Quad
from audit.vision.board_search import locate_grid
from audit.vision.cells.grid import Grid
from audit.vision.cells.region import Region
from audit.vision.checks.batch import cross_checked, with_blank
from audit.vision.checks.board import FINISHED, TileSets
from audit.vision.checks.choice import FirmLabels
from audit.vision.job import ImageJob, board_in
from audit.vision.merge import adopt, fill_in
from audit.vision.ocr import BatchOcr
from audit.vision.pixels import Pixels
from audit.vision.shot import BadImage, Outline, Shot
from audit.vision.tiles.recognizer import shared_recognizer
from audit.vision.tiles.tesseract import ready_pytesseract, require_tesseract
from audit.vision.workers import libraries_on_one_thread

if TYPE_CHECKING:
    from audit.vision.goalless import DealMatcher
    from audit.vision.tiles.matching import GoalMatcher

MOST_REMEMBERED = 20_000  # readings, of about 8 kB each
MOST_MATCHERS = 8


@dataclass(frozen=True, slots=True)
class _Remembered:
    """What OCR made of an image, and the tile sets that it went by."""

    seen: ImageReading
    is_final: bool
    firm: Sequence[FirmLabels]
    tile_sets: TileSets

    def holds_under(self, tile_sets: TileSets) -> bool:
        board = self.seen.result
        if isinstance(board, Doubt):
            return self.tile_sets == tile_sets or not board.best
        before, now = self.tile_sets.get(board.size), tile_sets.get(board.size)
        return before == now or (before is None and now == frozenset(board.tiles))


class ImageReader:
    """Reads batches of images. Reuse it: it remembers the images, tiles and grids that it has seen."""

    def __init__(
        self, size: Size | None = None, crop: Crop | None = None, corners: Quad | None = None
    ) -> None:
        """`crop` is the left, top, width and height of the part to look at. `corners` need a `size`."""
        self._size, self._crop = size, crop
        self._outline = Outline(corners, size) if corners and size else None
        self._ocr = BatchOcr(size, crop)
        self._memory: OrderedDict[Hashable, _Remembered] = OrderedDict()
        self._matchers: OrderedDict[Hashable, GoalMatcher] = OrderedDict()
        self._deals: DealMatcher | None = None
        self._one_call_at_a_time = threading.Lock()

    def read(
        self,
        shots: Sequence[Shot],
        goals: Sequence[Shot] = (),
        tile_sets: TileSets | None = None,
        progress: Callable[[int, int], None] | None = None,
        thorough: bool = True,
        from_deals: bool = False,
    ) -> tuple[list[ImageReading], list[ImageReading]]:
        """A reading for each shot, and one for each goal image. `tile_sets` come from typed goals.

        Without `thorough`, a shot that the quick search leaves in doubt stays in doubt.
        With `from_deals`, a picture that has no goal image is read too, and its readings have a `picture`.
        """
        jobs = [
            ImageJob(
                shot if shot.outline or not self._outline else replace(shot, outline=self._outline),
                index < len(goals),
                index,
            )
            for index, shot in enumerate([*goals, *shots])
        ]
        if not jobs:
            return [], []
        require_tesseract()
        # Both engines load while the first image is searched. An error comes up again on first use.
        with self._one_call_at_a_time, libraries_on_one_thread(), ThreadPoolExecutor(2) as loader:
            loader.submit(shared_recognizer)
            loader.submit(ready_pytesseract)
            done: set[ImageJob] = set()
            known = dict(tile_sets or {})
            for job in self._settle(jobs[: len(goals)], jobs[len(goals) :], known, thorough, from_deals):
                if progress and job not in done:
                    done.add(job)
                    progress(len(done), len(jobs))
        seen = cross_checked([job.seen for job in jobs])
        of_goals, of_shots = seen[: len(goals)], seen[len(goals) :]
        return of_shots, [with_blank(goal, of_shots) for goal in of_goals]

    def known_picture(self, shot: Shot, wholes: Sequence[Shot] = ()) -> ImageReading | None:
        """Read a deal of a picture that is known from earlier deals, skipping the search for labels.

        If one of the `wholes` shows that picture whole, it is known from then on.
        """
        with self._one_call_at_a_time, libraries_on_one_thread():
            job = ImageJob(shot, is_goal=False)
            if not (self._deals and [*self._deals.read([job], thorough=False)]):
                return None
            if wholes:
                self._deals.learn_picture(shot, wholes)
                [*self._deals.read([job], thorough=False)]
            return job.seen

    def locate(self, pixels: Pixels) -> Crop | None:
        """The box (left, top, width, height) of a labelled board, whether or not it can be read."""
        try:
            region = Region.of(pixels, self._crop)
        except BadImage:
            return None
        if self._outline:
            return region.box_around(Grid.from_corners(self._outline.corners, self._outline.size).corners)
        grid = locate_grid(region, self._size)
        return region.box_around(grid.corners) if grid else None

    def _settle(
        self,
        goals: list[ImageJob],
        shots: list[ImageJob],
        tile_sets: dict[Size, frozenset[int]],
        thorough: bool,
        from_deals: bool,
    ) -> Iterator[ImageJob]:
        """Give every job its reading, and yield it when that is done, perhaps more than once."""
        put_together = [goal for goal in goals if goal.shot.outline and goal.shot.outline.is_exact]
        self._sort_among(put_together, shots, thorough)
        for hard in (False, True):
            yield from self._by_ocr(
                [goal for goal in goals if goal not in put_together], dict(tile_sets), hard
            )
        for goal in goals:
            if board := board_in(goal.seen):
                tile_sets.setdefault(board.size, frozenset(board.tiles))
        # Beside a goal that shows no labels, OCR would only search every shot in vain.
        for goal in (goal for goal in goals if goal.is_boardless):
            left = _not_matched(shots)
            matches, of_goal = self._match(goal, left, thorough)
            if board_in(of_goal) and all(map(board_in, matches)):
                adopt(goal, of_goal, left, matches)
        yield from self._by_ocr(shots, tile_sets, False)
        for goal in goals:
            unread = [job for job in shots if not board_in(job.seen)]
            if board_in(goal.seen) and goal.seen.read_by == "ocr" and unread:
                fill_in(goal, unread, self._match(goal, unread, thorough)[0])
            elif isinstance(goal.seen.result, Doubt) and goal.seen.result.reason != FINISHED:
                left = _not_matched(shots)
                matches, of_goal = self._match(goal, left, thorough)
                adopt(goal, of_goal, left, matches)
        if from_deals:
            yield from self._by_deals(shots, False)
        if thorough and from_deals and not any(board_in(job.seen) for job in shots):
            # If OCR makes nothing of the first two, it would only search the others in vain.
            yield from self._by_ocr(shots[:2], tile_sets, True)
            if not any(board_in(job.seen) for job in shots):
                yield from self._by_deals(shots, True)
        if thorough:
            yield from self._by_ocr(shots, tile_sets, True)
            yield from self._by_deals(shots, True) if from_deals else ()
        yield from shots

    def _sort_among(self, goals: list[ImageJob], shots: list[ImageJob], thorough: bool) -> None:
        """A game keeps its board in one place, so only the first shot is searched for its pictures."""
        places = self._deals.grids if self._deals else []
        for some, hard in ((shots[:1], thorough and not places), (shots, False)) if goals[1:] else ():
            for goal in goals:
                left = _not_matched(some)
                for job, match in zip(left, self._match(goal, left, hard, places)[0], strict=True):
                    if match and (board := board_in(match)):
                        job.seen, job.is_final = match, True
                        places = [Grid.from_quads(match.quads, board.size)]

    def _by_deals(self, shots: list[ImageJob], thorough: bool) -> Iterator[ImageJob]:
        """Match the unread shots to one another. Beside a board that OCR read, numbers stay with OCR."""
        has_numbers = any(board_in(job.seen) and job.seen.read_by == "ocr" for job in shots)
        jobs = [job for job in shots if job.may_be_a_picture and (job.is_boardless or not has_numbers)]
        if jobs and thorough and self._deals is None:
            from audit.vision.goalless import DealMatcher

            self._deals = DealMatcher(self._size, self._crop)
        yield from self._deals.read(jobs, thorough) if self._deals else ()

    def _by_ocr(self, jobs: list[ImageJob], tile_sets: TileSets, thorough: bool) -> Iterator[ImageJob]:
        """Read each image once, and none that is remembered."""
        fresh: dict[Hashable, list[ImageJob]] = {}
        matched = [(job, job.seen) for job in jobs if job.seen.read_by != "ocr"]
        for job in (job for job in jobs if not job.is_final):
            key: Hashable = job.shot.key, job.shot.outline, job.is_goal
            known = self._memory.get(key)
            if known and known.holds_under(tile_sets) and (known.is_final or not thorough):
                self._memory.move_to_end(key)
                job.seen, job.is_final, job.firm = known.seen, known.is_final, known.firm
            else:
                fresh.setdefault(key, []).append(job)
        read = self._ocr.read([same[0] for same in fresh.values()], tile_sets, thorough)
        for (key, same), job in zip(fresh.items(), read, strict=True):
            _keep(
                self._memory,
                key,
                _Remembered(job.seen, job.is_final, job.firm, dict(tile_sets)),
                MOST_REMEMBERED,
            )
            for copy in same:
                copy.seen, copy.is_final, copy.firm = job.seen, job.is_final, job.firm
            yield from same if job.is_final else ()
        for job, seen in matched:
            job.seen = seen if job.is_boardless else job.seen

    def _match(
        self, goal: ImageJob, shots: list[ImageJob], thorough: bool, places: Sequence[Grid] = ()
    ) -> tuple[list[ImageReading | None], ImageReading | None]:
        # Imported late: SciPy takes longer to load than twenty numbered boards take to read.
        from audit.vision.tiles.matching import GoalMatcher

        board = board_in(goal.seen)
        key = goal.shot.key, goal.shot.outline, board
        if key not in self._matchers:
            known = (Grid.from_quads(goal.seen.quads, board.size), board) if board else None
            _keep(self._matchers, key, GoalMatcher(goal.shot, self._size, self._crop, known), MOST_MATCHERS)
        grids = places or [*self._ocr.grids, *(self._deals.grids if self._deals else ())]
        matches, of_goal = self._matchers[key].read([job.shot for job in shots], grids, thorough)
        return [match and replace(match, goal_image=goal.index) for match in matches], of_goal


def _not_matched(shots: list[ImageJob]) -> list[ImageJob]:
    return [job for job in shots if job.seen.read_by == "ocr" or not board_in(job.seen)]


def _keep(memory: OrderedDict[Hashable, Any], key: Hashable, value: object, most: int) -> None:
    memory[key] = value
    if len(memory) > most:
        memory.popitem(last=False)
