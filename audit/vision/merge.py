"""Combine what OCR read with what matching to a goal image found, under one numbering."""

from collections.abc import Sequence
from dataclasses import replace

from audit.readings.values import Doubt, ImageReading, renamed
from audit.vision.cells.grid import Grid
from audit.vision.checks.choice import firm_clash
from audit.vision.job import STANDING, ImageJob, board_in


def fill_in(goal: ImageJob, shots: Sequence[ImageJob], matches: Sequence[ImageReading | None]) -> None:
    """Fill OCR's gaps with matches. OCR read the goal, so its pieces carry their own numbers."""
    for job, match in zip(shots, matches, strict=True):
        if match and (board := board_in(match)):
            labels = [dict(enumerate(goal.seen.as_shown, 1)).get(tile, str(tile)) for tile in board.tiles]
            is_lifted = isinstance(job.seen.result, Doubt) and job.seen.result.reason.code not in STANDING
            if is_lifted and not firm_clash(Grid.from_quads(match.quads, board.size), labels, job.firm):
                job.seen, job.is_final = replace(match, as_shown=goal.seen.as_shown), True
        elif match and job.is_boardless:
            job.seen = replace(match, as_shown=goal.seen.as_shown)


def adopt(
    goal: ImageJob,
    of_goal: ImageReading | None,
    shots: Sequence[ImageJob],
    matches: Sequence[ImageReading | None],
) -> None:
    """Use the matches where OCR could not read the goal. Unless a shot shows numbers, pieces go in order."""
    by_ocr = [
        (job.seen, read, match)
        for job, match in zip(shots, matches, strict=True)
        if (read := board_in(job.seen))
    ]
    numberings = {
        frozenset(zip(pieces.tiles, read.tiles, strict=True)): seen.as_shown
        for seen, read, match in by_ocr
        if (pieces := board_in(match)) and pieces.size == read.size
    }
    # On a goal with labels, reading order may not be their order, and the two must never be mixed.
    has_labels = not goal.is_boardless
    if len(numberings) > 1 or (has_labels and (not board_in(of_goal) or (by_ocr and not numberings))):
        return
    for pairs, as_shown in numberings.items():
        of_goal, *matches = (
            m and replace(m, result=renamed(m.result, dict(pairs)), as_shown=as_shown, inferred_goal=None)
            for m in (of_goal, *matches)
        )
    goal.seen = of_goal or goal.seen
    for job, match in zip(shots, matches, strict=True):
        if match and not board_in(job.seen):
            job.seen = match
        job.is_final |= (has_labels and not numberings) or bool(match and match.quads and board_in(of_goal))
