"""The generators that docs/generators.md offers for copying, run through a real audit."""

import json
import random
import re

import pytest

from audit.cli import main
from audit.puzzle.board import Board, Size
from audit.puzzle.goals import named_goal

GOALS = [("standard", Size(4, 4)), ("snail", Size(3, 3)), ("blank-first", Size(3, 4)), ("snake", Size(2, 2))]
DEALS = 2_000


@pytest.fixture
def manual(root):
    return (root / "docs" / "generators.md").read_text(encoding="utf-8")


def snippet(manual, language):
    return re.search(rf"```{language}\n(.*?)```", manual, re.DOTALL)[1]


def assert_sound_and_fair(boards, goal, folder):
    deals = folder / "deals.txt"
    deals.write_text("".join(f"{Board(goal.size, tuple(tiles))}\n" for tiles in boards))
    assert main(["run", str(deals), "--goal", str(goal), "--strict", "--out", str(folder / "out")]) == 0
    [size] = json.loads((folder / "out" / "summary.json").read_text(encoding="utf-8"))["sizes"]
    assert (size["counts"]["solvable"], size["generator"]["fairness"]) == (DEALS, "fair")
    assert list(goal.tiles) not in boards


@pytest.mark.parametrize(("name", "size"), GOALS)
def test_the_python_generator_passes_a_strict_audit(manual, tmp_path, name, size):
    goal, names = named_goal(name, size), {}
    exec(snippet(manual, "python"), names)
    names["random"] = random.Random(1)
    assert_sound_and_fair([names["deal"](list(goal.tiles), size.cols) for _ in range(DEALS)], goal, tmp_path)


@pytest.mark.parametrize(("name", "size"), GOALS)
def test_the_javascript_generator_passes_a_strict_audit(manual, page, tmp_path, name, size):
    goal, chance = named_goal(name, size), random.Random(1)
    page.add_script_tag(content=snippet(manual, "js"))
    boards = page.evaluate(
        """text => {
            const [goal, cols, length, numbers] = JSON.parse(text);
            Math.random = () => numbers.pop();
            return JSON.stringify(Array.from({length}, () => deal(goal, cols)));
        }""",
        json.dumps([goal.tiles, size.cols, DEALS, [chance.random() for _ in range(DEALS * size.cells)]]),
    )
    assert_sound_and_fair(json.loads(boards), goal, tmp_path)


def test_the_manual_lists_every_finding_with_its_kind(manual, root):
    code = "".join(path.read_text(encoding="utf-8") for path in root.glob("audit/analysis/generator/**/*.py"))
    made = {
        (name, kind.lower())
        for name, kind in re.findall(r'Finding\(\s*"([a-z-]+)",\s*FindingKind\.(\w+)', code)
    }
    assert len(made) > 10
    assert made == set(re.findall(r"^\| `([a-z-]+)` \| (bias|cause|note) \|", manual, re.MULTILINE))
