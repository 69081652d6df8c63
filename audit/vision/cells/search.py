"""Find the lattices that labels form: in the way that suits most screenshots, or in a rarer one."""

from dataclasses import dataclass, replace

from audit.vision.cells.glyphs import COLOURS, GREY, Colour, Ink, Tint, channel, distance_from, find_glyphs
from audit.vision.cells.labels import join_glyphs, pooled, spotted
from audit.vision.cells.lattice import Lattice, best_apart, find_lattices
from audit.vision.cells.limits import CELLS
from audit.vision.pixels import Array, Pixels


@dataclass(frozen=True, slots=True)
class LabelSearch:
    tints: tuple[Tint, ...] = (GREY,)
    least_chance: float = CELLS.digit_chance  # that a glyph is a digit
    widest_gap: float = CELLS.digit_gap
    ink_colour: Colour | None = None  # if it is given, marks of any other colour are not seen
    most_pixels: int = CELLS.usual_pixels  # in the finest level that is searched


QUICK = LabelSearch()
SPACED = LabelSearch(widest_gap=CELLS.space_gap)  # twelve printed as "1 2"
FINER = LabelSearch(most_pixels=4 * CELLS.usual_pixels)  # a small window on a large desktop
LETTERS = LabelSearch(least_chance=0)  # and a font unlike any that the spotter has seen
COLOURED = LabelSearch((GREY, *COLOURS))  # ink that differs from its tile in hue alone, as over a photo


class LabelFinder:
    """Searches one image. It keeps the glyphs that it finds, as most searches start from the same ones."""

    def __init__(self, pixels: Pixels) -> None:
        self._pixels = pixels
        self._glyphs: dict[tuple[Tint, Colour | None, int], list[Array]] = {}

    def lattices(self, search: LabelSearch) -> list[Lattice]:
        """The likeliest lattices, best first."""
        by_tint = [
            pooled(
                [
                    join_glyphs(glyphs, search.least_chance, search.widest_gap)
                    for glyphs in self._spotted(tint, search.ink_colour, search.most_pixels)
                ]
            )
            for tint in search.tints
        ]
        # One tint may show the numbers free of clutter, or each tile may need a tint of its own.
        sets = [*by_tint, pooled(by_tint)] if len(by_tint) > 1 else by_tint
        found = best_apart([lattice for labels in sets for lattice in find_lattices(labels)])
        return [
            replace(lattice, ink_colour=search.ink_colour)
            for lattice in found[: CELLS.lattices_a_search]
            if not _is_text_beside(lattice, found[0])
        ]

    def _spotted(self, tint: Tint, colour: Colour | None, most_pixels: int) -> list[Array]:
        if (tint, colour, most_pixels) not in self._glyphs:
            plane = distance_from(self._pixels, colour) if colour else channel(self._pixels, tint)
            scale = 1.0
            while plane.size * scale**2 > most_pixels:
                scale /= 2
            self._glyphs[tint, colour, most_pixels] = [
                spotted(glyphs, Ink(tint, glyphs.light))
                for glyphs in find_glyphs(plane, scale, (False,) if colour else (False, True))
            ]
        return self._glyphs[tint, colour, most_pixels]


def _is_text_beside(lattice: Lattice, best: Lattice) -> bool:
    """Whether a lattice is text: it is smaller than the image's full board, and too ragged for a board."""
    is_ragged = lattice.merit < CELLS.ragged * len(lattice.labels)
    return best.is_full and is_ragged and lattice.grid.area < best.grid.area
