"""Find a way into a game, by trying its likeliest controls first, a few steps deep.

A way is judged only by whether it gives different, shuffled boards. Nothing here knows which are solvable.
"""

import heapq
import itertools
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from audit.capture.canvas import drawn_controls
from audit.capture.dealer import Dealer
from audit.capture.plan import Plan
from audit.capture.rehearsal import Rehearsal, Seen
from audit.capture.roles import Role, role_of, size_named
from audit.capture.screen import Control, Refused, Screen, centre, inside
from audit.capture.sight import Sight
from audit.deals.frames import same_pixels
from audit.errors import AuditError
from audit.inputs.capture_format import Way
from audit.messages import Message
from audit.puzzle.board import Size

MOST_STEPS = 5
# How unlikely a control is to be the next step. The cheapest way is tried first.
COSTS = {
    Role.DEAL: 1.0,
    Role.START: 1.1,
    Role.CLOSE: 1.3,
    Role.SIZE: 1.5,
    Role.LEVEL: 1.6,
    Role.RESET: 1.8,
    Role.CANVAS: 2.2,
    Role.MENU: 3.0,
    Role.UNKNOWN: 3.2,
}
OBVIOUS = 0.2  # the cost of a step that the page all but asks for
INHERITED = 0.4  # the share of a way's cost that the ways beyond it bear
PER_STEP = 0.15
LIKELY = 2.5  # the dearest way that is still tried when one already shows boards, if not readable ones
USUAL_SIZES = (Size(3, 3), Size(4, 4))
DEALING = (Role.DEAL, Role.START, Role.RESET, Role.STOP, Role.CANVAS, Role.UNKNOWN)
CHOOSING = (Role.SIZE, Role.LEVEL)
ASKS_FOR_KEY = re.compile(
    r"(?:press|hit)\W+(?:the\W+)?(space|enter|any key)|(スペース|enter|エンター)キー", re.IGNORECASE
)

Route = tuple[Control, ...]


@dataclass
class Attempt:
    route: Route
    rehearsal: Rehearsal
    seen: Seen
    controls: list[Control] = field(default_factory=list)  # on offer at its end
    proven: bool = True  # by several fresh pages, and not by one look
    refusal: Message | None = None

    @property
    def way(self) -> Way:
        return replace(self.rehearsal.dealer.way, size=self.rehearsal.size)


