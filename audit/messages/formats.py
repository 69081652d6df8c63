"""Numbers and texts that are written alike in every language."""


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


def short(text: object, most: int = 400) -> str:
    text = str(text)
    return text if len(text) <= most else f"{text[:most]}..."
