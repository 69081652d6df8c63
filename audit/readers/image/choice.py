"""Choose what to report among the layouts found in one image."""

from collections.abc import Sequence

from audit.puzzle.board import Board
from audit.readers.image.layout import Layout
from audit.readers.reading import Doubt, Quad, Sighting

HINT = "if there is one, give its size with --size RxC or its place with --crop LEFT,TOP,WIDTH,HEIGHT"
NO_BOARD = f"no board of numbered tiles was found: {HINT}"
BOARD_LIKE = 0.6  # the completeness from which a layout is a badly read board, and not something else
PREVIEW = 0.7  # a goal preview's width, at most, as a share of the board's

Finding = tuple[Layout, Board | Doubt]


def is_board_like(layout: Layout) -> bool:
    return layout.completeness >= BOARD_LIKE and (layout.distinct >= 4 or layout.completeness == 1)


def choose(findings: Sequence[Finding]) -> Sighting:
    boards = [finding for finding in findings if is_board_like(finding[0])]
    if not boards:
        return Sighting(Doubt(NO_BOARD))
    # A sound reading stands, unless it is of only a part of what another layout shows.
    boards.sort(key=lambda finding: -finding[0].distinct - 1.5 * isinstance(finding[1], Board))
    apart: list[Finding] = []
    for finding in boards:
        if not any(other.holds(finding[0]) or finding[0].holds(other) for other, _ in apart):
            apart.append(finding)
    apart = [
        finding
        for finding in apart
        if finding is apart[0] or finding[0].distinct >= 5 or isinstance(finding[1], Board)
    ]
    layout, result = max(apart, key=lambda finding: _width(finding[0]))
    if any(other is not layout and _width(other) > PREVIEW * _width(layout) for other, _ in apart):
        best = (
            result.best if isinstance(result, Doubt) else tuple(tuple(map(str, row)) for row in result.grid)
        )
        result = Doubt("the image shows two boards: choose one with --crop LEFT,TOP,WIDTH,HEIGHT", best)
    return Sighting(result, quads=_quads(layout))


def _width(layout: Layout) -> float:
    corners = layout.quads.reshape(-1, 2)
    return float(corners[:, 0].max() - corners[:, 0].min())


def _quads(layout: Layout) -> tuple[Quad, ...]:
    return tuple((tuple(a), tuple(b), tuple(c), tuple(d)) for a, b, c, d in layout.quads.round(1).tolist())
