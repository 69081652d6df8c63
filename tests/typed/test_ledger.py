"""Whatever forms a file mixes, and however long it is, each board in it is accounted for."""

import json
import random

import pytest

from tests.reading import boards
from tests.typed.spelling import bracketed, commas, flat, grid

# A header, and the record of board `b` with the number `n`.
FORMS = {
    "bare": ("", lambda b, n: flat(b)),
    "slashes": ("", lambda b, n: b.replace(" 0", " _")),
    "hex": ("", lambda b, n: "".join(f"{int(tile):x}" for tile in flat(b).split())),
    "numbered": ("", lambda b, n: f"{n}. {commas(b)}"),
    "log": (
        "",
        lambda b, n: f"2030-01-02T03:04:{n % 60:02}Z INFO new game id={n * 7919:x} board={bracketed(b)}",
    ),
    "noted": ("", lambda b, n: f"deal {n}: {b} (took {n % 7} ms)"),
    "grids": ("", lambda b, n: grid(b) + "\n"),
    "solver": ("", lambda b, n: f"Puzzle #{n}\n{grid(b)}\nexpanded: {n * 70411}  0.{n} s\nUULDR\n"),
    "csv": ("trial,board,note", lambda b, n: f'{n},"{commas(b)}",fine'),
    "tsv": ("Board\tSeed\tInversions", lambda b, n: f"{b}\t{n * 104729}\t{n % 30}"),
    "markdown": ("| No. | Start | Notes |\n|---|---|---|", lambda b, n: f"| {n} | {b} | |"),
}
JSON_FORMS = [
    lambda b: {"id": 1, "board": b},
    lambda b: {"game": {"anything": json.loads(bracketed(b))}},
    lambda b: {"levels": [{"grid": [json.loads(bracketed(row)) for row in b.split("/")], "moves": 9}]},
    lambda b: {"deals": [b]},
]


def deal(chance, side):
    tiles = [*map(str, chance.sample(range(side * side), side * side))]
    return "/".join(" ".join(tiles[at : at + side]) for at in range(0, side * side, side))


def deals(chance, count, side, damaged_share):
    """Boards as they are written, and as they must be read."""
    written = [deal(chance, side) for _ in range(count)]
    damaged = [chance.random() < damaged_share for _ in written]
    pairs = list(zip(written, damaged, strict=True))
    return [b.replace("3", "2", 1) if bad else b for b, bad in pairs], [
        "flagged" if bad else b for b, bad in pairs
    ]


def file_of(form, written):
    header, record = FORMS[form]
    return "".join(
        line + "\n" for line in [header, *(record(b, n) for n, b in enumerate(written, 1))] if line
    )


@pytest.mark.parametrize("seed", range(60))
def test_each_board_in_a_mixture_of_forms_is_a_trial_or_flagged(seed):
    chance = random.Random(seed)
    text, wanted = "", []
    for form in chance.choices(list(FORMS), k=chance.randint(2, 5)):
        written, read = deals(chance, chance.choice([1, 3, 14]), chance.choice([3, 4]), 0.08)
        text += chance.choice(["", "Monday's games\n", "# more\n"]) + file_of(form, written) + "\n"
        wanted += read
    encoding, line_end = chance.choice(["utf-8", "utf-16", "cp932"]), chance.choice(["\n", "\r\n"])
    assert boards(text.replace("\n", line_end).encode(encoding)) == wanted


@pytest.mark.parametrize("seed", range(20))
def test_each_board_in_a_mixture_of_json_is_a_trial_or_flagged(seed):
    chance = random.Random(seed)
    written, wanted = deals(chance, 20, chance.choice([3, 4]), 0.08)
    values = [chance.choice(JSON_FORMS)(board) for board in written]
    text = (
        "\n".join(map(json.dumps, values))
        if seed % 2
        else json.dumps(values, indent=chance.choice([None, 1]))
    )
    assert boards(text) == wanted
