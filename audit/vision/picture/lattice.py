"""Propose endless grids on a shot and its goal, such that every patch drifted from a cell to a cell.

These are only guesses. The pixels of each cell decide among them later.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy import ndimage

from audit.vision.picture.drifts import FEWEST_MATCHES, Drifts
from audit.vision.picture.geometry import Floats, Grid, Layout, Mask, Pixels
from audit.vision.picture.seams import best_ruling, seam_profile

SMALLEST_PITCH = 18.0  # pixels; a smaller tile holds no landmark of its own
PITCH_STEP = 0.006  # natural log
# How the pitches may differ beyond the scale, as natural logs: gaps in one image and not the other.
GAP_RANGE = np.arange(-0.2, 0.2, 0.004)
GAP_COST = 0.5  # share of the support lost for each unit of that, so that ties go to "no difference"
PHASE_BINS = 50
ON_LATTICE = 0.06  # of the pitch; how far a match may lie from where its cell says
PITCHES_TRIED = 14  # from the seams, and as many from the drifts
GUESSES_AN_AXIS = 5
MOST_GUESSES = 6
MOST_ELONGATED = 3.0  # a tile's long side over its short one


@dataclass(frozen=True, slots=True)
class _Comb:
    """Evenly spaced cell centres along one axis."""

    centre: float
    pitch: float
    support: float

    def same_as(self, other: "_Comb") -> bool:
        apart = (self.centre - other.centre) / self.pitch
        return abs(other.pitch / self.pitch - 1) < ON_LATTICE / 2 and abs(apart - round(apart)) < ON_LATTICE


def guess_lattices(pixels: Pixels, drifts: Drifts) -> list[Layout]:
    """Lattices for both images, the likeliest first."""
    if drifts.patch.max() == 0:
        return []
    guesses = []
    for (across, goal_across), (down, goal_down) in product(*(_axis(pixels, drifts, a) for a in (0, 1))):
        if abs(np.log(across.pitch / down.pitch)) < np.log(MOST_ELONGATED):
            layout = Layout(_grid(across, down), _grid(goal_across, goal_down), drifts.scale)
            support = drifts.weights[on_lattice(layout, drifts)].sum()
            guesses.append((support * across.support * down.support, layout))
    guesses.sort(key=lambda guess: -guess[0])
    return [_refined(layout, drifts, keep_goal=False) for _, layout in guesses[:MOST_GUESSES]]


def guess_shot_lattices(goal: Grid, drifts: Drifts) -> list[Layout]:
    """Lattices for a shot, when the goal's grid is known and the matches all lie in it."""
    centres = drifts.shot - (drifts.goal - goal.centre(goal.place(drifts.goal))) * drifts.scale
    combs = (_combs(centres[:, a], drifts.weights, goal.pitch[a] * drifts.scale[a]) for a in (0, 1))
    layouts = [Layout(_grid(across, down), goal, drifts.scale) for across, down in product(*combs)]
    layouts.sort(key=lambda layout: -drifts.weights[on_lattice(layout, drifts)].sum())
    return [_refined(layout, drifts, keep_goal=True) for layout in layouts]


def on_lattice(layout: Layout, drifts: Drifts) -> Mask:
    """Which matches lie at the same spot of a cell in both images."""
    in_shot = drifts.shot - layout.shot.centre(layout.shot.place(drifts.shot))
    in_goal = drifts.goal - layout.goal.centre(layout.goal.place(drifts.goal))
    return np.asarray((np.abs(in_shot - in_goal * layout.scale) < ON_LATTICE * layout.shot.pitch).all(axis=1))


def _grid(across: _Comb, down: _Comb) -> Grid:
    return Grid(np.array([across.centre, down.centre]), np.array([across.pitch, down.pitch]))


