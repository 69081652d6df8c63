"""`slide-audit run`: audit screenshots and typed boards, and write the reports."""

from __future__ import annotations

import argparse
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from audit.commands.console import note, say, showing_progress, warn
from audit.commands.options import add_audit_options, add_goal_on_load, add_out, request_from
from audit.messages import Message, words

if TYPE_CHECKING:
    from audit.pipeline import Request
    from audit.vision.reader import ImageReader

SUMMARY = Message("help-run", "Audit screenshots, recordings or typed start boards, and write the reports.")
EXAMPLE = """
slide-audit run data/shots data/typed-log.csv  # exits 1
slide-audit run data/typed-log.csv --goal standard --protocol twenty-trials --out reports/log  # exits 1
"""
_INPUTS = Message(
    "help-inputs", "an image, a recording, a typed file, a ZIP, a folder, or - for standard input"
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help=words(_INPUTS))
    add_audit_options(parser)
    add_goal_on_load(parser)
    add_out(parser)


def main(args: argparse.Namespace) -> int:
    return audit_and_report(args.inputs, request_from(args), args.out)


def audit_and_report(
    inputs: Sequence[str | Path], request: Request, out: Path | None, images: ImageReader | None = None
) -> int:
    """Audit, write the reports, print the summary, and give the exit code."""
    from audit.pipeline import UnreadGoal
    from audit.report.terminal import audit_summary
    from audit.report.write import write_reports

    with showing_progress() as progress:
        try:
            audit = request.audit(inputs, images, progress)
        except UnreadGoal as error:
            if not any(goal.detail.image or goal.detail.frame for goal in error.audit.unread_goals):
                raise
            out = out or _default_folder(Path(inputs[0]), error.audit.readings.files)
            write_reports(error.audit, out, progress)
            warn(
                Message(
                    "report-shows-goal",
                    "The report shows what was read of the goal: {path}",
                    path=out / "report.html",
                )
            )
            raise
        out = out or _default_folder(Path(inputs[0]), audit.readings.files)
        write_reports(audit, out, progress)
    for notice in audit.notices:
        note(notice)
    say(audit_summary(audit, out))
    return audit.conclusion.exit_code


def _default_folder(first: Path, inputs: Sequence[Path]) -> Path:
    name = "stdin" if str(first) == "-" else (first if first.name not in ("", "..") else first.resolve()).stem
    folder = Path("reports", re.sub(r"[^\w.-]+", "-", name).strip("-.")[:60] or "audit")
    # Auditing a report's own trials.csv again must not write over it.
    while any(path.resolve().parent == folder.resolve() for path in inputs):
        folder = folder.with_name(f"{folder.name}-again")
    return folder
