"""Split timed frames into the periods for which the board kept still, for every source of frames."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from audit.deals.edges import Edges
from audit.deals.frames import (
    Frame,
    Screenshot,
    box_around,
    is_empty,
    same_pixels,
    same_reading,
    same_tiles_shown,
)
from audit.deals.limits import LIMITS
from audit.puzzle.board import Board, Size
from audit.readings.values import Crop, ImageReading

# A live source: gives a frame taken no earlier than this time, on the clock of its frames.
FrameAt = Callable[[float], Frame]
NOW = float("-inf")


class NeverSettled(Exception):
    """The board was still changing when the time was up."""

    def __init__(self, frame: Frame) -> None:
        super().__init__()
        self.frame = frame


@dataclass(frozen=True, slots=True)
class StillPeriod:
    first: Frame
    last: Frame

    @property
    def seconds(self) -> float:
        return self.last.time - self.first.time


class Settler:
    """Finds the periods in which a board keeps still.

    Once the board is found, only it is watched, so that a timer or an advert is not a change. It is still
    while its edges stay in place, or, if they never do, while it is read as the same board.
    """

    def __init__(
        self,
        glance: Callable[[Screenshot], ImageReading],
        crop: Crop | None = None,
        is_lossless: bool = False,
    ) -> None:
        """`glance` is a quick reading, and `crop` is where the board is known to be.

        A lossless source has no codec's noise, so its frames are compared by every pixel.
        """
        self._is_lossless = is_lossless
        self.crop = self.box = crop
        self.size: Size | None = None  # of a lossless source's board, once that has been read
        self.glance = lru_cache(maxsize=LIMITS.samples_read)(glance)
        self._edges = lru_cache(maxsize=2 * LIMITS.samples_unread)(Edges.of)
        self._still: StillPeriod | None = None  # the period in which the edges stayed in place
        # The period in which the edges moved but the board did not change, and its reading.
        self._steady: tuple[StillPeriod, ImageReading | None] | None = None
        self._samples: deque[Frame] = deque(maxlen=LIMITS.samples_unread)
        self._was_found = self._is_animated = False
        self._seen = self._searched = 0.0  # when the board was last seen, and last looked for

    def found(self, box: Crop) -> None:
        self.box, self._was_found = box, True

    def feed(self, frame: Frame) -> StillPeriod:
        """Take the next frame, and return the latest period. Feed a frame again if it stays on show."""
        still = self._still
        if still and still.last.screenshot.shape != frame.screenshot.shape:
            self.box = self.crop
        # Comparing with the period's first frame, not its last, lets a slow glide add up to a change.
        self._still = StillPeriod(
            still.first if still and self.look_alike(still.first, frame) else frame, frame
        )
        if self._still.seconds >= LIMITS.settle:
            self._samples.clear()
            self._steady, self._seen = None, frame.time
        elif not self._samples or frame.time - self._samples[-1].time >= LIMITS.sample_gap:
            self._samples.append(frame)
            self._steady = self._in_motion()
        return self._steady[0] if self._steady else self._still

    def look_alike(self, first: Frame, second: Frame) -> bool:
        if self._is_lossless:
            pair, box = (first.screenshot, second.screenshot), self.box
            return same_pixels(*pair, box) or bool(
                box and self.size and same_tiles_shown(*pair, box, self.size)
            )
        before, after = (self._edges(frame.screenshot, self.box) for frame in (first, second))
        return before.same(after, LIMITS.board_change if self.box else LIMITS.page_change)

    def same(self, first: Frame, second: Frame) -> bool:
        if self.look_alike(first, second):
            return True
        return self._is_animated and same_reading(
            self.glance(first.screenshot), self.glance(second.screenshot)
        )

    def wait(
        self, frame_at: FrameAt, seconds: float, timeout: float, intros: Sequence[Frame] | None = None
    ) -> Frame:
        """Return a frame of a live board, once it has kept still for so many seconds.

        An empty board, or one that looks like one of the `intros` to a deal, gets longer to change. If it
        doesn't, it is the deal. With `intros` None, no deal is due, and any board will do.
        """
        [period] = self._periods([frame := frame_at(NOW)])
        deadline = frame.time + timeout
        while (first := period.first).time <= deadline:
            is_intro = intros is not None and (
                is_empty(first.screenshot, self.box) or any(self.same(first, intro) for intro in intros)
            )
            due = first.time + seconds + LIMITS.patience * is_intro
            while period.first is first:
                if period.last.time >= due:
                    return period.last
                step = min(seconds, LIMITS.sample_gap) if self._is_animated else seconds
                time = min(due, frame.time + step) if due > frame.time else frame.time + LIMITS.sample_gap
                period = self.feed(frame := frame_at(time))
        raise NeverSettled(frame)

    def watch(
        self,
        frame_at: FrameAt,
        is_enough: Callable[[float], bool],
        timeout: float,
        locate: Callable[[Frame], None],
    ) -> list[StillPeriod]:
        """Collect the still periods of a live board, until one is long enough."""
        frames, periods = [frame_at(NOW)], list[StillPeriod]()
        while True:
            start, fed, box = frames[-1], len(frames), self.crop
            while not is_enough(frames[-1].time - start.time):
                frames.append(frame_at(frames[-1].time + LIMITS.frame_gap))
            # Finding the board is slow, so do it between bursts of frames, where the least is missed.
            locate(frames[-1])
            periods = (
                self._periods(frames[fed:], periods)
                if periods and self.crop == box
                else self._periods(frames)
            )
            if is_enough(periods[-1].seconds):
                return periods
            if start.time - frames[0].time > timeout:
                raise NeverSettled(frames[-1])

    def _periods(self, frames: Iterable[Frame], earlier: Sequence[StillPeriod] = ()) -> list[StillPeriod]:
        """Feed frames, and return all the periods. With no `earlier` periods, start afresh."""
        if not (periods := [*earlier]):
            self._still, self._steady, self.box = None, None, self.crop
            self._samples.clear()
        for period in map(self.feed, frames):
            periods = [*(one for one in periods if one.first.time < period.first.time), period]
        return periods

    def _in_motion(self) -> tuple[StillPeriod, ImageReading | None] | None:
        """The period in which a moving picture has shown one board or screen, and its reading, if any."""
        # Most motion is a slide or a fade that will soon end, and reading it would be wasted.
        is_expected = self._is_animated or not self._was_found
        if len(self._samples) < (LIMITS.samples_read if is_expected else LIMITS.samples_unread):
            return None
        samples = [*self._samples][-LIMITS.samples_read :]
        (first, *_, last), (before, read_before) = samples, self._steady or (None, None)
        if (unseen := last.time - self._seen) > LIMITS.lost:
            self.box = self.crop
        if self.box is self.crop and not (self.crop and self._was_found):
            is_due = unseen <= LIMITS.search_eagerly or last.time - self._searched >= 1
        else:
            is_due = self._change(first, last) <= LIMITS.mostly_still
        self._searched = last.time if is_due else self._searched
        if is_due and isinstance((seen := self.glance(last.screenshot)).result, Board):
            self.box, self._seen = box_around(seen.quads, 0), last.time
            if not all(same_reading(seen, self.glance(frame.screenshot)) for frame in samples):
                return None
            self._is_animated = self._was_found
            goes_on = before and read_before and same_reading(seen, read_before)
            return StillPeriod(before.first if before and goes_on else first, last), seen
        first = before.first if before and not read_before else self._samples[0]
        is_steady = (
            len(self._samples) == LIMITS.samples_unread and self._change(first, last) < LIMITS.nearly_same
        )
        return (StillPeriod(first, last), None) if is_steady else None

    def _change(self, first: Frame, second: Frame) -> float:
        before, after = (self._edges(frame.screenshot, self.box) for frame in (first, second))
        return before.changed_share(after)
