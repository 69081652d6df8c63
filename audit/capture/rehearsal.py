"""Try a click path a few times, to learn whether it deals at all, and how the game behaves."""

from collections.abc import Collection, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from math import inf

from audit.capture.controls import Purpose, purpose_of
from audit.capture.dealer import Dealer
from audit.capture.page_reader import is_shuffled
from audit.capture.screen import Refused
from audit.capture.several_boards import changed_board
from audit.capture.steps import is_blind
from audit.deals.frames import Frame, changed_share, is_empty
from audit.deals.intros import before_each_deal
from audit.deals.limits import LIMITS
from audit.deals.settling import NeverSettled, StillPeriod
from audit.puzzle.board import Board, Size
from audit.puzzle.goals import goal_name
from audit.readings.values import Doubt, ImageReading
from audit.vision.checks.choice import TWO_BOARDS

FIRST_DEALS = 3
MOST_DEALS = 5  # before giving up on a click path
MOST_TINY_DEALS = 12  # the same for 2x2, where a short shuffle may have only two results
SHORT_PATIENCE = LIMITS.patience / 2  # seconds of stillness, once a first look has shown what to expect
OPENING_TIMEOUT = 3.0  # seconds that a board may move before a step that was found is taken regardless
PAUSE_MARGIN = 0.5  # added to the longest pause on the way to a deal, as a share of it
LONGEST_MARGIN = 1.0  # seconds
LEAST_DEALT = 0.012  # share of the page that another deal changes; less is a moving decoration
MOST_INTROS = 4
LONGEST_SHUFFLE = 5.0  # seconds of motion, after which the shuffle is assumed to need a click to end
LEADING_ON = (Purpose.START, Purpose.DEAL, Purpose.CLOSE, Purpose.SIZE, Purpose.LEVEL)


class RehearsalResult(Enum):
    DEALS = auto()
    UNREAD = auto()  # different boards, of which too few could be read
    NO_BOARD = auto()
    COVERED = auto()
    MOVING = auto()
    IN_ORDER = auto()  # always the same board, in order
    BARELY_SHUFFLED = auto()
    ONE_DEAL = auto()  # always the same shuffled board
    SAME = auto()  # always the same, and not read as a shuffled board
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
    def intros(self) -> list[StillPeriod]:
        return self.opening + self.dealing[:-1]


