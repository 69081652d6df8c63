"""Text with no structure. `regions`, `items`, `numbering` and `grouping` make pieces for `reader`."""
