"""`slide-audit log`: record trials by hand, in the terminal."""

import argparse
import sys
from pathlib import Path

from audit.commands.console import say
from audit.commands.options import add_goal, add_out, add_protocol, add_size, request_from
from audit.commands.run import audit_and_report
from audit.messages import Message, words

SUMMARY = Message("log-summary", "Type start boards one by one into a log, and write the reports at the end.")
EXAMPLE = """
slide-audit log my-trials.csv --protocol twenty-trials  # exits 3
slide-audit log my-trials.csv --goal standard --by-hand
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    file = Message("log-flag-file", "the log; if it is there already, it is resumed")
    parser.add_argument("file", type=Path, metavar="FILE.csv", help=words(file))
    add_goal(parser)
    add_size(parser)
    add_protocol(parser)
    by_hand = Message("log-flag-by-hand", "ask for your own count and verdict, and check them")
    parser.add_argument("--by-hand", action="store_true", help=words(by_hand))
    add_out(parser)


def main(args: argparse.Namespace) -> int:
    from audit.commands.dialogue.boards import Dialogue
    from audit.commands.dialogue.session import LogSession
    from audit.typed import decode

    session = LogSession(args.file, request_from(args))
    if sys.stdin.isatty():
        Dialogue(session, args.by_hand).run()
    else:
        for verdict in session.take_lines(decode(line) for line in sys.stdin.buffer):
            say(verdict)
            sys.stdout.flush()
    return audit_and_report([args.file], session.request, args.out)
