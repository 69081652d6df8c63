"""The folder's state, as the page's templates want it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Any, TypeVar

import numpy as np

from audit.analysis.result import VERDICTS, Audit
from audit.analysis.size_result import SizeResult
from audit.analysis.verdicts import Verdict
from audit.goals.choice import USUAL_SIZES
from audit.goals.unread import goal_fault
from audit.goals.winning import Goals
from audit.messages import AuditError, Message
from audit.pipeline.judge import FAILING, TYPOS
from audit.puzzle.arrays import Counts
from audit.puzzle.board import Board, Size
from audit.puzzle.goals import goal_name, goal_title, is_in_order
from audit.readings.claims import GoalClaim
from audit.report.story import headline
from audit.store.corrections import Corrections
from audit.store.stamps import stamp
from audit.web.advice import for_the_page, goal_advice
from audit.web.answers import buttons, by_key
from audit.web.cards import Grid, ReviewCard, card_of, grid_of, pieces_of
from audit.web.folder import ServedFolder, State
from audit.web.goals import sizes_in_use, stands_for_another
from audit.web.items import File, Inventory, Item
from audit.web.outcomes import file_outcome, is_undecided, may_be_the_goal, tally

_ROWS_A_PAGE = 25
_MOST_CARDS = 10  # of a kind; the rest take their places as they are settled, and are in the list too
_MOST_QUESTIONS = 3
_MOST_ASKED_ABOUT = 5000  # of a size's latest boards are looked at for one that is in order
_MOST_LOOKED_FOR = 100  # of the latest failing boards are looked at for a second look that is due
_MOST_GOALS_DRAWN = 12
_MOST_REMOVED = 20_000
_MOST_CHANGES = 3  # the report has them all

T = TypeVar("T")


@dataclass(frozen=True)
class Page:
    """One page of a long list."""

    name: str
    rows: Sequence[Any]
    number: int
    total: int

    @property
    def first(self) -> int:
        return self.number * _ROWS_A_PAGE + 1

    @property
    def last(self) -> int:
        return self.first + len(self.rows) - 1


@dataclass(frozen=True)
class DrawnGoal:
    size: Size
    grid: Grid
    name: Message | None
    goals: Goals
    is_picture: bool


@dataclass(frozen=True)
class Assembly:
    """A guess at a picture, for a person to put right."""

    key: str
    name: Message | str
    size: Size
    blank: int
    shape: float  # a piece's width over its height


@dataclass(frozen=True)
class FileRow:
    file: File
    outcome: Message
    is_removed: bool
    is_the_log: bool
    opens_on_goal: bool


def page_values(folder: ServedFolder, asked: Mapping[str, str]) -> dict[str, Any]:
    """The values for the page's template. `asked` says which rows to show, and which to open."""
    state = folder.reported()
    audit, items = state.audit, state.items
    in_force = _in_force(folder)
    goals = [item for item in items.goals if not stands_for_another(state, item)]
    live = [_goal_card(item, items, in_force) for item in goals if not item.detail.set_aside]
    removed = _removed(state, goals)
    undecided = [item for item in removed if isinstance(item, Item) and is_undecided(item, items)]
    in_order = list(islice(_in_order(audit, items), _MOST_QUESTIONS)) if audit is not None else []
    asked_about = {item.key for item in in_order}

    def cards(*verdicts: Verdict) -> Page:
        positions = _positions(audit, verdicts)
        first = sorted(positions[:1000], key=lambda at: state.readings.detail(at).confirmed)[:_MOST_CARDS]
        shown = [card_of(item, items) for item in map(items.trial, first) if item.key not in asked_about]
        return Page("", shown, 0, len(positions) - len(first) + len(shown))

    def row(target: Item | File) -> ReviewCard | FileRow:
        if isinstance(target, Item):
            return card_of(target, items)
        decision, said = items.decision(target), file_outcome(target, items, brief=True)[0]
        return FileRow(
            target, said, decision.set_aside, target.source.path == state.log, decision.goal_on_load
        )

    stored = folder.store.corrections() if audit is not None else Corrections()
    guessed = {item.detail.picture: item for item in items.pictures if item.detail.picture}
    judged = audit is not None and len(audit) > 0
    return {
        "version": state.version,
        "error": state.error and for_the_page(state.error),
        "audit": audit,
        "headline": for_the_page(headline(audit)) if audit is not None and judged else None,
        "tallies": [
            (result.size, tally(counts))
            for result in audit.sizes[:_MOST_GOALS_DRAWN]
            if (counts := items.verdicts_at(_of_size(audit, result)))
        ]
        if audit is not None
        else [],
        "asked": [
            (question.message, [*buttons(state, question)], question.advice and for_the_page(question.advice))
            for question in (audit.questions[:_MOST_QUESTIONS] if audit is not None else ())
            if question.picture not in guessed
        ],
        "assemblies": [*map(_assembly, islice(guessed.values(), _MOST_QUESTIONS))],
        "answers": by_key(stored.answers),
        "advice": list(goal_advice(audit)) if audit is not None else [],
        "changes": [change.message for change in audit.changes[-_MOST_CHANGES:]] if audit is not None else [],
        "notices": [for_the_page(notice) for notice in audit.notices[:20]] if audit is not None else [],
        "sizes": sizes_in_use(folder),
        "drawn": list(islice(_drawn(in_force, items), _MOST_GOALS_DRAWN)),
        "questions": [card_of(item, items) for item in (*undecided[:_MOST_CARDS], *in_order)],
        "unread": [card for card in live if card.is_unread_goal][:_MOST_CARDS],
        "looks": [*islice(_looks_due(audit, items), _MOST_QUESTIONS)],
        "recordings": [*map(row, _recordings(items)[-_MOST_QUESTIONS:])],
        "look": _open_look(items, asked.get("look", "")),
        "doubtful": cards(*TYPOS),
        "failing": cards(*FAILING),
        "open": asked.get("open", "").split(","),
        "goals": _page("goals", live, asked, lambda card: card),
        "trials": _page("trials", _listed(audit, asked), asked, lambda at: card_of(items.trial(at), items)),
        "removed": _page("removed", [each for each in removed if each not in undecided][::-1], asked, row),
        "files": _page("files", _files(items), asked, row),
        "verdicts": VERDICTS,
        "has_outlines": bool(stored.outlines),
    }


