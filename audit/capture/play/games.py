"""Fresh games to play on one screen. Played games are never trials."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from audit.capture.dealer import Dealer
from audit.capture.page_reader import PageReader, named_goals
from audit.capture.play.player import Input, Player, Stopped
from audit.capture.screen import Refused
from audit.deals.frames import Frame
from audit.deals.settling import NeverSettled
from audit.messages import AuditError
from audit.puzzle.board import Board
from audit.puzzle.parity import reaches, same_tiles

MOST_FAILURES = 3  # games that go wrong, before that part of the play is given up
MOST_UNREAD = 5  # deals in a row


@dataclass
class Games:
    dealer: Dealer
    page_reader: PageReader
    goals: list[Board]  # the likeliest first
    deadline: float
    needs_whole_picture: bool  # a guess will not do, since some other deal's picture is known
    input: Input | None = None
    _last: Player | None = None

    def deal(self, target: Board | None = None) -> Player:
        """A fresh deal that can reach the target."""
        unread, self.dealer.loaded, cause = 0, False, "time"
        while unread < MOST_UNREAD:
            if self.dealer.screen.now() > self.deadline:
                raise Stopped(cause)
            frame = self.dealer.deal()
            seen = self.page_reader.read(frame.screenshot)
            board, is_guessed = seen.result, seen.picture is not None and not seen.picture.is_shown
            if not (isinstance(board, Board) and same_tiles(board, self.goals[0])) or (
                is_guessed and self.needs_whole_picture
            ):
                unread += 1
                continue
            unread, cause = 0, "no-such-deal"
            # A game that was dealt solved may take no moves.
            if board != self.goals[0] and (target is None or reaches(board, target)):
                player = Player(
                    self.dealer, self.page_reader, self.deadline, frame, self.input or Input.CLICK
                )
                player.hurries, self._last = not self._last or self._last.hurries, player
                return player
        raise Stopped("unread")

    def learn_input(self, player: Player) -> None:
        if self.input is None:
            player.find_input(self.goals)
            self.input = player.input


def is_playable(dealer: Dealer, deal: Frame) -> bool:
    """Whether a tile can be moved in the deal that is on show."""
    dealer.loaded = False  # the page is of no more use for dealing
    try:
        with as_stopped():
            player = Player(dealer, dealer.page_reader, dealer.screen.now() + dealer.options.play_time, deal)
            player.find_input(named_goals(player.board))
    except Stopped:
        return False
    return True


@contextmanager
def as_stopped() -> Iterator[None]:
    """Turn any failure into `Stopped`, so that it ends that game and never the audit."""
    try:
        yield
    except (NeverSettled, Refused) as error:
        raise Stopped("lost") from error
    except AuditError as error:
        raise Stopped("page") from error
