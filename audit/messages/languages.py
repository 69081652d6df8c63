"""The user's language, and the catalogue of its words."""

import gettext
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

ENGLISH = "en"
LANGUAGES = (ENGLISH, "ja")

_language = ContextVar("language", default=ENGLISH)


def language() -> str:
    return _language.get()


def set_language(name: str) -> None:
    """Choose the language for the rest of this thread. A new thread starts in English."""
    _language.set(name)


@contextmanager
def using_language(name: str) -> Iterator[None]:
    before = _language.set(name)
    try:
        yield
    finally:
        _language.reset(before)


def system_language() -> str:
    """The first language of ours that the locale names, in gettext's order. Windows seldom sets any."""
    locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    if sys.platform == "win32" and not locale:
        import ctypes
        from locale import windows_locale

        locale = windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    preferred = [] if locale in ("C", "POSIX") else os.environ.get("LANGUAGE", "").split(":")
    names = (name[:2].lower() for name in (*preferred, locale))
    return next((name for name in names if name in LANGUAGES), ENGLISH)


def catalogue_files(name: str) -> list[Path]:
    return sorted((Path(__file__).parent / name).glob("*.po"))


@cache
def catalogue(name: str) -> gettext.NullTranslations:
    """A language's translations. The .po files are compiled as they are read, so no build step is needed."""
    translations = gettext.NullTranslations()  # which gives the English
    for path in catalogue_files(name):
        import polib

        compiled = polib.pofile(str(path), encoding="utf-8").to_binary()
        translations.add_fallback(gettext.GNUTranslations(io.BytesIO(compiled)))
    return translations
