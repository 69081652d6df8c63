"""Which columns of a table hold boards and which hold goals, by their names and by what is in them."""

from collections.abc import Sequence

from audit.typed.labels import Meaning, label_of, meaning
from audit.typed.scanner.lines import boards_in
from audit.typed.spelling import MARK, distinct_tiles, is_a_board, is_square, is_whole, joined, tile_token
from audit.typed.tables.columns import BOARD, GOAL, BoardColumns, Header

Cells = list[str]

SAMPLE = 50  # records, which show what each column holds
_MOST_TAGS = 6  # the different words in a column that sorts the records into kinds


class Slots:
    """The columns that hold boards, goals and tags. A column qualifies by its name or by its contents."""

    def __init__(self, header: Header, sample: Sequence[Cells]) -> None:
        self._header, self._sample = header, sample
        names = [*header.names, *[""] * (max(map(len, sample), default=0) - len(header.names))]
        # One line of a grid may be a whole smaller board, so numbered columns are first tried together.
        shown = [*filter(self._holds_boards, header.families)]
        together = {at for slot in shown for at in slot.columns}
        roles = {
            BoardColumns.of(at, name): header.role_at(at)
            for at, name in enumerate(names)
            if at not in together
        }
        # Where no name says `board`, even `source` or `result` may be the one.
        may_hold = (None, BOARD, GOAL, "trial", *("other", "verdict") * (BOARD not in header.roles))
        shown += [slot for slot, role in roles.items() if role in may_hold and self._holds_boards(slot)]
        self.are_shown = bool(shown)

        self.goals = [slot for slot, role in roles.items() if role == GOAL]
        self.goals += [
            slot for slot in shown if meaning(slot.name) is Meaning.GOAL and slot not in self.goals
        ]
        boards = [slot for slot in shown if slot not in self.goals]
        named = (slot for slot, role in roles.items() if role == BOARD and slot not in boards)
        boards += [slot for slot in named if not self._holds_numbers(slot, has_others=bool(boards))]
        boards = boards or [slot for slot in header.families if len(slot.columns) >= 9][:1]
        self.boards = sorted(boards, key=lambda slot: slot.columns)
        self.goals = self.goals if len(self.goals) == len(self.boards) else self.goals[:1]

        self.used = {at for slot in (*self.boards, *self.goals) for at in slot.columns}
        texts = {
            slot.columns[0]: self._texts(slot)
            for slot in roles
            if slot.name and slot.columns[0] not in self.used
        }
        self.ids = {at for at, own in texts.items() if len(own) > 1 and all(map(str.isalnum, own))}
        tags = (at for at, own in texts.items() if header.role_at(at) in (None, "verdict") and _are_tags(own))
        self.tags = [*header.roles.get("label", ()), *(() if "read_by" in header.roles else tags)]

    def _texts(self, slot: BoardColumns) -> list[str]:
        return [text for row in self._sample if (text := text_in(slot, row)).strip(" -:\t")]

    def _holds_boards(self, slot: BoardColumns) -> bool:
        """Whether enough of a column's cells look like boards. A statistic or a remark may do so once."""
        texts, is_named = self._texts(slot)[:12], self._header.role_at(slot.columns[0]) == BOARD
        boards = sum(resembles_a_board(text, 4 if is_named or len(slot.columns) > 1 else 6) for text in texts)
        return boards > (0 if is_named else len(texts) / 3)

    def _holds_numbers(self, slot: BoardColumns, has_others: bool) -> bool:
        """Whether a `board` or `puzzle` column holds serial numbers, or the first column of drawn grids."""
        at = slot.columns[0]
        if has_others:
            return any(map(str.isdecimal, self._texts(slot)))
        twos = (
            row[at : at + 2] for row in self._sample if len(row) > at + 1 and not self._header.role_at(at + 1)
        )
        return any(all(len(cell) < 6 and tile_token(cell.strip()) for cell in two) for two in twos)


def _are_tags(texts: Sequence[str]) -> bool:
    kinds = {label_of(text) for text in texts if not resembles_a_board(text)}
    return len(kinds) <= _MOST_TAGS and (any(kinds) or not texts)


def text_in(slot: BoardColumns, row: Cells) -> str:
    """A row's board, as text. A row that stops short has lost cells, and does not end in a blank."""
    grid = [[row[at] for at in columns if at < len(row)] for columns in slot.rows]
    if len(grid) > 1:
        return "/".join(" ".join(cell.strip() or MARK for cell in cells) for cells in grid if any(cells))
    return "\t".join([cell or MARK for cell in grid[0]] if grid[0].count("") == 1 < len(grid[0]) else grid[0])


def resembles_a_board(text: str, fewest_cells: int = 6) -> bool:
    """Whether a text holds a complete set, or a square's worth of tiles with a slip or two."""
    grids = boards_in(text[:300_000]) if len(text) > 6 else []
    tiles = joined(grids[0]) if grids else []
    if len(tiles) < 8 or text.isalnum():
        return len(tiles) >= fewest_cells and is_a_board(tiles)
    fills_a_square = is_square(len(tiles)) or is_square(len(tiles) + 1)
    return is_whole(tiles) or (fills_a_square and distinct_tiles(tiles) >= len(tiles) - 1)
