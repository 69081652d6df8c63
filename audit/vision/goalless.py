"""Read picture puzzles that have no goal image, by matching the pieces of one deal in all the others."""

from collections import deque
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from weakref import WeakKeyDictionary, WeakSet

import cv2
import numpy as np

from audit.messages import Message
from audit.puzzle.board import Size
from audit.readings.values import Crop, Doubt, Quad, Sighting
from audit.vision.cells.grid import Grid
from audit.vision.cells.scene import Scene
from audit.vision.cells.seams import snapped
from audit.vision.checks.blank import Blank, blank_piece
from audit.vision.checks.choice import NO_TILE_SET
from audit.vision.checks.other_pictures import shows_a_cut_up_picture
from audit.vision.checks.pictures import board_of
from audit.vision.job import Job
from audit.vision.pixels import Array
from audit.vision.tiles.matching import MOST_REMEMBERED, READ_BY, TWO_BOARDS
from audit.vision.tiles.pairing import Pairing
from audit.vision.tiles.piece_search import find_cut, shows_two_boards
from audit.vision.tiles.pieces import Pieces

MOST_PICTURES = 40  # that are remembered, each of a few megabytes
MOST_SEARCHED = 6  # of those, the latest, that a shot is searched for beyond its own edges
MOST_PARTNERS = 3  # other shots that are compared with one whose cells are not yet known
EDGE_GRIDS = 2  # of one shot
SAME_COLOURS = 0.5  # overlap of two histograms, without the page's own colour

SECOND_DEAL = Message(
    "picture-second-deal",
    "this looks like a picture puzzle whose pieces cannot be told from one screenshot: "
    "add another deal of the same picture",
)
NO_BLANK = Message(
    "picture-blank-unknown",
    "no cell can be told to be the blank: add more deals, or point at it on the page of serve",
)


@dataclass(eq=False)
class _Shot:
    job: Job
    scene: Scene
    size: Size | None

    @cached_property
    def marked(self) -> list[Grid]:
        outline = self.job.shot.outline
        grids = [Grid.from_corners(outline.corners, outline.size)] if outline else []
        return [grid.mapped(self.scene.from_image) for grid in grids]

    @cached_property
    def grids(self) -> list[Grid]:
        return self.marked or self.scene.edge_grids(self.size)[:EDGE_GRIDS]

    @cached_property
    def cuts(self) -> list[Pieces]:
        """The ways to cut it up that its own edges suggest."""
        return [Pieces(self.scene, snapped(self.scene, grid)) for grid in self.grids]

    def cuts_that_stand_alone(self) -> Iterator[Pieces]:
        result = self.job.seen.result
        has_numbers = not self.job.is_boardless or (
            isinstance(result, Doubt) and result.reason == NO_TILE_SET
        )
        for cut in () if has_numbers else self.cuts:
            is_a_puzzle = cut.size.cells > 4 and cut.shows_its_blank and cut.joins.is_a_cut_up_picture
            if self.pointed_at is not None or (is_a_puzzle and (self.marked or cut.is_outlined)):
                yield cut

    @cached_property
    def colours(self) -> Array:
        counts = cv2.calcHist([self.scene.pixels], [0, 1, 2], None, [8] * 3, [0, 256] * 3).ravel()
        counts[counts.argmax()] = 0
        return np.asarray(counts / max(counts.sum(), 1))

    @property
    def pointed_at(self) -> int | None:
        return self.job.shot.outline.blank if self.job.shot.outline else None


@dataclass(frozen=True)
class _Match:
    pieces: Pieces
    pairing: Pairing
    quads: tuple[Quad, ...]
    is_finished: bool
    has_two_boards: bool
    pointed_at: int | None  # the cell that a person says is the blank


