"""Gather what the searches of one image find, until it is read or there is nothing left to try."""

import math
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from audit.messages import Message
from audit.puzzle.board import Board, Size
from audit.readings.values import Doubt
from audit.vision.cells.edges import grids_from_edges
from audit.vision.cells.grid import Grid
from audit.vision.cells.in_cells import CELL, labels_in_cells
from audit.vision.cells.region import Region
from audit.vision.cells.search import QUICK, THOROUGH, Search, lattices_of_labels
from audit.vision.checks.board import TileSets, decide
from audit.vision.checks.choice import Decision, choose
from audit.vision.shot import BadImage
from audit.vision.tiles.candidates import Candidate, find_candidate
from audit.vision.tiles.crop_cache import CropCache
from audit.vision.tiles.cutout import Cutout, cut_out
from audit.vision.tiles.evidence import Evidence, consult_tesseract

TIME_LIMIT = 60  # CPU seconds for one image, so that a busy machine reads the same; the hardest take ten
# A board in goal order that takes up less of the image than this may be a preview beside the real one.
PREVIEW_SHARE = 0.04
# For a board on its side, upside down, or tilted by more than a lattice follows.
TURNS = (90, 270, 180, 35, 325, 55, 305, 135, 225)
EDGE_GRIDS = 3  # of the grids that the edges suggest, those that are read
UPRIGHT = 0.4  # of the cells, read alike by both engines


@dataclass(slots=True)
class Survey:
    size: Size | None
    is_goal: bool
    tile_sets: TileSets
    crops: CropCache
    area: float = 0  # of the image
    boards: list[Candidate] = field(default_factory=list)
    others: list[Candidate] = field(default_factory=list)

    def add(self, cutouts: Iterable[Cutout]) -> None:
        for cutout in cutouts:
            if candidate := find_candidate(self.crops.shared(cutout), self.size):
                (self.boards if candidate.is_board_like else self.others).append(candidate)

    @property
    def evidence(self) -> list[Evidence]:
        """All that Tesseract must be asked about before there can be an outcome."""
        return [cell for candidate in self.boards for cell in candidate.evidence]

    def outcome(self) -> Decision | Doubt:
        consult_tesseract(self.evidence)
        decisions = [
            Decision(each, decide(each, self.tile_sets, self.size is not None, self.is_goal))
            for each in self.boards
        ]
        return choose(decisions, self.others, self.is_goal)

    def is_final(self, outcome: Decision | Doubt) -> bool:
        """Whether this is a board that no further search could displace."""
        if isinstance(outcome, Doubt) or isinstance(outcome.result, Doubt):
            return False
        return (
            self.is_goal
            or not outcome.is_goal_shaped
            or outcome.candidate.grid.area > PREVIEW_SHARE * self.area
        )

    def pursue(self, searches: Iterable[Iterable[Cutout]]) -> Decision | Doubt:
        """Take one search after another, until the outcome is beyond doubt."""
        deadline = time.thread_time() + TIME_LIMIT
        outcome = self.outcome()
        for cutouts in searches:
            if time.thread_time() > deadline:
                raise BadImage(
                    Message(
                        "image-too-slow",
                        "the image took more than {seconds} seconds to search: "
                        "say where the board is with --crop",
                        seconds=TIME_LIMIT,
                    )
                )
            self.add(cutouts)
            outcome = self.outcome()
            if self.is_final(outcome) or self._is_plainly_faulty(outcome):
                break
        return outcome

    def thorough_searches(
        self, region: Region, known: Sequence[Grid], is_plain: bool
    ) -> Iterator[Iterable[Cutout]]:
        """Find which way up the board is, then look harder that way. Each step sees what the last found."""
        yield by_labels(region, QUICK)
        if found := self._upright():
            yield in_cells(region, found.grid)
        for grid in known:
            if is_plain and found and len(found.grid.cells_in_common(grid)) == len(grid.places):
                # The quick search reads this app, so what is left unread is seldom the search's fault.
                yield from (by_labels(region, search) for search in THOROUGH[:1])
                return
            yield in_cells(region, grid)
        edges = [grid.mapped(region.to_image) for grid in grids_from_edges(region.pixels, self.size)]
        for grid in edges[:EDGE_GRIDS]:
            # Once a board is found, only another way to cut it up can help.
            if not found or (grid.overlaps(found.grid) and len(grid.places) >= len(found.places)):
                yield from self.each_way_up(region, grid)
        for degrees in TURNS:
            if self._upright():
                break
            yield by_labels(region.turned(degrees), QUICK)
        best = self._upright()
        if best and best is not found:
            yield in_cells(region, best.grid)
        turned = region.turned(_turn_of(best.grid) if best else 0)
        yield from (by_labels(turned, search) for search in THOROUGH)

    def each_way_up(self, region: Region, grid: Grid) -> Iterator[list[Cutout]]:
        """The cells of a grid, turned as they are known to be, or else each way until they read."""
        turns = [grid]
        for _ in range(3):
            turns.append(turns[-1].turned())
        if best := self._upright():
            yield in_cells(region, max(turns, key=lambda turn: turn.steps[0] @ best.grid.steps[0]))
            return
        for turn in turns:
            if not self._upright() and (cutouts := in_cells(region, turn)):
                yield cutouts
            else:
                return

    def _upright(self) -> Candidate | None:
        """The fullest candidate on which the engines agree, as they would not if it were turned."""

        def agreed(candidate: Candidate) -> int:
            return len(
                {
                    cell.likeliest
                    for cell in candidate.evidence
                    if cell.likeliest and cell.both_read(cell.likeliest)
                }
            )

        upright = [each for each in self.boards if agreed(each) >= UPRIGHT * each.size.cells]
        return max(upright, key=lambda candidate: candidate.distinct, default=None)

    def _is_plainly_faulty(self, outcome: Decision | Doubt) -> bool:
        """Whether two searches firmly read the same in every cell. Looking on could only overrule them."""
        if isinstance(outcome, Doubt) or isinstance(outcome.result, Board):
            return False
        candidate = outcome.candidate
        read = [cell.firm for cell in candidate.evidence]
        clear = all(cell.firm is not None or cell.crop.digits is None for cell in candidate.evidence)
        same = [each for each in self.boards if [cell.firm for cell in each.evidence] == read]
        # The lattice of the labels may have lost a row, which the search by cells would have seen.
        by_cells = any(each.cutout.lattice.anchor is not None and not each.around for each in same)
        whole = set(candidate.cutout.lattice.labels) & set(candidate.cutout.grid.places) <= set(
            candidate.places
        )
        return whole and clear and read.count(None) <= 2 and len(same) >= 2 and by_cells


def by_labels(region: Region, search: Search) -> Iterator[Cutout]:
    """The cells of the lattices that the labels form."""
    for lattice in lattices_of_labels(region.pixels, search):
        yield cut_out(region, lattice)


def in_cells(region: Region, grid: Grid) -> list[Cutout]:
    """The cells of a grid that is known from other evidence, if they hold labels."""
    square_on, flat = region.around(grid, CELL)
    lattice = labels_in_cells(square_on.pixels, flat)
    return [cut_out(square_on, lattice)] if lattice else []


def _turn_of(grid: Grid) -> int:
    """The turn that stands this grid upright, or none if a lattice follows its tilt."""
    across, down = grid.steps[0]
    degrees = math.degrees(math.atan2(down, across))
    return min((0, *TURNS), key=lambda turn: abs((degrees - turn + 180) % 360 - 180))