def _axis(pixels: Pixels, drifts: Drifts, axis: int) -> list[tuple[_Comb, _Comb]]:
    """Pairs of combs, for the shot and the goal, that suit both the seams and the drifts."""
    # The largest patch may be the page itself; the others are mostly tiles.
    moved = drifts.patch > 0
    weights = drifts.weights
    low, high = np.quantile(
        drifts.shot[moved], [0.04, 0.96], axis=0, weights=weights[moved], method="inverted_cdf"
    )
    profile = seam_profile(pixels, axis, low[1 - axis], high[1 - axis])
    pitches = np.exp(np.arange(np.log(SMALLEST_PITCH), np.log(len(profile) / 1.9), PITCH_STEP))
    rulings = [best_ruling(profile, pitch, low[axis], high[axis]) for pitch in pitches]
    here, there, scale = drifts.shot[:, axis], drifts.goal[:, axis], drifts.scale[axis]
    by_seams = np.array([ruling.strength for ruling in rulings])
    by_drifts = _folded(here - there * scale, weights, pitches).max(axis=1)

    pairs = []
    for index in {*_peaks(by_seams, PITCHES_TRIED), *_peaks(by_drifts * by_seams**0.25, PITCHES_TRIED)}:
        ruling = rulings[index]
        centres = ruling.line + (np.floor((here - ruling.line) / ruling.pitch) + 0.5) * ruling.pitch
        for comb in _combs(there + (centres - here) / scale, weights, ruling.pitch / scale):
            support = comb.support * ruling.strength**0.5
            pairs.append((_Comb(ruling.line + ruling.pitch / 2, ruling.pitch, support), comb))
    distinct: list[tuple[_Comb, _Comb]] = []
    for pair in sorted(pairs, key=lambda pair: -pair[0].support):
        if not any(pair[0].same_as(kept[0]) and pair[1].same_as(kept[1]) for kept in distinct):
            distinct.append(pair)
    return distinct[:GUESSES_AN_AXIS]


def _combs(centres: Floats, weights: Floats, pitch: float) -> list[_Comb]:
    """The comb near this pitch that most centres lie on, and a second if the picture shows twice."""
    pitches = pitch * np.exp(GAP_RANGE)
    middle = float(np.median(centres))
    votes = _folded(centres - middle, weights, pitches) * (1 - GAP_COST * np.abs(GAP_RANGE))[:, None]
    best = votes.max(axis=1).argmax()
    return [
        _Comb(middle + (phase + 0.5) / PHASE_BINS * pitches[best], pitches[best], votes[best, phase])
        for phase in _peaks(votes[best], 2, wrap=True)
        if votes[best, phase] > votes[best].max() / 2
    ]


def _folded(positions: Floats, weights: Floats, pitches: Floats) -> Floats:
    """For each pitch, the weight of the positions at each phase of it."""
    bins = (positions / pitches[:, None] % 1 * PHASE_BINS).astype(int) % PHASE_BINS
    bins += PHASE_BINS * np.arange(len(pitches))[:, None]
    votes = np.bincount(bins.ravel(), np.tile(weights, len(pitches)), PHASE_BINS * len(pitches))
    return np.asarray(ndimage.gaussian_filter1d(votes.reshape(-1, PHASE_BINS), 1.2, axis=1, mode="wrap"))


def _peaks(values: Floats, most: int, wrap: bool = False) -> list[int]:
    highest = ndimage.maximum_filter1d(values, 9, mode="wrap" if wrap else "nearest")
    peaks = np.flatnonzero((values == highest) & (values != np.roll(values, 1)))
    return [int(peak) for peak in peaks[np.argsort(-values[peaks], kind="stable")[:most]]]


def _refined(layout: Layout, drifts: Drifts, keep_goal: bool) -> Layout:
    """The layout moved, by least squares, to where its matches say."""
    for _ in range(2):
        near = drifts.only(on_lattice(layout, drifts))
        if len(near.patch) < FEWEST_MATCHES:
            break
        shot, goal, scale = layout.shot, layout.goal, layout.scale
        cells, homes = shot.place(near.shot), goal.place(near.goal)
        within = near.goal - goal.centre(homes)
        error = near.shot - shot.centre(cells) - within * scale
        middle, goal_middle = cells.mean(axis=0), homes.mean(axis=0)
        terms = [np.ones_like(within), cells - middle, within / goal.pitch]
        terms.append((goal_middle - homes) * (not keep_goal))
        shift, wider, larger, goal_wider = np.column_stack(
            [_damped_fit(np.stack(terms, axis=2)[:, a], error[:, a], near.weights) for a in (0, 1)]
        )
        goal_wider = goal_wider / scale
        shot_shift, goal_shift = (shift, 0) if keep_goal else (0, -shift / scale)
        layout = Layout(
            Grid(shot.first + shot_shift - middle * wider, shot.pitch + wider),
            Grid(goal.first + goal_shift - goal_middle * goal_wider, goal.pitch + goal_wider),
            scale + larger / goal.pitch,
        )
    return layout


def _damped_fit(terms: Floats, error: Floats, weights: Floats) -> Floats:
    """Least squares that leaves alone what the matches don't settle, as when nothing moved on an axis."""
    weighted = terms.T * weights
    return np.asarray(np.linalg.solve(weighted @ terms + 0.05 * np.eye(terms.shape[1]), weighted @ error))
