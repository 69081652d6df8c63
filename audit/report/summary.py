"""`summary.json`: the audit for programs to read, in English whatever the user's language."""

import json
from typing import Any

from audit.analysis.result import Audit
from audit.analysis.size_result import SizeResult
from audit.goals.winning import Goals, GoalSource
from audit.puzzle.goals import goal_name
from audit.report.causes import generator_summary
from audit.report.story import headline

FORMAT_VERSION = 1
_MOST_GOAL_SETS = 100  # of one size; trials.csv has every trial's


def summary_json(audit: Audit) -> str:
    summary = {
        "format_version": FORMAT_VERSION,
        "conclusion": audit.conclusion,
        "message": headline(audit),
        "questions": questions_of(audit),
        "counts": audit.counts,
        "protocol": audit.protocol.name or None,
        "demands": [
            {"of": demand.label, "have": demand.have, "need": demand.need} for demand in audit.demands
        ],
        "sizes": [_size(result) for result in audit.sizes],
        "inputs": [{"name": part.name, "counts": part.counts} for part in audit.parts],
        "slips": len(audit.slips),
        "set_aside": [
            {"source": item.reading.source, "read_as_unsolvable": item.read_as_unsolvable}
            for item in audit.set_aside
        ],
        "changes": [change.message for change in audit.changes],
        "observations": [
            {"kind": seen.kind, "message": seen.message} for seen in audit.readings.observations
        ],
        "notices": audit.notices,
    }
    return json.dumps(summary, indent=2, ensure_ascii=False, default=str) + "\n"


def questions_of(audit: Audit) -> list[dict[str, Any]]:
    return [
        {
            "id": each.id,
            "message": str(each.message),
            "answers": [[*answer.arguments] for answer in each.answers],
        }
        for each in audit.questions
    ]


def _size(result: SizeResult) -> dict[str, Any]:
    sets = result.goal_sets[:_MOST_GOAL_SETS]
    boards = list(dict.fromkeys(board for goals, _ in sets for board in goals.boards))
    study = result.generator
    return {
        "rows": result.size.rows,
        "cols": result.size.cols,
        "counts": result.counts,
        "goals": [str(board) for board in boards],
        "goal_names": [goal_name(board) for board in boards],
        "goal_source": max((goals.source for goals, _ in result.goal_sets), key=list(GoalSource).index),
        "goal_confirmed": result.goal_confirmed,
        "goal_sets": [_goal_set(goals, judged) for goals, judged in sets],
        "suggested_goals": result.suggestions.other_goals
        if result.all_fail or result.goals_that_all_fail
        else [],
        "counted_trials": result.counted_trials,
        "unsolvable_rate": result.unsolvable_rate,
        "unsolvable_rate_upper_95": _three_figures(result.upper_bound),
        "worst_case_upper_95": _three_figures(result.worst_case_bound),
        "generator": {
            "fairness": study.fairness if study else "too-few",
            "summary": generator_summary(result),
            "findings": [
                {"id": found.id, "message": found.message, "evidence": found.evidence, "fix": found.fix}
                for found in result.findings
            ],
        },
    }


def _goal_set(goals: Goals, judged: int) -> dict[str, Any]:
    return {
        "goals": [str(board) for board in goals.boards],
        "goal_source": goals.source,
        "stated_in": list(dict.fromkeys(place.source for _, place in goals.stated)),
        "judged": judged,
    }


def _three_figures(share: float | None) -> float | None:
    if share is None:
        return None
    rounded = float(f"{share:.3g}")
    return share if rounded == 1 else rounded
