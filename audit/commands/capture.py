"""`slide-audit capture`: deal a web game's boards in a browser, and audit them."""

from __future__ import annotations

import argparse
import math
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from audit.capture.options import PLAY_TIME, SEARCH_TIME, SETTLE, TIMEOUT, CaptureOptions
from audit.commands.console import say, showing_progress
from audit.commands.options import add_audit_options, request_from
from audit.commands.run import audit_and_report
from audit.messages import AuditError, Message, words
from audit.puzzle.board import Board, Size
from audit.store.capture_note import RELOAD, ClickPath, GivenGoal
from audit.store.protocols import Protocol

if TYPE_CHECKING:
    from audit.pipeline import Request

SUMMARY = Message(
    "capture-summary", "Deal a web game's boards in a browser, keep a screenshot of each, and audit them."
)
EXAMPLE = """
slide-audit capture data/practice-game.html --out fair-deals -n 5 --goal standard
slide-audit capture data/practice-game.html --out bad --setup faulty --new-game "New game"  # exits 1
"""
DEALS = 20
LONGEST_WAIT = 3600  # seconds


def add_arguments(parser: argparse.ArgumentParser) -> None:
    def add(name: str, about: Message, **how: Any) -> None:
        parser.add_argument(name, help=words(about), **how)

    def add_seconds(name: str, about: Message, default: float | None) -> None:
        add(name, about, type=_seconds, default=default, metavar="SECONDS")

    add("url", Message("capture-help-url", "the game's address, or a local HTML file"), metavar="URL")
    add(
        "--out",
        Message("capture-help-out", "for the screenshots; an unfinished capture goes on"),
        type=Path,
        required=True,
        metavar="FOLDER",
    )
    add(
        "-n",
        Message(
            "capture-help-n",
            "how many deals the folder should hold (default: {deals}, or what a protocol demands of its "
            "sizes)",
            deals=DEALS,
        ),
        type=_deals,
    )
    add(
        "--play",
        Message(
            "capture-help-play",
            "play the game to confirm its goal and its rule, while the page can send nothing (default: yes)",
        ),
        action=argparse.BooleanOptionalAction,
        default=True,
    )
    add(
        "--new-game",
        Message(
            "capture-help-new-game",
            "what deals: a button's text, a CSS selector, a point X,Y, or {reload} (default: find out)",
            reload=RELOAD,
        ),
        type=_step,
        metavar=f"STEP|{RELOAD}",
    )
    add(
        "--setup",
        Message("capture-help-setup", "click this first, after each load; repeat it for several steps"),
        type=_step,
        action="append",
        default=[],
        metavar="STEP",
    )
    add(
        "--same-page",
        Message("capture-help-same-page", "load the page once, and click --new-game again and again"),
        action="store_true",
    )
    add(
        "--goal-on-load",
        Message("capture-help-goal-on-load", "the board that the page opens on is the goal"),
        action="store_true",
    )
    add(
        "--keep-going",
        Message("capture-help-keep-going", "go on though the first deals show one board, or none"),
        action="store_true",
    )
    add_seconds(
        "--settle",
        Message(
            "capture-help-settle",
            "how long the board must keep still, at least (default: {seconds:g})",
            seconds=SETTLE,
        ),
        SETTLE,
    )
    add_seconds(
        "--delay",
        Message("capture-help-delay", "wait between deals (default: 1, or 0 for a game on this machine)"),
        None,
    )
    add_seconds(
        "--timeout",
        Message(
            "capture-help-timeout",
            "for the page to load, take a click or settle (default: {seconds:g})",
            seconds=TIMEOUT,
        ),
        TIMEOUT,
    )
    add_seconds(
        "--search-time",
        Message(
            "capture-help-search-time",
            "for finding a way into the game (default: {seconds:g})",
            seconds=SEARCH_TIME,
        ),
        SEARCH_TIME,
    )
    add_seconds(
        "--play-time",
        Message("capture-help-play-time", "for playing each size (default: {seconds:g})", seconds=PLAY_TIME),
        PLAY_TIME,
    )
    add(
        "--report",
        Message("capture-help-report", "where the reports go (default: FOLDER/report)"),
        type=Path,
        metavar="DIR",
    )
    add_audit_options(parser)


