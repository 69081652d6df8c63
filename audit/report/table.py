"""All the trials as a pandas table, and as `trials.csv`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np

from audit.analysis.judging import Judged, groups
from audit.analysis.result import Audit
from audit.messages import Message
from audit.puzzle.arrays import Boards, Counts
from audit.puzzle.board import Size
from audit.readings.values import Detail, Labels
from audit.report.row import COLUMNS, trial_row
from audit.report.spreadsheet import as_cells, as_text, quoted_if_needed

if TYPE_CHECKING:
    import pandas as pd

Row = dict[str, Any]

_ROWS_AT_A_TIME = 50_000
_USERS_TEXT = ("reason", "first_reading")
_NUMBERS = ("trial", "rows", "cols", "inversions", "blank_row_from_bottom")
_WRITING = Message("progress-rows", "Writing rows")


@dataclass(frozen=True)
class _Rows:
    """Trials with the same working differ in a few columns, and take the rest from one model row."""

    models: list[Row]
    model_of: list[int]
    own: dict[str, list[str]]


def trials_frame(audit: Audit) -> pd.DataFrame:
    import pandas as pd

    rows = _rows(audit, 0, len(audit))
    frame = pd.DataFrame(rows.models, columns=COLUMNS, dtype=object).iloc[rows.model_of]
    frame = frame.reset_index(drop=True).assign(trial=range(1, len(audit) + 1), **rows.own)
    kinds = dict.fromkeys(COLUMNS, "str") | dict.fromkeys(_NUMBERS, "Int64")
    return frame.astype(kinds | {"counted": "bool", "confirmed": "bool"})


def write_csv(
    audit: Audit, file: BinaryIO, progress: Callable[[Message, int, int], None] | None = None
) -> None:
    file.write(f"{','.join(COLUMNS)}\r\n".encode("utf-8-sig"))  # Excel needs the mark to open it as UTF-8
    for start in range(0, len(audit), _ROWS_AT_A_TIME):
        stop = min(start + _ROWS_AT_A_TIME, len(audit))
        rows = _rows(audit, start, stop)
        sizes, middles = (
            [_cells(model, COLUMNS[COLUMNS.index(left) + 1 : COLUMNS.index(right)]) for model in rows.models]
            for left, right in (("source", "board"), ("board", "note"))
        )
        own = (as_cells(rows.own[name]) for name in ("source", "note", "as_shown"))
        each = zip(range(start + 1, stop + 1), rows.model_of, rows.own["board"], *own, strict=True)
        lines = [
            f"{trial},{source},{sizes[model]},{board},{middles[model]},{note},{shown}\r\n"
            for trial, model, board, source, note, shown in each
        ]
        file.write("".join(lines).encode("utf-8", errors="replace"))
        if progress:
            progress(_WRITING, stop, len(audit))


def _cells(row: Row, names: Iterable[str]) -> str:
    flags = {name: "yes" if row[name] else "no" for name in ("counted", "confirmed")}
    row = row | flags | {name: as_text(row[name]) for name in _USERS_TEXT}
    return ",".join("" if row[name] is None else quoted_if_needed(str(row[name])) for name in names)


def _rows(audit: Audit, start: int, stop: int) -> _Rows:
    details = audit.readings.details[start:stop]
    kinds = _kinds(details)
    kinds[[at - start for at in audit.slips if start <= at < stop]] = -1
    models = np.arange(start, stop)  # for each trial, the one whose row it copies
    boards, shown = np.full((2, stop - start), "", dtype=object)
    for judged in (result.judged for result in audit.sizes):
        indices = np.arange(*np.searchsorted(judged.positions, (start, stop)))
        for kind, members in groups(kinds[judged.positions[indices] - start]):
            alike = indices[members]
            if kind >= 0:
                rows = judged.positions[alike] - start
                models[rows] = _first_alike(judged, alike)
                boards[rows] = _board_texts(judged.boards[alike], judged.size, "0", ())
                if labels := details[rows[0]].as_shown:
                    shown[rows] = _board_texts(judged.boards[alike], judged.size, "_", labels)

    distinct, model_of = np.unique(models, return_inverse=True)
    made = [trial_row(audit.trial(position)) for position in distinct.tolist()]
    boards[distinct - start] = [row["board"] for row in made]
    shown[distinct - start] = [row["as_shown"] for row in made]
    own = {"board": boards.tolist(), "as_shown": shown.tolist(), "note": [detail.note for detail in details]}
    return _Rows(made, model_of.tolist(), own | {"source": audit.readings.sources[start:stop]})


def _kinds(details: Sequence[Detail]) -> Counts:
    """The same number for details that put the same in a row, but for their notes."""
    index: dict[object, int] = {}
    kind_of = {
        key: index.setdefault((one.read_by, one.confirmed, one.first_reading, one.as_shown), len(index))
        for key, one in dict(zip(map(id, details), details, strict=True)).items()
    }
    return np.fromiter(map(kind_of.__getitem__, map(id, details)), dtype=np.int64, count=len(details))


def _first_alike(judged: Judged, indices: Counts) -> Counts:
    """For each of these boards, the position of the first with the same goal, working and reason."""
    why_left_out = np.where(
        judged.solved[indices], 1, 2 + 2 * judged.first_seen[indices] + judged.played[indices]
    )
    working = judged.inversions[indices] * (judged.size.rows + 1) + judged.blank_rows[indices]
    # The goal that a board reaches follows from its working.
    keys = np.unique(working * len(judged.goal_sets) + judged.ruled_by[indices], return_inverse=True)[1]
    keys += why_left_out * ~judged.counted[indices] * len(indices)
    _, first, which = np.unique(keys, return_index=True, return_inverse=True)
    return judged.positions[indices[first[which]]]


def _board_texts(boards: Boards, size: Size, blank: str, labels: Labels) -> list[str]:
    """Many boards as text: each tile is looked up as padded bytes, and the padding is dropped."""
    names = [
        name.encode() for name in (blank, *labels, *map(str, range(len(labels) + 1, int(boards.max()) + 1)))
    ]
    width = max(map(len, names)) + 1
    text = np.array(names, dtype=f"S{width}")[boards].view(np.uint8).reshape(*boards.shape, width)
    text[:, :, -1] = ord(" ")
    text[:, size.cols - 1 :: size.cols, -1] = ord("/")
    text[:, -1, -1] = ord("\n")
    return text.tobytes().translate(None, b"\0").decode().split("\n")[:-1]
