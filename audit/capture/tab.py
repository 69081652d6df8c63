"""A browser tab as a `Screen`. What must be asked inside the page is in `page.js`."""

import json
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

import playwright.sync_api as playwright
from playwright.sync_api import Error, TimeoutError

from audit.capture.address import Address
from audit.capture.controls import is_forbidden
from audit.capture.screen import Activity, Control, Refused, Screen, Text
from audit.capture.steps import name_controls, take_step
from audit.deals.frames import Frame, Screenshot
from audit.messages import AuditError, Message, quoted, verbatim
from audit.readings.values import Crop, Point

SCRIPT = Path(__file__).with_name("page.js").read_text(encoding="utf-8")
TALLEST_WINDOW = 2000  # pixels
PAGE_MARGINS = 100  # pixels by which a page that fills any window may overflow it
TRIES = 3  # at a question that the page cuts short by loading another
DRAG_STEPS = 4  # games that follow the pointer need to see it on its way

LOAD = Message("capture-to-load", "load")
DRAW = Message("capture-to-draw", "draw itself")
ANSWER = Message("capture-to-answer", "answer")
TAKE_INPUT = Message("capture-to-take-input", "take a click or a key")

Answer = TypeVar("Answer")


def cause_of(error: Error) -> Message:
    line = re.sub(r"^\w+\.\w+: ", "", error.message.strip().partition("\n")[0])
    return verbatim(line.partition(" at ")[0] if line.startswith("net::") else line)