def main(args: argparse.Namespace) -> int:
    from audit.capture.session import capture

    request = request_from(args)
    options, reader = options_from(args, request), request.reader()
    with showing_progress() as progress:
        capture(options, args.out, reader, progress, say)
    return audit_and_report([args.out], request, args.report or args.out / "report", reader)


def options_from(args: argparse.Namespace, request: Request) -> CaptureOptions:
    from audit.capture.address import parse_address
    from audit.capture.controls import size_named
    from audit.capture.screen import Control

    click_path = ClickPath(
        tuple(args.setup), None if args.new_game == RELOAD else args.new_game, args.same_page
    )
    if click_path.same_page and not click_path.new_game:
        raise AuditError(
            Message("capture-same-page-alone", "--same-page needs --new-game, to name the button that deals")
        )
    if not (args.timeout and args.settle):
        raise AuditError(Message("capture-zero-seconds", "--timeout and --settle must be more than 0"))
    address, (goals, goal_images) = parse_address(args.url), _given_goals(request)
    size_is_chosen = (
        request.size or args.keep_going or any(size_named(Control(step, step)) for step in click_path.setup)
    )
    sizes = {
        size: n
        for size, n in request.protocol.trials.items()
        if isinstance(size, Size) and not size_is_chosen
    }
    return CaptureOptions(
        address,
        args.n or max(sum(sizes.values()), DEALS * (len(sizes) < 2)),
        click_path,
        search=not (args.new_game or args.keep_going),
        sizes=sizes,
        goals=goals,
        goal_images=goal_images,
        goal_on_load=args.goal_on_load,
        goal_needed=request.protocol.require_known_goal and not (goals or goal_images),
        keep_going=args.keep_going,
        play=args.play,
        crop=request.crop,
        settle=args.settle,
        delay=address.usual_delay if args.delay is None else args.delay,
        timeout=args.timeout,
        search_time=args.search_time,
        play_time=args.play_time,
    )


def _given_goals(request: Request) -> tuple[tuple[GivenGoal, ...], tuple[Path, ...]]:
    """Return the typed goals, checked at once, and the goal images, which need a deal to be read."""
    from audit.inputs.source import Sources
    from audit.typed import split_size

    texts = request.goals or request.protocol.goals
    images = {text: path for text in texts if _is_image(path := Path(split_size(text)[1]))}
    typed = replace(request, goals=[text for text in texts if text not in images], protocol=Protocol())
    readings = typed.read(Sources())
    typed.judge(readings)
    goals = (GivenGoal(each.goal, each.size) for each in readings.goals if isinstance(each.goal, Board | str))
    return tuple(goals), tuple(images.values())


def _is_image(path: Path) -> bool:
    from audit.inputs.images import load_image
    from audit.inputs.sources import exists
    from audit.vision.shot import BadImage

    try:
        return exists(str(path)) and bool(load_image(path))
    except BadImage:
        return False


def _deals(text: str) -> int:
    if not (text.isdecimal() and int(text) > 0):
        raise argparse.ArgumentTypeError(
            words(Message("capture-bad-n", "write a whole number of deals, 1 or more"))
        )
    return int(text)


def _step(text: str) -> str:
    if not text.strip():
        raise argparse.ArgumentTypeError(
            words(
                Message(
                    "capture-bad-step", "write a button's text, a CSS selector, or a point such as 640,400"
                )
            )
        )
    return text.strip()


def _seconds(text: str) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds <= LONGEST_WAIT:
        raise argparse.ArgumentTypeError(
            words(
                Message(
                    "capture-bad-seconds", "write a number of seconds, from 0 to {most}", most=LONGEST_WAIT
                )
            )
        )
    return seconds
