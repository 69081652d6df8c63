"""Set up a checkout on a machine that has only Python, then run the example audit or the tests.

    python3 -m audit.bootstrap [--test] [--no-run]

This runs before anything is installed, so it uses only the standard library, and has no catalogue to
translate with. On too old a Python, `audit/__init__.py` stops before this file is read.
"""

import argparse
import importlib.util
import os
import platform
import re
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Sequence
from pathlib import Path

from audit.analysis.verdicts import ExitCode
from audit.capture.installed import find_browser, is_debian, require_browser
from audit.messages import AuditError
from audit.vision.tesseract_setup import find_tesseract, install_command

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# Without a wheel, pip would start a compiler, and fail much later and far less clearly.
_PIP_INSTALL = (str(PYTHON), "-m", "pip", "install", "--quiet", "--only-binary", ":all:")
# What may be left out, least first. Typed boards, the log and the page need none of it.
_DISPENSABLE = (
    (),
    ("onnxruntime", "rapidocr"),
    ("onnxruntime", "rapidocr", "av"),
    ("onnxruntime", "rapidocr", "av", "opencv-python-headless"),
)
# The tests draw boards in several fonts, and Playwright's driver needs a library that a bare Debian lacks.
_TEST_PACKAGES = ("fonts-dejavu-core", "fonts-liberation", "libatomic1")
_EXAMPLE = ("run", "data/shots", "data/typed-log.csv", "--out", "reports/practice")
_TYPED_EXAMPLE = ("run", "data/typed-log.csv", "--goal", "standard", "--out", "reports/practice")


class SetUpError(Exception):
    pass


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python3 -m audit.bootstrap", description=__doc__.splitlines()[0])
    parser.add_argument("--test", action="store_true", help="also install what the tests need, and run them")
    parser.add_argument("--no-run", action="store_true", help="only install")
    args = parser.parse_args(arguments)
    try:
        if missing := _install(args.test):
            print(f"\nImages cannot be read here, without {', '.join(missing)}: see docs/install.md.")
            print("Typed boards, `log` and the page of `serve` work.")
        if args.no_run:
            return 0
        if args.test:
            require_browser()
            return _call([str(PYTHON), "-m", "pytest", "-q", "-n", "auto", "--dist", "worksteal"])
        return _example(_TYPED_EXAMPLE if missing else _EXAMPLE)
    except (SetUpError, AuditError) as error:
        print(f"bootstrap: {error}", file=sys.stderr)
        return ExitCode.COULD_NOT_RUN


def _install(for_tests: bool) -> list[str]:
    """Install all that this system can have, and give the names of what it cannot."""
    if not (ROOT / "pyproject.toml").exists():
        raise SetUpError("run this in a checkout of slide-audit")
    _make_venv()
    print("Checking that every Python package has a wheel for this system.", flush=True)
    wanted, left_out = installable(requirements(for_tests), _DISPENSABLE[:1] if for_tests else _DISPENSABLE)
    try:
        _run_all(system_commands(for_tests))
    except SetUpError as error:
        if for_tests:
            raise
        print(f"bootstrap: {error}", file=sys.stderr)  # it was only Tesseract
    print(f"Installing slide-audit and its Python packages (up to 700 MB) into {VENV.name}.", flush=True)
    if _call([*_PIP_INSTALL, *wanted]) or _call([*_PIP_INSTALL, "--no-deps", "-e", "."]):
        raise SetUpError("pip could not install the packages")
    return [*left_out] + ["Tesseract"] * (not find_tesseract())


def _make_venv() -> None:
    """Make `.venv`, or give pip to one that has none, such as uv makes."""
    commands = []
    if not PYTHON.with_name("activate").exists():  # a failed attempt leaves python behind, but not this
        commands.append([sys.executable, "-m", "venv", str(VENV)])
    elif not shutil.which("pip", path=PYTHON.parent):
        commands.append([str(PYTHON), "-m", "ensurepip", "--default-pip"])
    if commands and shutil.which("apt-get") and not importlib.util.find_spec("ensurepip"):
        _run_all(_apt_install([f"python{sys.version_info.major}.{sys.version_info.minor}-venv"]))
    _run_all(commands)


