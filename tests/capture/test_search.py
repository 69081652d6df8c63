"""Finding a click path, on the fake screen. What is recorded is compared with what the game dealt."""

from dataclasses import replace
from functools import partial

import pytest

from audit.capture.controls import Purpose, purpose_of, size_named
from audit.capture.screen import Control
from audit.inputs.captured import read_capture
from audit.messages import AuditError
from audit.puzzle.board import Size
from audit.puzzle.moves import neighbours
from audit.store.capture_note import ClickPath, GivenGoal
from tests.capture.fake import Game, boards_in, capture


def wander(game):
    game.board = game.board.swapped(
        game.board.blank, game.chance.choice(neighbours(game.size)[game.board.blank])
    )


class OpensSolved(Game):
    def open(self):
        self.solve()
        self.buttons = {"Solve": self.solve, "Buy a new game": self.deal, "シャッフル": self.deal}


class Menus(Game):
    def open(self):
        self.buttons = {"Sign in to play": self.deal, "OK": self.title}

    def title(self):
        self.buttons = {"Credits": self.title, "Aloita": self.levels}

    def levels(self):
        self.buttons = {"Easy": lambda: self.load_level(3), "Hard": lambda: self.load_level(4)}

    def load_level(self, side):
        self.size, self.buttons = Size(side, side), {}
        self.after(4, self.deal)


class Demo(Game):
    """A shuffled board moves by itself, until Play deals after a countdown."""

    pace, hides = 2, False

    def open(self):
        self.deal()
        self.dealt.pop()
        self.covered, self.buttons = self.hides, {"Play": self.play}
        if self.pace:
            self.every(self.pace, lambda: wander(self))

    def play(self):
        self.timers, self.covered, self.buttons = [], False, {}
        self.after(3, self.deal)


class Preview(Game):
    """Shows some board while a number counts down beside it."""

    def open(self):
        self.deal()
        self.dealt.pop()
        self.count(7)

    def count(self, left):
        self.words = f"Starts in {left}"
        self.after(1, (lambda: self.count(left - 1)) if left > 1 else self.deal)


class Endless(Game):
    def open(self):
        self.solve()
        self.buttons = {"Scramble": self.scramble}

    def scramble(self):
        self.buttons = {"Stop": self.stop}
        self.every(0.03, lambda: wander(self))

    def stop(self):
        self.timers = []
        self.dealt.append(self.board)


class Sizes(Game):
    """Its labels give the width first, and a choice takes effect at Restart."""

    def open(self):
        self.size = self.chosen = Size(4, 4)
        self.buttons = {
            f"{cols} x {rows}": self.chooser(Size(rows, cols)) for rows, cols in ((3, 3), (3, 4), (4, 4))
        }
        self.buttons["Restart"] = self.restart
        self.deal()

    def chooser(self, size):
        return lambda: setattr(self, "chosen", size)

    def restart(self):
        self.size = self.chosen
        self.deal()


@pytest.mark.parametrize(
    ("game", "flags"),
    [
        (Game(), "--new-game reload"),
        (Preview(), "--new-game reload"),
        (OpensSolved(), '--new-game "シャッフル"'),
        (Demo(), '--new-game "Play"'),
        (Demo(pace=0.5), '--new-game "Play"'),
        (Demo(pace=6), '--new-game "Play"'),
        (Demo(pace=0, hides=True), '--new-game "Play"'),
        (Endless(), '--setup "Scramble" --new-game "Stop"'),
        (Menus(), '--setup "OK" --setup "Aloita" --setup "Easy" --new-game reload'),
    ],
)
def test_only_real_deals_are_recorded_and_the_flags_are_told(game, flags, tmp_path):
    folder = capture(game, tmp_path)
    assert boards_in(folder) == [board for board in game.dealt if board.size == Size(3, 3)][-6:]
    assert folder.note.click_paths[0].flags == flags
    assert flags in str(game.told[0])
    assert not {"Buy a new game", "Sign in to play", "Solve", "Credits"} & set(game.pressed)


def test_flags_that_were_found_work_when_they_are_given(tmp_path):
    game = Endless()
    folder = capture(game, tmp_path, click_path=ClickPath(("Scramble",), "Stop"), search=False)
    assert boards_in(folder) == game.dealt


def test_the_way_does_not_depend_on_which_boards_are_solvable(tmp_path):
    class Broken(OpensSolved):
        def open(self):
            self.solve()
            self.buttons = {"Shuffle": self.deal_wrongly, "Reset": self.deal}

        def deal_wrongly(self):
            self.deal()
            self.board = self.board.swapped(self.board.tiles.index(1), self.board.tiles.index(2))

    game = Broken()
    assert capture(game, tmp_path).note.click_paths[0].new_game == "Shuffle"
    assert "Reset" not in game.pressed


def test_a_game_that_deals_on_load_is_loaded_once_a_deal(tmp_path):
    game = Game()
    capture(game, tmp_path, deals=20)
    assert game.loads == 20


def test_a_capture_goes_on_by_the_way_that_it_found(tmp_path):
    capture(Menus(), tmp_path, deals=3)
    game = Menus()
    folder = capture(game, tmp_path, deals=8)
    assert (folder.deals, folder.note.sittings, game.loads) == (8, 2, 5)


def test_with_no_way_in_it_says_what_it_tried_and_saw(tmp_path):
    class Dead(Game):
        def open(self):
            self.solve()
            self.buttons = {"Shuffle": self.solve, "Share": self.deal}

    with pytest.raises(AuditError) as error:
        capture(Dead(), tmp_path)
    said = str(error.value)
    assert '--new-game "Shuffle": the board stayed in order' in said
    assert not any(
        flag in said for flag in ("Share", "--keep-going", "--settle", "--timeout", "--search-time")
    )
    assert [path.name for path in tmp_path.iterdir()] == ["stopped-early.png"]


