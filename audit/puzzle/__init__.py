"""Boards, goals, parity, moves, the solver and generators: pure, with no I/O."""
