"""Folders that raise each question, with the conclusion that each of its answers must lead to."""

import json
import random
from typing import NamedTuple

import numpy as np

from audit.puzzle.board import Board, Size
from tests.deals import as_text, deals, is_even_class
from tests.recordings.filming import Film
from tests.vision.picture_scenes import Game, marble

GOOD, BAD = deals(20), deals(8, solvable=False)
EVEN, ODD = deals(8, side=3), deals(8, side=3, solvable=False)
FAULTY, SOUND = "faulty", "consistent"


class Case(NamedTuple):
    files: dict  # each name's lines, or a function that saves it
    question: str
    outcomes: list

    def write(self, folder):
        for name, content in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            if callable(content):
                content(folder / name)
            else:
                (folder / name).write_text("\n".join(content) + "\n", encoding="utf-8")
        return folder


def unbroken(count, rows, cols):
    """Solvable boards with no row breaks."""
    chance = random.Random(2)
    shuffles = (chance.sample(range(rows * cols), rows * cols) for _ in range(10 * count))
    return [as_text(tiles, rows * cols) for tiles in shuffles if is_even_class(tiles, cols)][:count]


def from_zero(board):
    return "/".join(" ".join(str((int(tile) - 1) % 16) for tile in row.split()) for row in board.split("/"))


def picture(board="1 2 3/4 5 6/7 8 0", filled=False):
    """A game that is `filled` draws its blank as a piece like any other."""
    game = Game(marble(np.random.default_rng(1)), Size(3, 3), gap=0.02)
    return lambda path: game.screenshot(Board.parse(board), filled=filled).save(path)


def brief_deal(path):
    first, second, third, brief = map(Board.parse, (*EVEN[:3], ODD[0]))
    Film().show(first).show(second).show(brief, 0.3).show(third).save(path)


_REJECTED = [*(f"dealt {board}" for board in GOOD[:8]), *(f"shuffle rejected: {board}" for board in BAD)]
_BLANK_LAST = [board for board in deals(80, side=3, solvable=False) if board.endswith("0")]
_KNOWN = "goal: standard"

CASES = {
    "rejected": Case({"app.log": [_KNOWN, *_REJECTED]}, "are-deals", [FAULTY, SOUND]),
    "rejected, with no goal": Case({"app.log": _REJECTED}, "are-deals", [FAULTY, SOUND, "check-goal"]),
    "rejected, beside a file with the same label": Case(
        {"a b.log": [_KNOWN, *_REJECTED], "c.log": [f"shuffle rejected: {board}" for board in GOOD[8:]]},
        "are-deals",
        [FAULTY, SOUND],
    ),
    "a raw column": Case(
        {"t.csv": ["raw_shuffle,board,goal", *map("{},{},standard".format, [*BAD, *GOOD[8:14]], GOOD)]},
        "are-deals",
        [FAULTY, SOUND],
    ),
    "a key": Case(
        {"d.json": [json.dumps({"boards": GOOD[:8], "no_solution": BAD[:1]})]}, "passed-over", [FAULTY, SOUND]
    ),
    "a comment": Case(
        {"d.txt": [_KNOWN, *GOOD[:3], *(f"# 解けなかった {board}" for board in BAD[:3])]},
        "passed-over",
        [FAULTY, SOUND],
    ),
    "a slip": Case({"d.txt": [*GOOD[:19], BAD[0]]}, "typed-once", [FAULTY]),
    "a square": Case({"d.txt": unbroken(14, 2, 8)}, "shape", [SOUND, FAULTY]),
    "a square, beside another size": Case(
        {"d.txt": unbroken(14, 2, 8), "e.txt": unbroken(5, 3, 3)}, "shape", [SOUND, FAULTY]
    ),
    "width first": Case({"d.txt": ["size: 4x3", *unbroken(14, 3, 4)]}, "shape", [SOUND, FAULTY]),
    "from zero": Case({"d.txt": [_KNOWN, *map(from_zero, GOOD)]}, "numbering", [SOUND, FAULTY]),
    "from zero, in one file": Case(
        {"d.txt": [_KNOWN, *map(from_zero, GOOD)], "e.txt": deals(9, seed=5)}, "numbering", [SOUND, FAULTY]
    ),
    "two boards a line": Case(
        {"d.txt": [f"{EVEN[0]}, {EVEN[1]}", f"{ODD[0]}, {ODD[1]}", f"{ODD[2]}, {ODD[3]}"]},
        "goal",
        [SOUND, FAULTY],
    ),
    "before and after a fix": Case(
        {"d.txt": [*map("{} -> {}".format, [*ODD[:4], *deals(4, side=3, seed=7)], EVEN)]},
        "goal",
        [FAULTY, "inconclusive"],
    ),
    "where each game ended": Case(
        {
            "d.csv": [
                "start,end",
                *(f"{board},1 2 3/4 5 6/7 8 0" for board in EVEN),
                *map("{},{}".format, ODD[:3], ODD[4:]),
            ]
        },
        "goal",
        [SOUND, FAULTY],
    ),
    "a solved board among deals": Case(
        {"d.txt": [_KNOWN, *EVEN[:3], "1 2 3/8 0 4/7 6 5"]}, "goal", [FAULTY, SOUND]
    ),
    "all fail": Case({"d.txt": ODD}, "goal", [*[SOUND] * 4, FAULTY]),
    "a goal stated midway": Case({"d.txt": [*ODD, _KNOWN, *EVEN]}, "goal", [*[SOUND] * 4, FAULTY]),
    "a shuffled second goal": Case(
        {"goal.txt": ["1 2 3/4 5 6/7 8 0"], "goal-2.txt": ODD[:1], "d.txt": [*EVEN[:2], *ODD[1:3]]},
        "goal",
        [SOUND, FAULTY],
    ),
    "an inferred blank": Case(
        {"goal.png": picture(filled=True), **{f"{n}.png": picture(_BLANK_LAST[n], True) for n in range(5)}},
        "goal",
        [FAULTY] * 4,
    ),
    "a brief board": Case({"a.mp4": brief_deal}, "passed-over", [FAULTY, SOUND]),
    "a picture's name": Case(
        {"solved.png": picture(), **{f"{n}.png": picture(EVEN[n]) for n in range(3)}}, "goal", [SOUND]
    ),
}
