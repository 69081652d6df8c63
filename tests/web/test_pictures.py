"""Marking a board's corners, and settling a picture puzzle, in a real browser."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from playwright.sync_api import expect

from audit import run_audit
from tests.deals import deals

SIDE, MARGIN = 100, 40  # pixels
DEALS = deals(4, side=3)

expect.set_options(timeout=120_000)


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


def test_corners_that_are_dragged_once_serve_the_whole_folder(page, serve, folder):
    drawn(DEALS[:2], numbered).save(folder / "1.png")
    drawn(DEALS[2:], numbered).save(folder / "2.png")
    page.goto(serve())
    expect(page.locator("#doubtful")).to_contain_text("choose one with Mark the corners")
    assert "--" not in page.inner_text("body")
    page.locator("#doubtful [data-corners]").first.click()
    expect(page.locator("#corners img")).to_have_js_property("naturalWidth", 760)
    box = page.locator("#corners img").bounding_box()
    for handle, (x, y) in zip(page.locator(".handle").all(), [(0, 0), (3, 0), (3, 3), (0, 3)], strict=True):
        handle.hover()
        page.mouse.down()
        scale = box["width"] / 760
        page.mouse.move(box["x"] + (420 + x * SIDE) * scale, box["y"] + (MARGIN + y * SIDE) * scale)
        page.mouse.up()
    for name in ("rows", "cols"):
        page.fill(f"#corners [name={name}]", "3")
    blank = DEALS[1].replace("/", " ").split().index("0")
    page.locator("#corners polygon").nth(blank).click()
    expect(page.locator("#corners [name=blank]")).to_have_value(str(blank + 1))
    page.click("text=Read the images again")
    expect(page.locator("#standing")).to_contain_text("2 solvable")
    assert run_audit(folder).trials["board"].tolist() == [DEALS[1], DEALS[3]]


def test_a_picture_is_settled_by_picking_its_pieces(page, serve, folder):
    colours = np.random.default_rng(0).integers(0, 255, (30, 30, 3), dtype=np.uint8)
    picture = Image.fromarray(colours).resize((3 * SIDE, 3 * SIDE), Image.Resampling.BICUBIC)

    def piece(tile):
        row, col = divmod(tile - 1, 3)
        return picture.crop((col * SIDE, row * SIDE, (col + 1) * SIDE, (row + 1) * SIDE))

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
