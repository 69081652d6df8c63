"""Find a click path into a game, by trying its likeliest controls first, a few steps deep.

A path is judged only by whether it gives different, shuffled boards. Nothing here knows which are solvable.
"""

import heapq
import itertools
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field
from math import inf

from audit.capture.canvas import drawn_controls
from audit.capture.controls import Purpose, purpose_of
from audit.capture.dealer import Dealer
from audit.capture.options import CaptureOptions, Progress
from audit.capture.page_reader import PageReader
from audit.capture.ranking import DEALING, Attempt, Route, next_steps
from audit.capture.rehearsal import Rehearsal, RehearsalResult
from audit.capture.screen import Control, Refused, Screen, centre, inside
from audit.deals.frames import Frame
from audit.messages import AuditError, Message
from audit.puzzle.board import Size
from audit.store.capture_note import ClickPath

MOST_STEPS = 5
INHERITED = 0.4  # the share of a click path's cost that its extensions inherit
PER_STEP = 0.15
LIKELY = 2.5  # the highest cost that is still tried once a click path shows boards, even unreadable ones
BEYOND_ONE_DEAL = 4.5  # the same once one shows a fixed deal: one more button may give the others
ASKS_FOR_KEY = re.compile(
    r"(?:press|hit)\W+(?:the\W+)?(space|enter|any key)|(スペース|enter|エンター)キー", re.IGNORECASE
)


