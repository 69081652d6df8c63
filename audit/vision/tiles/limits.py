"""Every threshold by which labelled tiles are cut and named, with its unit and its reason."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TileLimits:
    # Cutting a cell. Lengths are in digit heights.
    widest_window: float = 3.6  # two wide digits with a space between them
    untilted: float = 0.7  # share of a tilted label's box that its digits take at least
    in_view: float = 0.84  # share of the widest label that must show; one that lacks its very edge is read

    # Cleaning a label. Pixels are those of a window, in which a digit is 32 high.
    stroke: int = 15  # pixels; wider than the boldest stroke
    tile_edge: int = 52  # pixels; no digit has so long a straight line
    widest_space: int = 8  # pixels left between two digits, so that they read as one number
    quiet_ink: float = 0.27  # share of the digits' contrast that is ink on a plain tile; it keeps hairlines
    busy_ink: float = 0.45  # the same on a textured tile; it sheds the texture
    full_ink: float = 0.8  # quantile and share of the contrast: a stroke's core, clear of anti-aliasing
    shortest: float = 0.55  # digit heights, of a small old-style figure
    tallest: float = 1.5  # digit heights, of one with a shadow or an underline
    widest: float = 2.4  # digit heights, of two digits that touch
    sliver: float = 0.35  # digit heights; a narrower mark at the window's side is a neighbour's
    off_level: float = 0.375  # digit heights from the window's middle; farther is another line
    off_place: float = 0.8  # digit heights from where the label should be; farther is clutter
    wider_label: float = 1.1  # times the board's widest label, within which a far mark is still a digit
    broken: int = 6  # pixels; the pieces of a broken digit lie this close to the rest

    # Comparing crops
    print_height: float = 4.4  # standard deviations of the ink that a fingerprint spans: the whole digit
    print_blur: float = 1.5  # pixels; it forgives aliasing
    alike: int = 45  # levels of a fingerprint; two numbers, even a tiny 3 and 8, differ by far more
    unlike: int = 110  # the same: a stroke that one has and the other lacks; noise and blur make less
    same_contrast: float = 0.5  # the fainter crop's contrast over the stronger one's; a ghost has less
    same_colour: int = 60  # distance in RGB; thin strokes vary this much with their anti-aliasing

    # The forms in which the engines see a crop
    softening: float = 1.6  # pixels of blur, which rounds off a pixel font and joins segments
    smaller: float = 0.8  # scale at which digits are about 24 pixels high, which Tesseract reads best
    narrower: float = 0.75  # scale across, for a wide font
    wider: float = 1.35  # scale across, for a narrow font

    # Weighing readings, by the recognizer's probabilities. Support is one of those plus Tesseract's weight.
    possible: float = 0.3  # enough to say where a board lies, but not what a tile is
    likely: float = 0.5  # a mean that no other value can also reach
    sure: float = 0.9  # in both first forms of a crop, it makes a second look needless
    contest: float = 0.55  # with which one form alone keeps another value from being firm
    abstention: float = 0.75  # the weight of a form in which no label is seen, of 1
    tesseract_weight: float = 0.4  # under `likely`: alone, it can cast doubt but cannot read a tile
    same_shape: float = 0.6  # of an S as a 5; under 1, so that letters are never sure numbers

    # Choosing the rectangle that is the board
    probes: int = 5  # cells read before the rest of a grid is thought worth reading
    most_trimmed: int = 3  # rows or columns of timers and buttons in line with one side of a board
    wrong_label_cost: float = 0.1  # tiles, for a label that is repeated or too high: it may be misread
    no_label_cost: float = 0.6  # tiles, for a cell with none: it is more likely off the board
    mark_bonus: float = 0.001  # tiles, for an unread mark; it only breaks ties
    board_like: float = 0.6  # share of a set of tiles, from which a grid is a badly read board
    fewest_numbers: int = 5  # in an incomplete grid, or one of letters; fewer line up by chance
    most_blanks: int = 2  # empty cells that a game may have; more are labels that were lost

    # Elimination
    plausible: float = 0.15  # support that a crop must give a number that is left over, to be filled in
    clear: float = 0.4  # support from which a tile stands by itself: half of its forms are sure of it
    cells_a_fill: int = 6  # a board that needs more filled in than one cell in so many was not read
    two_digits: int = 10  # cells; up to here, the digits of a mirrored board can all but make a set


TILES = TileLimits()
