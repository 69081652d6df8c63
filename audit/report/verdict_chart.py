"""The charts of verdicts, by size and by input."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from audit.analysis.parts import InputTally
from audit.analysis.result import Audit
from audit.analysis.size_result import SizeResult
from audit.analysis.verdicts import Verdict
from audit.messages import Message
from audit.report.vocabulary import part_name, tally

_NARROWEST_BAR = 1.5  # percent, so that one failure in a million still shows


@dataclass(frozen=True)
class Bar:
    label: Message | str
    tally: Message
    segments: Sequence[tuple[Verdict, float, float]]  # each with its start and width, in percent


def size_bars(audit: Audit, sizes: Sequence[SizeResult]) -> list[Bar]:
    bars = [_bar(str(result.size), result.counts) for result in sizes]
    rest = {
        verdict: number - sum(result.counts[verdict] for result in sizes)
        for verdict, number in audit.counts.items()
    }
    if any(rest.values()):
        all_sizes = len(sizes) == len(audit.sizes)
        bars.append(
            _bar(
                Message("bar-no-size", "Size unknown") if all_sizes else Message("bar-others", "Others"), rest
            )
        )
    return bars


def part_bars(parts: Sequence[InputTally]) -> list[Bar]:
    return [_bar(part_name(part), part.counts) for part in parts]


def _bar(label: Message | str, counts: Mapping[Verdict, int]) -> Bar:
    total = sum(counts.values())
    widths = {
        verdict: max(100 * number / total, _NARROWEST_BAR) for verdict, number in counts.items() if number
    }
    scale, start, segments = 100 / sum(widths.values()), 0.0, []
    for verdict, width in widths.items():
        segments.append((verdict, round(start, 2), round(width * scale, 2)))
        start += width * scale
    return Bar(label, tally(counts), segments)
