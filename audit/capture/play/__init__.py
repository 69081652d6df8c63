"""Play a game from its pixels, to learn its goal and its rule from the game itself."""
