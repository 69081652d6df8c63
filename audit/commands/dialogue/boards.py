"""Ask for boards one by one, and obey the commands that correct them."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from audit.analysis.result import Trial
from audit.commands.console import say
from audit.commands.dialogue.goals import GoalDialogue
from audit.commands.dialogue.listing import entry_lines, progress_line
from audit.commands.dialogue.prompts import QUIT, ask, ask_board, ask_until, blind, remember
from audit.commands.dialogue.session import LogSession
from audit.messages import AuditError, Message, Plural, sentences, words
from audit.messages.columns import padded
from audit.pipeline.judge import FAILING, TYPOS, as_written
from audit.pipeline.second_look import ANOTHER_DEAL, is_another_deal, settle, why_look_again
from audit.readings.values import OwnWorking
from audit.report.one_board import board_lines, inversions_line, verdict_line
from audit.store.log import LogEntry, next_number
from audit.typed import normalise, whole_number, yes_or_no

_HINT = Message(
    "log-hint",
    "Type each start board on one line, or row by row, with 0 for the blank. "
    "u undoes the last; ? shows how to mend any other; q ends.",
)
_HELP = {
    "list": Message("log-help-list", "show every entry"),
    "edit N": Message("log-help-edit", "type entry N anew"),
    "look N": Message("log-help-look", "take the second look at entry N"),
    "remove N": Message("log-help-remove", "remove entry N; u removes the last"),
    "restore N": Message("log-help-restore", "bring entry N back"),
    "goal": Message("log-help-goal", "replace the goal"),
    "also": Message("log-help-also", "add a second winning pattern"),
    "q": Message("log-help-quit", "end, and write the report"),
}
_COMMAND = re.compile(
    r"(?P<undo>u|undo|取消|戻す)|(?P<help>|\?|help|ヘルプ)|(?P<list>l|ls|list|一覧)"
    r"|(?:(?P<edit>e|edit|mend|fix|修正)|(?P<look>look|confirm|確認)|(?P<remove>remove|delete|削除)"
    r"|(?P<restore>restore|復元)) ?(?P<number>\d*)"
    r"|(?:(?P<goal>goal|完成形)|(?P<also>also|追加))(?:[ :]+(?P<text>.*))?",
    re.IGNORECASE,
)

T = TypeVar("T")


class Dialogue:
    def __init__(self, session: LogSession, by_hand: bool) -> None:
        self._session, self._log, self._by_hand = session, session.log, by_hand
        self._goals = GoalDialogue(session)
        self._mine: list[LogEntry] = []  # undo must not take what a browser tab added meanwhile

    def run(self) -> None:
        audit = self._session.audit
        if len(audit):
            say(
                Plural(
                    "log-resumed",
                    "Going on with {path}: {n:,} trial so far.",
                    "Going on with {path}: {n:,} trials so far.",
                    n=len(audit),
                    path=self._log.path,
                )
            )
        for number, step in enumerate(self._session.request.protocol.steps if not len(audit) else (), 1):
            say(f"{number}. {words(step)}")
        with suppress(EOFError, KeyboardInterrupt):
            self._goals.begin()
            self._recall_second_looks()
            say(_HINT)
            while self._one_line():
                pass
        say()

    def _recall_second_looks(self) -> None:
        entries = self._entries()
        trials = zip(entries, self._session.trials(entries), strict=True)
        if due := [e.trial for e, t in trials if t and t.verdict in FAILING and not t.detail.confirmed]:
            say(
                Message(
                    "log-looks-due",
                    "Typed only once, and unsolvable: {numbers}. Take the second look with: look {first}",
                    numbers=due,
                    first=due[0],
                )
            )

    def _one_line(self) -> bool:
        audit = self._session.reload()
        say(f"\n{words(progress_line(audit))}" if len(audit) or audit.demands else "")
        prompt = Message("log-board-prompt", "Board {number}", number=next_number(self._log.entries()))
        text = ask_board(prompt, self._session.sizes)
        if normalise(text).lower() in QUIT:
            return False
        if command := _COMMAND.fullmatch(normalise(text).strip()):
            try:
                self._obey(command)
            except AuditError as error:
                say(sentences(error.message))
        elif trial := self._sound(text):
            self._review(self._record(trial))
        return True

    def _obey(self, command: re.Match[str]) -> None:
        if command["help"] is not None:
            say(
                "\n".join(
                    [words(_HINT), *(f"  {padded(name, 11)}{words(what)}" for name, what in _HELP.items())]
                )
            )
        elif command["goal"] or command["also"]:
            self._goals.change(command["text"] or "", also=bool(command["also"]))
        elif command["list"]:
            self._list()
        elif command["undo"]:
            self._undo()
        elif command["restore"]:
            entry = self._log.bring_back(self._entry(command["number"], removed=True).key)
            say(Message("log-restored", "Trial {n} is back: {board}", n=entry.trial, board=entry.board))
        elif command["remove"]:
            self._remove(self._entry(command["number"]))
        elif command["edit"]:
            self._edit(self._entry(command["number"]))
        else:
            self._review(self._entry(command["number"]), look=True)

    def _entries(self) -> list[LogEntry]:
        """Every board in the log. One that a person added with no number is known by its line."""
        boards = (entry for entry in self._log.entries() if entry.board)
        return [entry._replace(trial=str(whole_number(entry.trial) or f"0{entry.line}")) for entry in boards]

    def _entry(self, number: str, removed: bool = False) -> LogEntry:
        """The entry with this number, or the last entry if there is no number."""
        for entry in reversed(self._entries()):
            if entry.set_aside == removed and number in ("", entry.trial):
                return entry
        raise AuditError(Message("log-no-such-entry", "there is no such entry; list shows them all"))

    def _list(self) -> None:
        self._session.reload()
        self._goals.show()
        if entries := self._entries():
            say("\n".join(entry_lines(entries, self._session.trials(entries))))

    def _record(self, trial: Trial) -> LogEntry:
        claim = _ask_claim() if self._by_hand else None
        self._mine.append(_saved(lambda: self._log.add(_text(trial), claim)))
        self._goals.after(trial)
        return self._mine[-1]

    def _review(self, entry: LogEntry, look: bool = False) -> None:
        """Show an entry, after its second look if it fails or one is asked for."""
        while (look or self._fails(entry)) and (another := self._second_look(entry)):
            later = Message("log-look-later", "Take its second look later with: look {n}", n=entry.trial)
            say("\n".join(map(words, [ANOTHER_DEAL, later])))
            entry, look = self._record(another), False
        self._show(entry)

    def _edit(self, entry: LogEntry) -> None:
        remember(entry.board)
        say(
            Message(
                "log-editing",
                "Trial {n} is {board}. Type it anew; Enter leaves it as it is.",
                n=entry.trial,
                board=entry.board,
            )
        )
        prompt = Message("log-edit-prompt", "Edit {number}", number=entry.trial)
        while text := ask_board(prompt, self._session.sizes):
            if trial := self._sound(text, entry):
                if _text(trial) != entry.board:
                    self._amend(entry, trial, confirmed=False)
                    self._review(entry._replace(board=_text(trial)))
                return

    def _sound(self, text: str, replacing: LogEntry | None = None) -> Trial | None:
        shape = replacing and self._session.judge.typed(replacing.board).result.size
        trial = self._session.judge.typed(text, shape=shape or None)
        if trial.verdict not in TYPOS:
            return trial
        say(Message("log-not-recorded", "Not recorded: {cause}. Please type it again.", cause=trial.reason))
        return None

    def _fails(self, entry: LogEntry) -> bool:
        return self._session.judge.typed(entry.board).verdict in FAILING

    def _amend(self, entry: LogEntry, trial: Trial, confirmed: bool) -> None:
        _saved(lambda: self._log.amend(entry.key, _text(trial), confirmed, self._fails(entry)))

    def _second_look(self, entry: LogEntry) -> Trial | None:
        """Have the board typed again. Return what was typed if it is a different deal."""
        typings = [self._session.judge.typed(entry.board)]
        message = why_look_again(typings[0]) if typings[0].verdict in FAILING else None
        request = Message(
            "log-type-again", "Look at the game, and type the board again. (Enter leaves it unconfirmed.)"
        )
        corner = Message(
            "log-top-right", "Look at the game once more. Which tile is top right? (0 for the blank)"
        )
        while True:
            again = None
            with blind():
                say("\n".join(map(words, filter(None, [message, request]))))
                while not again:
                    if not (text := ask_board(Message("log-again-prompt", "Again"), self._session.sizes)):
                        return None
                    again = self._sound(text, entry)
            if is_another_deal(typings, again):
                return again
            with blind():
                outcome = settle(typings, again, ask(corner))
            if outcome.kept:
                self._amend(entry, outcome.kept, outcome.confirmed)
                say(outcome.message)
                return None
            typings.append(again)
            message = outcome.message

    def _show(self, entry: LogEntry) -> None:
        """Show the entry as the audit of the whole log judges it, so as to say whether it counts."""
        self._session.reload()
        for trial in filter(None, self._session.trials([e for e in self._entries() if e.key == entry.key])):
            lines = [
                "",
                *board_lines(trial),
                "",
                *filter(None, [inversions_line(trial)]),
                verdict_line(trial),
            ]
            say("\n".join(map(words, lines)))
            if trial.slip:
                say(Message("log-slip", "Slip: {slip}.", slip=trial.slip))
            elif trial.detail.own_working and trial.working:
                say(Message("log-no-slip", "Your own working agrees."))
            self._goals.question(trial)

    def _undo(self) -> None:
        live = {entry.key: entry for entry in self._entries() if not entry.set_aside}
        if keys := [entry.key for entry in self._mine if entry.key in live] or list(live):
            self._remove(live[keys[-1]])
        else:
            say(Message("log-nothing-to-undo", "There is nothing to undo."))

    def _remove(self, entry: LogEntry) -> None:
        self._log.remove(entry.key)
        say(
            Message(
                "log-removed",
                "Removed trial {n}: {board} (restore {n} brings it back)",
                n=entry.trial,
                board=entry.board,
            )
        )


def _text(trial: Trial) -> str:
    return as_written(trial.result, trial.detail.as_shown)


def _ask_claim() -> OwnWorking | None:
    say(Message("log-own-working", "Your own working (Enter skips one):"))
    number = Message("log-want-number", "Type a whole number.")
    claim = OwnWorking(
        ask_until(Message("log-ask-inversions", "Inversions"), whole_number, number),
        ask_until(Message("log-ask-blank-row", "Blank's row from the bottom"), whole_number, number),
        ask_until(
            Message("log-ask-verdict", "Solvable? y/n"), yes_or_no, Message("log-want-yes-no", "Type y or n.")
        ),
    )
    return claim if claim != OwnWorking() else None


def _saved(change: Callable[[], T]) -> T:
    """Retry a write until it succeeds: the person may only need to close Excel, or free some space."""
    while True:
        try:
            return change()
        except AuditError as error:
            unsaved = Message("log-unsaved", "Earlier entries are safe, but this one is not saved yet.")
            say(sentences(error.message, unsaved))
            if ask(Message("log-retry", "Press Enter to try again, or q to end")).lower() in QUIT:
                raise
