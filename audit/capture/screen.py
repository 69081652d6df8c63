"""The interface through which capture sees and drives a game. A browser and the tests' fake provide it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from audit.deals.frames import Frame
from audit.messages import AuditError
from audit.readings.values import Crop, Point


class Refused(AuditError):
    """A step names nothing that can be clicked, or leads to another site."""


@dataclass(frozen=True, slots=True)
class Control:
    """Something on the page that can be pressed now."""

    step: str  # as --setup takes it
    text: str = ""  # what a person reads on it
    hints: str = ""  # its id, classes, title and the like
    box: Crop = (0, 0, 0, 0)
    # button; choice, in a list or on a slider; link, within the site; canvas; key; or text, which
    # shows no sign of taking a click but may. A `barred` one leaves the site, or sends a form.
    kind: str = "button"
    covers_board: bool = False  # it belongs to a menu or a banner that lies over the board


@dataclass(frozen=True, slots=True)
class Text:
    """A run of text that is in view."""

    words: str
    centre: Point | None = None  # a dialog's text has none


@dataclass(frozen=True, slots=True)
class Activity:
    """What the page has set going."""

    due: float = 0.0  # seconds until its slow timers have all gone off, leaving out the far-off ones
    running: bool = False  # whether a quick timer, a drawing loop, an animation or a request is under way

    @property
    def is_idle(self) -> bool:
        return not (self.due or self.running)


class Screen(Protocol):
    def load(self, careful: bool) -> None:
        """Start again on a fresh page with empty storage. With `careful`, forms are never submitted."""

    def fit_page(self, may_scroll: bool) -> bool:
        """Grow or scroll the window to fit the page, from the next load. Return whether that was needed."""

    def close(self) -> None:
        """Leave the page, so that its script takes no more time."""

    def now(self) -> float:
        """Seconds, on the clock that frames are stamped with."""

    def wait(self, seconds: float) -> None: ...

    def look(self, part: Crop | None = None) -> Frame:
        """Take a screenshot of the whole window, or of a part of it, which is quicker."""

    def texts(self) -> list[Text]:
        """The text in view, and that of each dialog since the load."""

    def controls(self, board: Crop | None) -> list[Control]: ...

    def activity(self) -> Activity: ...

    def images(self) -> list[bytes]:
        """The image files that the page has loaded."""

    def take(self, step: str) -> None:
        """Take a step of --setup or --new-game."""

    def click(self, point: Point) -> None:
        """Click a point. From the first click, drag or key until the next load, the page can send nothing."""

    def drag(self, start: Point, end: Point) -> None: ...

    def press(self, key: str) -> None: ...

    def halt_at_dialogs(self, halt: bool) -> None:
        """Stop the game's script at a dialog, so that the screen stays as it was when the dialog opened."""


class Browser(Protocol):
    name: str
    screen: Screen

    def beside(self, work: Callable[[Screen], None]) -> Callable[[], None]:
        """Start a task on a screen of its own. Return a function that waits for it and raises its error."""


def inside(point: Point, box: Crop | None) -> bool:
    return box is not None and all(0 <= point[axis] - box[axis] <= box[axis + 2] for axis in (0, 1))


def centre(box: Crop) -> Point:
    return box[0] + box[2] / 2, box[1] + box[3] / 2
