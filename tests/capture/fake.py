"""A game behind the Screen interface, on a clock that only waiting winds, and a reader for its pixels."""

import heapq
import itertools
import random

import numpy as np

from audit.capture.address import Address
from audit.capture.folder import CaptureFolder
from audit.capture.options import CaptureOptions
from audit.capture.screen import Activity, Control, Refused, Screen, Text
from audit.capture.session import CaptureSession
from audit.deals.frames import Frame, Screenshot, cut
from audit.messages import verbatim
from audit.puzzle.board import Board, Size
from audit.puzzle.goals import named_goal
from audit.puzzle.parity import reaches
from audit.readings.values import Doubt, ImageReading
from audit.store.capture_note import ClickPath

CELL, SIDE = 12, 72  # pixels
ARROWS = {"ArrowRight": (0, 1), "ArrowLeft": (0, -1), "ArrowDown": (1, 0), "ArrowUp": (-1, 0)}


class Game(Screen):
    """Deals fair boards on load, and says "You win" at the standard goal. Tests override what they need."""

    size = Size(3, 3)
    goals = ("standard",)
    fair = True
    takes = "click"

    def __init__(self, **habits):
        self.__dict__.update(habits)
        self.chance, self.order, self.time = random.Random(5), itertools.count(), 0.0
        self.dealt, self.pressed, self.timers, self.loads, self.moves = [], [], [], 0, 0

    def open(self):
        self.deal()

    def deal(self):
        while True:
            self.board = Board(self.size, tuple(self.chance.sample(range(self.size.cells), self.size.cells)))
            if not self.fair or reaches(self.board, named_goal(self.goals[0], self.size)):
                return self.dealt.append(self.board)

    def solve(self):
        self.board = named_goal("standard", self.size)

    def allows(self, cell):
        return self.size.distance(cell, self.board.blank) == 1

    def move(self, cell):
        if self.board and 0 <= cell < self.size.cells and self.allows(cell):
            self.board, self.moves = self.board.swapped(cell, self.board.blank), self.moves + 1
            self.moved()

    def moved(self):
        if any(self.board == named_goal(name, self.size) for name in self.goals):
            self.win()

    def win(self):
        self.words = "You win"

    def after(self, seconds, action):
        heapq.heappush(self.timers, (self.time + seconds, next(self.order), action, seconds))

    def every(self, seconds, action):
        self.after(seconds, lambda: (self.every(seconds, action), action()))

    def load(self, careful):
        self.board, self.buttons, self.words, self.timers, self.covered = None, {}, "", [], False
        self.loads += 1
        self.open()

    def fit_page(self, may_scroll):
        return False

    def close(self):
        pass

    def images(self):
        return []

    def now(self):
        return self.time

    def wait(self, seconds):
        end = self.time + max(seconds, 0)
        while self.timers and self.timers[0][0] <= end:
            self.time, _, action, _ = heapq.heappop(self.timers)
            action()
        self.time = end

    def look(self, part=None):
        pixels, asked = np.zeros((SIDE, SIDE, 3), np.uint8), self.time
        for cell, tile in enumerate(self.board.tiles if self.board else ()):
            top, left = (CELL * at for at in divmod(cell, self.size.cols))
            pixels[top : top + CELL, left : left + CELL] = 255, 50 * (tile % 5), 50 * (tile // 5)
        self.wait(0.05)
        return Frame(Screenshot(cut(pixels, part)), asked)

    def texts(self):
        return [Text(self.words, (200, 10))]

    def controls(self, board):
        return [
            Control(text, text, box=(200, 50, 40, 10), covers_board=self.covered) for text in self.buttons
        ]

    def activity(self):
        near = [(due - self.time, delay) for due, _, _, delay in self.timers if due - self.time <= 10]
        slow = [left for left, delay in near if delay > 1.2]
        return Activity(max(slow, default=0), len(slow) < len(near))

    def take(self, step):
        for _ in range(50):
            if step in self.buttons:
                self.pressed.append(step)
                return self.buttons[step]()
            self.wait(0.1)
        raise Refused(verbatim(f"no {step}"))

    def click(self, point):
        if self.takes == "click":
            self.move(self._cell(point))

    def drag(self, start, end):
        if self.takes == "drag" and self._cell(end) == self.board.blank:
            self.move(self._cell(start))

    def press(self, key):
        if sign := {"tile keys": -1, "blank keys": 1}.get(self.takes):
            down, across = ARROWS[key]
            self.move(self.board.blank + sign * (down * self.size.cols + across))

    def halt_at_dialogs(self, halt):
        pass

    def _cell(self, point):
        return int(point[1] // CELL * self.size.cols + point[0] // CELL)


class Reader:
    """Each tile's colour is its number."""

    def locate(self, pixels):
        rows, cols = (int((line[:, 0] == 255).sum()) for line in (pixels[:, 0], pixels[0]))
        return (0, 0, cols, rows) if rows else None

    def read(self, shots, goals=(), thorough=True, from_deals=False):
        return [[self._image_reading(shot.pixels()) for shot in each] for each in (shots, goals)]

    def _image_reading(self, pixels):
        if not (box := self.locate(pixels)):
            return ImageReading(Doubt(verbatim("no board")))
        corners = [(x, y) for y in range(0, box[3], CELL) for x in range(0, box[2], CELL)]
        tiles = tuple(int(pixels[y, x, 1] // 50 + 5 * (pixels[y, x, 2] // 50)) for x, y in corners)
        quads = tuple(((x, y), (x + CELL, y), (x + CELL, y + CELL), (x, y + CELL)) for x, y in corners)
        return ImageReading(Board(Size(box[3] // CELL, box[2] // CELL), tiles), quads=quads)


class Browser:
    """Has one screen, so work beside it is done when it is waited for."""

    name = "fake"

    def __init__(self, game):
        self.screen = game

    def beside(self, work):
        return lambda: work(self.screen)


def capture(game, path, deals=6, click_path=None, play=False, **asked):
    """Capture the game into a folder, and give that folder."""
    path.mkdir(exist_ok=True)
    options = CaptureOptions(
        Address("about:blank", "the game"), deals, click_path or ClickPath(), play=play, **asked
    )
    folder, game.told = CaptureFolder(path, options), []
    CaptureSession(options, folder, Browser(game), Reader(), lambda *_: None, game.told.append).run()
    return folder


def boards_in(folder, click_path=0):
    from audit.inputs.images import shot_of

    return [each.result for each in Reader().read([shot_of(path) for path in folder.shots(click_path)])[0]]
