"""Find the lattices that labels form: first in the way that suits most screenshots, then in every other."""

from collections.abc import Sequence
from dataclasses import dataclass

from audit.vision.cells.glyphs import COLOURS, GREY, Ink, Tint, channel, find_glyphs
from audit.vision.cells.labels import (
    DIGIT_GAP,
    SPACE_GAP,
    join_glyphs,
    pooled,
    spotted,
)
from audit.vision.cells.lattice import Lattice, best_apart, find_lattices
from audit.vision.pixels import Pixels

USUAL_PIXELS = 2_500_000  # in the finest level of an ordinary search
LATTICES_A_SEARCH = 4


@dataclass(frozen=True, slots=True)
class Search:
    tints: Sequence[Tint] = (GREY,)
    cores: Sequence[float] = (0.5,)  # see find_glyphs
    least_chance: float = 0.25  # that a glyph is a digit
    widest_gap: float = DIGIT_GAP
    unruled: bool = False
    zoom: float = 1


QUICK = Search()
THOROUGH = (
    Search(cores=(0.35, 0.65), least_chance=0.1, unruled=True),  # hairlines, and digits that touch something
    Search(least_chance=0),  # letters, and a font unlike any that the spotter has seen
    Search((GREY, *COLOURS)),  # ink that differs from its tile in hue alone, as over a photo
    Search(zoom=2),  # tiny digits
    Search(widest_gap=SPACE_GAP),  # twelve printed as "1 2"
)


def lattices_of_labels(pixels: Pixels, search: Search) -> list[Lattice]:
    """The likeliest lattices, best first."""
    scale = 1.0
    while pixels.shape[0] * pixels.shape[1] * scale**2 > USUAL_PIXELS:
        scale /= 2
    by_tint = [
        pooled(
            [
                join_glyphs(spotted(glyphs, Ink(tint, glyphs.light)), search.least_chance, search.widest_gap)
                for core in search.cores
                for glyphs in find_glyphs(channel(pixels, tint), scale * search.zoom, core, search.unruled)
            ]
        )
        for tint in search.tints
    ]
    # One tint may show the numbers free of clutter, or each tile may need a tint of its own.
    sets = [*by_tint, pooled(by_tint)] if len(by_tint) > 1 else by_tint
    return best_apart([lattice for labels in sets for lattice in find_lattices(labels)])[:LATTICES_A_SEARCH]
