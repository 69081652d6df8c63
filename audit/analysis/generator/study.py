"""Run every check on one size's boards, and say whether the generator is fair."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from audit.analysis.generator.case import FEWEST_DEALS, Case
from audit.analysis.generator.checks import CHECKS
from audit.analysis.generator.deals import Deals
from audit.analysis.generator.distance import DistanceBars, distance_bars
from audit.analysis.generator.failure_patterns import FailureGrid, failure_grid
from audit.analysis.generator.finding import Finding, FindingKind
from audit.analysis.generator.tiles import HeatMap, heat_map
from audit.analysis.sample import Sample
from audit.messages import Message, sentences
from audit.puzzle.arrays import Boards, Mask
from audit.puzzle.board import Board

Fairness = Literal["biased", "fair", "too-few"]

_FEWEST_DRAWN = 30  # deals, before bars of distance have a shape
_COMPARATOR_SHOWS, _NAIVE_SWAP_SHOWS = 300, 1_000  # deals, as the fairness benchmark measures on 4x4


@dataclass(frozen=True, slots=True)
class GeneratorStudy:
    fairness: Fairness
    summary: Message
    findings: tuple[Finding, ...]
    # What the charts show. Each is None where there are too few deals for it to mean anything.
    distance_bars: DistanceBars | None = None
    heat_map: HeatMap | None = None
    failure_grid: FailureGrid | None = None


def study_generator(
    boards: Boards, goals: Sequence[Board], solvable: Mask, sample: Sample, goal_known: bool
) -> GeneratorStudy:
    """Study the reliably read boards of one size, in input order."""
    case = Case(boards, goals, solvable, sample, goal_known)
    if len(boards) < FEWEST_DEALS and not sample.no_deal_seen:
        return GeneratorStudy("too-few", _too_few(case.counted), ())
    findings = _unexplained([finding for check in CHECKS if (finding := check(case))])
    fairness, summary = _fairness(case, findings)
    if fairness == "too-few" or not (measured := case.measured):
        return GeneratorStudy(fairness, summary, findings)
    drawn = len(measured.deals) >= _FEWEST_DRAWN or measured.distances.too_near
    follows_blank = any(finding.id == "failure-follows-blank" for finding in findings)
    return GeneratorStudy(
        fairness,
        summary,
        findings,
        distance_bars(measured.completed, measured.distances) if drawn else None,
        None if measured.table is None else heat_map(measured.completed, measured.table),
        failure_grid(case.counted, case.failed, follows_blank),
    )


def _unexplained(findings: Sequence[Finding]) -> tuple[Finding, ...]:
    explained = {name for finding in findings for name in finding.explains}
    # A finding that is itself left out hides no other.
    hidden = {name for finding in findings if finding.id not in explained for name in finding.explains}
    return tuple(finding for finding in findings if finding.id not in hidden)


def _fairness(case: Case, findings: Sequence[Finding]) -> tuple[Fairness, Message]:
    if case.sample.no_deal_seen:
        return "too-few", Message("fairness-no-deal", "No deal was seen, so fairness cannot be judged.")
    if any(finding.kind is FindingKind.BIAS for finding in findings):
        return "biased", Message(
            "fairness-biased", "These deals show a bias: they are not fair, independent draws."
        )
    if len(case.shuffled) < FEWEST_DEALS:
        return "too-few", _too_few(case.shuffled)
    failures = None
    if case.failed.any():
        failures = Message(
            "fairness-not-solvability",
            "Solvability is another matter: {failed:,} of {deals} cannot be solved.",
            failed=int(case.failed.sum()),
            deals=case.counted.in_words,
        )
    no_bias = Message("fairness-fair", "No bias found in {deals}.", deals=case.shuffled.in_words)
    return "fair", sentences(no_bias, _could_be_missed(len(case.shuffled)), failures)


def _too_few(deals: Deals) -> Message:
    return Message(
        "fairness-too-few",
        "Too few deals to judge fairness: {deals}, and it takes {needed}.",
        deals=deals.in_words,
        needed=FEWEST_DEALS,
    )


def _could_be_missed(deals: int) -> Message:
    if deals < _COMPARATOR_SHOWS:
        return Message(
            "fairness-misses-much",
            "That shows little: so few could miss a fairly long walk, a random comparator or a naive swap.",
        )
    if deals < _NAIVE_SWAP_SHOWS:
        return Message("fairness-misses-slight", "So few could miss a slight bias, such as a naive swap's.")
    return Message(
        "fairness-misses-little",
        "A very slight bias, or one that no test here looks for, could still be missed.",
    )
