"""Numbers and lists as they are written in sentences."""

from collections.abc import Iterable


def count(number: int, noun: str, plural: str = "") -> str:
    """`count(1000, "board")` is "1,000 boards"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def percent(share: float) -> str:
    """A share of 1, which is never rounded to 0% or 100% unless that is exact."""
    if share in (0, 1):
        return f"{share:.0%}"
    # Near the ends a second decimal matters: a bound of 0.997% is under 1%, and "1.0%" would hide that.
    first = 3 if share < 0.01 else 1
    for decimals in range(first, 12):
        text = f"{share * 100:.{decimals}f}"
        if 0 < float(text) < 100:
            break
    return text.rstrip("0").rstrip(".") + "%"


def listed(items: Iterable[object], joint: str = "and", most: int = 6) -> str:
    """`1, 2 and 3`, cut short after a few."""
    words = [str(item) for item in items]
    if len(words) > most + 1:
        words[most:] = [f"{len(words) - most:,} more"]
    return f" {joint} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def sentence(clause: object) -> str:
    clause = str(clause)
    return clause[:1].upper() + clause[1:] + ("" if clause.endswith((".", "?")) else ".")


def short(text: object, most: int = 400) -> str:
    text = str(text)
    return text if len(text) <= most else f"{text[:most]}..."


def quoted(text: str, most: int = 40) -> str:
    """Users' text inside a message."""
    return f"'{short(text, most)}'"
