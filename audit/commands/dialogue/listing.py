"""A log's entries and progress, as the terminal shows them."""

from collections.abc import Iterator, Sequence

from audit.analysis.result import Audit, Trial
from audit.messages import Message, joined, sentences, short, words
from audit.messages.columns import padded, width
from audit.pipeline.judge import FAILING
from audit.store.log import LogEntry

_WIDEST_BOARD = 70  # characters: a 5x5 board fits


def progress_line(audit: Audit) -> Message:
    """`3x3: 10 of 10, 4x4: 7 of 10`, or the trials so far where none are demanded."""
    so_far = [f"{result.size}: {result.counted_trials:,}" for result in audit.sizes]
    line = joined(Message("list-comma", ", "), *([demand.message for demand in audit.demands] or so_far))
    if uncounted := len(audit) - sum(result.counted_trials for result in audit.sizes):
        line = Message(
            "log-not-counted",
            "{progress} ({n:,} not counted: solved, repeated or not sound)",
            progress=line,
            n=uncounted,
        )
    if audit.demands and all(demand.met for demand in audit.demands):
        return sentences(line, Message("log-enough", "That is all the trials needed; q ends."))
    return line


def entry_lines(entries: Sequence[LogEntry], trials: Sequence[Trial | None]) -> Iterator[str]:
    rows = [
        (
            entry.trial,
            short(entry.board.replace("\n", "/"), _WIDEST_BOARD),
            *map(words, _standing(entry, trial)),
        )
        for entry, trial in zip(entries, trials, strict=True)
    ]
    numbers, boards, verdicts, _ = (max(map(width, column)) for column in zip(*rows, strict=True))
    for number, board, verdict, remark in rows:
        cells = padded(number, numbers, right=True), padded(board, boards), padded(verdict, verdicts), remark
        yield "  ".join(["", *cells]).rstrip()


def _standing(entry: LogEntry, trial: Trial | None) -> tuple[Message | str, Message | str]:
    if trial is None:
        return Message("log-row-removed", "removed") if entry.set_aside else "", ""
    verdict = trial.verdict.message
    if trial.detail.confirmed:
        return verdict, Message("log-row-confirmed", "confirmed")
    if trial.verdict in FAILING:
        return verdict, Message("log-row-typed-once", "typed once")
    return verdict, "" if trial.counted else Message("log-row-not-counted", "not counted")
