"""The goals that `--goal` and the protocol give: each a name, a typed board or a file."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from audit.inputs.context import Settings
from audit.inputs.goal_files import as_goals, limited_to
from audit.inputs.names import Naming
from audit.inputs.source import Source
from audit.inputs.sources import exists, file_source
from audit.inputs.texts import typed_in
from audit.messages import AuditError, Message
from audit.puzzle.board import Size
from audit.readings.values import Authority, Doubt, Found, StatedGoal
from audit.typed import as_name, split_size, stated_goals


@dataclass(frozen=True)
class GivenImage:
    """A goal that waits to be read with the other images."""

    source: Source
    limit: Size | None
    authority: Authority

    def goals(self, contents: Iterable[Found]) -> list[StatedGoal]:
        return _given(contents, self.limit, self.authority)


def given_goals(settings: Settings, files: list[Path]) -> Iterator[StatedGoal | GivenImage]:
    """The files that they lie in are added to `files`."""
    for text, authority in settings.goals:
        limit, rest = split_size(text)
        if as_name(rest) or not exists(rest):
            yield from _typed(text, rest, authority, settings)
            continue
        source = replace(file_source(Path(rest)), naming=Naming.GOAL)
        files.append(source.path)
        if source.kind == "typed":
            yield from _given(typed_in(source, limit or settings.size, {}, settings.blank), limit, authority)
        else:
            yield GivenImage(replace(source, kind="image"), limit, authority)


def _typed(text: str, without_size: str, authority: Authority, settings: Settings) -> list[StatedGoal]:
    origin = "--goal" if authority is Authority.FLAG else Message("the-protocol", "the protocol")
    goals = stated_goals(text, origin, settings.size, settings.blank)
    if Path(without_size).suffix[1:].isalpha() and isinstance(goals[0].goal, Doubt):
        raise AuditError(
            Message("goal-no-such-file", "{origin}: {path}: no such file", origin=origin, path=without_size)
        )
    return [replace(goal, authority=authority) for goal in goals]


def _given(contents: Iterable[Found], limit: Size | None, authority: Authority) -> list[StatedGoal]:
    return [
        replace(limited_to(goal, limit), authority=authority, implied=False)
        for goal in as_goals(contents)
        if isinstance(goal, StatedGoal)
    ]
