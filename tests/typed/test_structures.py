"""Tables, JSON, solvers' logs and other alphabets: every board in them is found, and nothing else is."""

import re

import pytest

from tests.reading import boards, notices, readings, workbook
from tests.typed.spelling import BIG, SOLVED, A, B, C, bracketed, commas, compact, flat, grid, side_by_side

NINE = ",".join(map(str, range(9)))
CELLS = [(row, col) for row in range(3) for col in range(3)]


def cases(*pairs):
    return pytest.mark.parametrize(("text", "wanted"), pairs, ids=lambda value: repr(value)[:50])


@cases(
    (f"{NINE}\n{commas(A)}\n{commas(B)}", [A, B]),
    (f",{NINE}\n0,{commas(A)}\n1,{commas(B)}", [A, B]),
    (f"Unnamed: 0,{NINE},moves\n0,{commas(A)},4\n1,{commas(B)},31", [A, B]),
    (f"{NINE.replace(',', '.0,')}.0,moves\n{commas(A)},4", [A]),
    (f"０,１,２,３,４,５,６,７,８,moves\n{commas(A)},4", [A]),
    (f"1,2,3,4,5,6,7,8,9\n{commas(A)}", [A]),
    (f"{NINE}\n{commas(A)}\n{NINE}\n{commas(B)}", [A, B]),
    (f"   0  1  2  3  4  5  6  7  8\n0  {flat(A, '  ')}\n1  {flat(B, '  ')}", [A, B]),
    (",0,1,2\n0,3,1,2\n1,4,0,6\n2,7,8,5", [A]),
    ("0,1,2\n3,4,5\n6,7,8\n3,1,2\n4,0,6\n7,8,5", ["0 1 2/3 4 5/6 7 8", A]),
    ("Monday,1,2,3\n,4,5,6\n,7,8,0", [SOLVED]),
    (f"Trial,Board (3x3),Board (4x4)\n1,{A},{BIG}\n2,{B},", [A, BIG, B]),
    (f"回,3×3,4×4\n1,{A},{BIG}", [A, BIG]),
    (f"No.,Easy,Hard\n1,{A},{B}\n2,{C},1 1 3/4 5 6/7 8 0", [A, B, C, "flagged"]),
    (f"trial,board,,trial,board\n1,{A},,2,{B}\n3,{C},,4,", [A, B, C, "flagged"]),
    (f"trial,board\n1,{A}\n\nboard,seed,note\n{B},7,", [A, B]),
    (",".join(f"x{x}y{y}" for y, x in CELLS) + f"\n{commas(A)}", [A]),
    (",".join(f"x{x}y{y}" for x, y in CELLS) + "\n3,4,7,1,0,8,2,6,5", [A]),
    (",".join(f"cell_{row}_{col}" for row, col in CELLS) + f"\n{commas(A)}", [A]),
    (",".join(f"{row + 1}行{col + 1}列" for row, col in CELLS) + f"\n{commas(A)}", [A]),
    ("a,b,c,d,e,f,g,h,i\n3.0,1.0,2.0,4.0,,6.0,7.0,8.0,5.0", [A]),
    (" ".join(f"{int(tile):.18e}" for tile in flat(BIG).split()), [BIG]),
    (f"source,target\n{compact(A)},{compact(SOLVED)}\n{compact(B)},{compact(SOLVED)}", [A, B]),
    (f"No.,Board\n,(row by row)\n1,{A}", [A]),
    (f"level,board,target\n1,{A},22\n2,{B},31 moves", [A, B]),
    (f'board,solution,nodes\n{compact(A)},"2,1,3,8,6,3,5,4,1",31764285', [A]),
    (f"trial,board\n1,{A},,11,{B}\n2,{C},,12,{A}", [A, B, C, A]),
    (f"trial,board,note\n1,{A},2,{B},\n3,{C},", [A, B, C]),
    (f"trial,board\n1,{A}\n2,#REF!\n3,{C}", [A, "flagged", C]),
    (f"Start, please\n{commas(A)}\nStart, please\n{commas(B)}", [A, B]),
)
def test_tables(text, wanted):
    assert boards(text) == wanted


