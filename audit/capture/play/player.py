"""Make moves in a live game, and confirm them from the pixels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from statistics import median_high

import cv2
import numpy as np

from audit.capture.dealer import Dealer
from audit.capture.page_reader import PageReader
from audit.deals.frames import Frame, Pixels, changed_share, cut
from audit.deals.limits import LIMITS
from audit.deals.settling import NeverSettled
from audit.puzzle.board import Board
from audit.puzzle.moves import neighbours
from audit.puzzle.parity import reaches
from audit.puzzle.solver import solve
from audit.readings.values import Crop, Picture, Point, Quad

CROP_SIDE = 32  # pixels that a cell is shrunk to
ARRIVED = 0.3  # of the difference between a tile and the blank, which a moved tile may keep from its old self
REPEAT_SECONDS = 0.35  # before a click that did nothing is made again
KEY_REPEAT_SECONDS = 1.0  # longer, since a key that was only late would move a second tile
MOVE_SECONDS = 2.5  # some games lock their input for most of a second
FIRST_MOVE_SECONDS = 1.2  # for a kind of input that may not be the game's
READINGS = 3  # tries at a board that may still be gliding
MOST_SURPRISES = 5
ARROWS = {(0, 1): "ArrowRight", (0, -1): "ArrowLeft", (1, 0): "ArrowDown", (-1, 0): "ArrowUp"}


class Input(Enum):
    CLICK = auto()
    TILE_KEYS = auto()  # an arrow key gives the direction in which the tile moves
    BLANK_KEYS = auto()
    DRAG = auto()
    TWO_CLICKS = auto()  # on the tile, and then on its new place


class Stopped(Exception):
    """This game can be played no further."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause)
        self.cause = cause  # one of the note's STOPS


