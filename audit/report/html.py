"""`report.html`: one file that needs no network and no script."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import Any

from audit import __version__
from audit.analysis.result import Audit
from audit.analysis.size_result import SizeResult
from audit.analysis.verdicts import Verdict
from audit.phrases import short
from audit.report.bug_report import bug_report
from audit.report.cards import Card, goal_card, set_aside_card, trial_card
from audit.report.generator_charts import generator_charts
from audit.report.story import goal_warnings, headline, next_steps, typed_once, what_it_proves
from audit.report.templating import Shown, templates
from audit.report.verdict_chart import verdict_bars

# With thumbnails of 32 kB at most, these keep the largest report under 5 MB.
_MOST_CARDS = {Verdict.UNSOLVABLE: 24, Verdict.MALFORMED: 6, Verdict.MISREAD: 16, Verdict.UNREADABLE: 8}
_FIRST_FEW = 6  # cards, where there are too many to show them all
_MOST_ROWS, _FIRST_ROWS = 700, 100  # a release gate at two sizes is listed whole
_MOST_SIZES = 12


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
        template = templates().get_template("report.html")
        return template.render(
            version=__version__,
            audit=audit,
            headline=headline(audit),
            steps=next_steps(audit),
            warnings=list(islice(goal_warnings(audit), 2 * _MOST_SIZES)),
            bars=verdict_bars(audit, sizes),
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


def _goals(sizes: Sequence[SizeResult]) -> Iterator[tuple[Any, ...]]:
    for result in sizes:
        for goals, _ in result.goal_sets:
            for goal in goals.boards:
                yield goal, goals.source, [place for board, place in goals.stated if board == goal]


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
