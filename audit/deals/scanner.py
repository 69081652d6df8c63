"""Turn a stream of timed frames into views, holding only a few frames at a time."""

from collections import defaultdict, deque
from dataclasses import replace
from functools import partial
from typing import Protocol

from audit.deals.edges import Edges
from audit.deals.frames import Frame, Screenshot, box_around, same_pixels
from audit.deals.known_tiles import Cells, KnownTiles, compare
from audit.deals.limits import LIMITS
from audit.deals.settling import Settler, StillPeriod
from audit.deals.slides import SlideChain
from audit.deals.views import EXCERPT_SIDE, Excerpt, View
from audit.messages import Message
from audit.puzzle.board import Board, Size
from audit.readings.values import Crop, Doubt, ImageReading, Labels, Picture

MOST_SCREENS = 8  # different screens that are told apart for one size
FEWEST_KNOWN = 2  # tiles that must be recognised for a frame to show the board
REMEMBERED = 4  # screens with no board
MOST_FAILED_SEARCHES = 12  # thorough searches that may fail before the first board, until they are rationed

NOT_CLEAR = Message("recording-deal-unclear", "this board was never seen whole and clear")


class ReadScreenshot(Protocol):
    def __call__(self, screenshot: Screenshot, thorough: bool) -> ImageReading: ...


