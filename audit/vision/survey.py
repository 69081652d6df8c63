"""Gather what the searches of one image find, until it is read or there is nothing left to try."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from audit.puzzle.board import Board, Size
from audit.readings.values import Doubt
from audit.vision.cells.search import QUICK, THOROUGH, TURNS, Search, View, find_grids
from audit.vision.checks.board import CONFIRMED_SHARE, TileSets, decide
from audit.vision.checks.choice import Finding, choose, is_board_like
from audit.vision.tiles.candidates import Layout, find_layout
from audit.vision.tiles.crop_cache import Looks
from audit.vision.tiles.crops import Face
from audit.vision.tiles.cutout import Grid
from audit.vision.tiles.evidence import both_read, consult_tesseract, firm_number, likeliest

TIME_LIMIT = 60  # seconds for one image; the hardest take about five
# A board in goal order that takes up less of the image than this may be a preview beside the real one.
PREVIEW_SHARE = 0.04


class TooSlow(Exception):
    """An image took longer than its limit. The message is the cause."""


@dataclass(slots=True)
class Survey:
    size: Size | None
    is_goal: bool
    boards: list[Layout] = field(default_factory=list)
    others: list[Layout] = field(default_factory=list)

    def add(self, grids: Iterable[Grid]) -> None:
        for grid in grids:
            if layout := find_layout(grid, self.size):
                (self.boards if is_board_like(layout) else self.others).append(layout)

    @property
    def faces(self) -> list[Face]:
        """Those that Tesseract must be asked about before there can be an outcome."""
        return [face for layout in self.boards for face in layout.faces]

    def outcome(self, tile_sets: TileSets) -> Finding | Doubt:
        findings = [
            Finding(each, decide(each, tile_sets, self.size is not None, self.is_goal))
            for each in self.boards
        ]
        return choose(findings, self.others, self.is_goal)

    def is_final(self, outcome: Finding | Doubt, image_area: float) -> bool:
        """Whether this is a board that no further search could displace."""
        if isinstance(outcome, Doubt) or isinstance(outcome.result, Doubt):
            return False
        return self.is_goal or not outcome.is_goal_shaped or outcome.layout.area > PREVIEW_SHARE * image_area


def search_thoroughly(view: View, quick: list[Grid], survey: Survey, tile_sets: TileSets) -> Finding | Doubt:
    """`quick` is what the quick search found."""
    deadline = time.monotonic() + TIME_LIMIT
    looks = Looks()
    for search in _searches(survey):
        if time.monotonic() > deadline:
            raise TooSlow(
                f"the image took more than {TIME_LIMIT} seconds to search: say where the board is with --crop"
            )
        survey.add(map(looks.shared, quick if search == QUICK else find_grids(view, search)))
        consult_tesseract(survey.faces)
        outcome = survey.outcome(tile_sets)
        if survey.is_final(outcome, view.area) or _is_plainly_faulty(outcome, survey):
            break
    return outcome


def _searches(survey: Survey) -> Iterator[Search]:
    """Find which way up the board is, then look harder that way. Each step sees what the last one found."""
    upright = 0
    for degrees in (0, *TURNS):
        yield replace(QUICK, degrees=degrees)
        if any(map(_is_upright, survey.boards)):
            upright = degrees
            break
    for search in THOROUGH:
        yield replace(search, degrees=upright)


def _is_upright(layout: Layout) -> bool:
    agreed = {number for face in layout.faces if (number := likeliest(face)) and both_read(face, number)}
    return len(agreed) >= CONFIRMED_SHARE * layout.size.cells


def _is_plainly_faulty(outcome: Finding | Doubt, survey: Survey) -> bool:
    """Whether two searches firmly read the same tiles in every cell. Looking on could only overrule them."""
    if isinstance(outcome, Doubt) or isinstance(outcome.result, Board):
        return False
    read = [firm_number(face) for face in outcome.layout.faces]
    clear = all(
        number is not None or face.digits is None
        for number, face in zip(read, outcome.layout.faces, strict=True)
    )
    same = sum([firm_number(face) for face in layout.faces] == read for layout in survey.boards)
    whole = set(outcome.layout.grid.labelled) <= set(outcome.layout.places)
    return whole and clear and read.count(None) <= 1 and same >= 2
