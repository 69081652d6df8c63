"""Follow a shared window, and keep each of its deals in the folder as a cropped screenshot."""

import io
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from PIL import Image

from audit.deals.frames import Frame, Screenshot
from audit.deals.roles import BRIEF, Role, sort_out
from audit.deals.scanner import Scanner
from audit.deals.views import View
from audit.inputs.frame_reader import FrameReader, known_goals
from audit.inputs.images import shot_of
from audit.puzzle.board import Board
from audit.web.folder import Folder
from audit.web.uploads import save_frame

SAVED_SIDE = 900  # pixels; the saved frame is read again, like any screenshot


class Watcher:
    def __init__(self, folder: Folder, goal_on_load: bool) -> None:
        self._folder, self._goal_on_load = folder, goal_on_load
        goals = folder.state().readings.goals
        pictures = [
            shot_of(goal.detail.image)
            for goal in goals
            if goal.detail.image and not (isinstance(goal.goal, Board) and goal.detail.read_by == "ocr")
        ]
        # A reader of its own, since the folder's is busy with the saved frames on other threads.
        self._reader = FrameReader(folder.request.reader(), pictures, goals, goal_on_load)
        self._scanner = Scanner(self._reader, excerpt_side=SAVED_SIDE)
        self._shown: Screenshot | None = None
        self._saved: dict[View, Path] = {}
        self._saved_goals: set[View] = set()
        self._picture: View | None = None
        self._sorted: tuple[int, bool] | None = None
        self.role: Role | None = None  # of what is on show

    @property
    def deals(self) -> int:
        return len(self._saved)

    def take(self, frames: Iterable[tuple[float, bytes]], now: float, is_last: bool = False) -> None:
        """A browser sends a frame only when something changes, so each lasts until the next."""
        for time, jpeg in frames:
            self._hold(time)
            self._shown = Screenshot(jpeg)
            self._hold(time)
        self._hold(now)
        self._save(is_last)

    def _hold(self, time: float) -> None:
        if self._shown:
            self._scanner.feed(Frame(self._shown, time))

    def _save(self, is_last: bool) -> None:
        views = self._scanner.views
        if not views:
            return
        # The latest view may yet turn out to be a pause in a shuffle, or a toast that goes away.
        is_open = not is_last and (not views[-1].board or views[-1].end - views[-1].start < BRIEF)
        if self._sorted == (len(views), is_open):
            return
        self._sorted = len(views), is_open
        self._picture = self._picture or self._reader.picture_view(SAVED_SIDE)
        known = partial(known_goals, self._reader.goals, self._reader.goal_sightings)
        shown = sort_out(views, known, self._goal_on_load and not self._picture)
        self.role = shown.roles[-1][1]
        for goal in (*shown.goals, *filter(None, [self._picture])):
            if goal.board and goal not in self._saved_goals:
                save_frame(self._folder, _png(goal), "goal")
                self._saved_goals.add(goal)
        deals = [view for view in shown.having(Role.DEAL) if not (is_open and view is views[-1])]
        for mistaken in self._saved.keys() - set(deals):
            self._saved.pop(mistaken).unlink(missing_ok=True)
        for deal in deals:
            if deal not in self._saved:
                self._saved[deal] = save_frame(self._folder, _png(deal))


def _png(view: View) -> bytes:
    png = io.BytesIO()
    Image.open(io.BytesIO(view.excerpt.jpeg)).save(png, "PNG")
    return png.getvalue()
