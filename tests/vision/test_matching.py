"""Picture puzzles of our own making, whose boards are known because we dealt them."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageEnhance

from audit.inputs.images import load_image, shot_of
from audit.puzzle.board import Board, Size
from audit.readings.values import Doubt
from audit.vision.cells.grid import Grid
from audit.vision.reader import ImageReader
from audit.vision.shot import Outline, Shot
from audit.vision.tiles.matching import GoalMatcher, looks_like_picture_puzzle
from tests.vision.picture_scenes import Game, as_jpeg, cartoon, landscape, marble, random_case, symbols

rng = np.random.default_rng

MARBLE, CARTOON, LANDSCAPE = marble(rng(1)), cartoon(rng(2)), landscape(rng(3))
GAME = Game(MARBLE, Size(3, 3), gap=0.03)
DEAL = Board.from_rows([[4, 8, 2], [7, 0, 1], [5, 3, 6]])


def shot(image, outline=None):
    return image if isinstance(image, Shot) else Shot.of(np.asarray(image), outline)


def image_readings(shots, goal, size=None, crop=None, known=None):
    return GoalMatcher(shot(goal), size, crop, known).read([shot(each) for each in shots])


def read(shots, goal, **options):
    of_shots, of_goal = image_readings(shots, goal, **options)
    return [each and each.result for each in of_shots], of_goal and of_goal.result


def solved(game):
    return game.screenshot(game.goal)


def grid_of(game):
    return Grid.from_box(*game.box(0)[:2], *game.box(game.size.cells - 1)[2:], game.size)


def outline_of(game, blank=None):
    return Outline(tuple(map(tuple, grid_of(game).corners.tolist())), game.size, blank)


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
@pytest.mark.sweep(quick=3)
def test_shots_at_any_scale_are_read_against_either_kind_of_goal(game, goal):
    boards = [game.shuffled(rng(seed)) for seed in (2, 3)]
    shots = [game.screenshot(boards[0]), game.zoomed(0.7).screenshot(boards[1])]
    image = solved(game) if goal == "screenshot" else game.picture
    assert read([as_jpeg(each, 60) for each in shots], as_jpeg(image, 60)) == (boards, game.goal)


def test_tiles_are_numbered_in_the_goals_order_skipping_the_piece_that_is_left_out():
    boards, goal = read([replace(GAME, home=4).screenshot(DEAL)], MARBLE)
    assert (str(boards[0]), str(goal)) == ("4 8 2/7 0 1/5 3 6", "1 2 3/4 0 5/6 7 8")


def test_a_goal_that_ocr_read_keeps_its_own_numbers():
    spiral = Board.from_rows([[1, 2, 3], [8, 0, 4], [7, 6, 5]])
    game = replace(GAME, home=4)
    (board,), _ = read([game.screenshot(DEAL)], solved(game), known=(grid_of(game), spiral))
    assert str(board) == "8 5 2/6 0 1/4 3 7"


def test_symbols_are_matched_like_pieces_of_a_picture():
    game = Game(symbols(rng(4), Size(4, 4)), Size(4, 4), gap=0.06)
    board = game.shuffled(rng(1))
    assert read([game.screenshot(board)], solved(game)) == ([board], game.goal)


def test_quads_lie_on_the_cells_of_shot_and_goal_though_the_shot_was_cropped():
    (image_reading,), goal = image_readings([GAME.screenshot(DEAL)], solved(GAME), crop=(150, 80, 5000, 420))
    corners = np.array([[*quad[0], *quad[2]] for quad in (*image_reading.quads, *goal.quads)])
    assert np.abs(corners - [GAME.box(cell % 9) for cell in range(18)]).max() < 6
    assert (image_reading.result, image_reading.read_by) == (DEAL, "picture")


def test_a_dimmed_goal_still_matches():
    assert read([GAME.screenshot(DEAL)], ImageEnhance.Brightness(MARBLE).enhance(0.6))[0] == [DEAL]


def test_a_solved_board_is_read_where_the_batch_had_a_deal_and_not_in_the_preview():
    game = replace(GAME, preview=0.35)
    boards = [game.goal, game.after(8), DEAL]
    assert read(list(map(game.screenshot, boards)), solved(game))[0] == boards


@pytest.mark.parametrize("gap", [0, 0.04])
@pytest.mark.parametrize("moves", [(15,), (15, 11, 12)])
@pytest.mark.sweep
def test_a_board_a_few_moves_from_solved_is_read_by_itself(gap, moves):
    game = Game(MARBLE, Size(4, 4), gap=gap)
    board = game.after(*moves)
    assert read([game.screenshot(board)], solved(game)) == ([board], game.goal)


# Each of these was once read as a sound board of the wrong size.
@pytest.mark.parametrize(
    ("kind", "seed"), [("shuffled", 34), *(("nearly solved", s) for s in (116, 129, 133))]
)
@pytest.mark.sweep
def test_neither_part_of_a_board_nor_one_with_its_preview_passes_for_a_board(kind, seed):
    game, board, image, goal = random_case(rng(seed), kind)
    (result,), of_goal = read([image], goal)
    assert not isinstance(result, Board) or (result, of_goal) == (board, game.goal)


def test_a_blank_that_is_a_plain_piece_is_told_from_a_nearly_plain_tile():
    picture = CARTOON.copy()
    for box in ((0, 0, 215, 240), (480, 0, 720, 240)):
        ImageDraw.Draw(picture).rectangle(box, "white")
    game = replace(GAME, picture=picture, home=2, gap=0.02)
    image, goal = (game.screenshot(board, filled=True) for board in (DEAL, game.goal))
    [seen], of_goal = GoalMatcher(Shot.of(np.asarray(goal)), None, None).read([Shot.of(np.asarray(image))])
    assert (seen.result, of_goal.result) == (DEAL, game.goal)
    assert seen.inferred_goal == of_goal.inferred_goal == game.goal


def test_a_blank_that_is_drawn_like_any_other_piece_is_not_guessed_but_can_be_pointed_at():
    image = GAME.screenshot(DEAL, filled=True)
    (doubt,), goal = image_readings([image], MARBLE)
    assert {doubt.result.reason.code, goal.result.reason.code} == {"picture-no-blank"}
    assert len(goal.quads) == 9
    assert read([shot(image, outline_of(GAME, DEAL.blank))], MARBLE) == ([DEAL], GAME.goal)


def test_given_corners_read_a_photo_taken_at_an_angle():
    corners = ((150, 90), (560, 130), (530, 470), (120, 500))
    matrix = grid_of(GAME).matrix @ np.linalg.inv(Grid.from_corners(corners, GAME.size).matrix)
    terms = tuple((matrix / matrix[2, 2]).ravel()[:8])
    photo = GAME.screenshot(DEAL).transform(GAME.page, Image.Transform.PERSPECTIVE, terms, Image.BICUBIC)
    assert read([shot(photo, Outline(corners, GAME.size))], MARBLE) == ([DEAL], GAME.goal)


def test_a_blank_that_shows_the_page_is_the_blank_whatever_lies_there():
    game = replace(GAME, tray=None, wallpaper=Image.linear_gradient("L").convert("RGB"))
    assert read([game.screenshot(DEAL)], solved(game)) == ([DEAL], game.goal)


def test_a_full_size_preview_is_no_part_of_the_board():
    game = replace(GAME, gap=0, preview=1, page=(900, 560))
    assert read([game.screenshot(DEAL)], solved(game)) == ([DEAL], game.goal)


def test_spoiled_boards_are_misreads_that_point_at_the_cells():
    covered, twice = GAME.screenshot(DEAL), GAME.screenshot(DEAL)
    ImageDraw.Draw(covered).rectangle(tuple(GAME.box(0)), "red")
    twice.paste(twice.crop(tuple(GAME.box(0))), tuple(GAME.box(8)[:2].astype(int)))
    sliding = GAME.screenshot(DEAL, slid=(3, np.array([0.5, 0])))
    cut_off = GAME.screenshot(DEAL).crop((0, 0, 720, 370))
    (sound, *doubts), _ = read([GAME.screenshot(DEAL), covered, twice, sliding, cut_off], solved(GAME))
    assert sound == DEAL
    for doubt, cells in zip(doubts, [{0}, {0, 8}, {3, 4}, {6, 7, 8}], strict=True):
        assert cells <= set(doubt.cells) <= cells | {DEAL.blank}
    assert doubts[0].best[0] == ("?", "8", "2")


def test_pieces_that_are_alike_make_a_misread():
    picture = MARBLE.copy()
    ImageDraw.Draw(picture).rectangle((0, 0, 480, 240), "skyblue")
    game = replace(GAME, picture=picture)
    (doubt,), _ = read([game.screenshot(DEAL)], solved(game))
    assert (doubt.reason.code, doubt.cells) == ("picture-alike", (2, 5))


def test_a_game_with_two_blanks_is_named():
    image, goal = GAME.screenshot(DEAL), solved(GAME)
    for page, cell in ((image, 1), (goal, 7)):
        ImageDraw.Draw(page).rectangle(tuple(GAME.box(cell)), GAME.tray)
    (doubt,), _ = read([image], goal)
    assert (doubt.reason.code, doubt.cells) == ("picture-two-blanks", (1, 4))


def test_two_shuffled_boards_are_a_misread():
    both = Image.new("RGB", (1440, 560))
    both.paste(GAME.screenshot(DEAL))
    both.paste(GAME.screenshot(GAME.shuffled(rng(5))), (700, 0))
    (sound, doubt), _ = read([GAME.screenshot(DEAL), both], solved(GAME))
    assert (sound, doubt.reason.code) == (DEAL, "picture-two-boards")
    (alone,), _ = read([both], solved(GAME))
    assert alone.reason.code == "picture-two-boards"


def test_shots_of_other_pictures_are_said_not_to_be_the_goals():
    shots = [replace(GAME, picture=picture).screenshot(DEAL) for picture in (MARBLE, CARTOON, LANDSCAPE)]
    (sound, *others), _ = read(shots, solved(GAME))
    assert (sound, {other.reason.code for other in others}) == (DEAL, {"picture-not-the-goal"})


def test_a_wrong_size_or_an_empty_image_gives_no_board():
    assert not isinstance(read([GAME.screenshot(DEAL)], MARBLE, size=Size(4, 4))[0][0], Board)
    assert read([Image.new("RGB", (1, 1))], Image.new("RGB", (900, 2), "white")) == ([None], None)


def test_a_failing_image_loses_only_its_own_row_and_none_is_read_twice(tmp_path):
    (tmp_path / "empty.png").touch()
    opened = []

    def pixels():
        opened.append(1)
        return np.asarray(GAME.screenshot(DEAL))

    shots = [shot_of(tmp_path / "empty.png"), Shot("faulty", lambda: 1 / 0), Shot("deal", pixels)]
    matcher = GoalMatcher(shot(solved(GAME)), None, None)
    for _ in range(2):
        empty, faulty, sound = (each.result for each in matcher.read(shots)[0])
        assert (str(empty.reason), faulty.reason.code, sound) == ("the file is empty", "picture-bug", DEAL)
    assert opened == [1]


def test_only_a_cut_up_picture_looks_like_a_picture_puzzle(root):
    images = [GAME.screenshot(DEAL), MARBLE, load_image(root / "data" / "shots" / "01.png")]
    assert [looks_like_picture_puzzle(np.asarray(image)) for image in images] == [True, False, False]


def test_a_goal_that_shows_another_picture_is_given_as_the_cause():
    (image_reading,), (of_goal,) = ImageReader().read([shot(GAME.screenshot(DEAL))], [shot(CARTOON)])
    assert isinstance(image_reading.result, Doubt)
    assert image_reading.result.reason.code == "picture-not-the-goal"
    assert of_goal.result.reason.code == "picture-goal-unmatched"
