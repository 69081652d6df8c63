"""The picture reader on drawn games, and on spoiled real ones: `python -m tests.benchmarks.pictures [N]`.

N is the number of shuffled games; each other kind gets a quarter as many. The real ones need ../shared.
"""

import csv
import json
import sys
import tempfile
from collections import Counter
from itertools import zip_longest
from pathlib import Path

import numpy as np
from PIL import ImageDraw, ImageFilter

from audit.inputs.images import load_image, shot_of
from audit.puzzle.board import Board
from audit.vision.reader import ImageReader
from audit.vision.shot import Shot
from audit.vision.tiles.matching import GoalMatcher
from tests.vision.picture_scenes import KINDS, random_case, random_game

REAL = Path(__file__).parents[3] / "shared" / "screenshots" / "picture"
FIRST_SEED = 2000  # lower seeds were used in development


def with_banner(image):
    ImageDraw.Draw(image).rectangle((0, image.height * 0.35, image.width, image.height * 0.5), "navy")
    return image


# Each takes an image, and gives one with the JPEG quality to save it at.
DAMAGE = {
    "half size": lambda image: (image.reduce(2), 95),
    "quarter size": lambda image: (image.reduce(4), 95),
    "blurred by 2 px": lambda image: (image.filter(ImageFilter.GaussianBlur(2)), 95),
    "blurred by 6 px": lambda image: (image.filter(ImageFilter.GaussianBlur(6)), 95),
    "JPEG quality 10": lambda image: (image, 10),
    "under a banner": lambda image: (with_banner(image), 95),
}


def outcomes(shots, goal, boards, goal_tiles):
    seen = GoalMatcher(shot_of(goal), None, None).read([shot_of(path) for path in shots])
    for index, tiles in enumerate(boards):
        if not seen[0][index] or not isinstance(board := seen[0][index].result, Board):
            yield "flagged"
        else:
            yield "right" if (board.tiles, seen[1].result.tiles) == (tiles, goal_tiles) else "WRONG"


def drawn(kind, games, folder):
    for seed in range(FIRST_SEED, FIRST_SEED + games):
        game, board, shot, goal = random_case(np.random.default_rng(seed), kind)
        path = folder / ("shot.png" if seed % 3 else "shot.jpg")
        shot.save(path, quality=70)
        goal.save(folder / "goal.png")
        yield from outcomes([path], folder / "goal.png", [board.tiles], game.goal.tiles)


def without_a_goal(games):
    """One outcome for each game, from three deals. It is wrong if no one numbering gives the true boards."""
    for seed in range(FIRST_SEED, FIRST_SEED + games):
        game = random_game(rng := np.random.default_rng(seed))
        deals = [game.shuffled(rng) for _ in range(3)]
        shots = [Shot.of(np.asarray(game.screenshot(deal))) for deal in deals]
        seen = ImageReader().read(shots, from_deals=True)[0]
        read = [(one, deal) for one, deal in zip(seen, deals, strict=True) if isinstance(one.result, Board)]
        pairs = {pair for one, deal in read for pair in zip_longest(one.result.tiles, deal.tiles)}
        if read and (len(pairs) != game.size.cells or (0, 0) not in pairs):
            yield "WRONG"
        else:
            yield "right" if len(read) == len(deals) else "flagged"


def damaged(damage, folder):
    for app in sorted(REAL.glob("*/")):
        with (app / "truth.csv").open(encoding="utf-8") as file:
            rows = [row for row in csv.DictReader(file) if not row["file"].startswith("goal")]
        shots = [folder / f"{number}.jpg" for number in range(len(rows))]
        for row, path in zip(rows, shots, strict=True):
            image, quality = damage(load_image(app / "shots" / row["file"]))
            image.save(path, quality=quality)
        goal = json.loads((app / "app.json").read_text(encoding="utf-8"))["goal"]
        goal, *boards = (tuple(map(int, text.split())) for text in [goal, *(row["board"] for row in rows)])
        yield from outcomes(shots, next((app / "shots").glob("goal.*")), boards, goal)


def main(games=60):
    wrong = 0
    with tempfile.TemporaryDirectory() as name:
        parts = {f"drawn, {k}": drawn(k, games if k == "shuffled" else games // 4, Path(name)) for k in KINDS}
        parts["drawn, with no goal image"] = without_a_goal(games)
        parts |= {f"real, {what}": damaged(damage, Path(name)) for what, damage in DAMAGE.items()}
        for what, results in parts.items():
            counts = Counter(results)
            wrong += counts["WRONG"]
            print(
                f"{what}: " + ", ".join(f"{counts[key]} {key}" for key in ("right", "flagged", "WRONG")),
                flush=True,
            )
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
