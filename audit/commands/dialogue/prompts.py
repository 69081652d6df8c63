"""Ask questions at a terminal, with line editing and history."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from audit.commands.console import say
from audit.commands.dialogue.rows import wants_another_row
from audit.messages import Message, words
from audit.messages.columns import padded, width
from audit.puzzle.board import Size

if sys.platform != "win32":  # a Windows console edits lines and keeps their history by itself
    import readline

QUIT = ("q", "quit", "exit", "done", "end", "終了")
_CLEAR = "\x1b[H\x1b[2J\x1b[3J"  # the screen, and what has scrolled off it

T = TypeVar("T")


def ask(prompt: Message | str) -> str:
    # An editing key that the terminal passed on would otherwise be dropped, and change the board.
    while "\x1b" in (text := input(f"{words(prompt)}> ")):
        say(Message("log-stray-key", "That line holds a key that is no character. Please type it again."))
    return text.strip()


def ask_board(prompt: Message, sizes: Sequence[Size]) -> str:
    """Ask for a board, on one line or row by row. Any other line is returned as it is."""
    rows = [ask(prompt)]
    while rows[-1] and wants_another_row(rows, sizes):
        row = Message("log-row-prompt", "row {number}", number=len(rows) + 1)
        rows.append(ask(padded(row, width(words(prompt)), right=True)))
    board = "/".join(filter(None, rows))
    if len(rows) > 1:
        remember(board)
    return board


def ask_until(prompt: Message, parse: Callable[[str], T | None], hint: Message) -> T | None:
    """Ask until the answer is accepted. Return None if it is left empty."""
    while text := ask(f"  {words(prompt)}"):
        if (answer := parse(text)) is not None:
            return answer
        say(f"  {words(hint)}")
    return None


def remember(line: str) -> None:
    """Let the Up key bring this line back."""
    if sys.platform != "win32":
        readline.add_history(line)


@contextmanager
def blind() -> Iterator[None]:
    """Clear the screen, and keep the Up key from showing what was typed before."""
    if sys.platform == "win32":
        os.system("cls")  # an older console ignores escape codes
        yield
        return
    print(_CLEAR, end="", flush=True)
    earlier = [readline.get_history_item(at + 1) for at in range(readline.get_current_history_length())]
    readline.clear_history()
    try:
        yield
    finally:
        readline.clear_history()
        for line in filter(None, earlier):
            remember(line)
