"""The result type of every check on a generator, and the phrases that several checks share."""

from dataclasses import dataclass
from enum import StrEnum

from audit.messages import Message, sentences
from audit.puzzle.board import Size

THE_SHUFFLE = Message(
    "fix-the-shuffle",
    "A correct shuffle mixes every cell with Fisher-Yates, exchanges two tiles (not the blank) if the board "
    "then fails the parity rule, and deals again if it is already solved.",
)
THE_RULE = Message(
    "fix-the-rule",
    "The parity rule: a board is solvable exactly when the number of exchanges that turn it into the goal, "
    "the blank included, and the blank's distance from its goal cell are both even or both odd.",
)
REPLACE_SHUFFLE = Message("fix-replace-shuffle", "Replace the shuffle.")
CORRECT_CHECK = Message("fix-correct-check", "Correct the game's parity check, and run it on every deal.")
CORRECT_OR_ADD_CHECK = Message(
    "fix-correct-or-add-check", "Correct the game's parity check, or add one if it has none."
)
NEW_GAMES = Message(
    "rule-out-old-games", "Check first that each board is the start of a new game, and go on only if it is."
)

_RAREST_STATED = 1_000_000  # further out, the approximate tails are not to be quoted


class FindingKind(StrEnum):
    CAUSE = "cause"  # of boards that fail
    BIAS = "bias"
    NOTE = "note"  # accuses the game of nothing


@dataclass(frozen=True, slots=True)
class Finding:
    id: str
    kind: FindingKind
    message: Message
    evidence: Message
    remedy: Message
    # One fault trips several checks. These findings are left out when this one is shown.
    explains: tuple[str, ...] = ()
    rule_out: Message | None = None  # a mistake of the tester's that would look the same
    # Half a shuffle does harm, so whatever asks for a change to the shuffle describes all of a correct one.
    needs_shuffle: bool = True

    @property
    def advice(self) -> Message:
        return sentences(self.rule_out, self.remedy)

    @property
    def fix(self) -> Message:
        return sentences(self.advice, *[THE_SHUFFLE, THE_RULE] * self.needs_shuffle)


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
