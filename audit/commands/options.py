"""Flags that several commands share."""

from __future__ import annotations

import argparse
import re
from pathlib import Path
from typing import TYPE_CHECKING

from audit.errors import AuditError
from audit.protocol import load_protocol, protocol_names
from audit.puzzle.board import Size
from audit.puzzle.goals import GOAL_NAMES

if TYPE_CHECKING:
    from audit.pipeline import Request


def add_goal(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--goal",
        action="append",
        default=[],
        help=f"a name ({', '.join(GOAL_NAMES)}), a typed board or an image; 3x3=snail limits it to one "
        "size; repeat it for a game with several",
    )


def add_size(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--size", type=parse_size, metavar="RxC", help="rows x columns of every board")


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    """--goal, --size, --blank and --crop."""
    add_goal(parser)
    add_size(parser)
    parser.add_argument(
        "--blank",
        type=int,
        metavar="N",
        help="in typed boards, N is the blank; with 15, the tiles are 0 to 14",
    )
    parser.add_argument(
        "--crop",
        type=_crop,
        metavar="LEFT,TOP,WIDTH,HEIGHT",
        help="look only at this part of each image, in pixels",
    )


def add_protocol(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--protocol", metavar="NAME|FILE", help=f"{', '.join(protocol_names())}, or a TOML file"
    )
    parser.add_argument(
        "--trials",
        action="append",
        default=[],
        metavar="[RxC=]N",
        help="demand N trials, in all or of one size",
    )


def add_audit_options(parser: argparse.ArgumentParser) -> None:
    """Every flag that `request_from` reads."""
    add_reading_options(parser)
    add_protocol(parser)
    parser.add_argument(
        "--strict", action="store_true", help="also fail a biased generator, and demand a known goal"
    )


def add_out(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out",
        type=Path,
        metavar="DIR",
        help="where the reports go (default: reports/NAME, after the first input)",
    )


def request_from(args: argparse.Namespace) -> Request:
    """The request in whichever of the shared flags a command has."""
    from audit.pipeline import Request

    given = vars(args)
    protocol = load_protocol(given.get("protocol")).demanding(given.get("trials", ()))
    return Request(
        args.goal,
        given.get("size"),
        given.get("crop"),
        protocol,
        given.get("strict", False),
        given.get("blank"),
        given.get("exact", False),
    )


def parse_size(text: str) -> Size:
    try:
        return Size.parse(text)
    except AuditError as error:
        raise argparse.ArgumentTypeError(str(error)) from error


def _crop(text: str) -> tuple[int, int, int, int]:
    match = re.fullmatch(r"\s*(\d+)\s*,\s*(\d+)\s*,\s*([1-9]\d*)\s*,\s*([1-9]\d*)\s*", text)
    if not match:
        raise argparse.ArgumentTypeError("write four whole numbers of pixels, such as 100,50,400,400")
    return int(match[1]), int(match[2]), int(match[3]), int(match[4])
