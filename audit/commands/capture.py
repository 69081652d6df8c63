"""`slide-audit capture`: deal a web game's boards in a browser, and audit them."""

import argparse
import math
from pathlib import Path

from audit.capture.plan import SETTLE, TIMEOUT, Plan
from audit.commands.options import add_audit_options, request_from
from audit.commands.run import audit_and_report
from audit.console import showing_progress
from audit.errors import AuditError
from audit.inputs.capture_note import RELOAD

SUMMARY = "Deal a web game's boards in a browser, keep a screenshot of each, and audit them."
EXAMPLE = """
slide-audit capture data/practice-game.html --out fair-deals -n 5 --goal standard
slide-audit capture data/practice-game.html --out faulty-deals -n 5 --setup faulty --new-game "New game"
"""
DEALS = 20
LONGEST_WAIT = 3600  # seconds


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("url", metavar="URL", help="the game's address, or a local HTML file")
    add(
        "--out",
        type=Path,
        required=True,
        metavar="FOLDER",
        help="for the screenshots; an unfinished capture goes on",
    )
    add("-n", type=_deals, default=DEALS, help=f"how many deals the folder should hold (default: {DEALS})")
    add(
        "--new-game",
        type=_step,
        default=RELOAD,
        metavar=f"STEP|{RELOAD}",
        help=f"what deals: a button's text, a CSS selector, or a point X,Y (default: {RELOAD})",
    )
    add(
        "--setup",
        type=_step,
        action="append",
        default=[],
        metavar="STEP",
        help="click this first, after each load; repeat it for several steps",
    )
    add("--same-page", action="store_true", help="load the page once, and click --new-game again and again")
    add("--goal-on-load", action="store_true", help="the board that the page opens on is the goal")
    add("--keep-going", action="store_true", help="go on though the first deals show one board, or none")
    add(
        "--settle",
        type=_seconds,
        default=SETTLE,
        metavar="SECONDS",
        help=f"how long the board must keep still, at least (default: {SETTLE:g})",
    )
    add(
        "--delay",
        type=_seconds,
        metavar="SECONDS",
        help="wait between deals (default: 1, or 0 for a game on this machine)",
    )
    add(
        "--timeout",
        type=_seconds,
        default=TIMEOUT,
        metavar="SECONDS",
        help=f"for the page to load, take a click or settle (default: {TIMEOUT:g})",
    )
    add("--report", type=Path, metavar="DIR", help="where the reports go (default: FOLDER/report)")
    add_audit_options(parser)


def main(args: argparse.Namespace) -> int:
    from audit.capture.address import parse_address
    from audit.capture.session import capture
    from audit.inputs.sources import Sources, exists
    from audit.pipeline import Request
    from audit.typed.goal_text import split_size
    from audit.vision.reader import ImageReader

    if args.same_page and args.new_game == RELOAD:
        raise AuditError("--same-page needs --new-game, to name the button that deals")
    if not (args.timeout and args.settle):
        raise AuditError("--timeout and --settle must be more than 0")
    address, request = parse_address(args.url), request_from(args)
    reader = ImageReader(request.size, request.crop)
    # A mistyped goal is better found before the deals than after them. A picture can't be read until then.
    typed = Request([goal for goal in request.goals if not exists(split_size(goal)[1])], request.size)
    typed.judge(typed.read(Sources()))
    plan = Plan(
        address,
        args.n,
        setup=tuple(args.setup),
        new_game=None if args.new_game == RELOAD else args.new_game,
        same_page=args.same_page,
        goal_on_load=args.goal_on_load,
        goal_given=bool(request.goals or request.protocol.goals),
        keep_going=args.keep_going,
        settle=args.settle,
        delay=address.usual_delay if args.delay is None else args.delay,
        timeout=args.timeout,
    )
    with showing_progress() as progress:
        capture(plan, args.out, reader, request.crop, progress)
    return audit_and_report([args.out], request, args.report or args.out / "report", reader)


def _deals(text: str) -> int:
    if not (text.isdecimal() and int(text) > 0):
        raise argparse.ArgumentTypeError("write a whole number of deals, 1 or more")
    return int(text)


def _step(text: str) -> str:
    if not text.strip():
        raise argparse.ArgumentTypeError("write a button's text, a CSS selector, or a point such as 640,400")
    return text.strip()


def _seconds(text: str) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds <= LONGEST_WAIT:
        raise argparse.ArgumentTypeError(f"write a number of seconds, from 0 to {LONGEST_WAIT}")
    return seconds
