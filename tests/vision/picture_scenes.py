"""Seeded pictures of our own, and screenshots of imaginary games that cut them up."""

import io
from dataclasses import dataclass, replace

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from audit.puzzle.board import Board, Size

SIDE = 720


def colour(rng):
    return tuple(rng.integers(0, 256, 3).tolist())


def noise(rng, cells):
    return cv2.resize(rng.normal(size=(cells, cells, 3)), (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)


def as_image(values):
    return Image.fromarray(values.clip(0, 255).astype(np.uint8))


def as_jpeg(image, quality):
    image.save(file := io.BytesIO(), "JPEG", quality=quality)
    return Image.open(file)


def marble(rng):
    """Detail at every scale, as in a photograph."""
    return as_image(128 + sum(noise(rng, cells) * 60 / cells**0.45 for cells in (3, 6, 12, 24, 48, 96, 192)))


def cartoon(rng):
    """Outlined shapes on a plain ground."""
    image = Image.new("RGB", (2 * SIDE, 2 * SIDE), colour(rng))
    draw = ImageDraw.Draw(image)
    for _ in range(90):
        circle = (*rng.uniform(0, 2 * SIDE, 2), rng.uniform(30, 170))
        corners, turn = int(rng.choice([3, 4, 5, 40])), rng.uniform(0, 360)
        draw.regular_polygon(circle, corners, turn, fill=colour(rng), outline="black", width=5)
    return image.reduce(2)


def landscape(rng):
    """A third of it is a smooth sky, whose pieces differ only in shade."""
    y, x = np.mgrid[0 : 1 : SIDE * 1j, 0 : 1 : SIDE * 1j][..., None]
    sky = np.array([70, 120, 200]) + y * (200, 170, 90) + x * (70, 45, 10)
    horizon = 0.36 + 0.04 * noise(rng, 8)[:1, :, :1]
    return as_image(np.where(y < horizon, sky, np.asarray(marble(rng)) * (0.6, 0.8, 0.4)))


def figure(rng):
    """A drawing on white, which may leave corners empty or nearly so."""
    mask = Image.new("L", (SIDE, SIDE))
    for _ in range(9):
        ImageDraw.Draw(mask).circle(tuple(rng.uniform(0.2, 0.8, 2) * SIDE), rng.uniform(70, 200), 255)
    return Image.composite(cartoon(rng), Image.new("RGB", mask.size, "white"), mask)


def symbols(rng, size):
    """No picture, but a sign on each tile of one colour."""
    image, ink = Image.new("RGB", (120 * size.cols, 120 * size.rows), colour(rng)), "black"
    ink = "white" if sum(image.getpixel((0, 0))) < 380 else ink
    signs = rng.permutation(list("ABCDEFGHJKLMNPQRSTUVWXYZabdefghkmnqrty#$%&?@+=23456789"))
    for cell in range(size.cells):
        middle = 120 * (cell % size.cols) + 60, 120 * (cell // size.cols) + 60
        sign = signs[cell % len(signs)] + "!" * (cell >= len(signs))
        ImageDraw.Draw(image).text(middle, sign, ink, ImageFont.load_default(64), "mm")
    return image


@dataclass(frozen=True)
class Game:
    picture: Image.Image
    size: Size
    home: int = -1  # the blank's cell in the goal
    board: tuple[int, int] = (360, 360)  # pixels
    page: tuple[int, int] = (720, 560)
    gap: float = 0.0  # of a tile's side, like the next two
    border: float = 0.0
    radius: float = 0.0
    paper: tuple[int, int, int] = (240, 240, 235)
    tray: tuple[int, int, int] | None = (40, 40, 48)  # None lets the page show through
    wallpaper: Image.Image | None = None
    preview: float = 0.0  # of the board's side
    numbers: bool = False

    @property
    def goal(self):
        tiles = list(range(1, self.size.cells))
        tiles.insert(self.home % self.size.cells, 0)
        return Board(self.size, tuple(tiles))

    def shuffled(self, rng):
        return Board(self.size, tuple(rng.permutation(self.size.cells).tolist()))

    def after(self, *tiles):
        """The goal, once these tiles have slid."""
        board = self.goal
        for tile in tiles:
            assert self.size.distance(board.blank, board.tiles.index(tile)) == 1
            board = board.swapped(board.blank, board.tiles.index(tile))
        return board

    def zoomed(self, zoom):
        board, page = (tuple(round(zoom * side) for side in pair) for pair in (self.board, self.page))
        return replace(self, board=board, page=page)

    def box(self, cell):
        """A cell's left, top, right and bottom on the page."""
        row, col = divmod(cell, self.size.cols)
        pitch = np.divide(self.board, (self.size.cols, self.size.rows))
        corner = (np.array(self.page) - self.board - (self.preview * self.board[0], 0)) / 2
        return np.concatenate([corner + pitch * (col, row), corner + pitch * (col + 1, row + 1)])

    def screenshot(self, board, slid=None, filled=False):
        """`slid` is a cell and how far its tile has gone; `filled` draws the blank's own piece too."""
        page = self.wallpaper.resize(self.page) if self.wallpaper else Image.new("RGB", self.page, self.paper)
        draw = ImageDraw.Draw(page)
        (left, top), (right, bottom) = self.box(0)[:2], self.box(self.size.cells - 1)[2:]
        font, ink = ImageFont.load_default(22), "black" if sum(self.paper) > 380 else "white"
        draw.text((left, top - 50), "Picture puzzle of the day", ink, font)
        draw.rounded_rectangle((left, bottom + 22, left + 130, bottom + 58), 6, (30, 110, 200))
        draw.text((left + 10, bottom + 27), f"New game     Time 0:{board.tiles[0]:02}", ink, font)
        if self.tray:
            draw.rectangle((left - 8, top - 8, right + 8, bottom + 8), self.tray)
        if self.preview:
            small = self.picture.resize(tuple(round(self.preview * side) for side in self.board))
            page.paste(small, (round(right + 25), round(top)))
        for cell, tile in enumerate(board.tiles):
            if tile or filled:
                box = self.box(cell)
                if slid and slid[0] == cell:
                    box += np.tile(slid[1] * (box[2:] - box[:2]), 2)
                self._draw_tile(page, box, tile)
        return page

    def _draw_tile(self, page, box, tile):
        side = min(box[2:] - box[:2])
        left, top, right, bottom = np.rint(box + self.gap * side / 2 * np.array([1, 1, -1, -1])).astype(int)
        row, col = divmod(self.goal.tiles.index(tile), self.size.cols)
        width, height = np.divide(self.picture.size, (self.size.cols, self.size.rows))
        cut = np.minimum(
            np.array([col, row, col + 1, row + 1]) * ([width, height] * 2), self.picture.size * 2
        )
        piece = self.picture.resize((right - left, bottom - top), box=tuple(cut))
        outline = (0, 0, piece.width - 1, piece.height - 1)
        draw = ImageDraw.Draw(piece)
        if self.border:
            draw.rounded_rectangle(outline, self.radius * side, None, "white", round(self.border * side) or 1)
        if self.numbers:
            font = ImageFont.load_default(side / 5)
            draw.text((side / 12, side / 16), str(tile), "white", font, stroke_width=1, stroke_fill="black")
        mask = Image.new("L", piece.size)
        ImageDraw.Draw(mask).rounded_rectangle(outline, self.radius * side, 255)
        page.paste(piece, (left, top), mask)


def random_game(rng, picture=None):
    sizes = [
        (2, 2),
        (2, 3),
        (3, 3),
        (3, 3),
        (3, 3),
        (3, 4),
        (4, 3),
        (4, 4),
        (4, 4),
        (4, 4),
        (5, 5),
        (6, 6),
        (8, 8),
    ]
    size = Size(*sizes[rng.integers(len(sizes))])
    height = int(rng.integers(260, 420)) + 20 * size.rows
    width = round(height * rng.choice([size.cols / size.rows, 1, 1.25]))
    preview = rng.choice([0, 0, 0, 0.35, 1])
    style = (marble, cartoon, landscape, figure, symbols)[rng.integers(5)]
    gaps = [0.03, 0.05, 0.1] if style is symbols else [0, 0, 0.02, 0.05, 0.1]
    return Game(
        picture or (symbols(rng, size) if style is symbols else style(rng)),
        size,
        home=int(rng.choice([-1, -1, -1, 0, rng.integers(size.cells)])),
        board=(width, height),
        page=(round(width * (1 + preview) + rng.integers(80, 500)), height + int(rng.integers(130, 300))),
        gap=rng.choice(gaps),
        border=rng.choice([0, 0, 0.01, 0.04]),
        radius=rng.choice([0, 0, 0.12]),
        paper=((255, 255, 255), (20, 20, 24), colour(rng))[rng.integers(3)],
        tray=(None, colour(rng))[rng.integers(2)],
        wallpaper=marble(rng) if rng.random() < 0.15 else None,
        preview=preview,
        numbers=rng.random() < 0.15,
    )


def random_goal(rng, game):
    """One of the images that a user might bring as the goal."""
    kind = str(
        rng.choice(["screenshot", "screenshot", "scaled screenshot", "filled screenshot", "bare picture"])
    )
    if game.picture.size != (SIDE, SIDE):
        kind = "screenshot"  # symbols make no picture
    if kind == "bare picture":
        return game.picture
    shown = game.zoomed(rng.uniform(0.6, 1.5)) if kind == "scaled screenshot" else game
    if kind == "filled screenshot":
        shown = replace(game, gap=0, border=0, radius=0, numbers=False)
    return shown.screenshot(game.goal, filled=kind == "filled screenshot")


KINDS = ("shuffled", "nearly solved", "covered", "in mid-slide", "cut off", "no blank")


def random_case(rng, kind, picture=None):
    """A game, a board, a screenshot of it that is of this kind, and a goal image."""
    game = random_game(rng, picture)
    goal, size, board = random_goal(rng, game), game.size, game.shuffled(rng)

    def beside_blank():
        return int(rng.choice([cell for cell in range(size.cells) if size.distance(cell, board.blank) == 1]))

    if kind == "nearly solved":
        board = game.goal
        moves = rng.integers(1, 9)
        while (moves := moves - 1) >= 0 or board == game.goal:
            board = board.swapped(board.blank, beside_blank())
    elif rng.random() < 0.3:
        board = board.swapped(board.blank, game.goal.blank)
    slid = None
    if kind == "in mid-slide":
        cell = beside_blank()
        way = np.subtract(divmod(board.blank, size.cols), divmod(cell, size.cols))[::-1]
        slid = cell, way * rng.uniform(0.25, 0.75)
    shot = game.screenshot(board, slid, filled=kind == "no blank")
    if kind == "covered":
        box = game.box(rng.choice([cell for cell in range(size.cells) if cell != board.blank]))
        box += rng.choice([0, 1]) * rng.uniform(0, 60, 4) * (-1, -1, 1, 1)
        ImageDraw.Draw(shot).rectangle(tuple(box), colour(rng))
    if kind == "cut off":
        _, top, _, bottom = game.box(size.cells - 1)
        shot = shot.crop((0, 0, shot.width, int(top + rng.uniform(-0.1, 0.4) * (bottom - top))))
    return game, board, shot, goal
