"""What a form of the page names, and what an action answers with."""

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
    """`size` limits a name to it, and shapes a board that is typed on one line."""
    return [
        replace(goal, size=goal.size or size) if isinstance(goal.goal, str) else goal
        for goal in stated_goals(text, "", size or folder.request.size, folder.request.blank)
    ]
