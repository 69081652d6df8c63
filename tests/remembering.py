"""Many tests read the same images. The slowest steps depend only on pixels, so each runs once an input."""

import hashlib
import pickle
from copy import deepcopy
from functools import cached_property

from audit.vision import board_search
from audit.vision.cells import edges, glyphs, scene, search
from audit.vision.tiles.recognizer import Recognizer


def remembered(step, inputs=lambda *arguments: arguments):
    """Wrap a pure function. `inputs` picks what its result depends on."""
    results = {}

    def run(*arguments):
        key = hashlib.sha1(pickle.dumps(inputs(*arguments))).digest()
        if key not in results:
            results[key] = step(*arguments)
        return deepcopy(results[key])

    return run


def remember_slow_steps(patch):
    keypoints = cached_property(remembered(scene.Scene.keypoints.func, lambda self: self.pixels))
    keypoints.__set_name__(scene.Scene, "keypoints")
    patch.setattr(scene.Scene, "keypoints", keypoints)
    patch.setattr(Recognizer, "read", remembered(Recognizer.read, lambda _, crops: crops))
    patch.setattr(search, "find_glyphs", remembered(lambda *arguments: [*glyphs.find_glyphs(*arguments)]))
    grids_from_edges = remembered(edges.grids_from_edges)
    for module in scene, board_search:
        patch.setattr(module, "grids_from_edges", grids_from_edges)
