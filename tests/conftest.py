import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).parent.parent

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """Other people's screenshots and typed files, which lie beside the checkout."""
    folder = ROOT.parent / "shared"
    if not (folder / "score.py").exists():
        pytest.skip("../shared is not here")
    return folder


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def cli():
    """Run the real program: cli("run", path, "--out", folder, stdin="...") gives a CompletedProcess."""

    def run(*arguments, stdin="", cwd=ROOT, env=None):
        return subprocess.run(
            [sys.executable, "-m", "audit", *map(str, arguments)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            cwd=cwd,
            env={**os.environ, "PYTHONPATH": str(ROOT), "PYTHONUTF8": "1", **(env or {})},
            timeout=600,
            check=False,
        )

    return run
