"""Wait until a live board keeps still, and the page has no timer that could still change it."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from math import dist, inf

from audit.capture.options import CaptureOptions
from audit.capture.page_reader import PageReader
from audit.capture.screen import Screen, Text, inside
from audit.capture.several_boards import only
from audit.deals.frames import Frame, Screenshot, box_around
from audit.deals.limits import LIMITS
from audit.deals.settling import FrameAt, NeverSettled, Settler, StillPeriod
from audit.messages import verbatim
from audit.puzzle.board import Board
from audit.readings.values import Crop, Doubt, ImageReading, Point

LONG_PATIENCE = 3.5  # seconds of stillness asked of a page whose script keeps running: a slow demo's pace
LONGEST_COUNTDOWN = 10  # seconds; a longer one is a time limit
MOST_LATE_CHANGES = 2  # a preview and then a deal; a board that goes on changing is a demo
GLANCE_GAP = 0.3  # seconds between looks at a board that is thought to be still
SAME_TEXT = 40  # pixels that a number may shift as its digits change
_NO_BOARD = ImageReading(Doubt(verbatim("")))


class PageWatcher:
    def __init__(self, screen: Screen, page_reader: PageReader, options: CaptureOptions) -> None:
        self.screen, self.page_reader, self.options = screen, page_reader, options
        self.forget_the_board()
        self.searching = True  # whether a first look still searches for the board
        self.part: Crop | None = None  # of a page with several boards, the part that is kept
        self.deadline = inf  # after which nothing is waited for

    def on(self, screen: Screen) -> "PageWatcher":
        """A watcher for another screen, which keeps what this one has learnt."""
        other = PageWatcher(screen, self.page_reader, self.options)
        other.part, other.searching = self.part, False
        other.found(self.located)
        other.settler.size = self.settler.size
        return other

    @property
    def box(self) -> Crop | None:
        return self.located or self.page_reader.crop

    def forget_the_board(self) -> None:
        self.located: Crop | None = None
        self.settler = Settler(self._glance, self.page_reader.crop, is_lossless=True)

    def found(self, box: Crop | None) -> None:
        if box:
            self.located = self.settler.crop = box
            self.settler.found(box)

    def learn_cells(self, seen: ImageReading) -> None:
        """Take the board's place and size from a sound reading, so that it is compared cell by cell."""
        if isinstance(seen.result, Board):
            self.found(box_around(seen.quads, 0))
            self.settler.size = seen.result.size

    def joined(self, still_periods: Sequence[StillPeriod]) -> list[StillPeriod]:
        """Merge consecutive periods that turn out to look the same."""
        joined = list[StillPeriod]()
        for period in still_periods:
            goes_on = joined and self.settler.look_alike(joined[-1].first, period.last)
            joined.append(StillPeriod(joined.pop().first, period.last) if goes_on else period)
        return joined

    def look(self) -> Frame:
        frame = self.screen.look()
        return only(frame, self.part) if self.part else frame

    def frame_at(self, time: float) -> Frame:
        self.screen.wait(time - self.screen.now())
        frame = self.look()
        if frame.time > self.deadline:
            raise NeverSettled(frame)
        return Frame(frame.screenshot, max(frame.time, time))

    def settled(self, seconds: float, intros: Sequence[Frame] | None = None) -> Frame:
        return self.settler.wait(self.frame_at, seconds, self.options.timeout, intros)

    def still_periods(self, patience: float, timeout: float | None = None) -> list[StillPeriod]:
        return self._watch(self.frame_at, patience, timeout or self.options.timeout)

    def _watch(self, frame_at: FrameAt, patience: float, timeout: float) -> list[StillPeriod]:
        """Collect still periods until one lasts `patience` seconds, or less if the page is idle."""

        is_idle = False

        def after_asking(time: float) -> Frame:
            nonlocal is_idle
            self.screen.wait(time - self.screen.now())
            is_idle = self.screen.activity().is_idle  # asked first, so that the frame is the newer
            return frame_at(time)

        def is_enough(seconds: float) -> bool:
            return seconds >= (min(patience, max(LIMITS.idle, self.options.settle)) if is_idle else patience)

        return self.settler.watch(after_asking, is_enough, timeout, self._locate)

    def _locate(self, frame: Frame) -> None:
        if self.searching and not self.settler.size:
            self.found(self.page_reader.locate(frame.screenshot))

    def _glance(self, screenshot: Screenshot) -> ImageReading:
        """Read a frame quickly, but only once a board has been located: before that it would be wasted."""
        return self.page_reader.glance(screenshot) if self.located else _NO_BOARD

    def first_look(self, needs_a_click: Callable[[float], bool]) -> list[StillPeriod]:
        """Collect the board's still periods until no more change is expected, or `needs_a_click` is true.

        `needs_a_click` is given the seconds for which the board has been moving.
        """
        began, texts = self.screen.now(), self.screen.texts()
        patience, still_periods = max(LIMITS.patience, self.options.settle), []
        next_check = began + 2 * patience

        def frame_at(time: float) -> Frame:
            nonlocal next_check
            frame = self.frame_at(time)
            if frame.time > next_check:
                if needs_a_click(frame.time - began):
                    raise NeverSettled(frame)
                next_check = self.screen.now() + patience
            return frame

        for _ in range(MOST_LATE_CHANGES + 1):
            still_periods += self._watch(frame_at, patience, self.options.timeout)
            if needs_a_click(0):
                return still_periods
            now, activity = self.screen.now(), self.screen.activity()
            due = max(activity.due, countdown(texts, self.screen.texts(), now - began, self.box))
            until = max(
                now + due + GLANCE_GAP * (due > 0),
                still_periods[-1].first.time + LONG_PATIENCE * activity.running,
            )
            if self._keeps_still(still_periods, until):
                return still_periods
        if self.located:
            raise NeverSettled(still_periods[-1].last)
        return still_periods

    def _keeps_still(self, still_periods: list[StillPeriod], until: float) -> bool:
        """Extend the last period up to `until`. Return False if the board changes before then."""
        while True:
            frame = self.frame_at(min(until, still_periods[-1].last.time + GLANCE_GAP))
            if not self.settler.same(still_periods[-1].last, frame):
                return False
            still_periods[-1] = StillPeriod(still_periods[-1].first, frame)
            if frame.time >= until:
                return True


def countdown(before: Sequence[Text], after: Sequence[Text], elapsed: float, board: Crop | None) -> float:
    """The seconds left on a number beside the board that falls by one a second, and is nearly out."""
    left = [
        later
        for here, earlier in _numbers(before, board)
        for there, later in _numbers(after, board)
        if dist(here, there) < SAME_TEXT and 0 < earlier - later <= elapsed + 1 and later <= LONGEST_COUNTDOWN
    ]
    return max(left) + 1 if left else 0


def _numbers(texts: Sequence[Text], board: Crop | None) -> list[tuple[Point, int]]:
    """The first number of each text, with `1:05` as 65."""
    return [
        (text.centre, 60 * int(found[1] or 0) + int(found[2]))
        for text in texts
        if text.centre and not inside(text.centre, board)
        if (found := re.search(r"(?:(\d{1,3}) ?: ?)?(\d{1,3})", unicodedata.normalize("NFKC", text.words)))
    ]
