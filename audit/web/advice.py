"""Advice in terms of the page's own controls, in place of the advice for a command line."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from audit.analysis.result import Audit
from audit.messages import Message, listed
from audit.puzzle.goals import goal_title

# For each message that names a flag, by its code: what the page says, given that message's values.
_IN_PLACE_OF: dict[str, Callable[[Mapping[str, Any]], Message]] = {}


def for_the_page(message: Message) -> Message:
    """The message, with each part that names a flag replaced."""
    if not isinstance(message, Message):
        return message
    values = {name: _inner(value) for name, value in message.values.items()}
    if message.code in _IN_PLACE_OF:
        return _IN_PLACE_OF[message.code](values)
    return message.with_values(**values)


def _inner(value: object) -> object:
    if isinstance(value, tuple):
        return tuple(map(_inner, value))
    return for_the_page(value) if isinstance(value, Message) else value


def goal_advice(audit: Audit) -> Iterator[Message]:
    """What a person must know of the goals before trusting any verdict."""
    if audit.unread_goals:
        yield Message(
            "page-advice-unread-goal",
            "The goal could not be read. On its card below, type what it shows or mark its corners, "
            "or choose another under Goal.",
        )
    for result in audit.sizes:
        if result.none_could_fail:
            yield Message(
                "page-advice-both-classes",
                "The {size} goals cover both parity classes, so no board could fail. "
                "If the game has only one, choose it again under Goal.",
                size=result.size,
            )
        if result.rests_on_assumed_goal and not audit.unread_goals:
            yield Message(
                "page-advice-assumed",
                "The {size} goal is only assumed. Choose it under Goal.",
                size=result.size,
            )
            if result.all_fail and (others := result.suggestions.other_goals):
                yield Message(
                    "page-advice-other-goals",
                    "Every {size} board would pass if the goal were {names}.",
                    size=result.size,
                    names=listed(map(goal_title, others), "or"),
                )
