import re
from functools import cache, partial
from xml.etree import ElementTree

import numpy as np
import pytest

from audit.messages import LANGUAGES, using_language
from audit.puzzle import generators
from audit.puzzle.board import Size
from audit.puzzle.goals import named_goal
from audit.report.generator_charts import generator_charts
from tests.benchmarks.fairness import study_of

FAILURES, DISTANCE, TILES = "Failures by the blank's cell", "Distance from the goal", "Tiles by cell"
CASES = [
    ("4x4", generators.unchecked, 10, []),
    ("4x4", partial(generators.walk, moves=20), 10, [DISTANCE]),
    ("4x4", generators.shuffle, 40, [DISTANCE]),
    ("4x4", generators.shuffle, 200, [DISTANCE, TILES]),
    ("2x2", generators.unchecked, 200, [FAILURES, DISTANCE, TILES]),
    ("5x5", generators.comparator, 20_000, [FAILURES, DISTANCE, TILES]),
    ("12x12", generators.sattolo, 1_000, [FAILURES, DISTANCE, TILES]),
    ("2x40", generators.unchecked, 500, [FAILURES, DISTANCE, TILES]),
    ("60x60", generators.unchecked, 40, [DISTANCE]),
]


@cache
def studied(size, method, number):
    goal = named_goal("standard", Size.parse(size))
    return study_of(method(goal, number, np.random.default_rng(1)), goal)


def charts_of(size, method, number):
    return generator_charts(studied(size, method, number))


@pytest.mark.parametrize(("size", "method", "number", "titles"), CASES)
def test_charts_appear_with_enough_deals_and_are_small_labelled_svg(size, method, number, titles):
    charts = charts_of(size, method, number)
    assert [str(chart.title) for chart in charts] == titles
    for chart in charts:
        svg = ElementTree.fromstring(chart.svg)
        assert svg.get("role") == "img"
        assert str(chart.caption) in svg.get("aria-label")
        assert len(chart.svg) < 30_000
        assert not re.search(r'(fill|stroke)="(?!none|var\(--)|\bnan\b', chart.svg)


def test_the_failure_chart_gives_each_cells_counts():
    chart = charts_of("4x4", generators.inversions_only, 400)[0]
    numbers = [int(text.removeprefix("of ")) for text in ElementTree.fromstring(chart.svg).itertext()]
    failures, deals = np.array(numbers).reshape(4, 4, 2).transpose(2, 0, 1)
    assert deals.sum() == 400
    # Even inversions suit a blank in the last row, and in every second row above it.
    assert (failures == deals * [[1], [0], [1], [0]]).all()


def test_nothing_is_drawn_outside_its_chart_in_any_language(page):
    drawn = []
    for language in LANGUAGES:
        with using_language(language):
            drawn += [chart.svg for case in CASES for chart in charts_of(*case[:3])]
    page.set_content("".join(drawn))
    outside = page.evaluate(
        """() => [...document.querySelectorAll("svg")].filter(svg => {
            const drawn = svg.getBBox(), view = svg.viewBox.baseVal;
            return drawn.x < 0 || drawn.y < 0
                || drawn.x + drawn.width > view.width || drawn.y + drawn.height > view.height;
        }).map(svg => svg.ariaLabel)"""
    )
    assert outside == []
