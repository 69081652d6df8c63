"""Watch for a game to declare a win. Wins come in any language, so look for new text, not for keywords."""

import re
from dataclasses import dataclass, field

from audit.capture.play.player import MOVE_SECONDS, Player, Stopped, changed_cells
from audit.capture.screen import Text
from audit.capture.watching import countdown
from audit.deals.frames import Frame
from audit.puzzle.board import Board

WIN_SECONDS = 2.0  # most wins come within half a second of the last move
LATEST_WIN = 5.0  # seconds, where the last move set a slow timer
FADE_SECONDS = 0.6  # for a banner to be fully drawn
LOOK_GAP = 0.15  # seconds
FIRST_MOVES = 4  # early moves add text of their own: Undo, a running clock, "1 move"
REDRAWN_CELLS = 2  # beyond those that an ordinary move disturbs


@dataclass(frozen=True, slots=True)
class Ending:
    """What the game did when a target board was reached."""

    frame: Frame
    words: frozenset[str] = frozenset()  # the words that it had not shown before
    said: str = ""
    redrawn: bool = False  # it covered, repainted or dealt the board again
    sure: bool = False  # whether one game is proof enough

    @property
    def announced(self) -> bool:
        return bool(self.words) or self.redrawn

    def resembles(self, other: "Ending") -> bool:
        if self.words or other.words:
            return 2 * len(self.words & other.words) >= max(len(self.words), len(other.words))
        return self.redrawn and other.redrawn


@dataclass
class WinWatch:
    """Learns what a game shows in ordinary play, so as to tell what is new."""

    player: Player
    _known: set[str] = field(default_factory=set)
    _chatter: int = 0  # ordinary moves that brought new words

    def __post_init__(self) -> None:
        self._screen = self.player.screen
        self._recent: list[tuple[float, list[Text]]] = []
        self.player.after_move = self._listen
        self._listen()

    def play_to(self, target: Board) -> Ending:
        player = self.player
        while player.moves < FIRST_MOVES:
            if not player.slide(player.spare_move([target])):
                raise Stopped("lost")
        cell = player.approach(target)
        if seconds := self._about_to_happen():
            # A time limit that ran out just after the last move would pass for a win.
            self._screen.wait(seconds + FADE_SECONDS)
            cell = player.approach(target)
        self._listen()
        self._screen.halt_at_dialogs(True)
        ending = self._last_move(cell)
        self._screen.halt_at_dialogs(False)
        if not ending.announced:
            player.reread()
            if player.board != target:
                raise Stopped("lost")
        return ending if ending.announced else Ending(player.frame)

    def _listen(self) -> None:
        texts = self._screen.texts()
        self._recent = [*self._recent[-FIRST_MOVES:], (self._screen.now(), texts)]
        if new := _words(texts) - self._known:
            self._known |= new
            self._chatter += self.player.moves > FIRST_MOVES

    def _about_to_happen(self) -> float:
        then, earlier = self._recent[0]
        self._screen.wait(then + 1 + LOOK_GAP - self._screen.now())
        box = self.player.dealer.watcher.box
        left = countdown(earlier, self._screen.texts(), self._screen.now() - then, box)
        return max(left, self._screen.activity().due)

    def _last_move(self, cell: int) -> Ending:
        player, screen = self.player, self._screen
        blank, before, whole = player.board.blank, player.crops(player.frame), player.crops(player.frame, 1)
        began = pushed = screen.now()
        player.push(cell)
        until, redrawn = pushed + WIN_SECONDS, None
        while True:
            frame, texts = player.dealer.watcher.look(), screen.texts()
            if words := _words(texts) - self._known:
                return self._announcement(texts, words)
            moved = changed_cells(before, player.crops(frame))
            # A banner may be narrow enough to pass between the tiles' middles.
            others = changed_cells(whole, player.crops(frame, 1)) - {cell, blank}
            is_late = frame.time > pushed + FADE_SECONDS
            if (
                is_late
                and len(moved - {cell, blank})
                and len(others) >= player.most_disturbed + REDRAWN_CELLS
            ) or (is_late and {cell, blank} <= moved and _is_filled(player, cell, frame)):
                redrawn = frame
            if not moved and pushed + player.repeat_seconds < frame.time < began + MOVE_SECONDS:
                pushed = screen.now()
                player.push(cell)
                until = pushed + WIN_SECONDS
            elif frame.time > until:
                if until > pushed + WIN_SECONDS or not (due := screen.activity().due):
                    return Ending(redrawn or frame, redrawn=redrawn is not None)
                until = min(screen.now() + due + FADE_SECONDS, pushed + LATEST_WIN)
            screen.wait(LOOK_GAP)

    def _announcement(self, texts: list[Text], words: set[str]) -> Ending:
        first = self._screen.look()
        self._screen.wait(FADE_SECONDS)
        frame, later = self._screen.look(), self._screen.texts()
        if not words <= _words(later):
            frame, later = first, texts
        new = _words(later) - self._known
        said = " ".join(text.words for text in later if _words([text]) & new)
        return Ending(frame, frozenset(new), " ".join(said.split()), sure=self._chatter == 0)


def _is_filled(player: Player, cell: int, frame: Frame) -> bool:
    """Whether the cell that should be blank shows something, as when the last piece of a picture appears."""
    return not player.has_moved(player.board.blank, cell, frame) and player.page_reader.board(frame) is None


def _words(texts: list[Text]) -> set[str]:
    """The words and emoji in some texts. Digits are left out, since clocks and counters keep changing."""
    return {
        word
        for text in texts
        for word in re.findall(r"[^\W\d_]+|[\u2600-\u27bf\U0001f300-\U0001faff]", text.words.casefold())
    }
