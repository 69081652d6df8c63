"""Installed away from the checkout, the program still has its protocols, templates and page."""

import os
import shutil
import subprocess
import sys

import pytest

from audit import bootstrap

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
def test_an_installed_copy_runs(source, tmp_path, package):
    site = tmp_path / "site"
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--target", site]
    subprocess.run([*install, package(source)], check=True, capture_output=True)
    shutil.rmtree(source)

    def run(*command):
        return subprocess.run(
            command,
            cwd=tmp_path,
            env={**os.environ, "PYTHONPATH": str(site)},
            capture_output=True,
            text=True,
            check=False,
        )

    assert run(sys.executable, "-c", "import audit; print(audit.__file__)").stdout.startswith(str(site))
    done = run(site / "bin/slide-audit", "run", "1 2/0 3", "--protocol", "katachi-no-aida", "--out", "out")
    assert done.returncode == 3, done.stderr
    assert "かたちのあいだ" in (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert (site / "audit/web/static/page.js").exists()


def test_the_bootstrap_asks_debian_for_just_what_is_missing(monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda name: f"/usr/bin/{name}")
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    assert bootstrap.system_commands(for_tests=False) == []
    monkeypatch.setattr(bootstrap, "find_tesseract", lambda: None)
    assert bootstrap.system_commands(for_tests=False) == [
        ["sudo", "apt-get", "update"],
        ["sudo", "apt-get", "install", "-y", "--no-install-recommends", "tesseract-ocr"],
    ]


def test_the_tests_get_the_library_that_playwright_needs(monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda name: f"/usr/bin/{name}")
    monkeypatch.setattr(bootstrap.Path, "exists", lambda path: "libatomic1" not in str(path))
    assert bootstrap.system_commands(for_tests=True)[-1][-1] == "libatomic1"
