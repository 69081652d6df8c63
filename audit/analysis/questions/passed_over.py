"""`passed-over`: no trial fails, but a board that a reader skipped as not being a deal would."""

from collections.abc import Iterator

from audit.analysis.left_out import by_label, sources_of
from audit.analysis.questions.evidence import Evidence, answer
from audit.analysis.questions.question import Question
from audit.messages import Message, Plural, quoted


def ask(evidence: Evidence) -> Iterator[Question]:
    if evidence.fails.any():
        return
    rows = evidence.readings.left_out
    failing = evidence.left_out_fails & rows.where(lambda detail: not detail.set_aside)
    for group in by_label(evidence.readings, rows, failing):
        text = Plural(
            "question-passed-over",
            "Did the game deal the board labelled {label}? It was not counted, and it cannot be solved.",
            "Did the game deal the boards labelled {label}? "
            "They were not counted, and {n:,} of them cannot be solved.",
            n=len(group.positions),
            label=quoted(group.label, 60),
        )
        which = [group.label], [group.file], evidence.has_other_files([group.file])
        answers = (
            answer(Message("answer-count", "Yes, count such boards"), "count", *which),
            answer(Message("answer-no-deals", "No, leave them out"), "ignore", *which),
        )
        yield Question(
            "passed-over", text, sources_of(rows, group.positions), answers, left_out=group.positions.tolist()
        )
