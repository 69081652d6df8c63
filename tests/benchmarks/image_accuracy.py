"""Count right, flagged and WRONG readings of rendered boards, or of real screenshots that are spoilt first.

    python -m tests.benchmarks.image_accuracy [-n 2000] [--first SEED] [--odd]
    python -m tests.benchmarks.image_accuracy --spoil FOLDER [-n 300]

Every board has a look of its own, and no goal image or size is given. The exit status is 1 if any is WRONG.
"""

import argparse
import csv
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from audit.inputs.images import load_image
from audit.puzzle.board import Board
from audit.vision.reader import ImageReader
from tests.rendering.damage import DAMAGES
from tests.rendering.samples import sample
from tests.rendering.scenes import shot

BATCH = 25
OUTCOMES = ("right", "flagged", "WRONG")


@dataclass(frozen=True)
class Case:
    name: str
    groups: tuple[str, ...]
    image: Image.Image
    board: Board


def rendered(seed: int, odd: bool) -> Case:
    drawn = sample(seed, odd)
    return Case(
        f"{seed} ({drawn})",
        (f"look: {drawn.look.kind}", f"capture: {drawn.capture}"),
        drawn.image,
        drawn.board,
    )


def real_boards(folder: Path) -> list[tuple[Path, Board]]:
    boards = []
    for truth in [*sorted(folder.glob("apps/*/truth.csv")), folder / "wild" / "truth.csv"]:
        images = truth.parent / "shots" if (truth.parent / "shots").is_dir() else truth.parent
        with truth.open(encoding="utf-8-sig", newline="") as file:
            for row in csv.DictReader(file):
                tiles = np.array(row["board"].split(), int).reshape(int(row["rows"]), -1)
                boards.append((images / row["file"], Board.from_rows(tiles.tolist())))
    return boards


def spoilt(boards: list[tuple[Path, Board]], seed: int) -> Case:
    rng = np.random.default_rng(seed)
    path, board = boards[rng.integers(len(boards))]
    image, damage = load_image(path), list(DAMAGES)[seed % len(DAMAGES)]
    box = ImageReader().locate(np.asarray(image)) or (0, 0, *image.size)
    return Case(
        f"{seed} ({damage}, {path})", (damage,), DAMAGES[damage](rng, image, box, rng.random()), board
    )


def outcome(result: object, truth: Board) -> str:
    if result == truth:
        return "right"
    # The audit makes a misread of any other set of tiles, unless a goal vouches for it.
    judged = isinstance(result, Board) and set(result.tiles) in (
        set(range(result.size.cells)),
        set(truth.tiles),
    )
    return "WRONG" if judged else "flagged"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("-n", type=int, default=2000)
    parser.add_argument("--first", type=int, default=10_000, help="the first seed; lower ones were tuned on")
    parser.add_argument("--spoil", type=Path, metavar="FOLDER")
    parser.add_argument("--odd", action="store_true", help="letters, embossed and hand-lettered tiles")
    options = parser.parse_args()
    make = (
        partial(spoilt, real_boards(options.spoil)) if options.spoil else partial(rendered, odd=options.odd)
    )
    seeds = range(options.first, options.first + options.n)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for start in range(0, len(seeds), BATCH):
        cases = [make(seed) for seed in seeds[start : start + BATCH]]
        image_readings, _ = ImageReader().read([shot(case.image) for case in cases])
        for case, seen in zip(cases, image_readings, strict=True):
            found = outcome(seen.result, case.board)
            for group in ("all", *case.groups):
                counts[group][found] += 1
            if found != "right":
                print(f"{found} {case.name}: {getattr(seen.result, 'reason', seen.result)}", file=sys.stderr)
        print(dict(counts["all"]), file=sys.stderr, flush=True)
    print(f"{'':24}" + "".join(f"{name:>9}" for name in OUTCOMES))
    for group, count in sorted(counts.items()):
        row = "".join(f"{count[name]:9}" for name in OUTCOMES)
        print(f"{group:24}{row}{count['right'] / count.total():9.1%}")
    return int(counts["all"]["WRONG"] > 0)


if __name__ == "__main__":
    sys.exit(main())
