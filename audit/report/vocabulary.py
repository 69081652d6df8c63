"""Short phrases that the terminal, the report and the page share."""

import re
import shlex
from collections.abc import Iterable, Mapping

from audit.analysis.parts import InputTally
from audit.analysis.verdicts import Verdict
from audit.messages import Message, joined


def in_a_row(items: Iterable[object]) -> Message:
    return joined(Message("list-comma", ", "), *items)


def tally(counts: Mapping[Verdict, int]) -> Message:
    return in_a_row(
        Message("tally", "{number:,} {verdict}", number=number, verdict=verdict.message)
        for verdict, number in counts.items()
        if number
    )


def shell_words(words: Iterable[object]) -> str:
    return " ".join(_argument(str(word)) for word in words)


def _argument(text: str) -> str:
    """Quote an argument so that a shell takes it as text. Double quotes, where safe, suit every shell."""
    if re.fullmatch(r"[\w=./,-]+", text):
        return text
    return f'"{text}"' if re.fullmatch(r"[\w=./ ?,:-]+", text) else shlex.quote(text)


def part_name(part: InputTally) -> Message | str:
    return part.name or Message("part-unnamed", "the other inputs")
