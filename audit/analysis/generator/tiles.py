"""How often each tile starts in each cell, and whether chance explains that."""

from dataclasses import dataclass

import numpy as np

from audit.analysis import chance
from audit.analysis.generator.deals import Deals
from audit.analysis.generator.finding import expected, rarity, where
from audit.analysis.positions import chunks
from audit.messages import Message, Plural, sentences
from audit.puzzle.arrays import Counts
from audit.puzzle.board import BLANK, Board

MOST_CELLS_TABLED = 256  # the table has an entry for every tile in every cell

_MOST_CELLS_DRAWN = 25  # more will not fit across a phone, so tiles and cells are pooled
_MOST_POOLS = 20
_FEWEST_IN_A_SQUARE = 5  # deals expected; with fewer, the picture is noise


@dataclass(frozen=True, slots=True)
class HeatMap:
    """How often each tile (a row) starts in each cell (a column), in standard deviations from fair."""

    deals: Message  # how many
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


def uneven_table(deals: Deals, table: Counts) -> Message | None:
    """Test the whole table by Pearson's test, expressed as how often two deals agree on a tile's cell.

    The count's mean and variance are exact given the blanks, so it holds with few deals too.
    """
    number, tiles = len(deals), len(table)
    pairs = number * (number - 1) // 2
    apart = pairs - int((deals.blank_counts * (deals.blank_counts - 1)).sum()) // 2
    agreements = int((table * (table - 1)).sum()) // 2
    variance = pairs - apart * (1 / tiles + 1 / tiles**2)
    third_moment = variance * (1 + 2 * (number - 2) / (tiles - 1))
    excess = agreements - (pairs - apart / tiles)
    p = chance.skewed_at_least(
        excess, variance * deals.variance_factor, third_moment * deals.variance_factor**2
    )
    if p > chance.TILE_TABLE:
        return None
    means = table.sum(axis=0) / tiles
    row, cell = divmod(int((abs(table - means) / np.sqrt(means + 1)).argmax()), deals.size.cells)
    worst = Message(
        "tile-table-evidence",
        "Tile {tile} starts {where} in {times:,} of {deals}, where chance gives {expected}. That stands out "
        "most of all the tiles and cells, which are tested together.",
        tile=tile_order(deals)[row],
        where=where(deals.size, cell),
        times=int(table[row, cell]),
        deals=deals.in_words,
        expected=expected(means[cell]),
    )
    return sentences(worst, rarity(p))


def tiles_in_place(deals: Deals) -> Message | None:
    """Evidence that too many or too few tiles are where the shuffle found them."""
    tests = ((*_in_place(deals, layout), layout) for layout in deals.starting_orders)
    p, seen, mean, layout = min(tests, key=lambda test: test[0])
    if (p := 2 * p * len(deals.starting_orders)) > chance.TILES_IN_PLACE:
        return None
    if layout in deals.goals:
        start = Message("order-goal", "the goal")
    elif layout.blank == 0:
        start = Message("order-blank-first", "numerical order with the blank first")
    else:
        start = Message("order-blank-last", "numerical order with the blank last")
    in_place = Plural(
        "tiles-in-place-evidence",
        "In {deals}, a tile has the same cell as in {start} {n:,} time, where chance gives {expected}.",
        "In {deals}, a tile has the same cell as in {start} {n:,} times, where chance gives {expected}.",
        n=seen,
        deals=deals.in_words,
        start=start,
        expected=expected(mean),
    )
    return sentences(in_place, rarity(p))


def _in_place(deals: Deals, layout: Board) -> tuple[float, int, float]:
    tiles = np.array(layout.tiles, dtype=np.uint16)
    same_blank = int(deals.blank_counts[tiles == BLANK][0])
    seen = sum(int(np.count_nonzero(chunk == tiles)) for chunk in chunks(deals.boards)) - same_blank
    mean = len(deals) - (len(deals) - same_blank) / (deals.size.cells - 1)
    # A shuffle's fixed points are all but Poisson.
    few = chance.poisson_at_most(-(-seen // deals.variance_factor), mean / deals.variance_factor)
    many = chance.poisson_at_least(seen // deals.variance_factor, mean / deals.variance_factor)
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
        deals.in_words,
        tuple(tile_order(deals)[row] for row in rows),
        tuple((columns + 1).tolist()),
        pooled,
        tuple(map(tuple, scores.round(1).tolist())),
    )
