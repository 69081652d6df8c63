"""Whether tiles favour or avoid cells."""

from dataclasses import dataclass

import numpy as np

from audit.analysis.generator import chance
from audit.analysis.generator.deals import Deals, chunks
from audit.analysis.generator.finding import expected, rarity, where
from audit.phrases import count
from audit.puzzle.arrays import Counts
from audit.puzzle.board import BLANK, Board

MOST_CELLS_TABLED = 256  # the table has an entry for every tile in every cell

_MOST_CELLS_DRAWN = 25  # more will not fit across a phone, so tiles and cells are pooled
_MOST_POOLS = 20
_FEWEST_IN_A_SQUARE = 5  # deals expected; with fewer, the picture is noise


@dataclass(frozen=True, slots=True)
class HeatMap:
    """How often each tile (a row) starts in each cell (a column), in standard deviations from fair."""

    deals: str  # how many, in words
    tiles: tuple[int, ...]  # the first tile of each row
    cells: tuple[int, ...]  # the first cell of each column, counted from 1 in reading order
    pooled: bool  # whether a row and a column stand for several
    scores: tuple[tuple[float, ...], ...]


def tile_order(deals: Deals) -> list[int]:
    """The tile that each row of the table stands for."""
    return sorted(deals.goals[0].tiles)[1:]


def tile_table(deals: Deals) -> Counts:
    """How often each tile starts in each cell."""
    cells, tiles = deals.size.cells, tile_order(deals)
    row_starts = np.zeros(tiles[-1] + 1, dtype=np.int64)
    row_starts[tiles] = cells * np.arange(1, cells)
    table = np.zeros(cells * cells, dtype=np.int64)
    for chunk in chunks(deals.boards):
        table += np.bincount((row_starts[chunk] + np.arange(cells)).ravel(), minlength=len(table))
    return table.reshape(cells, cells)[1:]


def uneven_table(deals: Deals, table: Counts) -> str | None:
    """Evidence from the whole table: Pearson's test, put as how often two deals agree on a tile's cell.

    The count's mean and variance are exact given the blanks, so it holds with few deals too.
    """
    number, tiles = len(deals), len(table)
    pairs = number * (number - 1) // 2
    apart = pairs - int((deals.blank_counts * (deals.blank_counts - 1)).sum()) // 2
    agreements = int((table * (table - 1)).sum()) // 2
    variance = pairs - apart * (1 / tiles + 1 / tiles**2)
    third_moment = variance * (1 + 2 * (number - 2) / (tiles - 1))
    excess = agreements - (pairs - apart / tiles)
    p = chance.skewed_at_least(excess, variance * deals.spread, third_moment * deals.spread**2)
    if p > chance.TILE_TABLE:
        return None
    means = table.sum(axis=0) / tiles
    row, cell = divmod(int((abs(table - means) / np.sqrt(means + 1)).argmax()), deals.size.cells)
    return (
        f"Tile {tile_order(deals)[row]} starts {where(deals.size, cell)} in {table[row, cell]:,} of "
        f"{deals.tally}, where chance gives {expected(means[cell])}. "
        f"Over all the tiles and cells: {rarity(p).lower()}"
    )


def tiles_in_place(deals: Deals) -> str | None:
    """Evidence that too many or too few tiles are where the shuffle found them."""
    tests = ((*_in_place(deals, layout), layout) for layout in deals.layouts)
    p, seen, mean, layout = min(tests, key=lambda test: test[0])
    if (p := 2 * p * len(deals.layouts)) > chance.TILES_IN_PLACE:
        return None
    start = "the goal"
    if layout not in deals.goals:
        start = f"numerical order with the blank {'first' if layout.blank == 0 else 'last'}"
    return (
        f"In {deals.tally}, a tile has the same cell as in {start} {count(seen, 'time')}, "
        f"where chance gives {expected(mean)}. {rarity(p)}"
    )


def _in_place(deals: Deals, layout: Board) -> tuple[float, int, float]:
    tiles = np.array(layout.tiles, dtype=np.uint16)
    same_blank = int(deals.blank_counts[tiles == BLANK][0])
    seen = sum(int(np.count_nonzero(chunk == tiles)) for chunk in chunks(deals.boards)) - same_blank
    mean = len(deals) - (len(deals) - same_blank) / (deals.size.cells - 1)
    # A shuffle's fixed points are all but Poisson.
    few = chance.poisson_at_most(-(-seen // deals.spread), mean / deals.spread)
    many = chance.poisson_at_least(seen // deals.spread, mean / deals.spread)
    return min(few, many), seen, mean


def heat_map(deals: Deals, table: Counts) -> HeatMap | None:
    tiles, cells = table.shape
    pooled = cells > _MOST_CELLS_DRAWN
    rows, columns = (np.arange(0, n, -(-cells // _MOST_POOLS) if pooled else 1) for n in table.shape)
    seen = np.add.reduceat(np.add.reduceat(table, rows, axis=0), columns, axis=1)
    shares = np.diff(rows, append=tiles)[:, None] / tiles
    means = shares * seen.sum(axis=0)
    if means.mean() < _FEWEST_IN_A_SQUARE:
        return None
    scores = (seen - means) / np.sqrt(np.maximum(means * (1 - shares), 1))
    return HeatMap(
        deals.tally,
        tuple(tile_order(deals)[row] for row in rows),
        tuple((columns + 1).tolist()),
        pooled,
        tuple(map(tuple, scores.round(1).tolist())),
    )
