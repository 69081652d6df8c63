"""Find the Chrome, Chromium or Edge that this system has."""

import os
import platform
import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from audit.messages import AuditError, Message

SETTING = "SLIDE_AUDIT_BROWSER"
COMMANDS = (
    "google-chrome",
    "google-chrome-stable",
    "chromium",
    "chromium-browser",
    "microsoft-edge",
    "microsoft-edge-stable",
    "chrome",
    "msedge",
)
MAC_APPS = ("Google Chrome", "Chromium", "Microsoft Edge")
WINDOWS_ROOTS = ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")
WINDOWS_PROGRAMS = (
    "Google/Chrome/Application/chrome.exe",
    "Chromium/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
)


def find_browser() -> str | None:
    """The program that SLIDE_AUDIT_BROWSER names, or else the system's Chrome, Chromium or Edge."""
    if chosen := os.environ.get(SETTING):
        if found := shutil.which(chosen):
            return found
        raise AuditError(
            Message(
                "capture-not-a-program",
                "{setting} is '{chosen}', which is not a program: correct it, or unset it",
                setting=SETTING,
                chosen=chosen,
            )
        )
    on_path = filter(None, map(shutil.which, COMMANDS))
    off_path = (str(path) for path in _usual_places() if path.is_file())
    return next(on_path, None) or next(off_path, None)


def require_browser() -> str:
    """The browser's path, or an error that says how to install one."""
    program = find_browser()
    if program is None:
        raise AuditError(
            Message(
                "capture-needs-browser",
                "capture needs Chrome, Chromium or Edge: run `{command}`, or set {setting} to one",
                command=_install_command(),
                setting=SETTING,
            )
        )
    return program


def is_debian() -> bool:
    """Whether this is Debian itself. Ubuntu has apt too, but its Chromium and Firefox are snaps."""
    with suppress(OSError):
        return platform.freedesktop_os_release()["ID"] == "debian"
    return False


def _install_command() -> str:
    by_system = {"darwin": "brew install --cask google-chrome", "win32": "winget install Google.Chrome"}
    on_linux = "sudo apt-get install chromium" if is_debian() else "playwright install chrome"
    return by_system.get(sys.platform, on_linux)


def _usual_places() -> Iterator[Path]:
    """Where macOS and Windows install browsers, neither of which puts them on the PATH."""
    for folder in (Path("/Applications"), Path.home() / "Applications"):
        for app in MAC_APPS:
            yield folder / f"{app}.app" / "Contents" / "MacOS" / app
    for program in WINDOWS_PROGRAMS:
        for root in filter(None, map(os.environ.get, WINDOWS_ROOTS)):
            yield Path(root, program)
