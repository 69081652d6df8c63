"""`slide-audit generate`: print boards, dealt soundly or with a known fault."""

import argparse
import sys
from functools import partial

from audit.commands.options import parse_size
from audit.errors import AuditError
from audit.puzzle.board import Board, Size, grid_text
from audit.puzzle.goals import GOAL_NAMES, named_goal

SUMMARY = "Print start boards, one a line, from a sound generator or a faulty one."
EXAMPLE = """
slide-audit generate --method shuffle --size 4x4 -n 10 --seed 1
slide-audit generate --method walk --moves 30 --size 3x3 --goal snail -n 10
"""

METHODS = {
    "shuffle": "solvable and uniform, the one to use",
    "walk": "solvable, not uniform",
    "unchecked": "no parity check",
    "backwards": "the rule reversed",
    "inversions-only": "a check that ignores the blank's row",
    "comparator": "a sort by coin tosses",
    "sattolo": "Fisher-Yates off by one",
    "naive": "each cell exchanged with any cell",
}
_MOVES = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    methods = "; ".join(f"{name} ({about})" for name, about in METHODS.items())
    parser.add_argument("--method", required=True, choices=METHODS, metavar="METHOD", help=methods)
    parser.add_argument(
        "--size", type=parse_size, metavar="RxC", help="rows x columns, unless the goal shows it"
    )
    parser.add_argument(
        "-n", type=_whole_number, default=10, metavar="N", help="how many boards (default: 10)"
    )
    parser.add_argument(
        "--goal",
        action="append",
        default=[],
        help=f"a name ({', '.join(GOAL_NAMES)}) or a typed board (default: standard)",
    )
    parser.add_argument("--moves", type=_whole_number, metavar="N", help=f"of a walk (default: {_MOVES})")
    parser.add_argument("--seed", type=_whole_number, metavar="S", help="the same seed gives the same boards")


def main(args: argparse.Namespace) -> int:
    from audit.puzzle.generators import SHUFFLES, Method, batches, walk

    method: Method
    if args.method == "walk":
        method = partial(walk, moves=_MOVES if args.moves is None else args.moves)
    elif args.moves is None:
        method = SHUFFLES[args.method]
    else:
        raise AuditError(f"--moves is for --method walk, not {args.method}")
    goal = _goal(args.goal or ["standard"], args.size)
    line = grid_text([["%d"] * goal.size.cols] * goal.size.rows) + "\n"
    for boards in batches(method, goal, args.n, args.seed):
        sys.stdout.write(line * len(boards) % tuple(boards.ravel().tolist()))
    return 0


def _goal(texts: list[str], size: Size | None) -> Board:
    from audit.readings.values import Doubt
    from audit.typed.goal_text import stated_goals

    stated, *others = [goal for text in texts for goal in stated_goals(text, "--goal", size)]
    if others:
        raise AuditError("--goal: boards are dealt for one goal, so give only one")
    if isinstance(stated.goal, Doubt):
        raise AuditError(f"--goal: {stated.goal.reason}")
    if (size := size or stated.size) is None:
        raise AuditError("give the size of the boards, such as --size 4x4")
    if stated.size not in (None, size):
        raise AuditError(f"--goal is for {stated.size}, but --size is {size}")
    return named_goal(stated.goal, size) if isinstance(stated.goal, str) else stated.goal


def _whole_number(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number, 0 or more")
    return int(text)
