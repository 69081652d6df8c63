"""Play deals to the likely goals until the game declares a win, and an unsolvable one to its dead end."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from audit.capture.folder import CaptureFolder
from audit.capture.options import Progress
from audit.capture.play.games import MOST_FAILURES, Games, as_stopped
from audit.capture.play.player import Stopped
from audit.capture.play.wins import Ending, WinWatch
from audit.deals.frames import Frame
from audit.messages import Message
from audit.puzzle.board import Board
from audit.puzzle.parity import reaches, same_tiles
from audit.puzzle.repair import dead_end
from audit.readings.values import ImageReading, Picture
from audit.store.capture_note import Played

SPARE_SHARE = 1 / 24  # of the time for play, for goals that could change no verdict


@dataclass
class GoalTester:
    games: Games
    folder: CaptureFolder
    stated: list[Board]
    progress: Progress
    wins: dict[Board, Ending] = field(default_factory=dict)
    played_to: set[Board] = field(default_factory=set)  # the goals that were reached with no sign of a win

    def __post_init__(self) -> None:
        self.goals, self.now = self.games.goals, self.games.dealer.screen.now
        self.size = self.goals[0].size

    def run(self, first_deals: Sequence[Board], all_deals: Callable[[], Sequence[ImageReading]]) -> None:
        def is_dealt(kind: Board) -> bool:
            if any(reaches(deal, kind) for deal in first_deals if same_tiles(deal, kind)):
                return True
            began, deals = self.now(), [each.result for each in all_deals()]
            self.games.deadline += self.now() - began
            return any(
                isinstance(one, Board) and same_tiles(one, kind) and reaches(one, kind) for one in deals
            )

        # Every board reaches the likeliest goal or its dead end, so the deals are of two kinds at most.
        sound, other = self.goals[0], dead_end(self.goals[0])
        spare = self.now() + SPARE_SHARE * self.games.dealer.options.play_time
        if has_sound := is_dealt(sound):
            self._tour(sound, spare)
        # With deals of both kinds, only a second winning pattern clears the game, so a first must be known.
        if is_dealt(other):
            self._tour(other, spare if has_sound and not self.wins else self.games.deadline)
        if has_sound and self.wins and not any(reaches(sound, goal) for goal in [*self.wins, *self.stated]):
            self._tour(sound, self.games.deadline)  # only now is it known to be the unsolvable kind

    def _targets(self, kind: Board) -> list[Board]:
        """The goals left to try. If a stated goal gives no win, the game would announce none elsewhere."""
        is_known = any(reaches(kind, goal) or goal in self.played_to for goal in self.stated)
        goals = self.stated if is_known and not self.wins else self.goals
        return [goal for goal in goals if reaches(kind, goal) and goal not in self.played_to]

    def _tour(self, kind: Board, until: float) -> None:
        """Play one kind of deal to each goal that it can reach, until the game declares a win."""
        targets, judged_by = self._targets(kind), [*self.wins, *self.stated] or self.goals[:1]
        end = None if any(reaches(kind, goal) for goal in judged_by) else dead_end(judged_by[0])
        if not (self.stated or self.wins or self.goals[1:]):
            end = None  # a guess at a picture has no dead end to show
        if end and end not in targets:
            targets.insert(1, end)  # early, since the time may not last for every goal
        tried = [goal for goal in self.goals if reaches(kind, goal) and goal in self.played_to]
        proof: tuple[Played, Frame] | None = None
        watch, failures, stop, unclear = None, 0, None, False
        while targets and failures < MOST_FAILURES and (not tried or end in targets or self.now() < until):
            if any(each.shows_another_rule for each in self.folder.note.played):
                return
            target = targets[0]
            self.progress(Message("play-playing", "Playing to the likely goals"), len(self.played_to), None)
            try:
                with as_stopped():
                    if watch is None:
                        watch, start = self._new_game(target)
                    ending = watch.play_to(target)
                    if ending.announced and self._is_win(target, ending):
                        self._keep_win(target, start, ending, watch.player.picture)
                        return
            except Stopped as error:
                watch, stop = None, error
                failures += 1 if error.cause == "lost" else MOST_FAILURES
                continue
            targets.pop(0)
            stop = None
            if ending.announced:
                self.folder.add_play(
                    Played("unclear", self.size, target, start, said=ending.said), ending.frame
                )
                watch, unclear = None, True
            elif target in self.goals:
                tried.append(target)
                self.played_to.add(target)
            if target == end and not ending.announced:
                proof = Played("dead-end", self.size, end, start), ending.frame
        untried = tuple(goal for goal in targets if goal in self.goals)
        if proof and not unclear:
            self.folder.add_play(replace(proof[0], tried=tuple(tried), untried=untried), proof[1])
        if tried and not (proof and self.wins and not unclear):
            self.folder.add_play(Played("no-win", self.size, tried=tuple(tried), untried=untried))
        if stop and stop.cause in ("no-move", "unread", "page"):
            raise stop
        if stop and not tried:
            self.folder.add_play(Played("stopped", self.size, cause=stop.cause))

    def _is_win(self, target: Board, ending: Ending) -> bool:
        """Whether the game said what it says at a win, and not "try again" or "time is up"."""
        if self.wins:
            return any(ending.resembles(win) for win in self.wins.values())
        if target not in self.goals:
            return False
        return ending.sure or self._new_game(target)[0].play_to(target).resembles(ending)

    def _keep_win(self, goal: Board, start: Board, ending: Ending, picture: Picture | None) -> None:
        self.wins[goal] = ending
        if picture:
            self.folder.add_picture(picture, has_won=True)
        if not any(each.kind == "win" and each.board == goal for each in self.folder.note.played):
            self.folder.add_play(Played("win", self.size, goal, start, said=ending.said), ending.frame)

    def _new_game(self, target: Board) -> tuple[WinWatch, Board]:
        watch = WinWatch(player := self.games.deal(target))
        start = player.board
        self.games.learn_input(player)
        return watch, start
