"""Write an audit's three files, whole or not at all, and never over anything but an earlier report."""

import os
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from audit.analysis.result import Audit
from audit.errors import AuditError
from audit.files import make_folder, replacing
from audit.inputs.own_reports import is_report
from audit.inputs.sources import REPORT_NAMES
from audit.report.html import report_html
from audit.report.summary import summary_json


def write_reports(
    audit: Audit, folder: Path, progress: Callable[[str, int, int], None] | None = None
) -> None:
    from audit.report.table import write_csv

    table, summary, page = paths = [folder / name for name in REPORT_NAMES]
    for path in filter(Path.exists, paths):
        if any(file.exists() and path.samefile(file) for file in audit.readings.files):
            raise AuditError(
                f"{path}: this is an input, and a report would replace it. Choose another --out."
            )
        if not is_report(path) and path.stat().st_size and os.access(path, os.R_OK):
            raise AuditError(
                f"{path}: this is not a report of ours, and one would replace it. Choose another --out."
            )
    make_folder(folder)
    # The files take their places in reverse order. The table goes first, as the one that Excel may hold open.
    with ExitStack() as files:
        files.enter_context(replacing(page)).write(report_html(audit).encode("utf-8", errors="replace"))
        files.enter_context(replacing(summary)).write(summary_json(audit).encode("utf-8", errors="replace"))
        write_csv(audit, files.enter_context(replacing(table)), progress)
