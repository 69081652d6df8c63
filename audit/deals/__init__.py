"""Find the still boards in timed frames, and sort them into deals and moves. No file, clock or browser."""
