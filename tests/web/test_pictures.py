"""Marking a board's corners, and settling a picture puzzle, in a real browser."""

import io
import re

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont
from playwright.sync_api import expect

from audit import run_audit
from audit.puzzle.board import Board
from tests.deals import deals
from tests.recordings.filming import Film
from tests.web.using import drop, visit

SIDE, MARGIN = 100, 40  # pixels
DEALS = deals(4, side=3)


def drawn(boards, tile_of):
    """Boards side by side, on a plain page."""
    image = Image.new("RGB", (len(boards) * (3 * SIDE + 2 * MARGIN), 3 * SIDE + 2 * MARGIN), "white")
    for number, board in enumerate(boards):
        for cell, tile in enumerate(board.replace("/", " ").split()):
            left = number * (3 * SIDE + 2 * MARGIN) + MARGIN + cell % 3 * SIDE
            piece = tile_of(int(tile)) if tile != "0" else Image.new("RGB", (SIDE, SIDE), "#333")
            image.paste(piece, (left, MARGIN + cell // 3 * SIDE))
    return image


def numbered(tile):
    image = Image.new("RGB", (SIDE, SIDE), "#333")
    draw = ImageDraw.Draw(image)
    draw.rectangle((3, 3, SIDE - 4, SIDE - 4), "wheat")
    draw.text((SIDE / 2, SIDE / 2), str(tile), "black", ImageFont.load_default(48), "mm")
    return image


def piece(tile):
    colours = np.random.default_rng(0).integers(0, 255, (30, 30, 3), dtype=np.uint8)
    picture = Image.fromarray(colours).resize((3 * SIDE, 3 * SIDE), Image.Resampling.BICUBIC)
    row, col = divmod(tile - 1, 3)
    return picture.crop((col * SIDE, row * SIDE, (col + 1) * SIDE, (row + 1) * SIDE))


def drag_rings(page, places):
    """Put the rings at these pixels of the image, and give the size as 3x3."""
    image = page.locator("#corners img")
    expect(image).not_to_have_js_property("naturalWidth", 0)
    box = image.bounding_box()
    scale = box["width"] / image.evaluate("image => image.naturalWidth")
    for handle, (x, y) in zip(page.locator(".handle").all(), places, strict=True):
        handle.hover()
        page.mouse.down()
        page.mouse.move(box["x"] + x * scale, box["y"] + y * scale)
        page.mouse.up()
    for name in ("rows", "cols"):
        page.fill(f"#corners [name={name}]", "3")


def test_corners_that_are_dragged_once_serve_the_whole_folder(page, serve, folder):
    drawn(DEALS[:2], numbered).save(folder / "1.png")
    drawn(DEALS[2:], numbered).save(folder / "2.png")
    page.goto(serve())
    expect(page.locator("#doubtful")).to_contain_text("choose one with Mark the corners")
    assert "--" not in page.inner_text("body")
    page.locator("#doubtful [data-corners]").first.click()
    drag_rings(page, [(420 + x * SIDE, MARGIN + y * SIDE) for x, y in [(0, 0), (3, 0), (3, 3), (0, 3)]])
    blank = DEALS[1].replace("/", " ").split().index("0")
    page.locator("#corners polygon").nth(blank).click()
    expect(page.locator("#corners [name=blank]")).to_have_value(str(blank + 1))
    page.click("text=Read the images again")
    expect(page.locator("#standing")).to_contain_text("2 solvable")
    assert run_audit(folder).trials["board"].tolist() == [DEALS[1], DEALS[3]]


def test_refused_corners_are_not_forgotten_and_anticlockwise_ones_are_taken(page, serve, folder):
    drawn(DEALS[:2], numbered).save(folder / "1.png")
    page.goto(serve())
    page.click("#doubtful [data-corners]")
    anticlockwise = [(MARGIN + x * SIDE, MARGIN + y * SIDE) for x, y in [(3, 0), (0, 0), (0, 3), (3, 3)]]
    drag_rings(page, [*anticlockwise[:3], (MARGIN + SIDE, MARGIN + SIDE)])
    marked = page.input_value("#corners [name=corners]")
    page.click("text=Read the images again")
    expect(page.locator("#corners [role=alert]")).to_contain_text("lies inside")
    assert page.input_value("#corners [name=corners]") == marked
    drag_rings(page, anticlockwise)
    page.click("text=Read the images again")
    expect(page.locator("#standing")).to_contain_text("1 solvable")
    assert run_audit(folder).trials["board"].tolist() == DEALS[:1]


def test_a_card_shows_a_marked_photo_straight_and_upright_and_another_photo_whole(client, folder):
    upright = drawn(DEALS[:1], numbered).crop((MARGIN, MARGIN, MARGIN + 3 * SIDE, MARGIN + 3 * SIDE))
    corners = np.float32([(420, 60), (470, 400), (110, 450), (150, 90)])  # it lies on its side, and is skewed
    skew = cv2.getPerspectiveTransform(np.float32([(0, 0), (1, 0), (1, 1), (0, 1)]) * 3 * SIDE, corners)
    photo = cv2.warpPerspective(np.array(upright), skew, (500, 500), borderValue=(200, 200, 200))
    Image.fromarray(photo).save(folder / "1.png")
    Image.new("RGB", (900, 600), "grey").save(folder / "2.png")
    page = client()
    shares = ",".join(map(str, np.roll(corners, 1, axis=0).ravel() / 500))
    page.do("set-outline", key=(key := page.key("1.png")), rows=3, cols=3, corners=shares)
    shown = page.shown(open=key)
    assert "marked on another image" in shown
    other, own = (
        Image.open(io.BytesIO(page.http.get(f"/{source}").data))
        for source in re.findall('<img src="(.*?)"', shown)
    )
    assert other.size == (900, 600)
    assert np.abs(np.array(own.resize(upright.size), dtype=int) - np.array(upright)).mean() < 12


def test_a_picture_goal_before_any_deal_waits_for_one_and_is_no_error(page, serve, folder, tmp_path):
    drawn(["1 2 3/4 5 6/7 8 0"], piece).save(tmp_path / "goal.png")
    visit(page, serve())
    page.set_input_files("#goal-file", tmp_path / "goal.png")
    expect(page.locator("#questions")).to_contain_text("waits for a deal")
    expect(page.locator("#receipts")).to_contain_text("add a deal now")
    expect(page.locator(".problem:visible, .misread")).to_have_count(0)
    assert not re.search("could not be read|Set the goal", page.inner_text("body"))
    drawn(DEALS[:1], piece).save(folder / "1.png")
    expect(page.locator("#standing")).to_contain_text("1 solvable")
    expect(page.locator("#questions")).to_have_count(0)


def test_a_dropped_recording_is_said_to_open_on_its_goal(page, serve, folder, tmp_path):
    goal, *dealt = map(Board.parse, ["2 1 3/4 5 6/7 8 0", *deals(2, side=3, solvable=False)])
    Film().each([goal, *dealt], 0.5).save(tmp_path / "game.mp4")
    visit(page, serve())
    drop(page, tmp_path / "game.mp4")
    expect(page.locator("#standing")).to_contain_text("3 unsolvable")
    page.click("#offers >> text=This recording opens on its goal")
    expect(page.locator("#standing")).to_contain_text("2 solvable")
    assert run_audit(folder).trials["goal"].tolist() == [str(goal)] * 2
    page.click("#all-files >> text=It opens on a deal after all")
    expect(page.locator("#standing")).to_contain_text("3 unsolvable")


def test_a_picture_is_settled_by_picking_its_pieces(page, serve, folder):
    drawn(["1 2 3/4 5 6/7 8 0"], piece).save(folder / "goal.png")
    for number, board in enumerate(DEALS[:3]):
        drawn([board], piece).save(folder / f"{number}.png")
    drawn(DEALS[3:], lambda tile: piece(tile) if tile > 2 else piece(tile).point(lambda _: 200)).save(
        folder / "3.png"
    )
    page.goto(serve())
    expect(page.locator("#goals .pictures td")).to_have_text([*"12345678", ""])
    card = page.locator("#doubtful article")
    expect(card.locator(".pieces img").first).to_have_js_property("naturalWidth", 224)
    assert card.locator(".pieces button").first.bounding_box()["width"] >= 64
    for cell, tile in enumerate(DEALS[3].replace("/", " ").split()):
        if tile in "012":
            card.locator(".board input").nth(cell).click()
            card.locator(f"[data-piece='{tile.strip('0')}']").click()
    card.get_by_text("This is what it shows").click()
    expect(page.locator("#standing")).to_contain_text("4 solvable")
    assert run_audit(folder).trials["board"].tolist() == DEALS