@dataclass
class Player:
    """One game, on the page that `dealer` has just dealt."""

    dealer: Dealer
    page_reader: PageReader
    deadline: float
    frame: Frame  # the one that was last read
    input: Input = Input.CLICK
    after_move: Callable[[], None] = lambda: None
    board: Board = field(init=False)
    quads: Sequence[Quad] = field(init=False)
    picture: Picture | None = field(init=False)
    _box: Crop = field(init=False)
    _cells: list[Pixels] = field(init=False)  # as they were after the last move
    moves: int = 0
    hurries: bool = True  # whether moves are made without checking each one, until that goes wrong
    _took: list[float] = field(default_factory=list)  # the seconds of each move that was watched
    most_disturbed: int = 0  # other cells that have changed along with one move

    def __post_init__(self) -> None:
        self.screen = self.dealer.screen
        if not self._read(self.frame):
            raise Stopped("unread")

    @property
    def uses_keys(self) -> bool:
        return self.input in (Input.TILE_KEYS, Input.BLANK_KEYS)

    @property
    def pace(self) -> float:
        """The seconds that the game takes over a move."""
        return median_high(self._took) if self._took else 0

    def reread(self) -> None:
        size = self.board.size
        for tries in range(READINGS):
            try:
                if (
                    self._read(self.dealer.watcher.settled(self.dealer.options.settle * (1 + 2 * tries)))
                    and self.board.size == size
                ):
                    return
            except NeverSettled:
                break
        raise Stopped("lost")

    def find_input(self, avoiding: Sequence[Board]) -> None:
        """Try each kind of input until one moves the tile that was meant."""
        for kind in Input:
            self.input, cell = kind, self.spare_move(avoiding)
            wanted = self.board.swapped(cell, self.board.blank)
            self.slide(cell, FIRST_MOVE_SECONDS)
            self.reread()
            if self.board == wanted:
                return
        raise Stopped("no-move")

    def spare_move(self, avoiding: Sequence[Board]) -> int:
        """A cell next to the blank whose move makes none of these boards, or else the least likely one."""
        board, blank = self.board, self.board.blank
        ranks = {goal: rank for rank, goal in reversed(list(enumerate(avoiding)))}
        return max(
            neighbours(board.size)[blank],
            key=lambda cell: ranks.get(board.swapped(cell, blank), len(avoiding)),
        )

    def approach(self, target: Board) -> int:
        """Play until a reading shows one move left. Return the cell of the tile that makes that move."""
        for _ in range(MOST_SURPRISES):
            if self.board == target:
                self.slide(self.spare_move([]))
            if not reaches(self.board, target):
                break
            *moves, last = solve(self.board, target).moves or (0,)
            is_followed, expected = last and all(self._step(tile) for tile in moves), self.board
            self.reread()
            if is_followed and self.board == expected:
                return self.board.tiles.index(last)
            self.hurries = False
        raise Stopped("lost")

    def lead_blank(self, goal: int) -> None:
        if self.board.blank == goal:
            return
        distance = self.board.size.distance
        for _ in range(self.board.size.cells):
            if self.board.blank != goal and not self.slide(
                min(neighbours(self.board.size)[self.board.blank], key=lambda cell: distance(cell, goal))
            ):
                self.reread()
        self.reread()
        if self.board.blank != goal:
            raise Stopped("lost")

    def slide(self, cell: int, seconds: float = MOVE_SECONDS) -> bool:
        """Slide the tile in a cell next to the blank. False if it was not seen to arrive."""
        self._check_time()
        before, blank = self._cells, self.board.blank
        began = pushed = self.screen.now()
        self.push(cell)
        earlier = before
        while self.screen.now() < began + seconds or earlier is before:
            frame = self.screen.look(self._box)
            now = self.crops(frame, corner=self._box[:2])
            changed = changed_cells(before, now)
            at_rest = not changed_cells(earlier, now) & {cell, blank}
            if {cell, blank} <= changed and (
                at_rest
                or (
                    _looks_like(now[blank], before[cell], before[blank])
                    and _looks_like(now[cell], before[blank], before[cell])
                )
            ):
                self._cells, self.board, self.moves = now, self.board.swapped(cell, blank), self.moves + 1
                self.most_disturbed = max(self.most_disturbed, len(changed) - 2)
                self._took.append(frame.time - began)
                self.after_move()
                return True
            if blank not in changed and frame.time > pushed + self.repeat_seconds:
                pushed = self.screen.now()
                self.push(cell)
            earlier = now
        return False

    @property
    def repeat_seconds(self) -> float:
        return KEY_REPEAT_SECONDS if self.uses_keys else REPEAT_SECONDS

    def push(self, cell: int, heading: tuple[int, int] | None = None) -> None:
        """Ask the game to move a cell's tile into the blank. `heading` is its step in rows and columns."""
        cols, blank = self.board.size.cols, self.board.blank
        if self.uses_keys:
            down, across = heading or (blank // cols - cell // cols, blank % cols - cell % cols)
            sign = 1 if self.input is Input.TILE_KEYS else -1
            self.screen.press(ARROWS[sign * down, sign * across])
        else:
            self.bring(cell, blank, self.input)

    def bring(self, cell: int, place: int, how: Input | None) -> None:
        """Ask the game with the pointer to move a cell's tile to another place."""
        if how is Input.DRAG:
            self.screen.drag(self._centre(cell), self._centre(place))
        else:
            for each in (cell, place) if how is Input.TWO_CLICKS else (cell,):
                self.screen.click(self._centre(each))

    def crops(
        self, frame: Frame, share: float = LIMITS.cell_middle, corner: tuple[int, int] = (0, 0)
    ) -> list[Pixels]:
        """Each cell's middle, in a frame whose top left is at `corner` of the window."""
        crops: list[Pixels] = []
        for quad in np.array(self.quads) - corner:
            sides = np.maximum(np.ptp(quad, axis=0) * share, 1)
            left, top, width, height = (round(value) for value in (*(quad.mean(axis=0) - sides / 2), *sides))
            part = cut(frame.screenshot.pixels, (left, top, width, height))
            crops.append(np.asarray(cv2.resize(part, (CROP_SIDE, CROP_SIDE), interpolation=cv2.INTER_AREA)))
        return crops

    def has_moved(self, cell: int, place: int, frame: Frame) -> bool:
        """Whether a place now looks as that cell did when the board was last read."""
        before = self.crops(self.frame)
        return _looks_like(self.crops(frame)[place], before[cell], before[place])

    def _step(self, tile: int) -> bool:
        cell = self.board.tiles.index(tile)
        if not self.hurries:
            return self.slide(cell)
        self._check_time()
        self.push(cell)
        self.board, self.moves = self.board.swapped(cell, self.board.blank), self.moves + 1
        self.screen.wait(self.pace)
        self.after_move()
        return True

    def _check_time(self) -> None:
        if self.screen.now() > self.deadline:
            raise Stopped("time")

    def _centre(self, cell: int) -> Point:
        x, y = np.mean(self.quads[cell], axis=0)
        return float(x), float(y)

    def _read(self, frame: Frame) -> bool:
        image_reading = self.page_reader.read(frame.screenshot)
        if not (isinstance(image_reading.result, Board) and image_reading.quads):
            return False
        self.picture = image_reading.picture
        self.frame, self.board, self.quads = frame, image_reading.result, image_reading.quads
        points = np.array(self.quads).reshape(-1, 2).clip(0)
        (left, top), (width, height) = points.min(axis=0), np.ptp(points, axis=0)
        self._box, self._cells = (int(left), int(top), int(width), int(height)), self.crops(frame)
        return True


def changed_cells(before: Sequence[Pixels], after: Sequence[Pixels]) -> set[int]:
    return {
        cell
        for cell, pair in enumerate(zip(before, after, strict=True))
        if changed_share(*pair) > LIMITS.cell_change
    }


def _looks_like(crop: Pixels, wanted: Pixels, other: Pixels) -> bool:
    return bool(cv2.norm(crop, wanted, cv2.NORM_L1) < ARRIVED * cv2.norm(other, wanted, cv2.NORM_L1))
