"""Offer a page's buttons as flags that can be pasted."""

import re
from collections.abc import Iterable

MOST_BUTTONS = 12
LONGEST_TEXT = 30  # characters; more is a panel, not a button
DEALING_WORDS = re.compile(
    r"new|shuffle|scramble|start|play|random|mix|reset|again|retry|シャッフル|スタート|新し|はじめ|リセット",
    re.IGNORECASE,
)
# Inside double quotes these mean something to one shell or another.
UNQUOTABLE = re.compile(r'["$`\\!%\n\t]')


def as_flags(buttons: Iterable[tuple[str, str]]) -> list[str]:
    """A flag for each (text, selector), with the buttons that sound like a new deal first."""
    ordered = []
    for text, selector in buttons:
        if text.isdigit() and not selector.startswith("option"):
            continue  # a tile
        step = text if 0 < len(text) <= LONGEST_TEXT and not UNQUOTABLE.search(text) else selector
        flag = "--new-game" if DEALING_WORDS.search(step) else "--setup"
        if not UNQUOTABLE.search(step):
            ordered.append(f'{flag} "{step}"')
    return sorted(dict.fromkeys(ordered), key=lambda flag: flag.startswith("--setup"))[:MOST_BUTTONS]
