"""Every threshold by which a picture puzzle is read, with its unit and its reason."""

from dataclasses import dataclass


@dataclass(frozen=True)
class FindingLimits:
    """The thresholds for finding the grid of a picture puzzle."""

    # Images
    most_pixels: int = 2_200_000  # in an image; a full HD screen is kept as it is
    keypoint_pixels: int = 520_000  # of the part that is no margin; SIFT takes time and 250 bytes for each
    most_enlargement: float = 1.5  # of a small image, so that its tiles hold whole keypoints
    faintest_keypoint: float = 0.01  # SIFT's contrast, a quarter of its default, as skies are faint
    most_keypoints: int = 5000  # matching is quadratic in these
    smallest_picture: int = 100  # pixels a side; a smaller image on a page is an icon
    blur: float = 0.8  # samples; evens out the sharpness of two scales, and JPEG

    # Keypoints that moved together
    clear_match: float = 0.8  # of the distance to the third nearest, as the second may be on a preview
    neighbours: int = 20  # about as many matches as a tile holds
    shortest_baseline: float = 5.0  # pixels; a shorter one measures the scale too coarsely
    size_slack: float = 0.3  # natural log; how far a keypoint's own size may disagree with the scale
    most_stretch: float = 0.65  # natural log; games squeeze a wide picture into a square board
    most_scale: float = 2.8  # natural log; a thumbnail is up to 16 times smaller
    scale_step: float = 0.015  # natural log; finer than a tile can show
    most_scales: int = 4  # the board, the page's text, and previews in either image
    rare_scale: float = 0.02  # of the votes for the commonest; fewer are chance
    same_shift: float = 3.0  # pixels; keypoints are placed to about one
    same_patch: float = 80.0  # pixels between matches of one patch, about a tile
    fewest_matches: int = 3  # two agree by chance
    matches_a_patch: int = 30  # more add time and no precision

    # Evenly spaced seams
    changed: int = 20  # grey levels at a quarter of the size, where video codecs leave up to 16
    outliers: float = 0.03  # share of the evidence, on each side, that may be a clock or chance
    faint_step: float = 6.0  # grey levels; JPEG's noise stays below this
    surroundings: int = 15  # pixels across; a seam is a sharper step than those around it
    smallest_pitch: float = 16.0  # pixels; a smaller piece cannot be told from another
    most_cells: int = 10  # a side, as for numbered boards
    pitch_step: float = 0.008  # natural log; ten cells then miss by less than a tenth of one
    half_gaps: tuple[float, ...] = (0, 0.02, 0.045, 0.07, 0.1, 0.13)  # cells, from none to a wide one
    one_edge: float = 0.85  # what a line on a single edge counts for, so that one midway in a gap wins
    seam_play: float = 0.005  # of the box's length, by which a line may miss its seam
    on_comb: float = 2.5  # pixels by which a match may miss its place
    gap_cost: float = 0.5  # share of the support for each log of gap, so that ties go to none
    rulings_an_axis: int = 10  # the best, which bounds the work
    most_proposals: int = 6  # the best, which bounds the work
    oblong_tile: float = 2.6  # long side over short, for a wide picture in few columns
    rim_weight: float = 0.3  # what an outer edge counts for, since the frame may lie there too

    # Where the board ends
    sharp: float = 2.5  # an edge's step in colour, over the mean step in the cells beside it
    edge: float = 0.68  # share of a cell's side that must be an edge, for a row to be added
    faint_edge: float = 0.45  # the same share, at least, for each side of a board
    border: float = 0.72  # what the edge of the image counts for: a little more than enough
    clear_lead: float = 0.2  # in sides of a cell, of the best outline over any larger one
    uneven: float = 0.55  # between the shares of two inner lines; a board is ruled evenly
    oblong_board: float = 1.7  # a longer outline may be that of a board and its preview together

    # Which grid is believed
    edge_grids: int = 4  # of each image, which bounds the work
    deeply_shuffled: float = 0.7  # share of the tiles out of place, with which no whole row is left in place
    most_unsure: float = 0.6  # share of the cells; with more, the grid itself is in doubt
    second_board: float = 0.25  # of the first one's area; a smaller one is a thumbnail
    own_grids: int = 2  # of one shot with no goal image, which bounds the time to give up
    same_colours: float = 0.5  # overlap of two histograms; one picture keeps more at any scale

    # What looks like a picture puzzle
    most_flat: float = 0.45  # share of a picture's tile that has one colour; a numbered tile has more
    varied: float = 10.0  # grey levels between the colours of its tiles; numbered tiles share theirs


