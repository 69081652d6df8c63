import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from audit.analysis.audit import analyse
from audit.messages import AuditError
from tests.reading import boards, readings, workbook

BLANKS = ["0", "_", "x", ".", "-", "-1", "null", "空", "■"]
FULL_WIDTH = str.maketrans("0123456789 /,", "０１２３４５６７８９　／，")


@st.composite
def deals(draw, square=False):
    rows = draw(st.integers(3 if square else 2, 6))
    cols = rows if square else draw(st.integers(2, 6))
    tiles = draw(st.lists(st.permutations(range(rows * cols)), min_size=1, max_size=4))
    return [[list(one[at : at + cols]) for at in range(0, rows * cols, cols)] for one in tiles]


def spelt(grid, blank, gap, row_gap, width=0):
    return row_gap.join(gap.join((str(tile) if tile else blank).rjust(width) for tile in row) for row in grid)


def canonical(grids):
    return [spelt(grid, "0", " ", "/") for grid in grids]


def boxed(grid):
    rule = "+----" * len(grid[0]) + "+\n"
    return rule + "".join(f"| {spelt([row], '', ' | ', '', 2)} |\n{rule}" for row in grid)


SHAPED = {
    "slashes": lambda grids, blank: "\n".join(spelt(grid, blank, " ", "/") for grid in grids),
    "full width": lambda grids, blank: "\n".join(spelt(grid, blank, " ", "/") for grid in grids).translate(
        FULL_WIDTH
    ),
    "grids": lambda grids, blank: "\n\n".join(spelt(grid, blank, " ", "\n", 4) for grid in grids),
    "grids with no gaps": lambda grids, blank: "\n".join(spelt(grid, blank, ",", "\n") for grid in grids),
    "titled grids": lambda grids, blank: "".join(
        f"Game {n}\n{spelt(g, blank, chr(9), chr(10))}\n" for n, g in enumerate(grids)
    ),
    "boxes": lambda grids, _: "\n".join(map(boxed, grids)),
    "brackets": lambda grids, blank: "\n".join(f"[[{spelt(grid, blank, ', ', '], [')}]]" for grid in grids),
    "log": lambda grids, blank: "".join(
        f"2030-01-02 03:04:05 INFO deal: {spelt(g, blank, ',', ';')}\n" for g in grids
    ),
    "csv": lambda grids, blank: (
        "No.,Board\n" + "".join(f'{n},"{spelt(g, blank, ",", "/")}"\n' for n, g in enumerate(grids))
    ),
    "json": lambda grids, _: json.dumps({"boards": grids}, indent=1),
    "json lines": lambda grids, _: "\n".join(json.dumps({"id": 1, "board": grid}) for grid in grids),
    "tatham": lambda grids, _: "\n".join(f"{len(g[0])}x{len(g)}:{spelt(g, '0', ',', ',')}" for g in grids),
}
FLAT = {
    "spaces": lambda grids, blank: "\n".join(spelt(grid, blank, " ", " ") for grid in grids),
    "numbered": lambda grids, blank: "\n".join(
        f"{n}. {spelt(g, blank, ' ', ' ')}" for n, g in enumerate(grids, 1)
    ),
    "empty cells": lambda grids, _: "\n".join(spelt(grid, "", ",", ",") for grid in grids),
    "highest": lambda grids, _: "\n".join(spelt(grid, str(len(grid) ** 2), " ", " ") for grid in grids),
    "course file": lambda grids, _: "".join(f"{len(g)}\n{spelt(g, '0', ' ', chr(10), 2)}\n" for g in grids),
    "a tile a column": lambda grids, _: (
        ",".join(["trial", *(f"t{n}" for n in range(len(grids[0]) ** 2))])
        + "".join(f"\n{n},{spelt(grid, '', ',', ',')}" for n, grid in enumerate(grids))
    ),
}


@pytest.mark.parametrize("form", SHAPED)
@given(
    deals(),
    st.sampled_from(BLANKS),
    st.sampled_from(["utf-8", "utf-16", "cp932"]),
    st.sampled_from(["\n", "\r\n"]),
)
@pytest.mark.sweep(quick=3)
def test_boards_of_any_shape_read_back_the_same(form, grids, blank, encoding, line_end):
    text = SHAPED[form](grids, blank).replace("\n", line_end)
    assert boards(text.encode(encoding)) == canonical(grids)


