"""Write an audit's reports, whole or not at all, and never over anything but an earlier report."""

import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from contextvars import copy_context
from pathlib import Path

from audit.analysis.result import Audit
from audit.inputs.context import Progress
from audit.messages import AuditError, Message
from audit.report.html import report_html
from audit.report.summary import summary_json
from audit.report.table import Table
from audit.store.files import make_folder, replacing
from audit.store.own_reports import is_report

# They take their places from the last. That is the table, as the one that Excel may hold open.
REPORTS = ("report.html", "summary.json", "trials.csv")


def write_reports(audit: Audit, folder: Path, progress: Progress | None = None) -> None:
    if earlier := [folder / name for name in REPORTS if (folder / name).exists()]:
        # A report is replaced by renaming, which spares any other name that the same file has.
        inputs = [file for file in audit.readings.files if file.name.lower() in REPORTS or file.is_symlink()]
        for path in earlier:
            _refuse_to_lose(path, inputs)
    make_folder(folder)
    # On an error the files are closed first, which stops the worker at its next write.
    with ThreadPoolExecutor(1) as worker, ExitStack() as files:
        page, summary, table = (files.enter_context(replacing(folder / name)) for name in REPORTS)
        # A large table takes as long as the page. The context holds the user's language.
        rows = worker.submit(copy_context().run, Table(audit).write_csv, table, progress)
        page.write(report_html(audit).encode(errors="replace"))
        summary.write(summary_json(audit).encode(errors="replace"))
        rows.result()


def _refuse_to_lose(path: Path, inputs: list[Path]) -> None:
    if any(file.exists() and path.samefile(file) for file in inputs):
        raise AuditError(
            Message(
                "out-is-input",
                "{path}: this is an input, and a report would replace it. Choose another --out.",
                path=path,
            )
        )
    if not is_report(path) and path.stat().st_size and os.access(path, os.R_OK):
        raise AuditError(
            Message(
                "out-is-foreign",
                "{path}: this is not a report of ours, and one would replace it. Choose another --out.",
                path=path,
            )
        )
