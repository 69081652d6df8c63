"""Where the board is: one grid type, from tile edges, digits and moved pieces."""