@pytest.mark.parametrize("form", FLAT)
@given(deals(square=True), st.sampled_from(BLANKS))
def test_square_boards_need_no_row_breaks(form, grids, blank):
    assert boards(FLAT[form](grids, blank)) == canonical(grids)


@settings(max_examples=30)
@given(deals(square=True), st.integers(0, 2))
def test_boards_drawn_in_cells_read_back_the_same(grids, indent):
    rows = [
        row
        for grid in grids
        for row in [*([None] * indent + [tile or None for tile in line] for line in grid), []]
    ]
    assert boards(workbook(rows)) == canonical(grids)


@pytest.mark.parametrize("form", ["slashes", "grids", "grids with no gaps", "csv", "spaces"])
@given(deals(square=True), st.randoms(use_true_random=False), st.booleans())
def test_a_wrong_or_lost_tile_flags_its_own_board_alone(form, grids, chance, lose):
    wanted = canonical(grids)
    victim = chance.randrange(len(grids))
    row = chance.choice(grids[victim])
    cell = chance.choice([at for at, tile in enumerate(row) if tile])
    others = [tile for tile in range(len(row) ** 2) if tile != row[cell]]
    row[cell : cell + 1] = [] if lose else [chance.choice(others)]
    wanted[victim] = "flagged"
    assert boards((SHAPED | FLAT)[form](grids, "0")) == wanted


@pytest.mark.parametrize("pattern", ["{}", "[{}]"])
@pytest.mark.parametrize(("gap", "row_gap"), [(" ", " "), (",", ","), (" ", "/")])
def test_a_long_file_reads_as_its_lines_do_one_by_one(pattern, gap, row_gap):
    chance = random.Random(1)
    grids = [[(tiles := chance.sample(range(9), 9))[:3], tiles[3:6], tiles[6:]] for _ in range(600)]
    lines, wanted = [pattern.format(spelt(grid, "0", gap, row_gap)) for grid in grids], canonical(grids)
    for broken in (100, 102, 300, 599):
        lines[broken], wanted[broken] = lines[broken].replace("4", "5"), "flagged"
    assert boards("\n".join(lines)) == wanted
    assert list(readings("\n".join(lines)).sources) == [f"in:{line}" for line in range(1, 601)]


def test_a_long_file_of_unstated_shape_is_flagged_throughout():
    text = "1 2 3 4 5 6 7 8 9 10 11 0\n" * 200
    assert boards(text) == ["flagged"] * 200
    assert boards(text, "3x4") == ["1 2 3 4/5 6 7 8/9 10 11 0"] * 200


FRAGMENTS = [
    *"0123456789 ,;/|\t\n\n\"'[]{}():=#-.x?_空²٣",
    "12 ",
    "goal",
    "board",
    "trial",
    "null",
    "3x3",
    "1 2 3 0",
    "9" * 30,
]
text_like = st.lists(st.sampled_from(FRAGMENTS), max_size=60).map(lambda parts: "".join(parts).encode())
json_like = st.recursive(
    st.none() | st.integers(-1, 9) | st.floats() | st.sampled_from(["", "1 2/3 0", "snail"]),
    lambda inner: (
        st.lists(inner)
        | st.dictionaries(st.sampled_from(["board", "goal", "rows", "size", "x", "boards"]), inner)
    ),
).map(lambda value: json.dumps(value).encode())


@settings(max_examples=1500)
@given(
    st.sampled_from([b"", b"", b"trial,board,goal,rows,cols\n", b"\xff\xfe", b"PK\x03\x04"]),
    st.binary() | text_like | json_like,
)
def test_no_bytes_crash_a_reader(start, data):
    found = readings(start + data)
    assert len(found.in_order()) == len(found.sources)
    try:
        assert sum(analyse(found).counts.values()) == len(found.sources)
    except AuditError as error:
        assert "goal" in str(error)
