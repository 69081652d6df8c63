"""Data flows one way, and nothing that reads a board can know which reading would be solvable."""

import ast
import subprocess
import sys
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

from tests.reading import workbook

PACKAGE = Path(__file__).parent.parent / "audit"
# From the bottom up. Each may import only what stands before it.
LAYERS = """
    _version prefetch messages puzzle readings typed vision deals store inputs goals analysis report pipeline
    capture web commands api __init__ cli __main__ bootstrap
""".split()  # noqa: SIM905
READING = ("readings", "typed", "vision", "deals", "store", "inputs", "capture")
# `capture --play` solves boards and explains an illegal move. It chooses no reading of a deal.
PLAYING = ("audit.capture.play", "audit.inputs.capture_play")
KNOWS_PARITY = (
    "audit.goals",
    "audit.analysis",
    "audit.pipeline",
    "audit.puzzle.parity",
    "audit.puzzle.working",
    "audit.puzzle.repair",
    "audit.puzzle.generators",
    "audit.puzzle.solver",
    "audit.puzzle.arrays.reach_mask",
    "audit.puzzle.arrays.inversion",
)
MODULES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in sorted(PACKAGE.rglob("*.py"))
}


def layer_of(module):
    return (*module.split("."), "__init__")[1]


def module_of(name):
    return name if name in MODULES else name.rpartition(".")[0]


@cache
def imports(module):
    """The full names that a module takes from the package, inside functions and for the type checker too."""
    names = set()
    for node in ast.walk(ast.parse(MODULES[module].read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0), f"{module} has a relative import"
            names |= {
                ".".join(filter(None, [getattr(node, "module", ""), alias.name])) for alias in node.names
            }
    return {name for name in names if name.startswith("audit.")}


def test_every_module_has_a_layer():
    assert {layer_of(module) for module in MODULES} == set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_no_layer_imports_one_above_it(layer):
    allowed = LAYERS[: LAYERS.index(layer) + 1]
    found = [(module, name) for module in MODULES if layer_of(module) == layer for name in imports(module)]
    assert [(module, name) for module, name in found if layer_of(module_of(name)) not in allowed] == []


def test_no_modules_import_each_other_in_a_circle():
    graph = {module: {*map(module_of, imports(module))} - {module} for module in MODULES}
    assert len([*TopologicalSorter(graph).static_order()]) == len(MODULES)


@pytest.mark.parametrize("layer", READING)
def test_nothing_that_reads_or_deals_knows_parity(layer):
    modules = [module for module in MODULES if layer_of(module) == layer and not module.startswith(PLAYING)]
    found = [(module, name) for module in modules for name in imports(module)]
    assert found
    assert [(module, name) for module, name in found if name.startswith(KNOWS_PARITY)] == []


def test_importing_and_reading_change_no_setting_of_the_process(tmp_path):
    (tmp_path / "book.xlsx").write_bytes(workbook([["board"], ["1 2/0 3"]]))
    (tmp_path / "wide.csv").write_text(f'board,note\n1 2/0 3,"{"x" * 200_000}"\n')
    libraries = "cv2, flask, openpyxl, pandas, scipy.optimize, scipy.sparse.csgraph, threadpoolctl"
    code = f"""
import csv, gc, importlib, os, pkgutil, warnings, {libraries}
def settings():
    return csv.field_size_limit(), [*warnings.filters], dict(os.environ), gc.get_threshold(), gc.isenabled()
before = settings()
import audit
for module in pkgutil.walk_packages(audit.__path__, "audit."):
    importlib.import_module(module.name)
assert audit.run_audit({str(tmp_path)!r}).conclusion == "consistent"
assert settings() == before
"""
    subprocess.run([sys.executable, "-c", code], cwd=PACKAGE.parent, check=True)
