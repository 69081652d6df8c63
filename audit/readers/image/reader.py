"""Read the boards in a batch of images."""

import os
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from audit.puzzle.board import Board, Size
from audit.readers.image.choice import Finding, choose, is_board_like
from audit.readers.image.decide import TileSets, decide
from audit.readers.image.evidence import consult_tesseract
from audit.readers.image.layout import find_layout
from audit.readers.image.load import BadImage, load_image
from audit.readers.image.search import QUICK, THOROUGH, Crop, View, find_grids
from audit.readers.image.tesseract import require_tesseract
from audit.readers.reading import Doubt, Sighting


class ImageReader:
    def __init__(self, size: Size | None = None, crop: Crop | None = None) -> None:
        self._size, self._crop = size, crop

    def read(
        self,
        shots: Sequence[Path],
        goals: Sequence[Path] = (),
        tile_sets: Mapping[Size, frozenset[int]] | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> tuple[list[Sighting], list[Sighting]]:
        """One sighting for each shot, and one for each goal image."""
        require_tesseract()
        sets = dict(tile_sets or {})
        of_goals = [self._read(path, sets, True) for path in goals]
        sets |= {s.result.size: frozenset(s.result.tiles) for s in of_goals if isinstance(s.result, Board)}
        of_shots = []
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            for sighting in pool.map(lambda path: self._read(path, sets, False), shots):
                of_shots.append(sighting)
                if progress:
                    progress(len(of_shots), len(shots))
        return of_shots, of_goals

    def locate(self, path: Path) -> Crop | None:
        """The box (left, top, width, height) of a numbered board."""
        for grid in find_grids(View.of(load_image(path), self._crop), QUICK):
            if (layout := find_layout(grid, self._size)) and is_board_like(layout):
                corners = layout.quads.reshape(-1, 2).clip(0).astype(int)
                (left, top), (right, bottom) = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
                return left, top, right - left, bottom - top
        return None

    def _read(self, path: Path, sets: TileSets, is_goal: bool) -> Sighting:
        try:
            view = View.of(load_image(path), self._crop)
        except BadImage as error:
            return Sighting(Doubt(str(error)))
        findings: list[Finding] = []
        for search in THOROUGH:
            for grid in find_grids(view, search):
                if (layout := find_layout(grid, self._size)) and is_board_like(layout):
                    consult_tesseract(cell.face for cell in layout.cells)
                    findings.append((layout, decide(layout, sets, is_goal)))
            if isinstance((sighting := choose(findings)).result, Board):
                break
        return sighting
