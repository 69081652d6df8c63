"""Choose what to report among the candidates found in one image."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from audit.messages import Message
from audit.puzzle.board import BLANK, Board
from audit.puzzle.goals import goal_name
from audit.readings.values import Doubt, ImageReading
from audit.vision.cells.grid import Grid
from audit.vision.checks.board import doubt, either
from audit.vision.checks.limits import CHECKS
from audit.vision.checks.surroundings import OUT_OF_PLACE, PART_OF_MORE
from audit.vision.tiles.candidates import Candidate
from audit.vision.tiles.limits import TILES

FirmLabels = tuple[Grid, list[str]]  # "" where a cell was not read beyond doubt

NO_BOARD = Message(
    "image-no-board",
    "no board was found: if there is one, give its size with --size RxC and its place with "
    "--crop LEFT,TOP,WIDTH,HEIGHT or --corners",
)
NO_TILE_SET = Message(
    "image-no-tile-set",
    "some numbers were read, but they are far from a set of tiles: if a whole board is there, give its "
    "size with --size RxC and its place with --crop LEFT,TOP,WIDTH,HEIGHT or --corners",
)
TWO_BOARDS = Message(
    "image-two-boards", "the image shows more than one board: choose one with --crop LEFT,TOP,WIDTH,HEIGHT"
)
MAYBE_PREVIEW = Message(
    "image-maybe-preview", "this may be a preview of the goal, beside a board that could not be read"
)


@dataclass(frozen=True, slots=True)
class Choice:
    candidate: Candidate
    result: Board | Doubt

    @property
    def is_goal_shaped(self) -> bool:
        return isinstance(self.result, Board) and goal_name(self.result) is not None

    @property
    def image_reading(self) -> ImageReading:
        alphabet, grid = self.candidate.alphabet, self.candidate.grid
        return ImageReading(self.result, quads=grid.as_quads(), as_shown=alphabet.as_shown(grid.size.cells))

    def doubted(self, reason: Message, cells: tuple[int, ...] = ()) -> "Choice":
        if isinstance(self.result, Doubt):
            return Choice(self.candidate, Doubt(reason, self.result.best, self.result.cells))
        return Choice(self.candidate, doubt(self.candidate, self.result.tiles, (reason, cells)))


def choose(decisions: Sequence[Choice], others: Sequence[Candidate], is_goal: bool) -> Choice | Doubt:
    """Choose a reading. `decisions` are on board-like candidates, and `others` are other grids of numbers."""
    # A sound reading stands, unless it is of only a part of what another candidate shows.
    ranked = sorted(
        decisions,
        key=lambda each: -each.candidate.distinct - CHECKS.sound_bonus * isinstance(each.result, Board),
    )
    apart: list[Choice] = []
    for decision in ranked:
        if not any(other.candidate.grid.overlaps(decision.candidate.grid) for other in apart):
            apart.append(decision)
    # Beside a real board, three numbers that do not even make a sound one are something else.
    apart[1:] = [
        each
        for each in apart[1:]
        if each.candidate.distinct >= TILES.fewest_numbers or isinstance(each.result, Board)
    ]
    if not apart:
        return Doubt(NO_TILE_SET if any(other.distinct >= 3 for other in others) else NO_BOARD)
    main, *rest = sorted(apart, key=lambda decision: -decision.candidate.grid.area)
    if main.candidate.completeness >= CHECKS.second_board:
        # A table of scores holds many small numbers too.
        rest = [decision for decision in rest if decision.candidate.completeness >= CHECKS.second_board]
    if not all(_is_preview(decision, main, is_goal) for decision in rest):
        return main.doubted(TWO_BOARDS)
    if isinstance(main.result, Doubt):
        return main
    grid, tiles = main.candidate.grid, main.result.tiles
    for each in decisions:
        is_same = len(grid.cells_in_common(each.candidate.grid)) == len(tiles) == each.candidate.size.cells
        if (
            is_same
            and isinstance(each.result, Doubt)
            and each.result.reason.code in {*OUT_OF_PLACE, PART_OF_MORE.code}
        ):
            return each
    alphabet = main.candidate.alphabet
    labels = [alphabet.label(tile) if tile else str(BLANK) for tile in tiles]
    alike = [
        firm_labels(each.candidate)
        for each in decisions
        if each.candidate.alphabet is alphabet and each is not main
    ]
    if clash := firm_clash(grid, labels, alike):
        cell, read = clash
        return main.doubted(either(grid.size, cell, labels[cell], read), (cell,))
    for other in others:
        if grid.overlaps(other.grid):
            if len(other.around) + other.distinct > 2 * len(tiles) or _shows_further_row(other, grid):
                return main.doubted(PART_OF_MORE)
        elif main.is_goal_shaped and not is_goal and grid.area < CHECKS.preview * other.grid.area:
            return main.doubted(MAYBE_PREVIEW)
    return main


def _shows_further_row(other: Candidate, grid: Grid) -> bool:
    """Whether, beside a board that is not square, another grid has most of a row of higher numbers."""
    is_off = ~grid.holds(other.grid.quads.mean(axis=1))
    values = {cell.likeliest or 0 for cell, off in zip(other.evidence, is_off, strict=True) if off}
    higher = sum(value >= grid.size.cells for value in values)
    return grid.rows != grid.cols and higher > max(grid.rows, grid.cols) / 2


def firm_labels(candidate: Candidate) -> FirmLabels:
    return candidate.grid, [
        cell.alphabet.label(cell.firm) if cell.firm else "" for cell in candidate.evidence
    ]


def firm_clash(grid: Grid, labels: Sequence[str], others: Iterable[FirmLabels]) -> tuple[int, str] | None:
    """A cell that was firmly read as another tile, and that tile's label.

    Each search is one more chance for a full set to come up by luck, so none may undo a firm reading.
    """
    for other, read in others:
        for cell, theirs in grid.cells_in_common(other):
            # An earlier search may have lost one digit of two, or taken in a tile's edge.
            if (
                labels[cell] != str(BLANK)
                and read[theirs] not in labels[cell]
                and labels[cell] not in read[theirs]
            ):
                return cell, read[theirs]
    return None


def _is_preview(decision: Choice, main: Choice, is_goal: bool) -> bool:
    if decision.candidate.grid.area > CHECKS.preview * main.candidate.grid.area:
        return False
    if is_goal:
        # Beside a shuffled board, it would be the preview that the user meant.
        return main.is_goal_shaped or decision.result == main.result
    if isinstance(decision.result, Board):
        return decision.is_goal_shaped
    # Small digits are often misread, so it is enough that most of them count up.
    numbers = [int(word) for row in decision.result.best for word in row if word.isdecimal()]
    return sum(after == before + 1 for before, after in pairwise(numbers)) >= len(numbers) / 2
