"""Every threshold by which the cells of a labelled board are found, with its unit and its reason."""

from dataclasses import dataclass


@dataclass(frozen=True)
class CellLimits:
    # Searching an image
    most_pixels: int = 15_000_000  # that are kept; a 5K screen stays whole, and a photo's digits are large
    usual_pixels: int = 2_500_000  # in the finest level that is searched for glyphs
    shrink_early: float = 0.4  # of a whole factor; averaging down a little too far beats skipping strokes
    lattices_a_search: int = 4  # that are read: a board, its preview and some clutter
    ragged: float = 0.5  # merit a label; running text has up to 0.4, and a board about 1.1
    likely_board: int = 6  # merit from which a lattice is read ahead; lesser ones are mostly stray marks
    upright: float = 0.4  # share of the cells that both engines read alike; turned digits fall short
    surely_upright: float = 0.6  # the same share, where only the recognizer was asked
    preview_share: float = 0.04  # of the image; a smaller board in goal order may be a preview

    # Comparing with an earlier shot
    changed: int = 9  # grey levels; the faintest ink that is searched for has more
    other_screen: float = 0.25  # share of the pixels off the board; a timer and a score change far less
    surround: int = 40  # pixels searched around what has changed, so that a digit is seen whole

    # Glyphs. Pixels are those of one level in a pyramid of halvings, so every size of digit suits some level.
    widest_stroke: int = 13  # pixels; a wider mark is a tile, and not a stroke
    shortest_glyph: int = 6  # pixels; a smaller digit cannot be told from a speck
    tallest_glyph: int = 64  # pixels; a taller one is found at a coarser level
    narrowest: float = 0.07  # width over height, of a bare 1
    widest: float = 2.1  # width over height, of two wide digits that touch
    sparsest: float = 0.1  # share of its box that a glyph inks; a tile's outline has less
    faintest_ink: int = 10  # grey levels; above JPEG noise, and below any digit that a player could read
    other_colour: int = 100  # levels in any channel; JPEG bleeds less than this into a stroke
    ink_core: float = 0.5  # share of the strongest contrast nearby from which a pixel is ink
    nearby: int = 7  # pixels across which that contrast is looked for, about half of a wide stroke

    # Labels. Lengths are in glyph heights.
    digit_chance: float = 0.25  # the spotter's, to keep a glyph; low, as the lattice sorts them out
    digit_gap: float = 0.6  # between the 1s of 11, which stand farthest apart
    space_gap: float = 1.35  # across a terminal's space
    overlap: float = 0.35  # of two slanted digits
    level: float = 0.45  # between the middles of two digits of one line, in old-style figures
    widest_digits: float = 1.75  # two of them, without their gap
    same_label: float = 0.22  # boxes whose sides are this close are one label seen twice
    uneven: float = 0.62  # the shorter digit's height over the taller one's, in old-style figures
    clear_space: float = 1.3  # a step between digits, over the shortest in its row, that parts two tiles
    longest_row: int = 20  # glyphs: ten tiles whose numbers touch
    most_labels: int = 700  # the likeliest, which bounds the work on a page of figures or a noisy photo

    # Starting a lattice from three labels
    height_ratio: float = 1.55  # between two labels of one board: old-style digits, or perspective
    neighbours: int = 20  # labels looked at around each, enough for its eight among some clutter
    steps_tried: int = 3  # the nearest labels across, and down, that are tried as the next tile
    steepest: float = 0.6  # tangent of the tilt (31 degrees) up to which a row is followed
    tightest: float = 1.08  # label heights between neighbours, as in the lines of a terminal
    loosest: int = 22  # the same, for a small number on a photo
    oblong_step: float = 4.5  # a cell's long side over its short one; a terminal's are the most oblong
    most_skew: float = 0.45  # cosine of the angle between a row and a column, in steep perspective
    skew_a_label: float = 0.045  # the same, for each label that bears it out
    repeat_discount: int = 4  # times less weight for a neighbour that shows the same digit, as in a pattern
    seed_costs: tuple[float, float] = (0.5, 2)  # labels, for oblong cells and for skew: boards are square
    oblong_three: float = 0.5  # log of long side over short, for a start that no fourth label bears out
    seeds_grown: int = 10  # the best starts, which bounds the work
    same_seed: tuple[float, ...] = (0.6, 0.3, 0.25)  # label heights in x, y and height: one label seen twice

    # Growing and fitting it
    reach: float = 0.22  # cells that a label may stand from its place, as on loose wooden tiles
    longest_side: int = 13  # cells: a 10x10 board, and strays around it
    width_bonus: float = 0.6  # for each label height of width, so that a whole number beats one of its digits
    full_width: float = 0.875  # quantile of the labels' widths; it is two digits, and passes over an outlier
    exact_fit: float = 0.05  # label heights; printed labels miss their places by less
    flat_fit: float = 0.04  # label heights of mean miss, above which perspective is tried
    fewest_for_tilt: int = 7  # labels; perspective would fit fewer by chance
    most_tilt: float = 0.25  # change of scale from one cell to the next; no photo of a board has more
    tilt_gain: float = 0.7  # share of the miss that perspective must get below, to be believed
    aligned_gain: float = 1.5  # times better that numbers must fit when lined up on a side, and not centred

    # Its merit, which is about the number of different digits that stand well in line
    label_merit: float = 0.25  # for any label, so that a font the spotter doubts still counts
    hole_cost: float = 1 / 3  # for each empty place but the blank's
    untidy_cost: int = 3  # for each label height by which the labels miss their place or size
    least_merit: float = 2.2  # a tidy 2x2 board has 3.5
    full_board: float = 0.7  # merit a cell, from which its labels are tried in no other lattice
    full_cells: int = 12  # that a smaller lattice is counted as, since it may be a corner of a board
    least_variety: float = 0.3  # different guesses a label; a board repeats no number, and a pattern does

    # Labels in the cells of a known grid. Lengths are in cells.
    overhang: float = 0.09  # how far a label may reach past its cell, as on a loose tile
    face: float = 0.4  # from a cell's middle: the part that is surely the tile's own face
    tile_edge: float = 0.75  # a straight line this long is no part of a digit
    shortest_label: float = 0.11  # a lower mark is a dot or a dash
    off_centre: float = 0.44  # a label in a tile's corner stands up to this far from the middle
    centre_pull: float = 0.6  # from the middle, where a mark's weight would fall to nothing
    astray: float = 0.3  # from where the other labels stand; farther is a wall or a tile in mid-slide
    ink_share: float = 0.4  # of the strongest contrast in a cell, from which a pixel is ink
    faint: float = 0.3  # share of the usual contrast or height; less is grain, or a shadow
    partner_heights: tuple[float, ...] = (0.45, 1.7)  # times the boldest mark's, as when lettered by hand
    partner_area: float = 0.18  # share of the boldest mark's, as of a 1 beside an 8
    grey_preference: float = 1.6  # times better that a colour must show the ink, as colour is noisier

    # Outlines of tiles and boards
    traced_side: int = 1000  # pixels to which an image is shrunk, by a whole factor
    traced_slack: float = 0.3  # share by which it may be larger, so that a usual screenshot stays whole
    edge_strengths: tuple[int, ...] = (24, 110)  # Canny's upper bars: faint seams, and a textured table
    edge_ratio: float = 2.5  # Canny's upper bar over its lower one, as its author advised
    bridges: tuple[int, ...] = (3, 9, 21)  # pixels of gap that are closed, so that tiles make one outline
    smallest_tile: int = 14  # pixels a side; a smaller one holds no legible label
    smallest_board: int = 70  # pixels a side; a smaller outline shows no seams
    tiny_tile: float = 0.0006  # share of the image; smaller outlines are letters and grain
    filled: float = 0.86  # share of its four-sided outline; rounded corners and a blank take some
    oblong_outline: float = 2.6  # long side over short; longer ones are buttons and bars
    same_outline: float = 0.025  # share of a side, by which two tracings of one outline differ
    outlines_tried: int = 14  # the largest, which bounds the work
    most_grids: int = 8  # the likeliest, which bounds the work of whoever tries them
    tile_share: float = 0.7  # of its cell's height; outlines that stand farther apart are not tiles
    tile_score: float = 0.3  # what a full lattice of tiles counts for, beside the score of seams
    size_bonus: float = 0.25  # power of a grid's area in its score, so that a board beats a part of it

    # Seams in a straightened outline
    seam_smoothing: int = 9  # pixels along a seam, which takes out grain
    seam_context: int = 21  # pixels across a seam, among which it must stand out
    faint_step: float = 3.0  # grey levels; noise stays below this
    frames: tuple[float, float] = (-0.02, 0.17)  # share of an outline that its frame may take, on each side
    uneven_frame: float = 0.065  # share of an outline by which its two sides may differ
    uneven_cost: float = 0.3  # of the score, for each such share
    half_gap: float = 0.1  # cells from a seam's middle to the edges of its two tiles
    seam_weights: tuple[float, ...] = (0.5, 0.3, 0.2)  # of the mean seam, the faintest one and the rims
    inside: tuple[float, float] = (0.2, 0.8)  # the part of a cell in which no seam should lie
    oblong_cell: float = 1.7  # long side over short, of a tile that has edges
    clear_seams: float = 0.04  # the least score, of 1; low, since reading the cells decides


CELLS = CellLimits()
