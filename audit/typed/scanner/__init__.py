"""Find the boards in lines of text by the one thing that they all share: their tiles are a complete set.

`lexer` finds the runs of tiles in a line, `sets` cuts them where a complete set begins or ends, and `grids`
stacks the runs that are rows. `scan` interprets each result by the words around it. `pairs` joins start
boards to their goals, and `leftovers` decides what to do with numbers that are not a sound board.
"""
