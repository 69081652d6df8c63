"""What the trials of one size show. Each size stands alone, since a wrong check often fails on one width."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from audit.analysis.bounds import upper_bound
from audit.analysis.generator.finding import Finding, FindingKind
from audit.analysis.judging import Judged, Pool
from audit.analysis.other_rule import rules_seen
from audit.analysis.suggestions import Suggestions, suggest
from audit.analysis.verdicts import Verdict
from audit.goals.winning import Goals
from audit.messages import Message, sentences
from audit.puzzle.arrays import Mask, chosen
from audit.puzzle.board import Size
from audit.readings.found import Observation, ObservationKind

if TYPE_CHECKING:
    from audit.analysis.generator.study import GeneratorStudy

_MOST_POOLS_STUDIED = 4
_ILLEGAL_MOVE = Message("finding-illegal-move", "The game accepts a move that is against the rule.")
_CHECK_MOVES = Message(
    "fix-illegal-move",
    "Let a tile move only if it shares an edge with the blank: compare rows and columns, not indices.",
)


@dataclass(frozen=True)
class SizeResult:
    judged: Judged
    counts: Mapping[Verdict, int]
    doubtful: int  # misreads of this size, and trials whose size is unknown
    blamed: Mask  # the judged boards that fail, and that no question covers
    unsure: Mask  # those that may not be deals as they were read
    impossible_sets: Sequence[tuple[int, ...]]  # that were typed
    exact: bool
    observations: Sequence[Observation]

    @property
    def size(self) -> Size:
        return self.judged.size

    @cached_property
    def goal_sets(self) -> list[tuple[Goals, int]]:
        """Each set of winning patterns with the number of boards that it judged, the most used first."""
        judged = self.judged
        boards = np.bincount(judged.ruled_by, minlength=len(judged.goal_sets)).tolist()
        return sorted(zip(judged.goal_sets, boards, strict=True), key=lambda pair: -pair[1])

    @property
    def goals(self) -> Goals:
        """The goals that judged the most boards."""
        return self.goal_sets[0][0]

    @property
    def goal_confirmed(self) -> bool:
        return all(goals.confirmed for goals, _ in self.goal_sets)

    @cached_property
    def none_could_fail(self) -> bool:
        return any(goals.cover_both_classes for goals, _ in self.goal_sets)

    @cached_property
    def counted_trials(self) -> int:
        return int(self.judged.counted.sum())

    @cached_property
    def counted_failures(self) -> int:
        return int((self.judged.counted & ~self.judged.solvable).sum())

    @property
    def unsolvable_rate(self) -> float | None:
        return self.counted_failures / self.counted_trials if self.counted_trials else None

    @property
    def upper_bound(self) -> float | None:
        return self._bound(0)

    @property
    def worst_case_bound(self) -> float | None:
        """The bound if every doubtful trial had been unsolvable."""
        return self._bound(self.doubtful)

    def _bound(self, more_failures: int) -> float | None:
        is_unknown = self.no_deal_seen or self.has_another_rule or self.judged.guessed.any()
        if not self.counted_trials or self.none_could_fail or is_unknown:
            return None
        return upper_bound(self.counted_failures + more_failures, self.counted_trials + more_failures)

    @property
    def no_deal_seen(self) -> bool:
        return any(pool.sample.no_deal_seen for pool in self.judged.pools)

    @cached_property
    def rests_on_assumed_goal(self) -> bool:
        return not self.judged.known.all()

    @cached_property
    def shows_a_fault(self) -> bool:
        return bool(self.blamed.any())

    @cached_property
    def proven(self) -> Mask:
        """The boards held against the game that can each be shown to fail a goal."""
        return self.blamed & ~self.judged.guessed

    @cached_property
    def failures_in_doubt(self) -> int:
        """Counted boards that fail, but that a question covers."""
        return int((self.judged.counted & ~self.judged.solvable & ~self.blamed).sum())

    @cached_property
    def all_fail(self) -> bool:
        """Whether the goal is assumed for some boards, and every one of them fails it."""
        assumed = self.judged.assume_standard
        return bool(assumed.any() and not self.judged.solvable[assumed].any())

    @cached_property
    def goals_that_all_fail(self) -> list[Goals]:
        """The known goals that several boards were judged by, and none reaches."""
        judged, sets = self.judged, len(self.judged.goal_sets)
        trials = np.bincount(judged.ruled_by[judged.counted], minlength=sets)
        passing = np.bincount(judged.ruled_by[judged.solvable], minlength=sets)
        failed = (judged.goal_sets[at] for at in np.flatnonzero((trials > 1) & (passing == 0)).tolist())
        return [goals for goals in failed if goals.known and not goals.confirmed]

    @cached_property
    def suggestions(self) -> Suggestions:
        return suggest(self.judged, self.goals_that_all_fail)

    @property
    def is_biased(self) -> bool:
        return self.generator is not None and self.generator.fairness == "biased"

    @property
    def has_another_rule(self) -> bool:
        return bool(rules_seen(self.observations))

    @property
    def takes_illegal_moves(self) -> bool:
        return any(seen.kind is ObservationKind.ILLEGAL_MOVE for seen in self.observations)

    @cached_property
    def impossible_tiles(self) -> Finding | None:
        if not self.impossible_sets:
            return None
        from audit.analysis.generator.impossible import impossible_tiles

        tiles = frozenset(self.goals.boards[0].tiles)
        return impossible_tiles(self.impossible_sets, len(self.judged.boards), self.size, tiles, self.exact)

    @cached_property
    def findings(self) -> list[Finding]:
        found = [self.impossible_tiles] if self.impossible_tiles else []
        moves = [seen.message for seen in self.observations if seen.kind is ObservationKind.ILLEGAL_MOVE]
        illegal = (
            [
                Finding(
                    "illegal-move",
                    FindingKind.BIAS,
                    _ILLEGAL_MOVE,
                    sentences(*moves),
                    _CHECK_MOVES,
                    needs_shuffle=False,
                )
            ]
            if moves
            else []
        )
        # Failures that may be slips have no cause in the game. That all fail is the finding either way.
        explains = self.shows_a_fault or self.all_fail
        studied = self.generator.findings if self.generator else ()
        return [
            *found,
            *(each for each in studied if explains or each.kind is not FindingKind.CAUSE),
            *illegal,
        ]

    @cached_property
    def generator(self) -> "GeneratorStudy | None":
        """The generator study of the largest pool of boards, or of another pool that shows a bias."""
        pools = sorted(self.judged.pools, key=lambda pool: -len(pool.indices))[:_MOST_POOLS_STUDIED]
        unfit = self.unsure | self.judged.guessed | self.has_another_rule
        studies = [self._study(pool) for pool in pools if not unfit[pool.indices].any()]
        return max(studies, key=lambda study: study.fairness == "biased", default=None)

    def _study(self, pool: Pool) -> "GeneratorStudy":
        from audit.analysis.generator.study import study_generator

        boards, solvable = chosen(self.judged.boards, pool.indices), self.judged.solvable[pool.indices]
        return study_generator(boards, pool.goals, solvable, pool.sample, pool.known)