@dataclass(frozen=True)
class MatchingLimits:
    """The thresholds for telling which piece a cell shows."""

    # A first comparison
    middle: float = 0.7  # of a cell's side: clear of gaps, borders and rounded corners
    play: int = 2  # samples that a tile may lie off its place
    noise: float = 2.5  # grey levels that resampling and JPEG leave in a plain patch
    same_pattern: float = 0.55  # a pattern's difference, where 0 is identical and 1 unrelated
    same_colour: float = 10.0  # grey levels between plain patches; a pointer may light up others more
    sure_correlation: float = 0.8  # pairs this alike show how the two images differ in tone and position
    sure_lead: float = 2.0  # the second best's shortfall from a correlation of 1, over the best's
    same_contrast: float = 0.08  # a smaller difference of contrast is blur, not tone
    stiffness: float = 0.002  # of an alignment's terms, so that what no tile settles stays as it is

    # The close comparison
    face: float = 0.86  # of a cell's side; a drawing's pieces may differ only at their rims
    pixels_a_sample: float = 1.5  # at least, since finer samples show only resampling
    fewest_fitting: float = 0.45  # share of the cells; with fewer, this is not a board of these pieces
    decorated: float = 0.75  # quantile of the tiles, at which a spot that differs is a border
    edge_play: float = 0.5  # samples by which rounding and resampling may move an edge
    faintest: float = 1.2  # grey levels; pieces that differ by less are alike
    faint: float = 8.0  # grey levels; pieces that differ by less must each be fitted closely
    clear_lead: float = 0.5  # of the squared difference of two pieces, by which a cell prefers one
    usual_fit: float = 3.0  # a tile's difference from its piece, over the median tile's
    close_fit: float = 0.5  # or else, that difference over the one to the next piece
    well_shuffled: int = 4  # ways in which tiles are out of place; so many leave no row in place


@dataclass(frozen=True)
class BlankLimits:
    """The thresholds for telling which piece is the blank."""

    plain: float = 3.0  # grey levels of roughness, a little over the noise
    plainest: float = 0.8  # grey levels that are left of that in a colour that is quite even
    break_off: float = 18.0  # grey levels between two cells' rims, where a picture does not run on
    stands_out: float = 2.0  # times by which a hole must differ from every piece
    deals_in_a_row: int = 3  # shuffled boards that leave one piece at home, by a chance of 1 in 80 or less
    frames: tuple[float, ...] = (0.02, 0.05, 0.12, 0.3)  # cells that a frame or a gap may reach
    round_it: float = 0.1  # share of the board's surroundings that must have a plain cell's colour


@dataclass(frozen=True)
class JoiningLimits:
    """The thresholds for putting a picture together."""

    widest_rim: float = 0.2  # of a cell's side: a gap and a border together
    rim: float = 0.45  # share of the usual variety between pieces, under which a line is a border
    step: float = 2.0  # times the usual step from line to line, at the edge of a tile
    corner: float = 0.0625  # of a side, left out at each end, since tiles may be rounded
    sharpness: int = 10  # turns a ratio of two costs into odds: a tenth less is 2.7 times as likely
    most_surprise: int = 5  # nats for one seam, so that a bad one does not outvote the rest
    beam: int = 1000  # partial orders that are kept, for each corner that the blank may belong in
    whole: float = 0.7  # share of the best order's fit; a shuffle has about none
    runs_on: float = 0.5  # a pattern's squared difference across a seam, where 0 is identical and 1 unrelated
    lead: float = 0.6  # of that difference to the next likest edge
    faintest: float = 2.0  # in units of Lab: a pattern no stronger than this is noise
    joined: float = 0.2  # share of the seams; real pictures have more, and plain tiles fewer
    fewest_joined: int = 3  # seams; fewer run on by chance
    mixed: float = 0.5  # share of the best order's fit, which only a very light shuffle reaches
    fewest_cells: int = 9  # on a smaller board, a deal may fit as well as the picture does by chance


FINDING = FindingLimits()
MATCHING = MatchingLimits()
BLANKS = BlankLimits()
JOINING = JoiningLimits()
