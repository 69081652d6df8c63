"""Find the patches of the goal that a shot shows, and how far each has drifted.

Landmarks on one tile keep their distances, so neighbouring matches give the scale between the images,
and matches that drifted alike make a patch: a tile, tiles that moved together, or the page around them.
"""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from audit.vision.picture.geometry import Floats, Ints, Mask
from audit.vision.picture.view import Landmarks

# Of the third nearest descriptor's distance. The second may be the same spot, on a preview of the goal.
CLEAR_MATCH = 0.8
LANDMARKS_AT_ONCE = 1000  # bounds the memory of the table of distances
NEIGHBOURS = 20  # about as many matches as a tile holds
SHORTEST_BASELINE = 5.0  # pixels; a shorter one measures the scale too coarsely
SIZE_SLACK = 0.3  # natural log; how far a landmark's own size may disagree with the scale
MOST_STRETCH = 0.6  # natural log; games squeeze a wide picture into a square board
MOST_SCALE = 2.8  # natural log, either way
SCALE_STEP = 0.015  # natural log
TRUE_PEAK = 0.05  # share by which the patches may correct a voted scale; more shows a chance peak
MOST_SCALES = 6  # the board, the page's text, and previews in either image
SAME_DRIFT = 2.5  # pixels of the coarser image; landmarks are placed to about one
SAME_PATCH = 80.0  # pixels between matches of one patch
FEWEST_MATCHES = 3  # two agree by chance
MATCHES_A_PATCH = 40  # more add time and no precision


@dataclass(frozen=True, slots=True)
class Drifts:
    """Matched points that agree on one scale, each with the patch that it belongs to."""

    shot: Floats
    goal: Floats
    patch: Ints  # 0 is the patch with the most matches
    scale: Floats

    @property
    def weights(self) -> Floats:
        """Each match's vote. A page of text is one patch, and must not outvote the tiles."""
        counts = np.bincount(self.patch)[self.patch]
        return np.asarray(np.log2(counts + 1) / counts)

    def only(self, kept: Mask) -> "Drifts":
        return Drifts(self.shot[kept], self.goal[kept], self.patch[kept], self.scale)


def find_drifts(shot: Landmarks, goal: Landmarks) -> list[Drifts]:
    """The patches at each likely scale, the likeliest first."""
    if min(len(shot.points), len(goal.points)) <= NEIGHBOURS:
        return []
    in_shot, in_goal = _match(shot.descriptors, goal.descriptors)
    if len(in_shot) < 2 * FEWEST_MATCHES:
        return []
    here, there = shot.points[in_shot], goal.points[in_goal]
    growth = np.log(shot.sizes[in_shot] / goal.sizes[in_goal])
    found: list[Drifts] = []
    for scale in _likely_scales(here, there, growth):
        fits = np.abs(growth - np.log(scale).mean()) < SIZE_SLACK
        measured = _measured_scale(_patches(here[fits], there[fits], scale))
        if _near(measured, scale, TRUE_PEAK) and not any(_near(measured, d.scale, SCALE_STEP) for d in found):
            found.append(_patches(here[fits], there[fits], measured))
    return [drifts for drifts in found if len(drifts.patch)]


def _near(scale: Floats, other: Floats, slack: float) -> bool:
    return bool((np.abs(scale / other - 1) < slack).all())


def _match(shot: Floats, goal: Floats) -> tuple[Ints, Ints]:
    nearest, clear = [], []
    for start in range(0, len(shot), LANDMARKS_AT_ONCE):
        likeness = shot[start : start + LANDMARKS_AT_ONCE] @ goal.T
        rows = np.arange(len(likeness))
        nearest.append(likeness.argmax(axis=1))
        best = likeness[rows, nearest[-1]]
        likeness[rows, nearest[-1]] = -1
        likeness[rows, likeness.argmax(axis=1)] = -1
        # Between unit vectors, the squared distance is twice (1 - likeness).
        clear.append(1 - best < CLEAR_MATCH**2 * (1 - likeness.max(axis=1)))
    kept = np.flatnonzero(np.concatenate(clear))
    return kept, np.concatenate(nearest)[kept]


def _likely_scales(here: Floats, there: Floats, growth: Floats) -> list[Floats]:
    neighbours = np.asarray(KDTree(here).query(here, min(NEIGHBOURS, len(here)))[1])
    first, second = np.repeat(np.arange(len(here)), neighbours.shape[1]), neighbours.ravel()
    across, across_goal = here[first] - here[second], there[first] - there[second]
    usable = ((np.abs(across) > SHORTEST_BASELINE) & (across * across_goal > 0)).all(axis=1)
    logs = np.log(across[usable] / across_goal[usable])
    agreed = np.abs(logs[:, 0] - logs[:, 1]) < MOST_STRETCH
    for end in (first, second):
        agreed &= np.abs(logs.mean(axis=1) - growth[end[usable]]) < SIZE_SLACK
    edges = np.arange(-MOST_SCALE, MOST_SCALE, SCALE_STEP)
    votes = ndimage.gaussian_filter(np.histogram2d(logs[agreed, 0], logs[agreed, 1], (edges, edges))[0], 1.2)
    peaks = np.argwhere((votes == ndimage.maximum_filter(votes, 7)) & (votes > 0))
    best = peaks[np.argsort(-votes[tuple(peaks.T)], kind="stable")[:MOST_SCALES]]
    return list(np.exp(edges[best] + SCALE_STEP / 2))


def _patches(here: Floats, there: Floats, scale: Floats) -> Drifts:
    drift = (here - there * scale) / (SAME_DRIFT * np.maximum(scale, 1) ** 0.5)
    links = KDTree(np.hstack([drift, here / SAME_PATCH])).query_pairs(1, p=np.inf, output_type="ndarray")
    graph = coo_array((np.ones(len(links)), (links[:, 0], links[:, 1])), shape=(len(here), len(here)))
    labels = connected_components(graph, directed=False)[1]
    counts = np.bincount(labels)
    largest_first = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= FEWEST_MATCHES)]
    members = [np.flatnonzero(labels == label) for label in largest_first]
    members = [group[:: -(-len(group) // MATCHES_A_PATCH)] for group in members]
    kept = np.concatenate([np.empty(0, int), *members])
    return Drifts(here[kept], there[kept], np.repeat(np.arange(len(members)), list(map(len, members))), scale)


def _measured_scale(drifts: Drifts) -> Floats:
    """The median of the patches' own scales, where a wider patch counts for more."""
    slopes, spreads = [], []
    for patch in np.unique(drifts.patch):
        here, there = (points[drifts.patch == patch] for points in (drifts.shot, drifts.goal))
        here, there = here - here.mean(axis=0), there - there.mean(axis=0)
        spread = (there**2).sum(axis=0) + 1
        slopes.append(((here * there).sum(axis=0) + drifts.scale) / spread)
        spreads.append(spread**0.25)
    if not slopes:
        return drifts.scale
    return np.asarray(np.quantile(slopes, 0.5, axis=0, weights=np.array(spreads), method="inverted_cdf"))
