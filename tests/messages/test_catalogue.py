"""Every message has its Japanese, and no English reaches users except as a message.

After changing a message, run `python -m tests.messages.catalogue AREA`, and fill in what it adds.
"""

import ast
import re
import tomllib
from collections import Counter
from functools import cache
from string import Formatter

import jinja2
import polib
import pytest

from audit.messages.languages import catalogue, catalogue_files
from audit.store.protocols import protocol_names
from tests.messages.catalogue import PACKAGE, templates, uses
from tests.messages.english import english_in

# Where English is right: the catalogue is not installed yet, or the reader is a programmer.
ENGLISH_MODULES = ("__init__.py", "bootstrap.py", "api/__init__.py")
ENGLISH_CALLS = re.compile(r"Message|Plural|(Runtime|Assertion|NotImplemented|Type)Error|re\.\w+|.*\.split")
ON_PURPOSE = "# English:"  # on a statement, followed by the reason


@cache
def entries():
    return [entry for path in catalogue_files("ja") for entry in polib.pofile(str(path))]


def japanese_of(use):
    """As the program finds it. With no translation, it is the English."""
    code, *english = use.texts
    translations = catalogue("ja")
    return translations.npgettext(code, *english, 2) if english[1:] else translations.pgettext(code, *english)


def fields(text):
    named = {name for _, name, _, _ in Formatter().parse(text) if name is not None}
    return named | set(re.findall(r"%(?:\(\w+\))?[sr]", text))


def place(use):
    return f"{use.path.relative_to(PACKAGE).as_posix()}:{use.line}"


def test_codes_and_english_are_literals():
    assert len(uses()) > 100
    assert [place(use) for use in uses() if None in use.texts] == []


def test_a_code_has_one_english():
    codes = Counter(texts[0] for texts in {use.texts for use in uses()})
    assert [code for code, times in codes.items() if times > 1] == []


def test_every_message_has_japanese():
    translated = {(entry.msgctxt, entry.msgid) for entry in entries() if entry.translated()}
    assert [f"{place(use)}: {use.texts[0]}" for use in uses() if use.key not in translated] == []


def test_an_entry_is_plural_exactly_when_its_message_is():
    plural = {(entry.msgctxt, entry.msgid) for entry in entries() if entry.msgid_plural}
    assert plural == {use.key for use in uses() if len(use.texts) == 3}


def test_no_entry_is_stale_or_entered_twice():
    keys, used = Counter((entry.msgctxt, entry.msgid) for entry in entries()), {use.key for use in uses()}
    assert [key for key, times in keys.items() if times > 1 or key not in used] == []


def test_every_gap_has_a_value_and_the_japanese_drops_none():
    wrong = []
    for use in uses():
        japanese = japanese_of(use)
        gaps = {name for text in (*use.texts[1:], japanese) for name in fields(text) if name[:1] != "%"}
        if not (None in use.names or gaps <= use.names) or not fields(use.texts[-1]) <= fields(japanese):
            wrong.append(f"{place(use)}: {use.texts[0]}")
    assert wrong == []


def test_the_japanese_prints_on_a_cp932_console():
    texts = [
        *map(japanese_of, uses()),
        *(path.read_text("utf-8") for path in PACKAGE.parent.glob("protocols/*")),
    ]
    assert {character for character in "".join(texts) if not character.encode("cp932", "ignore")} == set()


@pytest.mark.parametrize("name", protocol_names())
def test_a_shipped_protocol_has_japanese(name):
    stored = tomllib.loads((PACKAGE.parent / "protocols" / f"{name}.toml").read_text(encoding="utf-8"))
    assert stored["ja"].keys() == {"title", "description", "steps"}
    assert english_in(str(stored["ja"])) == []


def plain_strings(node, lines):
    """The string literals that could be shown as they are."""
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    is_simple = isinstance(node, ast.stmt) and not hasattr(node, "body")
    if is_docstring or (is_simple and ON_PURPOSE in "".join(lines[node.lineno - 1 : node.end_lineno])):
        return
    if isinstance(node, ast.Call) and ENGLISH_CALLS.fullmatch(ast.unparse(node.func)):
        children = node.keywords
    else:
        children = [node.test] if isinstance(node, ast.Assert) else ast.iter_child_nodes(node)
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node
    for child in children:
        yield from plain_strings(child, lines)


def english_in_source(source):
    strings = plain_strings(ast.parse(source), source.split("\n"))
    return [f"{node.lineno}: {node.value}" for node in strings if english_in(node.value)]


def test_the_search_for_english_finds_it():
    assert english_in_source('say(f"{name} is not a board")') == ["1:  is not a board"]
    assert english_in_source('Message("code", "the {x} is wrong", x="the goal")') == ["1: the goal"]


def test_no_module_holds_an_english_sentence_outside_a_message():
    paths = sorted(set(PACKAGE.rglob("*.py")) - {PACKAGE / name for name in ENGLISH_MODULES})
    found = [
        f"{path.relative_to(PACKAGE)}:{text}"
        for path in paths
        for text in english_in_source(path.read_text(encoding="utf-8"))
    ]
    assert found == []


def test_no_template_holds_words_outside_a_message():
    found = []
    for path in templates():
        tree = jinja2.Environment().parse(path.read_text(encoding="utf-8"))
        html = "0".join(node.data for node in tree.find_all(jinja2.nodes.TemplateData))
        html = re.sub(
            r"(?s)<(style|script|code|pre|kbd)\b.*?</\1>|<!--.*?-->|&\w+;|slide-audit|English", "", html
        )
        html = re.sub(r' (?:style|class)="[^"]*"', "", html)  # a macro may give an attribute by itself
        shown = re.findall(r'\b(?:alt|title|placeholder|aria-label)="([^"]*)"', html)
        text = " ".join([re.sub(r"<[^>]*>", " ", html), *shown])
        found += [(path.name, word) for word in re.findall(r"[A-Za-z]{3,}(?: [A-Za-z]+)*", text)]
    assert found == []


def test_no_script_of_the_page_holds_an_english_sentence():
    scripts = {path.name: path.read_text(encoding="utf-8") for path in PACKAGE.glob("web/static/*.js")}
    assert scripts
    comment_or_string = re.compile(r"""/\*.*?\*/|//[^\n]*|("[^"\n]*"|'[^'\n]*'|`[^`]*`)""", re.DOTALL)
    assert [
        (name, s) for name, js in scripts.items() for s in comment_or_string.findall(js) if english_in(s)
    ] == []


def test_the_japanese_keeps_to_the_glossary():
    counted = r"(出題|試行|盤面)[がをは]?\{[^}]*\}[回個]|\{[^}]*\}[回個]の(出題|試行|盤面)"
    texts = [
        entry.msgstr or entry.msgstr_plural[0]
        for path in catalogue_files("ja")
        for entry in polib.pofile(str(path))
    ]
    assert [text for text in texts if re.search(f"偶奇の確認|コピーとして|{counted}", text)] == []
