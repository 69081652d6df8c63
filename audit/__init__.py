"""Audit a sliding-puzzle app for boards that cannot be solved.

The names in `__all__` are the whole public interface. Importing them loads only the standard library.
"""

import sys

# Every other file needs a recent Python even to be read, so the bootstrap could not say this itself.
if sys.version_info < (3, 11):  # noqa: UP036
    print("slide-audit needs Python 3.11 or newer, and this is", sys.version.split()[0], file=sys.stderr)
    print("slide-audit には Python 3.11 以降が必要です。https://www.python.org/downloads/", file=sys.stderr)
    sys.exit(2)

from audit._version import __version__ as __version__
from audit.api import AuditResult, Board, assert_all_solvable, is_solvable, run_audit
from audit.messages import AuditError

__all__ = ["AuditError", "AuditResult", "Board", "assert_all_solvable", "is_solvable", "run_audit"]
