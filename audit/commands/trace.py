"""`slide-audit trace`: follow one game, and see that nothing breaks its parity."""

import argparse
import re
import unicodedata
from dataclasses import replace

from audit.commands.console import note, say, showing_progress
from audit.commands.options import add_goal_on_load, add_reading_options, request_from
from audit.messages import AuditError, Message, clauses, joined, words

SUMMARY = Message(
    "help-trace", "Follow the boards of one game in order, and catch an undo or a resume that corrupts it."
)
EXAMPLE = """
slide-audit trace "1 2 3/4 0 6/7 5 8" "1 2 3/4 5 6/7 0 8" "1 2 3/4 5 6/7 8 0"
slide-audit trace "12 5 9 7/1 6 13 4/15 3 8 10/2 14 11 0" --moves "10 8 11"
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    inputs = Message("help-trace-inputs", "a typed board, an image, a recording, a file, a folder, or -")
    moves = Message("help-trace-moves", 'tiles to slide from one board, such as "10 8 11"')
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help=words(inputs))
    add_reading_options(parser)
    add_goal_on_load(parser)
    parser.add_argument("--moves", type=_moves, metavar="TILES", help=words(moves))
    parser.add_argument(
        "--json", action="store_true", help=words(Message("help-trace-json", "print one JSON object"))
    )


def main(args: argparse.Namespace) -> int:
    from audit.analysis.left_out import passed_over_notices
    from audit.analysis.trace import follow
    from audit.inputs.sources import find_sources
    from audit.readings.values import Doubt
    from audit.report.trace import trace_json, trace_text

    with showing_progress() as progress:
        request = replace(request_from(args), every_position=True)
        readings = request.read(find_sources(args.inputs), progress=progress)
    boards = readings.in_order()
    if args.moves and len(boards) != 1:
        raise AuditError(
            Message(
                "trace-moves-of-one", "--moves follows one board, and the inputs hold {n:,}", n=len(boards)
            )
        )
    if not args.moves and len(boards) < 2:
        too_few = Message(
            "trace-too-few",
            "a trace needs two boards or more, or one and --moves; the inputs hold {n}",
            n=len(boards),
        )
        causes = (
            joined(": ", board.source, board.result.reason)
            for board in boards
            if isinstance(board.result, Doubt)
        )
        raise AuditError(clauses(too_few, *causes))
    left_out = readings.left_out.in_order()
    aside = (
        Message("trace-set-aside", "{place} is set aside", place=item.source)
        for item in left_out
        if item.detail.set_aside
    )
    for notice in (*readings.notices, *passed_over_notices(readings), *aside):
        note(notice)
    trace = follow(readings, args.moves or ())
    say(trace_json(trace) if args.json else trace_text(trace))
    return trace.conclusion.exit_code


def _moves(text: str) -> list[int]:
    text = unicodedata.normalize("NFKC", text)
    if not re.fullmatch(r"[\s,、\[]*(?:[0-9]{1,5}(?![0-9])[\s,、\]]*)+", text):
        wanted = Message("trace-bad-moves", 'write the numbers of the tiles to slide, such as "10 8 11"')
        raise argparse.ArgumentTypeError(words(wanted))
    return [int(number) for number in re.findall("[0-9]+", text)]
