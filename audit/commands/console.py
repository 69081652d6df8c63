"""Write to the terminal: results to standard output, and progress and warnings to standard error."""

import shutil
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from audit.messages import Message, language, using_language, words
from audit.messages.columns import harmless, padded, width

_QUIET_SECONDS = 1.0  # work that ends sooner needs no progress
_REDRAW_SECONDS, _LOG_SECONDS = 0.1, 5.0
_MOST_COLUMNS = 79


def say(text: Message | str = "") -> None:
    print(harmless(words(text)))


def warn(text: Message | str) -> None:
    print(harmless(words(text)), file=sys.stderr)


def note(notice: Message) -> None:
    warn(Message("note", "note: {notice}", notice=notice))


@contextmanager
def showing_progress() -> Iterator[Callable[[Message | str, int, int | None], None]]:
    """Gives a function that takes the step, how much of it is done, and the total if it is known."""
    progress = _Progress()
    try:
        yield progress.show
    finally:
        progress.clear()


class _Progress:
    """A bar in a terminal, or a line now and then in a log. Both give the time left."""

    def __init__(self) -> None:
        self._language = language()  # workers' threads would not know it
        self._live = sys.stderr.isatty()
        self._due = time.monotonic() + _QUIET_SECONDS
        self._lock = threading.Lock()
        self._step: Message | str = ""
        self._began, self._done_then, self._drawn = 0.0, 0, 0

    def show(self, step: Message | str, done: int, total: int | None) -> None:
        now = time.monotonic()
        with self._lock, using_language(self._language):
            if step != self._step:
                self._step, self._began, self._done_then = step, now, done
            if now >= self._due and done != total:
                self._due = now + (_REDRAW_SECONDS if self._live else _LOG_SECONDS)
                self._write(self._line(done, total, now - self._began))

    def clear(self) -> None:
        if self._drawn:
            self._write("")

    def _line(self, done: int, total: int | None, seconds: float) -> str:
        if not total:
            return f"{words(self._step)}: {done:,}"
        from tqdm import tqdm

        # tqdm fills in the fields that are left.
        line = Message(
            "progress",
            "{step}: {done:,} of {total:,}{bar} {left} left",
            step=self._step,
            done=done,
            total=total,
            bar=" |{bar}|" if self._live else ",",
            left="{remaining}",
        )
        columns = min(shutil.get_terminal_size().columns - 1, _MOST_COLUMNS) if self._live else None
        return tqdm.format_meter(
            done, total, seconds, ncols=columns, ascii=" -#", bar_format=words(line), initial=self._done_then
        )

    def _write(self, line: str) -> None:
        if self._live:
            line, self._drawn = padded(line, self._drawn), width(line)
        print(line, end="\r" if self._live else "\n", file=sys.stderr, flush=True)
