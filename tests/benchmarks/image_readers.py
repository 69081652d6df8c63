"""Score the recognizer alone, and with Tesseract's agreement, on the same tiles.

    python -m tests.benchmarks.image_readers FOLDER

It takes the first screenshot of each app and every image from an author's page, where the board is found.
"""

import sys
from collections import Counter
from pathlib import Path

from audit.inputs.images import shot_of
from audit.vision.board_search import by_labels
from audit.vision.cells.region import Region
from audit.vision.cells.search import COLOURED, QUICK, SPACED
from audit.vision.tiles.candidates import find_candidate
from audit.vision.tiles.evidence import consult_tesseract
from tests.benchmarks.image_accuracy import real_boards


def main() -> None:
    tiles = []
    for path, board in real_boards(Path(sys.argv[1])):
        if path.parent.name == "wild" or path.stem == "01":
            region = Region.of(shot_of(path).pixels(), None)
            found = (
                find_candidate(cutout, board.size)
                for search in (QUICK, SPACED, COLOURED)
                for cutout in by_labels(region, search)
            )
            if best := next((each for each in found if each and each.completeness > 0.8), None):
                tiles += [(cell, tile) for cell, tile in zip(best.evidence, board.tiles, strict=True) if tile]
    consult_tesseract([cell for cell, _ in tiles])
    counts = {name: Counter[str]() for name in ("recognizer", "both, where they agree")}
    for cell, tile in tiles:
        agreed = cell.likeliest if cell.likeliest and cell.both_read(cell.likeliest) else None
        for count, number in zip(counts.values(), (cell.likeliest, agreed), strict=True):
            count["no answer" if number is None else "right" if number == tile else "wrong"] += 1
    for name, count in counts.items():
        print(f"{name:24}" + "".join(f"{count[each]:6} {each}" for each in ("right", "wrong", "no answer")))


if __name__ == "__main__":
    main()
