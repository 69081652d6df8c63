"""Propose grids from pieces that moved: evenly spaced seams where a shot differs from its goal.

A proposal covers the moved pieces and a ring of cells around them. Comparing the cells decides.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Literal

import cv2
import numpy as np
from scipy import ndimage

from audit.vision.cells.grid import Grid, affine
from audit.vision.cells.keypoints import Patches
from audit.vision.cells.scene import Layout, Scene
from audit.vision.picture_limits import FINDING
from audit.vision.pixels import Array, Pixels

PHASES = 64  # places tried for the first line, within one pitch
# How the pitches may differ beyond the scale, as natural logs: gaps in one image and not the other.
GAP_RANGE = np.arange(-0.32, 0.32, 0.004)


@dataclass(frozen=True, slots=True)
class _Ruling:
    """Evenly spaced cells along one axis."""

    centre: float  # of one of them
    pitch: float
    support: float


def layouts_from_changes(shot: Scene, goal: Scene) -> Iterator[Layout]:
    """Propose grids for a shot and a goal that show the same page, and differ only where pieces moved."""
    if shot.pixels.shape != goal.pixels.shape or shot.extent.min() < FINDING.smallest_pitch:
        return
    here, there = (cv2.pyrDown(cv2.pyrDown(scene.pixels)) for scene in (shot, goal))
    points = 4.0 * np.argwhere(cv2.absdiff(here, there).max(axis=2) > FINDING.changed)[:, ::-1]
    if len(points):
        box = _box(points, np.ones(len(points)))
        for across, down in _likeliest(*(_rulings(shot.pixels, box, axis) for axis in (0, 1))):
            grid = _covering(across, down, box)
            yield Layout(grid, grid)


def layouts_from_patches(shot: Scene, patches: Patches) -> Iterator[Layout]:
    """Propose grids for any two images, such that every patch went from a cell to a cell."""
    # The largest patch may be the page itself; the others are mostly tiles.
    moved = patches.patch > 0
    if not moved.any():
        return
    box, goal_box = (_box(points[moved], patches.weights[moved]) for points in (patches.shot, patches.goal))
    in_goal: list[dict[_Ruling, _Ruling]] = [{}, {}]
    for axis in (0, 1):
        here, there, scale = patches.shot[:, axis], patches.goal[:, axis], patches.scale[axis]
        for ruling in _rulings(shot.pixels, box, axis):
            to_centre = ruling.pitch / 2 - (here - ruling.centre + ruling.pitch / 2) % ruling.pitch
            for comb in _combs(there + to_centre / scale, patches.weights, ruling.pitch / scale):
                in_goal[axis][_Ruling(ruling.centre, ruling.pitch, ruling.support * comb.support**2)] = comb
    for across, down in _likeliest(*map(list, in_goal)):
        goal = _covering(in_goal[0][across], in_goal[1][down], goal_box)
        yield _layout(_covering(across, down, box), goal, patches)


def layouts_for_goal(goal: Grid, patches: Patches) -> Iterator[Layout]:
    """Propose grids for a shot, when the goal's grid is known and the matches all lie in it."""
    homes = np.rint(goal.place_of(patches.goal))
    centres = patches.shot - (patches.goal - goal.at(homes)) * patches.scale
    pitch, box = np.hypot(*goal.steps.T) * patches.scale, _box(centres, patches.weights)
    for across, down in _likeliest(*(_combs(centres[:, a], patches.weights, pitch[a]) for a in (0, 1))):
        yield _layout(_covering(across, down, box, (goal.cols, goal.rows)), goal, patches)


def colour_steps(pixels: Pixels) -> Array:
    """How far the pixels to the left and right of each differ, in the channel where that is most."""
    steps = np.zeros(pixels.shape[:2], np.float32)
    red, green, blue = cv2.split(cv2.absdiff(pixels[:, 2:], pixels[:, :-2]))
    steps[:, 1:-1] = cv2.max(cv2.max(red, green), blue)
    return steps


def seam_profile(band: Pixels, surroundings: int) -> Array:
    """For each column, how far its step in colour stands out among so many pixels across."""
    steps = colour_steps(np.ascontiguousarray(band))
    return np.asarray(
        (steps / (steps + cv2.blur(steps, (surroundings, 1)) + FINDING.faint_step)).mean(axis=0)
    )


def _box(points: Array, weights: Array) -> Array:
    """The top left and bottom right of nearly all of the points."""
    shares = [FINDING.outliers, 1 - FINDING.outliers]
    return np.asarray(np.quantile(points, shares, axis=0, weights=weights, method="inverted_cdf"))


