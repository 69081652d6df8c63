"""Which columns of a table hold boards and which hold goals, by their names and by what is in them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, islice, pairwise, takewhile
from operator import itemgetter

from audit.puzzle.board import Board
from audit.puzzle.goals import is_in_order
from audit.typed.assemble import assemble
from audit.typed.columns import BOARD, GOAL, Header, Slot
from audit.typed.hints import Hints
from audit.typed.labels import Meaning, meaning
from audit.typed.strips import as_one, find_strips
from audit.typed.tokens import MARK, is_whole

Cells = list[str]
_SAMPLE = 12  # rows
_CLAIMS = ("inversions", "blank_row", "verdict", "confirmed")


@dataclass(frozen=True)
class Plan:
    boards: list[Slot]
    goals: list[Slot]
    implied: bool  # no name says that these are goals, but their boards are all in order
    passed_over: list[Slot]  # the positions of a solution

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


def plan_for(header: Header, rows: Sequence[Cells], fewest_cells: int = 4) -> Plan:
    """A name is enough for a column of boards. A column of any other name must show them."""
    in_a_family = {at for family in header.families for at in family.columns}
    named = {at: role for role, columns in header.roles.items() for at in columns}
    singles = [
        Slot(((at,),), name)
        for at, name in enumerate(header.names)
        if named.get(at, BOARD) in (BOARD, GOAL) or meaning(name) is Meaning.MOVES
    ]
    samples = {slot: _sample(slot, rows) for slot in (*singles, *header.families)}
    # One line of a grid may be a whole smaller board, so numbered columns are first tried together.
    found = [slot for slot in header.families if _holds_boards(samples[slot])]
    taken = {at for slot in found for at in slot.columns}
    found += [
        s
        for s in singles
        if s.columns[0] not in taken and _holds_boards(samples[s], s.columns[0] in named, fewest_cells)
    ]
    goals = [slot for slot in singles if named.get(slot.columns[0]) == GOAL]
    goals += [slot for slot in found if len(slot.columns) > 1 and meaning(slot.name) is Meaning.GOAL]
    found = sorted((slot for slot in found if slot not in goals), key=lambda slot: slot.columns[0])

    hinted = [slot for slot in found if meaning(slot.name) in (Meaning.LIKE_A_GOAL, Meaning.MOVES)]
    hinted += [
        slot for slot in found[1:] if meaning(slot.name) is Meaning.NONE and len(set(samples[slot])) == 1
    ]
    implied = [slot for slot in hinted if not goals and all(map(_is_in_order, samples[slot]))]
    passed_over = [slot for slot in found if meaning(slot.name) is Meaning.MOVES and slot not in implied]
    boards = [slot for slot in found if slot not in implied and slot not in passed_over]

    by_name = [slot for slot in singles if named.get(slot.columns[0]) == BOARD and slot not in found]
    if boards:  # a column whose every board is damaged still counts
        boards += [
            slot
            for slot in by_name
            if any(len(text.split()) > 3 for text in samples[slot]) or not samples[slot]
        ]
    else:
        first = by_name[0].columns[0] if by_name else len(header.names)
        untitled = [
            at
            for at, _ in takewhile(lambda pair: not pair[1], islice(enumerate(header.names), first + 1, None))
        ]
        spread = Slot(
            ((first, *untitled) if by_name else tuple(at for at in header.unnamed if at not in in_a_family),),
            "",
        )
        if len(spread.columns) > 1 and _holds_boards(_sample(spread, rows)):
            boards = [spread]
        else:
            boards = (
                by_name
                or [slot for slot in header.families if slot not in goals and len(slot.columns) >= 9][:1]
            )
    return Plan(sorted(boards, key=lambda slot: slot.columns[0]), goals or implied, not goals, passed_over)


def _sample(slot: Slot, rows: Sequence[Cells]) -> list[str]:
    first = slot.columns[:2]
    filled = (row for row in rows if any(at < len(row) and row[at].strip(" -:") for at in first))
    return [text[:100_000] for text in texts_in(slot, list(islice(filled, _SAMPLE)))]


def _holds_boards(texts: list[str], named_so: bool = False, fewest_cells: int = 4) -> bool:
    """A statistic or a remark may be a whole set of tiles once. A column of boards mostly is."""
    whole = sum(_is_a_board(text, 4 if named_so else fewest_cells) for text in texts)
    return whole > (0 if named_so else len(texts) / 3)


def _is_a_board(text: str, fewest_cells: int) -> bool:
    strips = find_strips(text) if len(text) > 6 else []
    if not strips or re.search(r"[^\W\d]{3}", strips[0].label):
        return False
    tokens = [token for token in strips[0].tokens if token]
    return len(tokens) >= fewest_cells and (
        is_whole(tokens) or (len(tokens) >= 8 and is_whole([*tokens, MARK]))
    )


def _is_in_order(text: str) -> bool:
    strips = find_strips(text)
    board = assemble(as_one(strips).lines, Hints())[0] if strips else None
    return isinstance(board, Board) and is_in_order(board)


def holds_boards(slot: Slot, rows: Sequence[Cells]) -> bool:
    return _holds_boards(_sample(slot, rows), named_so=True)
