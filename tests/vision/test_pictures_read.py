"""Picture puzzles of our own making, whose boards are known because we dealt them."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageEnhance

from audit.inputs.images import load_image
from audit.puzzle.board import Board, Size
from audit.readings.values import Doubt
from audit.vision.picture.reader import looks_like_picture_puzzle, read_pictures
from audit.vision.reader import ImageReader
from tests.vision.picture_scenes import Game, cartoon, landscape, marble, random_case


def rng(seed):
    return np.random.default_rng(seed)


MARBLE, CARTOON, LANDSCAPE = marble(rng(1)), cartoon(rng(2)), landscape(rng(3))
GAME = Game(MARBLE, Size(3, 3), gap=0.03)
DEAL = Board.from_rows([[4, 8, 2], [7, 0, 1], [5, 3, 6]])


@pytest.fixture
def read(tmp_path):
    """The results for some images of shots, and for the goal; or None."""

    def run(shots, goal, suffix="png", **options):
        paths = [tmp_path / f"{number}.{suffix}" for number in range(len(shots) + 1)]
        for path, image in zip(paths, [goal, *shots], strict=True):
            image.save(path, quality=60)
        run.seen = seen = read_pictures(paths[1:], paths[0], **options)
        return seen and ([sighting.result for sighting in seen[0]], seen[1].result)

    return run


def solved(game):
    return game.screenshot(game.goal)


@pytest.mark.parametrize(
    "game",
    [
        Game(MARBLE, Size(2, 2)),
        Game(CARTOON, Size(2, 4), board=(480, 340), gap=0.1, radius=0.15, border=0.03),
        Game(LANDSCAPE, Size(3, 3), tray=None),
        Game(MARBLE, Size(4, 3), home=0, preview=0.35, numbers=True),
        Game(CARTOON, Size(4, 4), home=6, gap=0.04, wallpaper=MARBLE),
        Game(MARBLE, Size(10, 10), board=(600, 600), page=(800, 760), gap=0.03),
    ],
    ids=lambda game: str(game.size),
)
@pytest.mark.parametrize("goal", ["screenshot", "bare picture"])
def test_shots_at_any_scale_are_read_against_either_kind_of_goal(read, game, goal):
    boards = [game.shuffled(rng(seed)) for seed in (2, 3)]
    shots = [game.screenshot(boards[0]), game.zoomed(0.7).screenshot(boards[1])]
    assert read(shots, solved(game) if goal == "screenshot" else game.picture, "jpg") == (boards, game.goal)


def test_tiles_are_numbered_in_the_goals_order_skipping_the_piece_that_is_left_out(read):
    game = replace(GAME, home=4)
    boards, goal = read([game.screenshot(DEAL)], MARBLE)
    assert (str(boards[0]), str(goal)) == ("4 8 2/7 0 1/5 3 6", "1 2 3/4 0 5/6 7 8")


def test_quads_lie_on_the_cells_of_the_whole_image_though_it_was_cropped(read):
    assert read([GAME.screenshot(DEAL)], solved(GAME), crop=(150, 80, 5000, 420))[0] == [DEAL]
    (sighting,), goal = read.seen
    corners = np.array([[*quad[0], *quad[2]] for quad in (*sighting.quads, *goal.quads)])
    assert np.abs(corners - [GAME.box(cell % 9) for cell in range(18)]).max() < 6
    assert sighting.read_by == "picture"


def test_a_dimmed_goal_still_matches(read):
    assert read([GAME.screenshot(DEAL)], ImageEnhance.Brightness(MARBLE).enhance(0.6))[0] == [DEAL]


def test_one_good_shot_vouches_for_solved_and_nearly_solved_ones(read):
    game = replace(GAME, preview=0.35)
    boards = [game.goal, game.after(8), DEAL]
    assert read(list(map(game.screenshot, boards)), solved(game))[0] == boards


@pytest.mark.parametrize("gap", [0, 0.04])
def test_rows_that_are_still_in_place_belong_to_the_board(read, gap):
    game = Game(MARBLE, Size(4, 4), gap=gap)
    board = game.after(15, 11, 12)
    assert read([game.screenshot(board)], solved(game)) == ([board], game.goal)


# Each of these was once read as a sound board of the wrong size.
@pytest.mark.parametrize(
    ("kind", "seed"),
    [("shuffled", 14), ("covered", 1013), *(("nearly solved", seed) for seed in (110, 114, 120, 134))],
)
def test_part_of_a_board_never_passes_for_a_smaller_one(read, kind, seed):
    game, board, shot, goal = random_case(rng(seed), kind)
    result = read([shot], goal)
    assert result is None or isinstance(result[0][0], Doubt) or result == ([board], game.goal)


def test_a_blank_that_is_drawn_like_any_other_piece_is_not_guessed(read):
    """One game slides a nearly empty piece about as its blank, beside a quite empty one that is a tile."""
    picture = Image.new("RGB", MARBLE.size, "white")
    mask = Image.new("L", MARBLE.size)
    for part in ((245, 0, 400, 720), (0, 245, 400, 720), (0, 320, 720, 720), (170, 170, 260, 260)):
        ImageDraw.Draw(mask).rectangle(part, 255)
    picture.paste(CARTOON, mask=mask)
    game = replace(GAME, picture=picture, home=2, gap=0.02, paper=(255, 255, 255), page=(720, 700))
    shot, goal = (game.screenshot(board, filled=True) for board in (DEAL, game.goal))
    for image in (shot, goal):
        image.paste(CARTOON.resize((360, 360)).crop((0, 100, 360, 200)), (180, 50))
    (doubt,), _ = read([shot], goal)
    assert (doubt.reason, doubt.size) == ("no cell can be told to be the blank", Size(3, 3))


def test_a_blank_that_shows_a_shaded_page_is_plain(read):
    game = replace(GAME, tray=None, wallpaper=Image.linear_gradient("L").convert("RGB"))
    board = DEAL.swapped(DEAL.blank, 8)
    assert read([game.screenshot(board)], solved(game)) == ([board], game.goal)


def test_a_translucent_blank_is_the_blank_wherever_the_page_shows_through(read):
    wallpaper = Image.blend(Image.new("RGB", CARTOON.size, "lightgrey"), CARTOON, 0.08)
    shot = replace(GAME, tray=None, wallpaper=wallpaper).screenshot(DEAL)
    goal = solved(replace(GAME, tray=None, paper=(205, 205, 205)))
    assert read([shot], goal) == ([DEAL], GAME.goal)


def test_a_full_size_preview_is_no_part_of_the_board(read):
    game = replace(GAME, gap=0, preview=1, page=(900, 560))
    assert read([game.screenshot(DEAL)], solved(game)) == ([DEAL], game.goal)


def test_spoiled_boards_are_misreads_that_point_at_the_cells(read):
    covered, twice = GAME.screenshot(DEAL), GAME.screenshot(DEAL)
    ImageDraw.Draw(covered).rectangle(tuple(GAME.box(0)), "red")
    twice.paste(twice.crop(tuple(GAME.box(0))), tuple(GAME.box(8)[:2].astype(int)))
    sliding = GAME.screenshot(DEAL, slid=(3, np.array([0.5, 0])))
    no_blank = GAME.screenshot(DEAL, filled=True)
    cut_off = GAME.screenshot(DEAL).crop((0, 0, 720, 370))
    shots = [GAME.screenshot(DEAL), covered, twice, sliding, no_blank, cut_off]
    (sound, *doubts), _ = read(shots, solved(GAME))
    assert sound == DEAL
    assert [doubt.cells for doubt in doubts] == [(0, 4), (0, 8), (3, 4), (4,), (6, 7, 8)]
    assert doubts[0].best == (("?", "8", "2"), ("7", "0?", "1"), ("5", "3", "6"))
    assert "covered" in doubts[0].reason
    assert "too alike" in doubts[1].reason


def test_pieces_that_are_alike_make_a_misread(read):
    picture = MARBLE.copy()
    ImageDraw.Draw(picture).rectangle((0, 0, 480, 240), "skyblue")
    game = replace(GAME, picture=picture)
    (doubt,), _ = read([game.screenshot(DEAL)], picture)
    assert doubt.cells == (2, 4, 5)
    assert "too alike to tell the tiles apart at (row 1, column 3) and (row 2, column 3)" in doubt.reason


def test_a_picture_with_every_piece_and_no_blank_is_another_game(read):
    (doubt,), goal = read([GAME.screenshot(DEAL, filled=True)], MARBLE)
    assert doubt.reason == "no cell can be told to be the blank"
    assert isinstance(goal, Doubt)


def test_two_shuffled_boards_are_a_misread(read):
    both = Image.new("RGB", (1440, 560))
    both.paste(GAME.screenshot(DEAL))
    both.paste(GAME.screenshot(GAME.shuffled(rng(5))), (700, 0))
    (sound, doubt), _ = read([GAME.screenshot(DEAL), both], solved(GAME))
    assert (sound, doubt.reason) == (DEAL, "the image shows two shuffled boards: say which with --crop")


def test_another_picture_or_a_wrong_size_is_no_rearrangement(read):
    assert read([GAME.screenshot(DEAL)], CARTOON) is None
    assert read([GAME.screenshot(DEAL)], MARBLE, size=Size(4, 4)) is None
    assert read([Image.new("RGB", (1, 1))], Image.new("RGB", (900, 2), "white")) is None


def test_a_broken_file_or_another_picture_loses_only_its_own_row(tmp_path):
    MARBLE.save(tmp_path / "goal.png")
    (tmp_path / "1.png").touch()
    replace(GAME, picture=CARTOON).screenshot(DEAL).save(tmp_path / "2.png")
    GAME.screenshot(DEAL).save(tmp_path / "3.png")
    (empty, other, sound), _ = read_pictures(sorted(tmp_path.glob("?.png")), tmp_path / "goal.png")
    assert (empty.result, sound.result) == (Doubt("the file is empty"), DEAL)
    assert other.result.reason.startswith("no board of the goal's pieces was found")


def test_only_a_cut_up_picture_looks_like_a_picture_puzzle(root):
    images = [GAME.screenshot(DEAL), MARBLE, load_image(root / "data" / "shots" / "01.png")]
    assert list(map(looks_like_picture_puzzle, images)) == [True, False, False]


def test_a_goal_that_shows_another_picture_is_given_as_the_cause(tmp_path):
    GAME.screenshot(DEAL).save(shot := tmp_path / "1.png")
    CARTOON.save(goal := tmp_path / "goal.png")
    (sighting,), (of_goal,) = ImageReader().read([shot], [goal])
    assert "no pieces of the goal image were found" in sighting.result.reason
    assert "check that it is the same picture" in of_goal.result.reason
