"""Stage what a game shows, second by second, and save it as a recording or hand it straight to a scanner."""

from dataclasses import dataclass, field
from functools import cache

import av
import cv2
import numpy as np
from PIL import Image

from audit.deals.frames import Frame, Screenshot
from audit.deals.roles import sort_out
from audit.deals.scanner import Scanner
from audit.messages import verbatim
from audit.puzzle.board import Board, Size
from audit.puzzle.moves import neighbours
from audit.readings.values import Doubt, ImageReading
from audit.vision.cells.grid import Grid
from tests.rendering.looks import Look
from tests.rendering.screens import draw_screen

LOOK = Look(margins=(60, 90, 60, 70))
WIDTH, HEIGHT = 520, 560
UNREAD = ImageReading(Doubt(verbatim("no board")))


def dealt(count, size="4x4", seed=1):
    """Of either parity."""
    rng, size = np.random.default_rng(seed), Size.parse(size)
    return [Board(size, tuple(rng.permutation(size.cells).tolist())) for _ in range(count)]


def walk(board, slides, seed=1):
    """The boards after each of so many slides, none of which takes back the one before."""
    rng, boards, last = np.random.default_rng(seed), [], None
    for _ in range(slides):
        cell = rng.choice([cell for cell in neighbours(board.size)[board.blank] if cell != last])
        last, board = board.blank, board.swapped(board.blank, int(cell))
        boards.append(board)
    return boards


@cache
def drawn(board, look=LOOK, moved=()):
    """The screen's pixels, and what a perfect reader would make of them."""
    screen = draw_screen(look, board.grid, dict(moved))
    page = Image.new("RGB", (WIDTH, HEIGHT), look.page)
    page.paste(screen.image)
    left, top, width, height = screen.box
    quads = Grid.from_box(left, top, left + width, top + height, board.size).as_quads()
    return np.asarray(page), UNREAD if moved else ImageReading(board, quads=quads)


@dataclass
class Film:
    look: Look = LOOK
    shots: list = field(default_factory=list)  # pixels, seconds, reading

    def show(self, board, seconds=1.0, cover=None):
        """`cover` is the top and bottom of a banner, in pixels."""
        pixels, image_reading = drawn(board, self.look)
        if cover:
            pixels, image_reading = pixels.copy(), UNREAD
            pixels[slice(*cover)] = 40
            cv2.putText(
                pixels, "New message", (90, cover[0] + 40), cv2.FONT_HERSHEY_SIMPLEX, 1, (255,) * 3, 2
            )
        self.shots.append((pixels, seconds, image_reading))
        return self

    def each(self, boards, seconds=1.0):
        for board in boards:
            self.show(board, seconds)
        return self

    def slide(self, before, after, seconds, steps=3):
        tile = before.tiles[after.blank]
        (row, col), (to_row, to_col) = (divmod(board.blank, board.size.cols) for board in (after, before))
        for share in np.arange(1, steps + 1) / (steps + 1):
            pixels, _ = drawn(before, self.look, ((tile, ((to_col - col) * share, (to_row - row) * share)),))
            self.shots.append((pixels, seconds / steps, UNREAD))
        return self

    def menu(self, seconds=1.3):
        pixels = np.full((HEIGHT, WIDTH, 3), 230, np.uint8)
        for row, text in enumerate(("Easy", "Normal", "Hard")):
            cv2.putText(pixels, text, (150, 180 + 90 * row), cv2.FONT_HERSHEY_SIMPLEX, 1.5, (30,) * 3, 3)
        self.shots.append((pixels, seconds, UNREAD))
        return self

    def with_sparks(self, left, top, right, bottom):
        """The same film at 10 frames a second, with something that never keeps still in one part."""
        rng, film = np.random.default_rng(0), Film(self.look)
        for pixels, seconds, image_reading in self.shots:
            for _ in range(round(seconds * 10)):
                sparkling = pixels.copy()
                for _ in range(3):
                    place = int(rng.integers(left, right)), int(rng.integers(top, bottom))
                    cv2.circle(sparkling, place, 5, (255, 0, 0), -1)
                film.shots.append((sparkling, 0.1, image_reading))
        return film

    def sorted(self, known=(), goal_on_load=False, in_play=False):
        image_readings = {id(pixels): image_reading for pixels, _, image_reading in self.shots}
        scanner, time = (
            Scanner(lambda screenshot, thorough: image_readings[id(screenshot.pixels)], in_play=in_play),
            0.0,
        )
        for pixels, seconds, _ in self.shots:
            screenshot = Screenshot(pixels)
            scanner.feed(Frame(screenshot, time))
            scanner.feed(Frame(screenshot, time := time + seconds))
        scanner.finish()
        return sort_out(
            scanner.views, lambda size: [goal for goal in known if goal.size == size], goal_on_load
        )

    def save(self, path, rate=10, **options):
        if path.suffix in (".gif", ".webp", ".png"):
            first, *others = (Image.fromarray(pixels) for pixels, _, _ in self.shots)
            durations = [round(seconds * 1000) for _, seconds, _ in self.shots]
            first.save(path, save_all=True, append_images=others, duration=durations, lossless=True)
            return path
        return encode(path, ((pixels, seconds) for pixels, seconds, _ in self.shots), rate, **options)


def encode(path, shots, rate, codec=None, **options):
    """Save pixels, each with its seconds, at a fixed rate. `options` are the encoder's."""
    with av.open(str(path), "w") as video:
        stream = video.add_stream(codec or ("libvpx" if path.suffix == ".webm" else "libx264"), rate, options)
        count = 0
        for pixels, seconds in shots:
            if not count:
                stream.height, stream.width = pixels.shape[:2]
            frame = av.VideoFrame.from_ndarray(pixels, "rgb24").reformat(format="yuv420p")
            for _ in range(round(seconds * rate)):
                frame.pts, count = count, count + 1
                video.mux(stream.encode(frame))
        video.mux(stream.encode(None))
    return path
