"""Read picture puzzles that have no goal image, by matching the pieces of one deal in all the others."""

from collections import deque
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from weakref import WeakKeyDictionary, WeakSet

from audit.messages import Message
from audit.puzzle.board import Size
from audit.readings.values import Crop, Doubt, ImageReading, Quad
from audit.vision.cells.grid import Grid
from audit.vision.cells.scene import Scene
from audit.vision.checks.blank import Blank, blank_piece
from audit.vision.checks.pictures import board_of
from audit.vision.first_cut import OpenShot, cuts_from_one, cuts_from_two
from audit.vision.job import ImageJob
from audit.vision.picture_limits import BLANKS, FINDING
from audit.vision.shot import BadImage, Shot
from audit.vision.tiles.matching import MOST_REMEMBERED, READ_BY, TWO_BOARDS
from audit.vision.tiles.pairing import Pairing
from audit.vision.tiles.piece_search import shows_two_boards
from audit.vision.tiles.pieces import Pieces

MOST_PICTURES = 40  # that are remembered, each of a few megabytes
MOST_SEARCHED = 6  # of those, the latest, that a shot is searched for beyond its own edges
MOST_PARTNERS = 3  # other shots that are compared with one whose cells are not yet known

SECOND_DEAL = Message(
    "picture-second-deal",
    "this looks like a picture puzzle whose pieces cannot be told from one screenshot: "
    "add another deal of the same picture",
)
NO_BLANK = Message(
    "picture-blank-unknown",
    "no cell can be told to be the blank: add more deals, or point at it on the page of serve",
)


@dataclass(frozen=True)
class _Match:
    pieces: Pieces
    pairing: Pairing
    quads: tuple[Quad, ...]
    is_finished: bool
    has_two_boards: bool
    pointed_at: int | None  # the cell that a person says is the blank


