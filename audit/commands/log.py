"""`slide-audit log`: record trials by hand, in the terminal."""

import argparse
import sys
from pathlib import Path

from audit.commands.options import add_goal, add_out, add_protocol, add_size, request_from
from audit.commands.run import audit_and_report
from audit.console import say

SUMMARY = "Type start boards one by one into a log, and write the reports at the end."
EXAMPLE = """
slide-audit log my-trials.csv --protocol twenty-trials
slide-audit log my-trials.csv --goal standard --by-hand
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, metavar="FILE.csv", help="the log; if it is there already, it is resumed"
    )
    add_goal(parser)
    add_size(parser)
    add_protocol(parser)
    parser.add_argument(
        "--by-hand", action="store_true", help="ask for your own count and verdict, and check them"
    )
    add_out(parser)


def main(args: argparse.Namespace) -> int:
    from audit.logbook.dialogue import Dialogue
    from audit.logbook.logbook import Logbook
    from audit.logbook.session import Session
    from audit.typed.decode import decode

    request = request_from(args)
    session = Session(Logbook(args.file), request)
    if sys.stdin.isatty():
        Dialogue(session, args.by_hand).run()
    else:
        for verdict in session.take_lines(decode(line) for line in sys.stdin.buffer):
            say(verdict)
            sys.stdout.flush()
    return audit_and_report([args.file], session.request, args.out)
