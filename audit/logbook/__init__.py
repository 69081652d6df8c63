"""Record trials by hand: the log file, the second look at a failing board, and the terminal dialogue."""
