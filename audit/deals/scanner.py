"""Turn a stream of timed frames into views, holding only a few frames at a time."""

from collections import deque
from dataclasses import replace
from functools import lru_cache
from typing import Protocol

from audit.deals.edges import Edges
from audit.deals.frames import Frame, Screenshot, same_pixels, same_sighting
from audit.deals.known_tiles import Cells, KnownTiles
from audit.deals.pace import Pace
from audit.deals.settling import SETTLE, Rest, advance
from audit.deals.views import EXCERPT_SIDE, Excerpt, View, box_around, compare
from audit.messages import Message
from audit.puzzle.board import Board, Size
from audit.readings.values import Crop, Doubt, Labels, Sighting

BETWEEN_MOVES = 0.12  # seconds; longer than one frame of a slide in a GIF
SECOND_LOOKS = (0.6, 1.5)  # seconds into a rest at which an unread board is read again: it may have faded in
SAMPLE_GAP = 0.2  # seconds between the frames that are looked at while the pixels never keep still
SAMPLES_READ = 3  # that must be read as one board, for it to count as settled
SAMPLES_UNREAD = 6  # that must be nearly alike, for a board that can't be read to count as settled
MOSTLY_STILL = 0.3  # share of the edges that sparkles or a spinning tile may change; a shuffle changes more
NEARLY_SAME = 0.08  # share of the edges that a clock or a highlighted button may change
LOST = 2.0  # seconds of motion after which the board may no longer be where it was
SEARCH_EAGERLY = 5.0  # seconds of motion with no board, after which it is looked for only once a second
FEWEST_KNOWN = 2  # tiles that must be recognised for a frame to show the board
REMEMBERED = 4  # screens with no board
FRUITLESS = 12  # thorough searches before the first board

NOT_CLEAR = Message("recording-deal-unclear", "this board was never seen whole and clear")


class Read(Protocol):
    def __call__(self, screenshot: Screenshot, thorough: bool) -> Sighting: ...


