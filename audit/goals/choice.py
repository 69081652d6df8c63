"""Change the goal that a folder keeps in its log. A new goal replaces the old one for its size."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from audit.goals.unread import refuse_unread
from audit.goals.winning import goals_for
from audit.puzzle.board import Size
from audit.readings.claims import Authority, GoalClaim
from audit.readings.values import Doubt
from audit.store.folder import Store
from audit.typed import goal_text, stated_goals

USUAL_SIZES = (Size(3, 3), Size(4, 4))


def check_choice(chosen: Sequence[GoalClaim], others: Sequence[GoalClaim] = ()) -> None:
    """Raise an error if goals are unreadable, cannot all be winning patterns, or contradict `others`."""
    refuse_unread(replace(claim, source="") for claim in chosen)
    together = [
        replace(claim, authority=min(claim.authority, Authority.PAGE), implied=False, scope=None)
        for claim in chosen
    ]
    for size in sizes_of(chosen, filter(None, (claim.size for claim in (*chosen, *others)))):
        goals_for(size, [*together, *others])


def choose(
    store: Store, chosen: Sequence[GoalClaim], sizes: Collection[Size], *, given: bool, replacing: bool
) -> None:
    """Write goals into the log. A named goal that is replaced for one size stays for the rest of `sizes`.

    Goals that are `given` overrule those that are detected in the folder.
    """
    store.migrate()
    log, new_sizes = store.log(), {claim.size for claim in chosen}
    held = {
        entry: stated_goals(entry.goal, "") for entry in log.entries() if not (entry.board or entry.set_aside)
    }
    rivals = {entry: old for entry, old in held.items() if any(overlaps(claim, chosen) for claim in old)}
    # A picture's goal is worked out from its deals and may still change, so it is not logged.
    recorded = [claim for claim in chosen if claim.detail.read_by != "picture" or not replacing]
    rows = [(goal_text(claim), claim.detail.note) for claim in recorded]
    # Ordinary goal rows in two places would each apply only to the boards below them.
    given = given or bool(rivals and {text for text, _ in rows} - {entry.goal for entry in held})
    if not replacing:
        rivals = {}
    for old in (claim for claims in rivals.values() for claim in claims if not isinstance(claim.goal, Doubt)):
        kept = [] if None in new_sizes else sorted(sizes_of([old], sizes) - new_sizes)
        rows += [(goal_text(replace(old, size=size)), "") for size in kept]
    if rows or rivals:
        log.change_goals(rows, {entry.key for entry in rivals}, given)


def sizes_of(claims: Iterable[GoalClaim], in_use: Iterable[Size]) -> set[Size]:
    """The sizes that these claims apply to. A claim with no size applies to all that are in use or usual."""
    every = {*in_use, *USUAL_SIZES}
    return {size for claim in claims for size in ([claim.size] if claim.size else every)}


def overlaps(claim: GoalClaim, others: Iterable[GoalClaim]) -> bool:
    return any(None in (claim.size, other.size) or claim.size == other.size for other in others)
