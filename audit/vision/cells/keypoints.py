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
from audit.vision.picture_limits import FINDING
from audit.vision.pixels import Array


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
    if min(len(shot.points), len(goal.points)) < 2 * FINDING.fewest_matches:
        return []
    in_shot, in_goal = _matches(shot.descriptors, goal.descriptors)
    if len(in_shot) < 2 * FINDING.fewest_matches:
        return []
    here, there = shot.points[in_shot], goal.points[in_goal]
    growth = np.log(shot.sizes[in_shot] / goal.sizes[in_goal])
    found = []
    for scale in _likely_scales(here, there, growth):
        fits = np.abs(growth - np.log(scale).mean()) < FINDING.size_slack
        found.append(_patches(here[fits], there[fits], scale))
    return [patches for patches in found if len(patches.patch)]


def _matches(shot: Array, goal: Array) -> tuple[Array, Array]:
    likeness = shot @ goal.T
    rows, nearest = np.arange(len(shot)), likeness.argmax(axis=1)
    best = likeness[rows, nearest]
    likeness[rows, nearest] = -1
    likeness[rows, likeness.argmax(axis=1)] = -1
    # Between unit vectors, the squared distance is twice (1 - likeness).
    clear = np.flatnonzero(1 - best < FINDING.clear_match**2 * (1 - likeness.max(axis=1)))
    return clear, nearest[clear]


def _likely_scales(here: Array, there: Array, growth: Array) -> list[Array]:
    neighbours = np.asarray(KDTree(here).query(here, min(FINDING.neighbours, len(here)))[1])
    first, second = np.repeat(np.arange(len(here)), neighbours.shape[1]), neighbours.ravel()
    across, across_goal = here[first] - here[second], there[first] - there[second]
    usable = ((np.abs(across) > FINDING.shortest_baseline) & (across * across_goal > 0)).all(axis=1)
    logs = np.log(across[usable] / across_goal[usable])
    agreed = np.abs(logs[:, 0] - logs[:, 1]) < FINDING.most_stretch
    for end in (first, second):
        agreed &= np.abs(logs.mean(axis=1) - growth[end[usable]]) < FINDING.size_slack
    logs, edges = logs[agreed], np.arange(-FINDING.most_scale, FINDING.most_scale, FINDING.scale_step)
    votes = cv2.GaussianBlur(np.histogram2d(logs[:, 0], logs[:, 1], (edges, edges))[0], (0, 0), 1.3)
    peaks = np.argwhere(
        (votes == cv2.dilate(votes, np.ones((13, 13)))) & (votes > FINDING.rare_scale * votes.max())
    )
    best = (
        edges[peaks[np.argsort(-votes[tuple(peaks.T)], kind="stable")[: FINDING.most_scales]]]
        + FINDING.scale_step / 2
    )
    near = (logs[np.abs(logs - peak).max(axis=1) < 2.5 * FINDING.scale_step] for peak in best)
    return [np.exp(np.median(each, axis=0)) for each in near if len(each)]


def _patches(here: Array, there: Array, scale: Array) -> Patches:
    shift = (here - there * scale) / (FINDING.same_shift * np.maximum(scale, 1) ** 0.5)
    links = KDTree(np.hstack([shift, here / FINDING.same_patch])).query_pairs(
        1, p=np.inf, output_type="ndarray"
    )
    graph = coo_array((np.ones(len(links)), (links[:, 0], links[:, 1])), shape=(len(here), len(here)))
    labels = connected_components(graph, directed=False)[1]
    counts = np.bincount(labels)
    largest_first = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= FINDING.fewest_matches)]
    members = [np.flatnonzero(labels == label) for label in largest_first]
    members = [group[:: -(-len(group) // FINDING.matches_a_patch)] for group in members]
    kept = np.concatenate([np.empty(0, int), *members])
    return Patches(
        here[kept], there[kept], np.repeat(np.arange(len(members)), list(map(len, members))), scale
    )
