"""A message as a value, and the making of its words."""

from __future__ import annotations

import re
from collections.abc import Mapping
from copy import copy
from types import MappingProxyType
from typing import Any, Self

from audit.messages.languages import ENGLISH, catalogue, language


class Message:
    """Something to tell the user. `str` gives it in English, and `words` in the user's language.

    The code and the English are string literals, so that they can be extracted. The English is a template for
    `str.format`. A value is a message, or something that reads the same in every language; a list or tuple of
    them reads as "a, b and c".
    """

    __slots__ = ("_code", "_english", "_values")

    def __init__(self, code: str, english: str, /, **values: object) -> None:
        self._code, self._english = code, english
        self._values = _frozen(values)

    @property
    def code(self) -> str:
        return self._code

    @property
    def values(self) -> Mapping[str, Any]:
        return MappingProxyType(self._values)

    def with_values(self, /, **values: object) -> Self:
        """This message with some of its values replaced."""
        other = copy(self)
        other._values = self._values | _frozen(values)
        return other

    def template(self, language: str) -> str:
        return catalogue(language).pgettext(self._code, self._english)

    def fillings(self, language: str) -> dict[str, object]:
        """The values, with the messages and lists among them put into words."""
        return {name: _filling(value, language) for name, value in self._values.items()}

    def in_language(self, language: str) -> str:
        return self.template(language).format_map(self.fillings(language))

    def opening(self, language: str) -> object:
        """The value that the message begins with, or None if it begins with its own words."""
        gap = re.match(r"\{(\w+)", self.template(language))
        return self._values[gap[1]] if gap else None

    def __str__(self) -> str:
        return self.in_language(ENGLISH)

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def __repr__(self) -> str:
        return f"<{self._code}: {self}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and (self._code, self._values) == (other._code, other._values)

    def __hash__(self) -> int:
        return hash((self._code, frozenset(self._values.items())))


class Plural(Message):
    """A message whose wording depends on the number `n`, by each language's plural rule."""

    __slots__ = ("_many",)

    def __init__(self, code: str, one: str, many: str, /, *, n: int, **values: object) -> None:
        super().__init__(code, one, n=n, **values)
        self._many = many

    def template(self, language: str) -> str:
        return catalogue(language).npgettext(self._code, self._english, self._many, self.values["n"])


def words(message: object) -> str:
    """A message in the user's language. Anything else, such as a path, as `str` gives it."""
    return message.in_language(language()) if isinstance(message, Message) else str(message)


def list_words(items: tuple[object, ...], language: str, joint: str = "and", most: int = 6) -> str:
    if len(items) > most + 1:
        items = (*items[:most], Message("list-more", "{n:,} more", n=len(items) - most))
    texts = [str(_filling(item, language)) for item in items]
    if len(texts) < 2:
        return "".join(texts)
    inner_commas = any(", " in text for text in texts)
    comma = Message("list-semicolon", "; ") if inner_commas else Message("list-comma", ", ")
    last = Message("list-or", " or ") if joint == "or" else Message("list-and", " and ")
    return comma.in_language(language).join(texts[:-1]) + last.in_language(language) + texts[-1]


def _frozen(values: dict[str, object]) -> dict[str, object]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in values.items()}


def _filling(value: object, language: str) -> object:
    if isinstance(value, Message):
        return value.in_language(language)
    return list_words(value, language) if isinstance(value, tuple) else value
