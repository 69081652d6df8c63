"""One board's text: its tiles, its rows, the words beside it, and the board that they make."""
