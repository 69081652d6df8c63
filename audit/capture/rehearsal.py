"""Watch the first few deals closely, to learn how the game behaves and whether it deals at all."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from audit.capture.dealer import Dealer
from audit.capture.frames import Eye, Frame
from audit.capture.plan import Plan
from audit.capture.settling import FRAME_GAP, EarlyStop, Rest, watch
from audit.puzzle.goals import goal_name

FIRST_DEALS = 3
SAME_DEALS = 5  # before giving up: a fair 2x2 game deals one board so often 1 time in 20,000
PAUSE_MARGIN = 1.5  # the settling time, over the longest pause that a deal was seen to make
TALLEST_WINDOW = 2000  # pixels
MOST_PRELUDES = 4


@dataclass(frozen=True, slots=True)
class _Deal:
    opening: list[Rest]  # before New Game was clicked
    dealing: list[Rest]

    @property
    def frame(self) -> Frame:
        return self.dealing[-1].frame

    @property
    def preludes(self) -> list[Rest]:
        return self.opening + self.dealing[:-1]


@dataclass(frozen=True, slots=True)
class Rehearsal:
    plan: Plan  # as adapted to the game
    deals: list[Frame]
    preludes: list[Frame]  # what the board shows each time on the way to a deal
    goal: Frame | None


def rehearse(dealer: Dealer, eye: Eye, plan: Plan) -> Rehearsal:
    deals = _first_deals(dealer, eye, plan)
    preludes = _common_preludes(deals, eye)
    goal = _goal(preludes, eye, plan)
    if not plan.keep_going:
        _require_board(deals, eye, plan, goal)
    if _all_same(deals, eye) and plan.new_game and not plan.same_page:
        # A game with a fixed first deal still deals anew at the second click.
        in_one_page = replace(plan, same_page=True)
        later = [deals[-1], *(_watched_deal(dealer, eye, in_one_page) for _ in range(FIRST_DEALS - 1))]
        if not _all_same(later, eye):
            deals, plan = later, in_one_page
    if _all_same(deals, eye) and not plan.keep_going:
        raise EarlyStop(
            f"{plan.address}: the first {len(deals)} deals showed the same board. "
            "Name the button that deals with --new-game, give a slow game longer with --settle, "
            "or record it as it is with --keep-going",
            deals[-1].frame,
        )
    if plan.goal_on_load and goal is None:
        raise EarlyStop(
            f"{plan.address}: --goal-on-load found no board that shows before every deal. "
            "Name the button that deals with --new-game, or give the goal with --goal",
            deals[-1].frame,
        )
    pauses = [
        rest.seconds for deal in deals for rest in deal.opening[:-1] + deal.dealing[:-1] if rest.seconds
    ]
    # A pause may have begun just after one frame and ended just before another.
    settle = max([plan.settle, *(PAUSE_MARGIN * pause + 2 * FRAME_GAP for pause in pauses)])
    return Rehearsal(replace(plan, settle=settle), [deal.frame for deal in deals], preludes, goal)


def _first_deals(dealer: Dealer, eye: Eye, plan: Plan) -> list[_Deal]:
    deals = [_watched_deal(dealer, eye, plan)]
    width, height = dealer.browser.window
    if dealer.tab and (needed := min(dealer.tab.height(), TALLEST_WINDOW)) > height:
        # The board may lie below the window's edge, so that look doesn't count.
        dealer.browser.window, dealer.tab, eye.located = (width, needed), None, None
        deals = [_watched_deal(dealer, eye, plan)]
    while len(deals) < FIRST_DEALS or (len(deals) < SAME_DEALS and eye.located and _all_same(deals, eye)):
        eye.familiar = eye.located is not None or len(deals) > 1
        deals.append(_watched_deal(dealer, eye, plan))
    return deals


def _watched_deal(dealer: Dealer, eye: Eye, plan: Plan) -> _Deal:
    tab, opening = dealer.deal(plan, lambda tab: watch(tab, eye, plan))
    return _Deal(opening or [], watch(tab, eye, plan))


def _all_same(deals: Sequence[_Deal], eye: Eye) -> bool:
    first = deals[0].frame
    return all(
        eye.same_pixels(first, deal.frame) or eye.same_reading(first, deal.frame) for deal in deals[1:]
    )


def _common_preludes(deals: Sequence[_Deal], eye: Eye) -> list[Frame]:
    """The longest first."""
    rests = sorted(deals[-1].preludes, key=lambda rest: -rest.seconds)[:MOST_PRELUDES]
    return [
        rest.frame
        for rest in rests
        if all(any(eye.same(rest.frame, other.frame) for other in deal.preludes) for deal in deals[:-1])
    ]


def _goal(preludes: Sequence[Frame], eye: Eye, plan: Plan) -> Frame | None:
    drawn = [frame for frame in preludes if not eye.is_empty(frame)]
    boards = {board: frame for frame in reversed(drawn) if eye.located and (board := eye.board(frame))}
    if plan.goal_on_load:
        return next((frame for frame in drawn if frame in boards.values() or not eye.located), None)
    # With two boards on show before the deal, neither can be trusted to be the goal.
    return next(iter(boards.values())) if len(boards) == 1 and goal_name(next(iter(boards))) else None


def _require_board(deals: Sequence[_Deal], eye: Eye, plan: Plan, goal: Frame | None) -> None:
    last = deals[-1].frame
    if eye.sees_numbers(last) or (eye.located and eye.sees_numbers(deals[0].frame)):
        return
    has_goal = goal is not None or plan.goal_given
    if has_goal and not _all_same(deals, eye):
        return
    if not eye.sees_picture(last):
        raise EarlyStop(
            f"{plan.address}: the first {len(deals)} deals showed no board. "
            "Click through a menu with --setup, or name the button that deals with --new-game",
            last,
        )
    if not has_goal and not _all_same(deals, eye):
        raise EarlyStop(
            f"{plan.address}: this looks like a picture puzzle, which needs its goal. "
            "Give the picture with --goal, or add --goal-on-load if the page opens on it",
            last,
        )
