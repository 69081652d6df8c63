"""Wait until the board has stopped changing."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from audit.capture.browser import Tab
from audit.capture.frames import Eye, Frame
from audit.capture.plan import Plan
from audit.errors import AuditError

PATIENCE = 1.5  # seconds of stillness that end a first look; games show their goal for about a third of this
FRAME_GAP = 0.08  # seconds between the frames of a first look
FRAMES_READ = 8  # of a first look at a board whose pixels never keep still, since reading is slow


class EarlyStop(AuditError):
    """The page works, but deals nothing that can be captured."""

    def __init__(self, message: str, frame: Frame) -> None:
        super().__init__(message)
        self.frame = frame


@dataclass(frozen=True, slots=True)
class Rest:
    """A time for which the board stayed as it was."""

    frame: Frame  # the last one of it
    seconds: float


def watch(tab: Tab, eye: Eye, plan: Plan) -> list[Rest]:
    """All that the board shows until it has kept still for a long while. Slow, but it assumes nothing."""
    patience = max(PATIENCE, plan.settle)
    frames = [Frame.of(tab)]
    while True:
        start, earlier = frames[-1], len(frames)
        while frames[-1].time - start.time < patience:
            tab.wait(frames[-1].time + FRAME_GAP - time.monotonic())
            frames.append(Frame.of(tab))
        # Finding the board takes time, so it is done between bursts of frames, where it hides the least.
        if not eye.familiar:
            eye.locate(frames[-1])
        rests = _rests(frames, eye.same_pixels)
        if rests[-1].seconds >= patience:
            return rests
        if eye.same_reading(start, frames[-1]) and _one_board(frames[earlier:], eye):
            eye.restless = True
            return _rests(_few(frames), eye.same)
        if start.time - frames[0].time > plan.timeout:
            raise _never_settled(plan, frames[-1])


def _few(frames: Sequence[Frame]) -> Sequence[Frame]:
    """Evenly spread, and ending with the last."""
    return frames[:: -max(len(frames) // FRAMES_READ, 1)][::-1]


def _one_board(frames: Sequence[Frame], eye: Eye) -> bool:
    """Whether no other board shows on the way: an animation that loops may end where it began."""
    last = eye.board(frames[-1])
    return all(eye.board(frame) in (None, last) for frame in _few(frames))


def _rests(frames: Sequence[Frame], same: Callable[[Frame, Frame], bool]) -> list[Rest]:
    first, rests = frames[0], [Rest(frames[0], 0.0)]
    for frame in frames[1:]:
        if same(first, frame):
            rests[-1] = Rest(frame, frame.time - first.time)
        else:
            first = frame
            rests.append(Rest(frame, 0.0))
    return rests


def settle(tab: Tab, eye: Eye, plan: Plan, preludes: Sequence[Frame] | None) -> Frame:
    """The board, once it has kept still for the plan's settling time.

    An empty board, or one that looks like a prelude to a deal, gets longer to change. If it doesn't, it is
    the deal. With `preludes` None, no deal is due, and any board will do.
    """
    first = Frame.of(tab)
    deadline = first.time + plan.timeout
    while True:
        is_prelude = preludes is not None and (
            eye.is_empty(first) or any(eye.same(first, p) for p in preludes)
        )
        needed = plan.settle + PATIENCE * is_prelude
        while True:
            tab.wait(min(first.time + needed - time.monotonic(), plan.settle))
            frame = Frame.of(tab)
            if not eye.same(first, frame):
                break
            if frame.time - first.time >= needed:
                return frame
        if first.time > deadline:
            raise _never_settled(plan, frame)
        first = frame


def _never_settled(plan: Plan, frame: Frame) -> EarlyStop:
    return EarlyStop(
        f"{plan.address}: the board was still changing after {plan.timeout:g} s. If only the page around it "
        "moves, say where the board is with --crop; if its shuffle is long, raise --timeout",
        frame,
    )
