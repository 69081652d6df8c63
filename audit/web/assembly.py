"""A picture that a person has put right is saved as a goal image, and is then read like any other."""

import io
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from audit.goals import choice
from audit.messages import AuditError, Message
from audit.puzzle.board import Size
from audit.puzzle.goals import in_reading_order
from audit.readings.claims import Authority, GoalClaim
from audit.store.cut_picture import cut_png
from audit.vision.pixels import cut_into_cells, put_together
from audit.web import goals
from audit.web.folder import Folder
from audit.web.forms import Answer, Form
from audit.web.uploads import save_frame

_PAINTS = np.array(
    [(255, 255, 255), (0, 0, 0), (128, 128, 128), (40, 110, 220), (40, 190, 110), (250, 200, 40)]
)


def confirm_picture(folder: Folder, form: Form) -> Answer:
    """`order` gives each cell's piece, by its cell in the picture as it was shown. `blank` is a piece too."""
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


def save_picture(folder: Folder, png: bytes, size: Size, order: Sequence[int], blank: int) -> Path:
    """The blank is painted in the colour that is least like any in the picture."""
    pixels = np.array(Image.open(io.BytesIO(png)))
    faces = cut_into_cells(pixels, size)
    apart = np.abs(pixels[::4, ::4].reshape(-1, 1, 3) - _PAINTS).max(axis=2)
    faces[blank] = _PAINTS[np.quantile(apart, 0.01, axis=0).argmax()]
    whole = put_together(faces[list(order)], size)
    return save_frame(folder, cut_png(Image.fromarray(whole), size, order.index(blank)), "goal")
