"""A view: what was on show for a while, and as much of its board as is known."""

from dataclasses import dataclass, field

import cv2

from audit.deals.frames import Pixels, box_around, cut
from audit.deals.known_tiles import Cells
from audit.puzzle.board import Board, Size
from audit.readings.values import ImageReading, Quad

MARGIN = 0.12  # of the board's side, kept around it: enough to read it again, and little else of the screen
EXCERPT_SIDE = 400  # pixels; about 20 kB a view, and a 10x10 board is still legible
JPEG_QUALITY = 88


@dataclass(frozen=True, slots=True)
class Excerpt:
    """The part of a frame near the board."""

    jpeg: bytes = b""
    quads: tuple[Quad, ...] = ()  # in its own pixels

    @classmethod
    def of(cls, pixels: Pixels, quads: tuple[Quad, ...], longest_side: int) -> "Excerpt":
        box = box_around(quads, MARGIN) if quads else None
        part = cut(pixels, box)
        scale = min(1.0, longest_side / max(part.shape[:2]))
        small = cv2.resize(part, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        _, jpeg = cv2.imencode(
            ".jpg", cv2.cvtColor(small, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY]
        )
        left, top = box[:2] if box else (0, 0)
        moved = ([(round((x - left) * scale, 1), round((y - top) * scale, 1)) for x, y in q] for q in quads)
        return cls(jpeg.tobytes(), tuple((a, b, c, d) for a, b, c, d in moved))


@dataclass(eq=False, slots=True)
class View:
    start: float
    end: float
    image_reading: ImageReading
    size: Size | None = None  # none where no board is on show
    cells: Cells = ()
    excerpt: Excerpt = field(default_factory=Excerpt)
    played_from: Board | None = None  # the last sound board, if a chain of legal slides led here from it
    screen: int = 0  # shared by the boards of one size whose surroundings look alike

    @property
    def is_uncut_deal(self) -> bool:
        """Whether it shows a picture's pieces and a blank, none of which could be named."""
        return self.image_reading.is_uncut and bool(self.image_reading.quads)

    @property
    def board(self) -> Board | None:
        """The board, if it was read soundly."""
        return self.image_reading.result if isinstance(self.image_reading.result, Board) else None