@dataclass
class Search:
    screen: Screen
    sight: Sight
    plan: Plan
    progress: Callable[[Message, int, int | None], None]
    attempts: dict[Route, Attempt] = field(default_factory=dict)
    timed_out: bool = False

    def follow(self, way: Way) -> Attempt:
        """Take these very steps."""
        return self._try((), way, on_trial=False)

    def find(self, seconds: float, sizes: Collection[Size] = (), prove: bool = True) -> Attempt | None:
        """The first way that deals, at one of these sizes if any are named."""
        deadline, order = self.screen.now() + seconds, itertools.count()
        queue: list[tuple[float, int, Route]] = [(0, next(order), ())]
        unread = None
        self.timed_out = False
        while queue:
            cost, _, route = heapq.heappop(queue)
            if unread and cost > LIKELY:
                break
            if route and route not in self.attempts and self.screen.now() > deadline:
                self.timed_out = True
                break
            attempt = self.attempt(route, sizes, prove)
            if attempt.seen is Seen.DEALS and (not sizes or attempt.rehearsal.size in sizes):
                return attempt
            if attempt.seen in (Seen.UNREAD, Seen.PICTURE):
                unread = unread or attempt
            for added, control in self._next_steps(attempt, sizes):
                heapq.heappush(
                    queue, (INHERITED * cost + added + PER_STEP * len(route), next(order), (*route, control))
                )
        return unread if unread and unread.seen is Seen.UNREAD and not sizes else None

    def attempt(self, route: Route, sizes: Collection[Size] = (), prove: bool = True) -> Attempt:
        known = self.attempts.get(route)
        fits = known and (not sizes or known.rehearsal.size in sizes)
        if known and not (
            fits
            and (known.seen is Seen.OTHER_SIZE or (prove and not known.proven and known.seen is Seen.DEALS))
        ):
            return known
        self.progress(Message("capture-searching", "Trying ways into the game"), len(self.attempts), None)
        return self._try(route, self.way_of(route), on_trial=True, sizes=sizes, prove=prove)

    def way_of(self, route: Route) -> Way:
        """The user's own steps, with these after their setup."""
        given, steps = self.plan.way, [control.step for control in route]
        deals = route and not given.new_game and role_of(route[-1]) in DEALING
        new_game = steps.pop() if deals else given.new_game
        return Way((*given.setup, *steps), new_game, given.same_page, found=bool(route))

    def _try(
        self, route: Route, way: Way, on_trial: bool, sizes: Collection[Size] = (), prove: bool = True
    ) -> Attempt:
        before = self.attempts.get(route[:-1]) if route else None
        dealer = Dealer(self.screen, self.sight, self.plan, way)
        dealer.opens_moving = bool(before and before.seen is Seen.MOVING)
        rehearsal = Rehearsal(dealer, on_trial, sizes)
        try:
            attempt = Attempt(route, rehearsal, rehearsal.run() if prove else rehearsal.peek(), proven=prove)
            attempt.controls = self._controls(attempt)
        except AuditError as error:
            if not route and not isinstance(error, Refused):
                raise
            attempt = Attempt(route, rehearsal, Seen.REFUSED, refusal=error.message)
            if not route:
                with suppress(AuditError):
                    attempt.controls = self._controls(attempt)
                    rehearsal.last = self.screen.look()
        self.attempts[route] = attempt
        return attempt

    def _controls(self, attempt: Attempt) -> list[Control]:
        rehearsal = attempt.rehearsal
        board = rehearsal.dealer.watcher.comparator.located
        is_clear = attempt.seen is not Seen.COVERED and rehearsal.size
        controls = [
            control
            for control in self.screen.controls(board)
            if control.kind == "canvas"
            or not (is_clear and len(control.text) <= 2 and inside(centre(control.box), board))  # a tile
        ]
        if attempt.seen in (Seen.DEALS, Seen.OTHER_SIZE) or not rehearsal.last:
            return [control for control in controls if control.kind != "canvas"]
        canvases = [control for control in controls if control.kind == "canvas"]
        drawn = [
            each
            for canvas in canvases
            for each in drawn_controls(canvas, rehearsal.last.screenshot.pixels, board if is_clear else None)
        ]
        texts = " ".join(
            [*(text.words for text in self.screen.texts()), *(control.text for control in drawn)]
        )
        if asked := ASKS_FOR_KEY.search(texts):
            key = "Space" if (asked[1] or asked[2]).casefold() in ("space", "スペース") else "Enter"
            drawn.append(Control(f"key:{key}", "start", kind="key"))
        return [control for control in controls if control.kind != "canvas"] + drawn

    def _next_steps(self, attempt: Attempt, sizes: Collection[Size]) -> Iterator[tuple[float, Control]]:
        route = attempt.route
        if len(route) >= MOST_STEPS or attempt.seen is Seen.REFUSED:
            return
        before = self.attempts[route[:-1]] if route else None
        earlier = {(each.step, each.text) for each in before.controls} if before else set()
        last = role_of(route[-1]) if route else None
        chose = last in CHOOSING
        changed = chose or not (before and _look_alike(before, attempt))
        for control in attempt.controls:
            role = role_of(control)
            is_new = (control.step, control.text) not in earlier
            again = any(control.step == taken.step and control.text == taken.text for taken in route)
            # What was on offer a step ago is tried from there, unless this step may have prepared for it.
            follows = (
                changed
                and role in (Role.DEAL, Role.START, Role.RESET, Role.CLOSE, Role.CANVAS)
                and not (again and role not in (Role.CLOSE, Role.CANVAS))
            )
            second_side = chose and role is Role.SIZE and sizes and not again and control.text.isdecimal()
            if not ((is_new and not again) or follows or second_side):
                continue
            if (
                role is Role.STOP
                and attempt.seen is Seen.MOVING
                and is_new
                and last in (Role.DEAL, Role.START)
            ):
                yield OBVIOUS, control
            elif role in COSTS and (cost := _cost(control, role, attempt, sizes)) is not None:
                yield cost * (0.6 if chose and sizes else 1) + 0.5 * (not is_new and not chose), control


def _cost(control: Control, role: Role, attempt: Attempt, sizes: Collection[Size]) -> float | None:
    if sizes and role is Role.SIZE:
        named = size_named(control)
        sides = {side for size in sizes for side in (size.rows, size.cols)}
        fits = named and (
            {named.rows, named.cols} == sides or (control.text.isdecimal() and named.rows in sides)
        )
        return OBVIOUS if fits else None
    if sizes and role is Role.MENU:
        return COSTS[Role.LEVEL]
    if (
        sizes
        and attempt.seen in (Seen.DEALS, Seen.OTHER_SIZE)
        and role is not Role.LEVEL
        and not any(role_of(taken) in CHOOSING for taken in attempt.route)
    ):
        return None  # it would only deal that other size again
    cost = (
        COSTS[role]
        + 0.2 * (role is Role.SIZE and size_named(control) not in USUAL_SIZES)
        + 0.5 * (control.kind in ("text", "link"))
    )
    return cost / 2 if control.covers_board and role is not Role.UNKNOWN else cost


def _look_alike(first: Attempt, second: Attempt) -> bool:
    one, other = first.rehearsal.last, second.rehearsal.last
    same_offer = [each.step for each in first.controls] == [each.step for each in second.controls]
    if first.seen is second.seen and first.rehearsal.size and same_offer:
        return first.rehearsal.size == second.rehearsal.size
    return same_offer and bool(one and other and same_pixels(one.screenshot, other.screenshot, None))
