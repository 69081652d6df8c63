"""Gather what the searches of one image find, until it is read or there is nothing left to try."""

import math
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from audit.messages import Message
from audit.puzzle.board import Board, Size
from audit.readings.values import Doubt
from audit.vision.cells.edges import grids_from_edges
from audit.vision.cells.glyphs import Colour
from audit.vision.cells.grid import Grid
from audit.vision.cells.in_cells import CELL, labels_in_cells
from audit.vision.cells.limits import CELLS
from audit.vision.cells.region import Region
from audit.vision.cells.search import COLOURED, FINER, LETTERS, QUICK, SPACED, LabelFinder, LabelSearch
from audit.vision.checks.board import TileSets, decide
from audit.vision.checks.choice import TWO_BOARDS, Choice, choose
from audit.vision.checks.limits import CHECKS
from audit.vision.shot import BadImage
from audit.vision.tiles.candidates import Candidate, find_candidate
from audit.vision.tiles.crop_cache import CropCache
from audit.vision.tiles.cutout import Cutout, cut_out
from audit.vision.tiles.evidence import CropEvidence, consult_tesseract
from audit.vision.tiles.limits import TILES

TIME_LIMIT = 60  # CPU seconds for one image, so that a busy machine reads the same
TURNS = (90, 270, 180)  # degrees, for a board with no edges that lies on its side or upside down
USUAL_INKS = ((0, 0, 0), (255, 255, 255))  # tried where no label was read that could show the ink


