"""Where a person can settle a reading by eye: the folder to open on the page, or the file to correct."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from audit.analysis.result import VERDICTS, Audit
from audit.analysis.verdicts import Verdict
from audit.inputs.source import real_folder
from audit.messages import Message, sentences
from audit.puzzle.arrays import Counts
from audit.readings.claims import GoalClaim
from audit.readings.collection import Span
from audit.report.step import NextStep, without_options

_MOST_FOLDERS = 3
_NEW_FOLDER = "slide-audit-review"
_IN_ITS_FILE = Message("settle-typed", "Correct or remove a typed line in its file.")
_BY_EYE = {
    Verdict.MISREAD: Message(
        "settle-misread",
        "Correct a screenshot on the page of `slide-audit serve`, or edit its board in trials.csv, leaving "
        "no question mark, and audit that file.",
    ),
    Verdict.UNREADABLE: Message(
        "settle-unreadable",
        "On the page of `slide-audit serve`, you can mark a board's corners in an image, type it in, or set "
        "the file aside.",
    ),
}


def how_to_settle(audit: Audit, verdict: Verdict) -> Message:
    """The advice that suits the kinds of input among the trials with this verdict."""
    seen = len(seen_positions(audit, verdict))
    return sentences(
        _IN_ITS_FILE if seen < audit.counts[verdict] else None, _BY_EYE[verdict] if seen else None
    )


def seen_positions(audit: Audit, *verdicts: Verdict) -> Counts:
    """The trials with these verdicts that come from an image or a recording."""
    readings = audit.readings
    positions = np.flatnonzero(np.isin(audit.verdicts, [VERDICTS.index(verdict) for verdict in verdicts]))
    is_image = np.array([span.is_image for span in readings.spans])
    return np.asarray(positions[is_image[readings.span_of(readings.order[positions])]])


def on_the_page(audit: Audit, message: Message, positions: Sequence[int] | Counts) -> Iterator[NextStep]:
    """The steps that open these trials on the local page."""
    readings = audit.readings
    spans = np.unique(readings.span_of(readings.order[np.asarray(positions, dtype=np.int64)]))
    return _steps(audit, message, [readings.spans[span] for span in spans.tolist()])


def goal_on_the_page(audit: Audit, message: Message, goal: GoalClaim) -> Iterator[NextStep]:
    """The step that opens a goal on the page. There is none for a flag's goal, which the page can't fix."""
    if goal.scope:
        yield from _steps(audit, message, [Span(name=str(goal.source), folder=goal.scope.folder)])


def _steps(audit: Audit, message: Message, files: Iterable[Span]) -> Iterator[NextStep]:
    by_folder: dict[Path | None, list[str]] = {}
    for file in files:
        by_folder.setdefault(_folder_to_serve(audit, file), []).append(file.name)
    if not by_folder:
        yield NextStep(message)
    for number, (folder, names) in enumerate(list(by_folder.items())[:_MOST_FOLDERS]):
        lead = Message("step-likewise", "Do the same for {names}.", names=names) if number else message
        if folder is None:
            # The page audits all of a folder, and the one that holds these files holds other things too.
            named = [path.name for path in map(Path, audit.readings.invocation.inputs) if path.is_file()]
            drop = Message(
                "step-drop", "Open the page on a new folder, and drop {names} on it.", names=named or names
            )
            yield NextStep(sentences(None if number else message, drop), _serve(audit, None))
        else:
            instead = Message(
                "step-serve", "Run `slide-audit serve` on the folder {name}.", name=real_folder(folder).name
            )
            yield NextStep(lead, _serve(audit, folder), instead=instead)


def _folder_to_serve(audit: Audit, file: Span) -> Path | None:
    """The input that holds a file, if there is such a folder."""
    folders = audit.readings.invocation.folders
    return next(
        (each for each in folders if file.folder and file.folder.is_relative_to(real_folder(each))), None
    )


def _serve(audit: Audit, folder: Path | None) -> tuple[str, ...]:
    """The `serve` command. A flag for one file is left out unless the page knows the file by that name."""
    absent = {
        name
        for span in audit.readings.spans
        if not (folder and span.name.startswith(f"{real_folder(folder).name}/"))
        for name in (span.name, span.folder_name)
        if name
    }
    flags = without_options(
        audit.readings.invocation.flags, lambda _, value: value.rpartition("=")[0] in absent
    )
    return "serve", folder.as_posix() if folder else _NEW_FOLDER, *flags
