"""Read the boards in a batch of images.

Every image first gets a quick search. Tiles that look alike across the batch are then read once,
and only the images that this leaves in doubt are searched thoroughly, each by itself.
"""

import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from audit.errors import AuditError
from audit.inputs.images import shot_of
from audit.puzzle.board import Board, Size
from audit.readings.values import Crop, Doubt, Quad, Sighting
from audit.vision.cells.search import QUICK, THOROUGH, View, find_grids
from audit.vision.checks.batch import cross_checked, with_blank
from audit.vision.checks.board import TileSets
from audit.vision.checks.choice import NO_BOARD, OTHER_GRID, as_sighting, is_board_like
from audit.vision.memory import Memory, Work
from audit.vision.pictures import (
    GOAL_NEEDED,
    OTHER_PICTURE,
    UNMATCHED_GOAL,
    read_as_pictures,
    shows_picture_puzzle,
)
from audit.vision.pixels import Pixels
from audit.vision.shot import BadImage, Outline, Shot
from audit.vision.survey import Survey, TooSlow, search_thoroughly
from audit.vision.tiles.candidates import find_layout
from audit.vision.tiles.crop_cache import Looks, read_ahead
from audit.vision.tiles.evidence import consult_tesseract
from audit.vision.tiles.recognizer import shared_recognizer
from audit.vision.tiles.tesseract import TesseractFailed, prepare_tesseract, require_tesseract
from audit.vision.workers import in_parallel, libraries_on_one_thread

CHUNK = 64  # images between calls to Tesseract, which bounds memory and keeps progress moving


@dataclass(eq=False, slots=True)
class _Job:
    shot: Shot
    is_goal: bool
    thorough: bool
    work: Work | None = None
    survey: Survey | None = None
    outcome: Sighting | None = None

    @property
    def is_boardless(self) -> bool:
        result = self.outcome.result if self.outcome else None
        return isinstance(result, Doubt) and result.reason in (NO_BOARD, OTHER_GRID)


