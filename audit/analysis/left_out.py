"""The boards that are not trials: those that a reader skipped, and those that a person set aside."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from audit.analysis.judging import goals_reached
from audit.goals.resolver import Resolver
from audit.goals.tiles import has_tiles_of
from audit.messages import Message, Plural, listed, quoted
from audit.puzzle.arrays import Counts, Mask, groups
from audit.readings.collection import Readings, Rows


@dataclass(frozen=True)
class LabelGroup:
    """The boards of one file that have one label."""

    file: str
    label: str
    positions: Counts


def would_fail(readings: Readings, resolver: Resolver) -> Mask:
    """For each board that is left out, whether it cannot reach the goal that it would have as a trial."""
    rows = readings.left_out
    fails = np.zeros(len(rows), dtype=np.bool_)
    for size in rows.sizes:
        positions, boards = rows.boards(size)
        own = rows.order[positions]
        among_trials = np.union1d(own, readings.order[readings.boards(size)[0]])
        goal_sets, ruled_by = resolver.assign(size, among_trials)
        for index, members in groups(ruled_by[np.searchsorted(among_trials, own)]):
            goals = goal_sets[index].boards
            members = members[has_tiles_of(boards[members], goals[0])]
            fails[positions[members]] = goals_reached(boards[members], goals) < 0
    return fails


def by_label(readings: Readings, rows: Rows, chosen: Mask) -> Iterator[LabelGroup]:
    positions = np.flatnonzero(chosen)
    label_of, labels = rows.by_label()
    for key, members in groups(readings.span_of(rows.order[positions]) * len(labels) + label_of[positions]):
        span, label = divmod(key, len(labels))
        yield LabelGroup(readings.spans[span].name, labels[label], positions[members])


def sources_of(rows: Rows, positions: Counts, most: int = 4) -> Message:
    """Name the first few sources, and say how many more there are."""
    named: list[object] = [rows.sources[position] for position in positions[: most + 1].tolist()]
    if len(positions) > most + 1:
        named[most:] = [Message("list-more", "{n:,} more", n=len(positions) - most)]
    return listed(named)


def passed_over_notices(readings: Readings) -> Iterator[Message]:
    rows = readings.left_out
    for group in by_label(readings, rows, rows.where(lambda detail: not detail.set_aside)):
        yield Plural(
            "passed-over-boards",
            "passed over the board labelled {label}, as probably no deal ({sources})",
            "passed over {n:,} boards labelled {label}, as probably no deals ({sources})",
            n=len(group.positions),
            label=quoted(group.label),
            sources=sources_of(rows, group.positions),
        )
