"""All that is kept on disk between runs: the log, corrections, the note of a capture, and protocols."""
