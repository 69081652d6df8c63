"""Try moves that the rule forbids."""

from collections.abc import Iterator
from dataclasses import dataclass

from audit.capture.play.player import Player, changed_cells
from audit.deals.frames import Frame
from audit.puzzle.board import Board, Size
from audit.puzzle.moves import slide_line
from audit.puzzle.parity import same_tiles

ANSWER_SECONDS = 0.8  # longer than any game was seen to lock its input


@dataclass(frozen=True, slots=True)
class Probe:
    move: str  # one of the note's MOVES
    blank: int
    cell: int
    heading: tuple[int, int] | None = None  # for arrow keys, which can ask only for a wrap


@dataclass(frozen=True, slots=True)
class Breach:
    before: Board
    after: Board | None
    frames: tuple[Frame, Frame]


def probes(size: Size) -> Iterator[Probe]:
    cols = size.cols
    if cols > 2:  # with two columns, a wrap is a diagonal move
        yield Probe("wrap", cols - 1, cols, (0, -1))
        yield Probe("wrap", cols, cols - 1, (0, 1))
    yield Probe("diagonal", cols, 1, (0, 1) if cols == 2 else None)
    if size.cells > 4:
        yield Probe("distant", 0, size.cells - 1)
        yield Probe("distant", 0, 2 if cols > 2 else 2 * cols)


def try_move(player: Player, probe: Probe) -> Breach | None:
    player.lead_blank(probe.blank)
    player.screen.wait(ANSWER_SECONDS)
    before = player.board
    player.push(probe.cell, probe.heading)
    player.screen.wait(ANSWER_SECONDS)
    frame = player.dealer.watcher.settled(player.dealer.plan.settle)
    if probe.cell not in changed_cells(player.crops(player.frame), player.crops(frame)):
        return None
    after = player.sight.board(frame)
    after = after if after and same_tiles(after, before) else None
    # Sliding a whole line at one click is only several legal moves.
    is_legal = after is not None and after in (before, slide_line(before, before.tiles[probe.cell]))
    has_left = after.blank == probe.cell if after else player.was_vacated(probe.cell, frame)
    if has_left and not is_legal:
        return Breach(before, after, (player.frame, frame))
    player.reread()
    return None