@cases(
    (f'{{"board1": {bracketed(A)}, "board2": {bracketed(B)}}}', [A, B]),
    (f'{{"boards": [{bracketed(A)}], "hard": [{bracketed(B)}, {bracketed(C)}]}}', [A, B, C]),
    (f'{{"a": "{compact(A)}", "b": [1, 2, 3, 4, 4, 6, 7, 8, 0], "c": "{B}"}}', [A, "flagged", B]),
    (f'[{{"input": {bracketed(A)}, "target": 22}}, {{"input": {bracketed(B)}, "target": 31}}]', [A, B]),
    (f'{{"{compact(A)}": 5, "{compact(B)}": 31}}', [A, B]),
    (f'{{"board": "{A}", "board": "{B}"}}', [A, B]),
    (f'{{"boards": ["{A}", null, "{B}"]}}', [A, "flagged", B]),
    (f'{{"board": "{A}", "more": []}}\n{{"board": "{B}", "more": [{{"board": "{C}"}}]}}', [A, B, C]),
)
def test_json(text, wanted):
    assert boards(text) == wanted


@cases(
    (f"{grid(A)}\n\nbound 50  expanded: 31764285  9.1 s\n\n{grid(B)}", [A, B]),
    (f"{grid(A)}\n12 345 6789\n{grid(B)}\nUULDR", [A, B]),
    (f"{flat(A)}\nSolution: 2 1 3 8 6\n{flat(B)}\nU U L D\n{flat(C)}\nExpanded 1234 nodes", [A, B, C]),
    (f"Puzzle #1\n{grid(A)}\nSolution in 9 steps:\n[3, 5, 1, 3, 5, 7, 2, 4, 6]\nTime: 27 ms", [A]),
    (f"{grid(A)}\n\n5\n12\nU U L D R\n5 5 5 5 5 5", [A]),
    (f"WARN the new game has no solution: {A}", [A]),
    ("5|2|7\n-+-+-\n |6|4\n-+-+-\n8|3|1", ["5 2 7/0 6 4/8 3 1"]),
    ("1|2|3\n4|5|6\n7|8| ", [SOLVED]),
    ("(3)(1)(2)\n(4)■(6)\n(7)(8)(5)", [A]),
    ("<3> <1> <2>\n<4> < > <6>\n<7> <8> <5>", [A]),
    ("3 1 2\n4 E 6\n7 8 5", [A]),
    ("4 2\n1 0\n7 4\n6 5\n3 2", ["1 0/7 4/6 5/3 2"]),
    ("3 2\n1 0\n4 5\n3 2\n1 0\n4 5", ["3 2/1 0/4 5"] * 2),
    ("3 2\n1 2 3\n4 0 5", ["1 2 3/4 0 5"]),
    (f"3\n{flat(A, chr(10))}\n\n{flat(B, chr(10))}", [A, B]),
    ("rows=3 cols=2\n1 2 3 4 0 5", ["1 2/3 4/0 5"]),
    (side_by_side("    ", A, B, C), [A, B, C]),
    (side_by_side(" | ", A, B), [A, B]),
    (f"Trial 1: {A}  Trial 2: {B}", [A, B]),
)
def test_solvers_logs_and_drawn_grids(text, wanted):
    assert boards(text) == wanted


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("C A B/D _ F/G H E", "ABCDEFGH"),
        ("c a b\nd . f\ng h e", "abcdefgh"),
        ("Game 1: CABD_FGHE", "ABCDEFGH"),
        ("三 一 二/四 空 六/七 八 五", "一二三四五六七八"),
        ("三一二/四空六/七八五", "一二三四五六七八"),
        ("う あ い/え 空 か/き く お", "あいうえおかきく"),
        ("Ⅲ Ⅰ Ⅱ/Ⅳ _ Ⅵ/Ⅶ Ⅷ Ⅴ", ["I", "II", "III", "IV", "V", "VI", "VII", "VIII"]),
        ("2 0 1/3 _ 5/6 7 4", "01234567"),
        ("trial,board\n1,C A B/D _ F/G H E", "ABCDEFGH"),
    ],
)
def test_other_tiles_are_numbered_in_their_own_order_and_keep_their_labels(text, labels):
    [reading] = readings(text).in_order()
    assert (str(reading.result), reading.detail.as_shown) == (A, tuple(labels))


