"""Read a batch of screenshots against the goal picture. Nothing here knows of parity."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from PIL import Image

from audit.puzzle.board import Size
from audit.readings.values import Crop, Doubt, Quad, Sighting
from audit.vision.picture.decide import blank_home, decide, goal_board
from audit.vision.picture.drifts import find_drifts
from audit.vision.picture.geometry import Grid, Layout
from audit.vision.picture.glance import looks_like_picture_puzzle
from audit.vision.picture.holes import find_holes
from audit.vision.picture.pairing import Pairing, pair
from audit.vision.picture.search import best_of, find_cut, find_pieces, shows_second_board
from audit.vision.picture.view import View
from audit.vision.shot import BadImage, Shot

__all__ = ["looks_like_picture_puzzle", "read_pictures"]

READ_BY = "picture"
SHOTS_SEARCHED = 6  # for the grid; if so many show none, this is not a picture puzzle of that goal
LAYOUTS_KEPT = 4  # for each size of image
NO_BOARD = "no board of the goal's pieces was found: if it is small, say where it is with --crop"
TWO_BOARDS = "the image shows two shuffled boards: say which with --crop"


@dataclass(frozen=True, slots=True)
class _Found:
    pairing: Pairing
    quads: tuple[Quad, ...]


def read_pictures(
    shots: Sequence[Shot], goal: Shot, size: Size | None = None, crop: Crop | None = None
) -> tuple[list[Sighting], Sighting] | None:
    """A sighting for each shot, and one for the goal; or None, if the shots don't rearrange this picture."""
    try:
        picture = View(Image.fromarray(goal.pixels()))
    except BadImage:
        return None
    cut = _cut(shots, picture, size, crop)
    if cut is None:
        return None
    grid = cut.layout.goal
    finder = _Finder(picture, grid, crop)
    found = [finder.find(path) for path in shots]
    pairings = [each.pairing for each in found if isinstance(each, _Found)] or [cut]
    # Part of a board can pass for a smaller one, so the grid stands only if some shot shows all of it.
    home = blank_home(pairings, find_holes(picture.pixels, grid)) if any(p.whole for p in pairings) else None
    sightings = [
        Sighting(decide(each.pairing, home), READ_BY, each.quads)
        if isinstance(each, _Found)
        else Sighting(each, READ_BY)
        for each in found
    ]
    result = _goal_doubt(cut) if home is None else goal_board(grid.size, home)
    return sightings, Sighting(result, READ_BY, picture.quads(grid))


def _goal_doubt(cut: Pairing) -> Doubt:
    doubt = decide(cut, None)
    assert isinstance(doubt, Doubt)
    return Doubt(f"no screenshot shows how the picture is cut up; in the best, {doubt.reason}", doubt.best)


def _cut(shots: Sequence[Shot], goal: View, size: Size | None, crop: Crop | None) -> Pairing | None:
    """How the goal is cut into pieces, from the first shot that shows it beyond doubt."""
    # The first few of a played game differ least from one another, so the sample is spread out.
    sample = shots[:: max(len(shots) // SHOTS_SEARCHED, 1)][:SHOTS_SEARCHED]
    views = (view for view in (_open(path, crop) for path in sample) if isinstance(view, View))
    cuts = (find_cut(view, goal, find_drifts(view.landmarks, goal.landmarks), size) for view in views)
    return best_of(filter(None, cuts))


def _open(path: Shot, crop: Crop | None) -> View | Doubt:
    try:
        return View(Image.fromarray(path.pixels()), crop)
    except BadImage as error:
        return Doubt(str(error))


@dataclass(slots=True)
class _Finder:
    """Finds the goal's pieces in one shot after another, looking first where they were before."""

    goal: View
    grid: Grid
    crop: Crop | None
    layouts: dict[tuple[int, ...], list[Layout]] = field(default_factory=dict)

    def find(self, path: Shot) -> _Found | Doubt:
        view = _open(path, self.crop)
        if isinstance(view, Doubt):
            return view
        layouts = self.layouts.setdefault(view.pixels.shape, [])
        pairing = best_of(pair(view, self.goal, layout) for layout in layouts)
        if pairing is None or not (pairing.whole and pairing.moves):
            scales = find_drifts(view.landmarks, self.goal.landmarks.within(self.grid))
            pairing = best_of(filter(None, [pairing, find_pieces(view, self.goal, scales, self.grid)]))
            if pairing is None:
                return Doubt(NO_BOARD)
            if shows_second_board(pairing.layout, scales):
                return Doubt(TWO_BOARDS, (("?",) * self.grid.cols,) * self.grid.rows)
            if pairing.whole and pairing.moves:
                layouts[:] = [pairing.layout, *layouts][:LAYOUTS_KEPT]
        return _Found(pairing, view.quads(pairing.layout.shot))
