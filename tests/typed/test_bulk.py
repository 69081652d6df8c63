"""A large regular file is read in bulk, with the very result that the scanner gives by itself."""

import io
import json
import random
from unittest import mock

import pytest

from audit.readings.found import BoardArray, one_by_one
from audit.typed import Hints, read_typed
from tests.reading import boards
from tests.typed.spelling import SNAIL, bracketed, commas, flat, grid
from tests.typed.test_ledger import FORMS, deal


def moves(n):
    return "".join(random.Random(n).choices("UDLR", k=5 + n % 9))


def listed(board):
    return json.loads(bracketed(board))


REGULAR = FORMS | {
    "no gaps": ("", lambda b, n: grid(b)),
    "a word for the blank": ("", lambda b, n: f" {flat(b)} ".replace(" 0 ", " null ")),
    "empty cells": ("", lambda b, n: f"{n + 100},{commas(b)},ok".replace(",0,", ",,")),
    "side columns": ("", lambda b, n: f"{n} 4 {flat(b)} {n % 40}"),
    "two kinds": ("", lambda b, n: f"{'rejected' if n % 3 else 'accepted'} {bracketed(b)}"),
    "titles": ("", lambda b, n: f"{'Easy' if n // 90 % 2 else 'Hard'} {n}\n{grid(b)}\n"),
    "a goal in each row": ("board,goal", lambda b, n: f"{b},{['snail', 'standard', ''][n % 3]}"),
    "two boards": ("raw,board", lambda b, n: f"{b},{b[::-1] if len(b) < 20 else b}"),
    "confirmed": ("trial,board,confirmed,solution", lambda b, n: f"{n},{b},{n % 50 < 1},{moves(n)}"),
    "json lines": ("", lambda b, n: json.dumps({"id": n, "mode": "ab"[n % 2] * 3, "board": listed(b)})),
}
INTRUDERS = [
    "",
    "# a remark",
    "Second session",
    "goal: snail",
    "size: 2x8",
    SNAIL,
    "1 2 3",
    "0,1,2,3,4,5,6,7,8",
]


def damaged(chance, board):
    return chance.choice([board.replace("3", "2", 1), board.replace(" 5", "", 1), board + " 7"])


def regular_file(chance, form, count=420):
    header, record = REGULAR[form]
    sides, lines = chance.choice([[3], [4], [4], [3, 4]]), [header] * bool(header)
    sides = sides[:1] if "\n" in record(SNAIL, 1) else sides
    for n in range(1, count):
        board = deal(chance, chance.choice(sides))
        lines.append(record(damaged(chance, board) if chance.random() < 0.004 else board, n))
        lines += [chance.choice(INTRUDERS)] * (n > 9 and chance.random() < 0.004)
    return "\n".join(lines) + "\n"


def both_ways(text):
    """What was read in bulk, what is read without it, and how many boards were copied."""

    def read():
        return read_typed(io.BytesIO(text.encode()), "in", Hints())

    def comparable(found):
        goals = getattr(found, "goals", None)  # a goal's source is its first row that was read
        return (found.source, found.result, found.detail, [one.goal for one in goals]) if goals else found

    in_bulk = read()
    copied = sum(len(found.boards) for found in in_bulk if isinstance(found, BoardArray))
    with mock.patch("audit.typed.bulk.copying.FEWEST_LINES", 10**9):
        return [*map(comparable, one_by_one(in_bulk))], [*map(comparable, read())], copied


@pytest.mark.parametrize("form", REGULAR)
@pytest.mark.sweep(quick=5)
def test_bulk_reading_gives_what_the_scanner_gives(form):
    count = 1500 if form in ("slashes", "a word for the blank", "empty cells") else 420
    results = [both_ways(regular_file(random.Random(seed), form, count)) for seed in range(2)]
    for in_bulk, one_at_a_time, _ in results:
        assert in_bulk == one_at_a_time
    assert sum(copied for *_, copied in results) > 100


def test_records_go_on_across_blocks(monkeypatch):
    monkeypatch.setattr("audit.typed.decoding._BLOCK_CHARACTERS", 20_000)
    in_bulk, one_at_a_time, copied = both_ways(regular_file(random.Random(5), "tsv", 1500))
    assert in_bulk == one_at_a_time
    assert copied > 500


@pytest.mark.parametrize("is_bare", [False, True])
@pytest.mark.parametrize("indent", [None, 1])
def test_a_long_list_in_one_json_document_is_read_in_bulk(indent, is_bare):
    chance = random.Random(1)
    games = [{"id": n, "tiles": listed(deal(chance, 4))} for n in range(400)]
    document = [game["tiles"] for game in games] if is_bare else {"games": games}
    in_bulk, one_at_a_time, copied = both_ways(json.dumps(document, indent=indent))
    assert in_bulk == one_at_a_time
    assert copied > 300


def test_a_size_line_among_repeating_lines_reshapes_those_below_it():
    lines = "1 2 3 4 0 5\n" * 200
    assert boards(f"size: 2x3\n{lines}size: 3x2\n{lines}") == ["1 2 3/4 0 5"] * 200 + ["1 2/3 4/0 5"] * 200


def test_one_pair_with_a_goal_in_order_makes_pairs_of_a_long_list():
    chance = random.Random(1)
    pairs = [(deal(chance, 3), SNAIL if n == 333 else deal(chance, 3)) for n in range(400)]
    assert boards("".join(f"{commas(start)} {commas(goal)}\n" for start, goal in pairs)) == [
        a for a, _ in pairs
    ]
