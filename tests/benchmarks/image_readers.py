"""Score each reader by itself on the same tiles, to show what having two is worth.

    python -m tests.benchmarks.image_readers ../shared/screenshots

It takes the first screenshot of each app and every image from an author's page, where the board is found.
"""

import sys
from collections import Counter
from pathlib import Path

from audit.inputs.images import load_image
from audit.vision.cells.search import QUICK, THOROUGH, View, find_grids
from audit.vision.tiles.candidates import find_layout
from audit.vision.tiles.evidence import consult_tesseract_once, likeliest
from tests.benchmarks.image_accuracy import real_boards


def main() -> None:
    tiles = []
    for path, board in real_boards(Path(sys.argv[1])):
        if path.parent.name == "wild" or path.stem == "01":
            view = View.of(load_image(path), None)
            layouts = (
                find_layout(grid, board.size)
                for search in (QUICK, *THOROUGH)
                for grid in find_grids(view, search)
            )
            if layout := next((each for each in layouts if each and each.completeness > 0.8), None):
                tiles += [(face, tile) for face, tile in zip(layout.faces, board.tiles, strict=True) if tile]
    consult_tesseract_once(face for face, _ in tiles)
    counts = {name: Counter[str]() for name in ("Tesseract", "recognizer", "both, where they agree")}
    for face, tile in tiles:
        first, second = face.tesseract.get("plain"), likeliest(face)
        for count, number in zip(
            counts.values(), (first, second, first if first == second else None), strict=True
        ):
            count["no answer" if number is None else "right" if number == tile else "wrong"] += 1
    for name, count in counts.items():
        print(f"{name:24}" + "".join(f"{count[each]:6} {each}" for each in ("right", "wrong", "no answer")))


if __name__ == "__main__":
    main()
