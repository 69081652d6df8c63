"""Text as a terminal shows it."""

import re

from audit.messages.message import Message, words

# Escape codes and direction marks, with which a file's name could redraw the screen.
_UNSAFE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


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