def _of_size(audit: Audit, result: SizeResult) -> Counts:
    doubted = [position for position, (doubt, _) in audit.doubts.items() if doubt.size == result.size]
    return np.concatenate([result.judged.positions, np.array(doubted, dtype=np.int64)])


def _recordings(items: Inventory) -> list[File]:
    """The recordings in which no goal was found unaided, the latest last."""
    decided = ((file, items.decision(file)) for file in items.files if file.is_a_recording)
    files = [
        file
        for file, decision in decided
        if not decision.set_aside
        and (decision.goal_on_load or not any(isinstance(found, GoalClaim) for found in file.others))
    ]
    return sorted(files, key=lambda file: stamp(file.source.path)[2])


def _looks_due(audit: Audit | None, items: Inventory) -> Iterator[ReviewCard]:
    """The logged boards that fail and were typed only once, the latest first."""
    for position in _positions(audit, (Verdict.UNSOLVABLE, Verdict.MISREAD))[: -_MOST_LOOKED_FOR - 1 : -1]:
        if (
            (item := items.trial(position)).entry
            and (card := card_of(item, items)).look
            and not card.question
        ):
            yield card


def _open_look(items: Inventory, key: str) -> dict[str, str]:
    """The trial whose second look is open. It has no verdict here once no look can be taken."""
    with suppress(AuditError):
        if key and (look := card_of(items.find_item(key), items).look):
            return look
    return {"key": key}


def _assembly(item: Item) -> Assembly:
    assert isinstance(item.result, Board)
    width, height = item.detail.quads[0][2]
    return Assembly(item.key, item.found.source, item.result.size, item.result.blank, width / height)


