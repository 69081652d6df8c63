"""Users' text in a CSV file, such that a spreadsheet will not run it, nor a terminal obey it."""

import re
from operator import itemgetter

_FORMULA = r"\s*[=+\-@＝＋－＠]|[\t\r]"
_FIRST = itemgetter(slice(1))
_CONTROL = "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]"


def as_text(text: str) -> str:
    text = re.sub(_CONTROL, "\ufffd", text)
    return f"'{text}" if re.match(_FORMULA, text) else text


def quoted_if_needed(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if re.search('[,"\r\n]', text) else text


def as_cells(texts: list[str]) -> list[str]:
    """Escape and quote each text as a CSV cell. This is quick in the usual case that none needs it."""
    whole = "".join(texts)
    starts_well = not whole or all(first.isalnum() or first in "_" for first in set(map(_FIRST, texts)))
    if starts_well and whole.isprintable() and "," not in whole and '"' not in whole:
        return texts
    cells = {text: quoted_if_needed(as_text(text)) for text in set(texts)}
    return [cells[text] for text in texts]
