"""Read puzzles that have no numbers, by matching their tiles to the pieces of the goal picture."""