@dataclass
class ClickPathSearch:
    screen: Screen
    page_reader: PageReader
    options: CaptureOptions
    progress: Progress
    is_playable: Callable[[Dealer, Frame], bool] = lambda *_: False
    attempts: dict[Route, Attempt] = field(default_factory=dict)
    timed_out: bool = False
    deadline: float = inf

    def follow(self, click_path: ClickPath) -> Attempt:
        """Rehearse exactly these steps, with no search."""
        return self._try((), click_path, on_trial=False)

    def find(self, seconds: float, sizes: Collection[Size] = (), prove: bool = True) -> Attempt | None:
        """The first click path that deals, at one of these sizes if any are named."""
        self.deadline, self.timed_out, order = self.screen.now() + seconds, False, itertools.count()
        queue: list[tuple[float, int, Route]] = [(0, next(order), ())]
        fallback, dearest = None, inf
        while queue and queue[0][0] <= dearest:
            cost, _, route = heapq.heappop(queue)
            if route and route not in self.attempts and self.screen.now() > self.deadline:
                self.timed_out = True
                break
            attempt = self.attempt(route, sizes, prove)
            if attempt.seen is RehearsalResult.DEALS and (not sizes or attempt.rehearsal.size in sizes):
                if not self._may_be_a_demo(attempt):
                    return attempt
                fallback, dearest = attempt, LIKELY
            elif attempt.seen is RehearsalResult.UNREAD and not (sizes or fallback):
                fallback, dearest = attempt, LIKELY
            elif (
                attempt.seen is RehearsalResult.ONE_DEAL and not (sizes or fallback) and self._plays(attempt)
            ):
                fallback, dearest = attempt, BEYOND_ONE_DEAL
            if len(route) < MOST_STEPS and attempt.seen is not RehearsalResult.REFUSED:
                for added, control in next_steps(attempt, self._before(route), sizes):
                    total = INHERITED * cost + added + PER_STEP * len(route)
                    heapq.heappush(queue, (total, next(order), (*route, control)))
        return fallback

    def _may_be_a_demo(self, attempt: Attempt) -> bool:
        """Whether the boards may be a demo: they came unasked, take no move, and a start button shows."""
        starts = {Purpose.START, Purpose.DEAL}
        is_offered = starts & {*map(purpose_of, attempt.controls)} - {*map(purpose_of, attempt.route)}
        is_unasked = not (attempt.click_path.new_game or attempt.rehearsal.sizes)
        can_tell = self.options.play and attempt.rehearsal.dealer.readable
        return bool(is_offered and is_unasked and can_tell) and not self._plays(attempt)

    def _plays(self, attempt: Attempt) -> bool:
        """Whether the board takes a move, unlike a title's decoration. Its page must still be open."""
        return self.options.play and self.is_playable(attempt.rehearsal.dealer, attempt.rehearsal.frames[-1])

    def attempt(self, route: Route, sizes: Collection[Size] = (), prove: bool = True) -> Attempt:
        if known := self.attempts.get(route):
            cut_short = known.seen is RehearsalResult.OTHER_SIZE or (
                prove and known.seen is RehearsalResult.DEALS and not known.proven
            )
            if not cut_short or (sizes and known.rehearsal.size not in sizes):
                return known
        click_path = self.click_path_of(route)
        trying = Message("capture-searching", "Trying {flags}; ways tried so far", flags=click_path.flags)
        self.progress(trying, len(self.attempts), None)
        return self._try(route, click_path, on_trial=True, sizes=sizes, prove=prove)

    def click_path_of(self, route: Route) -> ClickPath:
        """The click path made of the user's own setup followed by this route."""
        given, steps = self.options.click_path, [control.step for control in route]
        deals = route and not given.new_game and purpose_of(route[-1]) in DEALING
        new_game = steps.pop() if deals else given.new_game
        return ClickPath((*given.setup, *steps), new_game, given.same_page, found=bool(route))

    def _before(self, route: Route) -> Attempt | None:
        return self.attempts.get(route[:-1]) if route else None

    def _try(
        self,
        route: Route,
        click_path: ClickPath,
        on_trial: bool,
        sizes: Collection[Size] = (),
        prove: bool = True,
    ) -> Attempt:
        before = self._before(route)
        dealer = Dealer(self.screen, self.page_reader, self.options, click_path)
        dealer.opens_moving = bool(before and before.seen is RehearsalResult.MOVING)
        dealer.watcher.deadline = self.deadline if route else inf
        rehearsal = Rehearsal(dealer, on_trial, sizes)
        try:
            attempt = Attempt(route, rehearsal, rehearsal.run() if prove else rehearsal.peek(), proven=prove)
            had_a_board = before is not None and before.seen is not RehearsalResult.NO_BOARD
            if (
                attempt.seen is RehearsalResult.DEALS
                and had_a_board
                and purpose_of(route[-1]) is Purpose.MENU
            ):
                attempt.seen = RehearsalResult.COVERED  # a menu deals nothing, but may pause a demo
            attempt.controls = self._controls(attempt)
        except AuditError as error:
            if not route and not isinstance(error, Refused):
                raise
            attempt = Attempt(route, rehearsal, RehearsalResult.REFUSED, refusal=error.message)
            if not route:
                with suppress(AuditError):
                    attempt.controls = self._controls(attempt)
                    rehearsal.last = self.screen.look()
        if attempt.seen is RehearsalResult.MOVING and self.screen.now() > dealer.watcher.deadline:
            self.timed_out = True  # and nothing was learnt of this click path
        else:
            self.attempts[route] = attempt
        dealer.watcher.deadline = inf
        return attempt

    def _controls(self, attempt: Attempt) -> list[Control]:
        rehearsal = attempt.rehearsal
        board = rehearsal.dealer.watcher.located
        controls = self.screen.controls(board)
        is_clear = attempt.seen is not RehearsalResult.COVERED and rehearsal.size is not None
        # A row of size buttons never starts at 1.
        counts_from_one = any(each.text == "1" for each in controls)

        def is_tile(control: Control) -> bool:
            is_on_board = rehearsal.dealer.readable and inside(centre(control.box), board)
            return len(control.text) <= 2 and (is_on_board or (counts_from_one and control.text.isdecimal()))

        controls = [each for each in controls if each.kind == "canvas" or not (is_clear and is_tile(each))]
        if attempt.seen in (RehearsalResult.DEALS, RehearsalResult.OTHER_SIZE) or not rehearsal.last:
            return [control for control in controls if control.kind != "canvas"]
        canvases = [control for control in controls if control.kind == "canvas"]
        drawn = [
            each for canvas in canvases for each in drawn_controls(canvas, rehearsal.last.screenshot.pixels)
        ]
        texts = " ".join(
            [*(text.words for text in self.screen.texts()), *(control.text for control in drawn)]
        )
        if asked := ASKS_FOR_KEY.search(texts):
            key = "Space" if (asked[1] or asked[2]).casefold() in ("space", "スペース") else "Enter"
            drawn.append(Control(f"key:{key}", "start", kind="key"))
        return [control for control in controls if control.kind != "canvas"] + drawn
