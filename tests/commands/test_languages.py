"""The command line in Japanese."""

import argparse
import json
import os
import subprocess
import sys

import pytest

from audit.cli import COMMANDS, main
from audit.messages.columns import width
from tests.deals import deals
from tests.messages.english import english_in

BOARDS = [*deals(12), *deals(3, solvable=False), "1 1 3/4 5 6/7 8 0", "1 2 3/4 5 6/7 8 0", "1 2 3/4 5"]


def printed(capsys, *arguments):
    try:
        code = main([*map(str, arguments)])
    except SystemExit as stop:
        code = stop.code
    return code, "".join(capsys.readouterr())


@pytest.mark.parametrize("command", [[], *([name] for name in COMMANDS)], ids=str)
def test_help_is_japanese_and_fits_the_terminal(capsys, monkeypatch, command):
    monkeypatch.setenv("COLUMNS", "80")
    code, text = printed(capsys, *command, "--help", "--lang", "ja")
    explanation = text.partition("例:")[0]
    assert (code, text[:3], english_in(explanation)) == (0, "使い方", [])
    assert [line for line in explanation.splitlines() if width(line) > 80] == []


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["nonsense"],
        ["run"],
        ["run", "absent.txt"],
        ["run", "1 2/0 3", "--size"],
        ["run", "1 2/0 3", "--size", "big"],
        ["run", "1 2/0 3", "--protocol", "absent"],
        ["run", "1 2/0 3", "--goal", "snial"],
        ["check", "1 2/0 3", "--unknown"],
        ["generate", "--method", "walk", "--size", "3x3", "--moves", "100001"],
    ],
    ids=str,
)
def test_errors_are_japanese(capsys, arguments):
    code, text = printed(capsys, "--lang=ja", *arguments)
    assert (code, text.splitlines()[-1].isascii(), english_in(text)) == (2, False, [])


@pytest.mark.parametrize(
    "arguments",
    [
        ["check", "1 2 3/4 5 6/8 7 0", "--explain", "--solve"],
        ["check", BOARDS[0], "--goal", "標準", "--goal", "うずまき", "--solve"],
        ["check", "1 1 3/4 5 6/7 8 0"],
        ["trace", "1 2/3 0", "1 2/0 3", "2 1/0 3"],
    ],
    ids=lambda arguments: arguments[0],
)
def test_answers_are_japanese(capsys, arguments):
    code, text = printed(capsys, *arguments, "--lang", "ja")
    assert code != 2, text
    assert (text.isascii(), english_in(text)) == (False, [])


def test_what_programs_read_is_the_same_in_both_languages(capsys, tmp_path):
    (tmp_path / "boards.txt").write_text("\n".join(BOARDS), encoding="utf-8")
    run = ["run", tmp_path / "boards.txt", "--goal", "standard", "--protocol", "twenty-trials", "--out"]
    texts = {name: printed(capsys, *run, tmp_path / name, "--lang", name)[1] for name in ("en", "ja")}
    assert english_in(texts["en"])
    assert english_in(texts["ja"]) == []
    for name in ("trials.csv", "summary.json"):
        assert (tmp_path / "en" / name).read_bytes() == (tmp_path / "ja" / name).read_bytes()
    answers = [printed(capsys, "check", BOARDS[-3], "--json", "--lang", name)[1] for name in ("en", "ja")]
    assert json.loads(answers[0]) == json.loads(answers[1])


def test_the_locale_chooses_and_the_flag_overrules(capsys, monkeypatch):
    monkeypatch.delenv("LANGUAGE", raising=False)
    monkeypatch.setenv("LC_ALL", "ja_JP.UTF-8")
    assert "解ける配置" in printed(capsys, "check", "1 2/0 3")[1]
    assert "SOLVABLE" in printed(capsys, "--lang", "en", "check", "1 2/0 3")[1]
    assert argparse.ArgumentParser().format_usage().startswith("usage: ")


@pytest.mark.parametrize(("stream", "written"), [("cp932", "cp932"), ("cp1252", "utf-8")])
def test_japanese_prints_in_any_code_page(root, stream, written):
    command = [sys.executable, "-m", "audit", "check", "1 2/0 3", "--explain", "--lang", "ja"]
    environment = os.environ | {"PYTHONIOENCODING": stream}
    text = subprocess.run(command, cwd=root, env=environment, capture_output=True, check=True).stdout.decode(
        written
    )
    assert "解ける配置" in text
    assert "\\u" not in text
