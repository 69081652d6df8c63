"""Recognise puzzles that the parity rule does not cover, since no tile slides into a blank."""

from collections import Counter
from collections.abc import Iterable

from audit.messages import Message
from audit.readings.collection import Readings
from audit.readings.found import Observation, ObservationKind


def without_a_blank(readings: Readings) -> list[Observation]:
    """An observation for each size at which no deal showed a blank, and most plainly had none."""
    doubts = readings.doubts.values()
    trials = Counter(doubt.size for doubt in doubts)
    filled = Counter(doubt.size for doubt in doubts if doubt.has_no_blank)
    return [
        Observation(
            ObservationKind.OTHER_RULE,
            size,
            Message(
                "rule-no-blank",
                "No {size} deal has a blank, so this is another kind of puzzle, such as one whose tiles are "
                "exchanged or whose rows shift round. If one of its tiles stands for the blank, type the "
                "boards with 0 in its place.",
                size=size,
            ),
        )
        for size, boards in filled.items()
        if size not in readings.sizes and 2 * boards > trials[size]
    ]


def rules_seen(observations: Iterable[Observation]) -> list[Observation]:
    return [seen for seen in observations if seen.kind is ObservationKind.OTHER_RULE]
