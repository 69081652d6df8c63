"""The terminal dialogue of `slide-audit log`."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from audit.analysis.result import Trial
from audit.analysis.slips import find_slip
from audit.analysis.verdicts import Verdict
from audit.console import say
from audit.errors import AuditError
from audit.logbook.logbook import Entry
from audit.logbook.rows import wants_another_row
from audit.logbook.second_look import TYPOS, needs_second_look, settle, why_look_again
from audit.logbook.session import Session
from audit.phrases import count, listed, sentence
from audit.puzzle.board import Board, Size
from audit.puzzle.goals import GOAL_NAMES
from audit.readings.values import Claim
from audit.report.one_board import board_lines, inversions_line, verdict_line
from audit.report.terminal import progress_line
from audit.typed.fields import whole_number, yes_or_no
from audit.typed.goal_text import as_name, goal_text
from audit.typed.tokens import normalise

_HELP = "Type each start board on one line, or row by row, with 0 for the blank. u undoes the last; q ends."
_UNDO, _QUIT = ("u", "undo", "取消", "戻す"), ("q", "quit", "exit", "done", "end", "終了")
_CLEAR = "\x1b[H\x1b[2J\x1b[3J"  # the screen, and what has scrolled off it

T = TypeVar("T")


class Dialogue:
    def __init__(self, session: Session, by_hand: bool) -> None:
        self._session, self._by_hand = session, by_hand
        self._mine: list[Entry] = []  # undo must not take what a browser tab added meanwhile
        self._asked_about: set[Size] = set()
        self._goal_unknown = False

    def run(self) -> None:
        session = self._session
        audit = session.audit()
        if len(audit):
            say(f"Going on with {session.log.path}: {count(len(audit), 'trial')} so far.")
        for number, step in enumerate(session.request.protocol.steps if not len(audit) else (), start=1):
            say(f"{number}. {step}")
        with suppress(EOFError, KeyboardInterrupt):
            if session.goals:
                say(f"Goal: {listed(dict.fromkeys(map(goal_text, session.goals)))}")
            else:
                self._goal_unknown = not self._ask_goal(None)
            say(_HELP)
            while self._one_entry():
                pass
        say()

    def _one_entry(self) -> bool:
        audit = self._session.audit()
        say(f"\n{progress_line(audit)}" if len(audit) or audit.demands else "")
        text = self._ask_rows(f"Board {len(audit) + 1}> ")
        word = normalise(text).lower()
        if word in _UNDO:
            self._undo()
        elif word in ("", "?", "help"):
            say(_HELP)
        elif word not in _QUIT:
            self._record(text)
        return word not in _QUIT

    def _ask_rows(self, prompt: str) -> str:
        rows = [_ask(prompt)]
        sizes = [
            size
            for size in (self._session.request.size, *(goal.size for goal in self._session.goals))
            if size
        ]
        while rows[-1] and wants_another_row(rows, sizes):
            rows.append(_ask(f"row {len(rows) + 1}> ".rjust(len(prompt))))
        return "/".join(filter(None, rows))

    def _ask_goal(self, size: Size | None) -> bool:
        say(
            f"\nWhat does the solved {size or ''}{' ' * bool(size)}game look "
            "like? Type that board, an image's path, or a name:"
        )
        say(f"{', '.join(GOAL_NAMES)}. Standard is 1 2 3/4 5 6/7 8 0. Press Enter if you don't know.")
        while text := self._ask_rows("Goal> "):
            if text.lower() in _QUIT:
                raise EOFError
            try:
                self._session.add_goal(f"{size}={text}" if size and as_name(text) else text)
                return True
            except AuditError as error:
                say(str(error))
        say("The standard goal is assumed, and the report will say so.")
        return False

    def _record(self, text: str) -> None:
        trial = self._session.judge(text)
        if trial.verdict in TYPOS:
            say(f"Not recorded: {trial.reason}. Please type it again.")
            return
        size, claim = trial.result.size, self._ask_claim() if self._by_hand else None
        entry = self._saved(lambda: self._session.log.add(str(trial.result), claim))
        self._mine.append(entry)
        if (
            size
            and trial.goals
            and not (trial.goals.known or self._goal_unknown or size in self._asked_about)
        ):
            self._asked_about.add(size)
            self._ask_goal(size)
            trial = self._session.judge(text)
        if needs_second_look(trial):
            trial = self._second_look(trial)
        say(
            "\n".join(
                ["", *board_lines(trial), "", *filter(None, [inversions_line(trial)]), verdict_line(trial)]
            )
        )
        if claim and trial.goal and isinstance(trial.result, Board):
            slip = find_slip(claim, trial.result, trial.goal, trial.verdict is Verdict.SOLVABLE)
            say(f"Slip: {slip}." if slip else "Your own working agrees.")

    def _ask_claim(self) -> Claim | None:
        say("Your own working (Enter skips one):")
        claim = Claim(
            _ask_until("  Inversions> ", whole_number, "a whole number"),
            _ask_until("  Blank's row from the bottom> ", whole_number, "a whole number"),
            _ask_until("  Solvable? y/n> ", yes_or_no, "y or n"),
        )
        return claim if claim != Claim() else None

    def _second_look(self, first: Trial) -> Trial:
        typings = [first]
        message = why_look_again(first)
        while True:
            _clear_screen()
            say(f"{message}\nLook at the game, and type the board again. (Enter leaves it unconfirmed.)")
            while (text := self._ask_rows("Again> ")) and (
                again := self._session.judge(text)
            ).verdict in TYPOS:
                say(f"{sentence(again.reason)} Please type it again.")
            if not text:
                return self._session.judge(str(first.result), confirmed=False)
            _clear_screen()
            outcome = settle(
                typings,
                again,
                _ask("Look at the game once more. Which tile is top right? (0 for the blank)> "),
            )
            if kept := outcome.kept:
                board = str(kept.result)
                self._mine[-1] = self._saved(
                    partial(self._session.log.amend, self._mine[-1], board, outcome.confirmed)
                )
                say(outcome.message)
                return kept
            typings.append(again)
            message = outcome.message

    def _undo(self) -> None:
        entry = self._mine.pop() if self._mine else self._session.log.last()
        if entry is None:
            say("There is nothing to undo.")
            return
        try:
            self._session.log.remove(entry)
            say(f"Removed trial {entry.trial}: {entry.board}")
        except AuditError as error:
            self._mine.append(entry)
            say(str(error))

    def _saved(self, change: Callable[[], T]) -> T:
        """Try until it is on disk: the person may only need to close Excel, or free some space."""
        while True:
            try:
                return change()
            except AuditError as error:
                say(f"{error}.\nEarlier entries are safe, but this one is not saved yet.")
                if _ask("Press Enter to try again, or q to end> ").lower() in _QUIT:
                    raise


def _ask(prompt: str) -> str:
    return input(prompt).strip()


def _ask_until(prompt: str, parse: Callable[[str], T | None], wanted: str) -> T | None:
    while text := _ask(prompt):
        if (answer := parse(text)) is not None:
            return answer
        say(f"  Type {wanted}.")
    return None


def _clear_screen() -> None:
    if os.name == "nt":
        os.system("cls")  # an older Windows console ignores escape codes
    else:
        print(_CLEAR, end="", flush=True)
