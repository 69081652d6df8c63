"""Data flows one way, and no reader can know which reading would be solvable."""

import ast
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parent.parent / "audit"
LEVELS = {
    "puzzle": 0,
    "readings": 1,
    "typed": 1,
    "vision": 1,
    "inputs": 1,
    "analysis": 2,
    "report": 3,
    "pipeline": 3,
    "logbook": 4,
    "capture": 4,
    "web": 5,
    "commands": 6,
}
KNOWS_PARITY = (
    "audit.puzzle.parity",
    "audit.puzzle.working",
    "audit.puzzle.solver",
    "audit.puzzle.arrays.reach_mask",
    "audit.puzzle.arrays.inversion",
)


def imports(layer):
    for path in (PACKAGE / layer).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = (
                    ".".join(filter(None, [getattr(node, "module", ""), alias.name])) for alias in node.names
                )
                yield from ((path.name, name) for name in names if name.startswith("audit."))


@pytest.mark.parametrize("layer", [layer for layer in LEVELS if (PACKAGE / layer).is_dir()])
def test_no_layer_imports_one_above_it(layer):
    upward = [
        (file, name) for file, name in imports(layer) if LEVELS.get(name.split(".")[1], 0) > LEVELS[layer]
    ]
    assert upward == ([("board.py", "audit.typed.reader.read_text")] if layer == "puzzle" else [])


@pytest.mark.parametrize("layer", ["readings", "typed", "vision", "inputs", "capture"])
def test_neither_reading_nor_capture_knows_parity(layer):
    found = list(imports(layer))
    assert found
    assert [(file, name) for file, name in found if name.startswith(KNOWS_PARITY)] == []
