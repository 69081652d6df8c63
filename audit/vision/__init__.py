"""Read boards from screenshots and photos."""
