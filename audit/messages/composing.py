"""Make messages out of others: lists, sentences and quotations, each punctuated in the language's way."""

from collections.abc import Iterable
from typing import Literal

from audit.messages.formats import short
from audit.messages.languages import ENGLISH
from audit.messages.message import Message, list_words

_ENDINGS = (".", "?", "!", "。", "？", "！")


class _Listed(Message):
    __slots__ = ()

    def in_language(self, language: str) -> str:
        return list_words(self.values["items"], language, self.values["joint"], self.values["most"])

    def opening(self, language: str) -> object:
        return self.values["items"]


class _Joined(Message):
    __slots__ = ()

    def in_language(self, language: str) -> str:
        between = _text(self.values["between"], language)
        return between.join(_text(part, language) for part in self.values["parts"])

    def opening(self, language: str) -> object:
        return self.values["parts"]


class _Sentences(Message):
    __slots__ = ()

    def in_language(self, language: str) -> str:
        stop = Message("full-stop", ".").in_language(language)
        texts = filter(None, (_capitalised(part, language) for part in self.values["parts"]))
        ended = (text if text.endswith(_ENDINGS) else text + stop for text in texts)
        return (" " if stop == "." else "").join(ended)  # the Japanese full stop has a space built in

    def opening(self, language: str) -> object:
        return self.values["parts"]


class _Translated(Message):
    __slots__ = ()

    def in_language(self, language: str) -> str:
        return str(self.values.get(language) or self.values["text"])


def translated(text: str, **translations: str | None) -> Message:
    """A text from a file that brings its own translations, as a protocol may."""
    return _Translated("translated", "", text=text, **translations)


def verbatim(text: object) -> Message:
    """Text that is not ours to translate: the user's own, or the system's."""
    return _Joined("verbatim", "", between="", parts=(str(text),))


def quoted(text: object, most: int = 40) -> Message:
    """Users' text inside a message."""
    return Message("quoted", "'{text}'", text=short(text, most))


def listed(items: Iterable[object], joint: Literal["and", "or"] = "and", most: int = 6) -> Message:
    """`1, 2 and 3`, cut short after a few."""
    return _Listed("listed", "", items=tuple(items), joint=joint, most=most)


def joined(between: str | Message, *parts: object) -> Message:
    """Parts with a mark between them, as in `joined(": ", path, cause)`. None and "" are left out."""
    return _Joined("joined", "", between=between, parts=_present(parts))


def clauses(*parts: Message | None) -> Message:
    """Whole clauses in a row: `one; another`. None is left out."""
    return joined(Message("between-clauses", "; "), *parts)


def sentences(*parts: Message | str | None) -> Message:
    """A paragraph. Each part gets the capital and the full stop that it lacks, and None is left out."""
    return _Sentences("sentences", "", parts=_present(parts))


def sentence(clause: Message | str) -> Message:
    return sentences(clause)


def _present(parts: Iterable[object]) -> tuple[object, ...]:
    return tuple(part for part in parts if part is not None and part != "")


def _capitalised(part: object, language: str) -> str:
    """Only our own words get a capital, and never a file's name or other text of the user's."""
    text, opening = _text(part, language), part
    while isinstance(opening, Message | tuple) and opening:
        opening = opening.opening(language) if isinstance(opening, Message) else opening[0]
    return text[:1].upper() + text[1:] if opening is None and language == ENGLISH else text


def _text(part: object, language: str) -> str:
    return part.in_language(language) if isinstance(part, Message) else str(part)