@dataclass(slots=True)
class BoardSearch:
    """The candidates found in one image: `boards` are like a set of tiles, and `others` are not."""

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
    def evidence(self) -> list[CropEvidence]:
        """The crops that Tesseract must read before there can be an outcome."""
        return [cell for candidate in self.boards for cell in candidate.evidence]

    def outcome(self) -> Choice | Doubt:
        consult_tesseract(self.evidence)
        decisions = [
            Choice(each, decide(each, self.tile_sets, self.size is not None, self.is_goal))
            for each in self.boards
        ]
        return choose(decisions, self.others, self.is_goal)

    def is_final(self, outcome: Choice | Doubt) -> bool:
        """Whether a board was found that no further search could displace."""
        if isinstance(outcome, Doubt):
            return False
        if isinstance(outcome.result, Doubt):
            return outcome.result.has_no_blank
        return self.is_goal or not (outcome.is_goal_shaped and self._may_be_preview(outcome.candidate))

    def _may_be_preview(self, candidate: Candidate) -> bool:
        return candidate.grid.area <= CELLS.preview_share * self.area

    def pursue(self, searches: Iterable[Iterable[Cutout]]) -> Choice | Doubt:
        """Run one search after another, until the outcome is beyond doubt."""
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

    def harder_searches(
        self, region: Region, known: Grid | None, is_plain: bool
    ) -> Iterator[Iterable[Cutout]]:
        """Yield the slower searches in turn. Each sees what the earlier ones found.

        `known` is the grid of an earlier shot of this size, and `is_plain` whether the quick search read it.
        """
        labels = LabelFinder(region.pixels)
        yield by_labels(region, QUICK, labels)
        if found := self._upright():
            yield in_cells(region, found.grid)
        if known:
            # The quick search reads this app, so what is left unread is seldom the search's fault.
            if is_plain and found and len(found.grid.cells_in_common(known)) == len(known.places):
                return
            yield in_cells(region, known)
        for edges in grids_from_edges(region.pixels, self.size)[:1]:
            grid = edges.mapped(region.to_image)
            # Once a board is found, only another way to cut it up can help.
            if not found or (grid.overlaps(found.grid) and len(grid.places) >= len(found.places)):
                yield from self.each_way_up(region, grid)
        yield by_labels(region, SPACED, labels)
        if (found := self._upright()) and self._hides_nothing(found):
            return
        if math.prod(region.pixels.shape[:2]) > QUICK.most_pixels:
            yield by_labels(region, FINER, labels)
        yield by_labels(region, COLOURED, labels)
        if found := self._upright():
            yield by_labels(region, LabelSearch(ink_colour=_ink_colour(found)), labels)
            return
        yield by_labels(region, LETTERS, labels)
        for colour in USUAL_INKS:
            yield by_labels(region, LabelSearch(ink_colour=colour), labels)
        for degrees in TURNS:
            if not self._way_up():
                yield by_labels(region.turned(degrees), QUICK)

    def each_way_up(self, region: Region, grid: Grid) -> Iterator[list[Cutout]]:
        """Cut out a grid's cells in their known orientation, or else in each orientation until they read."""
        turns = [grid]
        for _ in range(3):
            turns.append(turns[-1].turned())
        if way_up := self._way_up():
            yield in_cells(region, max(turns, key=lambda turn: turn.steps[0] @ way_up.steps[0]))
            return
        for turn in turns:
            if self._way_up() or not (cutouts := in_cells(region, turn)):
                return
            yield cutouts

    def _upright(self) -> Candidate | None:
        """The fullest candidate on which the engines agree, as they would not if it were turned."""
        upright = [each for each in self.boards if each.agreed >= CELLS.upright * each.size.cells]
        return max(upright, key=lambda candidate: candidate.distinct, default=None)

    def _way_up(self) -> Grid | None:
        """Find a grid of numbers, whether a board or not, that reads so well that it must be upright."""
        # Tesseract is not asked about the other grids, so the recognizer must be sure of more there.
        others = (
            each
            for each in self.others
            if each.sure >= max(CELLS.surely_upright * each.size.cells, TILES.fewest_numbers)
        )
        found = self._upright() or next(others, None)
        return found.grid if found else None

    def _hides_nothing(self, found: Candidate) -> bool:
        """Whether no search in other colours could add to a board. A small one may be only a corner."""
        return found.is_clear and found.size.cells > CHECKS.small_board and not self._may_be_preview(found)

    def _is_plainly_faulty(self, outcome: Choice | Doubt) -> bool:
        """Whether two boards are clear, or two searches agree on one, so that searching on is pointless."""
        if isinstance(outcome, Doubt) or isinstance(outcome.result, Board):
            return False
        candidate = outcome.candidate
        if (
            outcome.result.reason == TWO_BOARDS
            and candidate.is_clear
            and any(each.is_clear and not each.grid.overlaps(candidate.grid) for each in self.boards)
        ):
            return True
        read = [cell.firm for cell in candidate.evidence]
        same = [each for each in self.boards if [cell.firm for cell in each.evidence] == read]
        # The lattice of the labels may have lost a row, which the search by cells would have seen.
        by_cells = any(each.cutout.lattice.anchor is not None and not each.around for each in same)
        whole = set(candidate.cutout.lattice.labels) & set(candidate.cutout.grid.places) <= set(
            candidate.places
        )
        return whole and candidate.is_clear and len(same) >= 2 and by_cells


def by_labels(region: Region, search: LabelSearch, labels: LabelFinder | None = None) -> list[Cutout]:
    """The cells of the lattices that the labels form."""
    return [cut_out(region, lattice) for lattice in (labels or LabelFinder(region.pixels)).lattices(search)]


def in_cells(region: Region, grid: Grid) -> list[Cutout]:
    """The cells of a grid that is known from other evidence, if they hold labels."""
    square_on, flat = region.around(grid, CELL)
    lattice = labels_in_cells(square_on.pixels, flat)
    return [cut_out(square_on, lattice)] if lattice else []


def locate_grid(region: Region, size: Size | None) -> Grid | None:
    """The largest grid of labels that is like a board, whether or not it can be read."""
    found, labels = BoardSearch(size, False, {}, CropCache(), region.area), LabelFinder(region.pixels)
    for search in (QUICK, LETTERS, COLOURED):
        found.add(by_labels(region, search, labels))
        if found.boards:
            return max((each.grid for each in found.boards), key=lambda grid: grid.area)
    return None


def _ink_colour(candidate: Candidate) -> Colour:
    """The usual colour of a grid's labels. A few may include a mark of another colour."""
    colours = [cell.crop.colour for cell in candidate.evidence if cell.likeliest and cell.crop.colour]
    return tuple(np.median(colours, axis=0).tolist())