def test_the_search_keeps_to_its_time(tmp_path):
    class Maze(Game):
        def open(self):
            self.buttons = {f"Door {next(self.order) % 3} {name}": self.open for name in "abcdefgh"}

    game = Maze()
    with pytest.raises(
        AuditError, match="stopped after 10 s, with controls left to try: raise --search-time"
    ):
        capture(game, tmp_path, search_time=10)
    assert game.time < 20


def test_a_title_that_never_keeps_still_is_not_waited_for_beyond_the_search_time(tmp_path):
    class Restless(Demo):
        def play(self):
            self.buttons = {}

    game = Restless(pace=0.1)
    with pytest.raises(AuditError, match="raise --search-time"):
        capture(game, tmp_path, search_time=30)
    assert game.time < 32


def test_other_sizes_are_named_with_flags_that_deal_them(tmp_path):
    others = capture(Sizes(), tmp_path / "first").note.other_sizes
    assert [str(click_path.size) for click_path in others] == ["3x3", "3x4"]
    for click_path in others:
        folder = capture(
            Sizes(),
            tmp_path / str(click_path.size),
            3,
            ClickPath(click_path.setup, click_path.new_game),
            search=False,
        )
        assert {board.size for board in boards_in(folder)} == {click_path.size}
    said = [str(found.message) for found in read_capture(tmp_path / "first" / "capture.json")]
    assert '3x4: --setup "4 x 3" --new-game "Restart"' in said[-1]


def test_sizes_behind_a_settings_page_with_a_button_for_each_side(tmp_path):
    class Settings(Game):
        def open(self):
            self.size = Size(4, 4)
            self.title()

        def title(self):
            self.buttons = {"Play": lambda: (self.buttons.clear(), self.deal()), "Settings": self.settings}

        def settings(self):
            self.buttons = {
                f"#{side}{n}": partial(self.choose, side, n) for side in ("rows", "cols") for n in (3, 4, 5)
            }
            self.buttons["OK"] = self.title

        def choose(self, side, n):
            self.size = replace(self.size, **{side: n})

        def controls(self, board):
            return [
                replace(each, text=each.step[-1], box=(200, 100 * ("cols" in each.step), 9, 9))
                if "#" in each.step
                else each
                for each in super().controls(board)
            ]

    assert [click_path.steps for click_path in capture(Settings(), tmp_path).note.other_sizes] == [
        ("Settings", f"#rows{n}", f"#cols{n}", "OK", "Play") for n in (3, 5)
    ]


def test_a_menu_that_brings_a_demo_to_rest_is_no_way_in(tmp_path):
    class Rests(Demo):
        def open(self):
            super().open()
            self.buttons = {"Options": self.timers.clear, "Aloita": self.play}

    assert capture(Rests(), tmp_path).note.click_paths[0].steps == ("Aloita",)


def test_a_level_is_tried_to_learn_its_size(tmp_path):
    (hard,) = capture(Menus(), tmp_path).note.other_sizes
    assert (hard.size, hard.setup[-1]) == (Size(4, 4), "Hard")


@pytest.mark.parametrize("kind", [Sizes, Menus])
def test_each_size_that_a_protocol_demands_is_dealt_into_the_one_folder(kind, tmp_path):
    sizes = {Size(3, 3): 10, Size(4, 4): 10}
    capture(kind(), tmp_path, deals=8, sizes=sizes)
    folder = capture(kind(), tmp_path, deals=20, sizes=sizes)
    assert [[board.size for board in boards_in(folder, click_path)] for click_path in (0, 1)] == [
        [size] * 10 for size in sizes
    ]


def test_a_demanded_size_that_the_game_lacks_is_named(tmp_path):
    game = Game()
    folder = capture(game, tmp_path, deals=20, sizes={Size(4, 4): 10, Size(3, 3): 10})
    assert folder.deals == 10
    assert "No way to deal 4x4" in str(game.told[-1])


def test_the_given_goal_is_kept_for_later_runs(tmp_path):
    capture(Game(), tmp_path, goals=(GivenGoal("snail", Size(3, 3)),))
    (goal,) = [found for found in read_capture(tmp_path / "capture.json") if hasattr(found, "goal")]
    assert (goal.goal, goal.size, goal.won) == ("snail", Size(3, 3), None)


@pytest.mark.parametrize(
    "text",
    [
        "Buy now",
        "Play for $1",
        "Start free trial",
        "Share",
        "Log in",
        "Sign-up",
        "購入して開始",
        "シェア",
        "ログイン",
        "新規登録",
    ],
)
def test_what_looks_like_buying_sharing_or_signing_in_is_forbidden(text):
    assert purpose_of(Control(text, text)) is Purpose.FORBIDDEN


def test_an_icon_is_known_by_its_classes():
    assert purpose_of(Control("#a", hints="btn newGameBtn")) is Purpose.DEAL
    assert purpose_of(Control("#b", "Go", hints="fa fa-twitter")) is Purpose.FORBIDDEN


@pytest.mark.parametrize(
    ("text", "size"),
    [
        ("４×４", "4x4"),
        ("Easy (3 by 4)", "3x4"),
        ("15パズル", "4x4"),
        ("8 puzzle", "3x3"),
        ("8", "8x8"),
        ("1920x1080", "None"),
    ],
)
def test_a_label_names_a_size(text, size):
    assert str(size_named(Control(text, text))) == size
