"""Take the steps that deal one board."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from audit.capture.browser import Browser, Tab
from audit.capture.plan import Plan

Opening = TypeVar("Opening")


@dataclass
class Dealer:
    browser: Browser
    tab: Tab | None = None

    def deal(self, plan: Plan, look: Callable[[Tab], Opening]) -> tuple[Tab, Opening | None]:
        """The tab that is dealing, and what `look` saw in it before New Game was clicked.

        Each deal gets a fresh page: a Shuffle button may keep the parity of the board before it, and a
        page that has dealt hundreds of times is not what a player meets.
        """
        if self.tab:
            self.tab.wait(plan.delay)
        if self.tab is None or not plan.same_page:
            self.tab = self.browser.fresh_tab()
            for step in plan.setup:
                self.tab.click(step)
        if plan.new_game is None:
            return self.tab, None
        # Games ignore a click, or deal twice, while their opening animation runs.
        opening = look(self.tab)
        self.tab.click(plan.new_game)
        return self.tab, opening
