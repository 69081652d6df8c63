"""One unsolvable board of each size, with all that a person needs to check its verdict by hand."""

from dataclasses import dataclass
from functools import cached_property

from audit.analysis.proof import Proof, prove
from audit.analysis.result import Audit, Trial
from audit.messages import Message
from audit.puzzle.arrays import inversion_shares
from audit.puzzle.board import BLANK, Board, grid_text
from audit.puzzle.repair import repair
from audit.puzzle.working import rule_for
from audit.report.drawing import tile_label

_MOST_SIZES = 12
_MOST_CELLS_SOLVED = 100
_MOST_CELLS_ADDED = 36


@dataclass(frozen=True)
class WorkedExample:
    trial: Trial
    board: Board
    goal: Board
    blamed: bool  # on the game, and not perhaps on the goal

    @cached_property
    def shares(self) -> list[int]:
        """For each cell, the smaller tiles after it; nothing on a large board."""
        return inversion_shares(self.board.tiles) if self.board.size.cells <= _MOST_CELLS_ADDED else []

    @property
    def addition(self) -> str:
        shares = [share for share, tile in zip(self.shares, self.board.tiles, strict=False) if tile != BLANK]
        return f"{' + '.join(map(str, shares))} = {sum(shares)}" if shares else ""

    @property
    def rule(self) -> Message:
        return rule_for(self.goal)

    @property
    def is_picture(self) -> bool:
        claims = self.trial.goals.stated if self.trial.goals else ()
        return "picture" in (self.trial.detail.read_by, *(claim.detail.read_by for _, claim in claims))

    @property
    def swap(self) -> Message | None:
        """For a known goal, the exchange that would make it solvable."""
        if not (self.trial.goals and self.trial.goals.known):
            return None
        first, second = map(self.label, repair(self.board, self.goal))
        return Message(
            "worked-swap",
            "It would be solvable with tiles {first} and {second} exchanged.",
            first=first,
            second=second,
        )

    @cached_property
    def proof(self) -> Proof | None:
        small = self.board.size.cells <= _MOST_CELLS_SOLVED
        return prove(self.board, self.goal, quick=True) if small and self.blamed else None

    def label(self, tile: int) -> str:
        as_shown = self.trial.detail.as_shown
        return tile_label(tile, as_shown) or ("_" if as_shown else str(BLANK))

    def text(self, board: Board) -> str:
        return grid_text(map(self.label, row) for row in board.grid)


def worked_examples(audit: Audit) -> list[WorkedExample]:
    examples = []
    failing = [result for result in audit.sizes if result.counted_failures and not result.has_another_rule]
    for result in failing[:_MOST_SIZES]:
        judged = result.judged
        chosen = result.proven if result.shows_a_fault else ~(judged.solvable | judged.guessed)
        if not chosen.any():
            continue
        index = int((chosen.astype(int) * (1 + judged.counted)).argmax())
        trial = audit.trial(int(judged.positions[index]))
        examples.append(WorkedExample(trial, judged.board(index), judged.goal(index), result.shows_a_fault))
    return examples
