"""From the claims that the inputs make to the goal of each trial, and its evidence.

`resolver` finds the claims that apply to a board, and `winning` ranks them and makes its `Goals`.
`unread` says which unreadable goals stop an audit, and `tiles` whether a board has its goal's tiles.
`choice` changes the goal that a folder keeps.
"""
