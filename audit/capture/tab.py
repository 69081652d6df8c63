"""A browser tab as a `Screen`. What must be asked inside the page is in `page.js`."""

import json
import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import playwright.sync_api as playwright
from playwright.sync_api import Error, TimeoutError

from audit.capture.address import Address
from audit.capture.controls import is_forbidden
from audit.capture.screen import Activity, Control, Refused, Screen, Text
from audit.capture.steps import name_controls, take_step
from audit.capture.traffic import Traffic
from audit.deals.frames import Frame, Screenshot
from audit.messages import AuditError, Message, quoted, verbatim
from audit.readings.values import Crop, Point

SCRIPT = Path(__file__).with_name("page.js").read_text(encoding="utf-8")
WINDOW = (1280, 900)  # pixels
TALLEST_WINDOW = 2000  # pixels
PAGE_MARGIN = 8  # pixels by which a page may overflow the window with nothing to show for it
SMALLEST_FRAME = 120  # pixels a side; less is a banner or a counter
LOAD_SHARE = 0.5  # of the timeout; after that, the page is loaded without the files that hang
TRIES = 3  # tries at a query that the page interrupts by navigating
QUICK_PRESS = 20  # milliseconds of a move, which is just over one frame
DRAG_STEPS = 4  # games that follow the pointer need to see it on its way

LOAD = Message("capture-to-load", "load")
DRAW = Message("capture-to-draw", "draw itself")
ANSWER = Message("capture-to-answer", "answer")
TAKE_INPUT = Message("capture-to-take-input", "take a click or a key")

Answer = TypeVar("Answer")


@dataclass
class PageNeeds:
    """What the page was found to need, which holds for every browser that opens it."""

    window: tuple[int, int] = WINDOW
    scroll: int = 0  # pixels down
    hanging: set[str] = field(default_factory=set)  # the addresses of files that never arrive


def cause_of(error: Error) -> Message:
    line = re.sub(r"^\w+\.\w+: ", "", error.message.strip().partition("\n")[0])
    return verbatim(line.partition(" at ")[0] if line.startswith("net::") else line)


