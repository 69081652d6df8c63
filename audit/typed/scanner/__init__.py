"""Find the boards in lines of text by the one thing that they all share: their tiles are a complete set.

`lexer` finds the runs of tiles in a line, `sets` cuts them where a complete set begins or ends, and `grids`
stacks the runs that are rows. `scan` reads each result in the light of its words. `pairs` joins starts to
their goals, and `leftovers` decides about whatever is no sound board.
"""
