"""Search one shot for the pieces of a goal. Grids are proposed from the cheapest evidence first."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np

from audit.puzzle.board import Size
from audit.vision.cells.extent import best_window, moved_part, whole_board
from audit.vision.cells.grid import Grid
from audit.vision.cells.keypoints import find_patches
from audit.vision.cells.moved import layouts_for_goal, layouts_from_changes, layouts_from_patches
from audit.vision.cells.scene import Layout, Scene
from audit.vision.picture_limits import FINDING, MATCHING
from audit.vision.tiles.pairing import Pairing, pair

PLACES_KEPT = 4  # where a board was, for each shape of image


def find_cut(shot: Scene, goal: Scene, size: Size | None, thorough: bool) -> Pairing | None:
    """How the goal was cut up to make this shot."""

    def from_changes() -> Iterator[Layout | None]:
        for layout in layouts_from_changes(shot, goal):
            yield moved_part(shot, goal, layout)

    def from_keypoints() -> Iterator[Layout | None]:
        for patches in find_patches(shot.keypoints, goal.keypoints):
            for layout in layouts_from_patches(shot, patches):
                yield moved_part(shot, goal, layout)

    def from_edges() -> Iterator[Layout]:
        in_goal = goal.edge_grids(size)[: FINDING.edge_grids]
        for grid in shot.edge_grids(size)[: FINDING.edge_grids]:
            for layout in layouts_for_shot(grid, goal, in_goal):
                if pairing := pair(shot, goal, layout, fixed_goal=False):
                    yield pairing.layout

    best = None
    for parts in (from_changes, from_keypoints, from_edges)[: 3 if thorough else 1]:
        cuts = (_cut_around(shot, goal, part, size) for part in parts() if part)
        best = best_of(filter(None, chain([best], cuts)), MATCHING.well_shuffled)
        if best and best.whole and len(best.twins) < len(best.pieces) / 3:
            break
    return best


def layouts_for_shot(grid: Grid, goal: Scene, in_goal: Iterable[Grid]) -> list[Layout]:
    """A shot's grid beside each of the goal's of that size, and beside the whole picture cut evenly."""
    whole = Grid.from_box(0, 0, goal.extent[0], goal.extent[1], grid.size)
    return [Layout(grid, other) for other in (*in_goal, whole) if other.size == grid.size]


def _cut_around(shot: Scene, goal: Scene, part: Layout, size: Size | None) -> Pairing | None:
    """The board that this part belongs to, unless it may be only a part of that too."""

    def cut(layout: Layout, outlined: bool) -> Pairing | None:
        if min(layout.shot.rows, layout.shot.cols) < 2 or size not in (None, layout.shot.size):
            return None
        pairing = pair(shot, goal, layout, fixed_goal=False)
        if pairing is None or not pairing.shuffled or pairing.too_fine:
            return None
        if pairing.doubts > FINDING.most_unsure * len(pairing.pieces):
            return None
        moved = np.mean(np.array(pairing.pieces) != np.arange(len(pairing.pieces)))
        return pairing if outlined or (pairing.well_shuffled and moved >= FINDING.deeply_shuffled) else None

    layout, outlined = whole_board(shot, goal, part, size)
    found = cut(layout, outlined)
    if (found and found.whole) or len(layout.shot.places) == len(part.shot.places):
        return found
    # The game may use only a corner of a picture, or lie flush with some panel of the page.
    return best_of(filter(None, [cut(part, False), found]))


def find_pieces(shot: Scene, goal: Scene, grid: Grid, known: Sequence[Pairing] = ()) -> list[Pairing]:
    """Every board of the pieces of a goal whose grid is known, the likeliest first. One may be a preview."""
    keypoints, pieces = shot.keypoints, goal.keypoints.only(grid.holds(goal.keypoints.points))
    found = list(known)
    for each in known:
        keypoints = keypoints.only(~each.layout.shot.holds(keypoints.points))
    while len(found) < 2 + any(not pairing.shuffled for pairing in found[:2]):
        layouts = (
            each for patches in find_patches(keypoints, pieces) for each in layouts_for_goal(grid, patches)
        )
        pairing = best_of(filter(None, (pair(shot, goal, best_window(shot, goal, each)) for each in layouts)))
        if pairing is None or any(pairing.layout.shot.overlaps(other.layout.shot) for other in found):
            break
        found.append(pairing)
        keypoints = keypoints.only(~pairing.layout.shot.holds(keypoints.points))
    if not any(pairing.whole and pairing.shuffled for pairing in found):
        edges = (each for each in shot.edge_grids(grid.size) if each.size == grid.size)
        found += filter(
            None, [best_of(filter(None, (pair(shot, goal, Layout(each, grid)) for each in edges)))]
        )
    return sorted(found, key=merit, reverse=True)


def shows_two_boards(found: Sequence[Pairing]) -> bool:
    first = found[0].layout.shot
    others = (
        each.layout.shot
        for each in found[1:]
        if each.whole and each.pieces != found[0].pieces and each.shuffled
    )
    return any(
        other.area > FINDING.second_board * first.area and not other.overlaps(first) for other in others
    )


def best_of(pairings: Iterable[Pairing], moves: int = 1) -> Pairing | None:
    """The first pairing that shows every piece, moved in enough ways, or else the nearest to that."""
    best = None
    for pairing in pairings:
        if pairing.whole and len(pairing.moves) >= moves and len(pairing.twins) < len(pairing.pieces) / 3:
            return pairing
        # The earlier was the likelier, and so wins a close call.
        if best is None or merit(pairing) > merit(best, 1.15):
            best = pairing
    return best


def merit(pairing: Pairing, bonus: float = 1) -> tuple[bool, bool, float]:
    """Rank a pairing: a shuffled board beats one in order, which may be a preview; then area decides."""
    unsure = pairing.doubts / len(pairing.pieces)
    return bool(pairing.shuffled), pairing.whole, bonus * (1 - unsure) ** 2 * pairing.layout.shot.area
