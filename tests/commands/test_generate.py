import pytest

from audit.cli import main
from audit.commands.generate import METHODS
from audit.puzzle.generators import SHUFFLES


@pytest.fixture
def generate(capsys):
    def run(*arguments):
        try:
            code = main(["generate", *arguments])
        except SystemExit as stop:
            code = stop.code
        return code, *capsys.readouterr()

    return run


def test_every_method_is_offered():
    assert set(METHODS) == {"walk", *SHUFFLES}


@pytest.mark.parametrize("method", METHODS)
def test_a_seed_gives_the_same_boards_and_another_seed_others(generate, method):
    first, again, other = (
        generate("--method", method, "--size", "3x4", "-n", "5", "--seed", s) for s in "001"
    )
    assert first == again != other
    assert [[len(row.split()) for row in line.split("/")] for line in first[1].splitlines()] == [
        [4, 4, 4]
    ] * 5


@pytest.mark.parametrize(
    ("arguments", "goal"),
    [
        (["--size", "2x3"], "1 2 3/4 5 0"),
        (["--size", "3x3", "--goal", "snail"], "1 2 3/8 0 4/7 6 5"),
        (["--goal", "3x3=blank-first"], "0 1 2/3 4 5/6 7 8"),
        (["--goal", "0 2/3 4"], "0 2/3 4"),
        (["--size", "3x2", "--goal", "1 2 3 0 4 5"], "1 2/3 0/4 5"),
    ],
)
def test_a_walk_of_no_moves_prints_the_goal(generate, arguments, goal):
    assert generate("--method", "walk", "--moves", "0", "-n", "2", *arguments) == (0, f"{goal}\n{goal}\n", "")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "give the size"),
        (["--size", "1x9"], "from 2x2"),
        (["--size", "3x3", "-n", "-1"], "not a whole number"),
        (["--size", "3x3", "--seed", "x"], "not a whole number"),
        (["--size", "3x3", "--moves", "5"], "--moves is for --method walk"),
        (["--size", "3x3", "--goal", "snial"], "did you mean snail"),
        (["--size", "3x3", "--goal", "1 2/3 0"], "is for 2x2"),
        (["--size", "3x3", "--goal", "snail", "--goal", "snake"], "only one"),
    ],
)
def test_bad_usage_is_explained_and_prints_no_board(generate, arguments, message):
    code, boards, error = generate("--method", "shuffle", *arguments)
    assert (code, boards) == (2, "")
    assert message in error


@pytest.mark.parametrize(
    ("method", "flags", "code"),
    [("shuffle", ["--strict"], 0), ("walk", [], 0), ("walk", ["--strict"], 1), ("unchecked", [], 1)],
)
def test_generated_boards_can_be_audited(generate, tmp_path, method, flags, code):
    deals = tmp_path / "deals.txt"
    deals.write_text(generate("--method", method, "--size", "4x4", "-n", "50", "--seed", "1")[1])
    assert main(["run", str(deals), "--goal", "standard", "--out", str(tmp_path / "out"), *flags]) == code
