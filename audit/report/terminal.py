"""The short summary that ends a run."""

from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path

from audit.analysis.result import Audit
from audit.analysis.verdicts import Verdict
from audit.phrases import count, percent, short
from audit.report.story import goal_line, goal_warnings, headline, next_steps

_MOST_LISTED = 5  # trials of each kind
_MOST_SIZES = 12


def audit_summary(audit: Audit, folder: Path) -> str:
    blocks = [
        list(_trials(audit)),
        [*_sizes(audit), *goal_warnings(audit)],
        [f"{audit.conclusion.upper()}: {headline(audit)}", *(f"- {step}" for step in next_steps(audit))],
        [f"Report: {folder / 'report.html'} (with trials.csv and summary.json)"],
    ]
    return "\n\n".join("\n".join(map(_one_line, block)) for block in blocks if block)


def tally(counts: Mapping[Verdict, int]) -> str:
    return ", ".join(f"{number:,} {verdict}" for verdict, number in counts.items() if number)


def progress_line(audit: Audit) -> str:
    """`3x3: 10 of 10, 4x4: 7 of 10`, or the trials so far where none are demanded."""
    so_far = [f"{result.size}: {result.counted_trials:,}" for result in audit.sizes]
    line = ", ".join(map(str, audit.demands or so_far))
    if uncounted := len(audit) - sum(result.counted_trials for result in audit.sizes):
        line += f" ({uncounted:,} not counted: solved, repeated or not sound)"
    return line + ". That is all the trials needed; q ends." * (
        bool(audit.demands) and all(d.met for d in audit.demands)
    )


def _one_line(text: str) -> str:
    return short(text.replace("\n", "\\n"))  # a file's name must not pass for a line of ours


def _trials(audit: Audit) -> Iterator[str]:
    for verdict in (Verdict.UNSOLVABLE, Verdict.MALFORMED, Verdict.MISREAD, Verdict.UNREADABLE):
        for trial in islice(audit.trials(verdict), _MOST_LISTED):
            yield (
                f"{trial.source}: {verdict}: "
                f"{trial.result if verdict is Verdict.UNSOLVABLE else trial.reason}"
            )
        if audit.counts[verdict] > _MOST_LISTED:
            yield f"... and {audit.counts[verdict] - _MOST_LISTED:,} more {verdict}"
    for position, slip in islice(audit.slips.items(), _MOST_LISTED):
        yield f"{audit.readings.sources[position]}: slip in the working: {slip}"
    for item in audit.set_aside:
        yield f"{item.reading.source}: set aside{', though it read as unsolvable' * item.read_as_unsolvable}"


def _sizes(audit: Audit) -> Iterator[str]:
    for result in audit.sizes[:_MOST_SIZES]:
        yield f"{result.size}: {tally(result.counts)}; goal: {goal_line(result.goals)}"
        if result.upper_bound is not None and not result.counts[Verdict.UNSOLVABLE]:
            trials = count(result.counted_trials, "counted trial")
            yield (
                f"     after {trials}, up to {percent(result.upper_bound)} of deals could still be unsolvable"
            )
        yield from (f"     {finding.message}" for finding in result.findings)
    if len(audit.parts) > 1:
        yield from (f"{part.name or 'others'}: {tally(part.counts)}" for part in audit.parts[:_MOST_SIZES])
    if audit.demands:
        yield f"Trials demanded: {', '.join(map(str, audit.demands))}"
