"""CPU seconds that the server spends on one more entry in a large folder, reports and redrawing included.

python -m tests.benchmarks.one_more_entry [--entries 3000] [--screenshots]
"""

import argparse
import statistics
import tempfile
import time
from pathlib import Path

from audit.pipeline import Request
from audit.web.folder import ServedFolder
from tests.deals import deals
from tests.visiting import client_of

SHOTS = Path(__file__).parents[2] / "data/shots"
TIMES = 7


def screenshots(count):
    """The practice game's 3x3 boards, each file with other bytes."""
    encoded = [(SHOTS / f"{number:02}.png").read_bytes() for number in range(1, 11)]
    return [encoded[number % 10] + b"%d" % number for number in range(count)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=3000)
    parser.add_argument("--screenshots", action="store_true", help="fill the folder with images, not a log")
    args = parser.parse_args()
    boards = deals(args.entries + TIMES + 1)
    shots = screenshots(args.entries * args.screenshots + TIMES + 1)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for number, data in enumerate(shots[TIMES + 1 :]):
            (folder / f"old-{number}.png").write_bytes(data)
        typed = [] if args.screenshots else boards[TIMES + 1 :]
        rows = (f"{at},{board},,,2026-01-01 10:00:00,,k{at}\n" for at, board in enumerate(typed, start=1))
        header = "trial,board,goal,confirmed,time,note,entry_key\n,,standard,,,,\n"
        (folder / "log.csv").write_text(header + "".join(rows), encoding="utf-8")
        client = client_of(ServedFolder(folder, Request()))

        def seconds(address, data):
            start = time.process_time()
            answer = client.post(address, data=data)
            assert (answer.status_code, client.get("/state").status_code) == (200, 200), answer.text
            return time.process_time() - start

        typing = [seconds("/do/add-board", {"board": board}) for board in boards[: TIMES + 1]]
        print(f"a typed board: {statistics.median(typing[1:]):.2f} CPU s, the median of {TIMES}")
        pasting = [seconds("/upload?name=image.png", data) for data in shots[: TIMES + 1]]
        print(f"a screenshot: {statistics.median(pasting[1:]):.2f} CPU s, its reading included")


if __name__ == "__main__":
    main()
