"""False alarms on fair generators, and detection of unfair ones: `python -m tests.benchmarks.fairness`."""

import argparse
import sys
from functools import partial

import numpy as np

from audit.analysis.generator.study import study_generator
from audit.analysis.sample import find_sample
from audit.messages import percent
from audit.puzzle import generators
from audit.puzzle.arrays import blank_cells, reach_mask
from audit.puzzle.board import Size
from audit.puzzle.goals import named_goal

MOST_FALSE_ALARMS = 0.01
LEAST_DETECTED = 0.9
FAIR_CASES = [
    ("2x2", 10),
    ("2x2", 1_000),
    ("2x3", 10),
    ("2x3", 1_000),
    ("3x3", 10),
    ("3x3", 100),
    ("3x3", 10_000),
    ("4x4", 10),
    ("4x4", 20),
    ("4x4", 100),
    ("4x4", 1_000),
    ("3x5", 30),
    ("10x10", 10),
    ("10x10", 200),
]
# The fault, how it deals, the deals allowed, and the words that name it.
UNFAIR_CASES = [
    ("30-move walk", partial(generators.walk, moves=30), 10, "short walk"),
    ("fixed 1,000-move walk", partial(generators.walk, moves=1_000), 20, "fixed number of moves"),
    ("random comparator", generators.comparator, 300, "random comparator"),
    ("Sattolo", generators.sattolo, 150, "Sattolo"),
    ("naive swap", generators.naive, 1_000, "each cell with any cell"),
]


def sample_of(boards, *goals):
    """The sample in an array of boards, as if they were one typed file."""
    return find_sample(boards, goals, np.zeros(len(boards), bool), np.zeros(len(boards), int))


def study_of(boards, *goals, goal_known=True):
    """The study of an array of boards, as an audit would ask for it."""
    solvable = np.any([reach_mask(boards, goal) for goal in goals], axis=0)
    return study_generator(boards, goals, solvable, sample_of(boards, *goals), goal_known)


def blank_at_home(goal, number, chance):
    boards = generators.unchecked(goal, number, chance)
    boards[np.arange(number), blank_cells(boards)] = boards[:, goal.blank]
    boards[:, goal.blank] = 0
    return generators.exchange_two_tiles(boards, ~reach_mask(boards, goal))


FAIR_METHODS = [generators.shuffle, generators.unchecked, blank_at_home, generators.inversions_only]


def false_alarms(size, deals, audits):
    """How many of these fair audits are called biased. The fair methods take turns."""
    goal = named_goal("standard", Size.parse(size))
    chance = np.random.default_rng([goal.size.rows, goal.size.cols, deals])
    methods = (FAIR_METHODS[audit % len(FAIR_METHODS)] for audit in range(audits))
    return sum(study_of(method(goal, deals, chance), goal).fairness == "biased" for method in methods)


def detections(method, deals, words, audits):
    """How many of these 4x4 audits are called biased, and how many name the cause."""
    goal = named_goal("standard", Size(4, 4))
    boards = method(goal, deals * audits, np.random.default_rng(deals))
    studies = [study_of(part, goal) for part in np.split(boards, audits)]
    named = sum(any(words in str(finding.message) for finding in study.findings) for study in studies)
    return sum(study.fairness == "biased" for study in studies), named


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fair", type=int, default=2_000, help="fair audits in each row")
    parser.add_argument("--unfair", type=int, default=500, help="unfair audits in each row")
    parser.add_argument(
        "--million", type=int, default=0, help="fair audits of a million boards, on two sizes"
    )
    options = parser.parse_args()

    passed = True
    print("| size | deals | fair audits | false alarms |\n|---|--:|--:|--:|")
    for size, deals in FAIR_CASES:
        alarms = false_alarms(size, deals, options.fair)
        passed &= alarms <= MOST_FALSE_ALARMS * options.fair
        print(f"| {size} | {deals:,} | {options.fair:,} | {alarms} ({percent(alarms / options.fair)}) |")
    for size in ("3x3", "4x4") if options.million else ():
        print(f"| {size} | 1,000,000 | {options.million} | {false_alarms(size, 10**6, options.million)} |")

    print("\n| fault, on 4x4 | deals | detected | cause named |\n|---|--:|--:|--:|")
    for name, method, deals, words in UNFAIR_CASES:
        detected, named = (n / options.unfair for n in detections(method, deals, words, options.unfair))
        passed &= detected >= LEAST_DETECTED
        print(f"| {name} | {deals:,} | {percent(detected)} | {percent(named)} |")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