class Scanner:
    """Watches the board alone once it has been read, so that a timer or an advert is no change."""

    def __init__(
        self, read: Read, crop: Crop | None = None, excerpt_side: int = EXCERPT_SIDE, in_play: bool = False
    ) -> None:
        """With `in_play`, a shorter rest will do for a board that is read soundly."""
        self._least_rest = BETWEEN_MOVES if in_play else SETTLE
        self.views: list[View] = []
        self._read, self._crop, self._excerpt_side = read, crop, excerpt_side
        self._edges = lru_cache(maxsize=2 * SAMPLES_UNREAD)(Edges.of)
        self._glance = lru_cache(maxsize=SAMPLES_READ)(lambda screenshot: read(screenshot, thorough=False))
        self._box = crop
        self._rest: Rest | None = None
        self._viewed: Rest | None = None  # the rest of the latest view, as it was when it was last read
        self._samples: deque[Frame] = deque(maxlen=SAMPLES_UNREAD)
        self._restless = False  # whether this game has shown a board that settled without keeping still
        self._located = self._searched = 0.0  # when the board was last seen, and last looked for
        self._tiles: KnownTiles | None = None
        self._pace: Pace | None = None
        self._unmatched: deque[tuple[View, Screenshot]] = deque(maxlen=REMEMBERED)
        self._fruitless = 0
        self._menus: deque[Edges] = deque(maxlen=REMEMBERED)

    def feed(self, frame: Frame) -> None:
        """Take the next frame. One that stays on show is fed again with a later time."""
        rest = self._rest = advance(self._rest, frame, self._same)
        if rest.seconds >= SETTLE or (rest.seconds >= self._least_rest and self._is_sound(rest)):
            self._at_rest(rest)
        elif not self._samples or frame.time - self._samples[-1].time >= SAMPLE_GAP:
            self._samples.append(frame)
            if self._pace:
                self._pace.add(frame)
            self._in_motion()

    def finish(self) -> None:
        """The last frame has no duration. It is a view if it came straight after one, with no animation."""
        rest = self._rest
        if rest and rest.seconds < SETTLE and self.views and rest.first.time <= self.views[-1].end + 0.05:
            self._look(rest.first.time, rest.frame)

    def _is_sound(self, rest: Rest) -> bool:
        if self._viewed and self._viewed.first is rest.first:
            return True
        return isinstance(self._glance(rest.frame.screenshot).result, Board)

    def _same(self, first: Frame, second: Frame) -> bool:
        return self._edges(first.screenshot, self._box).same(self._edges(second.screenshot, self._box))

    def _change(self, first: Frame, second: Frame) -> float:
        before, after = (self._edges(frame.screenshot, self._box) for frame in (first, second))
        return before.changed_share(after)

    def _at_rest(self, rest: Rest) -> None:
        self._samples.clear()
        viewed, self._located = self._viewed, rest.frame.time
        if viewed is None or viewed.first is not rest.first:
            self._viewed = rest
            self._look(rest.first.time, rest.frame)
        elif not self.views[-1].board and any(viewed.seconds < due <= rest.seconds for due in SECOND_LOOKS):
            self._viewed = rest
            if not same_pixels(viewed.frame.screenshot, rest.frame.screenshot, self._box):
                self._look(rest.first.time, rest.frame)
        self.views[-1].end = rest.frame.time

    def _in_motion(self) -> None:
        """Where the pixels never keep still, a board has settled once it keeps being read the same."""
        samples = list(self._samples)[-SAMPLES_READ:]
        # Most motion is a slide or a fade that will soon end, and reading it would be wasted.
        if len(self._samples) < (SAMPLES_READ if self._restless or not self._tiles else SAMPLES_UNREAD):
            return
        first, last = samples[0], samples[-1]
        unseen = last.time - self._located
        if unseen > LOST:
            self._box = self._crop
        if self._box is self._crop:
            if unseen > SEARCH_EAGERLY and last.time - self._searched < 1:
                return
        elif self._change(first, last) > MOSTLY_STILL:
            return
        self._searched, sighting = last.time, self._glance(last.screenshot)
        if isinstance(sighting.result, Board):
            self._box, self._located = box_around(sighting.quads, 0), last.time
            if all(same_sighting(sighting, self._glance(frame.screenshot)) for frame in samples):
                self._restless = self._tiles is not None
                self._look(first.time, last)
        elif len(self._samples) == SAMPLES_UNREAD and self._change(self._samples[0], last) < NEARLY_SAME:
            self._look(self._samples[0].time, last)
            self._samples.clear()

    def _look(self, start: float, frame: Frame) -> None:
        screenshot = frame.screenshot
        view = View(start, frame.time, self._glance(screenshot))
        if not view.board:
            self._read_harder(view, screenshot)
        if self._pace:
            self._pace.add(frame)
            view.motion = self._pace.motion
        if board := view.board:
            self._add_board(view, board, frame)
            return
        if view.size:
            self._pace = None  # a toast changes many cells at once too
        if view.size is None or (self._unmatched and self._unmatched[-1][0] is view):
            self._box = self._crop
        if (
            self.views
            and view.size
            and (self.views[-1].size, self.views[-1].cells) == (view.size, view.cells)
        ):
            self.views[-1].end = view.end
        else:
            self.views.append(view)

    def _add_board(self, view: View, board: Board, frame: Frame) -> None:
        screenshot, quads = frame.screenshot, view.sighting.quads
        self._box = box_around(quads, 0)
        self._tiles = KnownTiles(screenshot.pixels, board, quads, view.sighting.as_shown)
        self._pace = Pace(frame, self._box, board.size)
        while self._unmatched:
            self._match(*self._unmatched.pop())
        if self.views and self.views[-1].board == board:
            self.views[-1].end = view.end
            return
        view.size, view.cells = board.size, board.tiles
        view.excerpt = Excerpt.of(screenshot.pixels, quads, self._excerpt_side)
        view.sighting = replace(view.sighting, quads=())
        self.views.append(view)

    def _read_harder(self, view: View, screenshot: Screenshot) -> None:
        """The thorough search is slow, so it is spared a covered board and a menu that it has seen."""
        matched = self._match(view, screenshot)
        if matched and self._tiles and not compare(view.cells, self._tiles.board.tiles)[1]:
            return
        edges = self._edges(screenshot, self._crop)
        self._fruitless = 0 if self._tiles else self._fruitless + 1
        # Where no board is ever found, search only as often as the screens between can be made up for.
        gives_up = self._fruitless > FRUITLESS and self._fruitless % REMEMBERED
        if not matched and (gives_up or any(edges.changed_share(m) < NEARLY_SAME for m in self._menus)):
            self._unmatched.append((view, screenshot))
            return
        view.sighting = self._read(screenshot, thorough=True)
        if view.board or self._match(view, screenshot):
            return
        self._unmatched.append((view, screenshot))
        if cells := _cells_read(view.sighting):
            view.size, view.cells = _size(view.sighting), cells
            view.excerpt = Excerpt.of(screenshot.pixels, view.sighting.quads, self._excerpt_side)
        else:
            self._menus.append(edges)

    def _match(self, view: View, screenshot: Screenshot) -> bool:
        """Fill in an unread view from the tiles of the nearest sound one, if any of them show."""
        if self._tiles is None:
            return False
        cells, size = self._tiles.find(screenshot.pixels), self._tiles.board.size
        if len(set(cells) - {None}) < FEWEST_KNOWN:
            return False
        quads = view.sighting.quads
        if _size(view.sighting) != size or not quads:
            quads, as_shown = self._tiles.quads, self._tiles.as_shown
            view.sighting = replace(
                view.sighting, result=_partly_seen(cells, size, as_shown), as_shown=as_shown
            )
        view.size, view.cells = size, cells
        view.excerpt = Excerpt.of(screenshot.pixels, quads, self._excerpt_side)
        return True


def _size(sighting: Sighting) -> Size | None:
    return sighting.result.size


def _cells_read(sighting: Sighting) -> Cells:
    """The tiles of a doubtful reading, if it is more like a board than like a keypad or a table."""
    doubt, size = sighting.result, _size(sighting)
    if not isinstance(doubt, Doubt) or size is None or not sighting.quads:
        return ()
    labels = [label.removesuffix("?") for row in doubt.best for label in row]
    cells = tuple(int(label) if label.isdecimal() and int(label) <= size.cells else None for label in labels)
    return cells if 2 * len(set(cells) - {None}) > size.cells else ()


def _partly_seen(cells: Cells, size: Size, as_shown: Labels) -> Doubt:
    labels = ["?" if tile is None else as_shown[tile - 1] if as_shown else str(tile) for tile in cells]
    rows = tuple(tuple(labels[start : start + size.cols]) for start in range(0, size.cells, size.cols))
    return Doubt(NOT_CLEAR, rows, tuple(cell for cell, tile in enumerate(cells) if tile is None))
