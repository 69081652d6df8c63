"""Check that reading a hostile text takes time in proportion to its length, and fuzz the typed reader.

python -m tests.benchmarks.growth [--fuzz SECONDS]

The exit status is 1 if some text takes much more than four times as long at four times the length, or if a
random text raises an error or takes far longer than its length explains.
"""

import argparse
import random
import sys
import time

from tests.reading import readings

PIECES = [
    *"-=0123456789 ,;/|\t\n\"'[]{}()<>:#.x?_&\\空²①",
    "1 ",
    "12 ",
    "1,",
    "->",
    "a ",
    "&nbsp;",
    "<td>",
    "3x3",
]
PIECES += [
    "goal",
    "board",
    "trial",
    "rows",
    "null",
    " or ",
    "3 1 2 4 0 6 7 8 5 ",
    "312406785",
    "1 2 3\n",
    "9" * 30,
]
FRAMES = ["{}", "goal: {}", "trial,board\n1,{}", "{}3 1 2/4 0 6/7 8 5", '{{"board": "{}"}}']
LENGTH = 12_500
MOST_GROWTH = 7


def seconds(text):
    started = time.process_time()
    readings(text)
    return time.process_time() - started


def growth():
    seconds("warm up")
    texts = {repr(piece): lambda n, piece=piece: piece * (n // len(piece)) for piece in PIECES}
    texts["counting"] = lambda n: " ".join(map(str, range(n // 5)))
    texts["counting downwards"] = lambda n: "\n".join(map(str, range(n // 5)))
    times = {
        (name, frame): [seconds(frame.format(text(n))) for n in (LENGTH, 4 * LENGTH)]
        for name, text in texts.items()
        for frame in FRAMES
    }
    steep = {key: pair for key, pair in times.items() if pair[1] > max(0.2, MOST_GROWTH * pair[0])}
    for key, (short, long) in steep.items():
        print(f"{key}: {short:.2f} s, and {long:.2f} s at four times the length")
    slowest = max(long for _, long in times.values())
    print(f"{len(times)} texts of {4 * LENGTH:,} characters; the slowest took {slowest:.2f} s")
    return not steep


def fuzz(duration):
    chance, end, count = random.Random(), time.monotonic() + duration, 0
    while time.monotonic() < end:
        pieces = chance.sample(PIECES, chance.randint(2, 12))
        text = chance.choice(FRAMES).format(
            "".join(chance.choices(pieces, k=chance.choice([5, 20, 60, 300])))
        )
        try:
            times = chance.choice([1] * 300 + [400])  # enough lines for bulk reading
            assert seconds(text * times) < 2 + len(text) * times / 5000
        except Exception:
            print(repr(text))
            raise
        count += 1
    print(f"{count:,} random texts: no error, and no hang")
    return True


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--fuzz", type=float, metavar="SECONDS")
    options = parser.parse_args()
    return 0 if (fuzz(options.fuzz) if options.fuzz else growth()) else 1


if __name__ == "__main__":
    sys.exit(main())
