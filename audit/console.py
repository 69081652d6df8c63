"""Write to the terminal: results to standard output, and progress and warnings to standard error."""

import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

# Escape codes and direction marks, with which a file's name could redraw the screen.
_UNSAFE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_QUIET_SECONDS = 1.0  # work that ends sooner needs no progress


def harmless(text: str) -> str:
    return _UNSAFE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def say(text: str = "") -> None:
    print(harmless(text))


def warn(text: str) -> None:
    print(harmless(text), file=sys.stderr)


@contextmanager
def showing_progress() -> Iterator[Callable[[str, int, int | None], None]]:
    started = time.monotonic()
    bars: dict[str, Any] = {}

    def close() -> None:
        while bars:
            bars.popitem()[1].close()

    def show(what: str, done: int, total: int | None) -> None:
        if time.monotonic() - started < _QUIET_SECONDS:
            return
        if what not in bars:
            from tqdm import tqdm

            close()
            live = sys.stderr.isatty()
            bars[what] = tqdm(
                desc=what,
                total=total,
                initial=done,
                unit="",
                leave=not live,
                ascii=True,
                mininterval=0.2 if live else 5,
            )
        bars[what].update(done - bars[what].n)

    try:
        yield show
    finally:
        close()
