"""Flags that several commands share."""

from __future__ import annotations

import argparse
import re
from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING

from audit.messages import AuditError, Message, joined, words
from audit.puzzle.board import Size
from audit.puzzle.goals import GOAL_NAMES, goal_title
from audit.readings.flags import Flag, FlagName
from audit.store.protocols import load_protocol, protocol_names

if TYPE_CHECKING:
    from audit.pipeline import Request
    from audit.readings.values import Crop, Quad

_GOAL = Message(
    "help-goal",
    "a name ({names}), a typed board or an image; 3x3=snail limits it to one size; "
    "repeat it for a game with several",
    names=joined(Message("list-comma", ", "), *map(goal_title, GOAL_NAMES)),
)
_SIZE = Message("help-size", "rows x columns of every board")
_BLANK = Message("help-blank", "in typed boards, N is the blank; with --blank 15, a 4x4's tiles are 0 to 14")
_CROP = Message("help-crop", "look only at this part of each image, in pixels")
_CORNERS = Message(
    "help-corners",
    "the board's four corners in pixels, clockwise from the top left, with --size, if it is not found",
)
_DEBUG = Message(
    "help-debug", "write each image there with its cells, their readings and the check that failed"
)
_GOAL_ON_LOAD = Message("help-recording-goal", "a recording's first board or picture is the goal")
_TRIALS = Message("help-trials", "demand N trials, in all or of one size")
_STRICT = Message("help-strict", "also fail a biased generator or an illegal move, and demand a known goal")
_EXACT = Message("help-exact", "a program printed the typed boards, so nothing in them is a slip of the hand")
_PAIRS = Message("help-pairs", "whether every second typed board is the goal of the one before it")
_PICTURE = Message("help-picture", "the picture of this name in the report is the finished picture")
_BY_LABEL: dict[FlagName, Message] = {
    "count": Message("help-count", "the boards with this label or source are deals"),
    "ignore": Message("help-ignore", "the boards with this label or source are no deals"),
}
_OUT = Message("help-out", "where the reports go (default: reports/NAME, after the first input)")


class _ForAllOrOneFile(argparse.Action):
    """Keeps `--size 2x8` as the option's value, and `--size wide.txt=2x8` among the answers."""

    def __call__(self, parser: object, args: argparse.Namespace, value: object, flag: object = None) -> None:
        if isinstance(value, Flag):
            args.answers = [*(getattr(args, "answers", None) or ()), value]
        else:
            setattr(args, self.dest, value)


def _add_for_all_or_one_file(
    parser: argparse.ArgumentParser,
    name: FlagName,
    parse: Callable[[str], object],
    metavar: str,
    about: Message,
) -> None:
    @wraps(parse, updated=())  # argparse names the type in its error
    def parsed(text: str) -> object:
        file, _, value = text.rpartition("=")
        return Flag(name, str(parse(value)), file) if file else parse(text)

    parser.add_argument(f"--{name}", action=_ForAllOrOneFile, type=parsed, metavar=metavar, help=words(about))


