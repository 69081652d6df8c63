"""Every threshold by which a labelled board is accepted or doubted, with its unit and its reason."""

from dataclasses import dataclass


@dataclass(frozen=True)
class CheckLimits:
    # The reading
    confirmed: float = 0.55  # share of the tiles that both engines read alike; mirrored digits fall short
    rival: float = 0.25  # share of a tile's support, from which another value is a second reading
    colourful: float = 1 / 3  # share of the tiles; where no colour has so many, a 0 may have its own too

    # Tiles at rest
    well_read: float = 0.6  # share of the cells that are firm; with fewer, no cause is named
    most_shift: float = 0.2  # cells; the tiles of a wooden puzzle stand up to half of this out of line
    tidy: float = 0.04  # cells; printed labels usually stray less, and hand-lettered ones more
    untidy: float = 3.5  # times the usual shift, which is no longer the lettering's doing

    # The board's sides. A line is one pixel of a thumbnail, in which a cell has 25.
    small_board: int = 6  # cells; so few make a full set by chance in a part of a larger grid
    strip: int = 6  # lines of the next row that are compared, which stops short of its numbers
    fewest_lines: int = 3  # that must look like tiles; fewer may be the last row's own edge
    same_strip: int = 6  # grey levels; strips that differ less show the same thing
    edges: int = 10  # grey levels; a strip that varies more within each cell shows tile edges
    same_margin: int = 2  # lines by which the margins of a window that fits its board may differ

    # Several grids in one image, and several images
    sound_bonus: float = 1.5  # tiles; a sound board beats a grid with one number more, but not with two
    second_board: float = 0.75  # share of a set of tiles, from which a grid beside a board is a board too
    preview: float = 0.55  # share of the board's area that a preview of the goal has at most
    same_window: int = 8  # pixels within which boards of one size are taken to lie in one place


CHECKS = CheckLimits()
