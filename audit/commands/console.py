"""Write to the terminal: results to standard output, and progress and warnings to standard error."""

import io
import shutil
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Never

from audit.messages import Message, language, using_language, words
from audit.messages.columns import harmless

if TYPE_CHECKING:
    from tqdm import tqdm

_QUIET_SECONDS = 1.0  # work that ends sooner needs no progress
_REDRAW_SECONDS, _LOG_SECONDS = 0.1, 5.0
_MOST_COLUMNS = 79
_DRAWING = threading.RLock()  # tqdm's default lock starts a helper process on some systems


def say(text: Message | str = "") -> None:
    print(harmless(words(text)))


def warn(text: Message | str) -> None:
    print(harmless(words(text)), file=sys.stderr)


def note(notice: Message) -> None:
    warn(Message("note", "note: {notice}", notice=notice))


@contextmanager
def showing_progress() -> Iterator[Callable[[Message | str, int, int | None], None]]:
    """Yield a function that takes the step, how much of it is done, and the total if it is known.

    Any thread may call it. Steps that run at the same time have a bar each, and take turns on one line.
    """
    users_language = language()  # a worker's thread would not know it
    quiet_until = time.monotonic() + _QUIET_SECONDS
    bars: dict[tuple[Message | str, int | None], tqdm[Never]] = {}
    lock, closing = threading.Lock(), ExitStack()

    def show(step: Message | str, done: int, total: int | None) -> None:
        if done == total:
            return
        with lock, using_language(users_language):
            if (step, total) not in bars:
                bars[step, total] = _bar(step, done, total, max(quiet_until - time.monotonic(), 0))
                closing.callback(bars[step, total].close)
            bars[step, total].update(done - bars[step, total].n)

    with closing:
        yield show


def _bar(step: Message | str, done: int, total: int | None, delay: float) -> "tqdm[Never]":
    """A bar in a terminal, or a line now and then in a log. Both give the time left."""
    from tqdm import tqdm

    tqdm.set_lock(_DRAWING)
    live = sys.stderr.isatty()
    # The values are tqdm's fields, which it fills in.
    with_total = Message(
        "progress",
        "{step}: {done} of {total}{bar} {left} left",
        step="{desc}",
        done="{n:,}",
        total="{total:,}",
        bar=" |{bar}|" if live else ",",
        left="{remaining}",
    )
    return tqdm(
        desc=harmless(words(step)),
        initial=done,
        total=total,
        bar_format=words(with_total) if total else "{desc}: {n:,}{bar:b}",  # a blank bar hides the last line
        file=sys.stderr if live else _LogLines(),
        ncols=min(shutil.get_terminal_size().columns - 1, _MOST_COLUMNS) if live else None,
        ascii=" -#",
        position=0,
        leave=False,
        delay=delay,
        mininterval=_REDRAW_SECONDS if live else _LOG_SECONDS,
        miniters=0,
        smoothing=0,
    )


class _LogLines(io.StringIO):
    """Gives each drawing of a bar a line of its own, since a log cannot be drawn over."""

    def write(self, text: str) -> int:
        if line := text.strip():
            print(line, file=sys.stderr, flush=True)
        return len(text)
