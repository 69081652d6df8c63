"""Boards for the tests of typed input, and ways to write them."""

A, B, C = "3 1 2/4 0 6/7 8 5", "8 6 7/2 5 4/3 0 1", "1 8 2/0 4 3/7 6 5"
SOLVED, SNAIL = "1 2 3/4 5 6/7 8 0", "1 2 3/8 0 4/7 6 5"
BIG = "12 5 9 7/1 6 13 4/15 3 8 10/2 14 11 0"


def grid(board):
    return board.replace("/", "\n")


def flat(board, gap=" "):
    return gap.join(board.replace("/", " ").split())


def commas(board):
    return flat(board, ",")


def compact(board):
    return flat(board, "")


def bracketed(board):
    return f"[{flat(board, ', ')}]"


def side_by_side(gap, *boards):
    return "\n".join(gap.join(rows) for rows in zip(*(board.split("/") for board in boards), strict=True))
