from itertools import permutations
from statistics import mean, pvariance

import pytest

from audit.analysis.positions import fair_moments
from audit.puzzle.board import Board, Size
from audit.puzzle.goals import named_goal


@pytest.mark.parametrize("rows", [[[1, 2], [3, 0]], [[1, 0, 2], [3, 4, 5]], [[0, 2], [3, 4], [5, 6]]])
def test_the_moments_are_those_of_a_count_of_every_board(rows):
    goal = Board.from_rows(rows)
    by_blank = [[] for _ in goal.tiles]
    for tiles in permutations(goal.tiles):
        steps = (goal.size.distance(cell, goal.tiles.index(tile)) for cell, tile in enumerate(tiles) if tile)
        by_blank[tiles.index(0)].append(sum(steps))
    means, variances = fair_moments(goal)
    assert means == pytest.approx([mean(distances) for distances in by_blank])
    assert variances == pytest.approx([pvariance(distances) for distances in by_blank])


def test_the_4x4_mean_is_the_known_37():
    means, _ = fair_moments(named_goal("standard", Size(4, 4)))
    assert means.mean() == pytest.approx(37)
