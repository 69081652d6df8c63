"""Tables and JSON: `columns` and `slots` find the boards' columns, and `records` makes lines to scan."""
