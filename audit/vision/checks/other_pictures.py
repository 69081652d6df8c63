"""Tell a picture puzzle from numbered tiles and from other screens, by its looks alone."""

import numpy as np

from audit.messages import Message
from audit.vision.cells.scene import Scene
from audit.vision.picture_limits import FINDING, MATCHING

OTHER_PICTURE = Message(
    "picture-not-the-goal",
    "this looks like a picture puzzle, but no shuffled pieces of the goal image were found in it: "
    "check that the goal shows the same picture, or say where the board is with --corners",
)


def shows_a_cut_up_picture(scene: Scene) -> bool:
    for grid in scene.edge_grids(None)[:2]:
        faces = scene.sample(grid, np.full(2, 0.8), 24)
        colours = np.median(faces, axis=(1, 2), keepdims=True)
        flat = (np.abs(faces - colours).max(axis=3) < MATCHING.same_colour).mean(axis=(1, 2))
        varied = np.quantile(np.abs(colours - np.median(colours, axis=0)).max(axis=3), 0.7)
        if len(faces) > 4 and np.quantile(flat, 0.4) < FINDING.most_flat and varied > FINDING.varied:
            return True
    return False
