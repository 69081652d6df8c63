"""A log being written, with the goals that it holds."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from audit.analysis.result import Audit, Trial
from audit.goals.choice import check_choice, choose
from audit.inputs.source import Sources, real_folder
from audit.inputs.sources import find_sources
from audit.messages import Message
from audit.pipeline import Request
from audit.pipeline.judge import Judge, as_written
from audit.puzzle.board import Board, Size
from audit.readings.claims import Authority, GoalClaim
from audit.report.one_board import verdict_line
from audit.store.folder import Store
from audit.store.log import LogEntry
from audit.typed import typed_goal_line


class LogSession:
    def __init__(self, path: Path, request: Request) -> None:
        self._store = Store(path.parent, chosen_log=path)
        self.log = self._store.log()
        self.log.create()
        self._store.migrate()
        self._began_empty = not self.log.entries()
        self.request = replace(request, goals=(), protocol=replace(request.protocol, goals=()))
        self.reload()
        self._adopt(request.read(Sources()).goals)

    def reload(self) -> Audit:
        """Audit the file as it now is, whoever else has written to it."""
        sources = find_sources([self.log.path])
        readings = self.request.read(sources)
        self._name = sources.found[0].name
        self.judge = Judge(readings, real_folder(self.log.path.parent), self._name, self.request)
        self.audit = self.request.judge(readings)
        return self.audit

    @property
    def sizes(self) -> list[Size]:
        """The shapes that a board is likely to have."""
        return [size for size in (self.request.size, *(goal.size for goal in self.judge.stated)) if size]

    def trials(self, entries: Sequence[LogEntry]) -> list[Trial | None]:
        """Each entry's trial in the latest audit. An entry that is set aside has none."""
        positions = {source: at for at, source in enumerate(self.audit.readings.sources)}
        found = (positions.get(f"{self._name}:{entry.line}") for entry in entries)
        return [None if at is None else self.audit.trial(at) for at in found]

    def read_goal(self, text: str) -> list[GoalClaim]:
        """The goals in a name, a board or a file."""
        stated = replace(self.request, goals=[text]).read(Sources()).goals
        check_choice(stated)
        return stated

    def set_goal(self, chosen: Sequence[GoalClaim], also: bool = False) -> None:
        if also:
            chosen = [*(claim for claim in self.judge.stated if not claim.implied), *chosen]
            check_choice(chosen)
        # An older log may have judged other files of its folder.
        is_early = self._began_empty and not any(entry.board for entry in self.log.entries())
        store = replace(self._store, before_trials=is_early)
        choose(store, chosen, self.audit.readings.sizes, given=False, replacing=not also)
        self.reload()

    def _adopt(self, chosen: Sequence[GoalClaim]) -> None:
        """Write the command's goals into the log, unless they are unsound or contradict one that it holds."""
        if chosen:
            check_choice(chosen, self.judge.stated)
            choose(self._store, chosen, (), given=False, replacing=False)
            self.reload()

    def take_lines(self, lines: Iterable[str]) -> Iterator[Message]:
        """Record one board a line, asking nothing, and tell each verdict. A typo is recorded as a misread."""
        for line in map(str.strip, lines):
            if goals := typed_goal_line(line, self.request.size):
                self._adopt([replace(goal, authority=Authority.FLAG) for goal in goals])
            elif line and not line.startswith(("# ", "//")):
                trial = self.judge.typed(line, confirmed=False)
                is_a_board = isinstance(trial.result, Board) or trial.result.best
                entry = self.log.add(as_written(trial.result, trial.detail.as_shown) if is_a_board else line)
                yield Message(
                    "log-piped-verdict",
                    "trial {number}: {verdict}",
                    number=entry.trial,
                    verdict=verdict_line(trial),
                )