@dataclass
class Rehearsal:
    dealer: Dealer
    # Whether to apply the strict checks. A path that the user gave in full need only show different boards.
    on_trial: bool
    sizes: Collection[Size] = ()  # the acceptable sizes; with none, any
    last: Frame | None = None
    size: Size | None = None
    goal: Frame | None = None
    _deals: list[_Deal] = field(default_factory=list)

    @property
    def frames(self) -> list[Frame]:
        return [deal.frame for deal in self._deals]

    def run(self) -> RehearsalResult:
        try:
            seen = self._judge()
            if seen in (RehearsalResult.ONE_DEAL, RehearsalResult.SAME) and self._deals_anew_in_one_page():
                return RehearsalResult.DEALS
        except NeverSettled as error:
            self.last = error.frame
            return RehearsalResult.COVERED if self._is_covered() else RehearsalResult.MOVING
        return seen

    def _deals_anew_in_one_page(self) -> bool:
        """Whether a game with a fixed first deal gives another at a second click in the same page."""
        click_path, earlier, size = self.dealer.click_path, self._deals, self.size
        is_gone = click_path.found and all(
            each.step != click_path.new_game for each in self.dealer.screen.controls(None)
        )
        if click_path.same_page or not click_path.new_game or (is_gone and not is_blind(click_path.new_game)):
            return False
        self._deals, self.dealer.click_path = earlier[-1:], replace(click_path, same_page=True)
        with suppress(Refused):
            if self._judge() is RehearsalResult.DEALS:
                return True
        self._deals, self.dealer.click_path, self.size = earlier, click_path, size
        return False

    def peek(self) -> RehearsalResult:
        """Deal once, in a game that is known to deal, to see the size."""
        try:
            self._deal(briefly=True)
        except NeverSettled as error:
            self.last = error.frame
            return RehearsalResult.MOVING
        return self._flaw() or (
            RehearsalResult.DEALS if self._is_deal(self.frames[0]) else RehearsalResult.IN_ORDER
        )

    def _judge(self) -> RehearsalResult:
        if not self._deals:
            self._deal(briefly=False)
            while self.dealer.screen.fit_page(may_scroll=not self.dealer.readable) or self._choose_board():
                self._begin_again()
            if self.on_trial and (flaw := self._flaw()):
                return flaw
        while True:
            self._deal(briefly=True)
            if self._choose_board():
                self._begin_again()
                continue
            self._learn_intros()
            seen = self._seen()
            if len(self._deals) >= self._deals_needed(seen):
                self.goal = self._goal() if self.size or self.dealer.options.goal_on_load else None
                return seen

    def _begin_again(self) -> None:
        """Start over, because the board was cut off or was one of several."""
        self._deals, self.dealer.loaded, self.size = [], False, None
        self.dealer.watcher.forget_the_board()
        self._deal(briefly=False)

    def _choose_board(self) -> bool:
        """Whether the page has just been found to hold several boards, of which dealing changes one."""
        watcher, last = self.dealer.watcher, self._deals[-1]
        result = self._read(last.frame).result
        before = [period.last for period in last.opening] or self.frames[:-1]
        if watcher.part or not (before and isinstance(result, Doubt) and result.reason == TWO_BOARDS):
            return False
        watcher.part = changed_board(before[-1], last.frame, self.dealer.page_reader)
        return watcher.part is not None

    def _deals_needed(self, seen: RehearsalResult) -> int:
        """How many deals confirm a result. A fair game may repeat a board, or deal one nearly solved."""
        if self.on_trial and seen in (
            RehearsalResult.IN_ORDER,
            RehearsalResult.NO_BOARD,
            RehearsalResult.SAME,
        ):
            return 2
        if seen is not RehearsalResult.DEALS and self.size == Size(2, 2):
            return MOST_TINY_DEALS
        return (
            FIRST_DEALS
            if seen in (RehearsalResult.DEALS, RehearsalResult.ONE_DEAL, RehearsalResult.SAME)
            else MOST_DEALS
        )

    def _deal(self, briefly: bool) -> None:
        dealer, watcher = self.dealer, self.dealer.watcher
        patience = SHORT_PATIENCE if briefly else LIMITS.patience
        timeout = OPENING_TIMEOUT if dealer.click_path.found else None
        watcher.searching = not (self._deals and watcher.located)
        opening = (
            dealer.begin(lambda: watcher.still_periods(max(patience, dealer.opening_settle), timeout)) or []
        )
        dealing = []
        if briefly:
            # A board may shuffle for longer than before, but a page with none is an animated title.
            with suppress(NeverSettled) if self.size or not self._deals else nullcontext():
                dealing = watcher.still_periods(
                    max(patience, dealer.settle), OPENING_TIMEOUT + 2 * dealer.lead
                )
        if not (dealing and self._is_expected(dealing[-1].last)):
            dealing += watcher.first_look(self._needs_a_click)
        self.last, seen = dealing[-1].last, self._read(dealing[-1].last)
        watcher.learn_cells(seen)
        dealing = watcher.joined(dealing)
        self._deals.append(deal := _Deal(opening, dealing))
        self.size = seen.result.size or self.size
        if is_shuffled(seen.result):
            watcher.deadline = inf  # a click path that deals is worth seeing through
        dealer.page_reader.seek_picture(
            deal.frame, (period.last for period in deal.intros), dealer.screen.images
        )
        dealer.readable = 2 * sum(bool(dealer.page_reader.board(frame)) for frame in self.frames) > len(
            self._deals
        )
        dealer.opening_settle = max(dealer.opening_settle, _outlasting(opening))
        dealer.settle = max(dealer.settle, _outlasting(dealing))
        dealer.lead = min(each.dealing[-1].first.time - each.dealing[0].first.time for each in self._deals)

    def _is_expected(self, frame: Frame) -> bool:
        """Whether a frame needs no more waiting: it is a deal, or what the page settled on before."""
        if self._deals and (not self.size or self.dealer.watcher.settler.look_alike(self.frames[-1], frame)):
            return True
        return self._is_deal(frame)

    def _read(self, frame: Frame) -> ImageReading:
        return self.dealer.page_reader.read(frame.screenshot)

    def _is_deal(self, frame: Frame) -> bool:
        return is_shuffled(self._read(frame).result)

    def _is_covered(self) -> bool:
        box = self.dealer.watcher.located
        controls = self.dealer.screen.controls(box) if box and self.on_trial else ()
        return any(
            each.covers_board
            and each.kind != "text"
            and not each.text.isdecimal()
            and purpose_of(each) in LEADING_ON
            for each in controls
        )

    def _needs_a_click(self, moving_for: float) -> bool:
        """Whether waiting is useless: a menu covers the board, or a title or a shuffle never ends."""
        if self._is_covered():
            return True
        if not (self.on_trial and moving_for > LONGEST_SHUFFLE):
            return False
        if not self.dealer.watcher.located:
            return True
        return bool(self.dealer.click_path.new_game) and Purpose.STOP in map(
            purpose_of, self.dealer.screen.controls(None)
        )

    def _flaw(self) -> RehearsalResult | None:
        """The fault in the click path that a single page shows, if any."""
        options, page_reader = self.dealer.options, self.dealer.page_reader
        if self._is_covered():
            return RehearsalResult.COVERED
        if self.size:
            return (
                RehearsalResult.OTHER_SIZE
                if self.sizes and self.size not in self.sizes and page_reader.board(self.frames[-1])
                else None
            )
        may_be_picture = (options.goal_on_load and self._deals[-1].intros) or page_reader.sees_picture(
            self.frames[-1].screenshot
        )
        return None if may_be_picture else RehearsalResult.NO_BOARD

    def _seen(self) -> RehearsalResult:
        frames, settler = self.frames, self.dealer.watcher.settler
        results = [self._read(frame).result for frame in frames]
        boards, shuffled = [one for one in results if isinstance(one, Board)], [*filter(is_shuffled, results)]
        if not self.size:
            return self._seen_without_tiles()
        alike = all(settler.look_alike(frames[0], frame) for frame in frames[1:])
        if alike or len(set(boards)) == 1 == len(set(results)):
            return (
                RehearsalResult.ONE_DEAL
                if shuffled
                else RehearsalResult.IN_ORDER
                if boards
                else RehearsalResult.SAME
            )
        if not self.on_trial or (2 * len(shuffled) >= len(frames) and len(set(boards) & set(shuffled)) != 1):
            return RehearsalResult.DEALS
        if 2 * len(boards) <= len(frames):
            return RehearsalResult.UNREAD
        return RehearsalResult.BARELY_SHUFFLED if len(set(boards)) > 1 else RehearsalResult.UNREAD

    def _seen_without_tiles(self) -> RehearsalResult:
        options, page_reader, last = self.dealer.options, self.dealer.page_reader, self.frames[-1]
        goal = self._goal() if options.goal_on_load else None
        has_goal, is_picture = (
            goal or options.goals or options.goal_images,
            page_reader.sees_picture(last.screenshot),
        )
        first, *others = (frame.screenshot.shrunk(options.crop) for frame in self.frames)
        if all(changed_share(first, other) < LEAST_DEALT for other in others):
            return RehearsalResult.SAME if is_picture and not self.on_trial else RehearsalResult.NO_BOARD
        if has_goal and not self.on_trial:
            return RehearsalResult.DEALS
        if goal and (board := page_reader.against(goal.screenshot).board(last)):
            return RehearsalResult.DEALS if is_shuffled(board) else RehearsalResult.BARELY_SHUFFLED
        return RehearsalResult.UNREAD if is_picture else RehearsalResult.NO_BOARD

    def _learn_intros(self) -> None:
        longest = sorted(self._deals[-1].intros, key=lambda period: -period.seconds)[:MOST_INTROS]
        lead_ins = [[period.last for period in deal.intros] for deal in self._deals[:-1]]
        self.dealer.intros = before_each_deal(
            (period.last for period in longest), lead_ins, self.dealer.watcher.settler.same
        )

    def _goal(self) -> Frame | None:
        box = self.dealer.watcher.box
        drawn = [frame for frame in self.dealer.intros if not is_empty(frame.screenshot, box)]
        boards = {
            board: frame
            for frame in reversed(drawn)
            if self.size and (board := self.dealer.page_reader.board(frame)) and board.size == self.size
        }
        if self.dealer.options.goal_on_load:
            return next((frame for frame in drawn if frame in boards.values() or not self.size), None)
        if self._read(self.frames[-1]).read_by != "ocr":
            return None  # a picture's goal is given, or is put together from its pieces
        # With two boards on show before the deal, neither can be trusted to be the goal.
        return next(iter(boards.values())) if len(boards) == 1 and goal_name(next(iter(boards))) else None


def _outlasting(still_periods: Sequence[StillPeriod]) -> float:
    """A settling time that is longer than every pause before the last still period."""
    pause = max((period.seconds for period in still_periods[:-1]), default=0)
    # A pause may have begun just after one frame and ended just before another.
    return pause and pause + min(PAUSE_MARGIN * pause, LONGEST_MARGIN) + 2 * LIMITS.frame_gap
