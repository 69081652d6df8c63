"""Boards for tests, made and judged with none of the product's code."""

import random


def is_even_class(tiles, cols):
    """The textbook rule for the standard goal."""
    numbers = [tile for tile in tiles if tile]
    inversions = sum(a > b for at, a in enumerate(numbers) for b in numbers[at + 1 :])
    row_from_bottom = len(tiles) // cols - tiles.index(0) // cols
    return inversions % 2 == 0 if cols % 2 else (inversions + row_from_bottom) % 2 == 1


def as_text(tiles, cols):
    return "/".join(" ".join(map(str, tiles[at : at + cols])) for at in range(0, len(tiles), cols))


def deals(count, side=4, solvable=True, seed=0):
    chance, found = random.Random(seed), []
    while len(found) < count:
        tiles = chance.sample(range(side * side), side * side)
        if is_even_class(tiles, side) == solvable:
            found.append(as_text(tiles, side))
    return found
