"""`report.html`: one file that needs no network and no script."""

import re
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import Any

import jinja2
from markupsafe import Markup

from audit import __version__
from audit.analysis.result import Audit, SizeResult
from audit.analysis.verdicts import Verdict
from audit.phrases import count, sentence
from audit.puzzle.goals import GOAL_NAMES
from audit.report.bug_report import bug_report
from audit.report.cards import Card, goal_card, set_aside_card, short, trial_card
from audit.report.generator_charts import generator_charts
from audit.report.story import goal_warnings, headline, next_steps, typed_once, what_it_proves
from audit.report.terminal import tally

# With thumbnails of 32 kB at most, these keep the largest report under 5 MB.
_MOST_CARDS = {Verdict.UNSOLVABLE: 24, Verdict.MALFORMED: 6, Verdict.MISREAD: 16, Verdict.UNREADABLE: 8}
_FIRST_FEW = 6  # cards, where there are too many to show them all
_MOST_ROWS, _FIRST_ROWS = 700, 100  # a release gate at two sizes is listed whole
_MOST_SIZES = 12
_NARROWEST_BAR = 1.5  # percent, so that one failure in a million still shows


@dataclass(frozen=True)
class Shown:
    """The first few of a kind."""

    items: Sequence[Any]
    total: int

    @property
    def more(self) -> int:
        return self.total - len(self.items)


@dataclass(frozen=True)
class Bar:
    label: str
    tally: str
    segments: Sequence[tuple[Verdict, float, float]]  # each with its start and width, in percent


@cache
def templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("audit.report"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters |= {"short": short, "sentence": sentence, "count": count, "commands": _commands}
    return environment


def _commands(text: str) -> Markup:
    """Text with its flags and `commands` set as code, so that they are copied unbroken."""
    parts = re.split(r"(`[^`]{1,40}`|--goal(?: [\dx]+=[\w-]+| (?:" + "|".join(GOAL_NAMES) + r"))?)", text)
    code = Markup('<code class="command">{}</code>')
    return Markup().join(
        code.format(part.strip("`")) if index % 2 else part for index, part in enumerate(parts)
    )


def report_html(audit: Audit) -> str:
    sizes = audit.sizes[:_MOST_SIZES]
    hidden_failures = [item for item in audit.set_aside if item.read_as_unsolvable]
    others = [item for item in audit.set_aside if not item.read_as_unsolvable]
    corrected = [at for at, detail in enumerate(audit.readings.details) if detail.read_by == "corrected"]
    with ThreadPoolExecutor() as pool:  # opening the screenshots is most of the work
        cards = {
            verdict: pool.map(
                trial_card,
                islice(audit.trials(verdict), most if audit.counts[verdict] <= most else _FIRST_FEW),
            )
            for verdict, most in _MOST_CARDS.items()
        }
        goals = pool.map(lambda goal: goal_card(*goal), islice(_goals(sizes), _MOST_SIZES))
        bug = bug_report(audit)
        return (
            templates()
            .get_template("report.html")
            .render(
                version=__version__,
                audit=audit,
                headline=headline(audit),
                steps=next_steps(audit),
                warnings=list(islice(goal_warnings(audit), 2 * _MOST_SIZES)),
                bars=[_bar(label, counts) for label, counts in _tallies(audit, sizes)],
                cards={
                    verdict.value: Shown(list(made), audit.counts[verdict]) for verdict, made in cards.items()
                },
                hidden_failures=_set_aside(hidden_failures),
                set_aside=_set_aside(others),
                bug=bug,
                assumed=any(result.counts[Verdict.UNSOLVABLE] and not result.goals.known for result in sizes),
                look_again=typed_once(audit),
                slips=_rows(audit, audit.slips),
                corrected=_rows(audit, corrected),
                goals=list(goals),
                sizes=Shown([_size_section(result) for result in sizes], len(audit.sizes)),
                trials=_rows(audit, range(len(audit))),
                notices=Shown(audit.notices[:_MOST_ROWS], len(audit.notices)),
            )
        )


def _goals(sizes: Sequence[SizeResult]) -> Iterator[tuple[Any, ...]]:
    for result in sizes:
        for goal in result.goals.boards:
            yield goal, result.goals.source, [place for board, place in result.goals.stated if board == goal]


def _set_aside(items: Sequence[Any]) -> Shown:
    cards: list[Card] = [set_aside_card(item) for item in items[:_FIRST_FEW]]
    cards += [Card(short(item.reading.source), [], []) for item in items[_FIRST_FEW:]]
    return Shown(cards, len(items))


def _rows(audit: Audit, positions: Iterable[int]) -> Shown:
    positions = positions if isinstance(positions, Sequence) else list(positions)
    shown = positions if len(positions) <= _MOST_ROWS else positions[:_FIRST_ROWS]
    return Shown([audit.trial(position) for position in shown], len(positions))


def _size_section(result: SizeResult) -> dict[str, Any]:
    study = result.generator
    return {
        "size": result.size,
        "proves": what_it_proves(result),
        "study": study,
        "charts": generator_charts(study) if study else [],
    }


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
