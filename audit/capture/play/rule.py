"""Test whether a game accepts moves that sliding puzzles forbid."""

from collections.abc import Iterator
from dataclasses import dataclass

from audit.capture.folder import CaptureFolder
from audit.capture.play.games import MOST_FAILURES, Games, as_stopped
from audit.capture.play.player import Input, Player, Stopped, changed_cells
from audit.deals.frames import Frame
from audit.puzzle.board import Board, Size
from audit.puzzle.moves import neighbours, slide_line
from audit.puzzle.parity import reaches, same_tiles
from audit.store.capture_note import Played


@dataclass(frozen=True, slots=True)
class Probe:
    move: str  # one of the note's MOVES
    blank: int = 0
    cell: int = 0
    heading: tuple[int, int] | None = None  # for arrow keys, which can ask only for a wrap
    exchange_by: Input | None = None  # an exchange takes any two tiles, and needs no other move to work


def probes(size: Size) -> Iterator[Probe]:
    """Yield the illegal moves to try, starting with those that would show a different rule."""
    cols = size.cols
    if size.cells > 4:
        yield Probe("exchange", exchange_by=Input.DRAG)
        yield Probe("exchange", exchange_by=Input.TWO_CLICKS)
        yield Probe("distant", 0, size.cells - 1)
        yield Probe("distant", 0, 2 if cols > 2 else 2 * cols)
    if cols > 2:  # with two columns, a diagonal move is a wrap
        yield Probe("diagonal", cols, 1)
    yield Probe("wrap", cols, cols - 1, (0, 1))
    yield Probe("wrap", cols - 1, cols, (0, -1))


def probe_rule(games: Games, folder: CaptureFolder) -> None:
    """Try illegal moves and record the results. Stop at the first accepted, which may corrupt the game."""
    size, player, failures = games.goals[0].size, None, 0
    waiting, refused, breach = list(probes(size)), dict[str, None](), None
    while waiting and not breach:
        try:
            with as_stopped():
                player = player or games.deal()
                if not (probe := waiting[0]).exchange_by:
                    games.learn_input(player)
                if probe.heading or not player.uses_keys:
                    breach = _try_exchange(player, probe) if probe.exchange_by else _try_move(player, probe)
                    refused[probe.move] = None
        except Stopped as stop:  # on a small board, leading the blank about may win the game
            player, failures = None, failures + 1
            if failures == MOST_FAILURES or stop.cause != "lost":
                raise
        else:
            waiting.pop(0)
    if breach:
        del refused[probe.move]
        before, after, frames = breach
        changes_parity = after is not None and not reaches(before, after)
        moved = Played(
            "illegal-move", size, after, before, moves=(probe.move,), changes_parity=changes_parity
        )
        folder.add_play(moved, *frames)
    if refused:
        folder.add_play(Played("refused-moves", size, moves=tuple(refused)))


Breach = tuple[Board, Board | None, tuple[Frame, Frame]]  # the board before and after, and both screens


def _try_exchange(player: Player, probe: Probe) -> Breach | None:
    """Try to swap two tiles in the corner farthest from the blank, which no legal slide could do."""
    size, before = player.board.size, player.board
    corner = max(size.corners, key=lambda cell: size.distance(cell, before.blank))
    cell = neighbours(size)[corner][0]
    player.bring(cell, corner, probe.exchange_by)
    frame, after = _answer(player)
    if not frame:
        return None
    if after.tiles[corner] == before.tiles[cell] if after else player.has_moved(cell, corner, frame):
        return before, after, (player.frame, frame)
    player.reread()
    return None


def _try_move(player: Player, probe: Probe) -> Breach | None:
    player.lead_blank(probe.blank)
    player.screen.wait(player.pace)
    before = player.board
    player.push(probe.cell, probe.heading)
    frame, after = _answer(player)
    if not frame:
        return None
    # Sliding a whole line at one click is only several legal moves.
    is_legal = after is not None and after in (before, slide_line(before, before.tiles[probe.cell]))
    has_left = after.blank == probe.cell if after else player.has_moved(probe.blank, probe.cell, frame)
    if has_left and not is_legal:
        return before, after, (player.frame, frame)
    player.reread()
    return None


def _answer(player: Player) -> tuple[Frame | None, Board | None]:
    """The game's response to a move: the screen if any cell changed, and its board if that can be read."""
    player.screen.wait(player.pace)
    frame = player.dealer.watcher.settled(player.dealer.options.settle)
    if not changed_cells(player.crops(player.frame), player.crops(frame)):
        return None, None
    after = player.page_reader.board(frame)
    return frame, after if after and same_tiles(after, player.board) else None
