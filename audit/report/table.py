"""All the trials as a pandas table, and as `trials.csv`."""

from collections.abc import Callable
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from audit.analysis.judging import Judged
from audit.analysis.result import Audit
from audit.puzzle.arrays import Boards, Counts
from audit.puzzle.board import Size
from audit.readings.values import TYPED
from audit.report.row import COLUMNS, trial_row
from audit.report.spreadsheet import all_as_text, as_text

_ROWS_AT_A_TIME = 50_000
_USERS_TEXT = ("source", "reason", "first_reading", "note")
_NUMBERS = ("trial", "rows", "cols", "inversions", "blank_row_from_bottom")


def trials_frame(audit: Audit) -> pd.DataFrame:
    frame = pd.DataFrame(_columns(audit, 0, len(audit), lambda row: row))
    kinds = dict.fromkeys(COLUMNS, "str") | dict.fromkeys(_NUMBERS, "Int64")
    return frame.astype(kinds | {"counted": "bool", "confirmed": "bool"})


def write_csv(audit: Audit, file: BinaryIO, progress: Callable[[str, int, int], None] | None = None) -> None:
    file.write(b"\xef\xbb\xbf")  # without this mark, Excel does not open the file as UTF-8
    for start in range(0, len(audit), _ROWS_AT_A_TIME):
        stop = min(start + _ROWS_AT_A_TIME, len(audit))
        columns = _columns(audit, start, stop, _for_a_spreadsheet)
        columns["source"] = np.array(all_as_text(audit.readings.sources[start:stop]), dtype=object)
        text = pd.DataFrame(columns, dtype=object).to_csv(
            index=False, header=start == 0, lineterminator="\r\n"
        )
        file.write(text.encode("utf-8", errors="replace"))
        if progress:
            progress("Writing rows", stop, len(audit))


def _for_a_spreadsheet(row: dict[str, Any]) -> dict[str, Any]:
    flags = {name: "yes" if row[name] else "no" for name in ("counted", "confirmed")}
    texts = {name: as_text(row[name]) for name in _USERS_TEXT}
    return {name: "" if value is None else str(value) for name, value in (row | flags | texts).items()}


def _columns(
    audit: Audit, start: int, stop: int, dress: Callable[[dict[str, Any]], dict[str, Any]]
) -> dict[str, NDArray[Any]]:
    """Plain trials with the same working differ only in number, source and board, and share the rest."""
    models = np.arange(start, stop)  # for each trial, the one whose row it copies
    boards = np.empty(stop - start, dtype=object)
    plain = np.array([detail is TYPED for detail in audit.readings.details[start:stop]])
    for result in audit.sizes:
        judged = result.judged
        indices = np.arange(*np.searchsorted(judged.positions, (start, stop)))
        indices = indices[plain[judged.positions[indices] - start] & judged.counted[indices]]
        if len(indices):
            models[judged.positions[indices] - start] = _first_alike(judged, indices)
            boards[judged.positions[indices] - start] = _board_texts(judged.boards[indices], judged.size)

    distinct, which = np.unique(models, return_inverse=True)
    rows = [dress(trial_row(audit.trial(position))) for position in distinct.tolist()]
    columns = {name: np.array([row[name] for row in rows], dtype=object)[which] for name in COLUMNS}
    columns["trial"] = np.arange(start + 1, stop + 1)
    columns["source"] = np.array(audit.readings.sources[start:stop], dtype=object)
    columns["board"] = np.where(models == np.arange(start, stop), columns["board"], boards)
    return columns


def _first_alike(judged: Judged, indices: Counts) -> Counts:
    keys = judged.inversions[indices] * (judged.size.rows + 1) + judged.blank_rows[indices]
    _, first, which = np.unique(keys, return_index=True, return_inverse=True)
    return judged.positions[indices[first[which]]]


def _board_texts(boards: Boards, size: Size) -> list[str]:
    """`str(board)` for many boards: each tile is looked up as padded bytes, and the padding is dropped."""
    width = len(str(boards.max())) + 1
    digits = np.arange(int(boards.max()) + 1).astype(f"S{width}").view(np.uint8).reshape(-1, width)
    text = digits[boards]
    text[:, :, -1] = ord(" ")
    text[:, size.cols - 1 :: size.cols, -1] = ord("/")
    text[:, -1, -1] = ord("\n")
    return text.tobytes().replace(b"\0", b"").decode().splitlines()