class DealMatcher:
    """Matches deals to one another. Reuse it: it remembers pictures, matches and unmatched shots."""

    def __init__(self, size: Size | None, crop: Crop | None) -> None:
        self._size, self._crop = size, crop
        self._pictures: deque[Pieces] = deque(maxlen=MOST_PICTURES)  # the latest first
        self._matches: dict[Hashable, _Match] = {}
        self._searched: dict[Hashable, WeakSet[Pieces]] = {}  # for each shot, the pictures that it lacks
        self._unconfirmed: WeakKeyDictionary[Pieces, OpenShot] = WeakKeyDictionary()  # with its only shot
        # The shots that look like a puzzle that could not be cut, with their cells if those hold a blank.
        self._uncut: dict[Hashable, tuple[Quad, ...]] = {}
        self._waiting: deque[OpenShot] = deque(maxlen=MOST_PARTNERS)

    @property
    def grids(self) -> list[Grid]:
        """The grids of the latest boards, where a board of a picture with a goal image may lie too."""
        latest = islice(reversed(self._matches.values()), MOST_PARTNERS)
        return [Grid.from_quads(match.quads, match.pieces.size) for match in latest]

    def read(self, jobs: Sequence[ImageJob], thorough: bool) -> Iterator[ImageJob]:
        """Give a reading to each job that shows a picture puzzle, and yield it as soon as that is known.

        Unless `thorough`, a board is looked for only where one was before.
        """
        # A picture that is found late may be in an earlier shot too.
        for job in [*jobs] * (1 + thorough):
            if job.shot.version not in self._matches:
                with job.failing_alone():
                    self._look(job, thorough)
            if job.shot.version in self._matches:
                yield job
        for job in (
            job for job in jobs if job.shot.version in self._uncut and job.shot.version not in self._matches
        ):
            if job.seen.read_by == "ocr":
                job.seen = ImageReading(
                    Doubt(SECOND_DEAL), quads=self._uncut[job.shot.version], is_uncut=True
                )
        matched = {job: self._matches[job.shot.version] for job in jobs if job.shot.version in self._matches}
        for pieces in dict.fromkeys(match.pieces for match in matched.values()):
            self._decide(pieces, {job: match for job, match in matched.items() if match.pieces is pieces})
        for memory in self._matches, self._searched, self._uncut:
            for key in list(islice(memory, max(len(memory) - MOST_REMEMBERED, 0))):
                del memory[key]

    def learn_picture(self, deal: Shot, images: Iterable[Shot]) -> None:
        """Look for the whole picture of a deal that was read, in the images that have most of its colours."""
        pieces, scenes = self._matches[deal.version].pieces, []
        for image in images:
            with suppress(BadImage):
                scenes.append(Scene(image.pixels()))
        scenes = [scene for scene in scenes if scene.extent.min() >= FINDING.smallest_picture]
        for scene in sorted(scenes, key=pieces.colours_in, reverse=True)[:MOST_SEARCHED]:
            if pieces.learn_order(scene):
                return

    def _look(self, job: ImageJob, thorough: bool) -> None:
        is_new = thorough and job.shot.version not in self._searched
        pictures = [each for each in self._pictures if each not in self._searched.get(job.shot.version, ())]
        if not (pictures or is_new):
            return
        outline = job.shot.outline
        scene = Scene(job.shot.pixels(), None if outline else self._crop)
        shot = OpenShot(job, scene, outline.size if outline else self._size)
        match = self._match(shot, pictures, thorough)
        if is_new and match is None:
            with_others = (cut for other in self._waiting for cut in cuts_from_two(other, shot))
            if not (self._add(shot, cuts_from_one(shot), shot) or self._add(shot, with_others)):
                self._waiting.appendleft(shot)
                if job.is_boardless and shot.shows_a_picture:
                    grids = [
                        grid for grid, cut in zip(shot.grids, shot.cuts, strict=True) if cut.shows_its_blank
                    ]
                    self._uncut[job.shot.version] = scene.quads_of(grids[0]) if grids else ()
        elif is_new and match:
            self._recut(shot, match)
        if thorough:
            self._searched[job.shot.version] = WeakSet(self._pictures)

    def _recut(self, shot: OpenShot, match: _Match) -> None:
        """Cut a picture again from two shots. One shot's grid may be rough, or only a part of the board."""
        first, doubts = self._unconfirmed.pop(match.pieces, None), match.pairing.doubts
        cuts = cuts_from_two(first, shot) if first and doubts else ()
        better = (cut for cut in cuts if any(one.doubts < doubts for one in cut.find(shot.scene, shot.grids)))
        if self._add(shot, better):
            self._pictures.remove(match.pieces)
            self._matches = {key: one for key, one in self._matches.items() if one.pieces is not match.pieces}

    def _add(self, shot: OpenShot, cuts: Iterable[Pieces], alone: OpenShot | None = None) -> bool:
        """Start a new picture from the first of these cuts that shows a deal."""
        pieces = next((each for each in cuts if each.is_a_deal), None)
        if pieces:
            self._pictures.appendleft(pieces)
            self._unconfirmed |= {pieces: alone} if alone else {}
            self._match(shot, [pieces], thorough=True)
        return pieces is not None

    def _match(self, shot: OpenShot, pictures: Sequence[Pieces], thorough: bool) -> _Match | None:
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
        quads = shot.scene.quads_of(pairing.layout.shot)
        self._matches[shot.job.shot.version] = _Match(
            pieces, pairing, quads, pieces.is_finished(pairing), shows_two_boards(best[1]), shot.pointed_at
        )
        return self._matches[shot.job.shot.version]

    def _decide(self, pieces: Pieces, matches: Mapping[ImageJob, _Match]) -> None:
        pointed = [
            each.pairing.pieces[each.pointed_at] for each in matches.values() if each.pointed_at is not None
        ]
        pairings = [each.pairing for each in self._matches.values() if each.pieces is pieces]
        blank = Blank(pointed[0]) if pointed else blank_piece(pairings, pieces.holes, pieces.size)
        shown = next((each.pairing.pieces for each in matches.values() if each.is_finished), None)
        is_filled = not pieces.holes.plain and len({one.pieces for one in pairings}) >= BLANKS.deals_in_a_row
        for job, match in matches.items():
            result = board_of(match.pairing, pieces.numbering(blank) if blank else None, NO_BLANK)
            if isinstance(result, Doubt) and result.reason == NO_BLANK:
                result = replace(result, has_no_blank=is_filled)
            if match.has_two_boards:
                result = Doubt(TWO_BOARDS, (("?",) * pieces.size.cols,) * pieces.size.rows)
            picture = pieces.picture(blank, shown) if blank else None
            job.seen = ImageReading(result, READ_BY, match.quads, picture=picture)
            job.is_final = True
