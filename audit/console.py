"""Write to the terminal: results to standard output, and progress and warnings to standard error."""

import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from audit.messages import Message, words

# Escape codes and direction marks, with which a file's name could redraw the screen.
_UNSAFE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_QUIET_SECONDS = 1.0  # work that ends sooner needs no progress
_WIDTH = 48


def harmless(text: str) -> str:
    return _UNSAFE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def width(text: str) -> int:
    """The columns that a text takes in a terminal, where a Japanese character takes two."""
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    return wcswidth(harmless(text))


def padded(text: Message | str, columns: int, *, right: bool = False) -> str:
    """`ljust`, or `rjust`, by columns and not by characters."""
    text = words(text)
    spaces = " " * (columns - width(text))
    return spaces + text if right else text + spaces


def say(text: Message | str = "") -> None:
    print(harmless(words(text)))


def warn(text: Message | str) -> None:
    print(harmless(words(text)), file=sys.stderr)


@contextmanager
def showing_progress() -> Iterator[Callable[[Message | str, int, int | None], None]]:
    """One line that is redrawn in a terminal, or a line now and then in a log."""
    live = sys.stderr.isatty()
    due, drawn = time.monotonic() + _QUIET_SECONDS, False

    def show(what: Message | str, done: int, total: int | None) -> None:
        nonlocal due, drawn
        if time.monotonic() >= due and done != total:
            due, drawn = time.monotonic() + (0.1 if live else 5), live
            line = f"{words(what)}: {done:,}" + (f" of {total:,}" if total else "")
            print(
                line.ljust(_WIDTH) if live else line, end="\r" if live else "\n", file=sys.stderr, flush=True
            )

    try:
        yield show
    finally:
        if drawn:
            print(" " * _WIDTH, end="\r", file=sys.stderr, flush=True)
