"""The one shape of result that every check on a generator gives, and the phrases that several share."""

from dataclasses import dataclass
from enum import StrEnum

from audit.messages import Message
from audit.puzzle.board import Size

USE_FISHER_YATES = Message(
    "fix-fisher-yates",
    "Shuffle with Fisher-Yates, then exchange two tiles (not the blank) if the board fails the parity rule.",
)

_RAREST_STATED = 1_000_000  # further out, the approximate tails are not to be quoted


class Kind(StrEnum):
    CAUSE = "cause"  # of boards that fail
    BIAS = "bias"
    NOTE = "note"  # accuses the game of nothing


@dataclass(frozen=True, slots=True)
class Finding:
    id: str
    kind: Kind
    message: Message
    evidence: Message
    fix: Message
    # One fault trips several checks. These findings are left out when this one is shown.
    explains: tuple[str, ...] = ()


def rarity(chance: float) -> Message:
    """A p-value, as the sentence that ends a finding's evidence."""
    if chance * _RAREST_STATED < 1:
        return Message("rarity-below", "Fair deals do that less than 1 time in {n:,}.", n=_RAREST_STATED)
    times = round(float(f"{1 / chance:.1g}"))
    return Message("rarity-about", "Fair deals do that about 1 time in {n:,}.", n=times)


def where(size: Size, cell: int) -> Message:
    """`bottom right` for a corner, or else `in row 2, column 3`."""
    corners = {
        0: Message("cell-top-left", "top left"),
        size.cols - 1: Message("cell-top-right", "top right"),
        size.cells - size.cols: Message("cell-bottom-left", "bottom left"),
        size.cells - 1: Message("cell-bottom-right", "bottom right"),
    }
    return corners.get(cell) or Message("cell-inner", "in {place}", place=size.place(cell))


def expected(number: float) -> Message:
    """A count that chance would give on average."""
    if number < 1:
        return Message("expected-below-one", "fewer than 1")
    return Message("expected-about", "about {n:,}", n=round(number))
