"""The separate inputs of an audit, which may come from different games or different builds of one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from audit.analysis import chance
from audit.analysis.verdicts import Verdict
from audit.puzzle.arrays import Counts, numbered_kinds
from audit.readings.collection import Readings

_BY_CHANCE = 0.05


@dataclass(frozen=True)
class InputTally:
    name: str  # empty for the files and boards that were named one by one
    counts: Mapping[Verdict, int]
    counted: int
    failures: int  # among the counted trials


def find_parts(readings: Readings) -> tuple[list[str], Counts]:
    """Return the inputs' names and each trial's input. Files that hold one trial are grouped by folder."""
    span_of = readings.span_of(readings.order)
    lengths = np.bincount(span_of, minlength=len(readings.spans)).tolist()
    of_span, places = numbered_kinds(
        [
            (span.name, span.start) if length > 1 else (span.folder_name, span.folder)
            for span, length in zip(readings.spans, lengths, strict=True)
        ]
    )
    recorded_of, recorded = readings.by_detail(lambda detail: detail.input)  # by the rows of a trials.csv
    keys, parts = np.unique(of_span[span_of] * len(recorded) + recorded_of, return_inverse=True)
    pairs = (divmod(key, len(recorded)) for key in keys.tolist())
    return [places[place][0] if (name := recorded[at]) is None else name for place, at in pairs], parts


def differ_sharply(parts: Sequence[InputTally]) -> bool:
    """Whether some input fails far less often than another, as after a fix."""
    worst = max((part.failures / part.counted for part in parts if part.failures > 1), default=0)
    return any(chance.binomial_at_most(part.failures, part.counted, worst) < _BY_CHANCE for part in parts)
