"""Extract the messages from the source, and bring a catalogue up to date with them.

    python -m tests.messages.catalogue AREA

drops stale entries from every catalogue, and adds the messages that have no Japanese to
audit/messages/ja/AREA.po, to be filled in.
"""

import ast
import sys
from functools import cache
from pathlib import Path
from typing import NamedTuple

import jinja2
import polib

from audit.messages.languages import catalogue_files

PACKAGE = Path(__file__).parents[2] / "audit"
LITERALS = {"Message": 2, "Plural": 3, "t": 2, "tn": 3}  # how many of a call's arguments are literals
HEADER = {
    "Language": "ja",
    "Content-Type": "text/plain; charset=UTF-8",
    "Plural-Forms": "nplurals=1; plural=0;",
}


class Use(NamedTuple):
    """One place where a message is made. A text that is no literal is None."""

    path: Path
    line: int
    texts: tuple  # the code, the English, and its plural if it has one
    names: frozenset  # of the values given; None stands for **values

    @property
    def key(self):
        return self.texts[:2]


def _in_python(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("Message", "Plural"):
            texts = [arg.value if isinstance(arg, ast.Constant) else None for arg in node.args]
            texts += [None] * (LITERALS[node.func.id] - len(texts))
            yield Use(path, node.lineno, tuple(texts), frozenset(keyword.arg for keyword in node.keywords))


def _in_template(path):
    for node in jinja2.Environment().parse(path.read_text(encoding="utf-8")).find_all(jinja2.nodes.Call):
        if getattr(node.node, "name", "") in ("t", "tn"):
            texts = [arg.value if isinstance(arg, jinja2.nodes.Const) else None for arg in node.args]
            texts += [None] * (LITERALS[node.node.name] - len(texts))
            names = {keyword.key for keyword in node.kwargs} | ({None} if node.dyn_kwargs else set())
            yield Use(path, node.lineno, tuple(texts), frozenset(names))


def templates():
    return sorted(path for path in PACKAGE.glob("**/templates/*") if path.suffix != ".css")


@cache
def uses():
    modules = sorted(set(PACKAGE.rglob("*.py")) - {PACKAGE / "messages" / "templates.py"})
    found = [use for path in modules for use in _in_python(path)]
    found += [use for path in templates() for use in _in_template(path)]
    return sorted(found, key=lambda use: (use.path, use.line))


def entry_for(use, japanese=""):
    code, english, *plural = use.texts
    if plural:
        return polib.POEntry(msgctxt=code, msgid=english, msgid_plural=plural[0], msgstr_plural={0: japanese})
    return polib.POEntry(msgctxt=code, msgid=english, msgstr=japanese)


def save(path, entries):
    file = polib.POFile(wrapwidth=0)
    file.metadata = HEADER
    file.extend(sorted(entries, key=lambda entry: entry.msgctxt))
    file.save(str(path), newline="\n")


def update(area):
    wanted = {use.key: use for use in uses() if None not in use.texts}
    kept = {path: [] for path in [*catalogue_files("ja"), PACKAGE / "messages" / "ja" / f"{area}.po"]}
    for path in catalogue_files("ja"):
        kept[path] = [e for e in polib.pofile(str(path)) if wanted.pop((e.msgctxt, e.msgid), None)]
    kept[PACKAGE / "messages" / "ja" / f"{area}.po"] += map(entry_for, wanted.values())
    for path, entries in kept.items():
        save(path, entries)


def main():
    update(sys.argv[1])


if __name__ == "__main__":
    main()
