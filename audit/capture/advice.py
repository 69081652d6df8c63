"""Explain why no deal was captured: what was tried, what was seen, and which flags could help."""

from audit.capture.controls import Purpose, purpose_of
from audit.capture.ranking import COSTS, DEALING, Attempt
from audit.capture.rehearsal import RehearsalResult
from audit.capture.search import ClickPathSearch
from audit.messages import Message, joined

MOST_LISTED = 12


def failure(search: ClickPathSearch) -> tuple[Message, Attempt]:
    """Explain a failed search. Return the explanation, and the attempt that came closest."""
    attempts = list(search.attempts.values())
    order = (
        RehearsalResult.BARELY_SHUFFLED,
        RehearsalResult.ONE_DEAL,
        RehearsalResult.SAME,
        RehearsalResult.MOVING,
        RehearsalResult.COVERED,
        RehearsalResult.IN_ORDER,
    )
    best = min(attempts, key=lambda each: order.index(each.seen) if each.seen in order else len(order))
    address = search.options.address.shown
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
            joined("", "  ", joined(": ", each.click_path.flags, _seen(each)))
            for each in attempts[:MOST_LISTED]
        ]
        if len(attempts) > MOST_LISTED:
            lines.append(Message("capture-more-ways", "  and {n} more", n=len(attempts) - MOST_LISTED))
    if best.seen is RehearsalResult.DEALS:  # the click path is known, and only the goal is lacking
        return joined("\n", *lines, _advice(best, search.options.search)), best
    if search.timed_out:
        lines.append(
            Message(
                "capture-search-time",
                "The search stopped after {seconds:g} s, with controls left to try: raise --search-time.",
                seconds=search.options.search_time,
            )
        )
    return joined("\n", *lines, _advice(best, search.options.search), _untried(search, best)), best


def _seen(attempt: Attempt) -> Message:
    deals = len(attempt.rehearsal.frames)
    return (
        attempt.refusal
        or {
            RehearsalResult.DEALS: Message(
                "capture-seen-no-goal", "--goal-on-load found no board that shows before every deal"
            ),
            RehearsalResult.UNREAD: Message("capture-seen-unread", "the board could not be read"),
            RehearsalResult.ONE_DEAL: Message(
                "capture-seen-one-deal", "the board was always the same, and no tile was seen to move"
            ),
            RehearsalResult.NO_BOARD: Message("capture-seen-no-board", "the page showed no board"),
            RehearsalResult.COVERED: Message("capture-seen-covered", "a menu or a banner lay over the board"),
            RehearsalResult.MOVING: Message(
                "capture-seen-moving", "the board never kept still, as in a demo or an endless shuffle"
            ),
            RehearsalResult.IN_ORDER: Message("capture-seen-in-order", "the board stayed in order"),
            RehearsalResult.BARELY_SHUFFLED: Message(
                "capture-seen-barely", "most boards were at most two moves from a goal"
            ),
            RehearsalResult.SAME: Message(
                "capture-seen-same", "the first {n} deals showed the same board", n=deals
            ),
            RehearsalResult.OTHER_SIZE: Message(
                "capture-seen-other-size", "the board was {size}", size=attempt.rehearsal.size
            ),
        }[attempt.seen]
    )


def _advice(best: Attempt, searched: bool) -> Message | None:
    flags, options = best.click_path.flags, best.rehearsal.dealer.options
    if best.seen is RehearsalResult.DEALS:
        return Message(
            "capture-advise-goal",
            "Give the finished board or picture with --goal, and use: {flags}",
            flags=flags,
        )
    if best.seen in (RehearsalResult.BARELY_SHUFFLED, RehearsalResult.ONE_DEAL) or (
        best.seen is RehearsalResult.COVERED and best.rehearsal.dealer.readable
    ):
        return Message(
            "capture-advise-as-is",
            "If those are the game's real deals, record them with: {flags}",
            flags=flags,
        )
    if best.seen is RehearsalResult.SAME:
        return Message(
            "capture-advise-keep-going",
            "If the game has only that one board, record it with: {flags} --keep-going",
            flags=flags,
        )
    if best.seen is RehearsalResult.MOVING and not best.rehearsal.dealer.watcher.box:
        return Message(
            "capture-advise-crop",
            "No board was found in it. If one is there and only the page around it moves, say where it is "
            "with --crop.",
        )
    if best.seen is RehearsalResult.MOVING:
        return Message(
            "capture-advise-timeout",
            "If its shuffle does end, and takes over {seconds:g} s, raise --timeout.",
            seconds=options.timeout,
        )
    if searched:
        return Message(
            "capture-advise-by-hand",
            "If you can start a game by clicks, give them with --setup and --new-game; a point such as "
            "640,400 will do. "
            "If it needs typing or signing in, take screenshots yourself and use `slide-audit run`.",
        )
    return None


def _untried(search: ClickPathSearch, best: Attempt) -> Message | None:
    tried = {step for attempt in search.attempts.values() for step in attempt.click_path.steps}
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
