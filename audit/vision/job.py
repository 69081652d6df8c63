"""One image on its way through the pipeline."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from audit.messages import AuditError, Message, verbatim
from audit.puzzle.board import Board
from audit.readings.values import Doubt, Sighting
from audit.vision.checks.choice import NO_BOARD, FirmLabels
from audit.vision.shot import BadImage, Shot


@dataclass(eq=False, slots=True)
class Job:
    shot: Shot
    is_goal: bool
    seen: Sighting = Sighting(Doubt(NO_BOARD))  # noqa: RUF009
    is_final: bool = False  # no further search could change `seen`
    firm: Sequence[FirmLabels] = ()  # what OCR read beyond doubt, where that made no board

    @property
    def is_boardless(self) -> bool:
        """Whether not one tile was named."""
        result = self.seen.result
        return isinstance(result, Doubt) and all(word == "?" for row in result.best for word in row)

    @contextlib.contextmanager
    def failing_alone(self) -> Iterator[None]:
        """Whatever goes wrong with an image becomes that image's outcome."""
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
            self.seen, self.is_final = (
                Sighting(Doubt(error.message if isinstance(error, BadImage) else bug)),
                True,
            )


def board_in(seen: Sighting | None) -> Board | None:
    return seen.result if seen and isinstance(seen.result, Board) else None
