"""The chart of verdicts by size."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from audit.analysis.result import Audit
from audit.analysis.size_result import SizeResult
from audit.analysis.verdicts import Verdict
from audit.report.terminal import tally

_NARROWEST_BAR = 1.5  # percent, so that one failure in a million still shows


@dataclass(frozen=True)
class Bar:
    label: str
    tally: str
    segments: Sequence[tuple[Verdict, float, float]]  # each with its start and width, in percent


def verdict_bars(audit: Audit, sizes: Sequence[SizeResult]) -> list[Bar]:
    return [_bar(label, counts) for label, counts in _tallies(audit, sizes)]


def _tallies(audit: Audit, sizes: Sequence[SizeResult]) -> Iterator[tuple[str, dict[Verdict, int]]]:
    yield from ((str(result.size), dict(result.counts)) for result in sizes)
    rest = {
        verdict: number - sum(result.counts[verdict] for result in sizes)
        for verdict, number in audit.counts.items()
    }
    if any(rest.values()):
        yield "Size unknown" if len(sizes) == len(audit.sizes) else "Others", rest


def _bar(label: str, counts: dict[Verdict, int]) -> Bar:
    total = sum(counts.values())
    widths = {
        verdict: max(100 * number / total, _NARROWEST_BAR) for verdict, number in counts.items() if number
    }
    scale, start, segments = 100 / sum(widths.values()), 0.0, []
    for verdict, width in widths.items():
        segments.append((verdict, round(start, 2), round(width * scale, 2)))
        start += width * scale
    return Bar(label, tally(counts), segments)
