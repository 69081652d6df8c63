"""The one shape of result that every check on a generator gives."""

from dataclasses import dataclass

from audit.puzzle.board import Size

USE_FISHER_YATES = (
    "Shuffle with Fisher-Yates, then exchange two tiles (not the blank) if the board fails the parity rule."
)

_RAREST_STATED = 1_000_000  # further out, the approximate tails are not to be quoted


@dataclass(frozen=True, slots=True)
class Finding:
    id: str
    message: str
    evidence: str
    fix: str


def rarity(chance: float) -> str:
    """A p-value, as the sentence that ends a finding's evidence."""
    if chance * _RAREST_STATED < 1:
        return f"Fair deals do that less than 1 time in {_RAREST_STATED:,}."
    return f"Fair deals do that about 1 time in {float(f'{1 / chance:.1g}'):,.0f}."


def where(size: Size, cell: int) -> str:
    """`bottom right` for a corner, or else `in row 2, column 3`."""
    row, col = divmod(cell, size.cols)
    level = {0: "top", size.rows - 1: "bottom"}.get(row)
    side = {0: "left", size.cols - 1: "right"}.get(col)
    return f"{level} {side}" if level and side else f"in {size.place(cell)}"


def expected(number: float) -> str:
    """A count that chance would give on average."""
    return f"about {number:,.0f}" if number >= 1 else "fewer than 1"