class Scanner:
    """Reads each period that the settler finds, and follows the slides between them."""

    def __init__(
        self,
        read: ReadScreenshot,
        crop: Crop | None = None,
        excerpt_side: int = EXCERPT_SIDE,
        in_play: bool = False,
    ) -> None:
        """With `in_play`, a board that is read soundly needs to keep still for less time."""
        self.views: list[View] = []
        self._read, self._excerpt_side = read, excerpt_side
        self._least = LIMITS.between_moves if in_play else LIMITS.settle
        self._settler = Settler(partial(read, thorough=False), crop)
        self._period: StillPeriod | None = None
        self._viewed: StillPeriod | None = None  # the latest view's period, as of its last reading
        self._tiles: KnownTiles | None = None
        self._chain: SlideChain | None = None
        self._next_look = 0.0  # when the chain is next given a frame
        self._unmatched: deque[tuple[View, Screenshot]] = deque(maxlen=REMEMBERED)
        self._failed_searches = 0
        self._pictures: set[str] = set()  # the sets of pieces seen so far that have no goal image
        self._menus: deque[Edges] = deque(maxlen=REMEMBERED)
        self._screens: defaultdict[object, list[Edges]] = defaultdict(list)  # by the sizes of board and frame

    def feed(self, frame: Frame) -> None:
        """Take the next frame. One that stays on show is fed again with a later time."""
        period = self._period = self._settler.feed(frame)
        if period.seconds >= LIMITS.settle or (period.seconds >= self._least and self._is_sound(period)):
            self._on_still(period)
        elif self._tiles and self._chain and self._chain.board and frame.time >= self._next_look:
            self._chain.follow(self._tiles.find(frame.screenshot.pixels), frame.time)
            self._next_look = frame.time + LIMITS.between_moves

    def finish(self) -> None:
        """Read the last frame, which has no duration, if it followed a view with no animation between."""
        period = self._period
        if (
            period
            and period.seconds < LIMITS.settle
            and self.views
            and period.first.time <= self.views[-1].end + 0.05
        ):
            self._add_view(period)

    def _is_sound(self, period: StillPeriod) -> bool:
        if self._viewed and self._viewed.first is period.first:
            return True
        return isinstance(self._settler.glance(period.last.screenshot).result, Board)

    def _on_still(self, period: StillPeriod) -> None:
        viewed = self._viewed
        if viewed is None or viewed.first is not period.first:
            self._viewed = period
            self._add_view(period)
        elif not self.views[-1].board and any(
            viewed.seconds < due <= period.seconds for due in LIMITS.second_looks
        ):
            self._viewed = period
            if not same_pixels(viewed.last.screenshot, period.last.screenshot, self._settler.box):
                self._add_view(period)
        view = self.views[-1]
        view.end, self._next_look = period.last.time, period.last.time + LIMITS.between_moves
        if self._chain and (view.board or not view.size):  # play may go on under a toast, but not in a menu
            self._chain.time = view.end

    def _add_view(self, period: StillPeriod) -> None:
        screenshot = period.last.screenshot
        view = View(period.first.time, period.last.time, self._settler.glance(screenshot))
        if not view.board:
            self._read_thoroughly(view, screenshot)
        if board := view.board:
            self._add_board(view, board, screenshot)
            return
        if view.size is None or (self._unmatched and self._unmatched[-1][0] is view):
            self._settler.box = self._settler.crop
        if (
            view.size
            and self.views
            and (self.views[-1].size, self.views[-1].cells) == (view.size, view.cells)
        ):
            self.views[-1].end = view.end
        else:
            self.views.append(view)

    def _add_board(self, view: View, board: Board, screenshot: Screenshot) -> None:
        quads, chain = view.image_reading.quads, self._chain
        self._settler.found(box_around(quads, 0))
        self._tiles = KnownTiles(screenshot.pixels, board, quads, view.image_reading.as_shown)
        self._chain = SlideChain(board, view.end)
        self._identify_earlier_views(view.image_reading.picture)
        if self.views and self.views[-1].board == board:
            self.views[-1].end = view.end
            return
        view.played_from = chain.start if chain and chain.leads_to(board, view.start) else None
        self._describe(view, board, screenshot)
        self.views.append(view)

    def _identify_earlier_views(self, picture: Picture | None) -> None:
        """Use a sound board to identify earlier unread views. A new picture may match them too."""
        is_new = picture is not None and picture.pieces not in self._pictures
        self._pictures.update([picture.pieces] if picture else [])
        for view, screenshot in [*self._unmatched]:
            if is_new and isinstance((seen := self._read(screenshot, thorough=True)).result, Board):
                view.image_reading = seen
                self._describe(view, seen.result, screenshot)
            elif view.is_uncut_deal:
                continue  # its picture may come again
            else:
                self._match(view, screenshot)
            self._unmatched.remove((view, screenshot))

    def _describe(self, view: View, board: Board, screenshot: Screenshot) -> None:
        quads = view.image_reading.quads
        view.size, view.cells = board.size, board.tiles
        view.screen = self._screen_of(screenshot, box_around(quads, 0), board.size)
        view.excerpt = Excerpt.of(screenshot.pixels, quads, self._excerpt_side)
        view.image_reading = replace(view.image_reading, quads=())

    def _screen_of(self, screenshot: Screenshot, box: Crop, size: Size) -> int:
        around, screens = (
            Edges.of(screenshot, None).outside(box, screenshot.shape),
            self._screens[size, screenshot.shape],
        )
        alike = (at for at, known in enumerate(screens) if around.changed_share(known) < LIMITS.other_screen)
        if (at := next(alike, len(screens))) == len(screens) < MOST_SCREENS:
            screens.append(around)
        return at

    def _read_thoroughly(self, view: View, screenshot: Screenshot) -> None:
        """Try the slow, thorough search, unless the frame is a covered board or a menu seen before."""
        matched = self._match(view, screenshot)
        if matched and self._tiles and not compare(view.cells, self._tiles.board.tiles)[1]:
            return
        edges = Edges.of(screenshot, self._settler.crop)
        self._failed_searches = 0 if self._tiles else self._failed_searches + 1
        # While no board is found, search once every REMEMBERED screens: those between can be matched later.
        gives_up = self._failed_searches > MOST_FAILED_SEARCHES and self._failed_searches % REMEMBERED
        if not matched and (
            gives_up or any(edges.changed_share(m) < LIMITS.nearly_same for m in self._menus)
        ):
            self._unmatched.append((view, screenshot))
            return
        view.image_reading = self._read(screenshot, thorough=True)
        if view.board or self._match(view, screenshot):
            return
        self._unmatched.append((view, screenshot))
        if cells := _cells_read(view.image_reading):
            view.size, view.cells = view.image_reading.result.size, cells
            view.excerpt = Excerpt.of(screenshot.pixels, view.image_reading.quads, self._excerpt_side)
        elif view.is_uncut_deal:
            view.excerpt = Excerpt.of(screenshot.pixels, view.image_reading.quads, self._excerpt_side)
        else:
            self._menus.append(edges)

    def _match(self, view: View, screenshot: Screenshot) -> bool:
        """Fill in an unread view from the tiles of the nearest sound one, if any of them show."""
        if self._tiles is None:
            return False
        cells, size = self._tiles.find(screenshot.pixels), self._tiles.board.size
        if len(set(cells) - {None}) < FEWEST_KNOWN:
            return False
        quads = view.image_reading.quads
        if view.image_reading.result.size != size or not quads:
            quads, as_shown = self._tiles.quads, self._tiles.as_shown
            view.image_reading = replace(
                view.image_reading, result=_partly_seen(cells, size, as_shown), as_shown=as_shown
            )
        view.size, view.cells = size, cells
        view.excerpt = Excerpt.of(screenshot.pixels, quads, self._excerpt_side)
        return True


def _cells_read(reading: ImageReading) -> Cells:
    """The tiles of a doubtful reading, if it is more like a board than like a keypad or a table."""
    doubt, size = reading.result, reading.result.size
    if not isinstance(doubt, Doubt) or size is None or not reading.quads:
        return ()
    labels = [label.removesuffix("?") for row in doubt.best for label in row]
    cells = tuple(int(label) if label.isdecimal() and int(label) <= size.cells else None for label in labels)
    return cells if 2 * len(set(cells) - {None}) > size.cells else ()


def _partly_seen(cells: Cells, size: Size, as_shown: Labels) -> Doubt:
    labels = ["?" if tile is None else as_shown[tile - 1] if as_shown else str(tile) for tile in cells]
    rows = tuple(tuple(labels[start : start + size.cols]) for start in range(0, size.cells, size.cols))
    return Doubt(NOT_CLEAR, rows, tuple(cell for cell, tile in enumerate(cells) if tile is None))
