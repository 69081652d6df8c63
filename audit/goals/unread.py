"""Report goals that could not be read, so that nothing falls back to another goal silently."""

from collections.abc import Iterable

from audit.messages import AuditError, Message, joined
from audit.puzzle.tileset import explain_tiles, is_a_run
from audit.readings.claims import Authority, GoalClaim
from audit.readings.values import Doubt


def goal_fault(claim: GoalClaim) -> Message | None:
    goal = claim.goal
    if isinstance(goal, Doubt):
        return goal.reason
    # A game may skip a number, for the cell that its blank starts in. A number beyond the board is a typo.
    if isinstance(goal, str) or max(goal.tiles) <= goal.size.cells or is_a_run(goal.tiles):
        return None
    return explain_tiles(goal.tiles, range(1, goal.size.cells), goal.size)[0]


def why_unread(claim: GoalClaim) -> Message:
    cause = Message("goal-unread", "the goal could not be read: {cause}", cause=goal_fault(claim))
    return joined(": ", claim.source, cause)


def refuse_unread(claims: Iterable[GoalClaim]) -> None:
    for claim in filter(goal_fault, claims):
        raise AuditError(why_unread(claim))


def what_to_do(claim: GoalClaim) -> Message:
    """Say why a goal could not be read, and suggest a step that has not been tried."""
    if claim.authority is Authority.INPUT and claim.detail.image:
        advice = Message(
            "advice-goal-image",
            "Type the solved board or its name after --goal, or mark its corners with --corners and --size.",
        )
    elif claim.authority is Authority.INPUT:
        advice = Message("advice-goal-text", "Give it with --goal.")
    elif claim.detail.image:
        advice = Message(
            "advice-given-goal-image",
            "In place of the image, type the solved board or its name, or use a clearer screenshot.",
        )
    else:
        return why_unread(claim)
    return Message("unread-goal-advice", "{fault}. {advice}", fault=why_unread(claim), advice=advice)
