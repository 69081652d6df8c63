"""`summary.json`: the audit for programs to read."""

import json
from typing import Any

from audit.analysis.result import Audit
from audit.analysis.size_result import SizeResult
from audit.puzzle.goals import goal_name
from audit.report.story import headline

FORMAT_VERSION = 1


def summary_json(audit: Audit) -> str:
    summary = {
        "format_version": FORMAT_VERSION,
        "conclusion": audit.conclusion,
        "message": headline(audit),
        "counts": audit.counts,
        "protocol": audit.protocol.name or None,
        "demands": [
            {"of": str(demand.label), "have": demand.have, "need": demand.need} for demand in audit.demands
        ],
        "sizes": [_size(result) for result in audit.sizes],
        "slips": len(audit.slips),
        "set_aside": [
            {"source": item.reading.source, "read_as_unsolvable": item.read_as_unsolvable}
            for item in audit.set_aside
        ],
        "notices": [str(notice) for notice in audit.notices],
    }
    return json.dumps(summary, indent=2, ensure_ascii=False) + "\n"


def _size(result: SizeResult) -> dict[str, Any]:
    study = result.generator
    return {
        "rows": result.size.rows,
        "cols": result.size.cols,
        "counts": result.counts,
        "goals": [str(goal) for goal in result.goals.boards],
        "goal_names": [goal_name(goal) for goal in result.goals.boards],
        "goal_source": result.goals.source,
        "goal_confirmed": result.goal_confirmed,
        "suggested_goals": result.suggestions.other_goals if result.all_fail else [],
        "counted_trials": result.counted_trials,
        "unsolvable_rate": result.unsolvable_rate,
        "unsolvable_rate_upper_95": _three_figures(result.upper_bound),
        "worst_case_upper_95": _three_figures(result.worst_case_bound),
        "generator": {
            "fairness": study.fairness if study else "too-few",
            "summary": str(study.summary) if study else "No board of this size was read soundly.",
            "findings": [
                {name: str(getattr(finding, name) or "") for name in ("id", "message", "evidence", "fix")}
                for finding in result.findings
            ],
        },
    }


def _three_figures(share: float | None) -> float | None:
    if share is None:
        return None
    rounded = float(f"{share:.3g}")
    return share if rounded == 1 else rounded
