"""Match keypoints of a shot to its goal's, and group them into patches that moved as one.

Keypoints on one tile keep their distances, so neighbouring matches give the scale between the images.
A patch is a tile, tiles that moved together, or the page around them.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from audit.vision.cells.scene import Keypoints
from audit.vision.pixels import Array

# Of the third nearest descriptor's distance. The second may be the same spot, on a preview of the goal.
CLEAR_MATCH = 0.8
NEIGHBOURS = 20  # about as many matches as a tile holds
SHORTEST_BASELINE = 5.0  # pixels; a shorter one measures the scale too coarsely
SIZE_SLACK = 0.3  # natural log; how far a keypoint's own size may disagree with the scale
MOST_STRETCH = 0.65  # natural log; games squeeze a wide picture into a square board
MOST_SCALE, SCALE_STEP = 2.8, 0.015  # natural logs
MOST_SCALES = 4  # the board, the page's text, and previews in either image
RARE_SCALE = 0.02  # of the votes for the commonest
SAME_SHIFT = 3.0  # pixels; keypoints are placed to about one
SAME_PATCH = 80.0  # pixels between matches of one patch
FEWEST_MATCHES = 3  # two agree by chance
MATCHES_A_PATCH = 30  # more add time and no precision


@dataclass(frozen=True, slots=True)
class Patches:
    """Matched points that agree on one scale."""

    shot: Array
    goal: Array
    patch: Array  # for each match; 0 is the patch with the most
    scale: Array

    @property
    def weights(self) -> Array:
        """Each match's vote. A page of text is one patch, and must not outvote the tiles."""
        counts = np.bincount(self.patch)[self.patch]
        return np.asarray(np.log2(counts + 1) / counts)


def find_patches(shot: Keypoints, goal: Keypoints) -> list[Patches]:
    """The patches at each likely scale, the likeliest first."""
    if min(len(shot.points), len(goal.points)) < 2 * FEWEST_MATCHES:
        return []
    in_shot, in_goal = _matches(shot.descriptors, goal.descriptors)
    if len(in_shot) < 2 * FEWEST_MATCHES:
        return []
    here, there = shot.points[in_shot], goal.points[in_goal]
    growth = np.log(shot.sizes[in_shot] / goal.sizes[in_goal])
    found = []
    for scale in _likely_scales(here, there, growth):
        fits = np.abs(growth - np.log(scale).mean()) < SIZE_SLACK
        found.append(_patches(here[fits], there[fits], scale))
    return [patches for patches in found if len(patches.patch)]


def _matches(shot: Array, goal: Array) -> tuple[Array, Array]:
    likeness = shot @ goal.T
    rows, nearest = np.arange(len(shot)), likeness.argmax(axis=1)
    best = likeness[rows, nearest]
    likeness[rows, nearest] = -1
    likeness[rows, likeness.argmax(axis=1)] = -1
    # Between unit vectors, the squared distance is twice (1 - likeness).
    clear = np.flatnonzero(1 - best < CLEAR_MATCH**2 * (1 - likeness.max(axis=1)))
    return clear, nearest[clear]


def _likely_scales(here: Array, there: Array, growth: Array) -> list[Array]:
    neighbours = np.asarray(KDTree(here).query(here, min(NEIGHBOURS, len(here)))[1])
    first, second = np.repeat(np.arange(len(here)), neighbours.shape[1]), neighbours.ravel()
    across, across_goal = here[first] - here[second], there[first] - there[second]
    usable = ((np.abs(across) > SHORTEST_BASELINE) & (across * across_goal > 0)).all(axis=1)
    logs = np.log(across[usable] / across_goal[usable])
    agreed = np.abs(logs[:, 0] - logs[:, 1]) < MOST_STRETCH
    for end in (first, second):
        agreed &= np.abs(logs.mean(axis=1) - growth[end[usable]]) < SIZE_SLACK
    logs, edges = logs[agreed], np.arange(-MOST_SCALE, MOST_SCALE, SCALE_STEP)
    votes = cv2.GaussianBlur(np.histogram2d(logs[:, 0], logs[:, 1], (edges, edges))[0], (0, 0), 1.3)
    peaks = np.argwhere((votes == cv2.dilate(votes, np.ones((13, 13)))) & (votes > RARE_SCALE * votes.max()))
    best = edges[peaks[np.argsort(-votes[tuple(peaks.T)], kind="stable")[:MOST_SCALES]]] + SCALE_STEP / 2
    near = (logs[np.abs(logs - peak).max(axis=1) < 2.5 * SCALE_STEP] for peak in best)
    return [np.exp(np.median(each, axis=0)) for each in near if len(each)]


def _patches(here: Array, there: Array, scale: Array) -> Patches:
    shift = (here - there * scale) / (SAME_SHIFT * np.maximum(scale, 1) ** 0.5)
    links = KDTree(np.hstack([shift, here / SAME_PATCH])).query_pairs(1, p=np.inf, output_type="ndarray")
    graph = coo_array((np.ones(len(links)), (links[:, 0], links[:, 1])), shape=(len(here), len(here)))
    labels = connected_components(graph, directed=False)[1]
    counts = np.bincount(labels)
    largest_first = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= FEWEST_MATCHES)]
    members = [np.flatnonzero(labels == label) for label in largest_first]
    members = [group[:: -(-len(group) // MATCHES_A_PATCH)] for group in members]
    kept = np.concatenate([np.empty(0, int), *members])
    return Patches(
        here[kept], there[kept], np.repeat(np.arange(len(members)), list(map(len, members))), scale
    )
