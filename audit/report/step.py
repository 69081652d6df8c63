"""One thing to do next. Its command is printed just as it must be run, or not at all."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from audit.messages import Message
from audit.report.vocabulary import shell_words

_LONGEST_COMMAND = 300  # characters; a longer one is of no use on a screen


@dataclass(frozen=True)
class NextStep:
    message: Message
    arguments: tuple[object, ...] = ()  # of the command that takes it
    flags: tuple[object, ...] = ()  # those of them that are new
    instead: Message | None = None  # how else to put the command in words

    @property
    def command(self) -> str:
        line = shell_words(["slide-audit", *self.arguments]) if self.arguments else ""
        return line if len(line) <= _LONGEST_COMMAND else ""

    @property
    def shareable_command(self) -> str:
        """The command, unless it tells where the user's files lie: a report is sent to others."""
        return "" if any(map(_tells_where, self.arguments)) else self.command

    @property
    def in_words(self) -> Message | None:
        """What to say where the command cannot be shown."""
        flags = shell_words(self.flags)
        if not 0 < len(flags) <= _LONGEST_COMMAND or any(map(_tells_where, self.flags)):
            return self.instead
        return Message("step-add-flags", "Add {flags} to the same command.", flags=flags)


def _tells_where(argument: object) -> bool:
    paths = map(Path, str(argument).split("="))  # as in --goal 3x3=goal.png
    return any(path.anchor or ".." in path.parts for path in paths)


def without_options(flags: Sequence[str], unwanted: Callable[[str, str], bool]) -> list[str]:
    """A command's flags, without the options whose name and value are unwanted."""
    kept = []
    for name, after in zip_longest(flags, flags[1:], fillvalue="--"):
        value = "" if after.startswith("--") else after
        if name.startswith("--") and not unwanted(name, value):
            kept += [name, value] if value else [name]
    return kept
