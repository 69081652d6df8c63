"""The short summary that ends a run."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from audit.analysis.result import Audit
from audit.analysis.verdicts import Verdict
from audit.messages import Message, joined, short, words
from audit.report.certainty import not_counted, still_open
from audit.report.steps import next_steps
from audit.report.story import goal_line, goal_warnings, headline
from audit.report.vocabulary import in_a_row, part_name, tally

_MOST_LISTED = 5  # trials of each kind
_MOST_SIZES = 12
_LONGEST_LINE = 600
_INDENT = " " * 5

Line = Message | str


def audit_summary(audit: Audit, folder: Path) -> str:
    where = Message(
        "report-is-at", "Report: {path} (with trials.csv and summary.json)", path=folder / "report.html"
    )
    blocks: list[list[Line]] = [
        [] if audit.has_another_rule else list(_trials(audit)),
        list(_parts(audit)),
        [*_sizes(audit), *islice(goal_warnings(audit), 2 * _MOST_SIZES)],
        [seen.message for seen in audit.readings.observations[:_MOST_SIZES] if not audit.has_another_rule],
        list(_conclusion(audit)),
        [where],
    ]
    return "\n\n".join("\n".join(map(_one_line, block)) for block in blocks if block)


def _one_line(line: Line) -> str:
    """Keep a text on one line, so that a file's name cannot pass for a line of ours."""
    return short(words(line).replace("\n", "\\n"), _LONGEST_LINE)


def _conclusion(audit: Audit) -> Iterator[Line]:
    yield joined(": ", words(audit.conclusion.message).upper(), headline(audit))
    yield from (f"! {words(change.message)}" for change in audit.changes[:_MOST_SIZES])
    for step in next_steps(audit):
        yield f"- {words(step.message)}"
        if command := step.command:
            yield f"    {command}"
        elif step.in_words:
            yield f"    {words(step.in_words)}"


def _trials(audit: Audit) -> Iterator[Line]:
    for verdict in (Verdict.UNSOLVABLE, Verdict.MALFORMED, Verdict.MISREAD, Verdict.UNREADABLE):
        if verdict is Verdict.UNSOLVABLE and all(result.judged.guessed.all() for result in audit.sizes):
            continue  # which of them fail is not known
        for trial in islice(audit.trials(verdict), _MOST_LISTED):
            what = trial.result if verdict is Verdict.UNSOLVABLE else trial.reason
            yield joined(": ", trial.source, verdict.message, what)
        if (more := audit.counts[verdict] - _MOST_LISTED) > 0:
            yield Message(
                "and-more-trials", "... and {more:,} more {verdict}", more=more, verdict=verdict.message
            )
    for position, slip in islice(audit.slips.items(), _MOST_LISTED):
        yield Message(
            "slip-line",
            "{source}: slip in the working: {slip}",
            source=audit.readings.sources[position],
            slip=slip,
        )
    for item in audit.set_aside[:_MOST_SIZES]:
        yield Message("set-aside-line", "{source}: set aside", source=item.reading.source)


def _parts(audit: Audit) -> Iterator[Line]:
    for part in audit.parts[:_MOST_SIZES] if len(audit.parts) > 1 else ():
        yield joined(": ", part_name(part), tally(part.counts))
    if (more := len(audit.parts) - _MOST_SIZES) > 0:
        yield Message("and-more-inputs", "... and {more:,} more in summary.json", more=more)


def _sizes(audit: Audit) -> Iterator[Line]:
    for result in audit.sizes[:_MOST_SIZES]:
        goals = [goal_line(goals) for goals, _ in result.goal_sets[:_MOST_LISTED]]
        yield Message(
            "size-line",
            "{size}: {tally}; goal: {goals}",
            size=result.size,
            tally=tally(result.counts),
            goals=in_a_row(goals),
        )
        clean = result.upper_bound is not None and not result.counts[Verdict.UNSOLVABLE]
        notes = [still_open(result) if clean else None, not_counted(result)]
        notes += [finding.message for finding in result.findings]
        yield from (_INDENT + words(note) for note in notes if note)
    if audit.demands:
        yield Message(
            "demands-line",
            "Trials demanded: {demands}",
            demands=in_a_row(demand.message for demand in audit.demands),
        )
