"""Text, tables and JSON to boards. Other packages import only the names that are listed here.

`reader` decides once what a source is, and `sections` parts a text into its tables and the rest.
- `tables/` reads records by column: CSV, a sheet or JSON.
- `repeating` matches a line or block that a program printed again and again.
- `prose/` guesses, line by line, at whatever has no structure.
All three find tiles with `tiles/`, and the first two make arrays with `bulk`. What they find goes in the
`ledger`, so that nothing is lost.
"""

from audit.typed.decoding import decode, encoding_of
from audit.typed.entry import column_roles, exactly_as_written, split_table, tile_of, tiles_in_row
from audit.typed.reader import read_text, read_typed, typed_goal_line
from audit.typed.tables.columns import LOG_ROLES
from audit.typed.tables.fields import whole_number
from audit.typed.tiles.goals import as_name, goal_text, split_size, stated_goals
from audit.typed.tiles.hints import Hints, Shapes
from audit.typed.tiles.labels import yes_or_no
from audit.typed.tiles.tokens import normalise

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
