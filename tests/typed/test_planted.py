"""Boards that are planted anywhere in random text, tables, workbooks and JSON are all accounted for."""

import csv
import io
import json
import random

import pytest

from tests.reading import readings, workbook
from tests.typed.spelling import bracketed, commas, flat, grid

WORDS = ["dealt", "the", "board", "Trial", "note", "moves", "goal", "end", "of", "total", "盤面は", "でした"]
WORDS += ["1", "7", "42", "3.5", "2030-01-02", "#", "//", "-", "(", "]", ",", "|", ":"]
NAMES = ["board", "note", "id", "seed", "x", "", "moves", "end", "result", "time", "tiles", "盤面", "raw"]
HOW_MANY = 150


class Planter:
    def __init__(self, seed):
        self.chance, self.planted = random.Random(seed), []

    def rows(self):
        rows, cols = self.chance.choice([(3, 3), (3, 3), (4, 4), (3, 4)])
        tiles = self.chance.sample(range(rows * cols), rows * cols)
        self.planted.append([tiles[at : at + cols] for at in range(0, len(tiles), cols)])
        return self.planted[-1]

    def board(self):
        rows = self.rows()
        ways = [slashed, json.dumps]
        ways += [
            lambda rows, way=way: way(slashed(rows))
            for way in (flat, commas, bracketed)
            if len(rows) == len(rows[0])
        ]
        return self.chance.choice(ways)(rows)

    def words(self):
        return " ".join(self.chance.choices(WORDS, k=self.chance.randint(0, 3)))

    def cell(self):
        """Two words part a board from the numbers around it, which might be slips of the hand."""
        if self.chance.random() < 0.7:
            return self.words()
        return self.chance.choice(["{1}", "{1}", "{0} so then {1}", "{1} so then {0}"]).format(
            self.words(), self.board()
        )

    def text(self):
        lines = (
            f"Game\n{grid(slashed(self.rows()))}\nOver" if self.chance.random() < 0.15 else self.cell()
            for _ in range(12)
        )
        return "\n".join(lines)

    def cells(self):
        header = self.chance.sample(NAMES, self.chance.randint(2, 4))
        return [header, *([self.cell() for _ in range(self.chance.randint(1, 6))] for _ in range(6))]

    def table(self):
        csv.writer(text := io.StringIO(), delimiter=self.chance.choice(",;\t")).writerows(self.cells())
        return text.getvalue()

    def workbook(self):
        return workbook(self.cells(), self.cells())

    def value(self, depth):
        kind = self.chance.randrange(5 if depth else 3)
        if kind < 3:
            return [self.rows, self.cell, lambda: self.chance.randrange(99)][kind]()
        values = [self.value(depth - 1) for _ in range(self.chance.randint(1, 4))]
        return values if kind == 3 else dict(zip(self.chance.sample(NAMES, 4), values, strict=False))

    def json(self):
        values = [{"n": n, self.chance.choice(NAMES): self.value(3)} for n in range(3)]
        return (
            json.dumps(values, indent=1) if self.chance.random() < 0.5 else "\n".join(map(json.dumps, values))
        )


def slashed(rows):
    return "/".join(" ".join(map(str, row)) for row in rows)


def lost(seed, form):
    planter = Planter(seed)
    found = readings(content := getattr(planter, form)())
    results = [reading.result for rows in (found, found.left_out) for reading in rows.in_order()]
    results += [claim.goal for claims in (found.goals, *found.row_goals) for claim in claims]
    seen = " | ".join(flat(str(result)) for result in results)
    return [(slashed(rows), content) for rows in planter.planted if flat(slashed(rows)) not in seen], len(
        planter.planted
    )


@pytest.mark.parametrize("form", ["text", "table", "workbook", "json"])
def test_each_planted_board_is_a_trial_a_goal_or_passed_over(form):
    results = [lost(seed, form) for seed in range(HOW_MANY // (1 + 2 * (form == "workbook")))]
    assert [missing for missing, _ in results if missing] == []
    assert sum(planted for _, planted in results) > 2 * len(results)
