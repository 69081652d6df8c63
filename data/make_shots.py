"""Remake the example: the practice game's screenshots, its typed log, and the truth that tests use.

Run it from the checkout, as `python data/make_shots.py`.
"""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from audit.capture.installed import find_browser
from audit.puzzle.board import Board, Size

DATA = Path(__file__).resolve().parent
SEED = 15
SHOTS_A_SIZE = 10
TYPED_A_SIZE = 2
COVERED_SHOT = "14.png"
MISTYPED_TRIAL = 3

# Two tiles are hidden, since one alone could be worked out from the others.
COVER_TWO_TILES = """() => {
  const cells = [...document.querySelectorAll("#board > *")];
  const first = cells.find((cell, at) => at % 4 == 2 && cell.dataset.tile && cells[at + 1].dataset.tile);
  const box = first.getBoundingClientRect();
  const notice = document.createElement("div");
  notice.id = "notice";
  notice.textContent = "Battery low";
  notice.style.cssText = `position: fixed; left: ${box.left + 6}px; top: ${box.top + 14}px;
    width: ${2 * box.width + 20}px; height: ${box.height - 28}px; display: grid; place-content: center;
    border-radius: 10px; background: #b5452f; color: white`;
  document.body.append(notice);
}"""


def shown(page: Page, side: int) -> Board:
    return Board(Size(side, side), tuple(page.evaluate("game.board()")))


def save(page: Page, name: str) -> None:
    """A screenshot of the whole page, with a palette to keep the file small."""
    image = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    image.quantize(128, dither=Image.Dither.NONE).save(DATA / "shots" / name, optimize=True)


def write_table(path: Path, rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


def main() -> None:
    truth: list[tuple[str, Board]] = []
    typed: list[str] = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser())
        page = browser.new_page(viewport={"width": 800, "height": 520})
        for side in (3, 4):
            page.goto(f"{(DATA / 'practice-game.html').as_uri()}?size={side}&generator=faulty&seed={SEED}")
            for _ in range(SHOTS_A_SIZE):
                name = f"{len(truth) + 1:02}.png"
                if name == COVERED_SHOT:
                    page.evaluate(COVER_TWO_TILES)
                save(page, name)
                truth.append((name, shown(page, side)))
                page.evaluate("document.getElementById('notice')?.remove()")
                page.click("#new-game")
            for _ in range(TYPED_A_SIZE):
                typed.append(str(shown(page, side)))
                page.click("#new-game")
            page.click("#show-goal")
            save(page, f"goal-{side}x{side}.png")

    log = [[trial, board, ""] for trial, board in enumerate(typed, start=1)]
    log[MISTYPED_TRIAL - 1][1:] = [typed[MISTYPED_TRIAL - 1].replace("14", "11"), "typed in a hurry"]
    write_table(DATA / "typed-log.csv", [("trial", "board", "notes"), *log])
    write_table(DATA.parent / "tests" / "practice_truth.csv", [("file", "board"), *truth])


if __name__ == "__main__":
    main()
