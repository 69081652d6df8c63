"""Find how a picture was cut up, with no goal image: from one shot's own seams, or from two shots."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from audit.puzzle.board import Size
from audit.readings.values import Doubt
from audit.vision.cells.grid import Grid
from audit.vision.cells.scene import Scene, colours_of
from audit.vision.cells.seams import snapped
from audit.vision.checks.choice import NO_TILE_SET
from audit.vision.checks.other_pictures import shows_a_cut_up_picture
from audit.vision.job import ImageJob
from audit.vision.picture_limits import FINDING
from audit.vision.pixels import Array
from audit.vision.tiles.pairing import Pairing
from audit.vision.tiles.piece_search import find_cut
from audit.vision.tiles.pieces import Pieces


@dataclass(eq=False)
class OpenShot:
    job: ImageJob
    scene: Scene
    size: Size | None

    @cached_property
    def marked(self) -> list[Grid]:
        outline = self.job.shot.outline
        grids = [Grid.from_corners(outline.corners, outline.size)] if outline else []
        return [grid.mapped(self.scene.from_image) for grid in grids]

    @property
    def pointed_at(self) -> int | None:
        """The cell that a person says is the blank."""
        return self.job.shot.outline.blank if self.job.shot.outline else None

    @cached_property
    def grids(self) -> list[Grid]:
        return self.marked or self.scene.edge_grids(self.size)[: FINDING.own_grids]

    @cached_property
    def cuts(self) -> list[Pieces]:
        """The grids that a shot's own edges suggest."""
        return [Pieces(self.scene, snapped(self.scene, grid)) for grid in self.grids]

    @cached_property
    def shows_a_picture(self) -> bool:
        return shows_a_cut_up_picture(self.scene)

    @property
    def shows_signs(self) -> bool:
        """Whether a shot has tiles and a blank, and OCR named none. Half-read numbers stay with OCR."""
        return self.job.is_boardless and any(cut.shows_its_blank for cut in self.cuts)

    @cached_property
    def colours(self) -> Array:
        return colours_of(self.scene.pixels)


def cuts_from_one(shot: OpenShot) -> Iterator[Pieces]:
    """The cuts of one shot that are plainly a whole shuffled picture, or that a person has marked."""
    result = shot.job.seen.result
    if not shot.job.is_boardless or (isinstance(result, Doubt) and result.reason == NO_TILE_SET):
        return
    for cut in shot.cuts:
        is_a_puzzle = cut.size.cells > 4 and cut.shows_its_blank and cut.joins.is_a_cut_up_picture
        if shot.pointed_at is not None or (is_a_puzzle and (shot.marked or cut.is_outlined)):
            yield cut


def cuts_from_two(first: OpenShot, second: OpenShot) -> Iterator[Pieces]:
    """The cuts whose pieces moved from one shot to the other."""
    if np.minimum(first.colours, second.colours).sum() < FINDING.same_colours:
        return
    if not any(shot.shows_a_picture or shot.shows_signs for shot in (first, second)):
        return
    for pieces in first.cuts if first.marked else ():
        found = pieces.find(second.scene, second.grids)
        if found and _shows_the_cut(found[0]) and found[0].shuffled:
            yield pieces
    if (cut := find_cut(first.scene, second.scene, second.size, thorough=True)) and _shows_the_cut(cut):
        yield Pieces(first.scene, cut.layout.shot)
        yield Pieces(second.scene, cut.layout.goal)  # since the first may show the whole picture


def _shows_the_cut(pairing: Pairing) -> bool:
    return pairing.whole and not pairing.too_fine and len(pairing.twins) < len(pairing.pieces) / 3
