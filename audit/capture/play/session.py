"""Play one size while it is being dealt: to the likely goals on one screen, and illegal moves on another."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from audit.capture.dealer import Dealer
from audit.capture.folder import CaptureFolder
from audit.capture.options import Progress
from audit.capture.page_reader import PageReader, named_goals
from audit.capture.play.games import Games
from audit.capture.play.goal_tester import GoalTester
from audit.capture.play.player import Stopped
from audit.capture.play.rule import probe_rule
from audit.capture.screen import Screen
from audit.messages import Message
from audit.puzzle.board import Board
from audit.puzzle.goals import in_reading_order, named_goal
from audit.puzzle.parity import same_tiles
from audit.readings.values import ImageReading
from audit.store.capture_note import GivenGoal, Played

PROBE_SHARE = 0.25  # of the time for play, which the rule may take


@dataclass
class Play:
    dealer: Dealer
    page_reader: PageReader
    folder: CaptureFolder
    progress: Progress
    first_deals: list[Board]
    goals: list[Board]  # the likeliest first
    stated: list[Board]  # those that were given or shown
    knows_picture: bool

    @classmethod
    def of(
        cls,
        dealer: Dealer,
        page_reader: PageReader,
        seen: Sequence[ImageReading],
        folder: CaptureFolder,
        click_path: int,
        progress: Progress,
    ) -> "Play | None":
        """Prepare to play, given the first deals in `seen`. Return None if none of them was read."""
        size = folder.note.click_paths[click_path].size
        deals = [each.result for each in seen if isinstance(each.result, Board)]
        deals = [deal for deal in deals if size in (None, deal.size)]
        if not deals:
            if size and not any(
                each.result.has_no_blank for each in seen if not isinstance(each.result, Board)
            ):
                folder.add_play(Played("stopped", size, cause="unread"))
            return None
        like = max(deals[:20], key=lambda deal: sum(same_tiles(deal, other) for other in deals[:20]))
        shown = [each.result for each in page_reader.goals_seen(folder.shots(click_path)[:1])]
        given = (_as_board(each, like) for each in folder.note.given_goals if each.size in (None, like.size))
        stated = [goal for goal in (*given, *shown) if isinstance(goal, Board) and same_tiles(goal, like)]
        # A picture can be whole in one way only.
        likely = named_goals(like) * all(each.read_by == "ocr" for each in seen if each.result in deals)
        if picture := next(filter(None, (each.picture for each in seen if each.result in deals)), None):
            likely = [in_reading_order(like.size, picture.goal.blank)]
            stated = likely * picture.is_shown  # a typed goal does not tell which piece is which
        folder.forget_play(like.size)
        goals = list(dict.fromkeys([*stated, *likely])) or named_goals(like)[:1]
        return cls(
            dealer, page_reader, folder, progress, deals, goals, stated, bool(picture and picture.is_shown)
        )

    def find_goal(self, screen: Screen, all_deals: Callable[[], Sequence[ImageReading]]) -> None:
        """Play to the likely goals. `all_deals` blocks until the dealing is over."""
        try:
            GoalTester(self._games(screen, 1), self.folder, self.stated, self.progress).run(
                self.first_deals, all_deals
            )
        except Stopped as stop:
            self.folder.add_play(Played("stopped", self.goals[0].size, cause=stop.cause))

    def try_rule(self, screen: Screen) -> None:
        self.progress(Message("play-probing", "Trying moves against the rule"), 0, None)
        try:
            probe_rule(self._games(screen, PROBE_SHARE), self.folder)
        except Stopped as stop:
            self.folder.add_play(Played("stopped", self.goals[0].size, cause=stop.cause))

    def _games(self, screen: Screen, share: float) -> Games:
        deadline = screen.now() + share * self.dealer.options.play_time
        return Games(self.dealer.on(screen), self.page_reader, self.goals, deadline, self.knows_picture)


def _as_board(given: GivenGoal, like: Board) -> Board:
    return named_goal(given.goal, like.size) if isinstance(given.goal, str) else given.goal
