"""Say why a picture puzzle matches no goal. This only ever words a reason."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from audit.messages import Message
from audit.vision.cells.edges import grids_from_edges
from audit.vision.cells.scene import Scene
from audit.vision.pixels import Array
from audit.vision.tiles.likeness import SAME_COLOUR

MOST_FLAT = 0.45  # share of a picture's tile that has one colour; a numbered tile has more
VARIED = 10.0  # grey levels from the median tile's colour to the usual one; numbered tiles share theirs
SAME_COLOURS = 0.7  # the share of their colours that two shuffles of one picture have in common, at least

OTHER_PICTURE = Message(
    "picture-not-the-goal",
    "this looks like a picture puzzle, but no shuffled pieces of the goal image were found in it: "
    "check that the goal shows the same picture, or say where the board is with --corners",
)
NEW_PICTURES = Message(
    "picture-changes",
    "the game seems to pick a new picture for each deal: keep it to one picture, "
    "or put each screenshot in a folder with its own goal.png",
)


def picture_colours(scene: Scene) -> Array | None:
    """The histogram of a cut-up picture's colours, or None if the image seems to show none."""
    for grid in grids_from_edges(scene.pixels)[:2]:
        faces = scene.sample(grid, np.full(2, 0.8), 24)
        colours = np.median(faces, axis=(1, 2), keepdims=True)
        flat = (np.abs(faces - colours).max(axis=3) < SAME_COLOUR).mean(axis=(1, 2))
        varied = np.quantile(np.abs(colours - np.median(colours, axis=0)).max(axis=3), 0.7)
        if len(faces) > 4 and np.quantile(flat, 0.4) < MOST_FLAT and varied > VARIED:
            counts = np.histogramdd(faces.reshape(-1, 3), 4, 3 * [(0, 256)])[0]
            return np.asarray(counts / counts.sum())
    return None


def why_unmatched(pictures: Sequence[Array]) -> Message:
    """The reason for a batch's picture puzzles that show no piece of the goal, given their colours."""
    differ = any(np.minimum(*two).sum() < SAME_COLOURS for two in combinations(pictures[:20], 2))
    return NEW_PICTURES if differ else OTHER_PICTURE
