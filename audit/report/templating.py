"""What the report and the page of `serve` share in making HTML."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import jinja2
from markupsafe import Markup

from audit.messages import short, words
from audit.messages.columns import width
from audit.messages.templates import add_messages
from audit.puzzle.goals import GOAL_NAMES
from audit.report.row import as_shown

_FLAGS = (
    rf"--goal (?:[0-9x]+=)?(?:{'|'.join(GOAL_NAMES)})|--blank [0-9]+|--protocol [a-z-]{{1,20}}"
    r"|(?<![\w-])--[a-z][a-z-]{2,20}"
)
_CODE = re.compile(rf"(`[^`]{{1,40}}`|{_FLAGS})", re.ASCII)
_LONGEST_UNBROKEN = 28  # columns that still fit a phone's line


@dataclass(frozen=True)
class Shown:
    """The first few items of a list that is too long to show whole."""

    items: Sequence[Any]
    total: int

    @property
    def more(self) -> int:
        return self.total - len(self.items)


@cache
def templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("audit.report"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    add_messages(environment)
    environment.filters |= {
        "commands": _commands,
        "file_name": _in_pieces,
        "board_as_shown": lambda trial: _in_pieces(as_shown(trial) or trial.result, "/"),
    }
    return environment


def _commands(message: object) -> Markup:
    """Text with its flags and `commands` set as code, so that they are copied unbroken."""
    code = Markup('<code class="command">{}</code>')
    parts = _CODE.split(short(words(message), 1000))
    return Markup().join(
        code.format(part.strip("`")) if index % 2 else part for index, part in enumerate(parts)
    )


def _in_pieces(text: object, breaks: str = "/ ") -> Markup:
    """Text that breaks after these characters, and inside a word only where that could not fit a line."""
    pieces = [
        part
        for piece in _split_after(short(words(text)), breaks)
        for part in (_split_after(piece, "_.@-") if width(piece) > _LONGEST_UNBROKEN else [piece])
    ]
    whole = Markup('<span class="whole">{}</span>')
    return Markup("<wbr>").join(
        whole.format(piece) if width(piece) <= _LONGEST_UNBROKEN else piece for piece in pieces
    )


def _split_after(text: str, breaks: str) -> list[str]:
    return re.findall(f"[^{breaks}]*[{breaks}]|[^{breaks}]+", text)
