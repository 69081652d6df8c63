"""Messages are values: a code, its English, and what fills the gaps. Words are made last, with `words`.

The Japanese lies in `ja/*.po`, where a message's code is gettext's context and its English the msgid.
"""

from audit.messages.composing import (
    clauses,
    joined,
    listed,
    quoted,
    sentence,
    sentences,
    translated,
    verbatim,
)
from audit.messages.errors import AuditError
from audit.messages.formats import percent, short
from audit.messages.languages import LANGUAGES, language, set_language, system_language, using_language
from audit.messages.message import Message, Plural, words

__all__ = [
    "LANGUAGES",
    "AuditError",
    "Message",
    "Plural",
    "clauses",
    "joined",
    "language",
    "listed",
    "percent",
    "quoted",
    "sentence",
    "sentences",
    "set_language",
    "short",
    "system_language",
    "translated",
    "using_language",
    "verbatim",
    "words",
]
