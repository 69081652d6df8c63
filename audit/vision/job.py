"""One image on its way through the pipeline."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from audit.messages import AuditError, Message, verbatim
from audit.puzzle.board import Board
from audit.readings.values import Doubt, ImageReading
from audit.vision.checks.choice import NO_BOARD, TWO_BOARDS, FirmLabels
from audit.vision.checks.surroundings import OUT_OF_PLACE, PART_OF_MORE
from audit.vision.shot import BadImage, Shot

# Doubts that are no failure to read, so that a match does not lift them.
STANDING = {TWO_BOARDS.code, PART_OF_MORE.code, *OUT_OF_PLACE}


@dataclass(eq=False, slots=True)
class ImageJob:
    shot: Shot
    is_goal: bool
    index: int = 0  # in its batch, where the goals come first
    seen: ImageReading = ImageReading(Doubt(NO_BOARD))  # noqa: RUF009
    is_final: bool = False  # no further search could change `seen`
    has_failed: bool = False
    firm: Sequence[FirmLabels] = ()  # what OCR read beyond doubt, where that made no board

    @property
    def is_boardless(self) -> bool:
        """Whether not one tile was named."""
        result = self.seen.result
        return isinstance(result, Doubt) and all(word == "?" for row in result.best for word in row)

    @property
    def may_be_a_picture(self) -> bool:
        """Whether it opened, and neither OCR nor a goal image has accounted for its tiles."""
        seen = self.seen
        if seen.read_by != "ocr":
            return seen.goal_image is None or not seen.quads
        if isinstance(seen.result, Board) or self.has_failed:
            return False
        return not (seen.result.has_no_blank or seen.result.reason.code in STANDING)

    @contextlib.contextmanager
    def failing_alone(self) -> Iterator[None]:
        """Turn any error into this image's outcome, so that the other images are still read."""
        try:
            yield
        except AuditError:
            raise
        except Exception as error:
            bug = Message(
                "image-bug",
                "the reader failed on this image, which is a bug ({error})",
                error=verbatim(repr(error)),
            )
            self.seen = ImageReading(Doubt(error.message if isinstance(error, BadImage) else bug))
            self.is_final = self.has_failed = True


def board_in(seen: ImageReading | None) -> Board | None:
    return seen.result if seen and isinstance(seen.result, Board) else None