class DealMatcher:
    """Keep it between calls: it remembers the pictures, each shot's match, and the last unmatched shots."""

    def __init__(self, size: Size | None, crop: Crop | None) -> None:
        self._size, self._crop = size, crop
        self._pictures: deque[Pieces] = deque(maxlen=MOST_PICTURES)  # the latest first
        self._matches: dict[Hashable, _Match] = {}
        self._searched: dict[Hashable, WeakSet[Pieces]] = {}  # for each shot, the pictures that it lacks
        self._unconfirmed: WeakKeyDictionary[Pieces, _Shot] = WeakKeyDictionary()  # with its only shot
        self._uncut: dict[Hashable, None] = {}  # the shots that look like a puzzle whose cells were not found
        self._waiting: deque[_Shot] = deque(maxlen=MOST_PARTNERS)

    def read(self, jobs: Sequence[Job], thorough: bool) -> Iterator[Job]:
        """Give a sighting to each job that shows a picture puzzle, and yield it as soon as that is known.

        Unless `thorough`, a board is looked for only where one was before.
        """
        # A picture that is found late may be in an earlier shot too.
        for job in [*jobs] * (1 + thorough):
            if _key(job) not in self._matches:
                with job.failing_alone():
                    self._look(job, thorough)
            if _key(job) in self._matches:
                yield job
        for job in (job for job in jobs if _key(job) in self._uncut and _key(job) not in self._matches):
            if job.seen.read_by == "ocr":
                job.seen = replace(job.seen, result=Doubt(SECOND_DEAL))
        matched = {job: self._matches[_key(job)] for job in jobs if _key(job) in self._matches}
        for pieces in dict.fromkeys(match.pieces for match in matched.values()):
            self._decide(pieces, {job: match for job, match in matched.items() if match.pieces is pieces})
        for memory in self._matches, self._searched, self._uncut:
            for key in list(islice(memory, max(len(memory) - MOST_REMEMBERED, 0))):
                del memory[key]

    def _look(self, job: Job, thorough: bool) -> None:
        is_new = thorough and _key(job) not in self._searched
        pictures = [each for each in self._pictures if each not in self._searched.get(_key(job), ())]
        if not (pictures or is_new):
            return
        outline = job.shot.outline
        scene = Scene(job.shot.pixels(), None if outline else self._crop)
        shot = _Shot(job, scene, outline.size if outline else self._size)
        match = self._match(shot, pictures, thorough)
        if is_new and match is None:
            if not (self._add(shot, shot.cuts_that_stand_alone(), shot) or self._add(shot, self._cuts(shot))):
                self._waiting.appendleft(shot)
                self._uncut |= {_key(job): None} if job.is_boardless and shows_a_cut_up_picture(scene) else {}
        elif is_new and match:
            self._recut(shot, match)
        if thorough:
            self._searched[_key(job)] = WeakSet(self._pictures)

    def _recut(self, shot: _Shot, match: _Match) -> None:
        """A grid from one shot's edges may be rough, or only a part of the board. Two shots show more."""
        first, doubts = self._unconfirmed.pop(match.pieces, None), _doubts(match.pairing)
        cuts = _cuts_between(first, shot) if first and doubts else ()
        better = (
            cut for cut in cuts if any(_doubts(one) < doubts for one in cut.find(shot.scene, shot.grids))
        )
        if self._add(shot, better):
            self._pictures.remove(match.pieces)
            self._matches = {key: one for key, one in self._matches.items() if one.pieces is not match.pieces}

    def _add(self, shot: _Shot, cuts: Iterable[Pieces], alone: _Shot | None = None) -> bool:
        """Take the first cut that is of a deal for a new picture."""
        pieces = next((each for each in cuts if each.is_a_deal), None)
        if pieces:
            self._pictures.appendleft(pieces)
            self._unconfirmed |= {pieces: alone} if alone else {}
            self._match(shot, [pieces], thorough=True)
        return pieces is not None

    def _match(self, shot: _Shot, pictures: Sequence[Pieces], thorough: bool) -> _Match | None:
        def searches() -> Iterator[tuple[Pieces, list[Pairing]]]:
            yield from ((each, each.find(shot.scene, shot.marked)) for each in pictures)
            for each in pictures if thorough else ():
                yield each, each.find(shot.scene, shot.grids)
            for each in pictures[:MOST_SEARCHED] if thorough else ():
                yield each, each.search(shot.scene)

        best = None
        for pieces, found in searches():
            if found and (best is None or len(found[0].strays) < len(best[1][0].strays)):
                best = pieces, found
                if found[0].whole:
                    break
        if best is None or not (thorough or best[1][0].whole):
            return None
        pieces, (pairing, *_) = best
        quads = pairing.layout.shot.mapped(np.linalg.inv(shot.scene.from_image)).as_quads()
        self._matches[_key(shot.job)] = _Match(
            pieces, pairing, quads, pieces.is_finished(pairing), shows_two_boards(best[1]), shot.pointed_at
        )
        return self._matches[_key(shot.job)]

    def _cuts(self, shot: _Shot) -> Iterator[Pieces]:
        """The pieces that moved between an earlier shot and this one."""
        # Numbers that OCR half read are named better by OCR, unless they lie on a picture.
        if not (shot.job.is_boardless or shows_a_cut_up_picture(shot.scene)):
            return
        for other in self._waiting:
            if np.minimum(shot.colours, other.colours).sum() < SAME_COLOURS:
                continue
            for cut in other.cuts:
                found = cut.find(shot.scene, shot.grids)
                if found and _shows_the_cut(found[0]) and found[0].well_shuffled:
                    yield cut
            yield from _cuts_between(other, shot)

    def _decide(self, pieces: Pieces, matches: Mapping[Job, _Match]) -> None:
        pointed = [
            each.pairing.pieces[each.pointed_at] for each in matches.values() if each.pointed_at is not None
        ]
        pairings = [each.pairing for each in self._matches.values() if each.pieces is pieces]
        blank = Blank(pointed[0]) if pointed else blank_piece(pairings, pieces.holes, pieces.size)
        shown = next((each.pairing.pieces for each in matches.values() if each.is_finished), None)
        for job, match in matches.items():
            result = board_of(match.pairing, pieces.numbering(blank) if blank else None, NO_BLANK)
            if match.has_two_boards:
                result = Doubt(TWO_BOARDS, (("?",) * pieces.size.cols,) * pieces.size.rows)
            picture = pieces.picture(blank, shown) if blank else None
            job.seen = Sighting(result, READ_BY, match.quads, picture=picture)
            job.is_final = job.is_from_deals = True


def _cuts_between(first: _Shot, second: _Shot) -> Iterator[Pieces]:
    if (cut := find_cut(first.scene, second.scene, second.size, thorough=True)) and _shows_the_cut(cut):
        yield Pieces(first.scene, cut.layout.shot)
        yield Pieces(second.scene, cut.layout.goal)  # since the first may show the whole picture


def _doubts(pairing: Pairing) -> int:
    return len({*pairing.strays, *pairing.twins})


def _shows_the_cut(pairing: Pairing) -> bool:
    return pairing.whole and not pairing.too_fine and len(pairing.twins) < len(pairing.pieces) / 3


def _key(job: Job) -> Hashable:
    return job.shot.key, job.shot.outline