@pytest.mark.parametrize("lines", [1, 40])
def test_a_stated_blank_makes_zero_a_tile(lines):
    found = readings("2 0 1 3 8 5 6 7 4\n" * lines + "2 0 1 3 4 5 6 7 4", blank=8).in_order()
    assert [(str(one.result), one.detail.as_shown) for one in found[:-1]] == [(A, tuple("01234567"))] * lines
    assert "?" in str(found[-1].result)


@cases(
    (f"{A}\n{B}\n{C}\n2 1 3/4 5 0", [A, B, C, "flagged"]),
    (f"{flat(A)}\n2 1 0 3", [A, "flagged"]),
    (f"{compact(A)}\n{compact(B)}\n3120", [A, B, "flagged"]),
    (f"{grid(A)}\n\n{grid(B)}\n\n2 1", [A, B, "flagged"]),
    (f"INFO deal: {A}\nINFO deal: 3 1", [A, "flagged"]),
    (f"trial,t1,t2,t3,t4,t5,t6,t7,t8,t9\n1,{commas(A)}\n2,2,1,0,3", [A, "flagged"]),
    ("231\n45\n876", ["flagged"]),
    ("3 1 2/4 _ 6/7 8 5\n3 1 2/4 _ 6/7 0 5\n8 6 7/2 5 4/3 _ 1", [A, "flagged", B]),
    ("C A B/D _ F/G H F", ["flagged"]),
)
def test_what_may_be_read_in_two_ways_is_flagged(text, wanted):
    assert boards(text) == wanted


@cases(
    (f"{A}  (first typed as {B})", [B]),
    (f"{A}  # was {B}", [B]),
    (f"Note: I wrote {B} by mistake\n{A}", [B]),
    (f"trial,board,note\n1,{A},first typed as {B}", [B]),
    (f"trial,board,note\n1,{A},also saw 1 11 0 2/3 4 9 5/7 8 10 6", ["1 11 0 2/3 4 9 5/7 8 10 6"]),
    (f"{A}\nmoves: {flat(B)}", [B]),
    (f"{A}\n# {B}", [B]),
    (f"# 8 6 7\n# 2 5 4\n# 3 0 1\n{A}", [B]),
    (f'{{"board": "{A}", "path": ["{B}", "{C}"]}}', [B, C]),
)
def test_what_is_probably_no_deal_is_handed_on_as_passed_over(text, wanted):
    assert boards(text) == [A]
    assert [str(one.result) for one in readings(text).left_out.in_order()] == wanted


WIDE = "3 6 10 1 7 12 13 5/14 4 9 0 2 11 15 8"


@pytest.mark.parametrize(
    "form",
    [
        "new game width: 8, height: 2, tiles: @",
        "numRows=2 numCols=8 board=@",
        "cols=8 tiles=@",
        "size=(2, 8) tiles=@",
        "@ (2x8)",
        "# 2x8 boards\n@",
        "2 rows, 8 columns\n@",
        "Boards have 8 columns and 2 rows.\n@",
        "config.rows = 2\nconfig.cols = 8\n@",
        "2行8列\n@",
        "2×8\n@",
        'config.rows,config.cols,tiles\n2,8,"@"',
        'id,mode,tiles\n1,2x8,"@"',
        '{"config": {"rows": 2, "cols": 8}, "deals": [@]}',
        '{"size": {"width": 8, "height": 2}, "tiles": @}',
        '{"gridWidth": 8, "gridHeight": 2, "tiles": @}',
        '{"config": {"rows": 2, "cols": 8}}\n{"tiles": @}',
    ],
)
def test_a_shape_is_taken_from_wherever_it_is_stated(form):
    encoding = "cp1252" if "×" in form else "utf-8"
    assert boards(form.replace("@", bracketed(WIDE)).encode(encoding)) == [WIDE]


