"""Two ways to run `slide-audit`. Both give a `CompletedProcess`."""

import contextlib
import io
import os
import subprocess
import sys
from pathlib import Path
from unittest import mock

from audit.cli import main

ROOT = Path(__file__).parent.parent


def in_this_process(*arguments, stdin="", cwd=ROOT):
    """The usual way, which spares loading the libraries and the model each time."""
    typed = io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin.encode())), encoding="utf-8")
    with (
        contextlib.chdir(cwd),
        mock.patch("sys.stdin", typed),
        contextlib.redirect_stdout(io.StringIO()) as out,
        contextlib.redirect_stderr(io.StringIO()) as errors,
    ):
        try:
            code = main([*map(str, arguments)])
        except SystemExit as stop:  # from argparse
            code = stop.code
    return subprocess.CompletedProcess(arguments, code, out.getvalue(), errors.getvalue())


def in_a_new_process(*arguments, stdin="", cwd=ROOT, env=None):
    """For what only a process has: its streams' encoding, its locks, and the state that it starts in."""
    return subprocess.run(
        [sys.executable, "-m", "audit", *map(str, arguments)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        cwd=cwd,
        env={**os.environ, "PYTHONPATH": str(ROOT), "PYTHONUTF8": "1", **(env or {})},
        timeout=600,
        check=False,
    )
