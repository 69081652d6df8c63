import random

import pytest

from audit.analysis.generator.impossible import impossible_tiles
from audit.puzzle.board import Size


def spoilt(number, spoil):
    chance = random.Random(1)
    return [tuple(spoil(chance.sample(range(16), 16), chance)) for _ in range(number)]


def any_tile_twice(tiles, chance):
    lost, twice = chance.sample(range(1, 16), 2)
    return [twice if tile == lost else tile for tile in tiles]


def replacing(lost, other):
    return lambda tiles, _: [other if tile == lost else tile for tile in tiles]


def finding_of(boards, sound, exact=False):
    return impossible_tiles(boards, sound, Size(4, 4), frozenset(range(16)), exact)


@pytest.mark.parametrize(("typos", "sound"), [(1, 0), (2, 0), (3, 17), (100, 1_000)])
def test_a_typists_share_of_impossible_sets_is_no_finding(typos, sound):
    assert finding_of(spoilt(typos, any_tile_twice), sound) is None


def test_one_typo_pasted_many_times_is_one_typo():
    assert finding_of(spoilt(1, any_tile_twice) * 30, 10) is None


def test_the_same_fault_in_a_small_share_is_no_typo():
    assert finding_of(spoilt(30, replacing(15, 1)), 1_000).id == "impossible-tiles"


@pytest.mark.parametrize(
    ("spoil", "pattern"),
    [
        (any_tile_twice, "Each has one tile twice."),
        (replacing(15, 1), "Each has 1 more than once. Each lacks 15."),
        (replacing(15, 0), "Each has more than one blank. Each lacks 15."),
        (replacing(0, 7), "Each has 7 more than once. None has a blank."),
        (replacing(1, 17), "Each has 17, which the goal does not. Each lacks 1."),
    ],
)
def test_the_finding_names_the_flag_and_what_the_boards_share(spoil, pattern):
    finding = finding_of(spoilt(40, spoil), 2)
    assert str(finding.message).endswith(f"run again with --exact to say so. {pattern}")
    assert (finding.evidence.values["n"], finding.evidence.values["boards"]) == (40, 42)


def test_with_exact_one_set_blames_the_game():
    finding = finding_of(spoilt(1, any_tile_twice), 99, exact=True)
    assert str(finding.message) == "The game deals impossible sets of tiles."
