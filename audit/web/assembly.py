"""Save a picture that a person has put in order as a goal image, which is then read like any other."""

from collections.abc import Sequence
from pathlib import Path

from audit.goals import choice
from audit.inputs.goal_picture import goal_png
from audit.messages import AuditError, Message
from audit.puzzle.board import Size
from audit.puzzle.goals import in_reading_order
from audit.readings.claims import Authority, GoalClaim
from audit.web import goals
from audit.web.folder import ServedFolder
from audit.web.forms import Answer, Form
from audit.web.uploads import save_frame


def confirm_picture(folder: ServedFolder, form: Form) -> Answer:
    """Save the picture. `order` gives each cell's piece, by its cell as shown; `blank` is a piece too."""
    item = next((item for item in folder.state().items.pictures if item.key == form["key"]), None)
    if item is None or item.size is None:
        return {"message": Message("page-question-gone", "That question is no longer open.")}
    pieces = [*map(str, range(item.size.cells))]
    order = form["order"].split(",")
    if sorted(order) != sorted(pieces) or form["blank"] not in pieces:
        raise AuditError(Message("page-bad-request", "the page asked for something that cannot be done"))
    size, blank = item.size, order.index(form["blank"])
    goal, sizes = (
        GoalClaim("", in_reading_order(size, blank), size, detail=item.detail),
        goals.sizes_in_use(folder),
    )
    goals.check(folder, [goal])
    is_rivalled = any(
        claim.authority is Authority.PAGE and claim.board(size) not in (None, goal.goal)
        for claim in folder.state().readings.goals
    )
    path = save_picture(folder, item.detail.frame, size, [*map(int, order)], int(form["blank"]))
    if is_rivalled:  # a goal that was picked earlier would overrule the picture
        choice.choose(folder.store, [goal], sizes, given=False, replacing=True)
    return {"message": Message("page-picture-saved", "The picture is saved as {name}.", name=path.name)}


def save_picture(folder: ServedFolder, png: bytes, size: Size, order: Sequence[int], blank: int) -> Path:
    return save_frame(folder, goal_png(png, size, order, blank), "goal")
