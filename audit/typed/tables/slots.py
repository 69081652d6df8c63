"""Which columns of a table hold boards and which hold goals, by their names and by what is in them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, islice, pairwise, takewhile
from operator import itemgetter

from audit.puzzle.board import Board
from audit.puzzle.goals import is_in_order
from audit.typed.tables.columns import BOARD, GOAL, Header, Slot
from audit.typed.tiles.goals import stated_goals
from audit.typed.tiles.labels import Meaning, label_of, meaning
from audit.typed.tiles.strips import find_strips, may_quote_a_board
from audit.typed.tiles.tokens import MARK, distinct_tiles, has_blank, is_square, is_whole

Cells = list[str]
_SAMPLE = 12  # rows
_TAG_SAMPLE, _MOST_TAGS = 200, 6  # rows, and the different words that a column of tags has in them
_ROLES_THAT_YIELD = ("other", "verdict")
_CLAIMS = ("inversions", "blank_row", "verdict", "confirmed")


@dataclass(frozen=True)
class Plan:
    boards: list[Slot]
    goals: list[Slot]
    implied: bool  # no name says that these are goals, but their boards are all in order
    passed_over: list[Slot]  # the positions of a solution
    tags: list[int]  # columns that sort the rows into a few kinds, and so label their boards

    def goal_of(self, number: int) -> Slot | None:
        """The goal's columns for the slot of that number."""
        return self.goals[number if len(self.goals) == len(self.boards) else 0] if self.goals else None

    def fields_of(self, number: int, header: Header) -> dict[str, int]:
        """The column of each role that speaks of that slot. Tables side by side have one each."""
        alone = len(self.boards) == 1
        return {
            role: columns[number if len(columns) == len(self.boards) else 0]
            for role, columns in header.roles.items()
            if role not in (BOARD, GOAL)
            and (alone or len(columns) == len(self.boards) or role not in _CLAIMS)
        }


def cells_in(column: int, rows: Sequence[Cells]) -> list[str]:
    try:
        return list(map(itemgetter(column), rows))
    except IndexError:
        return [row[column] if column < len(row) else "" for row in rows]


def texts_in(slot: Slot, rows: Sequence[Cells]) -> list[str]:
    """Each row's board, as text. A row that stops short has lost cells, and does not end in a blank."""
    columns = slot.columns
    if len(columns) == 1:
        return cells_in(columns[0], rows)
    pick, last = itemgetter(*columns), max(columns)
    picked = (pick(row) if last < len(row) else [row[at] for at in columns if at < len(row)] for row in rows)
    if len(slot.rows) == 1:
        return ["\t".join([c or MARK for c in cells] if cells.count("") == 1 else cells) for cells in picked]
    edges = list(pairwise(accumulate(map(len, slot.rows), initial=0)))
    grids = ([cells[start:stop] for start, stop in edges] for cells in picked)
    return ["/".join(" ".join([c.strip() or MARK for c in r]) for r in grid if any(r)) for grid in grids]


