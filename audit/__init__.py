"""Audit a sliding-puzzle app for boards that cannot be solved.

The names in `__all__` are the whole public interface. Importing them loads only the standard library.
"""

from audit.api import AuditResult, Board, assert_all_solvable, is_solvable, run_audit
from audit.errors import AuditError

__version__ = "0.1.0"
__all__ = ["AuditError", "AuditResult", "Board", "assert_all_solvable", "is_solvable", "run_audit"]
