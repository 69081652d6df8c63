"""Capture against a bare browser: `python -m tests.benchmarks.capture_speed [DEALS]`."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from audit.capture.browser import FLAGS
from audit.capture.installed import find_browser
from audit.capture.options import SETTLE
from audit.capture.tab import WINDOW

GAME = f"{(Path(__file__).parents[2] / 'data' / 'practice-game.html').as_uri()}?size=4"
MOST_TIMES_BARE = 1.5


def bare(deals, folder):
    """The least that deals the same way: fresh storage, a load and one screenshot."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser(), args=FLAGS)
        for deal in range(deals):
            page = browser.new_page(viewport=dict(zip(("width", "height"), WINDOW, strict=True)))
            page.goto(GAME)
            page.screenshot(path=folder / f"{deal}.png")
            page.close()
        browser.close()


def captured(deals, folder):
    command = ["capture", GAME, "--out", str(folder), "-n", str(deals), "--goal", "standard", "--no-play"]
    subprocess.run([sys.executable, "-m", "audit", *command], stdout=subprocess.DEVNULL, check=False)
    return json.loads((folder / "report" / "summary.json").read_text(encoding="utf-8"))["counts"]


def timed(work, deals):
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        result = work(deals, Path(folder))
        return time.perf_counter() - began, result


def main(deals=300):
    least, _ = timed(bare, deals)
    taken, counts = timed(captured, deals)
    allowed = MOST_TIMES_BARE * least + SETTLE * deals
    print(f"bare browser, {deals} deals: {least:.0f} s")
    print(f"settling, {SETTLE} s a deal: {SETTLE * deals:.0f} s")
    print(f"captured and audited: {taken:.0f} s, of {allowed:.0f} s allowed; {counts['solvable']} solvable")
    print(f"less settling, that is {(taken - SETTLE * deals) / least:.2f} times the bare browser")
    return 0 if taken <= allowed and counts["solvable"] == deals else 1


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