def requirements(for_tests: bool) -> dict[str, str]:
    """By package. The `ocr` extra comes last, so that pip, and not a marker, says whether it can be had."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = project["optional-dependencies"]
    lines = project["dependencies"] + [
        line for name in (extras if for_tests else ["ocr"]) for line in extras[name]
    ]
    by_name = {re.split(r"[^\w.-]", line)[0]: line for line in lines}
    return {name: line for name, line in by_name.items() if name != project["name"]}


def installable(wanted: dict[str, str], choices: Sequence[Sequence[str]]) -> tuple[list[str], Sequence[str]]:
    """The requirements that pip can meet with wheels, and the first choice of names to leave out for that."""
    for left_out in choices:
        rest = [line for name, line in wanted.items() if name not in left_out]
        trial = subprocess.run(
            [*_PIP_INSTALL, "--dry-run", *rest], capture_output=True, text=True, errors="replace", check=False
        )
        if trial.returncode == 0:
            return rest, left_out
    raise SetUpError(
        f"no package was installed. Either one has no wheel for Python {platform.python_version()} on "
        f"{platform.system()} {platform.machine()}, or pip is offline. If it is online, delete "
        f"{VENV.name} and run this with an older Python, from 3.11 on. pip said:\n"
        + "\n".join(trial.stderr.splitlines()[-8:])
    )


def system_commands(for_tests: bool) -> list[list[str]]:
    """What must be run, with the system's own package manager, for the programs that pip cannot install."""
    if not shutil.which("apt-get"):
        command = None if find_tesseract() else install_command()
        return [_as_root(command)] if command else []
    packages = ["tesseract-ocr"] * (not find_tesseract())
    if for_tests:
        packages += ["git"] * (not shutil.which("git"))
        if is_debian():
            packages += ["chromium"] * (not find_browser())
            packages += ["firefox-esr"] * (not shutil.which("firefox-esr"))
        packages += [package for package in _TEST_PACKAGES if not Path("/usr/share/doc", package).exists()]
    return _apt_install(packages) if packages else []


def _apt_install(packages: Sequence[str]) -> list[list[str]]:
    install = ["apt-get", "install", "-y", "--no-install-recommends", *packages]
    return [_as_root(["apt-get", "update"]), _as_root(install)]


def _as_root(command: list[str]) -> list[str]:
    needs_root = hasattr(os, "geteuid") and os.geteuid() != 0 and Path(command[0]).name != "brew"
    return ["sudo", *command] if needs_root else command


def _example(arguments: Sequence[str]) -> int:
    print(f"\nThe example: slide-audit {' '.join(arguments)}\n", flush=True)
    if _call([str(PYTHON), "-m", "audit", *arguments]) != ExitCode.FAULTY:
        raise SetUpError("the example audit should have found the practice game faulty")
    activate = r".venv\Scripts\activate" if os.name == "nt" else ". .venv/bin/activate"
    print(f"\nIt works: the example game is meant to be faulty. To use slide-audit yourself: {activate}")
    return 0


def _run_all(commands: Sequence[Sequence[str]]) -> None:
    for command in commands:
        print(f"Running: {_shown(command)}", flush=True)
        if _call(command):
            raise SetUpError(f"this failed: {_shown(command)}")


def _shown(command: Sequence[str]) -> str:
    return " ".join(word.removeprefix(f"{ROOT}{os.sep}") for word in command)


def _call(command: Sequence[str]) -> int:
    try:
        return subprocess.call(command, cwd=ROOT, env={**os.environ, "DEBIAN_FRONTEND": "noninteractive"})
    except OSError as error:
        raise SetUpError(f"{_shown(command)}: {error.strerror}") from error


if __name__ == "__main__":
    sys.exit(main())
