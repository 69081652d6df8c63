"""Which of one size's boards are deals: not the goal, not a copy, and not a later position of a game."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from audit.analysis.positions import first_equal
from audit.puzzle.arrays import Boards, Counts, Mask, chosen, equal_mask
from audit.puzzle.board import Board


@dataclass(frozen=True, eq=False)
class Sample:
    """Which boards count as deals. Each array has an entry for each board; none is both copy and played."""

    solved: Mask  # it equals a goal
    copy: Mask  # the same file twice, a retry, a restored game or a copied stretch
    played: Mask  # a later position of the same game as the board before
    same_file: Mask  # the copies that are certain, since their file's bytes equal an earlier file's
    first_seen: Counts  # the board that a copy repeats, or that a played game began with; else itself
    no_deal_seen: bool  # most boards are solved or a move or two from it, far beyond chance

    @cached_property
    def counted(self) -> Mask:
        return ~(self.solved | self.copy | self.played)


def find_sample(boards: Boards, goals: Sequence[Board], same_content: Mask, runs: Counts) -> Sample:
    """Classify the sound boards of one size and goal, given in input order.

    `same_content` marks the boards of a file whose bytes equal an earlier file's, and `runs` numbers the
    file or folder that each board came from.
    """
    solved = np.any([equal_mask(boards, goal) for goal in goals], axis=0)
    each = np.arange(len(boards))
    copy, played = np.zeros_like(solved), np.zeros_like(solved)
    if len(boards) < 2:
        return Sample(solved, copy, played, copy, each, no_deal_seen=False)
    # Judging one board should not wait for these to load.
    from audit.analysis.sample.copies import find_copies
    from audit.analysis.sample.idle import mostly_at_goal
    from audit.analysis.sample.played import game_starts

    equal = first_equal(boards)
    same_file = same_content & (equal != each)
    rest = np.flatnonzero(~same_file)
    first_seen = each.copy()
    first_seen[rest] = rest[game_starts(chosen(boards, rest), goals, equal[rest])]
    played = first_seen != each
    starts = np.flatnonzero(~(same_file | played))
    copy[starts] = find_copies(
        chosen(boards, starts), goals[0].size, equal[starts], runs[starts], solved[starts]
    )
    copy |= same_file

    first_seen[copy] = equal[copy]
    # A game that began with a copy began with the original.
    first_seen[played] = first_seen[first_seen[played]]
    return Sample(solved, copy, played, same_file, first_seen, mostly_at_goal(boards, goals))