def plan_for(header: Header, rows: Sequence[Cells]) -> Plan:
    """A name is enough for a column of boards. A column of any other name must show them."""
    roles = {Slot.of(at, header.names[at]): role for role, columns in header.roles.items() for at in columns}
    named_goals, named_boards = ([s for s in roles if roles[s] == role] for role in (GOAL, BOARD))
    # One line of a grid may be a whole smaller board, so numbered columns are first tried together.
    found = [slot for slot in header.families if holds_boards(slot, rows)]
    taken = {at for slot in found for at in slot.columns}
    for slot in (Slot.of(at, name) for at, name in enumerate(header.names) if at not in taken):
        # Where no name says `board`, even `source` or `result` may be the one.
        may_hold = roles.get(slot, BOARD) in (BOARD, "trial", *_ROLES_THAT_YIELD * (not named_boards))
        may_hold |= meaning(slot.name) is Meaning.MOVES
        found += [slot] * (may_hold and holds_boards(slot, rows, named=slot in named_boards))
    found.sort(key=lambda slot: slot.columns)

    goals = named_goals + [slot for slot in found if meaning(slot.name) is Meaning.GOAL]
    implied = [slot for slot in found if not goals and _hints_at_a_goal(slot, slot is found[0], rows)]
    solutions = [slot for slot in found if meaning(slot.name) is Meaning.MOVES and slot not in implied]
    boards = [slot for slot in found if slot not in (*goals, *implied, *solutions)]
    # Beside a column of boards, one that is only named so counts unless it holds serial numbers.
    boards += [
        s for s in named_boards if boards and s not in found and not any(map(str.isdecimal, _sample(s, rows)))
    ]
    boards = sorted(boards or _by_name_alone(header, rows, named_boards), key=lambda slot: slot.columns)
    used = {at for slot in (*found, *boards, *goals) for at in slot.columns}
    candidates = {*header.unnamed, *header.roles.get("verdict", ())} - used
    tags = [at for at in sorted(candidates) if _sorts_rows(cells_in(at, rows[:_TAG_SAMPLE]))]
    return Plan(boards, goals or implied, not goals, solutions, [*header.roles.get("label", ()), *tags])


def _sorts_rows(cells: Sequence[str]) -> bool:
    kinds = {label_of(cell) for cell in set(cells) if not may_quote_a_board(cell)}
    return any(kinds) and len(kinds) <= _MOST_TAGS


def holds_boards(slot: Slot, rows: Sequence[Cells], named: bool = False) -> bool:
    """A statistic or a remark may look like a board once. A column of boards mostly does."""
    texts = _sample(slot, rows)
    boards = sum(resembles_a_board(text, 4 if named or len(slot.columns) > 1 else 6) for text in texts)
    return boards > (0 if named else len(texts) / 3)


def resembles_a_board(text: str, fewest_cells: int = 6) -> bool:
    """Whether a text holds a whole set of tiles, or a square's worth with a slip or two."""
    strips = find_strips(text[:100_000]) if len(text) > 6 else []
    tokens = [token for strip in strips[:1] for token in strip.tokens if token]
    if len(tokens) < 8 or strips[0].compact:
        return (
            len(tokens) >= fewest_cells and is_whole(tokens) and (has_blank(tokens) or is_square(len(tokens)))
        )
    fills_a_square = is_square(len(tokens)) or is_square(len(tokens) + 1)
    return is_whole(tokens) or (fills_a_square and distinct_tiles(tokens) >= len(tokens) - 1)


def _by_name_alone(header: Header, rows: Sequence[Cells], named: list[Slot]) -> list[Slot]:
    """Where no column shows boards: try the untitled ones after `board`, or all that have no role."""
    spread = header.unnamed
    if named:
        first = named[0].columns[0]
        spread = [first, *takewhile(lambda at: not header.names[at], range(first + 1, len(header.names)))]
    if len(spread) > 1 and holds_boards(together := Slot((tuple(spread),), ""), rows):
        return [together]
    return named or [slot for slot in header.families if len(slot.columns) >= 9][:1]


def _hints_at_a_goal(slot: Slot, is_first: bool, rows: Sequence[Cells]) -> bool:
    """`end` or `solution`, or a later column that never changes, is the goal if its boards are in order."""
    said, texts = meaning(slot.name), _sample(slot, rows)
    constant = said is Meaning.NONE and not is_first and len(set(texts)) == 1
    if not (constant or said in (Meaning.LIKE_A_GOAL, Meaning.MOVES)):
        return False
    boards = (stated_goals(text, "")[0].goal for text in texts)
    return all(isinstance(board, Board) and is_in_order(board) for board in boards)


def _sample(slot: Slot, rows: Sequence[Cells]) -> list[str]:
    first = slot.columns[:2]
    filled = (row for row in rows if any(at < len(row) and row[at].strip(" -:") for at in first))
    return texts_in(slot, list(islice(filled, _SAMPLE)))
