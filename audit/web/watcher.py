"""Follow a shared window, and keep each of its deals in the folder as a cropped screenshot."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from audit.deals.frames import Frame, Screenshot
from audit.deals.limits import LIMITS
from audit.deals.roles import Role, SortedViews, sort_out
from audit.deals.scanner import Scanner
from audit.deals.slides import slides_between
from audit.deals.views import View
from audit.inputs.frame_reader import FrameReader, known_goals
from audit.inputs.images import shot_of
from audit.inputs.pictures import best_known
from audit.puzzle.board import Board
from audit.readings.values import Doubt
from audit.store.files import replacing
from audit.store.watched import DEAL, PASSED_OVER, labelled_png
from audit.web.assembly import save_picture
from audit.web.folder import ServedFolder
from audit.web.uploads import save_frame, save_goal

SAVED_SIDE = 900  # pixels; the saved frame is read again, like any screenshot


class WindowWatcher:
    def __init__(self, folder: ServedFolder, goal_on_load: bool) -> None:
        self._folder, self._goal_on_load = folder, goal_on_load
        readings = folder.state().readings
        goals = readings.goals
        self._earlier = [  # the boards of earlier watches
            rows.reading(at).result
            for rows in (readings, readings.left_out)
            for at in rows.positions_where(lambda detail: detail.image and detail.label)
        ]
        pictures = [
            shot_of(goal.detail.image)
            for goal in goals
            if goal.detail.image and not (isinstance(goal.goal, Board) and goal.detail.read_by == "ocr")
        ]
        # A reader of its own, since the folder's is busy with the saved frames on other threads.
        self._reader = FrameReader(folder.request.reader(), pictures, goals, goal_on_load)
        self._scanner = Scanner(self._reader, excerpt_side=SAVED_SIDE)
        self._shown: Screenshot | None = None
        self._saved: dict[View, tuple[str, str, Path]] = {}  # the stem, the label and the file
        self._saved_goals: set[View | str] = set()
        self._picture: View | None = None
        self._sorted: tuple[int, bool] | None = None
        self.goal_waits = False  # for an answer on the page, since it is shuffled
        self.role: Role | None = None  # of what is on show

    @property
    def deals(self) -> int:
        return sum(stem == DEAL for stem, _, _ in self._saved.values())

    def take(self, frames: Iterable[tuple[float, bytes]], now: float, is_last: bool = False) -> None:
        """Take a frame. A browser sends one only when something changes, so each lasts until the next."""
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
        is_open = not is_last and (not views[-1].board or views[-1].end - views[-1].start < LIMITS.brief)
        if self._sorted == (len(views), is_open):
            return
        self._sorted = len(views), is_open
        self._picture = self._picture or self._reader.picture_view(SAVED_SIDE)
        pictures = best_known(view.image_reading for view in views).values()
        known = partial(known_goals, self._reader.goals, self._reader.goal_readings, pictures)
        shown = sort_out(views, known, self._goal_on_load and not self._picture)
        self.role = shown.roles[-1][1]
        for goal in (*shown.goals, *filter(None, [self._picture])):
            if goal.board and goal not in self._saved_goals:
                self.goal_waits |= save_goal(self._folder, labelled_png(goal.excerpt.jpeg, ""))
                self._saved_goals.add(goal)
        # The saved deals are cropped, so they lack the whole picture that showed beside or before them.
        for picture in pictures:
            if picture.is_shown and not picture.blank_is_guess and picture.pieces not in self._saved_goals:
                cells = range(picture.goal.size.cells)
                save_picture(self._folder, picture.png, picture.goal.size, cells, picture.goal.blank)
                self._saved_goals.add(picture.pieces)
        wanted = {view: kind for view, kind in self._kinds(shown) if not (is_open and view is views[-1])}
        for view, (stem, label, path) in [*self._saved.items()]:
            if view not in wanted or wanted[view][0] != stem:
                self._saved.pop(view)[2].unlink(missing_ok=True)
            elif wanted[view][1] != label and path.exists():  # a later view has changed how it appeared
                with replacing(path) as file:
                    file.write(labelled_png(view.excerpt.jpeg, wanted[view][1]))
                self._saved[view] = *wanted[view], path
        for view, (stem, label) in wanted.items():
            if view not in self._saved:
                self._saved[view] = (
                    stem,
                    label,
                    save_frame(self._folder, labelled_png(view.excerpt.jpeg, label), stem),
                )

    def _kinds(self, shown: SortedViews) -> Iterator[tuple[View, tuple[str, str]]]:
        """The views to save, each with how its file's name begins, and its label."""
        opening = next((view for view, _ in shown.roles if view.size), None)
        for view, role, label in shown.labelled():
            if view is not opening or not self._earlier:
                yield view, (DEAL if role is Role.DEAL else PASSED_OVER, label)
            # The game went on unseen since the last watch, so its first board may be any position of play.
            elif view.board and not any(_is_known(view.board, earlier) for earlier in self._earlier):
                yield view, (PASSED_OVER, "already-on-show")


def _is_known(board: Board, earlier: Board | Doubt) -> bool:
    return isinstance(earlier, Board) and (
        board == earlier or slides_between(earlier, board, LIMITS.most_slides)
    )
