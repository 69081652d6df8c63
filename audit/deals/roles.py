"""Tell deals from everything else that a game shows. Nothing here knows whether a board is solvable."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import accumulate, pairwise
from operator import eq

from audit.deals.intros import before_each_deal
from audit.deals.known_tiles import compare
from audit.deals.limits import LIMITS
from audit.deals.slides import slides_between
from audit.deals.views import View
from audit.puzzle.board import BLANK, Board, Size
from audit.puzzle.goals import goal_name, named_goal

KnownGoals = Callable[[Size], Collection[Board]]


class Role(Enum):
    DEAL = auto()
    PLAY = auto()  # legal slides lead to it from the board before, or it goes back to an earlier one
    JUMP = auto()  # one tile went into the blank from afar, which is a bad move and no deal
    AGAIN = auto()  # the board before it once more, after something else was on show
    COVERED = auto()  # part of the board before it or after it
    GOAL = auto()
    INTRO = auto()  # one and the same board before each deal, and no named goal
    SHUFFLE = auto()  # a step on a walk away from the goal
    BRIEF = auto()  # a sound board that showed for far less time than the others
    NO_BOARD = auto()


_POSITIONS = (Role.DEAL, Role.PLAY, Role.JUMP, Role.AGAIN)
# These boards are probably not deals, but no legal slides were seen to lead to them. The analysis gets them,
# so that it can ask about any that fail.
_PASSED_OVER = {Role.BRIEF: "brief", Role.INTRO: "between-deals", Role.JUMP: "jump"}


@dataclass(frozen=True, slots=True)
class SortedViews:
    roles: list[tuple[View, Role]]
    goals: list[View]  # the first view of each goal that the game showed, for sizes that had none
    goals_by_name_only: list[View]  # opening boards that are a named goal, and not the known one

    def having(self, role: Role) -> list[View]:
        return [view for view, its in self.roles if its is role]

    def labelled(self) -> Iterator[tuple[View, Role, str]]:
        """Yield the deals and the possible deals, each with a label that says how it appeared."""
        deals, before = self.having(Role.DEAL), None
        longest = min(max((view.end - view.start for view in deals), default=0), LIMITS.long_enough)
        screens = Counter((view.size, view.screen) for view in deals if view.board)
        usual = {size: screen for (size, screen), _ in screens.most_common()[::-1]}
        for view, role in self.roles:
            if role in _PASSED_OVER:
                yield view, role, _PASSED_OVER[role]
            elif role is Role.DEAL:
                appeared = {
                    "other-screen": view.board and view.screen != usual[view.size],
                    "altered": before and _is_altered(before, view),
                    "first": view is deals[0],
                    "short": view.end - view.start < longest / 2 and view is not deals[-1],
                }
                yield view, role, next(filter(appeared.get, appeared), "deal")
            before = view if role in _POSITIONS else before

    @property
    def positions(self) -> list[View]:
        """The views of positions in a game: the deals, and the play that follows them."""
        return [view for view, role in self.roles if role in _POSITIONS]


def sort_out(views: Sequence[View], known: KnownGoals, goal_on_load: bool = False) -> SortedViews:
    """The role of each view. A later view can change the role of an earlier one."""
    first_views: dict[Size, View] = {}
    for view in views:
        if view.board:
            first_views.setdefault(view.board.size, view)
    named = {size: view for size, view in first_views.items() if _is_named_goal(view)}
    shown = {size: view for size, view in named.items() if not known(size)}
    if goal_on_load and (opening := _opening(views)) and opening.size:
        shown[opening.size] = opening
    others = [view for size, view in named.items() if size not in shown and view.board not in known(size)]

    def roles_with(intros: Sequence[View]) -> SortedViews:
        goals = {view.board for view in shown.values() if view.board}
        for size in first_views:
            goals.update(known(size) or ([] if size in shown else [named_goal("standard", size)]))
        sorter = _Sorter(views, goals, {view.board for view in intros if view.board})
        roles = [(view, sorter.role_of(at)) for at, view in enumerate(views)]
        roles = [(view, Role.GOAL if view in shown.values() else role) for view, role in roles]
        return SortedViews(roles, list(shown.values()), others)

    plain = roles_with(())
    boards = [view for view, role in plain.roles if role in (Role.DEAL, Role.GOAL)]
    intros = list(filter(None, (_intro([b for b in boards if b.size == size]) for size in first_views)))
    for view in intros:
        if view.size and not known(view.size) and _is_named_goal(view):
            shown.setdefault(view.size, view)
    return roles_with(intros) if intros else plain


def _opening(views: Sequence[View]) -> View | None:
    """The first view of a board, even an unreadable one, so that the next deal is not taken for the goal."""
    first = next((view for view in views if view.size), None)
    sound = next((view for view in views if view.board), None)
    return sound if first and _shows(first, sound, LIMITS.mistaken) else first


def _is_named_goal(view: View) -> bool:
    name = goal_name(view.board) if view.board else None
    return name == "standard" or (name is not None and len(view.cells) >= LIMITS.fewest_cells)


def _intro(views: Sequence[View]) -> View | None:
    """The board that comes before nearly every other, where those others differ."""
    for board, times in Counter(view.board for view in views if view.board).most_common(1):
        lead_ins = {after.cells: [before.board] for before, after in pairwise(views) if after.board != board}
        if (
            times >= LIMITS.fewest_intros
            and len(lead_ins) > 1
            and before_each_deal([board], [*lead_ins.values()], eq)
        ):
            return next(view for view in views if view.board == board)
    return None


@dataclass
class _Sorter:
    """Gives each view its role, in order."""

    views: Sequence[View]
    goals: set[Board]
    intros: set[Board]
    position: View | None = None  # the latest position of the current game
    game: set[Board] = field(default_factory=set)
    walk: View | None = None  # the goal, or the latest step away from it, while a deal is due

    def __post_init__(self) -> None:
        # The usual duration is the median weighted by time, so many short views don't outvote the long.
        durations = sorted(
            min(view.end - view.start, LIMITS.long_enough) for view in self.views if view.board
        )
        half = sum(durations) / 2
        totals = zip(durations, accumulate(durations), strict=True)
        usual = next((duration for duration, total in totals if total >= half), 0)
        self.brief = min(LIMITS.brief, usual / 3)

    def role_of(self, at: int) -> Role:
        view = self.views[at]
        if view.size is None:
            is_read_again = any(later.start == view.start for later in self.views[at + 1 : at + 2])
            return Role.DEAL if view.is_uncut_deal and not is_read_again else Role.NO_BOARD
        role = self._of_board(at, view.board) if view.board else self._of_unread(at)
        if role is Role.DEAL:
            self.game = set()
        if role in _POSITIONS:
            self.position, self.walk = view, None
            self.game.update([view.board] if view.board else [])
        if view.board in self.goals or (role in (Role.SHUFFLE, Role.BRIEF) and self.walk):
            self.walk = view
        return role

    def _of_board(self, at: int, board: Board) -> Role:
        view = self.views[at]
        if board in self.goals:
            return Role.PLAY if not self.walk and self._follows(self.position, at) else Role.GOAL
        if board in self.intros:
            return Role.INTRO
        if self.position and board == self.position.board:
            return Role.AGAIN
        if board in self.game or (not self.walk and self._follows(self.position, at)):
            return Role.PLAY
        if self.position and _is_a_jump(self.position, view):
            return Role.JUMP
        seconds, following = view.end - view.start, self._next_board(at)
        if following is None:
            return Role.DEAL
        walks_on = (
            seconds < LIMITS.shuffle_step and self._follows(self.walk, at) and self._follows(view, following)
        )
        return Role.SHUFFLE if walks_on else Role.BRIEF if seconds < self.brief else Role.DEAL

    def _of_unread(self, at: int) -> Role:
        view, following = self.views[at], self._next_board(at)
        # A clear view that follows is more reliable, so it may differ by a tile or so.
        if _shows(view, self.position, 0) or (
            following and _shows(view, self.views[following], LIMITS.mistaken)
        ):
            return Role.COVERED
        if self._follows(self.position, at) and not self.walk:
            return Role.PLAY
        goals = [goal.tiles for goal in self.goals | self.intros if goal.size == view.size]
        if any(not compare(view.cells, goal)[1] for goal in goals):
            return Role.GOAL
        # Numbers that count up from cell to cell are a keypad, a calendar or a list of levels.
        if len({tile - cell for cell, tile in enumerate(view.cells) if tile}) == 1:
            return Role.NO_BOARD
        return Role.SHUFFLE if following and view.end - view.start < self.brief else Role.DEAL

    def _follows(self, earlier: View | None, at: int) -> bool:
        """Whether play leads from an earlier view to this one."""
        view = self.views[at]
        if earlier is None or earlier.size != view.size:
            return False
        if earlier.board and view.board:
            return view.played_from == earlier.board or slides_between(earlier.board, view.board)
        shared, differing = compare(earlier.cells, view.cells)
        return shared > 0 and 4 * differing <= shared

    def _next_board(self, at: int) -> int | None:
        return next((later for later in range(at + 1, len(self.views)) if self.views[later].board), None)


def _is_altered(before: View, view: View) -> bool:
    """Whether most tiles stayed where they were, as after an undo that went wrong, and in no fair deal."""
    if not (before.board and view.board and before.size == view.size):
        return False
    cells, changed = compare(before.cells, view.cells)
    return cells >= LIMITS.fewest_cells and 3 * changed <= cells


def _is_a_jump(before: View, view: View) -> bool:
    """Whether one tile went into the blank from afar, as where a game lets it wrap round a row's end."""
    return _is_altered(before, view) and compare(before.cells, view.cells)[1] == 2 and _slid(view, before)


def _shows(part: View, whole: View | None, mistaken: float) -> bool:
    """Whether a partly seen board agrees with another, but for a `mistaken` share of its tiles."""
    if whole is None or part.size != whole.size:
        return False
    shared, differing = compare(part.cells, whole.cells)
    return shared > 0 and differing <= mistaken * shared and not _slid(part, whole)


def _slid(part: View, whole: View) -> bool:
    """Whether `part` has a tile where `whole` has its blank."""
    return any(tile and other == BLANK for tile, other in zip(part.cells, whole.cells, strict=True))
