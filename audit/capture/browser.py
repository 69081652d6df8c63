"""The system's browser. Only this module knows Playwright, and loads it only to open a browser."""

from __future__ import annotations

import os
import re
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from audit.capture.installed import SETTING, require_browser
from audit.errors import AuditError
from audit.phrases import quoted

if TYPE_CHECKING:
    import playwright.sync_api as playwright

    from audit.capture.address import Address

WINDOW = (1280, 900)  # pixels
LAUNCH_SECONDS = 60
# Each button's text and id, and each choice in a list. A pointer cursor marks the buttons made of divs.
LIST_BUTTONS = """() => {
  const kinds = "button, .button, .btn, [role=button], [type=button], [type=submit], option, canvas";
  const pointer = (e) => e && getComputedStyle(e).cursor == "pointer";
  const shown = (e) => (e.closest("select") ?? e).getClientRects().length;
  return [...document.querySelectorAll("body *")]
    .filter((e) => e.matches(kinds) || e.onclick || (pointer(e) && !pointer(e.parentElement)))
    .filter((e) => shown(e) && !(e.host && e.host != location.host))
    .map((e) => [(e.innerText || e.value || "").trim(), e.id ? "#" + CSS.escape(e.id)
      : e.localName + [...e.classList].map((name) => "." + CSS.escape(name)).join("")]);
}"""


class NothingToClick(AuditError):
    """A step names nothing that can be clicked."""


@contextmanager
def open_browser(address: Address, timeout: float) -> Iterator[Browser]:
    """A browser for one address. `timeout` is the seconds that any one step may take."""
    try:
        from playwright.sync_api import Error, sync_playwright
    except ImportError as error:
        raise AuditError(
            f"capture needs Playwright: run `{sys.executable} -m pip install playwright`"
        ) from error
    program = require_browser()
    with _deferring_interrupts() as heed_interrupt, sync_playwright() as driver:
        try:
            chromium = driver.chromium.launch(
                executable_path=program,
                chromium_sandbox=not _is_root(),  # Chromium refuses to sandbox itself as root
                handle_sigint=False,
                timeout=LAUNCH_SECONDS * 1000,
            )
        except Error as error:
            cause = (
                "this system does not let it use its sandbox"
                if "sandboxing failed" in error.message
                else _cause(error)
            )
            raise AuditError(
                f"{program} did not start: {cause}. {SETTING} can name another browser."
            ) from error
        try:
            name = f"{Path(program).stem} {chromium.version}"
            yield Browser(name, address, timeout, chromium, heed_interrupt)
        finally:
            with suppress(Error):
                chromium.close()


def _is_root() -> bool:
    return sys.platform != "win32" and os.geteuid() == 0


@contextmanager
def _deferring_interrupts() -> Iterator[Callable[[], None]]:
    """Hold Ctrl-C back until the caller asks for it: raised inside Playwright, it hangs the clean-up."""
    pressed = threading.Event()

    def heed() -> None:
        if pressed.is_set():
            raise KeyboardInterrupt

    if threading.current_thread() is not threading.main_thread():
        yield heed
        return
    earlier = signal.signal(signal.SIGINT, lambda *_: pressed.set())
    try:
        yield heed
    finally:
        signal.signal(signal.SIGINT, earlier)


def _cause(error: playwright.Error) -> str:
    line = re.sub(r"^\w+\.\w+: ", "", error.message.strip().partition("\n")[0])
    return line.partition(" at ")[0] if line.startswith("net::") else line


@dataclass
class Browser:
    name: str
    address: Address
    timeout: float
    _chromium: playwright.Browser
    heed_interrupt: Callable[[], None]
    window: tuple[int, int] = WINDOW
    _tab: Tab | None = field(default=None, init=False)

    def fresh_tab(self) -> Tab:
        """The address, loaded with no cookies or storage. The tab before it is closed."""
        self.heed_interrupt()
        with self.explaining("load"):
            if self._tab:
                self._tab.close()
            width, height = self.window
            context = self._chromium.new_context(
                viewport={"width": width, "height": height}, accept_downloads=False
            )
            context.set_default_timeout(self.timeout * 1000)
            self._tab = Tab(self, context.new_page())
            self._tab.load()
        return self._tab

    @contextmanager
    def explaining(self, deed: str) -> Iterator[None]:
        """Turn Playwright's errors into ones that name the page and what it failed to do."""
        from playwright.sync_api import Error, TimeoutError

        try:
            yield
        except TimeoutError as error:
            raise AuditError(
                f"{self.address}: the page did not {deed} within {self.timeout:g} s. "
                "If it is slow and has not hung, raise --timeout."
            ) from error
        except Error as error:
            self.heed_interrupt()
            raise AuditError(f"{self.address}: the page did not {deed}: {_cause(error)}") from error


