"""Playing, on the fake screen."""

import pytest

from audit.inputs.captured import read_capture
from audit.messages import AuditError, verbatim
from audit.puzzle.board import Board, Size
from audit.puzzle.goals import goal_name, named_goal
from audit.puzzle.parity import reaches
from audit.readings.claims import GoalClaim
from audit.readings.found import Observation
from audit.store.capture_note import GivenGoal
from tests.capture.fake import Game, boards_in, capture


class Played:
    def __init__(self, game, path, **asked):
        self.folder = capture(game, path, play=True, **asked)
        found = list(read_capture(path / "capture.json"))
        self.won = [goal_name(each.goal) for each in found if isinstance(each, GoalClaim) and each.won]
        self.seen = {str(each.kind): each for each in found if isinstance(each, Observation)}
        self.said = " ".join(str(each.message) for each in found if not isinstance(each, GoalClaim))


class Silent(Game):
    def win(self):
        pass


class Locks(Game):
    """Drops clicks for 700 ms after each move."""

    locked_until = 0

    def move(self, cell):
        if self.time >= self.locked_until:
            self.locked_until = self.time + 0.7
            super().move(cell)


class BriefAndLate(Game):
    def win(self):
        self.after(3, lambda: setattr(self, "words", "Готово"))
        self.after(3.4, lambda: setattr(self, "words", ""))


class Redeals(Game):
    def win(self):
        self.after(0.2, self.deal)


@pytest.mark.parametrize(
    "game",
    [Game(), Game(size=Size(2, 2)), Game(size=Size(3, 4)), Locks(), BriefAndLate(), Redeals()]
    + [Game(takes=kind) for kind in ("tile keys", "blank keys", "drag")],
)
def test_a_win_confirms_the_goal_and_played_games_are_no_trials(game, tmp_path):
    played = Played(game, tmp_path)
    assert (played.won, played.seen) == (["standard"], {})
    assert boards_in(played.folder) == game.dealt[:6]


def test_a_goal_that_no_deal_was_assumed_to_reach_is_learnt(tmp_path):
    played = Played(Game(goals=("snail",)), tmp_path)
    assert (played.won, played.seen) == (["snail"], {})


def test_the_given_goal_is_tried_first(tmp_path):
    game = Game(goals=("standard", "blank-first"))
    assert Played(game, tmp_path, goals=(GivenGoal("blank-first"),)).won == ["blank-first"]


def test_a_second_winning_pattern_clears_deals_that_looked_unsolvable(tmp_path):
    played = Played(Game(fair=False, goals=("standard", "snail")), tmp_path)
    assert (played.won, played.seen) == (["standard", "snail"], {})


def test_an_unsolvable_deal_is_taken_to_the_dead_end(tmp_path):
    from audit.inputs.images import shot_of
    from tests.capture.fake import Reader

    played = Played(Game(fair=False), tmp_path)
    dead_end = played.seen.pop("dead-end")
    assert (played.won, played.seen) == (["standard"], {})
    assert not reaches(dead_end.board, named_goal("standard", Size(3, 3)))
    assert Reader().read([shot_of(dead_end.images[0])])[0][0].result == Board.parse("1 2 3/4 5 6/8 7 0")
    assert "no win was announced at snail" in str(dead_end.message)


def test_the_dead_end_is_that_of_the_goal_that_won(tmp_path):
    played = Played(Game(fair=False, goals=("snail",)), tmp_path)
    assert played.won == ["snail"]
    assert "was played to 1 2 3/7 0 4/8 6 5" in str(played.seen["dead-end"].message)


def test_other_words_at_another_layout_are_not_taken_for_a_second_win(tmp_path):
    class Scolds(Game):
        def moved(self):
            super().moved()
            if self.board == named_goal("snail", self.size):
                self.words = "Not like that"

    played = Played(Scolds(fair=False), tmp_path)
    assert played.won == ["standard"]
    assert "may or may not be a win" in played.said


class Counts(Silent):
    def moved(self):
        self.words = f"{self.moves} moves, {sum(map(bool, self.board.tiles[:3]))} to go"


class Chatters(Silent):
    def moved(self):
        self.words = "".join(self.chance.choices("abcdefgh", k=6))


class RunsOut(Silent):
    """Its time is up one second after a goal is first within one move."""

    def moved(self):
        if self.board.tiles[:5] == (1, 2, 3, 4, 5) and 0 in self.board.tiles[5:8:2] and not self.timers:
            self.after(2, lambda: setattr(self, "words", "Time is up"))


@pytest.mark.parametrize("game", [Silent(), Counts(), Chatters(), RunsOut()])
def test_a_game_that_announces_nothing_leaves_the_goal_as_it_was(game, tmp_path):
    played = Played(game, tmp_path)
    assert played.won == []
    assert "The goal stays as it was" in str(played.seen["no-win"].message)


def test_a_game_that_takes_no_input_is_said_to(tmp_path):
    assert "no tile moved" in str(Played(Game(takes="nothing"), tmp_path).seen["no-win"].message)


def test_play_keeps_to_its_time_and_names_the_goals_that_it_left(tmp_path):
    game = Silent(size=Size(4, 4))
    played = Played(game, tmp_path, deals=3, play_time=12)
    assert game.time < 22
    assert "before it could try" in played.said


