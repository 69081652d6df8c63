"""Start the system's browser. Only this module and `tab` know Playwright, which loads when one starts."""

from __future__ import annotations

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from audit.capture.installed import SETTING, require_browser
from audit.messages import AuditError, Message

if TYPE_CHECKING:
    from audit.capture.address import Address
    from audit.capture.screen import Screen

WINDOW = (1280, 900)  # pixels
LAUNCH_SECONDS = 60


@contextmanager
def open_browser(address: Address, timeout: float) -> Iterator[tuple[str, Screen]]:
    """The browser's name, and its screen for one address. `timeout` is the seconds that a step may take."""
    try:
        from playwright.sync_api import Error, sync_playwright
    except ImportError as error:
        raise AuditError(
            Message(
                "capture-needs-playwright",
                "capture needs Playwright: run `{python} -m pip install playwright`",
                python=sys.executable,
            )
        ) from error
    from audit.capture.tab import Tab, cause_of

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
            no_sandbox = Message("capture-no-sandbox", "this system does not let it use its sandbox")
            raise AuditError(
                Message(
                    "capture-browser-failed",
                    "{program} did not start: {cause}. {setting} can name another browser.",
                    program=program,
                    cause=no_sandbox if "sandboxing failed" in error.message else cause_of(error),
                    setting=SETTING,
                )
            ) from error
        try:
            tab = Tab(chromium, address, WINDOW, timeout, heed_interrupt)
            yield f"{Path(program).stem} {chromium.version}", tab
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
