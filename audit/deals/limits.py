"""Every threshold by which frames are settled and boards are sorted, with its unit and its reason."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    # Comparing frames
    noise: int = 20  # grey levels; less is dithering, codec noise or a slow glow
    faded: float = 0.35  # share of its contrast; an edge that keeps less is gone
    board_change: float = 0.0005  # share of the board; one changed digit on a 10x10 board is about twice this
    cell_middle: float = 0.7  # share of a cell's side that is clear of its neighbours' shadows
    cell_change: float = 0.004  # share of that middle; a thin, small digit is about three times this
    page_change: float = 0.001  # share of a frame with no known board: more than a timer, less than a tile
    nearly_same: float = 0.08  # share of the edges, which a clock or a highlighted button may change
    mostly_still: float = 0.3  # share of the edges, which sparkles may change; a shuffle changes more
    other_screen: float = 0.5  # share of the edges round the board; a menu differs by more than a score does
    same_place: float = 0.05  # share of the board's width, by which two readings of it may differ
    same_tile: float = 0.88  # correlation; one tile in two frames gives 0.95, and a 6 and an 8 about 0.8

    # Settling
    settle: float = 0.25  # seconds; an animated shuffle pauses up to 0.17 s, and quick deals 0.4 s
    between_moves: float = 0.12  # seconds still, when tracing play; longer than a GIF's frame of a slide
    patience: float = 1.5  # seconds still that end a first look; games show their goal for about 0.5 s
    idle: float = 0.4  # the same, for an idle page, which may still be decoding images
    frame_gap: float = 0.08  # seconds between the frames that are taken of a live game
    sample_gap: float = 0.2  # seconds between the frames that are read while the pixels never keep still
    samples_read: int = 3  # samples that must be read as one board, for it to count as still
    samples_unread: int = 6  # samples that must be nearly the same, for a screen that can't be read
    lost: float = 2.0  # seconds of motion, after which the board may no longer be where it was
    search_eagerly: float = 5.0  # seconds with no board, after which it is looked for only once a second
    second_looks: tuple[float, ...] = (0.6, 1.5)  # seconds at which an unread board is retried, for a fade-in

    # Sorting
    quickest_slide: float = 0.15  # seconds; a person makes five a second, and an animated shuffle ten or more
    most_slides: int = 8  # slides that are searched for between two views of a board
    chance: int = 1000  # no more than one fair deal in so many may lie close enough to be taken for play
    fewest_cells: int = 8  # with fewer, a board can look like a goal or a near copy by chance
    brief: float = 0.35  # seconds; a board on show for less is a deal only where the others are as quick
    shuffle_step: float = 0.8  # seconds; the slowest step of a shuffle that walks away from the goal
    long_enough: float = 2.0  # seconds; a longer still period says no more about a recording's pace
    fewest_intros: int = 3  # times that a board must come before a deal, to count as an intro
    before_most: float = 0.8  # share of the deals that an intro must come before
    mistaken: float = 0.125  # share of the tiles of a covered board, which may be recognised wrongly


LIMITS = Limits()
