"""Set up a checkout on a machine that has only Python, then run the example audit or the tests.

    python3 -m audit.bootstrap [--test] [--no-run]

This runs before anything is installed, so it uses only the standard library.
"""

import argparse
import importlib.util
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from audit.analysis.verdicts import ExitCode
from audit.capture.installed import find_browser
from audit.errors import AuditError
from audit.vision.tesseract_setup import find_tesseract, install_command

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
_HAS_VENV = PYTHON.with_name("activate")  # a failed attempt leaves python behind, but not this
EXAMPLE = ("run", "data/shots", "data/typed-log.csv", "--out", "reports/practice")
# The tests draw boards in several fonts, and Playwright's driver needs a library that a bare Debian lacks.
_TEST_PACKAGES = ("fonts-dejavu-core", "fonts-liberation", "libatomic1")


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python3 -m audit.bootstrap", description=__doc__.splitlines()[0])
    parser.add_argument("--test", action="store_true", help="also install what the tests need, and run them")
    parser.add_argument("--no-run", action="store_true", help="only install")
    args = parser.parse_args(arguments)
    try:
        _install(args.test)
        if args.no_run:
            return 0
        return (
            _call([PYTHON, "-m", "pytest", "-q", "-n", "auto", "--dist", "loadfile"])
            if args.test
            else _example()
        )
    except AuditError as error:
        print(f"bootstrap: {error}", file=sys.stderr)
        return ExitCode.COULD_NOT_RUN


def system_commands(for_tests: bool) -> list[list[str]]:
    """What must be run, with the system's own package manager, for the programs that pip cannot install."""
    if not shutil.which("apt-get"):
        command = None if find_tesseract() else install_command()
        if not find_tesseract() and not command:
            raise AuditError(
                "no package manager was found. Install Tesseract 4 or newer, and run this again."
            )
        return [_as_root(command)] if command else []
    packages = ["tesseract-ocr"] * (not find_tesseract())
    if not _HAS_VENV.exists() and not importlib.util.find_spec("ensurepip"):
        packages.append(f"python{sys.version_info.major}.{sys.version_info.minor}-venv")
    if for_tests:
        packages += ["chromium"] * (not find_browser()) + ["git"] * (not shutil.which("git"))
        packages += [package for package in _TEST_PACKAGES if not Path("/usr/share/doc", package).exists()]
    install = ["apt-get", "install", "-y", "--no-install-recommends", *packages]
    return [_as_root(["apt-get", "update"]), _as_root(install)] if packages else []


def _as_root(command: list[str]) -> list[str]:
    needs_root = hasattr(os, "geteuid") and os.geteuid() != 0 and Path(command[0]).name != "brew"
    return ["sudo", *command] if needs_root else command


def _install(for_tests: bool) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        raise AuditError("slide-audit needs Python 3.11 or newer")
    if not (ROOT / "pyproject.toml").exists():
        raise AuditError("run this in a checkout of slide-audit")
    commands: list[list[str]] = system_commands(for_tests)
    if not _HAS_VENV.exists():
        commands.append([sys.executable, "-m", "venv", str(VENV)])
    commands.append([str(PYTHON), "-m", "pip", "install", "--quiet", "-e", ".[dev]" if for_tests else "."])
    print("This will install slide-audit and its Python packages (about 700 MB) into .venv, by running:")
    print("\n".join(f"  {_shown(command)}" for command in commands), flush=True)
    for command in commands:
        if _call(command):
            raise AuditError(f"this failed: {_shown(command)}")


def _example() -> int:
    print(f"\nThe example: slide-audit {' '.join(EXAMPLE)}\n", flush=True)
    if _call([PYTHON, "-m", "audit", *EXAMPLE]) != ExitCode.FAULTY:
        raise AuditError("the example audit should have found the practice game faulty")
    activate = r".venv\Scripts\activate" if os.name == "nt" else ". .venv/bin/activate"
    print(f"\nIt works: the example game is meant to be faulty. To use slide-audit yourself: {activate}")
    return 0


def _shown(command: Sequence[object]) -> str:
    return " ".join(str(word).removeprefix(f"{ROOT}{os.sep}") for word in command)


def _call(command: Sequence[str | Path]) -> int:
    try:
        return subprocess.call(command, cwd=ROOT, env={**os.environ, "DEBIAN_FRONTEND": "noninteractive"})
    except OSError as error:
        raise AuditError(f"{_shown(command)}: {error.strerror}") from error


if __name__ == "__main__":
    sys.exit(main())