class Wraps(Game):
    def allows(self, cell):
        return abs(cell - self.board.blank) in (1, self.size.cols)


class Diagonal(Game):
    def allows(self, cell):
        (row, col), (blank_row, blank_col) = (divmod(at, self.size.cols) for at in (cell, self.board.blank))
        return max(abs(row - blank_row), abs(col - blank_col)) == 1


class Jumps(Game):
    def allows(self, cell):
        return super().allows(cell) or (cell, self.board.blank) == (2, 0)


@pytest.mark.parametrize(
    ("game", "move", "rescues"),
    [
        (Wraps(size=Size(3, 4)), "wraps round", True),
        (Wraps(), "wraps round", False),
        (Wraps(takes="tile keys"), "wraps round", False),
        (Wraps(size=Size(3, 2)), "wraps round", True),
    ],
)
def test_an_illegal_move_is_reported_with_both_screens_and_what_it_allows(game, move, rescues, tmp_path):
    finding = Played(game, tmp_path).seen["illegal-move"]
    assert move in str(finding.message)
    assert ("so it lets an unsolvable deal be won" in str(finding.message)) is rescues
    assert len({image.read_bytes() for image in finding.images}) == 2


class Exchanges(Game):
    """One tile is dragged onto another, or both are clicked."""

    picked = None

    def drag(self, start, end):
        if self.takes == "drag":
            self.board = self.board.swapped(self._cell(start), self._cell(end))

    def click(self, point):
        if self.takes == "click" and self.picked is None:
            self.picked = self._cell(point)
        elif self.takes == "click":
            self.board, self.picked = self.board.swapped(self.picked, self._cell(point)), None


@pytest.mark.parametrize(
    ("game", "move"),
    [
        (Diagonal(fair=False), "diagonal"),
        (Jumps(fair=False), "far from the blank"),
        (Exchanges(fair=False, takes="drag"), "moved onto another"),
        (Exchanges(fair=False, size=Size(2, 3)), "moved onto another"),
    ],
)
def test_a_game_with_another_rule_is_named_and_is_taken_to_no_dead_end(game, move, tmp_path):
    seen = Played(game, tmp_path).seen
    assert list(seen) == ["other-rule"]
    assert move in str(seen["other-rule"].message)


def test_a_tile_that_is_picked_and_then_put_in_the_blank_is_an_ordinary_move(tmp_path):
    class Picks(Game):
        picked = 0

        def click(self, point):
            if self._cell(point) == self.board.blank:
                self.move(self.picked)
            self.picked = self._cell(point)

    played = Played(Picks(), tmp_path)
    assert (played.won, played.seen) == (["standard"], {})


def test_a_page_that_fails_in_play_leaves_its_deals_and_an_unconfirmed_goal(tmp_path):
    class Crashes(Game):
        def click(self, point):
            raise AuditError(verbatim("crashed"))

    played = Played(Crashes(), tmp_path)
    assert played.folder.deals == 6
    assert "stopped answering. The goal stays as it was, unconfirmed" in str(played.seen["no-win"].message)


class Fixed(Game):
    def deal(self):
        self.board = Board.parse("4 1 3/8 2 6/0 5 7")


def test_a_game_with_one_deal_is_recorded_and_said_to_have_no_other(tmp_path):
    played = Played(Fixed(), tmp_path)
    assert set(map(str, boards_in(played.folder))) == {"4 1 3/8 2 6/0 5 7"}
    assert "the only deal" in str(played.seen["one-deal"].message)


def test_a_fixed_board_that_takes_no_move_is_no_deal(tmp_path):
    with pytest.raises(AuditError, match="always the same, and no tile was seen to move"):
        Played(Fixed(takes="nothing"), tmp_path)


def test_a_fixed_first_board_does_not_hide_a_button_of_unknown_words(tmp_path):
    class Sekoita(Fixed):
        def open(self):
            self.deal()
            self.buttons = {"Sekoita": lambda: Game.deal(self)}

    assert Played(Sekoita(), tmp_path).folder.note.click_paths[0].new_game == "Sekoita"


def test_a_still_demo_that_takes_no_move_is_passed_by_for_the_real_game(tmp_path):
    class Title(Game):
        def open(self):
            self.deal()
            self.board = self.board.swapped(self.board.tiles.index(1), self.board.tiles.index(2))
            self.takes, self.buttons = "nothing", {"Play": self.play}

        def play(self):
            self.takes, self.buttons = "click", {}
            self.deal()

    played = Played(Title(), tmp_path)
    assert (played.won, played.seen) == (["standard"], {})
    assert all(reaches(board, named_goal("standard", Size(3, 3))) for board in boards_in(played.folder))


def test_sliding_a_whole_line_is_legal(tmp_path):
    class Lines(Game):
        def move(self, cell):
            if (cell, self.board.blank) == (2, 0):
                super().move(1)
            super().move(cell)

    assert "illegal-move" not in Played(Lines(), tmp_path).seen


def test_a_win_whose_screenshot_is_gone_confirms_nothing(tmp_path):
    Played(Game(), tmp_path)
    next((tmp_path / "played").iterdir()).unlink()
    found = list(read_capture(tmp_path / "capture.json"))
    assert not any(isinstance(each, GoalClaim) for each in found)
    assert any(each.message.code == "play-win-lost" for each in found)
