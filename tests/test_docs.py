"""Every command and Python example in the manual and in `--help` is run here."""

import importlib
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from audit.cli import COMMANDS, main
from tests.deals import deals
from tests.visiting import state_at

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("README*.md")), ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language, page):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL
    )


def commands():
    """Each block's lines in order, since a later one may use what an earlier one made."""
    texts = {f"{page.name}-{n}": text for page in PAGES for n, text in enumerate(blocks("sh", page), start=1)}
    texts |= {f"{name}-help": importlib.import_module(f"audit.commands.{name}").EXAMPLE for name in COMMANDS}
    for name, text in texts.items():
        lines = [line.strip() for line in text.replace("\\\n", " ").splitlines()]
        if lines := [line for line in lines if re.search(r"(^|\| )slide-audit ", line)]:
            yield pytest.param(lines, id=name)


@pytest.fixture
def checkout(tmp_path):
    """A folder like a user's: the samples, and a generator of their own."""
    shutil.copytree(ROOT / "data", tmp_path / "data")
    programs = {
        "slide-audit": f'exec {shlex.quote(sys.executable)} -m audit "$@"',
        "my-generator": f"cat {shlex.quote(str(tmp_path / 'bin/deals.txt'))}",
    }
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/deals.txt").write_text("\n".join(deals(1000)))
    for name, script in programs.items():
        (tmp_path / "bin" / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "bin" / name).chmod(0o755)
    environment = {
        "PATH": os.pathsep.join([str(tmp_path / "bin"), os.environ["PATH"]]),
        "PYTHONPATH": str(ROOT),
        "BROWSER": "true",
    }
    return {"cwd": tmp_path, "env": os.environ | environment, "text": True}


@pytest.mark.skipif(sys.platform == "win32", reason="the manual's commands are run by sh")
@pytest.mark.parametrize("lines", list(commands()))
def test_each_command_runs(checkout, lines):
    for line in lines:
        if line.startswith("slide-audit serve"):
            with subprocess.Popen(["sh", "-c", f"exec {line}"], stdout=subprocess.PIPE, **checkout) as server:
                try:
                    assert "standing" in state_at(server.stdout.readline())
                finally:
                    server.kill()
            continue
        typed = "\n".join(deals(2))
        done = subprocess.run(["sh", "-c", line], input=typed, capture_output=True, check=False, **checkout)
        stated = re.search(r"# exits (\d)", line)
        assert done.returncode in ([int(stated[1])] if stated else [0, 1, 3]), f"{line}\n{done.stderr}"
        assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if any("from audit" in text for text in blocks("python", page))],
    ids=lambda page: page.name,
)
def test_each_python_example_runs(checkout, page):
    (checkout["cwd"] / "my_game.py").write_text(
        f"BOARDS = iter({deals(1000)!r})\ndef new_board(size): return next(BOARDS)\n"
    )
    for text in filter(lambda text: "from audit" in text, blocks("python", page)):
        code = text + "".join(f"\n{name}()" for name in re.findall(r"^def (test_\w+)", text, re.MULTILINE))
        done = subprocess.run([sys.executable, "-c", code], capture_output=True, check=False, **checkout)
        assert done.returncode == 0, done.stderr


def test_the_example_protocol_loads(tmp_path):
    from audit.store.protocols import load_protocol

    [text] = blocks("toml", ROOT / "docs/protocols.md")
    (tmp_path / "mine.toml").write_text(text, encoding="utf-8")
    assert load_protocol(tmp_path / "mine.toml").allowed_misreads == 0.02


@pytest.mark.parametrize("name", COMMANDS)
def test_each_help_has_an_example(capsys, name):
    with pytest.raises(SystemExit):
        main([name, "--help"])
    assert f"slide-audit {name} " in capsys.readouterr().out.partition("example:")[2]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_benchmarks_that_the_manual_names_still_load():
    """They are timed and long, so they are not run here."""
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    names = set(re.findall(r"python -m (tests\.[\w.]*\w)", manual))
    assert names
    assert all(callable(importlib.import_module(name).main) for name in names)
