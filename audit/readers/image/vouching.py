"""Let the images of one batch check one another."""

from collections.abc import Sequence

from audit.puzzle.board import Board
from audit.readers.image.choice import Finding
from audit.readers.reading import Doubt


def cross_checked(outcomes: Sequence[Finding | Doubt], size_given: bool) -> list[Finding | Doubt]:
    """Doubt an oblong board that lies cell for cell on a larger one in another image.

    A banner or the window's edge can hide a whole row and leave a full set of tiles.
    """
    sound = [each for each in outcomes if isinstance(each, Finding) and isinstance(each.result, Board)]
    windows = list(
        {(each.layout.size, *each.layout.quads[0, 0] // 8): each.layout for each in sound}.values()
    )

    def checked(outcome: Finding | Doubt) -> Finding | Doubt:
        if size_given or isinstance(outcome, Doubt) or isinstance(outcome.result, Doubt):
            return outcome
        size = outcome.layout.size
        for larger in windows if size.rows != size.cols else ():
            if larger.size.cells > size.cells and len(outcome.layout.cells_in_common(larger)) == size.cells:
                return outcome.doubted(
                    f"only {size} cells show where another image has a {larger.size} board: "
                    "part of it may be covered or cut off"
                )
        return outcome

    return [checked(outcome) for outcome in outcomes]