def _page(name: str, everything: Sequence[T], asked: Mapping[str, str], row: Callable[[T], Any]) -> Page:
    wanted = int(asked[name]) if asked.get(name, "").isdecimal() else 0
    number = min(wanted, max(len(everything) - 1, 0) // _ROWS_A_PAGE)
    shown = everything[number * _ROWS_A_PAGE : (number + 1) * _ROWS_A_PAGE]
    return Page(name, [row(each) for each in shown], number, len(everything))


def _positions(audit: Audit | None, verdicts: Sequence[Verdict]) -> list[int]:
    if audit is None:
        return []
    positions: list[int] = np.flatnonzero(np.isin(audit.verdicts, [*map(VERDICTS.index, verdicts)])).tolist()
    return positions


def _listed(audit: Audit | None, asked: Mapping[str, str]) -> list[int]:
    """The trials that the list's filter and search leave, the latest first."""
    positions = _positions(audit, [verdict for verdict in VERDICTS if asked.get("show", "") in ("", verdict)])
    if audit is not None and (wanted := asked.get("find", "").strip().casefold()):
        names = [source.partition("/")[2].casefold() for source in audit.readings.sources]
        positions = [at for at in positions if wanted in names[at]]
    return positions[::-1]


def _removed(state: State, goals: Sequence[Item]) -> list[Item | File]:
    """The removed items. A removed file is listed once, and not board by board."""
    items = state.items
    gone = [file for file in _files(items) if len(file.others) > 1 and items.decision(file).set_aside]

    def is_listed(item: Item) -> bool:
        return item.detail.set_aside and not (item.file and (item.file in gone or item.file.archive in gone))

    trials = map(items.item, items.removed[-_MOST_REMOVED:])
    return [*filter(is_listed, goals), *gone, *filter(is_listed, trials)]


def _files(items: Inventory) -> list[File]:
    return [file for file in items.files if not (file.archive and items.decision(file.archive).set_aside)]


def _in_order(audit: Audit, items: Inventory) -> Iterator[Item]:
    for result in audit.sizes:
        judged = result.judged
        latest = zip(
            judged.positions[-_MOST_ASKED_ABOUT:].tolist(), judged.boards[-_MOST_ASKED_ABOUT:], strict=True
        )
        for position, tiles in latest:
            if _is_in_order(result.size.cols, tiles.tobytes()) and may_be_the_goal(
                item := items.trial(position), items
            ):
                yield item


@lru_cache(maxsize=4 * _MOST_ASKED_ABOUT)
def _is_in_order(cols: int, packed: bytes) -> bool:
    return is_in_order(Board.from_rows(np.frombuffer(packed, dtype=np.uint16).reshape(-1, cols).tolist()))


def _in_force(folder: ServedFolder) -> list[Goals]:
    """For each size, the goals that judged its trials, or else that would judge the next one."""
    audit, judge = folder.state().audit, folder.judge()
    judging = {result.size: result.judged.goal_sets for result in audit.sizes} if audit is not None else {}
    in_force: list[Goals] = []
    for size in sizes_in_use(folder) or USUAL_SIZES:
        with suppress(AuditError):  # goals that contradict each other, which the page says at its top
            in_force += judging.get(size) or [judge.goals(size)]
    return in_force


def _drawn(in_force: Sequence[Goals], items: Inventory) -> Iterator[DrawnGoal]:
    for goals in in_force:
        for board in goals.boards:
            places = [items.item(goal) for stated, goal in goals.stated if stated == board]
            pieces = next(filter(None, map(pieces_of, places)), [])
            as_shown = next(filter(None, (place.detail.as_shown for place in places)), ())
            name = None if pieces else goal_name(board)
            grid = grid_of(board, as_shown, pieces)
            yield DrawnGoal(board.size, grid, goal_title(name) if name else None, goals, bool(pieces))


def _goal_card(item: Item, items: Inventory, in_force: Sequence[Goals]) -> ReviewCard:
    assert isinstance(item.found, GoalClaim)
    rules = any(goal is item.found for goals in in_force for _, goal in goals.stated)
    yields = any(goal is item.found for goals in in_force for _, goal in goals.overruled)
    if goal_fault(item.found) or not (rules or yields):
        return card_of(item, items)
    return card_of(
        item,
        items,
        Message("page-badge-in-force", "in force") if rules else Message("page-badge-overruled", "overruled"),
    )
