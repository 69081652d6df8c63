"""Every command and Python example in the manual and in `--help` is run here."""

import importlib
import os
import re
import shlex
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

from audit.cli import COMMANDS, main
from tests.deals import deals
from tests.running import ROOT
from tests.visiting import state_at

PAGES = [*sorted(ROOT.glob("README*.md")), ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language, page):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL
    )


def commands():
    """Each block's lines in order, since a later one may use what an earlier one made."""
    texts = {f"{page.name}-{n}": text for page in PAGES for n, text in enumerate(blocks("sh", page), start=1)}
    texts |= {f"{name}-help": importlib.import_module(f"audit.commands.{name}").EXAMPLE for name in COMMANDS}
    seen = set()
    for name, text in texts.items():
        lines = [line.strip() for line in text.replace("\\\n", " ").splitlines()]
        if lines := [line for line in lines if re.search(r"(^|\| )slide-audit ", line)]:
            bare = {line.partition("#")[0].strip() for line in lines}
            is_a_variant = bare <= seen or name == "capture-help"
            seen |= bare
            yield pytest.param(lines, id=name, marks=[pytest.mark.exhaustive] * is_a_variant)


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """Work in a folder like a user's, with the samples."""
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def serves_a_page(arguments):
    environment = os.environ | {"PYTHONPATH": str(ROOT), "BROWSER": "true"}
    command = [sys.executable, "-m", "audit", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
        try:
            return "standing" in state_at(server.stdout.readline())
        finally:
            server.kill()


@pytest.mark.parametrize("lines", list(commands()))
def test_each_command_exits_as_its_line_says(cli, checkout, lines):
    for line in lines:
        piped = "\n".join(deals(2))  # what a user types into `log`
        for program, *arguments in (shlex.split(part, comments=True) for part in line.split(" | ")):
            if program == "my-generator":
                piped = "\n".join(deals(1000))
            elif arguments[0] == "serve":
                assert serves_a_page(arguments)
            else:
                done = cli(*arguments, stdin=piped, cwd=checkout)
                stated = re.search(r"# exits (\d)", line)
                assert done.returncode == (int(stated[1]) if stated else 0), f"{line}\n{done.stderr}"
                piped = done.stdout


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if any("from audit" in text for text in blocks("python", page))],
    ids=lambda page: page.name,
)
def test_each_python_example_runs(checkout, monkeypatch, page):
    boards = iter(deals(1000))
    monkeypatch.setitem(sys.modules, "my_game", SimpleNamespace(new_board=lambda size: next(boards)))
    for text in filter(lambda text: "from audit" in text, blocks("python", page)):
        calls = "".join(f"\n{name}()" for name in re.findall(r"^def (test_\w+)", text, re.MULTILINE))
        exec(text + calls, {})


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


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_benchmarks_that_the_manual_names_still_load():
    """They are timed and long, so they are not run here."""
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    names = set(re.findall(r"python -m (tests\.[\w.]*\w)", manual))
    assert names
    assert all(callable(importlib.import_module(name).main) for name in names)
