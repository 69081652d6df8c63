"""From the claims that the inputs make to the goal of each trial, and its evidence."""
