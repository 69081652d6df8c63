"""Deal a web game's boards in a real browser, and keep a screenshot of each."""
