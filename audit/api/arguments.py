"""Convert the arguments of the Python interface to the few forms that the pipeline takes."""

import os
from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import contextmanager
from itertools import islice
from numbers import Integral
from pathlib import Path
from typing import Any

from audit.messages import AuditError, Message, short
from audit.puzzle.board import MAX_SIDE, MAX_TILE, Board, Size
from audit.puzzle.goals import name_from_word
from audit.readings.flags import Flag, FlagName
from audit.store.protocols import EACH, TOTAL

_A_BOARD = Message("api-wants-board", "a board")
_DEEPEST = 3  # a list of goals, their rows, and the tiles


def refusal(argument: str, wanted: Message, given: object) -> AuditError:
    return AuditError(
        Message(
            "api-wrong-argument",
            "{argument} must be {wanted}, not {given}",
            argument=argument,
            wanted=wanted,
            given=short(repr(given), 60),
        )
    )


def size_from(size: Any, argument: str = "size") -> Size:
    if isinstance(size, Size):
        return size
    if isinstance(size, str):
        return Size.parse(f"{size}x{size}" if size.isdecimal() else size)
    sides = size if isinstance(size, tuple | list) else (size, size)
    if len(sides) != 2 or not all(isinstance(side, Integral) for side in sides):
        raise refusal(argument, Message("api-wants-size", 'a size such as 4, (3, 4) or "3x4"'), size)
    return Size(*map(int, sides))


def blank_from(blank: object) -> int | None:
    if blank is not None and not (isinstance(blank, Integral) and 0 <= int(blank) <= MAX_TILE):
        raise refusal("blank", Message("api-wants-blank", "the number that stands for the blank"), blank)
    return None if blank is None else int(blank)


def path_from(path: Any, argument: str) -> str:
    text = os.fspath(path) if isinstance(path, os.PathLike) else path
    if not isinstance(text, str) or "\0" in text:
        raise refusal(argument, Message("api-wants-path", "a name or a path"), path)
    return text


def demands_from(trials: object) -> list[str]:
    """Convert `trials` to the values of `--trials`."""
    if not isinstance(trials, Mapping):
        return [] if trials is None else [str(trials)]
    return [f"{key if key in (TOTAL, EACH) else size_from(key, 'trials')}={n}" for key, n in trials.items()]


def flags_from(name: FlagName, labels: Any) -> list[Flag]:
    """Convert labels to the values of `--count` and `--ignore`."""
    texts = list(labels) if isinstance(labels, Iterable) and not isinstance(labels, str) else [labels]
    if not all(isinstance(text, str) for text in texts):
        raise refusal(name, Message("api-wants-text", "a str"), labels)
    return [Flag(name, text) for text in texts]


def board_from(board: object, argument: str = "board") -> object:
    """Read a board from a `Board`, a text, or lists of tiles."""
    plain = _plain(board, argument)
    return plain[0] if _is_frame(board) and len(plain) == 1 else plain


def goals_from(goal: object) -> list[str]:
    """Convert `goal` to the values of `--goal`."""
    from audit.inputs.sources import board_text

    plain = [] if goal is None else board_from(goal, "goal")
    goals = plain if isinstance(plain, list) and all(map(_is_a_goal, plain)) else [plain]
    return [path_from(each, "goal") if isinstance(each, os.PathLike) else board_text(each) for each in goals]


@contextmanager
def inputs_from(inputs: Any, argument: str) -> Iterator[Iterable[object] | Path]:
    """Convert paths and boards to inputs. A DataFrame becomes CSV, so its columns keep their meaning."""
    if isinstance(inputs, str | os.PathLike | Board) or _is_one_board(inputs):
        inputs = [inputs]
    if _is_frame(inputs):
        import tempfile

        with tempfile.TemporaryDirectory() as folder:
            yield _saved(inputs, Path(folder, "DataFrame.csv"))
        return
    try:
        items = iter(inputs)
    except TypeError:
        raise refusal(argument, Message("api-wants-boards", "a list of boards"), inputs) from None
    yield (board_from(item) for item in items)


def _is_frame(value: object) -> bool:
    return hasattr(value, "columns") and hasattr(value, "to_numpy")


def _plain(value: Any, argument: str, depth: int = 0) -> Any:
    """Convert arrays, frames and iterators to lists. pandas makes tiles floats if the blank is missing."""
    if isinstance(value, int | str | Board | os.PathLike | Mapping):
        return value
    if isinstance(value, float):
        return None if value != value else int(value) if value.is_integer() else value
    if type(value).__name__ == "NAType":  # pandas' missing value, known without loading pandas
        return None
    if _is_frame(value):
        value = value.to_numpy()
    if hasattr(value, "tolist"):
        return _plain(value.tolist(), argument, depth)
    if not isinstance(value, Iterable):
        return value
    if isinstance(value, Set) or depth == _DEEPEST:  # a set has no order
        raise refusal(argument, _A_BOARD, value)
    items = islice(value, MAX_SIDE**2 + 1)
    return [item if type(item) is int else _plain(item, argument, depth + 1) for item in items]


def _is_one_board(value: Any) -> bool:
    """Whether a collection holds the tiles or rows of one board. Two boards would share their tiles."""
    if not (isinstance(value, list | tuple) or hasattr(value, "ndim")) or not getattr(value, "ndim", 1):
        return False
    if not 1 < len(value) <= MAX_SIDE**2:
        return False
    first = [_plain(row, "board") for row in islice(value.to_numpy() if _is_frame(value) else value, 2)]
    tiles = [tile for row in first for tile in (row if isinstance(row, list) else [row])]
    are_tiles = all(tile is None or isinstance(tile, int) or tile in ("", "_") for tile in tiles)
    return are_tiles and len(set(tiles)) == len(tiles)


def _is_a_goal(item: object) -> bool:
    """Whether an item of a list is a goal by itself, and not a tile or a row of one."""
    if isinstance(item, list):
        return any(isinstance(inner, list) for inner in item)
    return isinstance(item, Board | os.PathLike) or (
        isinstance(item, str) and (len(item) > 3 or bool(name_from_word(item)))
    )


def _saved(frame: Any, path: Path) -> Path:
    import csv

    from audit.inputs.sources import board_text

    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        if all(isinstance(label, str) for label in frame.columns):
            table.writerow(frame.columns)
        for row in frame.itertuples(index=False):
            table.writerow(
                board_text(cell) if isinstance(cell, list) else cell for cell in _plain(row, "board")
            )
    return path
