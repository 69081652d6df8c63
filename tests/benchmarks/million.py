"""Time the whole `run` on a million 4x4 boards, beside a loop over `slidingpuzzle.is_solvable`.

pip install --no-deps slidingpuzzle   # it pins an old NumPy, and runs on a new one
python -m tests.benchmarks.million
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MAKE = """
import sys, numpy as np
boards = np.tile(np.arange(16), (int(sys.argv[2]), 1))
np.savetxt(sys.argv[1], np.random.default_rng(0).permuted(boards, axis=1), fmt="%d")
"""
# The boards are parsed before the clock starts, so the rival is timed on its verdicts alone.
RIVAL = """
import sys, time, numpy as np, slidingpuzzle
boards = np.loadtxt(sys.argv[1], dtype=int).reshape(-1, 4, 4)
started = time.perf_counter()
print(sum(slidingpuzzle.is_solvable(board) for board in boards), time.perf_counter() - started)
"""


def ours(boards, out):
    """Seconds, peak megabytes, and how many were solvable."""
    started = time.perf_counter()
    command = [sys.executable, "-m", "audit", "run", boards, "--goal", "standard", "--out", out]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, _, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    summary = json.loads((out / "summary.json").read_text(encoding="utf-8"))
    return seconds, usage.ru_maxrss / 1000, summary["counts"]["solvable"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-n", type=int, default=1_000_000)
    most = parser.parse_args().n
    with tempfile.TemporaryDirectory() as scratch:
        boards = Path(scratch, "boards.txt")
        for count in (most // 10, most // 2, most):
            out = Path(scratch, str(count))
            subprocess.run([sys.executable, "-c", MAKE, boards, str(count)], check=True)
            seconds, megabytes, solvable = ours(boards, out)
            html = (out / "report.html").stat().st_size / 1e6
            print(
                f"run, {count:>9,} boards: {seconds:5.1f} s, {megabytes:4.0f} MB, report.html {html:.2f} MB"
            )
        theirs, their_seconds = subprocess.check_output([sys.executable, "-c", RIVAL, boards]).split()
    ratio = float(their_seconds) / seconds
    print(f"slidingpuzzle.is_solvable: {float(their_seconds):.1f} s, so run is {ratio:.1f} times as fast")
    print(f"solvable: {solvable:,} by run, {int(theirs):,} by slidingpuzzle")
    return 0 if ratio >= 2 and megabytes < 1000 and html < 5 and solvable == int(theirs) else 1


if __name__ == "__main__":
    sys.exit(main())
