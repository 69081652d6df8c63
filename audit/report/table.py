"""All the trials as a pandas table, and as `trials.csv`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import pairwise
from operator import attrgetter
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np

from audit.analysis.judging import Judged
from audit.analysis.result import Audit
from audit.messages import Message
from audit.prefetch import prefetched
from audit.puzzle.arrays import Boards, Counts, groups
from audit.puzzle.board import Size
from audit.readings.values import Labels
from audit.report.row import COLUMNS, trial_row
from audit.store.spreadsheet import as_cells, as_text, quoted_if_needed

if TYPE_CHECKING:
    import pandas as pd

Row = dict[str, Any]

_ROWS_AT_A_TIME = 20_000
_USERS_TEXT = ("reason", "first_reading", "label", "from_input")
_SHARED = attrgetter("read_by", "confirmed", "first_reading", "as_shown", "label", "guesses")
_NUMBERS = ("trial", "rows", "cols", "inversions", "blank_row_from_bottom")
_WRITING = Message("progress-rows", "Writing rows")


def trials_frame(audit: Audit) -> pd.DataFrame:
    import pandas as pd

    table = Table(audit)
    distinct, which = np.unique(table.models, return_inverse=True)
    frame = pd.DataFrame(map(table.row, distinct.tolist()), columns=COLUMNS, dtype=object).iloc[which]
    frame = frame.reset_index(drop=True).assign(trial=range(1, len(audit) + 1), **table.own(0, len(audit)))
    kinds = dict.fromkeys(COLUMNS, "str") | dict.fromkeys(_NUMBERS, "Int64")
    return frame.astype(kinds | {"counted": "bool", "confirmed": "bool"})


class Table:
    """Builds rows in bulk: trials with the same working copy most columns from one model row."""

    def __init__(self, audit: Audit) -> None:
        self._audit = audit
        self._kinds = _kinds(audit)
        self._note_of, notes = audit.readings.by_detail(lambda detail: detail.note)
        self._notes = np.array(notes, dtype=object)
        # A board in doubt that is no trial goes beside the trial before it, so that the question is not lost.
        self._passed_over, left_out = np.full(len(audit), "", dtype=object), audit.readings.left_out
        in_doubt = audit.passed_over_in_doubt if len(audit) else []
        for position, after in zip(
            in_doubt, np.searchsorted(audit.readings.order, left_out.order[in_doubt]).tolist(), strict=True
        ):
            self._passed_over[max(after - 1, 0)] = str(left_out.reading(position).result)
        self.row = lru_cache(maxsize=_ROWS_AT_A_TIME)(lambda position: trial_row(audit.trial(position)))
        self._shared = lru_cache(maxsize=_ROWS_AT_A_TIME)(lambda model: _shared_cells(self.row(model)))
        self.models = np.arange(len(audit))  # for each trial, the one whose row it copies
        for judged, indices in self._alike(0, len(audit)):
            self.models[judged.positions[indices]] = _first_alike(judged, indices)

    def write_csv(self, file: BinaryIO, progress: Callable[[Message, int, int], None] | None = None) -> None:
        total = len(self._audit)
        file.write(f"{','.join(COLUMNS)}\r\n".encode("utf-8-sig"))  # Excel needs the mark to open it as UTF-8
        batches = pairwise([*range(0, total, _ROWS_AT_A_TIME), total])
        for done, rows in prefetched((stop, self._csv_rows(start, stop)) for start, stop in batches):
            file.write(rows)
            if progress:
                progress(_WRITING, done, total)

    def own(self, start: int, stop: int) -> dict[str, list[str]]:
        """The columns that these trials do not share."""
        boards, shown = np.full((2, stop - start), "", dtype=object)
        sound = np.zeros(stop - start, dtype=np.bool_)
        for judged, indices in self._alike(start, stop):
            rows = judged.positions[indices] - start
            sound[rows] = True
            boards[rows] = _board_texts(judged.boards[indices], judged.size, "0", ())
            if labels := self._audit.readings.detail(start + rows[0]).as_shown:
                shown[rows] = _board_texts(judged.boards[indices], judged.size, "_", labels)
        for at in np.flatnonzero(~sound).tolist():
            boards[at], shown[at] = (self.row(start + at)[name] for name in ("board", "as_shown"))
        return {
            "source": self._audit.readings.sources[start:stop],
            "board": boards.tolist(),
            "note": self._notes[self._note_of[start:stop]].tolist(),
            "passed_over": self._passed_over[start:stop].tolist(),
            "as_shown": shown.tolist(),
        }

    def _csv_rows(self, start: int, stop: int) -> bytes:
        own = self.own(start, stop)
        source, note, shown, passed_over = (
            as_cells(own[name]) for name in ("source", "note", "as_shown", "passed_over")
        )
        models, which = np.unique(self.models[start:stop], return_inverse=True)
        size, middle, origin = np.array([*map(self._shared, models.tolist())], dtype=object)[which].T.tolist()
        trial = [*map(str, range(start + 1, stop + 1))]
        return _lines(trial, source, size, own["board"], middle, note, shown, origin, passed_over)

    def _alike(self, start: int, stop: int) -> Iterator[tuple[Judged, Counts]]:
        """The sound boards among these trials, in groups of one size and one kind of detail."""
        for judged in (result.judged for result in self._audit.sizes):
            indices = np.arange(*np.searchsorted(judged.positions, (start, stop)))
            for _, members in groups(self._kinds[judged.positions[indices]]):
                yield judged, indices[members]


def _lines(*columns: list[str]) -> bytes:
    """Rows of a CSV file, from columns of finished cells. One join of all is twice as fast as one a row."""
    width = 2 * len(columns)
    pieces = ([","] * (width - 1) + ["\r\n"]) * len(columns[0])
    for at, column in enumerate(columns):
        pieces[2 * at :: width] = column
    return "".join(pieces).encode("utf-8", errors="replace")


def _shared_cells(row: Row) -> list[str]:
    """The runs of cells that other rows copy from this one, between the cells that differ from row to row."""
    flags = {name: "yes" if row[name] else "no" for name in ("counted", "confirmed")}
    row = row | flags | {name: as_text(row[name]) for name in _USERS_TEXT}
    cells = ["" if row[name] is None else quoted_if_needed(str(row[name])) for name in COLUMNS]
    stretches = ("rows", "board"), ("goal", "note"), ("label", "passed_over")
    return [",".join(cells[COLUMNS.index(first) : COLUMNS.index(stop)]) for first, stop in stretches]


def _kinds(audit: Audit) -> Counts:
    """Number the trials so that those whose details give the same cells, notes apart, share a number."""
    of_detail, _ = audit.readings.by_detail(_SHARED)
    kinds = of_detail * len(audit.parts) + audit.part_of
    kinds[list(audit.slips)] = -1 - np.arange(len(audit.slips))  # a slip is one trial's own
    return kinds


def _first_alike(judged: Judged, indices: Counts) -> Counts:
    """For each of these boards, the position of the first with the same goal, working and reason."""
    why_left_out = np.where(
        judged.solved[indices], 1, 2 + 2 * judged.first_seen[indices] + judged.played[indices]
    )
    working = judged.inversions[indices] * (judged.size.rows + 1) + judged.blank_rows[indices]
    # The goal that a board reaches follows from its working.
    keys = working * len(judged.goal_sets) + judged.ruled_by[indices]
    keys += why_left_out * ~judged.counted[indices] * (keys.max() + 1)
    keys = keys.astype(np.min_scalar_type(keys.max()))  # NumPy sorts 16-bit numbers in linear time
    _, first, which = np.unique(keys, return_index=True, return_inverse=True)
    return judged.positions[indices[first[which]]]


def _board_texts(boards: Boards, size: Size, blank: str, labels: Labels) -> list[str]:
    """Many boards as text: each tile is looked up as padded bytes, and the padding is dropped."""
    names = [
        name.encode() for name in (blank, *labels, *map(str, range(len(labels) + 1, int(boards.max()) + 1)))
    ]
    width = max(map(len, names)) + 1
    text = np.array(names, dtype=f"S{width}").take(boards).view(np.uint8).reshape(*boards.shape, width)
    text[:, :, -1] = ord(" ")
    text[:, size.cols - 1 :: size.cols, -1] = ord("/")
    text[:, -1, -1] = ord("\n")
    return text.tobytes().translate(None, b"\0").decode().split("\n")[:-1]
