"""Say why no deal was got: what was tried, what was seen, and what could change that."""

from audit.capture.controls import Purpose, purpose_of
from audit.capture.ranking import COSTS, DEALING, Attempt
from audit.capture.rehearsal import Seen
from audit.capture.search import Search
from audit.messages import Message, joined

MOST_LISTED = 12


def failure(search: Search) -> tuple[Message, Attempt]:
    """The explanation, and the attempt that came nearest."""
    attempts = list(search.attempts.values())
    order = (Seen.BARELY_SHUFFLED, Seen.ONE_DEAL, Seen.SAME, Seen.MOVING, Seen.COVERED, Seen.IN_ORDER)
    best = min(attempts, key=lambda each: order.index(each.seen) if each.seen in order else len(order))
    address = search.plan.address.shown
    if len(attempts) == 1:
        lines = [
            best.refusal
            or Message("capture-no-deal", "{address}: {seen}.", address=address, seen=_seen(best))
        ]
    else:
        lines = [
            Message(
                "capture-no-way",
                "{address}: no way to a fresh deal was found. This was tried:",
                address=address,
            )
        ]
        lines += [
            joined("", "  ", joined(": ", each.way.flags, _seen(each))) for each in attempts[:MOST_LISTED]
        ]
        if len(attempts) > MOST_LISTED:
            lines.append(Message("capture-more-ways", "  and {n} more", n=len(attempts) - MOST_LISTED))
    if best.seen is Seen.DEALS:  # the way is known, and only the goal is lacking
        return joined("\n", *lines, _advice(best, search.plan.search)), best
    if search.timed_out:
        lines.append(
            Message(
                "capture-search-time",
                "The search stopped after {seconds:g} s, with controls left to try: raise --search-time.",
                seconds=search.plan.search_time,
            )
        )
    return joined("\n", *lines, _advice(best, search.plan.search), _untried(search, best)), best


def _seen(attempt: Attempt) -> Message:
    deals = len(attempt.rehearsal.frames)
    return (
        attempt.refusal
        or {
            Seen.DEALS: Message(
                "capture-seen-no-goal", "--goal-on-load found no board that shows before every deal"
            ),
            Seen.UNREAD: Message("capture-seen-unread", "the board could not be read"),
            Seen.ONE_DEAL: Message(
                "capture-seen-one-deal", "the board was always the same, and no tile was seen to move"
            ),
            Seen.NO_BOARD: Message("capture-seen-no-board", "the page showed no board"),
            Seen.COVERED: Message("capture-seen-covered", "a menu or a banner lay over the board"),
            Seen.MOVING: Message(
                "capture-seen-moving", "the board never kept still, as in a demo or an endless shuffle"
            ),
            Seen.IN_ORDER: Message("capture-seen-in-order", "the board stayed in order"),
            Seen.BARELY_SHUFFLED: Message(
                "capture-seen-barely", "most boards were at most two moves from a goal"
            ),
            Seen.SAME: Message("capture-seen-same", "the first {n} deals showed the same board", n=deals),
            Seen.OTHER_SIZE: Message(
                "capture-seen-other-size", "the board was {size}", size=attempt.rehearsal.size
            ),
        }[attempt.seen]
    )


def _advice(best: Attempt, searched: bool) -> Message | None:
    flags, plan = best.way.flags, best.rehearsal.dealer.plan
    if best.seen is Seen.DEALS:
        return Message(
            "capture-advise-goal",
            "Give the finished board or picture with --goal, and use: {flags}",
            flags=flags,
        )
    if best.seen in (Seen.BARELY_SHUFFLED, Seen.ONE_DEAL) or (
        best.seen is Seen.COVERED and best.rehearsal.dealer.readable
    ):
        return Message(
            "capture-advise-as-is",
            "If those are the game's real deals, record them with: {flags}",
            flags=flags,
        )
    if best.seen is Seen.SAME:
        return Message(
            "capture-advise-keep-going",
            "If the game has only that one board, record it with: {flags} --keep-going",
            flags=flags,
        )
    if best.seen is Seen.MOVING and not best.rehearsal.dealer.watcher.box:
        return Message(
            "capture-advise-crop",
            "No board was found in it. If one is there and only the page around it moves, say where it is "
            "with --crop.",
        )
    if best.seen is Seen.MOVING:
        return Message(
            "capture-advise-timeout",
            "If its shuffle does end, and takes over {seconds:g} s, raise --timeout.",
            seconds=plan.timeout,
        )
    if searched:
        return Message(
            "capture-advise-by-hand",
            "If you can start a game by clicks, give them with --setup and --new-game; a point such as "
            "640,400 will do. "
            "If it needs typing or signing in, take screenshots yourself and use `slide-audit run`.",
        )
    return None


def _untried(search: Search, best: Attempt) -> Message | None:
    tried = {step for attempt in search.attempts.values() for step in attempt.way.steps}
    left = [
        each
        for each in best.controls
        if each.step not in tried and purpose_of(each) in COSTS and each.kind != "text"
    ]
    flags = [
        f'  {"--new-game" if purpose in set(DEALING) - {Purpose.UNKNOWN} else "--setup"} "{each.step}"'
        for each in sorted(left, key=lambda each: COSTS[purpose_of(each)])[:MOST_LISTED]
        if (purpose := purpose_of(each))
    ]
    return (
        joined("\n", Message("capture-buttons", "Its buttons, as flags to try:"), *flags) if flags else None
    )
