"""Users' text in a CSV file, such that a spreadsheet will not run it, nor a terminal obey it."""

import re

_FORMULA = r"\s*[=+\-@＝＋－＠]|[\t\r]"
_CONTROL = "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]"


def as_text(text: str) -> str:
    text = re.sub(_CONTROL, "\ufffd", text)
    return f"'{text}" if re.match(_FORMULA, text) else text


def all_as_text(texts: list[str]) -> list[str]:
    """`as_text` for each, at little cost in the usual case that none needs it."""
    starts_well = all(first.isalnum() for first in {text[:1] for text in texts})
    return texts if starts_well and "".join(texts).isprintable() else [as_text(text) for text in texts]
