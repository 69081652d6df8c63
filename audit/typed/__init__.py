"""Text, tables and JSON to boards. Other packages import only the names that are listed here.

`reader` decides once what a source is:
- tables (`text`, `workbook`) and JSON (`json_records`) are records, which `slots` and `table` read by column;
- a line or block that repeats is matched by a pattern (`repeating`);
- the rest is `prose`, which is guessed at line by line.
Records and repeats become arrays in `bulk`. Whatever is found goes in the `ledger`, so that nothing is lost.
"""

from audit.typed.decoding import decode, encoding_of
from audit.typed.entry import column_roles, exactly_as_written, split_table, tile_of, tiles_in_row
from audit.typed.fields import whole_number, yes_or_no
from audit.typed.goals import as_name, goal_text, split_size, stated_goals
from audit.typed.hints import Shapes
from audit.typed.reader import read_text, read_typed, typed_goal_line
from audit.typed.tokens import normalise

__all__ = [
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
