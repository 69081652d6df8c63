"""The fields of the page's forms, and the reply of an action."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from audit.messages import AuditError
from audit.puzzle.board import Size
from audit.readings.claims import GoalClaim
from audit.typed import stated_goals
from audit.web.folder import ServedFolder
from audit.web.items import Item

Form = Mapping[str, str]
Answer = dict[str, Any]


def item_named(folder: ServedFolder, key: str) -> Item:
    state = folder.state()
    if state.audit is None and state.error and not state.readings.goals:
        raise AuditError(state.error)
    return state.items.find_item(key)


def goals_in(folder: ServedFolder, text: str, size: Size | None) -> list[GoalClaim]:
    """Read the goals in a form. `size` limits a name to that size, and shapes a one-line board."""
    return [
        replace(goal, size=goal.size or size) if isinstance(goal.goal, str) else goal
        for goal in stated_goals(text, "", size or folder.request.size, folder.request.blank)
    ]
