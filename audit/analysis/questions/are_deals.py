"""`are-deals`: within one file, every failure has a label that the sound boards do not have."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from audit.analysis import chance
from audit.analysis.questions.evidence import Evidence, answer
from audit.analysis.questions.question import Question
from audit.messages import Message, listed, quoted
from audit.puzzle.arrays import Counts, groups, numbered_kinds
from audit.readings.values import Guess

_FEWEST_SOUND = 2  # boards under one label; a single one passes as often as not
_IMPLAUSIBLE = 1e-6  # so few failures under a label are a rare fault, since half of all look-alikes fail


def ask(evidence: Evidence) -> Iterator[Question]:
    readings, fails = evidence.readings, evidence.fails & evidence.weighed
    if not fails.any():
        return
    label_of, labels = readings.by_label()
    if len(labels) < 2:
        return
    is_guessed = evidence.resting_on(Guess.DEAL)
    span_of = readings.span_of(readings.order)
    # A watched window saves one image for each board, so a folder's images count as one file.
    is_one_board = np.bincount(span_of, minlength=len(readings.spans)) == 1
    file_of, _ = numbered_kinds(
        [span.folder if span.is_image and is_one_board[at] else at for at, span in enumerate(readings.spans)]
    )
    files = file_of[span_of] * (evidence.parts.max() + 1) + evidence.parts
    positions = np.flatnonzero(np.isin(files, files[fails]) & evidence.weighed & (evidence.passes | fails))

    doubted: defaultdict[tuple[tuple[str, ...], tuple[str, ...]], list[Counts]] = defaultdict(list)
    for _, members in groups(files[positions]):
        own = positions[members]
        used, kinds = np.unique(label_of[own], return_inverse=True)
        boards, failures = np.bincount(kinds), np.bincount(kinds[fails[own]], minlength=len(used))
        if is_guessed[own[fails[own]]].all() and _labels_explain(boards, failures):
            suspects, sound = (
                tuple(labels[at] for at in used[chosen].tolist()) for chosen in (failures > 0, failures == 0)
            )
            doubted[suspects, sound].append(own[failures[kinds] > 0])

    for (suspects, sound), of_files in doubted.items():
        yield _question(evidence, suspects, sound, np.concatenate(of_files))


def _labels_explain(boards: Counts, failures: Counts) -> bool:
    """Whether the labels separate passes from failures, which they would not do among real deals."""
    if not (boards[failures == 0] >= _FEWEST_SOUND).any():
        return False
    # Against a coin for each board: a label passes whole or fails whole, 1 time in 4 each, or else is a coin.
    is_pure = (failures == 0) | (failures == boards)
    log_odds = np.where(is_pure, np.logaddexp2(boards - 2, -1), -1).sum()
    failing = zip(failures[failures > 0].tolist(), boards[failures > 0].tolist(), strict=True)
    return log_odds > -1 and all(chance.binomial_at_most(*pair, 0.5) > _IMPLAUSIBLE for pair in failing)


def _question(
    evidence: Evidence, suspects: tuple[str, ...], sound: tuple[str, ...], covers: Counts
) -> Question:
    files = evidence.files_of(covers)
    where = files, evidence.has_other_files(files)
    answers = [
        answer(Message("answer-are-deals", "Yes, the game dealt them too"), "count", suspects, *where),
        answer(Message("answer-no-deals", "No, leave them out"), "ignore", suspects, *where),
    ]
    # Under an assumed goal, the deals may be the ones that fail.
    if any((np.isin(judged.positions, covers) & ~judged.known).any() for judged in evidence.sizes):
        answers.append(
            answer(Message("answer-only-deals", "Yes, and the others are no deals"), "ignore", sound, *where)
        )
    text = Message(
        "question-are-deals",
        "Did the game deal the boards labelled {suspects}? "
        "Only those fail: the boards labelled {sound} all pass.",
        suspects=listed((quoted(label, 60) for label in suspects), "or", most=3),
        sound=listed((quoted(label, 60) for label in sound), "or", most=3),
    )
    return Question("are-deals", text, evidence.failing_sources(covers), tuple(answers), covers)
