"""Split timed frames into rests, and wait for a live board to come to one."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from audit.deals.frames import Frame, FrameComparator

SETTLE = 0.25  # seconds; the steps of an animated shuffle rest up to 0.17 s, and quick deals 0.4 s
PATIENCE = 1.5  # seconds of stillness that end a first look; games show their goal for about a third of this
FRAME_GAP = 0.08  # seconds between the frames of a first look
FRAMES_READ = 8  # of a first look at a board whose pixels never keep still, since reading is slow

# A live source: gives a frame taken no earlier than this time, on the clock of its frames.
FrameAt = Callable[[float], Frame]
Same = Callable[[Frame, Frame], bool]
NOW = float("-inf")


class NeverSettled(Exception):
    """The board was still changing when the time was up."""

    def __init__(self, frame: Frame) -> None:
        super().__init__()
        self.frame = frame


@dataclass(frozen=True, slots=True)
class Rest:
    """A time for which the board stayed as it was."""

    first: Frame
    frame: Frame  # the last one

    @property
    def seconds(self) -> float:
        return self.frame.time - self.first.time


def advance(rest: Rest | None, frame: Frame, same: Same) -> Rest:
    """The rest that a frame belongs to: the one before it made longer, or a new one."""
    # Comparing with the rest's first frame, not its last, lets a slow glide add up to a change.
    return Rest(rest.first if rest and same(rest.first, frame) else frame, frame)


def rests(frames: Iterable[Frame], same: Same) -> list[Rest]:
    found: list[Rest] = []
    for frame in frames:
        rest = advance(found[-1] if found else None, frame, same)
        if rest.first is not frame:
            found.pop()
        found.append(rest)
    return found


def watch(frame_at: FrameAt, comparator: FrameComparator, patience: float, timeout: float) -> list[Rest]:
    """All that the board shows until it has kept still for `patience` seconds. Slow, but assumes nothing."""
    frames = [frame_at(NOW)]
    while True:
        start, earlier = frames[-1], len(frames)
        while frames[-1].time - start.time < patience:
            frames.append(frame_at(frames[-1].time + FRAME_GAP))
        # Finding the board takes time, so it is done between bursts of frames, where it hides the least.
        if comparator.searching:
            comparator.locate(frames[-1])
        found = rests(frames, comparator.same_pixels)
        if found[-1].seconds >= patience:
            return found
        if comparator.same_reading(start, frames[-1]) and _one_board(frames[earlier:], comparator):
            comparator.restless = True
            return rests(_few(frames), comparator.same)
        if start.time - frames[0].time > timeout:
            raise NeverSettled(frames[-1])


def settle(
    frame_at: FrameAt,
    comparator: FrameComparator,
    seconds: float,
    timeout: float,
    preludes: Sequence[Frame] | None = None,
) -> Frame:
    """The board, once it has kept still for so many seconds.

    An empty board, or one that looks like a prelude to a deal, gets longer to change. If it doesn't, it is
    the deal. With `preludes` None, no deal is due, and any board will do.
    """
    frame = frame_at(NOW)
    rest, deadline = Rest(frame, frame), frame.time + timeout
    while True:
        first = rest.first
        is_prelude = preludes is not None and (
            comparator.is_empty(first) or any(comparator.same(first, prelude) for prelude in preludes)
        )
        due = first.time + seconds + PATIENCE * is_prelude
        while rest.first is first:
            if rest.frame.time >= due:
                return rest.frame
            rest = advance(rest, frame_at(min(due, rest.frame.time + seconds)), comparator.same)
        if first.time > deadline:
            raise NeverSettled(rest.frame)


def _few(frames: Sequence[Frame]) -> Sequence[Frame]:
    """Evenly spread, and ending with the last."""
    return frames[:: -max(len(frames) // FRAMES_READ, 1)][::-1]


def _one_board(frames: Sequence[Frame], comparator: FrameComparator) -> bool:
    """Whether no other board shows on the way: an animation that loops may end where it began."""
    last = comparator.board(frames[-1])
    return all(comparator.board(frame) in (None, last) for frame in _few(frames))
