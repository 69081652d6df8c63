"""Decide each trial's goal from the claims in the inputs, and keep the evidence for it.

`resolver` finds the claims that apply to a board, and `winning` ranks them and makes its `Goals`. `unread`
reports unreadable goals, and `tiles` says whether a board has its goal's tiles. `choice` changes the goal
that a folder keeps.
"""
