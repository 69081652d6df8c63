"""Read a batch by OCR: every image quickly, with what earlier ones showed, and the rest thoroughly."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise

import cv2

from audit.messages import Message
from audit.puzzle.board import Board, Size
from audit.readings.values import Crop, Doubt, ImageReading
from audit.vision.board_search import BoardSearch, by_labels, in_cells
from audit.vision.cells.grid import Grid
from audit.vision.cells.limits import CELLS
from audit.vision.cells.region import Region
from audit.vision.cells.search import QUICK
from audit.vision.checks.board import TileSets
from audit.vision.checks.choice import Choice, firm_labels
from audit.vision.job import ImageJob
from audit.vision.pixels import Pixels
from audit.vision.reference import Reference
from audit.vision.shot import BadImage
from audit.vision.tiles.alphabets import NUMBERS
from audit.vision.tiles.crop_cache import CropCache
from audit.vision.tiles.cutout import Cutout
from audit.vision.tiles.evidence import CropEvidence, consult_tesseract, consult_tesseract_once, recognize
from audit.vision.workers import in_parallel

LARGEST_WAVE = 32  # images between calls to Tesseract, which bounds memory and keeps progress moving
FIRST_HARD_WAVE = 2  # images; a harder search takes too long to leave a core idle
MOST_REFERENCES = 4  # earlier shots that a new one is compared with
CROPS_A_TASK = 8  # the recognizer's own batch
UNREAD_OUTLINE = Message("image-outline-unread", "no set of tiles was read in the cells that were marked")


@dataclass(eq=False, slots=True)
class _Pass:
    """What one pass over an image holds until its wave ends."""

    job: ImageJob
    search: BoardSearch
    cutouts: list[Cutout] = field(default_factory=list)
    grey: Pixels | None = None  # if it was searched, and so may become a reference
    reference: Reference | None = None

    @property
    def marked(self) -> Grid | None:
        outline = self.job.shot.outline
        return Grid.from_corners(outline.corners, outline.size) if outline else None


class BatchOcr:
    """Keeps the crops that it has read, and the latest shots that it read soundly."""

    def __init__(self, size: Size | None, crop: Crop | None) -> None:
        self._size, self._crop = size, crop
        self._crops = CropCache()
        self._references: list[Reference] = []

    @property
    def grids(self) -> list[Grid]:
        return [reference.board.grid for reference in self._references]

    def read(self, jobs: Sequence[ImageJob], tile_sets: TileSets, thorough: bool) -> Iterator[ImageJob]:
        """Give every job a reading. A few go first, so that the others can learn from them."""
        first = FIRST_HARD_WAVE if thorough else 1
        for start, end in pairwise([0, *range(first, len(jobs), LARGEST_WAVE), len(jobs)]):
            wave = [self._begin(job, tile_sets, thorough) for job in jobs[start:end]]
            if thorough:
                yield from (each.job for each in _stepped(self._search_thoroughly, wave))
            else:
                self._read_quickly(wave)
                yield from (each.job for each in wave)
            self._references[:0] = [each.reference for each in reversed(wave) if each.reference]
            del self._references[MOST_REFERENCES:]

    def _begin(self, job: ImageJob, tile_sets: TileSets, thorough: bool) -> _Pass:
        # A thorough search has its own crops, in case a badly cut one stands for its group in the batch.
        crops = CropCache(self._crops) if thorough else self._crops
        return _Pass(job, BoardSearch(self._size, job.is_goal, tile_sets, crops))

    def _read_quickly(self, wave: list[_Pass]) -> None:
        wave = _each(self._cut, wave)
        # In the batch's order, so that which crop stands for a group never depends on timing.
        for each in wave:
            each.cutouts = [self._crops.shared(cutout) for cutout in each.cutouts]
        _read_ahead([cutout for each in wave for cutout in each.cutouts[:1]])
        wave = _each(lambda each: each.search.add(each.cutouts), wave)
        # If this fails, each image asks for itself, and so only the one at fault is lost.
        with contextlib.suppress(BadImage):
            consult_tesseract([cell for each in wave for cell in each.search.evidence])
        _each(lambda each: _settle(each, each.search.outcome(), is_plain=True), wave)

    def _cut(self, each: _Pass) -> None:
        region, grey, references = self._open(each)
        if marked := each.marked:
            _read_marked(each, region, marked)
            if each.job.is_final:
                return
        if cutouts := next(filter(None, (reference.recut(region, grey) for reference in references)), None):
            each.cutouts = cutouts
            return
        hard = [reference.board.grid for reference in references if not reference.is_plain][:1]
        each.cutouts = [
            *by_labels(region, QUICK),
            *(cutout for grid in hard for cutout in in_cells(region, grid)),
        ]
        each.grey = grey

    def _search_thoroughly(self, each: _Pass) -> None:
        region, each.grey, references = self._open(each)
        known = references[0].board.grid if references else None
        is_plain = all(reference.is_plain for reference in references)
        _settle(each, each.search.pursue(each.search.harder_searches(region, known, is_plain)))
        each.job.is_final = True

    def _open(self, each: _Pass) -> tuple[Region, Pixels, list[Reference]]:
        region = Region.of(each.job.shot.pixels(), self._crop)
        grey, each.search.area = cv2.cvtColor(region.pixels, cv2.COLOR_RGB2GRAY), region.area
        return (
            region,
            grey,
            [reference for reference in self._references if reference.grey.shape == grey.shape],
        )


def _read_marked(each: _Pass, region: Region, marked: Grid) -> None:
    """Read a board at the corners that a person marked, with no search."""
    search = replace(each.search, size=marked.size, area=0, boards=[], others=[])
    if isinstance(outcome := search.pursue(search.each_way_up(region, marked)), Choice):
        each.job.seen, each.job.is_final = outcome.image_reading, isinstance(outcome.result, Board)
    else:
        unread = Doubt(UNREAD_OUTLINE, (("?",) * marked.cols,) * marked.rows)
        each.job.seen = ImageReading(unread, quads=marked.as_quads())


def _settle(each: _Pass, outcome: Choice | Doubt, is_plain: bool = False) -> None:
    job, search = each.job, each.search
    board, is_final = outcome.candidate if isinstance(outcome, Choice) else None, search.is_final(outcome)
    # Marked cells are reported, unless a search reads them better, or they show nothing and it finds a board.
    if each.marked and not (is_final and board and (job.is_boardless or each.marked.overlaps(board.grid))):
        return
    job.seen, job.is_final = (
        ImageReading(outcome) if isinstance(outcome, Doubt) else outcome.image_reading,
        is_final,
    )
    job.firm = [] if is_final else [firm_labels(candidate) for candidate in search.boards]
    if is_final and board and each.grey is not None:
        beside = [
            other.cutout for other in search.boards + search.others if not other.grid.overlaps(board.grid)
        ]
        each.reference = Reference(each.grey, board, beside, is_plain and board.cutout.lattice.anchor is None)


def _read_ahead(cutouts: list[Cutout]) -> None:
    """Run both engines at once on the crops that are new, spread over the cores."""
    crops = dict.fromkeys(
        crop for each in cutouts if each.lattice.merit >= CELLS.likely_board for crop in each.inked
    )
    # The recognizer takes crops of one width together.
    cells = [
        CropEvidence(crop, NUMBERS)
        for crop in sorted(crops, key=lambda crop: crop.box[2] - crop.box[0])
        if not crop.recognized
    ]
    tasks = [partial(recognize, cells[at : at + CROPS_A_TASK]) for at in range(0, len(cells), CROPS_A_TASK)]
    with contextlib.suppress(BadImage):  # Tesseract is asked again, where its failure can be reported
        list(
            in_parallel(
                lambda task: task(), [partial(consult_tesseract_once, cells), *tasks] if cells else []
            )
        )


def _each(step: Callable[[_Pass], None], wave: list[_Pass]) -> list[_Pass]:
    """Take one step for every image, and return those that are still open."""
    return [each for each in _stepped(step, wave) if not each.job.is_final]


def _stepped(step: Callable[[_Pass], None], wave: list[_Pass]) -> Iterator[_Pass]:
    """Run a step on each image, and yield the images in order as they finish."""

    def guarded(each: _Pass) -> _Pass:
        with each.job.failing_alone():
            step(each)
        return each

    return in_parallel(guarded, wave)
