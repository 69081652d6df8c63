"""Start the system's browser. Playwright loads when one starts."""

from __future__ import annotations

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from audit.capture.installed import SETTING, require_browser
from audit.messages import AuditError, Message

if TYPE_CHECKING:
    from audit.capture.address import Address
    from audit.capture.screen import Browser, Screen
    from audit.capture.tab import PageNeeds, Tab

LAUNCH_SECONDS = 60
MOST_BESIDE = 8  # extra browsers that may run at once
# Disabling the first line's features halves the cost of a fresh page, for which Chromium would load an
# address bar. This flag replaces Playwright's own, so the other lines repeat the features that Playwright
# disables because they go online or change how a page loads.
UNWANTED_FEATURES = """
    WebUIOmniboxPopup WebUIOmniboxAimPopup WebUIOmniboxFullPopup SpareRendererForSitePerProcess
    AimEnabled LensOverlay MediaRouter NetworkTimeServiceQuerying OptimizationHints PreconnectToSearch
    Translate msForceBrowserSignIn HttpsUpgrades HttpsFirstBalancedModeAutoEnable PaintHolding
    DestroyProfileOnBrowserClose AvoidUnnecessaryBeforeUnloadCheckSync ThirdPartyStoragePartitioning
"""
FLAGS = [f"--disable-features={','.join(UNWANTED_FEATURES.split())}"]


@dataclass
class _Browsers:
    """Runs each background task in a browser of its own, since Playwright serves only one thread."""

    name: str
    screen: Screen
    threads: ThreadPoolExecutor
    open_tab: Callable[[], AbstractContextManager[Tab]]

    def beside(self, work: Callable[[Screen], None]) -> Callable[[], None]:
        def run() -> None:
            with self.open_tab() as tab:
                work(tab)

        return self.threads.submit(run).result


@contextmanager
def open_browser(address: Address, timeout: float) -> Iterator[Browser]:
    """Start a browser for one address. `timeout` is the seconds that a step may take."""
    try:
        import playwright.sync_api  # noqa: F401

        from audit.capture.tab import PageNeeds
    except ImportError as error:
        raise AuditError(
            Message(
                "capture-needs-playwright",
                "capture needs Playwright: run `{python} -m pip install playwright`",
                python=sys.executable,
            )
        ) from error
    program = require_browser()
    with _deferring_interrupts() as stopping, ThreadPoolExecutor(MOST_BESIDE) as threads:
        open_tab = partial(_open_tab, program, address, PageNeeds(), timeout, stopping)
        try:
            with open_tab() as tab:
                yield _Browsers(f"{Path(program).stem} {tab.version}", tab, threads, open_tab)
        finally:
            stopping.set()


@contextmanager
def _open_tab(
    program: str, address: Address, needs: PageNeeds, timeout: float, stopping: threading.Event
) -> Iterator[Tab]:
    from playwright.sync_api import Error, sync_playwright

    from audit.capture.tab import Tab, cause_of

    with sync_playwright() as driver:
        try:
            chromium = driver.chromium.launch(
                executable_path=program,
                chromium_sandbox=not _is_root(),  # Chromium refuses to sandbox itself as root
                args=FLAGS,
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
            with closing(Tab(chromium, address, needs, timeout, stopping)) as tab:
                yield tab
        finally:
            with suppress(Error):
                chromium.close()


def _is_root() -> bool:
    return sys.platform != "win32" and os.geteuid() == 0


@contextmanager
def _deferring_interrupts() -> Iterator[threading.Event]:
    """Make Ctrl-C set an event that each tab checks. Raised inside Playwright, it hangs the clean-up."""
    pressed = threading.Event()
    if threading.current_thread() is not threading.main_thread():
        yield pressed
        return
    earlier = signal.signal(signal.SIGINT, lambda *_: pressed.set())
    try:
        yield pressed
    finally:
        signal.signal(signal.SIGINT, earlier)
