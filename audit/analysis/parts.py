"""The separate inputs of an audit, which may come from different games or different builds of one."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from audit.analysis.verdicts import Verdict
from audit.puzzle.arrays import Counts
from audit.readings.collection import Readings


@dataclass(frozen=True)
class Part:
    name: str  # empty for the files and boards that were named one by one
    counts: Mapping[Verdict, int]


def find_parts(readings: Readings) -> tuple[list[str], Counts]:
    """Their names, and each trial's index. A file of several trials is one; single trials go by folder."""
    spans = readings.spans
    lengths = np.diff([*(span.start for span in spans), len(readings)])
    names: list[str] = []
    index_of: dict[object, int] = {}
    of_span = np.zeros(len(spans), dtype=np.int64)
    for at in np.flatnonzero(lengths).tolist():
        span, several = spans[at], lengths[at] > 1
        of_span[at] = index_of.setdefault(at if several else span.folder, len(names))
        if of_span[at] == len(names):
            names.append(span.name if several else span.folder_name)
    return names, np.repeat(of_span, lengths)
