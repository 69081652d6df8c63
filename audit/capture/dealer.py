"""Deal boards by following one click path, with the waits that the game was seen to need."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from audit.capture.options import CaptureOptions
from audit.capture.page_reader import PageReader
from audit.capture.screen import Screen
from audit.capture.steps import is_blind
from audit.capture.watching import PageWatcher
from audit.deals.frames import Frame
from audit.deals.limits import LIMITS
from audit.deals.settling import NeverSettled
from audit.store.capture_note import ClickPath

SHUFFLE_SECONDS = 2.0  # given to a board that moves until it is told to stop

Opening = TypeVar("Opening")


@dataclass
class Dealer:
    screen: Screen
    page_reader: PageReader
    options: CaptureOptions
    click_path: ClickPath
    # The rest is learnt from the first deals.
    opening_settle: float = 0.0  # seconds, before the click that deals
    settle: float = 0.0  # and after it
    intros: Sequence[Frame] = ()  # what the board shows each time on the way to a deal
    opens_moving: bool = False  # the board never keeps still before the click that deals
    readable: bool = False
    lead: float = 0.0  # the fewest seconds from the last step until the deal was on show
    loaded: bool = field(default=False, init=False)

    def __post_init__(self) -> None:
        self.watcher = PageWatcher(self.screen, self.page_reader, self.options)
        self.opening_settle = max(self.opening_settle, self.options.settle)
        self.settle = max(self.settle, self.options.settle)

    def on(self, screen: Screen, screens: int = 1) -> "Dealer":
        """A copy for another screen. `screens` is how many deal at once, and multiplies the delay."""
        other = replace(
            self, screen=screen, options=replace(self.options, delay=self.options.delay * screens)
        )
        other.watcher = self.watcher.on(screen)
        return other

    @property
    def waiting(self) -> float:
        """The seconds of each deal that are spent only waiting for the page."""
        opening = SHUFFLE_SECONDS if self.opens_moving else self.opening_settle
        blind = LIMITS.patience * sum(map(is_blind, self.click_path.steps))
        return blind + opening * bool(self.click_path.new_game) + self.lead + self.settle

    def begin(self, look: Callable[[], Opening]) -> Opening | None:
        """Take the steps, and return what `look` saw before the one that deals.

        Each deal gets a fresh page: a Shuffle button may keep the parity of the board before it, and a page
        that has dealt hundreds of times is not what a player meets.
        """
        self.screen.wait(self.options.delay * self.loaded)
        if not (self.loaded and self.click_path.same_page):
            self.screen.load(careful=self.click_path.found)
            self.loaded = True
            for step in self.click_path.setup:
                self.screen.wait(LIMITS.patience * is_blind(step))
                self.screen.take(step)
        if self.click_path.new_game is None:
            return None
        # Games ignore a click, or deal twice, while their opening animation runs.
        opening = None
        if self.opens_moving:
            self.screen.wait(SHUFFLE_SECONDS)
        else:
            try:
                opening = look()
            except NeverSettled:
                self.opens_moving = True
        self.screen.take(self.click_path.new_game)
        return opening

    def deal(self) -> Frame:
        blind = is_blind(self.click_path.new_game or "")
        opening = self.begin(
            lambda: self.watcher.settled(max(self.opening_settle, LIMITS.patience / 2 * blind))
        )
        intros = [*self.intros, *filter(None, [opening])]
        self.screen.wait(self.lead)
        frame = self.watcher.settled(self.settle, intros)
        # On a busy machine, a loading screen or a frame of an animation may last longer than was learnt.
        if self.readable and not self.page_reader.board(frame):
            self.screen.wait(self.screen.activity().due)
            frame = self.watcher.settled(self.settle + LIMITS.patience, intros)
        if self.readable:
            self.page_reader.seek_picture(frame, filter(None, [opening]), self.screen.images)
        return frame