class Tab:
    def __init__(self, browser: Browser, page: playwright.Page) -> None:
        self._browser, self._page = browser, page
        self._guarded = False
        self._refused: list[str] = []

    def load(self) -> None:
        self._page.on("dialog", self._accept)
        self._page.add_init_script("window.open = () => null")
        response = self._page.goto(self._browser.address.url)
        if response and response.status >= 400:
            raise AuditError(
                f"{self._browser.address}: the server answered {response.status} {response.status_text}"
            )

    def close(self) -> None:
        self._page.context.close()

    def screenshot(self) -> bytes:
        self._browser.heed_interrupt()
        with self._browser.explaining("draw itself"):
            png = self._page.screenshot(caret="initial")
        if self._refused:
            raise AuditError(
                f"{self._browser.address}: a click leads to {self._refused[0]}, which capture does not open. "
                "If the game is there, give that address."
            )
        return png

    def wait(self, seconds: float) -> None:
        """Sleep, while still answering the page's dialogs."""
        if seconds > 0:
            with self._browser.explaining("stay open"):
                self._page.wait_for_timeout(seconds * 1000)

    def height(self) -> int:
        """Of the whole page, in pixels."""
        with self._browser.explaining("answer"):
            return int(self._page.locator(":root").evaluate("root => root.scrollHeight"))

    def buttons(self) -> list[tuple[str, str]]:
        """The text and a selector of everything that looks as though it could be clicked."""
        with self._browser.explaining("answer"):
            return [(text, selector) for text, selector in self._page.locator(":root").evaluate(LIST_BUTTONS)]

    def click(self, step: str) -> None:
        """Click a point `X,Y`, a CSS selector, a button's text, or a choice in a drop-down list."""
        with self._browser.explaining(f"take the click on {quoted(step)}"):
            if not self._guarded:
                self._guarded = True
                self._page.context.route("**/*", self._stay_on_site)
                self._page.on("popup", lambda popup: popup.close())
            if point := re.fullmatch(r"(\d+), ?(\d+)", step):
                self._page.mouse.click(int(point[1]), int(point[2]))
            else:
                self._click_element(step)
            # A pointer left on the board lights a tile up, and reaching a button may have scrolled it away.
            self._page.mouse.move(0, 0)
            self._page.wait_for_function("() => (scrollTo({top: 0, left: 0, behavior: 'instant'}), true)")

    def _click_element(self, step: str) -> None:
        from playwright.sync_api import TimeoutError

        page, text = self._page, re.compile(rf"^\s*{re.escape(step)}\s*$".replace("/", r"\/"), re.IGNORECASE)
        choice = page.locator("option", has_text=text)
        lists = page.locator("select", has=choice)
        meanings = [
            page.get_by_role("button", name=text),
            lists,
            page.get_by_role("button", name=step),
            page.get_by_text(text),
        ]
        if page.locator(":root").evaluate("(_, step) => CSS.supports(`selector(:is(*) ${step})`)", step):
            meanings.insert(1, page.locator(f"css={step}"))
        shown = [meaning.locator("visible=true") for meaning in meanings]
        try:
            reduce(lambda first, second: first.or_(second), shown).first.wait_for()
            found = next((at for at, meaning in enumerate(shown) if meaning.count()), 0)
            if meanings[found] is lists:
                shown[found].first.select_option(
                    label=shown[found].first.locator(choice).first.inner_text().strip()
                )
            else:
                shown[found].first.click()
        except TimeoutError as error:
            cause = (
                "something covers it"
                if "intercepts pointer" in error.message
                else "no such thing is shown and enabled"
            )
            raise NothingToClick(
                f"{self._browser.address}: {quoted(step)} cannot be clicked: {cause}"
            ) from error

    def _stay_on_site(self, route: playwright.Route) -> None:
        from playwright.sync_api import Error

        request = route.request
        with suppress(Error):  # the tab may close while a request is on its way
            if request.is_navigation_request() and not self._is_ours(request):
                self._refused.append(request.url)
                route.abort("aborted")
            else:
                route.continue_()

    def _is_ours(self, request: playwright.Request) -> bool:
        """Whether a navigation is in one of the page's own frames, or takes it elsewhere on its site."""
        from playwright.sync_api import Error

        try:
            frame = request.frame
        except Error:  # a new window's first request has no frame yet
            return False
        here, there = urlsplit(self._page.url), urlsplit(request.url)
        return frame.page is self._page and (frame.parent_frame is not None or here[:2] == there[:2])

    @staticmethod
    def _accept(dialog: playwright.Dialog) -> None:
        from playwright.sync_api import Error

        with suppress(Error):  # the tab may close while a dialog is open
            dialog.accept(dialog.default_value)
