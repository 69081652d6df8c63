"""The pieces of a picture that is known only from one shuffled board."""

import hashlib
from collections.abc import Iterator, Sequence
from functools import cached_property

import cv2
import numpy as np

from audit.puzzle.board import Board
from audit.puzzle.goals import in_reading_order
from audit.readings.values import Picture
from audit.vision.cells.extent import whole_board
from audit.vision.cells.grid import Grid
from audit.vision.cells.scene import Layout, Scene, colours_of
from audit.vision.checks.blank import Blank, Holes, blank_piece
from audit.vision.picture_limits import FINDING, JOINING
from audit.vision.pixels import Pixels, cut_into_cells, put_together
from audit.vision.tiles.assembly import Joins
from audit.vision.tiles.pairing import Pairing, pair
from audit.vision.tiles.piece_search import PLACES_KEPT, find_pieces, merit, shows_two_boards

CELL = 32, 160  # the least and the most pixels that a piece is kept at


class Pieces:
    """A picture's pieces, each known by its cell on the first board that showed it."""

    def __init__(self, shot: Scene, grid: Grid) -> None:
        self.size, self._shot, self._place = grid.size, shot, grid
        ring = grid.part(-1, -1, grid.cols + 2, grid.rows + 2).corners
        left, top, width, height = cv2.boundingRect(ring.astype(np.float32))
        self._scene = Scene(shot.pixels, (left, top, width, height))
        self._grid = grid.mapped(self._scene.from_image)
        self._places = {shot.shape: [Layout(grid, self._grid)]}
        self._cell = int(np.clip(np.hypot(*grid.steps.T).min(), *CELL))
        self._board = self._scene.straightened(self._grid, self._cell)
        self._learnt: tuple[int, ...] | None = None  # the order of the pieces in an image of the picture
        self._joins: dict[int | None, Joins] = {}
        self._pictures: dict[object, Picture] = {}

    @cached_property
    def holes(self) -> Holes:
        return Holes.of(self._scene, self._grid)

    @cached_property
    def _own_blank(self) -> Blank | None:
        """The blank that the first board shows, if any."""
        return blank_piece([], self.holes, self.size)

    @property
    def joins(self) -> Joins:
        return self._joins_without(self._own_blank.piece if self._own_blank else None)

    def _joins_without(self, blank: int | None) -> Joins:
        if blank not in self._joins:
            self._joins[blank] = Joins.of(self._board, self.size, blank)
        return self._joins[blank]

    @property
    def shows_its_blank(self) -> bool:
        return self._own_blank is not None and not self._own_blank.is_guess

    @property
    def is_outlined(self) -> bool:
        """Whether the first board ends on every side, and so is not part of a larger one."""
        layout, _ = whole_board(self._shot, self._shot, Layout(self._place, self._place), None)
        return layout.shot.size == self.size

    @property
    def is_a_deal(self) -> bool:
        """Whether the first board is shuffled, and is the only one in its shot."""
        if self._is_whole(range(self.size.cells)):
            return False
        large = (
            each for each in self._beside if each.layout.shot.area > FINDING.second_board * self._place.area
        )
        return all(self.joins.fits(each.pieces) for each in large)

    def _is_whole(self, order: Sequence[int]) -> bool:
        return self.size.cells >= JOINING.fewest_cells and self.joins.is_whole(order)

    def is_finished(self, pairing: Pairing) -> bool:
        """Whether an order is finished. The shuffled order must fit badly, or lighting could mislead."""
        is_mixed = not self.joins.fits(range(self.size.cells), JOINING.mixed)
        is_clear = pairing.whole and not pairing.twins and is_mixed
        return is_clear and self._is_whole(pairing.pieces)

    @cached_property
    def _beside(self) -> list[Pairing]:
        own = Pairing.in_place(Layout(self._place, self._grid))
        found = find_pieces(self._shot, self._scene, self._grid, [own])
        return [each for each in found if each.whole and not each.layout.shot.overlaps(self._place)]

    @cached_property
    def _preview(self) -> tuple[int, ...] | None:
        """The order of the pieces in a whole picture beside the first board."""
        return next(
            (one.pieces for one in self._beside if not one.twins and self.joins.fits(one.pieces)), None
        )

    def colours_in(self, image: Scene) -> float:
        """The share of the pieces' colours that an image has too."""
        own, other = colours_of(self._board), colours_of(image.pixels)
        return float(own[other > own / len(self._place.places)].sum())

    def learn_order(self, image: Scene) -> bool:
        """Whether an image shows the picture whole: where the board lies, all over, or somewhere in it."""
        all_over = Grid.from_box(0, 0, image.extent[0], image.extent[1], self.size)

        def found() -> Iterator[Pairing | None]:
            for layout in (*self._places.get(image.shape, ()), Layout(all_over, self._grid)):
                yield pair(image, self._scene, layout)
            yield from find_pieces(image, self._scene, self._grid)

        orders = (one.pieces for one in found() if one and one.whole and one.shuffled and not one.twins)
        self._learnt = next((order for order in orders if self.joins.is_whole(order)), None)
        return self._learnt is not None

    def find(self, shot: Scene, hints: Sequence[Grid]) -> list[Pairing]:
        """The boards of these pieces where one was before, or at a hint. The likeliest is first."""
        found = []
        for layout in self._places.get(shot.shape, ()):
            if (pairing := pair(shot, self._scene, layout)) and pairing.whole:
                return [pairing]
            found.append(pairing)
        found += (
            pair(shot, self._scene, Layout(hint, self._grid)) for hint in hints if hint.size == self.size
        )
        # Pieces in order where no deal lay may be a preview, beside a board that was not found.
        return self._noted(shot, [each for each in found if each and not self._is_in_order(each)])

    def search(self, shot: Scene) -> list[Pairing]:
        """Search a whole shot for boards of these pieces. The whole picture counts only as a last resort."""
        found = find_pieces(shot, self._scene, self._grid)
        deals = [each for each in found if not self._is_in_order(each)]
        return self._noted(shot, deals) if deals or self._beside else found

    def _is_in_order(self, pairing: Pairing) -> bool:
        return pairing.whole and self.size.cells >= JOINING.fewest_cells and self.joins.fits(pairing.pieces)

    def _noted(self, shot: Scene, found: list[Pairing]) -> list[Pairing]:
        found.sort(key=lambda each: (not each.whole, -merit(each)[2]))
        if found and found[0].whole and not shows_two_boards(found):
            self._places[shot.shape] = [found[0].layout, *self._places.get(shot.shape, ())][:PLACES_KEPT]
        return found

    def numbering(self, blank: Blank) -> Board:
        """Number the pieces as in the best guess at the picture."""
        order = self._guess(blank)
        numbers = dict(zip(order, in_reading_order(self.size, order.index(blank.piece)).tiles, strict=True))
        return Board(self.size, tuple(numbers[piece] for piece in range(self.size.cells)))

    def _guess(self, blank: Blank) -> tuple[int, ...]:
        return self._preview or self._joins_without(blank.piece).best

    def picture(self, blank: Blank, shown: tuple[int, ...] | None) -> Picture:
        """Describe the picture. `shown` is the order of the pieces in a shot of the finished picture."""
        shown = self._preview or self._learnt or shown
        if (blank, shown) not in self._pictures:
            order, numbers = shown or self._guess(blank), self.numbering(blank).tiles
            self._pictures[blank, shown] = Picture(
                hashlib.sha256(self._board.tobytes() + b"%d" % blank.piece).hexdigest(),
                Board(self.size, tuple(numbers[piece] for piece in order)),
                cv2.imencode(".png", cv2.cvtColor(self._arranged(order), cv2.COLOR_RGB2BGR))[1].tobytes(),
                shown is not None,
                blank.is_guess,
            )
        return self._pictures[blank, shown]

    def _arranged(self, order: Sequence[int]) -> Pixels:
        across, down = np.hypot(*self._grid.steps.T)
        faces, shape = cut_into_cells(self._board, self.size), (round(self._cell * across / down), self._cell)
        return put_together(np.stack([cv2.resize(faces[piece], shape) for piece in order]), self.size)
