"""What the report and the page of `serve` share in making HTML."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import jinja2
from markupsafe import Markup

from audit.messages import sentence
from audit.phrases import count, short
from audit.puzzle.goals import GOAL_NAMES


@dataclass(frozen=True)
class Shown:
    """The first few of a kind."""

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
    environment.filters |= {"short": short, "sentence": sentence, "count": count, "commands": _commands}
    return environment


def _commands(text: str) -> Markup:
    """Text with its flags and `commands` set as code, so that they are copied unbroken."""
    parts = re.split(r"(`[^`]{1,40}`|--goal(?: [\dx]+=[\w-]+| (?:" + "|".join(GOAL_NAMES) + r"))?)", text)
    code = Markup('<code class="command">{}</code>')
    return Markup().join(
        code.format(part.strip("`")) if index % 2 else part for index, part in enumerate(parts)
    )
