"""Installing: the wheel, the declared dependencies, the bootstrap, and doing without the OCR engine."""

import ast
import os
import re
import shutil
import subprocess
import sys
import tomllib
import venv
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement

from audit import AuditError, bootstrap
from audit.vision.libraries import needing_image_libraries
from tests.visiting import state_at

PARTS = ("audit", "protocols", "pyproject.toml", "README.md", "LICENSE")


@pytest.fixture
def source(root, tmp_path):
    copy = tmp_path / "source"
    copy.mkdir()
    for name in PARTS:
        if (root / name).is_dir():
            shutil.copytree(root / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(root / name, copy)
    return copy


def wheel(source):
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", source], check=True, capture_output=True)
    return next((source / "dist").glob("*.whl"))


def git_url(source):
    git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for command in (["init"], ["add", "."], ["commit", "-m", "all"]):
        subprocess.run([*git, *command], check=True, capture_output=True)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [wheel, git_url])
def test_an_installed_copy_runs(root, source, tmp_path, package):
    site = tmp_path / "site"
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--target", site]
    subprocess.run([*install, package(source)], check=True, capture_output=True)
    shutil.rmtree(source)

    def run(*command):
        return subprocess.run(
            command,
            cwd=tmp_path,
            env={**os.environ, "PYTHONPATH": str(site), "PYTHONUTF8": "1"},
            capture_output=True,
            encoding="utf-8",
            check=False,
        )

    assert run(sys.executable, "-c", "import audit; print(audit.__file__)").stdout.startswith(str(site))
    done = run(site / "bin/slide-audit", "run", "1 2/0 3", "--protocol", "katachi-no-aida", "--out", "out")
    assert done.returncode == 3, done.stderr
    assert "かたちのあいだ" in (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert "解ける配置" in run(sys.executable, "-m", "audit", "check", "1 2/0 3", "--lang", "ja").stdout
    assert files_of(site / "audit") >= files_of(root / "audit")


def files_of(package):
    return {path.relative_to(package) for path in package.rglob("*.*") if "__pycache__" not in path.parts}


def test_what_is_imported_is_declared_and_the_reverse(root):
    project = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = [
        line for name, lines in project["optional-dependencies"].items() if name != "dev" for line in lines
    ]
    declared = {re.split(r"[^\w-]", line)[0] for line in [*project["dependencies"], *extras]}
    modules = {
        (getattr(node, "module", None) or alias.name).partition(".")[0]
        for path in (root / "audit").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
    }
    packages = packages_distributions()
    imported = {
        packages.get(module, [module])[0].lower().replace("_", "-")
        for module in modules - {"audit", *sys.stdlib_module_names}
    }
    # RapidOCR's wheel holds the model, and openpyxl guards against XML bombs if it finds defusedxml.
    assert imported | {"rapidocr", "defusedxml"} == declared


WITHOUT_IMAGE_LIBRARIES = """
import sys
sys.modules.update(cv2=None, onnxruntime=None, rapidocr=None)
from audit.cli import start
sys.exit(start())
"""


def test_typed_boards_the_log_and_the_page_need_no_image_library(root, tmp_path):
    def command(*arguments):
        return [sys.executable, "-c", WITHOUT_IMAGE_LIBRARIES, *map(str, arguments)]

    def run(*arguments):
        options = {"input": "3 1 2/4 5 6/7 8 0\n", "capture_output": True, "text": True, "cwd": root}
        return subprocess.run(
            command(*arguments, "--goal", "standard", "--out", tmp_path / "out"), check=False, **options
        )

    assert run("run", "data/typed-log.csv").returncode == 1
    (tmp_path / "page").mkdir()
    assert run("log", tmp_path / "page/log.csv").returncode == 0
    done = run("run", "data/shots/01.png")
    assert done.returncode == 2
    assert "is not installed. Run `pip install " in done.stderr
    serve = command("serve", tmp_path / "page", "--no-browser")
    with subprocess.Popen(serve, cwd=root, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert "solvable" in state_at(server.stdout.readline())
        finally:
            server.kill()


def test_a_library_that_windows_cannot_load_gets_a_hint(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(AuditError, match=r"DLL load failed.*Visual C\+\+"), needing_image_libraries():
        raise ImportError("DLL load failed", name="onnxruntime_pybind11_state")
    with pytest.raises(ImportError), needing_image_libraries():
        raise ImportError("our own mistake", name="audit.absent")


def test_an_old_python_is_told_what_is_needed(root):
    source = (root / "audit/__init__.py").read_text(encoding="utf-8")
    ast.parse(source, feature_version=(3, 7))
    code = "import sys, runpy; sys.version_info = (3, 9); runpy.run_module('audit.bootstrap')"
    done = subprocess.run([sys.executable, "-c", code], cwd=root, capture_output=True, check=False)
    assert done.returncode == 2
    assert done.stderr.startswith(b"slide-audit needs Python 3.11 or newer")


@pytest.fixture
def pip_without(monkeypatch):
    """Play a pip that has no wheel of some packages, and note what the bootstrap then runs for real."""

    def play(*absent):
        def dry_run(command, **_):
            assert "--dry-run" in command
            lacking = [word for word in command if word.startswith(absent)]
            return subprocess.CompletedProcess(
                command, len(lacking), "", f"No matching distribution: {lacking}"
            )

        called = []
        monkeypatch.setattr(bootstrap.subprocess, "run", dry_run)
        monkeypatch.setattr(bootstrap, "_make_venv", lambda: None)
        monkeypatch.setattr(
            bootstrap, "_call", lambda command: called.append(" ".join(command)) or "run" in command
        )
        return called

    return play


def test_a_missing_wheel_stops_the_bootstrap_before_it_installs(pip_without, capsys):
    called = pip_without("scipy")
    assert (bootstrap.main([]), called) == (2, [])
    assert "scipy" in capsys.readouterr().err


def test_the_bootstrap_does_without_the_ocr_engine(pip_without, capsys):
    called = pip_without("onnxruntime")
    assert bootstrap.main([]) == 0
    assert [name in " ".join(called) for name in ("opencv", "onnxruntime", "data/shots")] == [
        True,
        False,
        False,
    ]
    assert "Images cannot be read here, without onnxruntime" in capsys.readouterr().out


def test_the_bootstrap_asks_debian_for_just_what_is_missing(monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda name: f"/usr/bin/{name}")
    monkeypatch.setattr(os, "geteuid", lambda: 1000, raising=False)
    assert bootstrap.system_commands(for_tests=False) == []
    monkeypatch.setattr(bootstrap, "find_tesseract", lambda: None)
    assert bootstrap.system_commands(for_tests=False) == [
        ["sudo", "apt-get", "update"],
        ["sudo", "apt-get", "install", "-y", "--no-install-recommends", "tesseract-ocr"],
    ]


@pytest.mark.parametrize("system", ["debian", "ubuntu"])
def test_the_tests_get_browsers_where_apt_has_them(monkeypatch, system):
    monkeypatch.setattr(shutil, "which", lambda name: None if "firefox" in name else f"/usr/bin/{name}")
    monkeypatch.setattr(bootstrap, "find_browser", lambda: None)
    monkeypatch.setattr(bootstrap.platform, "freedesktop_os_release", lambda: {"ID": system})
    asked = {word for command in bootstrap.system_commands(for_tests=True) for word in command}
    assert asked & {"chromium", "firefox-esr"} == (
        {"chromium", "firefox-esr"} if system == "debian" else set()
    )


def test_an_environment_with_no_pip_is_given_one(monkeypatch, tmp_path):
    venv.create(tmp_path, with_pip=False)
    python = tmp_path / bootstrap.PYTHON.relative_to(bootstrap.VENV)
    monkeypatch.setattr(bootstrap, "PYTHON", python)
    bootstrap._make_venv()
    assert subprocess.check_output([python, "-m", "pip", "--version"]).startswith(b"pip ")


@pytest.mark.parametrize(
    ("python", "system", "machine", "has_engine"),
    [
        ("3.13", "win32", "ARM64", True),  # what Python for x64 reports on an Arm machine
        ("3.14", "darwin", "arm64", True),
        ("3.14", "darwin", "x86_64", False),
        ("3.15", "linux", "x86_64", False),
    ],
)
def test_pip_takes_the_ocr_engine_where_it_has_a_wheel(root, python, system, machine, has_engine):
    lines = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
    engine = [each for each in map(Requirement, lines) if each.name in ("onnxruntime", "rapidocr")]
    there = {"python_version": python, "sys_platform": system, "platform_machine": machine}
    assert [each.marker.evaluate(there) for each in engine] == [has_engine] * 2


def test_the_tests_get_the_library_that_playwright_needs(monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda name: f"/usr/bin/{name}")
    monkeypatch.setattr(bootstrap.Path, "exists", lambda path: "libatomic1" not in str(path))
    assert bootstrap.system_commands(for_tests=True)[-1][-1] == "libatomic1"
