"""Read boards from text, tables and JSON. Other packages import only the names that are listed here.

`reader` detects a source's format. `tables/` splits CSV, sheets and JSON into cells, and `scanner/` finds the
boards in those cells and in every other line. `bulk/` reads most records of a large regular file without the
scanner. Everything that is found goes into the `ledger`, so that nothing is lost.
"""

from audit.typed.decoding import decode, encoding_of
from audit.typed.entry import column_roles, exactly_as_written, split_table, tile_of, tiles_in_row
from audit.typed.goals import as_name, goal_text, split_size, stated_goals
from audit.typed.hints import Hints, Shapes
from audit.typed.labels import yes_or_no
from audit.typed.reader import read_text, read_trial, read_typed, typed_goal_line
from audit.typed.spelling import normalise
from audit.typed.tables.columns import LOG_ROLES
from audit.typed.tables.fields import whole_number

__all__ = [
    "LOG_ROLES",
    "Hints",
    "Shapes",
    "as_name",
    "column_roles",
    "decode",
    "encoding_of",
    "exactly_as_written",
    "goal_text",
    "normalise",
    "read_text",
    "read_trial",
    "read_typed",
    "split_size",
    "split_table",
    "stated_goals",
    "tile_of",
    "tiles_in_row",
    "typed_goal_line",
    "whole_number",
    "yes_or_no",
]
