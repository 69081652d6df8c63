"""Keep the corners that a person marked, so that the folder's images are read where the board is."""

from audit.messages import AuditError, Message, sentences
from audit.puzzle.board import Size
from audit.store.corrections import MarkedOutline
from audit.store.stamps import content_key
from audit.web.folder import ServedFolder
from audit.web.forms import Answer, Form
from audit.web.outcomes import outcome
from audit.web.pictures import opened


def set_outline(folder: ServedFolder, form: Form) -> Answer:
    """Store the marked corners, which come as shares of the image's width and height."""
    item = folder.state().items.find_item(form["key"])
    size, blank = Size.parse(f"{form['rows']}x{form['cols']}"), form.get("blank") or "0"
    if not blank.isdecimal() or int(blank) > size.cells:
        raise AuditError(Message("page-blank-outside", "a {size} board has no such cell", size=size))
    width, height = opened(item.detail).size
    points = [(round(x * width, 1), round(y * height, 1)) for x, y in _corners(form["corners"])]
    sha256 = content_key(item.detail.image) if item.detail.image else ""
    mark = MarkedOutline(sha256, tuple(value for point in points for value in point), str(size), int(blank))
    folder.store.mark(mark, for_the_others=not item.is_goal)  # a goal is often framed in another way
    saved = Message("page-corners-saved", "The corners are saved for this folder.")
    return {"message": sentences(saved, outcome(folder.state().items.find_item(item.key)))}


def clear_outlines(folder: ServedFolder, form: Form) -> Answer:
    folder.store.forget_outlines()
    return {"message": Message("page-corners-cleared", "The marked corners are forgotten.")}


def _corners(text: str) -> list[tuple[float, float]]:
    try:
        shares = [float(share) for share in text.split(",")]
    except ValueError:
        shares = []
    points = list(zip(shares[::2], shares[1::2], strict=False))
    turns = (
        (bx - ax) * (cy - by) - (by - ay) * (cx - bx)
        for (ax, ay), (bx, by), (cx, cy) in zip(
            points, [*points[1:], *points[:1]], [*points[2:], *points[:2]], strict=True
        )
    )
    if (
        len(shares) != 8
        or not all(0 <= share <= 1 for share in shares)
        or not all(turn > 0 for turn in turns)
    ):
        raise AuditError(
            Message(
                "page-corners-crossed",
                "one ring lies inside the other three: put each on a corner of the board",
            )
        )
    return points
