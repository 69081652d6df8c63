"""Watch a way's first few deals closely, to learn whether it deals at all, and how the game behaves."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from audit.capture.controls import Purpose, purpose_of
from audit.capture.dealer import Dealer
from audit.capture.sight import is_shuffled
from audit.deals.frames import Frame, is_empty
from audit.deals.limits import LIMITS
from audit.deals.preludes import before_each_deal
from audit.deals.settling import NeverSettled, StillPeriod
from audit.puzzle.board import Board, Size
from audit.puzzle.goals import goal_name

FIRST_DEALS = 3
MOST_DEALS = 5  # before giving up on a way
MOST_TINY_DEALS = 12  # the same for 2x2, where a short shuffle may have only two results
SHORT_PATIENCE = LIMITS.patience / 2  # seconds of stillness, once a first look has shown what to expect
OPENING_TIMEOUT = 3.0  # seconds that a board may move before a step that was found is taken regardless
PAUSE_MARGIN = 0.5  # added to the longest pause on the way to a deal, as a share of it
LONGEST_MARGIN = 1.0  # seconds
MOST_PRELUDES = 4
LONGEST_SHUFFLE = 5.0  # seconds, before a Stop button is taken to be the way to end it
WAYS_ON = (Purpose.START, Purpose.DEAL, Purpose.CLOSE, Purpose.SIZE, Purpose.LEVEL)


class Seen(Enum):
    DEALS = auto()
    UNREAD = auto()  # different boards, of which too few could be read
    PICTURE = auto()  # different pictures, with no goal to read them against
    NO_BOARD = auto()
    COVERED = auto()
    MOVING = auto()
    IN_ORDER = auto()  # always the same board, in order
    BARELY_SHUFFLED = auto()
    SAME = auto()
    OTHER_SIZE = auto()
    REFUSED = auto()  # a step could not be taken


@dataclass(frozen=True, slots=True)
class _Deal:
    opening: list[StillPeriod]  # before the click that deals
    dealing: list[StillPeriod]

    @property
    def frame(self) -> Frame:
        return self.dealing[-1].last

    @property
    def preludes(self) -> list[StillPeriod]:
        return self.opening + self.dealing[:-1]


@dataclass
class Rehearsal:
    dealer: Dealer
    # Whether the way must prove itself. One that the user gave in full need only show different boards.
    on_trial: bool
    sizes: Collection[Size] = ()  # that will do; with none, any
    last: Frame | None = None
    size: Size | None = None
    goal: Frame | None = None
    _deals: list[_Deal] = field(default_factory=list)

    @property
    def frames(self) -> list[Frame]:
        return [deal.frame for deal in self._deals]

    def run(self) -> Seen:
        try:
            seen = self._judge()
            way = self.dealer.way
            if seen is Seen.SAME and way.new_game and not way.same_page:
                # A game with a fixed first deal still deals anew at the second click.
                earlier, self.dealer.way = self._deals, replace(way, same_page=True)
                self._deals = earlier[-1:]
                if self._judge() is Seen.DEALS:
                    return Seen.DEALS
                self._deals, self.dealer.way = earlier, way
        except NeverSettled as error:
            self.last = error.frame
            return Seen.COVERED if self._is_covered() else Seen.MOVING
        return seen

    def peek(self) -> Seen:
        """Deal once, in a game that is known to deal, to see the size."""
        try:
            self._deal(briefly=True)
        except NeverSettled as error:
            self.last = error.frame
            return Seen.MOVING
        return self._flaw() or (Seen.DEALS if self._is_deal(self.frames[0]) else Seen.IN_ORDER)

    def _judge(self) -> Seen:
        if not self._deals:
            self._deal(briefly=False)
            if self.dealer.screen.fit_page():
                # The board may lie below the window's edge, so that look doesn't count.
                self._deals, self.dealer.loaded = [], False
                self.dealer.watcher.forget_the_board()
                self._deal(briefly=False)
            if self.on_trial and (flaw := self._flaw()):
                return flaw
        while True:
            self._deal(briefly=True)
            self._learn_preludes()
            seen = self._seen()
            if len(self._deals) >= self._deals_needed(seen):
                self.goal = self._goal() if self.size or self.dealer.plan.goal_on_load else None
                return seen

    def _deals_needed(self, seen: Seen) -> int:
        """To be sure of what was seen. A fair game may repeat a board, or deal one that is nearly solved."""
        if self.on_trial and seen in (Seen.IN_ORDER, Seen.NO_BOARD):
            return 2
        if seen is Seen.DEALS or not self.size:
            return FIRST_DEALS
        return MOST_TINY_DEALS if self.size == Size(2, 2) else MOST_DEALS

    def _deal(self, briefly: bool) -> None:
        dealer, watcher = self.dealer, self.dealer.watcher
        patience = SHORT_PATIENCE if briefly else LIMITS.patience
        timeout = OPENING_TIMEOUT if dealer.way.found else None
        watcher.searching = not (self._deals and watcher.located)
        opening = dealer.begin(lambda: watcher.rests(max(patience, dealer.opening_settle), timeout)) or []
        dealing = []
        if briefly:
            with suppress(NeverSettled):
                dealing = watcher.rests(max(patience, dealer.settle), OPENING_TIMEOUT)
        is_picture = self._deals and not self.size
        if not (dealing and (is_picture or self._is_deal(dealing[-1].last))):
            dealing += watcher.first_look(dealer.plan.settle, self._needs_a_click)
        self._deals.append(_Deal(opening, dealing))
        self.last = dealing[-1].last
        self.size = dealer.sight.read(self.last.screenshot).result.size or self.size
        dealer.readable = 2 * sum(dealer.sight.board(frame) is not None for frame in self.frames) > len(
            self._deals
        )
        dealer.opening_settle = max(dealer.opening_settle, _outlasting(opening))
        dealer.settle = max(dealer.settle, _outlasting(dealing))

    def _is_deal(self, frame: Frame) -> bool:
        board = self.dealer.sight.board(frame)
        return board is not None and is_shuffled(board)

    def _is_covered(self) -> bool:
        box = self.dealer.watcher.located
        controls = self.dealer.screen.controls(box) if box and self.on_trial else ()
        return any(
            each.covers_board
            and each.kind != "text"
            and not each.text.isdecimal()
            and purpose_of(each) in WAYS_ON
            for each in controls
        )

    def _needs_a_click(self, moving_for: float) -> bool:
        """Whether waiting is of no use: a menu covers the board, or a shuffle runs until it is stopped."""
        if self._is_covered():
            return True
        runs_on = self.on_trial and self.dealer.way.new_game and moving_for > LONGEST_SHUFFLE
        return bool(runs_on) and Purpose.STOP in map(purpose_of, self.dealer.screen.controls(None))

    def _flaw(self) -> Seen | None:
        """What one page is enough to tell against the way."""
        plan, sight = self.dealer.plan, self.dealer.sight
        if self._is_covered():
            return Seen.COVERED
        if self.size:
            return (
                Seen.OTHER_SIZE
                if self.sizes and self.size not in self.sizes and sight.board(self.frames[-1])
                else None
            )
        may_be_picture = (plan.goal_on_load and self._deals[-1].preludes) or sight.sees_picture(
            self.frames[-1]
        )
        return None if may_be_picture else Seen.NO_BOARD

    def _seen(self) -> Seen:
        frames, settler = self.frames, self.dealer.watcher.settler
        results = [self.dealer.sight.read(frame.screenshot).result for frame in frames]
        boards = [result for result in results if isinstance(result, Board)]
        shuffled = [board for board in boards if is_shuffled(board)]
        alike = all(settler.look_alike(frames[0], frame) for frame in frames[1:])
        if not self.size:
            return self._seen_without_numbers(alike)
        if alike or len({str(result) for result in results}) == 1:
            return Seen.IN_ORDER if boards and not shuffled else Seen.SAME
        if not self.on_trial or (len(set(shuffled)) > 1 and 2 * len(shuffled) >= len(frames)):
            return Seen.DEALS
        if 2 * len(boards) <= len(frames):
            return Seen.UNREAD
        return Seen.BARELY_SHUFFLED if len(set(boards)) > 1 else Seen.SAME

    def _seen_without_numbers(self, alike: bool) -> Seen:
        plan, sight, last = self.dealer.plan, self.dealer.sight, self.frames[-1]
        goal = self._goal() if plan.goal_on_load else None
        has_goal = goal or plan.goals or plan.goal_images
        if alike:
            return Seen.SAME if has_goal and not self.on_trial and sight.sees_picture(last) else Seen.NO_BOARD
        if has_goal and not self.on_trial:
            return Seen.DEALS
        if goal and (board := sight.against(goal.screenshot).board(last)):
            return Seen.DEALS if is_shuffled(board) else Seen.BARELY_SHUFFLED
        return Seen.PICTURE if sight.sees_picture(last) else Seen.NO_BOARD

    def _learn_preludes(self) -> None:
        longest = sorted(self._deals[-1].preludes, key=lambda rest: -rest.seconds)[:MOST_PRELUDES]
        lead_ins = [[rest.last for rest in deal.preludes] for deal in self._deals[:-1]]
        self.dealer.preludes = before_each_deal(
            (rest.last for rest in longest), lead_ins, self.dealer.watcher.settler.same
        )

    def _goal(self) -> Frame | None:
        box = self.dealer.watcher.box
        drawn = [frame for frame in self.dealer.preludes if not is_empty(frame.screenshot, box)]
        boards = {
            board: frame
            for frame in reversed(drawn)
            if self.size and (board := self.dealer.sight.board(frame)) and board.size == self.size
        }
        if self.dealer.plan.goal_on_load:
            return next((frame for frame in drawn if frame in boards.values() or not self.size), None)
        if self.dealer.sight.goals:
            return None  # a second picture of the goal would add nothing
        # With two boards on show before the deal, neither can be trusted to be the goal.
        return next(iter(boards.values())) if len(boards) == 1 and goal_name(next(iter(boards))) else None


def _outlasting(rests: Sequence[StillPeriod]) -> float:
    """The settling time that outlasts every pause before the last rest."""
    pause = max((rest.seconds for rest in rests[:-1]), default=0)
    # A pause may have begun just after one frame and ended just before another.
    return pause and pause + min(PAUSE_MARGIN * pause, LONGEST_MARGIN) + 2 * LIMITS.frame_gap
