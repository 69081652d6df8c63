"""A traced game, as text and as JSON."""

import json
from collections.abc import Iterator

from audit.analysis.trace import StepKind, Trace, TraceStep
from audit.messages import Message, Plural, joined, sentences, words
from audit.messages.columns import padded, width
from audit.puzzle.board import Board
from audit.puzzle.working import odd_or_even, working_of

_HEADINGS = (
    Message("trace-heading-source", "source"),
    Message("trace-heading-board", "board"),
    Message("trace-heading-inversions", "inversions"),
    Message("trace-heading-blank-row", "blank row"),
    Message("trace-heading-parity", "parity"),
    Message("trace-heading-step", "step"),
)
_KINDS = {
    StepKind.SAME: Message("trace-kind-same", "same"),
    StepKind.MOVE: Message("trace-kind-move", "move"),
    StepKind.RESTART: Message("trace-kind-restart", "restart"),
    StepKind.JUMP: Message("trace-kind-jump", "jump"),
    StepKind.PARITY_BREAK: Message("trace-kind-parity-break", "parity-break"),
    StepKind.MISREAD: Message("trace-kind-misread", "misread"),
}


def trace_json(trace: Trace) -> str:
    steps = [_fields(step) for step in trace.steps]
    whole = {
        "conclusion": trace.conclusion,
        "start": _fields(trace.start),
        "start_reaches_goal": trace.start_reaches_goal,
    }
    return json.dumps({**whole, "steps": steps})


def _fields(step: TraceStep) -> dict[str, object]:
    working = working_of(step.result) if isinstance(step.result, Board) else None
    return {
        "source": step.source,
        "kind": step.kind,
        "board": str(step.result),
        "inversions": working.inversions if working else None,
        "blank_row_from_bottom": working.blank_row if working else None,
        "reason": str(step.reason),
    }


def trace_text(trace: Trace) -> str:
    rows = [[words(cell) for cell in row] for row in (_HEADINGS, *map(_row, (trace.start, *trace.steps)))]
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    table = ["  ".join(map(padded, row, widths)).rstrip() for row in rows]
    conclusion = words(trace.conclusion.message).upper()
    return "\n".join([*table, "", f"{conclusion}: {words(sentences(*_findings(trace)))}"])


def _row(step: TraceStep) -> tuple[Message | str, ...]:
    source = step.source.replace("\n", "\\n")
    what = joined(": ", _KINDS[step.kind] if step.kind else None, step.reason)
    if not isinstance(step.result, Board):
        return source, str(step.result), "", "", "", what
    working = working_of(step.result)
    parity = joined(" ", working.total, odd_or_even(working.total))
    return source, str(step.result), str(working.inversions), str(working.blank_row), parity, what


def _findings(trace: Trace) -> Iterator[Message]:
    breaks = [step.source for step in trace.steps if step.kind is StepKind.PARITY_BREAK]
    misread = [step.source for step in (trace.start, *trace.steps) if not isinstance(step.result, Board)]
    if breaks:
        yield Message(
            "trace-breaks",
            "The parity breaks at {places}. If those boards are recorded rightly, "
            "what the game did just before is at fault, unless it dealt a new game.",
            places=breaks,
        )
    elif not misread:
        yield Plural(
            "trace-holds",
            "The parity holds through {n:,} step.",
            "The parity holds through {n:,} steps.",
            n=len(trace.steps),
        )
    if misread:
        yield Message("trace-misread", "No sound board was read from {places}.", places=misread)
    if trace.start_reaches_goal:
        yield Message("trace-start-reaches", "The first sound board reaches the goal.")
    elif trace.start_reaches_goal is not None:
        yield Message("trace-start-fails", "The first sound board cannot reach the goal.")
