"""Time the whole `run` on a million 4x4 boards in each form, beside a loop over `slidingpuzzle.is_solvable`.

pip install --no-deps slidingpuzzle   # it pins an old NumPy, and runs on a new one
python -m tests.benchmarks.million [FORM ...]

Each file has one bad record in its middle. The exit status is 1 if a form misses its target.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from multiprocessing import get_context
from pathlib import Path

RUNS = 3  # of each form; the median counts, since a virtual machine is slow to hand out unused memory
MOST_MEGABYTES = 500  # but for trials.csv, which is five times as large
# Each form's header, its record, and how many times as fast as the loop it must be.
FORMS = {
    "lines": ("", "{flat}\n", 6),
    "csv": ("trial,board,note\n", "{n},{slashed},\n", 3),
    "tile-columns": (",".join(["trial", *(f"t{n}" for n in range(1, 17))]) + "\n", "{n},{commas}\n", 3),
    "jsonl": ("", '{{"id": {n}, "board": {listed}}}\n', 3),
    "log": ("", "2030-03-01T10:{minute:02}:{second:02}Z INFO new game {n} board={listed}\n", 3),
    "grids": ("", "{grid}\n\n", 3),
    "trials.csv": (None, None, 2),  # the report of "lines", read back
}
# The boards are parsed before the clock starts, so the rival is timed on its verdicts alone.
RIVAL = """
import sys, time, numpy as np, slidingpuzzle
boards = np.load(sys.argv[1]).reshape(-1, 4, 4)
started, cpu = time.perf_counter(), time.process_time()
solvable = sum(slidingpuzzle.is_solvable(board) for board in boards)
print(solvable, time.perf_counter() - started, time.process_time() - cpu)
"""


def make(folder, count, forms):
    import numpy as np

    boards = np.random.default_rng(0).permuted(np.tile(np.arange(16), (count, 1)), axis=1)
    np.save(folder / "boards.npy", boards)
    boards = np.insert(boards, count // 2, [*range(15), 1], axis=0)
    spellings = {
        "flat": " ".join(["%d"] * 16),
        "commas": ",".join(["%d"] * 16),
        "listed": "[" + ", ".join(["%d"] * 16) + "]",
        "slashed": "/".join(["%d %d %d %d"] * 4),
        "grid": "\n".join(["%2d %2d %2d %2d"] * 4),
    }
    for form in forms:
        header, record, _ = FORMS[form]
        name = next(name for name in spellings if f"{{{name}}}" in record)
        with (folder / form).open("w", encoding="utf-8") as file:
            file.write(header)
            for n, tiles in enumerate(boards.tolist(), start=1):
                board = {name: spellings[name] % tuple(tiles)}
                file.write(record.format(n=n, minute=n // 60 % 60, second=n % 60, **board))


def ours(path, out):
    """Seconds by the clock and of CPU, peak megabytes, and the counts of verdicts."""
    started = time.perf_counter()
    command = [sys.executable, "-m", "audit", "run", path, "--goal", "standard", "--out", out]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, _, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    counts = json.loads((out / "summary.json").read_text(encoding="utf-8"))["counts"]
    return (seconds, usage.ru_utime + usage.ru_stime), usage.ru_maxrss / 1000, counts


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("forms", nargs="*", default=list(FORMS), help=", ".join(FORMS))
    parser.add_argument("-n", type=int, default=1_000_000)
    parser.add_argument("--cpu", action="store_true", help="compare CPU seconds, on a busy machine")
    options = parser.parse_args()
    forms = [form for form in FORMS if form in options.forms or form == "lines"]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        with get_context("spawn").Pool(1) as pool:  # a child's peak memory starts from its parent's
            pool.apply(make, (folder, options.n, [form for form in forms if FORMS[form][1]]))
        solvable, *times = subprocess.check_output(
            [sys.executable, "-c", RIVAL, folder / "boards.npy"]
        ).split()
        theirs, passed = float(times[options.cpu]), True
        print(f"slidingpuzzle.is_solvable: {theirs:.1f} s, {int(solvable):,} solvable of {options.n:,}")
        for form in forms:
            path = folder / form if FORMS[form][1] else folder / "lines-report/trials.csv"
            out = folder / ("lines-report" if form == "lines" else "report")
            runs = sorted((ours(path, out) for _ in range(RUNS)), key=lambda run: run[0][options.cpu])
            (times, _, counts), megabytes = runs[RUNS // 2], max(run[1] for run in runs)
            ratio, html = theirs / times[options.cpu], (out / "report.html").stat().st_size / 1e6
            found = counts["solvable"], counts["solvable"] + counts["unsolvable"], counts["misread"]
            agrees = found == (int(solvable), options.n, 1)
            passed &= (
                agrees
                and ratio >= FORMS[form][2]
                and (megabytes < MOST_MEGABYTES or not FORMS[form][1])
                and html < 5
            )
            print(
                f"{form:>12}: {times[options.cpu]:5.1f} s, {ratio:4.1f} times as fast "
                f"(target {FORMS[form][2]}), "
                f"{megabytes:4.0f} MB, report.html {html:.2f} MB, verdicts {'agree' if agrees else 'DIFFER'}"
            )
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