@pytest.mark.parametrize("cell", ["#REF!", "#N/A", "=C1"])
def test_a_goal_cell_with_no_value_is_an_unread_goal(cell):
    found = readings(workbook([["board", "goal"], [A, SOLVED], [B, cell]]))
    assert [type(goals[0].goal).__name__ for goals in found.row_goals] == ["Board", "Doubt"]


def test_each_board_in_a_run_of_comments_keeps_its_own_line():
    assert list(readings(f"{A}\n# {B}\n# {C}").left_out.sources) == ["in:2", "in:3"]


def test_columns_that_are_named_by_number_get_a_notice():
    text = f"{NINE}\n{commas(A)}"
    assert boards(text) == [A]
    assert "taken as the columns' names, and not as a board (line 1)" in notices(text)


def test_a_hidden_sheet_gets_a_notice():
    book = workbook([["board"], [A]], [[B]], hidden=[1])
    assert boards(book) == [A]
    assert "the hidden sheet 'Sheet1'" in notices(book)


@cases(
    ("(define (problem p) (:init (at t1 p1)))", "typed-pddl"),
    ("U U L D R", "typed-moves"),
    ("Solution: up, left, left, down", "typed-moves"),
    ("4x4#123456789", "typed-seed"),
    ("70436, 22, 0.021677, 0.000000, 12\n98412, 23, 0.033032, 0.000000, 15", "typed-no-board"),
)
def test_what_is_not_read_is_named(text, wanted):
    [reading] = readings(text).in_order()
    assert reading.result.reason.code == wanted


@pytest.mark.parametrize(
    ("note", "encoding"),
    [
        ("it didn’t load", "cp1252"),
        ("didn’t", "cp1252"),
        ("2×8", "cp1252"),
        ("空", "cp932"),
        ("表示", "cp932"),
    ],
)
@pytest.mark.parametrize("rows_before", [0, 12_000])
def test_one_word_shows_the_encoding_wherever_it_stands(note, encoding, rows_before):
    text = "trial,board,note\n" + f"1,{A},\n" * rows_before + f"2,{B},{note}\n"
    assert readings(text.encode(encoding)).in_order()[-1].detail.note == note


def test_each_of_two_tables_keeps_its_own_working():
    found = readings(f"board,inversions,,board,inversions\n{A},5,,{B},24")
    assert [one.detail.own_working.inversions for one in found.in_order()] == [5, 24]


def test_a_logs_goal_rows_and_removed_rows_are_no_trials():
    header = "trial,board,goal,time,set_aside,note\n"
    only_a_goal = readings(f"{header},,{SOLVED},,,shot-001.png")
    assert (len(only_a_goal), [str(one.goal) for one in only_a_goal.goals]) == (0, [SOLVED])
    found = readings(f"{header}1,{A},,,,\n2,{B},,,yes,\n3,{C},,,yes,\n4,{A},,,,")
    assert (len(found), [str(one.result) for one in found.left_out.in_order()]) == (2, [B, C])


def test_a_fault_among_letters_is_named_in_letters():
    assert "F appears twice and E is missing" in str(readings("C A B/D _ F/G H F").doubts[0].reason)


def test_each_board_in_the_manuals_table_of_forms_is_read(root):
    rows = (
        (root / "docs/typed.md").read_text(encoding="utf-8").partition("| on several lines |")[0].splitlines()
    )
    examples = [text for row in rows if row.startswith("|") for text in re.findall("`(.+?)`", row)]
    assert len(examples) > 15
    assert [text for text in examples if len(found := boards(text)) != 1 or "flagged" in found] == []
