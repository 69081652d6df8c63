"""What a line with no tiles says about the boards below it: their label, their shape, or their goal."""

import re

from audit.typed.goals import as_name, is_no_goal, stated_goals
from audit.typed.labels import LEADS_TO, Meaning, column_titles, label_of_heading, meaning
from audit.typed.ledger import Ledger
from audit.typed.sizes import is_only_a_size, sides_in, size_with, sizes_in

_GOAL_BY_NAME = re.compile(r"([^:=,;\t]+)[:=,;\t]\**\s*+((?:\S+ or )*\S+(?: \S+)?)")
# A longer line that mentions a goal is about the board below only if it ends in a colon.
_BRIEF = re.compile(r".*:|(?:[^\s\d]++\s*+){1,4}+")


class Titles:
    def __init__(self, ledger: Ledger) -> None:
        self.label = ""  # for the boards that have none of their own
        self.meaning = Meaning.NONE  # what the latest title means, until a board takes it
        self.is_an_arrow = False  # that title leads from the board above to the next
        self.columns: list[str] = []  # that title's parts, while lines hold as many boards
        self._ledger = ledger
        self._sides: dict[str, int] = {}

    def read(self, line: int, text: str, is_a_comment: bool) -> bool:
        """Read a title. Return True if it needs no notice, being a goal, a goal's heading or a size."""
        ledger, said, named = self._ledger, meaning(text), _GOAL_BY_NAME.fullmatch(text)
        goal = text if self.meaning is Meaning.GOAL and as_name(text) else ""
        # An unknown name must not pass in silence, but `Goal, Start` is two titles.
        if named and meaning(named[1]) is Meaning.GOAL and not (is_no_goal(named[2]) or is_a_comment):
            goal = named[2] if as_name(named[2]) or meaning(named[2]) is Meaning.NONE else ""
        self.columns, self.is_an_arrow = column_titles(text), bool(LEADS_TO.fullmatch(text))
        is_brief = said is not Meaning.LIKE_A_GOAL or _BRIEF.fullmatch(text)
        heads_a_board = (
            said is not Meaning.REMARK
            and is_brief
            and len(self.columns) == 1
            and not (goal or (is_a_comment and named))
        )
        self.meaning = said if heads_a_board else Meaning.NONE
        if goal:
            ledger.state(line, stated_goals(goal, ledger.source(line), ledger.hints.size, ledger.hints.blank))
            return True
        self.take_sizes(text)
        if self.meaning is Meaning.GOAL or is_only_a_size(text):
            return True
        self.label = label_of_heading(text) or self.label
        return False

    def take_sizes(self, text: str) -> None:
        ledger, sizes = self._ledger, {*sizes_in(text)}
        for size in (size for size in sizes if sum(other.cells == size.cells for other in sizes) == 1):
            ledger.hints = ledger.hints.with_shape(size, either_way=True)
        if sides := sides_in(text):
            self._sides |= sides
            ledger.hints = ledger.hints.with_shape(size_with(self._sides))
