"""Which controls are worth trying after an attempt, and how likely each is."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace

from audit.capture.controls import Purpose, purpose_of, size_named
from audit.capture.rehearsal import Rehearsal, RehearsalResult
from audit.capture.screen import Control
from audit.deals.frames import same_pixels
from audit.messages import Message
from audit.puzzle.board import Size
from audit.store.capture_note import ClickPath

# How unlikely a control is to be the next step. The cheapest click path is tried first.
COSTS = {
    Purpose.DEAL: 1.0,
    Purpose.START: 1.1,
    Purpose.CLOSE: 1.3,
    Purpose.SIZE: 1.5,
    Purpose.LEVEL: 1.6,
    Purpose.RESET: 1.8,
    Purpose.CANVAS: 2.2,
    Purpose.MENU: 3.0,
    Purpose.UNKNOWN: 3.2,
}
OBVIOUS = 0.2  # the cost of a step that the page all but asks for
DOUBTFUL = 0.5  # added for plain text, for a link, and for a control that was there a step earlier
ONE_MORE_ALIKE = 1.5  # added for each earlier unknown button of its size, as in a list of pictures
UNUSUAL_SIZE = 0.2  # added for any but the usual ones
EXPECTED = 0.5  # multiplies the cost of a control over the board, or of one after a choice of size
USUAL_SIZES = (Size(3, 3), Size(4, 4))
DEALING = (Purpose.DEAL, Purpose.START, Purpose.RESET, Purpose.STOP, Purpose.CANVAS, Purpose.UNKNOWN)
CHOOSING = (Purpose.SIZE, Purpose.LEVEL)
REPEATABLE = (Purpose.CLOSE, Purpose.CANVAS)  # as with the pages of an introduction

Route = tuple[Control, ...]


@dataclass
class Attempt:
    route: Route
    rehearsal: Rehearsal
    seen: RehearsalResult
    controls: list[Control] = field(default_factory=list)  # those on offer after its last step
    proven: bool = True  # it was checked on several fresh pages, and not just one
    refusal: Message | None = None

    @property
    def click_path(self) -> ClickPath:
        return replace(self.rehearsal.dealer.click_path, size=self.rehearsal.size)


def next_steps(
    attempt: Attempt, before: Attempt | None, sizes: Collection[Size]
) -> Iterator[tuple[float, Control]]:
    """Yield each control worth trying next, with its cost.

    `before` is the attempt that is one step shorter, and `sizes` are the sizes that are sought.
    """
    earlier = {(each.step, each.text) for each in before.controls} if before else set()
    taken = {(each.step, each.text) for each in attempt.route}
    last = purpose_of(attempt.route[-1]) if attempt.route else None
    chose = last in CHOOSING
    changed = chose or not (before and _look_alike(before, attempt))
    alike = Counter[object]()
    for control in attempt.controls:
        purpose, is_new = purpose_of(control), (control.step, control.text) not in earlier
        if (control.step, control.text) in taken:
            worth_trying = changed and purpose in REPEATABLE
        else:
            # A control that was on offer a step ago is tried from there, unless this step may affect it.
            is_second_side = chose and bool(sizes) and control.text.isdecimal()
            worth_trying = (
                is_new
                or is_second_side
                or (changed and purpose in (Purpose.DEAL, Purpose.START, Purpose.RESET, *REPEATABLE))
            )
        if (
            purpose is Purpose.STOP
            and is_new
            and attempt.seen is RehearsalResult.MOVING
            and last in (Purpose.DEAL, Purpose.START)
        ):
            yield OBVIOUS, control
        elif worth_trying and purpose in COSTS and _may_lead_to(sizes, control, attempt):
            cost = _cost(control, purpose, sizes) + DOUBTFUL * (not is_new and not chose)
            if purpose is Purpose.UNKNOWN and attempt.seen is RehearsalResult.NO_BOARD:
                alike[control.box[2:]] += 1
                cost += ONE_MORE_ALIKE * (alike[control.box[2:]] - 1)
            expected = (chose and sizes) or (control.covers_board and purpose is not Purpose.UNKNOWN)
            yield cost * (EXPECTED if expected else 1), control


def _may_lead_to(sizes: Collection[Size], control: Control, attempt: Attempt) -> bool:
    if not sizes or purpose_of(control) in (Purpose.LEVEL, Purpose.MENU):
        return True
    if named := size_named(control):
        sides = {side for size in sizes for side in (size.rows, size.cols)}
        return named.rows in sides if control.text.isdecimal() else {named.rows, named.cols} == sides
    # With no size chosen, any other control would deal the same size again.
    return attempt.seen not in (RehearsalResult.DEALS, RehearsalResult.OTHER_SIZE) or any(
        purpose_of(each) in CHOOSING for each in attempt.route
    )


def _cost(control: Control, purpose: Purpose, sizes: Collection[Size]) -> float:
    if sizes and purpose in (Purpose.SIZE, Purpose.MENU):
        return OBVIOUS if purpose is Purpose.SIZE else COSTS[Purpose.LEVEL]
    is_unusual = purpose is Purpose.SIZE and size_named(control) not in USUAL_SIZES
    return COSTS[purpose] + UNUSUAL_SIZE * is_unusual + DOUBTFUL * (control.kind in ("text", "link"))


def _look_alike(first: Attempt, second: Attempt) -> bool:
    one, other = first.rehearsal.last, second.rehearsal.last
    same_offer = [each.step for each in first.controls] == [each.step for each in second.controls]
    if first.seen is second.seen and first.rehearsal.size and same_offer:
        return first.rehearsal.size == second.rehearsal.size
    return same_offer and bool(one and other and same_pixels(one.screenshot, other.screenshot, None))