def add_goal(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--goal", action="append", default=[], help=words(_GOAL))


def add_size(parser: argparse.ArgumentParser) -> None:
    _add_for_all_or_one_file(parser, "size", parse_size, "RxC", _SIZE)


def add_blank(parser: argparse.ArgumentParser) -> None:
    _add_for_all_or_one_file(parser, "blank", int, "N", _BLANK)


def add_goal_on_load(parser: argparse.ArgumentParser) -> None:
    """Add --goal-on-load, for the commands that take recordings."""
    parser.add_argument("--goal-on-load", action="store_true", help=words(_GOAL_ON_LOAD))


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    """Add --goal, --size, --blank, and the flags for images."""
    add_goal(parser)
    add_size(parser)
    add_blank(parser)
    parser.add_argument("--crop", type=_crop, metavar="LEFT,TOP,WIDTH,HEIGHT", help=words(_CROP))
    parser.add_argument("--corners", type=_corners, metavar="X,Y,...", help=words(_CORNERS))
    parser.add_argument("--debug", type=Path, metavar="DIR", help=words(_DEBUG))


def add_protocol(parser: argparse.ArgumentParser) -> None:
    names = joined(Message("list-comma", ", "), *protocol_names())
    shipped = Message("help-protocol", "{names}, or a TOML file", names=names)
    parser.add_argument("--protocol", metavar="NAME|FILE", help=words(shipped))
    parser.add_argument("--trials", action="append", default=[], metavar="[RxC=]N", help=words(_TRIALS))


def add_audit_options(parser: argparse.ArgumentParser) -> None:
    add_reading_options(parser)
    add_protocol(parser)
    parser.add_argument("--strict", action="store_true", help=words(_STRICT))
    parser.add_argument("--exact", action="store_true", help=words(_EXACT))
    parser.add_argument(
        "--pairs", action="append", dest="answers", type=_pairs, metavar="yes|no", help=words(_PAIRS)
    )
    parser.add_argument(
        "--picture",
        action="append",
        dest="answers",
        type=partial(Flag, "picture"),
        metavar="NAME",
        help=words(_PICTURE),
    )
    for name, about in _BY_LABEL.items():
        parser.add_argument(
            f"--{name}",
            action="append",
            dest="answers",
            type=partial(Flag, name),
            metavar="LABEL",
            help=words(about),
        )


def add_out(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, metavar="DIR", help=words(_OUT))


def request_from(args: argparse.Namespace) -> Request:
    """Build the request from whichever of the shared flags a command has."""
    from audit.pipeline import Request

    given = vars(args)
    if given.get("corners") and not given.get("size"):
        raise AuditError(Message("corners-need-size", "--corners needs --size too, such as --size 4x4"))
    shared = ("size", "crop", "strict", "blank", "exact", "corners", "debug", "goal_on_load")
    protocol = load_protocol(given.get("protocol")).demanding(given.get("trials", ()))
    return Request(
        args.goal,
        protocol=protocol,
        answers=given.get("answers") or (),
        **{name: given[name] for name in shared if name in given},
    )


def parse_size(text: str) -> Size:
    try:
        return Size.parse(text)
    except AuditError as error:
        raise argparse.ArgumentTypeError(words(error.message)) from error


def _pairs(text: str) -> Flag:
    if text.rpartition("=")[2] not in ("yes", "no"):
        raise argparse.ArgumentTypeError(words(Message("bad-pairs", "write yes or no")))
    file, _, value = text.rpartition("=")
    return Flag("pairs", value, file or None)


def _crop(text: str) -> Crop:
    match = re.fullmatch(r"\s*(\d+)\s*,\s*(\d+)\s*,\s*([1-9]\d*)\s*,\s*([1-9]\d*)\s*", text)
    if not match:
        wanted = Message("bad-crop", "write four whole numbers of pixels, such as 100,50,400,400")
        raise argparse.ArgumentTypeError(words(wanted))
    return int(match[1]), int(match[2]), int(match[3]), int(match[4])


def _corners(text: str) -> Quad:
    numbers = [float(number) for number in re.findall(r"-?\d{1,6}(?:\.\d+)?", text)]
    if len(numbers) == 8 and re.fullmatch(r"[-\d.,;()\s]+", text):
        a, b, c, d = corners = list(zip(numbers[::2], numbers[1::2], strict=True))
        if all(_turns_clockwise(*(corners[at - back] for back in (2, 1, 0))) for at in range(4)):
            return a, b, c, d
    wanted = Message(
        "bad-corners",
        "write X,Y for four corners, clockwise from the top left, such as 10,10,400,12,398,405,8,400",
    )
    raise argparse.ArgumentTypeError(words(wanted))


def _turns_clockwise(*points: tuple[float, float]) -> bool:
    (ax, ay), (bx, by), (cx, cy) = points
    return (bx - ax) * (cy - by) > (by - ay) * (cx - bx)