class Tab(Screen):
    _page: playwright.Page
    _requests: set[playwright.Request]  # under way

    def __init__(
        self,
        browser: playwright.Browser,
        address: Address,
        window: tuple[int, int],
        timeout: float,
        heed_interrupt: Callable[[], None],
    ) -> None:
        self._browser, self._address, self._window = browser, address, window
        self._timeout, self._heed_interrupt = timeout, heed_interrupt
        self._careful = self._guarded = self._has_grown = False
        self._refused: list[str] = []

    def load(self, careful: bool) -> None:
        self._careful, self._guarded, self._refused = careful, False, []
        with self._explaining(LOAD):
            for context in self._browser.contexts:
                context.close()
            context = self._browser.new_context(
                viewport={"width": self._window[0], "height": self._window[1]},
                accept_downloads=False,
                # On every fresh page one would fetch the whole game again, and many then reload the page.
                service_workers="block",
            )
            context.set_default_timeout(self._timeout * 1000)
            self._page = context.new_page()
            self._page.on("dialog", self._answer_dialog)
            requests = self._requests = set()
            self._page.on("request", lambda request: requests.add(request))
            self._page.on("requestfinished", lambda request: requests.discard(request))
            self._page.on("requestfailed", lambda request: requests.discard(request))
            self._page.add_init_script(f"({SCRIPT})({json.dumps(careful)})")
            response = self._page.goto(self._address.url)
        if response and response.status >= 400:
            raise AuditError(
                Message(
                    "capture-server-answered",
                    "{address}: the server answered {status}",
                    address=self._address.shown,
                    status=f"{response.status} {response.status_text}",
                )
            )

    def fit_page(self) -> bool:
        page = self._again(ANSWER, lambda: self._page.locator(":root").evaluate("root => root.scrollHeight"))
        width, height = self._window
        needed = min(int(page), TALLEST_WINDOW)
        if needed <= height + PAGE_MARGINS * self._has_grown:
            return False
        self._window, self._has_grown = (width, needed), True
        return True

    def now(self) -> float:
        return time.monotonic()

    def wait(self, seconds: float) -> None:
        """Sleeps in Playwright, which goes on answering the page's dialogs."""
        if seconds > 0:
            with self._explaining(ANSWER):
                self._page.wait_for_timeout(seconds * 1000)

    def look(self, part: Crop | None = None) -> Frame:
        asked = self.now()
        clip = part and playwright.FloatRect(x=part[0], y=part[1], width=part[2], height=part[3])
        png = self._again(DRAW, lambda: self._page.screenshot(caret="initial", clip=clip))
        if self._refused:
            raise Refused(
                Message(
                    "capture-other-site",
                    "{address}: a click leads to {other}, which capture does not open. "
                    "If the game is there, give that address.",
                    address=self._address.shown,
                    other=self._refused[0],
                )
            )
        return Frame(Screenshot(png), asked)

    def texts(self) -> list[Text]:
        return [
            Text(text["words"], text["centre"] and (text["centre"][0] + left, text["centre"][1] + top))
            for frame, (left, top) in self._frames()
            for text in self._ask(frame, "texts") or ()
        ]

    def controls(self, board: Crop | None) -> list[Control]:
        found = []
        for frame, (left, top) in self._frames():
            listed = self._ask(frame, "controls", board and (board[0] - left, board[1] - top, *board[2:]))
            found += name_controls(listed or [], None if frame.parent_frame is None else (left, top))
        return found

    def activity(self) -> Activity:
        answers = [Activity(**self._ask(frame, "activity") or {}) for frame, _ in self._frames()]
        running = bool(self._requests) or any(each.running for each in answers)
        return Activity(max(each.due for each in answers), running)

    def take(self, step: str) -> None:
        deed = Message("capture-to-take-step", "take the click on {step}", step=quoted(step))
        with self._acting(deed):
            take_step(self._page, step, self._address)
            # Reaching a button may have scrolled the board away.
            self._page.wait_for_function("() => (scrollTo({top: 0, left: 0, behavior: 'instant'}), true)")

    def click(self, point: Point) -> None:
        with self._acting(TAKE_INPUT):
            self._page.mouse.click(*point)

    def drag(self, start: Point, end: Point) -> None:
        with self._acting(TAKE_INPUT):
            self._page.mouse.move(*start)
            self._page.mouse.down()
            self._page.mouse.move(*end, steps=DRAG_STEPS)
            self._page.mouse.up()

    def press(self, key: str) -> None:
        with self._acting(TAKE_INPUT):
            self._page.keyboard.press(key)

    def halt_at_dialogs(self, halt: bool) -> None:
        for frame, _ in self._frames():
            self._ask(frame, "halt", halt)

    def _frames(self) -> Iterator[tuple[playwright.Frame, tuple[int, int]]]:
        """The page and its frames from the same site, each with its top left corner."""
        yield self._page.main_frame, (0, 0)
        for frame in self._page.frames[1:]:
            box = None
            if self._is_on_site(frame.url):
                with suppress(Error):  # it may have been removed since
                    box = frame.frame_element().bounding_box()
            if box:
                yield frame, (round(box["x"]), round(box["y"]))

    def _ask(self, frame: playwright.Frame, question: str, argument: object = None) -> Any:
        # Unlike an evaluation, a wait gives up on a page that has hung.
        script = f"(given) => JSON.stringify([window[Symbol.for('slide-audit')]?.{question}(given)])"
        answer = self._again(ANSWER, lambda: frame.wait_for_function(script, arg=argument).json_value())
        return json.loads(answer)[0]

    def _again(self, deed: Message, ask: Callable[[], Answer]) -> Answer:
        with self._explaining(deed):
            for _ in range(TRIES - 1):
                try:
                    return ask()
                except TimeoutError:
                    raise
                except Error:
                    self._page.wait_for_load_state()
            return ask()

    @contextmanager
    def _acting(self, deed: Message) -> Iterator[None]:
        with self._explaining(deed):
            if not self._guarded:
                self._guarded = True
                self._page.context.route("**/*", self._stay_on_site)
                self._page.on("popup", lambda popup: popup.close())
            yield
            self._page.mouse.move(0, 0)  # a pointer left on the board lights a tile up

    @contextmanager
    def _explaining(self, deed: Message) -> Iterator[None]:
        """Turn Playwright's errors into ones that name the page and what it failed to do."""
        self._heed_interrupt()
        try:
            yield
        except TimeoutError as error:
            raise AuditError(
                Message(
                    "capture-timed-out",
                    "{address}: the page did not {deed} within {seconds:g} s. "
                    "If it is slow and has not hung, raise --timeout.",
                    address=self._address.shown,
                    deed=deed,
                    seconds=self._timeout,
                )
            ) from error
        except Error as error:
            self._heed_interrupt()
            raise AuditError(
                Message(
                    "capture-page-failed",
                    "{address}: the page did not {deed}: {cause}",
                    address=self._address.shown,
                    deed=deed,
                    cause=cause_of(error),
                )
            ) from error

    def _stay_on_site(self, route: playwright.Route) -> None:
        request = route.request
        with suppress(Error):  # the tab may close while a request is on its way
            if request.is_navigation_request() and not self._is_ours(request):
                self._refused.append(request.url)
                route.abort("aborted")
            else:
                route.continue_()

    def _is_ours(self, request: playwright.Request) -> bool:
        """Whether a navigation is in one of the page's own frames, or takes it elsewhere on its site."""
        try:
            frame = request.frame
        except Error:  # a new window's first request has no frame yet
            return False
        return frame.page is self._page and (frame.parent_frame is not None or self._is_on_site(request.url))

    def _is_on_site(self, url: str) -> bool:
        return urlsplit(url)[:2] == urlsplit(self._page.url)[:2]

    def _answer_dialog(self, dialog: playwright.Dialog) -> None:
        with suppress(Error):  # the tab may close while a dialog is open
            if self._careful and is_forbidden(dialog.message):
                dialog.dismiss()
            else:
                dialog.accept(dialog.default_value)
