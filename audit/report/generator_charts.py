"""The pictures of a generator study, as inline SVG. Shape and text carry the meaning; colour only helps."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from audit.analysis.generator.distance import DistanceBars
from audit.analysis.generator.failure_patterns import FailureGrid
from audit.analysis.generator.study import GeneratorStudy
from audit.analysis.generator.tiles import HeatMap
from audit.messages import Message, percent, sentences, words

_WIDTH = 340  # of the viewBox: a phone shows one unit as about one pixel
_TEXT = 11
_MARGIN = 36  # at the left, for an axis
_MOST_TICKS = 8
# Standard deviations from fair, with the share of its square that a mark then fills.
_HEAT_LEVELS = ((6.0, 0.95), (3.5, 0.7), (2.0, 0.4))
_SMALLEST_LABELLED = 44  # a cell of the failure grid; in a smaller one, the counts would not fit


@dataclass(frozen=True, slots=True)
class Chart:
    title: Message
    caption: Message
    svg: Markup


def generator_charts(study: GeneratorStudy) -> list[Chart]:
    charts = [
        study.failure_grid and _failure_chart(study.failure_grid),
        study.distance_bars and _distance_chart(study.distance_bars),
        study.heat_map and _heat_chart(study.heat_map),
    ]
    return [chart for chart in charts if chart]


def _distance_chart(bars: DistanceBars) -> Chart:
    top, bottom = 30, 160
    step = (_WIDTH - _MARGIN - 12) / len(bars.seen)
    ceiling = 5 * (int(max(*bars.seen, *bars.fair) * 20) + 1)  # in percent

    def x(bar: float) -> float:
        return _MARGIN + bar * step

    def y(share: float) -> float:
        return bottom - (bottom - top) * min(1, share * 100 / ceiling)

    seen = (
        _box(x(n) + 1, y(share), step - 2, bottom - y(share)) for n, share in enumerate(bars.seen) if share
    )
    fair = (f"V{y(share):.1f}H{x(n + 1):.1f}" for n, share in enumerate(bars.fair))
    ticks = range(0, len(bars.seen) + 1, 1 + len(bars.seen) // (_MOST_TICKS if bars.first < 1000 else 4))
    parts = [
        _outline(
            [f"M{_MARGIN} {top}H{x(len(bars.seen)):.1f}M{_MARGIN} {bottom}H{x(len(bars.seen)):.1f}"], "line"
        ),
        _filled([*seen, _box(_MARGIN, 6, 14, 10)], "accent", opacity=0.6),
        _outline([f"M{_MARGIN} {bottom}", *fair, f"V{bottom}M150 11h18"], "ink", width=1.5),
        _text(_MARGIN + 19, 11, Message("chart-these-deals", "these deals"), "start"),
        _text(173, 11, Message("chart-fair-deals", "fair deals"), "start"),
        _text(_MARGIN - 4, top, f"{min(ceiling, 100)}%", "end"),
        _text(_MARGIN - 4, bottom, "0", "end"),
        _outline((f"M{x(n):.1f} {bottom}v4" for n in ticks), "muted"),
        *(_text(x(n), bottom + 12, f"{bars.first + n * bars.width:,}") for n in ticks),
        _text(
            (_MARGIN + _WIDTH) / 2,
            bottom + 28,
            Message("chart-steps", "steps from home, summed over the tiles"),
        ),
    ]
    caption = Message(
        "chart-distance-caption",
        "The bars are {deals}, {mean:,.1f} steps from the goal on average. The line is fair deals with the "
        "blank in the same cells, at {fair:,.1f}.",
        deals=bars.deals,
        mean=bars.mean,
        fair=bars.fair_mean,
    )
    return _chart(Message("chart-distance", "Distance from the goal"), caption, bottom + 38, parts)


def _heat_chart(heat: HeatMap) -> Chart:
    top = 56
    side = min(32, (_WIDTH - _MARGIN - 6) / len(heat.cells))
    left = _MARGIN + (_WIDTH - _MARGIN - 6 - side * len(heat.cells)) / 2
    width, height = side * len(heat.cells), side * len(heat.tiles)
    more, fewer = [_box(_MARGIN, 6, 10, 10)], [_ring(_MARGIN + 145, 11, 4.5)]
    for row, scores in enumerate(heat.scores):
        for col, score in enumerate(scores):
            mark = side * next((fill for level, fill in _HEAT_LEVELS if abs(score) >= level), 0)
            x, y = left + (col + 0.5) * side, top + (row + 0.5) * side
            if mark and score > 0:
                more.append(_box(x - mark / 2, y - mark / 2, mark, mark))
            elif mark:
                fewer.append(_ring(x, y, mark / 2 - 0.75))
    every = 1 if side > 16 else 2 if heat.cells[-1] < 100 else 3
    parts = [
        _outline(_grid(left, top, side, len(heat.tiles), len(heat.cells)), "line", width=0.5),
        _filled(more, "bad"),
        _outline(fewer, "accent", width=1.5),
        _text(_MARGIN + 15, 11, Message("chart-more-often", "more often than fair"), "start"),
        _text(_MARGIN + 155, 11, Message("chart-less-often", "less often"), "start"),
        _text(left + width / 2, top - 22, Message("chart-cell", "cell, in reading order")),
        _text(left - 1, top - 8, Message("chart-tile", "tile"), "end"),
        *(_text(left + (n + 0.5) * side, top - 8, cell) for n, cell in _every_nth(heat.cells, every)),
        *(_text(left - 4, top + (n + 0.5) * side, tile, "end") for n, tile in _every_nth(heat.tiles, 1)),
    ]
    caption = Message(
        "chart-tiles-caption",
        "Where each tile started in {deals}. Small, medium and large marks are 2, 3.5 and 6 or more standard "
        "deviations from fair. Chance alone marks about 1 square in 20.",
        deals=heat.deals,
    )
    if heat.pooled:
        pooled = Message(
            "chart-pooled", "Each square pools the tiles and cells from its labels up to the next."
        )
        caption = sentences(caption, pooled)
    return _chart(Message("chart-tiles", "Tiles by cell"), caption, top + height + 4, parts)


def _failure_chart(grid: FailureGrid) -> Chart:
    rows, cols = grid.size.rows, grid.size.cols
    side, top = min(64, (_WIDTH - 8) / max(rows, cols)), 4
    left = (_WIDTH - side * cols) / 2
    labelled = side >= _SMALLEST_LABELLED
    bars, labels = [], []
    for cell, (deals, failures) in enumerate(zip(grid.deals, grid.failures, strict=True)):
        x, y = left + cell % cols * side, top + cell // cols * side
        if not deals:
            labels.append(_text(x + side / 2, y + side / 2, "–"))
            continue
        if height := side * failures / deals:
            bars.append(_box(x, y + side - height, side, height))
        if labelled:
            labels.append(_text(x + side / 2, y + side / 2 - 7, f"{failures:,}", colour="ink"))
            labels.append(
                _text(
                    x + side / 2, y + side / 2 + 7, Message("chart-out-of", "of {n:,}", n=deals), colour="ink"
                )
            )
    parts = [
        _filled(bars, "bad", opacity=0.35 if labelled else 0.8),
        _outline(_grid(left, top, side, rows, cols), "muted"),
        *labels,
    ]
    caption = Message(
        "chart-failures-caption",
        "Each square is a cell of the board, filled to the share of deals that are unsolvable when the blank "
        "starts there; over all cells that is {rate}. With no parity check, every square is about half full.",
        rate=percent(sum(grid.failures) / sum(grid.deals)),
    )
    if not all(grid.deals):
        caption = sentences(
            caption, Message("chart-dash", "The blank never started in a square with a dash.")
        )
    return _chart(
        Message("chart-failures", "Failures by the blank's cell"), caption, 2 * top + side * rows, parts
    )


def _chart(title: Message, caption: Message, height: float, parts: Iterable[Markup]) -> Chart:
    svg = Markup(
        '<svg viewBox="0 0 {} {:.0f}" role="img" aria-label="{}" font-size="{}" text-anchor="middle" '
        'style="width:100%;max-width:28rem;height:auto">{}</svg>'
    )
    return Chart(
        title,
        caption,
        svg.format(_WIDTH, height, words(sentences(title, caption)), _TEXT, Markup().join(parts)),
    )


def _text(x: float, y: float, label: object, anchor: str = "", colour: str = "muted") -> Markup:
    """A label whose middle is at height y."""
    align = Markup(' text-anchor="{}"').format(anchor) if anchor else ""
    text = Markup('<text x="{:.0f}" y="{:.0f}"{} fill="var(--{})">{}</text>')
    return text.format(x, y + _TEXT * 0.35, align, colour, words(label))


def _filled(shapes: Iterable[str], colour: str, opacity: float = 1) -> Markup:
    return Markup('<path d="{}" fill="var(--{})" opacity="{}"/>').format("".join(shapes), colour, opacity)


def _outline(shapes: Iterable[str], colour: str, width: float = 1) -> Markup:
    path = Markup('<path d="{}" fill="none" stroke="var(--{})" stroke-width="{}"/>')
    return path.format("".join(shapes), colour, width)


def _box(x: float, y: float, width: float, height: float) -> str:
    return f"M{x:.1f} {y:.1f}h{width:.1f}v{height:.1f}h-{width:.1f}z"


def _ring(x: float, y: float, radius: float) -> str:
    # One arc that all but closes is half the text of two.
    return f"M{x:.1f} {y - radius:.1f}a{radius:.1f} {radius:.1f} 0 1 0 .01 0z"


def _grid(left: float, top: float, side: float, rows: int, cols: int) -> list[str]:
    across = [f"M{left:.1f} {top + row * side:.1f}h{cols * side:.1f}" for row in range(rows + 1)]
    return across + [f"M{left + col * side:.1f} {top:.1f}v{rows * side:.1f}" for col in range(cols + 1)]


def _every_nth(labels: Sequence[int], every: int) -> list[tuple[int, int]]:
    return list(enumerate(labels))[::every]
