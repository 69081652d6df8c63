"""The solver's lengths and times: `python -m tests.benchmarks.solver`. Korf's boards need ../shared."""

import csv
import random
import sys
import time
from pathlib import Path
from statistics import mean

from audit.puzzle.board import Board, Size
from audit.puzzle.parity import reaches
from audit.puzzle.repair import dead_end
from audit.puzzle.solver import solve

KORF = Path(__file__).parents[3] / "shared" / "typed" / "public" / "korf100" / "expected.csv"
MOST_TIMES_OPTIMAL = 2
SIZES = ("3x3", "3x4", "4x4", "2x10", "5x5", "3x10", "7x7", "10x10", "16x16")
BOARDS_OF_A_SIZE = 20


def published(table):
    """Each solvable board in a table of public boards, with its goal and its optimal length if known."""
    with table.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            if row["verdict"] == "solvable":
                size = Size(int(row["rows"]), int(row["cols"]))
                start, goal = (Board(size, tuple(map(int, row[key].split()))) for key in ("board", "goal"))
                yield start, goal, int(row["optimal"]) if row.get("optimal") else None


def random_pair(size, chance):
    start, goal = (Board(size, tuple(chance.sample(range(size.cells), size.cells))) for _ in range(2))
    return start, goal if reaches(start, goal) else dead_end(goal)


def measure(name, pairs):
    """Print a row of the table, and give the lengths."""
    solutions, seconds = [], []
    for start, goal in pairs:
        began = time.process_time()
        solutions.append(solve(start, goal))
        seconds.append(time.process_time() - began)
    lengths = [len(solution.moves) for solution in solutions]
    proved = sum(solution.shortest for solution in solutions)
    print(f"| {name} | {mean(lengths):,.0f} | {proved} of {len(pairs)} | {max(seconds):.2f} s |", flush=True)
    return lengths


def main():
    print("| boards | mean moves | proved shortest | longest CPU time |\n|---|--:|--:|--:|")
    chance = random.Random(1)
    for size in SIZES:
        measure(size, [random_pair(Size.parse(size), chance) for _ in range(BOARDS_OF_A_SIZE)])
    if not KORF.exists():
        print("\nKorf's boards are not here.")
        return 0
    korf = list(published(KORF))
    lengths = measure("Korf's 100", [(start, goal) for start, goal, _ in korf])
    ratios = [length / optimal for length, (_, _, optimal) in zip(lengths, korf, strict=True)]
    print(
        f"\nKorf's 100: {mean(ratios):.3f} times optimal on average, from {min(ratios):.2f} to "
        f"{max(ratios):.2f}; {ratios.count(1)} are optimal."
    )
    return 0 if mean(ratios) <= MOST_TIMES_OPTIMAL else 1


if __name__ == "__main__":
    sys.exit(main())
