"""argparse in the user's language: its own words, and help that wraps wide characters."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from audit.messages import LANGUAGES, Message, words
from audit.messages.columns import width

# The English is argparse's own, with its % fields.
_PHRASES = {
    str(message): message
    for message in (
        Message("argparse-usage", "usage: "),
        Message("argparse-positionals", "positional arguments"),
        Message("argparse-options", "options"),
        Message("argparse-help", "show this help message and exit"),
        Message("argparse-error", "%(prog)s: error: %(message)s\n"),
        Message("argparse-argument", "argument %(argument_name)s: %(message)s"),
        Message("argparse-unrecognized", "unrecognized arguments: %s"),
        Message("argparse-required", "the following arguments are required: %s"),
        Message("argparse-one-required", "one of the arguments %s is required"),
        Message("argparse-not-allowed", "not allowed with argument %s"),
        Message("argparse-takes-no-value", "ignored explicit argument %r"),
        Message("argparse-expected-one", "expected one argument"),
        Message("argparse-expected-some", "expected at least one argument"),
        Message("argparse-invalid-value", "invalid %(type)s value: %(value)r"),
        Message("argparse-invalid-choice", "invalid choice: %(value)r (choose from %(choices)s)"),
    )
}


@contextmanager
def translated_argparse() -> Iterator[None]:
    """Translate argparse's own words. It would ask gettext, for which Python ships no catalogue."""
    module = vars(argparse)
    original = module["_"]
    module["_"] = lambda text: words(_PHRASES[text]) if text in _PHRASES else text
    try:
        yield
    finally:
        module["_"] = original


def add_language(parser: argparse.ArgumentParser, default: str | None = None) -> None:
    about = Message("help-lang", "the language of the text for people (default: the system's)")
    parser.add_argument("--lang", choices=LANGUAGES, default=default, help=words(about))


class HelpLayout(argparse.HelpFormatter):
    """Measures text in columns, where argparse counts characters."""

    def _split_lines(self, text: str, width: int) -> list[str]:
        return wrapped(text, width)

    def _fill_text(self, text: str, width: int, indent: str) -> str:
        """Wrap a description or an epilogue. An indented line, such as a command, is never broken."""
        lines = (
            line if line.startswith(" ") else "\n".join(wrapped(line, width)) for line in text.split("\n")
        )
        return "\n".join(lines)

    def _format_usage(self, usage: Any, actions: Any, groups: Any, prefix: str | None) -> str:
        prefix = words(_PHRASES["usage: "]) if prefix is None else prefix
        stand_in = "#" * width(prefix)
        return super()._format_usage(usage, actions, groups, stand_in).replace(stand_in, prefix, 1)


def wrapped(text: str, columns: int) -> list[str]:
    """Break English at spaces, and Japanese by Unicode's rules. A flag is never broken."""
    from wcwidth import wrap

    return wrap(
        text,
        columns,
        line_break="ascii" if text.isascii() else "unicode",
        break_long_words=False,
        break_on_hyphens=False,
    )
