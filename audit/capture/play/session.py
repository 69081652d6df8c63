"""Play one size: to the likely goals, to the dead end, and against the rule. Played games are no trials."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from audit.capture.dealer import Dealer
from audit.capture.folder import Folder
from audit.capture.play.player import Input, Player, Stopped
from audit.capture.play.rule import probes, try_move
from audit.capture.play.wins import Ending, WinWatch
from audit.capture.screen import Refused
from audit.capture.sight import Sight, named_goals
from audit.deals.frames import Frame
from audit.deals.settling import NeverSettled
from audit.inputs.images import shot_of
from audit.messages import Message
from audit.puzzle.board import Board, Size
from audit.puzzle.goals import named_goal
from audit.puzzle.parity import reaches, same_tiles
from audit.puzzle.repair import dead_end
from audit.store.capture_note import Played
from audit.vision.reader import ImageReader

MOST_FAILURES = 3  # games that go wrong, before that part of the play is given up
MOST_UNREAD = 5  # deals in a row
PROBE_SHARE = 0.15  # of the time, kept for the rule


def play(
    dealer: Dealer,
    folder: Folder,
    way: int,
    reader: ImageReader,
    progress: Callable[[Message, int, int | None], None],
) -> None:
    plan, size = dealer.plan, folder.note.ways[way].size
    pictures = [shot_of(path) for path in (*plan.goal_images, folder.goal_image(way)) if path.exists()]
    seen, seen_goals = reader.read([shot_of(path) for path in folder.shots(way)], pictures)
    deals = [
        each.result for each in seen if isinstance(each.result, Board) and size in (None, each.result.size)
    ]
    if not deals:
        if size:
            folder.add_play(Played("stopped", size, cause="unread"), [])
        return
    like = max(deals, key=lambda deal: sum(same_tiles(deal, other) for other in deals[:20]))
    given = [
        named_goal(each.goal, like.size) if isinstance(each.goal, str) else each.goal
        for each in folder.note.given_goals
        if each.size in (None, like.size)
    ]
    stated = [
        goal
        for goal in [*given, *(each.result for each in seen_goals)]
        if isinstance(goal, Board) and same_tiles(goal, like)
    ]
    # The goal images are of use only to a picture puzzle, whose board no first look has located.
    sight = (
        dealer.sight
        if dealer.watcher.located and not dealer.sight.goals
        else Sight(reader, plan.crop, pictures)
    )
    folder.forget_play(like.size)
    goals = list(dict.fromkeys([*stated, *named_goals(like)]))
    _Play(dealer, sight, folder, like.size, goals, stated, progress).run(
        [deal for deal in deals if same_tiles(deal, like)]
    )


@dataclass
class _Play:
    dealer: Dealer
    sight: Sight
    folder: Folder
    size: Size
    goals: list[Board]  # the likeliest first
    stated: list[Board]
    progress: Callable[[Message, int, int | None], None]
    input: Input | None = None
    wins: dict[Board, Ending] = field(default_factory=dict)
    played_to: set[Board] = field(default_factory=set)  # with no sign of a win

    def run(self, deals: Sequence[Board]) -> None:
        screen, seconds = self.dealer.screen, self.dealer.plan.play_time
        self.deadline = screen.now() + seconds * (1 - PROBE_SHARE)
        # Every board reaches the likeliest goal or its dead end, so the deals are of two kinds at most.
        kinds = [
            end
            for end in (self.goals[0], dead_end(self.goals[0]))
            if any(reaches(deal, end) for deal in deals)
        ]
        try:
            for left, kind in zip(range(len(kinds), 0, -1), kinds, strict=True):
                self._tour(kind, screen.now() + (self.deadline - screen.now()) / left)
            if self.wins and not any(reaches(kinds[0], goal) for goal in [*self.wins, *self.stated]):
                self._tour(kinds[0], self.deadline)  # only now is it known to be the unsolvable kind
            self.deadline += seconds * PROBE_SHARE
            self._probe()
        except Stopped as stop:
            self._keep(Played("stopped", self.size, cause=stop.cause))

    def _tour(self, kind: Board, until: float) -> None:
        """Take one kind of deal to each goal that it can reach, until the game declares a win."""
        targets = [goal for goal in self.goals if reaches(kind, goal) and goal not in self.played_to]
        judged_by = [*self.wins, *self.stated] or self.goals[:1]
        end = None if any(reaches(kind, goal) for goal in judged_by) else dead_end(judged_by[0])
        if end and end not in targets:
            targets.insert(1, end)  # early, since the time may not last for every goal
        tried = [goal for goal in self.goals if reaches(kind, goal) and goal in self.played_to]
        proof: tuple[Played, Frame] | None = None
        watch, failures, stop, unclear = None, 0, None, False
        while targets and failures < MOST_FAILURES and (not tried or self.dealer.screen.now() < until):
            target = targets[0]
            self.progress(Message("play-playing", "Playing to the likely goals"), len(self.played_to), None)
            try:
                with _as_stopped():
                    if watch is None:
                        watch, start = self._new_game(target)
                    ending = watch.play_to(target)
                    if ending.announced and self._is_win(target, ending):
                        self.wins[target] = ending
                        if not any(
                            each.kind == "win" and each.board == target for each in self.folder.note.played
                        ):
                            self._keep(
                                Played("win", self.size, target, start, said=ending.said), ending.frame
                            )
                        return
            except Stopped as error:
                watch, stop = None, error
                failures += 1 if error.cause == "lost" else MOST_FAILURES
                continue
            targets.pop(0)
            stop = None
            if ending.announced:
                self._keep(Played("unclear", self.size, target, start, said=ending.said), ending.frame)
                watch, unclear = None, True
            elif target in self.goals:
                tried.append(target)
                self.played_to.add(target)
            if target == end and not ending.announced:
                proof = Played("dead-end", self.size, end, start), ending.frame
        untried = tuple(goal for goal in targets if goal in self.goals)
        if proof and not unclear:
            self._keep(replace(proof[0], tried=tuple(tried), untried=untried), proof[1])
        if tried and not (proof and self.wins and not unclear):
            self._keep(Played("no-win", self.size, tried=tuple(tried), untried=untried))
        if stop and stop.cause in ("no-move", "unread"):
            raise stop
        if stop and not tried:
            self._keep(Played("stopped", self.size, cause=stop.cause))

    def _is_win(self, target: Board, ending: Ending) -> bool:
        """Whether the game said what it says at a win, and not "try again" or "time is up"."""
        if self.wins:
            return any(ending.resembles(win) for win in self.wins.values())
        if target not in self.goals:
            return False
        return ending.sure or self._new_game(target)[0].play_to(target).resembles(ending)

    def _probe(self) -> None:
        self.progress(Message("play-probing", "Trying moves against the rule"), 0, None)
        refused: dict[str, None] = {}
        accepted, player, failures = set(), None, 0
        waiting = list(probes(self.size))
        while waiting:
            probe = waiting.pop(0)
            try:
                with _as_stopped():
                    player = player or self._new_game(None)[0].player
                    if probe.move in accepted or (player.uses_keys and not probe.heading):
                        continue
                    breach = try_move(player, probe)
            except Stopped as stop:  # on a small board, leading the blank about may win the game
                waiting, player, failures = [probe, *waiting], None, failures + 1
                if failures == MOST_FAILURES or stop.cause != "lost":
                    raise
                continue
            refused[probe.move] = None
            if breach:
                moved = Played("illegal-move", self.size, breach.after, breach.before, moves=(probe.move,))
                changes_parity = breach.after is not None and not reaches(breach.before, breach.after)
                self._keep(replace(moved, changes_parity=changes_parity), *breach.frames)
                accepted.add(probe.move)
                player = None  # the move may have corrupted the game
        if moves := tuple(move for move in refused if move not in accepted):
            self._keep(Played("refused-moves", self.size, moves=moves))

    def _new_game(self, target: Board | None) -> tuple[WinWatch, Board]:
        """A fresh deal that can reach the target, with a move made in it."""
        unread, self.dealer.loaded, cause = 0, False, "time"
        while unread < MOST_UNREAD:
            if self.dealer.screen.now() > self.deadline:
                raise Stopped(cause)
            frame = self.dealer.deal()
            board = self.sight.board(frame)
            if board is None or not same_tiles(board, self.goals[0]):
                unread += 1
                continue
            unread, cause = 0, "no-such-deal"
            # A game that was dealt solved may take no moves.
            if board != self.goals[0] and (target is None or reaches(board, target)):
                watch = WinWatch(
                    Player(self.dealer, self.sight, self.deadline, frame, self.input or Input.CLICK)
                )
                if self.input is None:
                    watch.player.find_input(self.goals)
                    self.input = watch.player.input
                return watch, board
        raise Stopped("unread")

    def _keep(self, record: Played, *frames: Frame) -> None:
        if record not in self.folder.note.played:
            self.folder.add_play(record, frames)


@contextmanager
def _as_stopped() -> Iterator[None]:
    try:
        yield
    except (NeverSettled, Refused) as error:
        raise Stopped("lost") from error