class Tab(Screen):
    _page: playwright.Page
    _traffic: Traffic

    def __init__(
        self,
        browser: playwright.Browser,
        address: Address,
        needs: PageNeeds,
        timeout: float,
        stopping: threading.Event,
    ) -> None:
        self._browser, self._address, self._needs = browser, address, needs
        self._timeout, self._stopping = timeout, stopping
        self._careful, self.version = False, browser.version

    def load(self, careful: bool) -> None:
        self._careful = careful
        with self._explaining(LOAD):
            try:
                response = self._open(LOAD_SHARE)
            except TimeoutError:
                self._needs.hanging |= self._traffic.awaited
                response = self._open(1)
            if self._needs.scroll:
                self._scroll_back()
        self._check_site()
        if response and response.status >= 400:
            raise AuditError(
                Message(
                    "capture-server-answered",
                    "{address}: the server answered {status}",
                    address=self._address.shown,
                    status=f"{response.status} {response.status_text}",
                )
            )

    def _open(self, share_of_timeout: float) -> playwright.Response | None:
        self.close()
        width, height = self._needs.window
        context = self._browser.new_context(
            viewport={"width": width, "height": height},
            accept_downloads=False,
            # On every fresh page one would fetch the whole game again, and many then reload the page.
            service_workers="block",
        )
        context.set_default_timeout(self._timeout * 1000)
        self._page = context.new_page()
        self._page.on("dialog", self._answer_dialog)
        self._traffic = Traffic(self._page, self._address, self._needs.hanging)
        self._page.add_init_script(f"({SCRIPT})({json.dumps(self._careful)})")
        return self._page.goto(self._address.url, timeout=share_of_timeout * self._timeout * 1000)

    def close(self) -> None:
        for context in self._browser.contexts:
            with suppress(Error):  # a browser that has failed fails again at the next load
                if context.pages:
                    self._traffic.seal()
                context.close()

    def fit_page(self, may_scroll: bool) -> bool:
        needs, (width, height) = self._needs, self._needs.window
        page, cut_off = self._ask(self._page.main_frame, "extent") or (0, 0)
        if needs.window == WINDOW and page > height + PAGE_MARGIN:
            needs.window = width, min(page, TALLEST_WINDOW)
        elif may_scroll and cut_off > 0 and not needs.scroll:  # the page grows with the window
            needs.scroll = cut_off + PAGE_MARGIN
        else:
            return False
        return True

    def now(self) -> float:
        return time.monotonic()

    def wait(self, seconds: float) -> None:
        """Sleep in Playwright, so that it keeps answering the page's dialogs."""
        if seconds > 0:
            with self._explaining(ANSWER):
                self._page.wait_for_timeout(seconds * 1000)

    def look(self, part: Crop | None = None) -> Frame:
        asked = self.now()
        clip = part and playwright.FloatRect(x=part[0], y=part[1], width=part[2], height=part[3])
        png = self._again(DRAW, lambda: self._page.screenshot(caret="initial", clip=clip))
        self._check_site()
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
        running = self._traffic.is_busy or any(each.running for each in answers)
        return Activity(max(each.due for each in answers), running)

    def images(self) -> list[bytes]:
        return self._traffic.images()

    def take(self, step: str) -> None:
        deed = Message("capture-to-take-step", "take the click on {step}", step=quoted(step))
        with self._acting(deed):
            take_step(self._page, step, self._address)
            self._scroll_back()  # reaching a button may have scrolled the board away
        self._check_site()

    def click(self, point: Point) -> None:
        with self._moving():
            self._page.mouse.click(*point, delay=QUICK_PRESS)

    def drag(self, start: Point, end: Point) -> None:
        with self._moving():
            self._page.mouse.move(*start)
            self._page.mouse.down()
            self._page.mouse.move(*end, steps=DRAG_STEPS)
            self._page.mouse.up()

    def press(self, key: str) -> None:
        with self._moving():
            self._page.keyboard.press(key, delay=QUICK_PRESS)

    def halt_at_dialogs(self, halt: bool) -> None:
        for frame, _ in self._frames():
            self._ask(frame, "halt", halt)

    def _check_site(self) -> None:
        if other := self._traffic.elsewhere:
            raise Refused(
                Message(
                    "capture-other-site",
                    "{address}: this leads to {other}, which capture does not audit under that address. "
                    "If the game is there, give its own address.",
                    address=self._address.shown,
                    other=other,
                )
            )

    def _scroll_back(self) -> None:
        self._ask(self._page.main_frame, "scroll", self._needs.scroll)

    def _frames(self) -> Iterator[tuple[playwright.Frame, tuple[int, int]]]:
        """The page and the frames that it shows, from any site, each with its top left corner."""
        yield self._page.main_frame, (0, 0)
        for frame in self._page.frames[1:]:
            box = None
            with suppress(Error):  # it may have been removed since
                box = frame.frame_element().bounding_box() if frame.url else None
            if box and min(box["width"], box["height"]) >= SMALLEST_FRAME:
                yield frame, (round(box["x"]), round(box["y"]))

    def _ask(self, frame: playwright.Frame, question: str, argument: object = None) -> Any:
        # Unlike an evaluation, a wait gives up on a page that has hung.
        script = (
            f"window[Symbol.for('slide-audit')]?.({json.dumps(question)}, {json.dumps(argument)}) ?? 'null'"
        )

        def ask() -> str:
            return "null" if frame.is_detached() else str(frame.wait_for_function(script).json_value())

        return json.loads(self._again(ANSWER, ask))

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
            self._traffic.guard()
            yield
            self._page.mouse.move(0, 0)  # a pointer left on the board lights a tile up

    @contextmanager
    def _moving(self) -> Iterator[None]:
        with self._acting(TAKE_INPUT):
            self._traffic.silence()
            yield

    def _heed_interrupt(self) -> None:
        if self._stopping.is_set():
            raise KeyboardInterrupt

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

    def _answer_dialog(self, dialog: playwright.Dialog) -> None:
        with suppress(Error):  # the tab may close while a dialog is open
            if self._careful and is_forbidden(dialog.message):
                dialog.dismiss()
            else:
                dialog.accept(dialog.default_value)