def _rulings(pixels: Pixels, box: Array, axis: int) -> list[_Ruling]:
    """The evenly spaced lines, through and just around the box, that lie best on seams."""
    (low, high), (start, end) = box[:, axis], box[:, 1 - axis].astype(int)
    band = (pixels if axis == 0 else pixels.swapaxes(0, 1))[start : end + 1]
    profile = seam_profile(band, FINDING.surroundings)
    # The root favours a seam on every line over one strong edge.
    profile = np.sqrt(np.maximum(profile - ndimage.median_filter(profile, 2 * FINDING.surroundings + 1), 0))
    longest = max(high - low, end - start, 2 * FINDING.smallest_pitch)
    profile = ndimage.maximum_filter1d(profile, 2 * round(longest * FINDING.seam_play) + 1)
    profile = np.pad(profile - np.median(profile[int(low) : int(high) + 1]), 1)
    pitches = np.exp(
        np.arange(
            np.log(max(longest / 12, FINDING.smallest_pitch)), np.log(longest * 1.5), FINDING.pitch_step
        )
    )
    pitch, phases = pitches[:, None, None], np.arange(PHASES)[:, None] / PHASES
    lines = (low + pitch * (phases + np.arange(-1, FINDING.most_cells + 1) + 0.1)).astype(np.float32)
    counted = (lines < high + 0.9 * pitch).astype(np.float32)
    totals = []
    for half_gap in FINDING.half_gaps:
        # A gap between tiles has an edge on either side of the line.
        sides = ((lines + np.float32(side * half_gap * pitch + 1)).astype(np.int32) for side in (-1, 1))
        found = sum(profile.take(each, mode="clip") for each in sides)
        totals.append((found * counted).sum(axis=2) * (1 if half_gap else FINDING.one_edge))
    # Two lines fit by chance more often than five.
    strengths = np.max(totals, axis=0).clip(0) / (counted.sum(axis=2) + 1) ** 0.7
    best = ndimage.uniform_filter1d(strengths, 3, axis=1, mode="wrap").argmax(axis=1)
    return [
        _Ruling(
            lines[index, best[index], 1] + pitches[index] / 2, pitches[index], strengths[index].max() ** 2
        )
        for index in _peaks(strengths.max(axis=1), FINDING.rulings_an_axis, "nearest")
    ]


def _combs(centres: Array, weights: Array, pitch: float) -> list[_Ruling]:
    """The cells of about this pitch that most centres lie on, and others if the picture shows twice."""
    pitches, middle = pitch * np.exp(GAP_RANGE), float(np.median(centres))
    bins = ((centres - middle) / pitches[:, None] % 1 * PHASES).astype(int) % PHASES
    bins += PHASES * np.arange(len(pitches))[:, None]
    votes = np.bincount(bins.ravel(), np.tile(weights / weights.sum(), len(pitches)), PHASES * len(pitches))
    width = max(FINDING.on_comb / pitch * PHASES, 0.8)
    votes = ndimage.gaussian_filter1d(votes.reshape(-1, PHASES), width, axis=1, mode="wrap")
    votes *= width * (1 - FINDING.gap_cost * np.abs(GAP_RANGE))[:, None]
    best = votes.max(axis=1).argmax()
    return [
        _Ruling(middle + (phase + 0.5) / PHASES * pitches[best], pitches[best], votes[best, phase])
        for phase in _peaks(votes[best], 2, "wrap")
        if votes[best, phase] > votes[best].max() / 3
    ]


def _peaks(values: Array, most: int, ends: Literal["nearest", "wrap"]) -> list[int]:
    highest = ndimage.maximum_filter1d(values, 11, mode=ends)
    peaks = np.flatnonzero((values == highest) & (values != np.roll(values, 1)))
    return [int(peak) for peak in peaks[np.argsort(-values[peaks], kind="stable")[:most]]]


def _likeliest(across: list[_Ruling], down: list[_Ruling]) -> list[tuple[_Ruling, _Ruling]]:
    def support(pair: tuple[_Ruling, _Ruling]) -> float:
        oblong = abs(np.log(pair[0].pitch / pair[1].pitch) / np.log(FINDING.oblong_tile))
        return float(pair[0].support * pair[1].support * (1 - oblong))

    pairs = sorted(product(across, down), key=support, reverse=True)[: FINDING.most_proposals]
    return [pair for pair in pairs if support(pair) > 0]


def _covering(across: _Ruling, down: _Ruling, box: Array, least: tuple[int, int] = (0, 0)) -> Grid:
    """The cells under the box and a ring around it, or enough for a board of `least` columns and rows."""
    centre, pitch = np.array([across.centre, down.centre]), np.array([across.pitch, down.pitch])
    first, last = np.rint((box - centre) / pitch).astype(int)
    ring = np.maximum(np.array(least) - (last - first + 1), 1)
    cols, rows = np.minimum(last - first + 1 + 2 * ring, 2 * FINDING.most_cells)
    return Grid(affine(pitch.tolist(), *(centre + (first - ring) * pitch)), int(rows), int(cols))


def _layout(shot: Grid, goal: Grid, patches: Patches) -> Layout:
    across, down = np.hypot(*goal.steps.T) * patches.scale / np.hypot(*shot.steps.T)
    return Layout(shot, goal, (across, down))
