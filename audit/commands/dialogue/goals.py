"""The questions about the goal in the terminal dialogue."""

from audit.analysis.result import Trial
from audit.commands.console import say
from audit.commands.dialogue.prompts import QUIT, ask, ask_board
from audit.commands.dialogue.session import LogSession
from audit.messages import AuditError, Message, joined, listed, sentences
from audit.puzzle.board import Board, Size
from audit.puzzle.goals import GOAL_NAMES, goal_title, is_in_order
from audit.readings.claims import GoalClaim
from audit.typed import as_name, normalise, yes_or_no


class GoalDialogue:
    def __init__(self, session: LogSession) -> None:
        self._session = session
        self._asked_about: set[Size] = set()
        self._unknown = False

    def begin(self) -> None:
        if self._session.judge.stated:
            self.show()
        else:
            self._unknown = not self._ask_or_assume(None)

    def show(self) -> None:
        if goals := dict.fromkeys(map(_in_words, self._session.judge.stated)):
            say(Message("log-goals", "Goal: {goals}", goals=listed(goals)))

    def after(self, trial: Trial) -> None:
        """Ask once about each size that has no goal."""
        size = trial.result.size
        if size and trial.goals and not (trial.goals.known or self._unknown or size in self._asked_about):
            self._asked_about.add(size)
            self._ask_or_assume(size)

    def question(self, trial: Trial) -> None:
        board = trial.result
        if (
            isinstance(board, Board)
            and is_in_order(board)
            and trial.goals
            and board not in trial.goals.boards
        ):
            say(
                Message(
                    "log-in-order",
                    "That board is in order. If it is the goal and no deal, type u, and then: goal {board}",
                    board=board,
                )
            )

    def change(self, text: str, also: bool) -> None:
        if not (text and self._set(text, also)):
            self._ask(None, also)
        self.show()

    def _ask_or_assume(self, size: Size | None) -> bool:
        if not (answered := self._ask(size)):
            say(Message("log-goal-assumed", "The standard goal is assumed, and the report will say so."))
        return answered

    def _ask(self, size: Size | None, also: bool = False) -> bool:
        say()
        say(
            Message("log-ask-goal-of-size", "What does the solved {size} game look like?", size=size)
            if size
            else Message("log-ask-goal", "What does the solved game look like?")
        )
        say(
            Message(
                "log-goal-choices",
                "Type that board, an image's path, or a name: {names}.\n"
                "Standard is 1 2 3/4 5 6/7 8 0. Press Enter if you don't know.",
                names=listed(map(goal_title, GOAL_NAMES), "or", most=len(GOAL_NAMES)),
            )
        )
        while text := ask_board(Message("log-goal-prompt", "Goal"), self._session.sizes):
            if normalise(text).lower() in QUIT:
                raise EOFError
            if self._set(f"{size}={text}" if size and as_name(text) else text, also):
                return True
        return False

    def _set(self, text: str, also: bool) -> bool:
        try:
            stated = self._session.read_goal(text)
            question = Message("log-goal-shuffled", "That board is shuffled. Is it really the goal? y/n")
            if any(goal.is_shuffled for goal in stated) and not yes_or_no(ask(question)):
                return False
            self._session.set_goal(stated, also)
        except AuditError as error:
            say(sentences(error.message))
            return False
        return True


def _in_words(goal: GoalClaim) -> Message | str:
    return joined("=", goal.size, goal_title(goal.goal)) if isinstance(goal.goal, str) else str(goal.goal)
