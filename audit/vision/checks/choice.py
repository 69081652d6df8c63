"""Choose what to report among the layouts found in one image."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from audit.puzzle.board import Board
from audit.puzzle.goals import goal_name
from audit.readings.values import Doubt, Quad, Sighting
from audit.vision.checks.board import in_rows
from audit.vision.tiles.candidates import Layout, cells_in_common
from audit.vision.tiles.evidence import firm_number

CROP_FLAG = "--crop LEFT,TOP,WIDTH,HEIGHT"
HINT = f"if there is one, give its size with --size RxC or its place with {CROP_FLAG}"
NO_BOARD = f"no board of numbered tiles was found: {HINT}"
OTHER_GRID = (
    "the numbers that show are far from a set of tiles: this may be another game's grid, or a board "
    f"that is cut off or covered; if a whole board is there, give its place with {CROP_FLAG}"
)
BOARD_LIKE = 0.6  # the completeness from which a layout is a badly read board, and not something else
SECOND_BOARD = 0.75  # the same, for a smaller layout beside one that is so complete
FEWEST_NUMBERS = 5  # in an incomplete layout, before it counts as a board at all
PREVIEW = 0.55  # a goal preview's area, at most, as a share of the board's


@dataclass(frozen=True, slots=True)
class Finding:
    layout: Layout
    result: Board | Doubt

    @property
    def is_goal_shaped(self) -> bool:
        return isinstance(self.result, Board) and goal_name(self.result) is not None

    def doubted(self, reason: str, cells: tuple[int, ...] = ()) -> "Finding":
        if isinstance(self.result, Doubt):
            return Finding(self.layout, Doubt(reason, self.result.best, self.result.cells))
        words = [f"{tile}{'?' * (cell in cells)}" for cell, tile in enumerate(self.result.tiles)]
        return Finding(self.layout, Doubt(reason, in_rows(words, self.layout.size), cells))


def is_board_like(layout: Layout) -> bool:
    if layout.distinct < FEWEST_NUMBERS:
        return layout.completeness == 1 and not layout.around
    return layout.completeness >= BOARD_LIKE


def choose(findings: Sequence[Finding], others: Sequence[Layout], is_goal: bool) -> Finding | Doubt:
    """`findings` are the layouts that are like boards, and `others` the remaining grids of numbers."""
    # A sound reading stands, unless it is of only a part of what another layout shows.
    ranked = sorted(findings, key=lambda each: -each.layout.distinct - 1.5 * isinstance(each.result, Board))
    apart: list[Finding] = []
    for finding in ranked:
        if not any(other.layout.overlaps(finding.layout) for other in apart):
            apart.append(finding)
    # Beside a real board, three numbers that do not even make a sound one are something else.
    apart[1:] = [
        each for each in apart[1:] if each.layout.distinct >= FEWEST_NUMBERS or isinstance(each.result, Board)
    ]
    if not apart:
        return Doubt(OTHER_GRID if any(other.distinct >= 3 for other in others) else NO_BOARD)
    main, *rest = sorted(apart, key=lambda finding: -finding.layout.area)
    if main.layout.completeness >= SECOND_BOARD:
        # A table of scores holds many small numbers too.
        rest = [finding for finding in rest if finding.layout.completeness >= SECOND_BOARD]
    if not all(_is_preview(finding, main, is_goal) for finding in rest):
        return main.doubted(f"the image shows more than one board: choose one with {CROP_FLAG}")
    if isinstance(main.result, Board):
        if overruled := _overruled(main.layout, main.result, findings):
            return overruled
        for other in others:
            if main.layout.overlaps(other):
                if len(other.around) + other.distinct > 2 * main.layout.size.cells:
                    return main.doubted("these tiles are only a part of a larger grid of numbers")
            elif main.is_goal_shaped and not is_goal and main.layout.area < PREVIEW * other.area:
                return main.doubted(
                    "this may be a preview of the goal, beside a board that could not be read"
                )
    return main


def as_sighting(outcome: Finding | Doubt) -> Sighting:
    if isinstance(outcome, Doubt):
        return Sighting(outcome)
    corners = outcome.layout.quads.round(1).tolist()
    quads: list[Quad] = [(tuple(a), tuple(b), tuple(c), tuple(d)) for a, b, c, d in corners]
    return Sighting(outcome.result, quads=tuple(quads))


def _overruled(layout: Layout, board: Board, findings: Sequence[Finding]) -> Finding | None:
    """Each search is one more chance for a full set to come up by luck, so none may undo a firm reading."""
    for other in (finding.layout for finding in findings if finding.layout is not layout):
        for cell, theirs in cells_in_common(layout.quads, other.quads):
            tile, number = board.tiles[cell], firm_number(other.faces[theirs])
            # An earlier search may have lost one digit of two, or taken in a tile's edge.
            if tile and number and str(number) not in str(tile) and str(tile) not in str(number):
                return Finding(layout, board).doubted(
                    f"{board.size.place(cell)} is {tile} or {number}", (cell,)
                )
    return None


def _is_preview(finding: Finding, main: Finding, is_goal: bool) -> bool:
    if finding.layout.area > PREVIEW * main.layout.area:
        return False
    if is_goal:
        # Beside a shuffled board, it would be the preview that the user meant.
        return main.is_goal_shaped or finding.result == main.result
    if isinstance(finding.result, Board):
        return finding.is_goal_shaped
    # Small digits are often misread, so it is enough that most of them count up.
    numbers = [int(word) for row in finding.result.best for word in row if word.isdecimal()]
    return sum(after == before + 1 for before, after in pairwise(numbers)) >= len(numbers) / 2
