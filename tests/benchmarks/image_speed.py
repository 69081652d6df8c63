"""Time `slide-audit run` on 20 screenshots, beside the two plain ways to read them.

    python -m tests.benchmarks.image_speed [FOLDER] [--brief]

With no FOLDER, the screenshots are rendered: a 4x4 game in a 1280x800 window. With one, they are its first
20 images at any depth, but for goal images. Each contender is a process of its own, so start-up counts for
all. It takes about four minutes on two idle cores.
"""

import argparse
import compileall
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from audit.inputs.images import shot_of
from audit.inputs.screenshots import IMAGE_SUFFIXES
from audit.puzzle.board import Size
from audit.vision.reader import ImageReader
from tests.rendering.looks import Look
from tests.rendering.samples import shuffled
from tests.rendering.screens import draw_screen

APP = Look(pitch=(110, 110), digit=36, edge="bevel", backdrop="gradient", margins=(420, 150, 420, 210))
REPEATS = 5

RAPIDOCR = """
import sys
import os
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
from rapidocr import RapidOCR
engine = RapidOCR()
for path in sys.argv[1:]:
    engine(path)
"""
# It is told where every tile is, and pays nothing to find the board.
TILE_BY_TILE = """
import json, os, sys
import pytesseract
from PIL import Image
os.environ["OMP_THREAD_LIMIT"] = "1"
for path, boxes in json.load(open(sys.argv[1])).items():
    image = Image.open(path).convert("L")
    for box in boxes:
        pytesseract.image_to_string(image.crop(box), config="--psm 7 -c tessedit_char_whitelist=0123456789")
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float


def measure(*arguments: object) -> Cost:
    started = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1, 3):
        raise SystemExit(f"{arguments[:3]} exited with {process.returncode}")
    kilobytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, kilobytes / 1024)


def median(costs: Sequence[Cost]) -> Cost:
    return sorted(costs, key=lambda cost: cost.seconds)[(len(costs) - 1) // 2]


def audit(shots: list[Path], out: Path) -> Cost:
    return measure("-m", "audit", "run", *shots, "--out", out)


def boards_read(out: Path) -> int:
    counts = json.loads((out / "summary.json").read_text(encoding="utf-8"))["counts"]
    return counts["solvable"] + counts["unsolvable"]


def rendered(folder: Path, count: int) -> list[Path]:
    rng = np.random.default_rng(0)
    paths = [folder / f"{index:03}.png" for index in range(count)]
    for path in paths:
        draw_screen(APP, shuffled(rng, Size(4, 4)).grid).image.save(path)
    return paths


def images_in(folder: Path) -> list[Path]:
    images = (path for path in folder.rglob("*") if path.suffix.lower() in IMAGE_SUFFIXES)
    return sorted(path for path in images if not path.name.startswith("goal"))


def tile_boxes(shots: list[Path]) -> dict[str, list[list[float]]]:
    """The middle of each numbered tile, clear of its outline."""
    boxes = {}
    for path, seen in zip(shots, ImageReader().read([shot_of(path) for path in shots])[0], strict=True):
        tiles = [
            np.array(quad)
            for quad, tile in zip(seen.quads, getattr(seen.result, "tiles", ()), strict=False)
            if tile
        ]
        boxes[str(path)] = [
            [*(0.85 * quad[0] + 0.15 * quad[2]), *(0.15 * quad[0] + 0.85 * quad[2])] for quad in tiles
        ]
    return boxes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", nargs="?", type=Path, help="real screenshots to use for the comparison")
    parser.add_argument("--brief", action="store_true", help="only the first two rows, from three turns")
    options = parser.parse_args()
    folder = options.folder
    # pip compiled the rivals, and a checkout is compiled on every run if Python may not keep its bytecode.
    compileall.compile_dir(Path(__file__).parents[2] / "audit", quiet=1)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        many = rendered(scratch, 20 if options.brief else 200)
        shots = images_in(folder)[:20] if folder else many[:20]
        out = scratch / "out"
        # In turns, so that a machine whose speed drifts favours neither.
        turns = [
            (audit(shots, out), measure("-c", RAPIDOCR, *shots))
            for _ in range(3 if options.brief else REPEATS)
        ]
        ours, rapidocr = map(median, zip(*turns, strict=True))
        rows = [
            (f"slide-audit run ({boards_read(out)} of {len(shots)} read)", ours, ours),
            ("RapidOCR on the whole images", rapidocr, ours),
        ]
        if not options.brief:
            twenty = median([audit(many[:20], out) for _ in range(REPEATS)]) if folder else ours
            large = median([audit(many, out) for _ in range(3)])
            (scratch / "tiles.json").write_text(json.dumps(tile_boxes(shots)))
            rows += [
                ("one pytesseract call a tile", measure("-c", TILE_BY_TILE, scratch / "tiles.json"), ours),
                (f"slide-audit run ({boards_read(out)} of 200 read)", large, twenty),
            ]
    print(f"{os.cpu_count()} cores{'':32}wall s   CPU s  peak MB  times as long as slide-audit on 20")
    for label, cost, base in rows:
        used = f"{cost.seconds:7.2f}{cost.cpu_seconds:8.2f}{cost.megabytes:9.0f}"
        print(f"{label:38}{used}{cost.seconds / base.seconds:8.1f}")


if __name__ == "__main__":
    main()
