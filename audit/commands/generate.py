"""`slide-audit generate`: print boards, dealt soundly or with a known fault."""

import argparse
import sys
from functools import partial

from audit.commands.options import parse_size
from audit.messages import AuditError, Message, joined, quoted, words
from audit.puzzle.board import Board, Size, grid_text
from audit.puzzle.goals import GOAL_NAMES, goal_title, named_goal

SUMMARY = Message(
    "generate-summary", "Print start boards, one a line, from a sound generator or a faulty one."
)
EXAMPLE = """
slide-audit generate --method shuffle --size 4x4 -n 10 --seed 1
slide-audit generate --method walk --moves 30 --size 3x3 --goal snail -n 10
"""

METHODS = {
    "shuffle": Message("generate-shuffle", "solvable and uniform, the one to use"),
    "walk": Message("generate-walk", "solvable, not uniform"),
    "unchecked": Message("generate-unchecked", "no parity check"),
    "backwards": Message("generate-backwards", "the rule reversed"),
    "inversions-only": Message("generate-inversions-only", "a check that ignores the blank's row"),
    "comparator": Message("generate-comparator", "a sort by coin tosses"),
    "sattolo": Message("generate-sattolo", "Fisher-Yates off by one"),
    "naive": Message("generate-naive", "each cell exchanged with any cell"),
}
_MOVES = 100
_MOST_MOVES = 100_000  # a few seconds' work


def add_arguments(parser: argparse.ArgumentParser) -> None:
    methods = words(
        joined(
            Message("list-semicolon", "; "),
            *(
                Message("generate-method", "{name} ({about})", name=name, about=about)
                for name, about in METHODS.items()
            ),
        )
    )
    parser.add_argument("--method", required=True, choices=METHODS, metavar="METHOD", help=methods)
    parser.add_argument(
        "--size",
        type=parse_size,
        metavar="RxC",
        help=words(Message("generate-help-size", "rows x columns, unless the goal shows it")),
    )
    parser.add_argument(
        "-n",
        type=_whole_number,
        default=10,
        metavar="N",
        help=words(Message("generate-help-n", "how many boards (default: 10)")),
    )
    parser.add_argument(
        "--goal",
        action="append",
        default=[],
        help=words(
            Message(
                "generate-help-goal",
                "a name ({names}) or a typed board (default: standard)",
                names=joined(Message("list-comma", ", "), *map(goal_title, GOAL_NAMES)),
            )
        ),
    )
    parser.add_argument(
        "--moves",
        type=_moves,
        metavar="N",
        help=words(
            Message(
                "generate-help-moves",
                "of a walk (default: {usual}; at most {most:,})",
                usual=_MOVES,
                most=_MOST_MOVES,
            )
        ),
    )
    parser.add_argument(
        "--seed",
        type=_whole_number,
        metavar="S",
        help=words(Message("generate-help-seed", "the same seed gives the same boards")),
    )


def main(args: argparse.Namespace) -> int:
    from audit.puzzle.generators import SHUFFLES, Method, batches, walk

    method: Method
    if args.method == "walk":
        method = partial(walk, moves=_MOVES if args.moves is None else args.moves)
    elif args.moves is None:
        method = SHUFFLES[args.method]
    else:
        raise AuditError(
            Message(
                "generate-moves-need-walk", "--moves is for --method walk, not {method}", method=args.method
            )
        )
    goal = _goal(args.goal or ["standard"], args.size)
    line = grid_text([["%d"] * goal.size.cols] * goal.size.rows) + "\n"
    for boards in batches(method, goal, args.n, args.seed):
        sys.stdout.write(line * len(boards) % tuple(boards.ravel().tolist()))
    return 0


def _goal(texts: list[str], size: Size | None) -> Board:
    from audit.readings.values import Doubt
    from audit.typed import stated_goals

    stated, *others = [goal for text in texts for goal in stated_goals(text, "--goal", size)]
    if others:
        raise AuditError(
            Message("generate-one-goal", "--goal: boards are dealt for one goal, so give only one")
        )
    if isinstance(stated.goal, Doubt):
        raise AuditError(joined(": ", "--goal", stated.goal.reason))
    if (size := size or stated.size) is None:
        raise AuditError(Message("generate-no-size", "give the size of the boards, such as --size 4x4"))
    if stated.size not in (None, size):
        raise AuditError(
            Message(
                "generate-sizes-differ",
                "--goal is for {goal}, but --size is {size}",
                goal=stated.size,
                size=size,
            )
        )
    return named_goal(stated.goal, size) if isinstance(stated.goal, str) else stated.goal


def _whole_number(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(
            words(Message("not-a-whole-number", "{text} is not a whole number, 0 or more", text=quoted(text)))
        )
    return int(text)


def _moves(text: str) -> int:
    if (moves := _whole_number(text)) > _MOST_MOVES:
        limit = Message(
            "generate-too-many-moves",
            "a walk has at most {most:,} moves; for fair boards, use --method shuffle",
            most=_MOST_MOVES,
        )
        raise argparse.ArgumentTypeError(words(limit))
    return moves