class ImageReader:
    def __init__(
        self, size: Size | None = None, crop: Crop | None = None, corners: Quad | None = None
    ) -> None:
        """`crop` is the left, top, width and height of the part to look at, in upright pixels."""
        self._size, self._crop = size, crop
        self._memory = Memory()
        self._outline = Outline(corners, size) if corners and size else None

    def read(
        self,
        shots: Sequence[Shot | Path],
        goals: Sequence[Shot | Path] = (),
        tile_sets: Mapping[Size, frozenset[int]] | None = None,
        progress: Callable[[int, int], None] | None = None,
        thorough: bool = True,
    ) -> tuple[list[Sighting], list[Sighting]]:
        """A sighting for each shot, and one for each goal image. `tile_sets` come from typed goals."""
        jobs = [_Job(_shot(each), True, thorough) for each in goals]
        jobs += [_Job(_shot(each), False, thorough) for each in shots]
        if not jobs:
            return [], []
        require_tesseract()
        # Both readers load while the first images are searched. An error comes up again on first use.
        with libraries_on_one_thread(), ThreadPoolExecutor(1) as loader:
            loader.submit(shared_recognizer)
            loader.submit(prepare_tesseract)
            for done, _ in enumerate(self._settle(jobs, dict(tile_sets or {})), start=1):
                if progress:
                    progress(done, len(jobs))
        seen = cross_checked([job.outcome for job in jobs if job.outcome])
        of_goals, of_shots = seen[: len(goals)], seen[len(goals) :]
        return of_shots, [with_blank(goal, of_shots) for goal in of_goals]

    def locate(self, pixels: Pixels | Path) -> Crop | None:
        """The box (left, top, width, height) of a numbered board, whether or not it can be read."""
        try:
            view = View.of(_shot(pixels).pixels() if isinstance(pixels, Path) else pixels, self._crop)
        except BadImage:
            return None
        for search in (QUICK, *THOROUGH[:2]):
            layouts = (find_layout(grid, self._size) for grid in find_grids(view, search))
            if boards := [layout for layout in layouts if layout and is_board_like(layout)]:
                return view.box_around(max(boards, key=lambda layout: layout.area).quads.reshape(-1, 2))
        return None

    def _settle(self, jobs: list[_Job], tile_sets: dict[Size, frozenset[int]]) -> Iterator[_Job]:
        """Give every job its outcome, and yield each once. The goals come first."""
        looks, typed, goals = Looks(), dict(tile_sets), [job for job in jobs if job.is_goal]
        waiting = []
        for start in range(0, len(jobs), CHUNK):
            chunk = jobs[start : start + CHUNK]
            self._survey_quickly(chunk, looks)
            for job in _each(partial(self._finish, tile_sets=typed), [job for job in chunk if job.is_goal]):
                if job.outcome and isinstance(goal := job.outcome.result, Board):
                    tile_sets.setdefault(goal.size, frozenset(goal.tiles))
                yield job
            shots = [job for job in chunk if not job.is_goal]
            # Beside a goal with no numbers, try pictures before looking harder for numbers.
            if any(goal.is_boardless for goal in goals):
                waiting += [job for job in shots if job.survey and not job.survey.boards]
            yield from _each(
                partial(self._finish, tile_sets=tile_sets), [job for job in shots if job not in waiting]
            )
        self._match_pictures(waiting, [goal for goal in goals if goal.is_boardless])
        yield from _each(partial(self._finish, tile_sets=tile_sets), waiting)
        _explain_pictures(
            [job for job in jobs if job.is_boardless and job.thorough and not job.is_goal], goals
        )

    def _match_pictures(self, shots: list[_Job], goals: list[_Job]) -> None:
        paths = [job.shot for job in shots], [job.shot for job in goals]
        of_shots, of_goals = read_as_pictures(*paths, self._size, self._crop)
        for job in goals:
            job.outcome = of_goals.get(job.shot, job.outcome)
        for job in shots:
            job.outcome = of_shots.get(job.shot, job.outcome)

    def _survey_quickly(self, jobs: list[_Job], looks: Looks) -> None:
        # In the batch's order, so that which face stands for a look never depends on timing.
        grids = {
            job: [looks.shared(grid) for grid in job.work.grids]
            for job in _each(self._search, jobs)
            if job.work
        }

        read_ahead(grid for each in grids.values() for grid in each)

        def survey(job: _Job) -> None:
            job.survey = Survey(self._size, job.is_goal)
            job.survey.add(grids[job])

        surveyed = _each(survey, [job for job in jobs if job.work])
        faces = [face for job in surveyed if job.survey and not job.outcome for face in job.survey.faces]
        # If this fails, each image asks for itself, and so only the one at fault is lost.
        with contextlib.suppress(TesseractFailed):
            consult_tesseract(faces)

    def _search(self, job: _Job) -> None:
        job.work = self._memory.recall(job.shot.key)
        if job.work is None:
            view = View.of(job.shot.pixels(), self._crop)
            job.work = Work(find_grids(view, QUICK), view.area)
            self._memory.keep(job.shot.key, job.work)

    def _finish(self, job: _Job, tile_sets: TileSets) -> None:
        work, survey = job.work, job.survey
        job.work = job.survey = None
        if job.outcome or not work or not survey:
            return
        consult_tesseract(survey.faces)
        outcome = survey.outcome(tile_sets)
        if survey.is_final(outcome, work.area) or not job.thorough:
            job.outcome = as_sighting(outcome)
            return
        question = job.is_goal, frozenset(tile_sets.items())
        if question not in work.outcomes:
            alone = Survey(self._size, job.is_goal)
            outcome = search_thoroughly(View.of(job.shot.pixels(), self._crop), work.grids, alone, tile_sets)
            work.outcomes[question] = as_sighting(outcome)
        job.outcome = work.outcomes[question]


def _shot(image: Shot | Path) -> Shot:
    return shot_of(image) if isinstance(image, Path) else image


def _explain_pictures(boardless: list[_Job], goals: list[_Job]) -> None:
    """Where a picture puzzle went unread, the lack of numbers is not the cause."""
    unread = Sighting(Doubt(OTHER_PICTURE if goals else GOAL_NEEDED))

    def explain(job: _Job) -> None:
        if shows_picture_puzzle(job.shot):
            job.outcome = unread

    if unread in [job.outcome for job in _each(explain, boardless)]:
        for goal in goals:
            if goal.is_boardless:
                goal.outcome = Sighting(Doubt(UNMATCHED_GOAL))


def _each(step: Callable[[_Job], None], jobs: list[_Job]) -> Iterator[_Job]:
    """Take one step of every job. Whatever goes wrong with an image becomes that image's outcome."""

    def guarded(job: _Job) -> _Job:
        try:
            step(job)
        except (BadImage, TooSlow, TesseractFailed) as error:
            job.outcome = Sighting(Doubt(str(error)))
        except AuditError:
            raise
        except Exception as error:
            job.outcome = Sighting(Doubt(f"the reader failed on this image, which is a bug ({error!r})"))
        return job

    return in_parallel(guarded, jobs)
