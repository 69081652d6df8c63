"""A trial or a goal as the page shows it."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from audit.analysis.result import Trial
from audit.analysis.verdicts import Verdict
from audit.goals.unread import goal_fault
from audit.messages import Message, sentences, short, words
from audit.pipeline.judge import as_written
from audit.puzzle.board import BLANK, Board
from audit.puzzle.goals import goal_title
from audit.readings.claims import GoalClaim
from audit.readings.found import Reading
from audit.readings.values import Doubt, Labels
from audit.report import cards
from audit.report.cards import Cell
from audit.web.advice import for_the_page
from audit.web.items import Inventory, Item
from audit.web.outcomes import AWAITS_DEALS, awaits_deals, is_undecided, may_be_the_goal, title

_GOAL = Message("page-badge-goal", "goal")
_ELSEWHERE = Message(
    "page-lies-elsewhere", "No board was read at the corners that were marked on another image. Mark its own."
)

Grid = Sequence[Sequence[Cell]]


@dataclass(frozen=True)
class ReviewCard:
    item: Item
    title: Message | str
    tone: str
    badge: Message
    text: Message | str  # its board on one line
    grid: Grid
    remarks: Message | None
    question: str  # "in-order", "shuffled" or nothing
    image: str
    pieces: Sequence[Cell]  # to pick from, in a picture puzzle
    look: dict[str, str] | None  # what opens its second look
    is_changed: bool

    @property
    def is_unread_goal(self) -> bool:
        return isinstance(self.item.found, GoalClaim) and bool(goal_fault(self.item.found))

    @property
    def highest(self) -> int:
        """The highest number that a cell may take, or 0 where the tiles show other labels."""
        goal = self.item.trial and self.item.trial.goal
        return (
            0 if self.item.detail.as_shown else max([sum(map(len, self.grid)), *(goal.tiles if goal else ())])
        )

    @property
    def corners(self) -> dict[str, object]:
        """What the dialog for marking the board starts from."""
        quads, size = self.item.detail.quads, self.item.size
        rows, cols = (size.rows, size.cols) if size else (4, 4)
        whole = size and len(quads) == size.cells
        found = [quads[0][0], quads[cols - 1][1], quads[-1][2], quads[-cols][3]] if whole else None
        points = [(float(x), float(y)) for x, y in found] if found else None
        return {"key": self.item.key, "rows": rows, "cols": cols, "found": points}


def card_of(item: Item, items: Inventory, standing: Message | None = None) -> ReviewCard:
    """Make an item's card. `standing` says whether a goal is in force."""
    detail, trial, result = item.detail, item.trial, item.result
    fault = goal_fault(item.found) if isinstance(item.found, GoalClaim) else None
    question = "in-order" if may_be_the_goal(item, items) else "shuffled" * is_undecided(item, items)
    if question:
        tone, badge = "question", Message("page-badge-question", "goal or deal")
    elif detail.set_aside:
        tone, badge = "removed", Message("page-badge-removed", "removed")
    elif trial:
        tone, badge = trial.verdict.value, trial.verdict.message
    elif awaits_deals(item, items):
        tone, badge, fault = "goal", Message("page-badge-awaits-deals", "waits for a deal"), AWAITS_DEALS
    else:
        tone, badge = ("misread", Verdict.MISREAD.message) if fault else ("goal", standing or _GOAL)
    shown = trial.result if trial else result
    is_changed = detail.first_reading not in ("", str(result), _text(item))
    was_read = bool(detail.first_reading.strip("?/ "))
    remarks = [
        _ELSEWHERE if items.lies_elsewhere(item) else trial.reason if trial else fault,
        trial.slip if trial else None,
        Message("page-confirmed", "Confirmed.") if detail.confirmed else None,
        Message("page-first-read", "It was first {board}.", board=short(detail.first_reading))
        if is_changed and was_read
        else None,
        Message("page-note", "Note: {note}", note=short(detail.note)) if detail.note else None,
    ]
    pieces = _pieces(item, items)
    typed = not item.has_image and not detail.confirmed and item.size and "?" not in str(result)
    return ReviewCard(
        item,
        title(item),
        tone,
        badge,
        goal_title(result) if isinstance(result, str) else short(_text(item), 120),
        [] if isinstance(shown, str) else grid_of(shown, detail.as_shown, pieces),
        for_the_page(sentences(*remarks)) if any(remarks) else None,
        question,
        _image(item, items) if item.has_image else "",
        pieces,
        _second_look(item, trial) if trial and typed else None,
        is_changed,
    )


def grid_of(result: Board | Doubt, as_shown: Labels = (), pieces: Sequence[Cell] = ()) -> Grid:
    """The report's grid, for editing: with no question marks, and with a picture's pieces."""
    pictures = {piece.label: piece.piece for piece in pieces}

    def editable(cell: Cell) -> Cell:
        label = cell.label.rstrip("?") or cell.label
        return Cell(label, cell.doubtful, piece=pictures.get(label, ""))

    return [[*map(editable, row)] for row in cards.grid_of(result, as_shown)]


def pieces_of(goal: Item, matched: bool = False) -> list[Cell]:
    """A picture goal's pieces, each under its number. Any goal has them if a deal was `matched` to it."""
    board, detail = goal.result, goal.detail
    if (
        not isinstance(board, Board)
        or len(detail.quads) != board.size.cells
        or not (matched or detail.read_by == "picture")
    ):
        return []
    return [
        Cell(str(tile), piece=f"cell/{goal.key}/{cell}?{_version(goal)}")
        for tile, cell in sorted((tile, cell) for cell, tile in enumerate(board.tiles) if tile != BLANK)
    ]


def _pieces(item: Item, items: Inventory) -> list[Cell]:
    if item.is_goal or not item.has_image:
        return pieces_of(item) if item.is_goal else []
    if isinstance(item.found, Reading) and item.found.goals:
        return pieces_of(items.item(item.found.goals[0]))
    live = (goal for goal in items.goals if not goal.detail.set_aside and isinstance(goal.result, Board))
    near = sorted(
        live,
        key=lambda goal: not (goal.file and item.file and goal.file.source.folder == item.file.source.folder),
    )
    fitting = (pieces_of(goal, item.detail.read_by == "picture") for goal in near if goal.size == item.size)
    return next(filter(None, fitting), [])


def _image(item: Item, items: Inventory) -> str:
    """The board's cells, or the whole image where the doubt is about the board's place or extent."""
    doubts_the_whole = isinstance(item.result, Doubt) and not (item.result.cells or items.is_marked(item))
    return f"image/{item.key}?{'whole' if doubts_the_whole or items.lies_elsewhere(item) else _version(item)}"


def _second_look(item: Item, trial: Trial) -> dict[str, str]:
    return {"key": item.key, "board": _text(item), "title": words(title(item)), "verdict": trial.verdict}


def _text(item: Item) -> str:
    return item.result if isinstance(item.result, str) else as_written(item.result, item.detail.as_shown)


def _version(item: Item) -> str:
    """Changes when the picture would, so that the browser asks for it again."""
    marked = item.result.cells if isinstance(item.result, Doubt) else ()
    return hashlib.sha256(repr((item.detail.quads, marked)).encode()).hexdigest()[:8]
