"""Time the whole `run` on a five-minute phone recording of 300 deals, beside the time of decoding alone.

python -m tests.benchmarks.recording --file phone.mp4

The recording is H.264, as a phone's is. Making it takes minutes, so --file keeps it for the next time.
The exit status is 1 if a deal is missed, or the run takes over twice the time of decoding or over 600 MB.
"""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
import time
from multiprocessing import get_context
from pathlib import Path

import cv2
import numpy as np

from tests.recordings.filming import dealt, encode
from tests.rendering.looks import Look
from tests.rendering.screens import draw_screen

PHONE = Look(pitch=(240, 240), digit=90, margins=(60, 640, 60, 800))  # 1080x2400
RATE = 60
STEPS = 10  # different frames in each deal's second; the first two fade it in
DECODE = """
import sys, av
with av.open(sys.argv[1]) as video:
    video.streams.video[0].thread_type = "AUTO"
    for _ in video.decode(video=0): pass
"""


def frames(boards):
    before = None
    for second, board in enumerate(boards):
        after = np.asarray(draw_screen(PHONE, board.grid).image)
        before = after if before is None else before
        for step in range(STEPS):
            share = min((step + 1) / 3, 1)
            frame = cv2.addWeighted(before, 1 - share, after, share, 0)
            cv2.putText(frame, f"{second}.{step} s", (80, 200), cv2.FONT_HERSHEY_SIMPLEX, 2, (60, 60, 60), 4)
            yield frame, 1 / STEPS
        before = after


def make(path, boards):
    encode(path, frames(boards), RATE, preset="superfast")


def timed(*command):
    """Seconds on the clock, seconds of CPU, and peak megabytes."""
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, _, usage = os.wait4(process.pid, 0)
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("-n", type=int, default=300, help="deals, one a second")
    parser.add_argument("--file", type=Path)
    options = parser.parse_args()
    boards = dealt(options.n)
    with tempfile.TemporaryDirectory() as scratch:
        if not (path := options.file or Path(scratch, "phone.mp4")).exists():
            with get_context("spawn").Pool(1) as pool:  # a child's peak memory starts from its parent's
                pool.apply(make, (path, boards))
        decoding, decoding_cpu, _ = timed(sys.executable, "-c", DECODE, path)
        seconds, cpu, megabytes = timed(sys.executable, "-m", "audit", "run", path, "--out", scratch)
        with Path(scratch, "trials.csv").open(encoding="utf-8-sig", newline="") as file:
            judged = [row["board"] for row in csv.DictReader(file) if row["verdict"].endswith("solvable")]
    right = len(set(judged) & set(map(str, boards)))
    print(f"{options.n} s of recording: {right} of {options.n} deals right, {len(judged) - right} wrong")
    print(f"run: {seconds:.0f} s ({cpu:.0f} s of CPU), {megabytes:.0f} MB")
    print(f"decoding alone: {decoding:.0f} s ({decoding_cpu:.0f} s of CPU)")
    return 0 if seconds <= 2 * decoding and megabytes < 600 and right == len(judged) == options.n else 1


if __name__ == "__main__":
    sys.exit(main())
