"""A traced game, as text and as JSON."""

import json
from collections.abc import Iterator

from audit.analysis.trace import Kind, Step, Trace
from audit.phrases import count, listed
from audit.puzzle.board import Board
from audit.puzzle.working import odd_or_even, working_of


def trace_json(trace: Trace) -> str:
    steps = [_fields(step) for step in trace.steps]
    whole = {
        "conclusion": trace.conclusion,
        "start": _fields(trace.start),
        "start_reaches_goal": trace.start_reaches_goal,
    }
    return json.dumps({**whole, "steps": steps})


def _fields(step: Step) -> dict[str, object]:
    working = working_of(step.result) if isinstance(step.result, Board) else None
    return {
        "source": step.source,
        "kind": step.kind,
        "board": str(step.result),
        "inversions": working.inversions if working else None,
        "blank_row_from_bottom": working.blank_row if working else None,
        "reason": step.reason,
    }


def trace_text(trace: Trace) -> str:
    rows = [("source", "board", "inversions", "blank row", "parity", "step")]
    rows += [_row(step) for step in (trace.start, *trace.steps)]
    widths = [max(len(row[column]) for row in rows) for column in range(len(rows[0]))]
    table = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    return "\n".join([*table, "", f"{trace.conclusion.upper()}: {' '.join(_findings(trace))}"])


def _row(step: Step) -> tuple[str, str, str, str, str, str]:
    source = step.source.replace("\n", "\\n")
    what = f"{step.kind}: {step.reason}" if step.kind else step.reason
    if not isinstance(step.result, Board):
        return source, str(step.result), "", "", "", what
    working = working_of(step.result)
    parity = f"{working.total} {odd_or_even(working.total)}"
    return source, str(step.result), str(working.inversions), str(working.blank_row), parity, what


def _findings(trace: Trace) -> Iterator[str]:
    breaks = [step.source for step in trace.steps if step.kind is Kind.PARITY_BREAK]
    misread = [step.source for step in (trace.start, *trace.steps) if not isinstance(step.result, Board)]
    if breaks:
        yield (
            f"The parity breaks at {listed(breaks)}. If those boards are recorded rightly, "
            "what the game did just before is at fault."
        )
    elif not misread:
        yield f"The parity holds through {count(len(trace.steps), 'step')}."
    if misread:
        yield f"No sound board was read from {listed(misread)}."
    if trace.start_reaches_goal is not None:
        yield f"The first sound board {'reaches' if trace.start_reaches_goal else 'cannot reach'} the goal."
