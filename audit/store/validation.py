"""Turn parsed JSON or TOML into dataclasses, and check each value against its field's annotation.

Pydantic does the checking. It is slow to load, so it is imported only when there is a file to check.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, TypeVar, cast

from audit.messages import AuditError, Message, joined, quoted, short

if TYPE_CHECKING:
    from pydantic import GetCoreSchemaHandler, TypeAdapter

Record = TypeVar("Record")
Location = tuple[str | int, ...]  # the keys and list indexes that lead to a value

NO_OTHER_KEYS = {"extra": "forbid"}  # for a dataclass's `__pydantic_config__`
NOT_JSON = Message("stored-not-json", "it is not JSON")


class InvalidValue(AuditError):
    """A stored key is missing, is unknown, or holds a value that it may not."""

    def __init__(self, location: Location, *, unknown: bool = False, choices: tuple[str, ...] = ()) -> None:
        self.location, self.unknown = location, unknown
        last = max((at for at, step in enumerate(location) if isinstance(step, str)))
        place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in location[:last])
        key = quoted(location[last])
        if unknown:
            cause = Message("stored-key-unknown", "{key} is not a known key", key=key)
        elif choices:
            cause = Message(
                "stored-not-a-choice", "{key} is not one of {choices}", key=key, choices=", ".join(choices)
            )
        else:
            cause = Message("stored-wrong-kind", "{key} is missing or of the wrong kind", key=key)
        super().__init__(joined(": ", short(place.removeprefix(".")), cause))


@dataclass(frozen=True)
class FromText:
    """Annotates a field that is stored as a string. `parse` makes its value, or raises a ValueError."""

    parse: Callable[[str], object]

    def __get_pydantic_core_schema__(self, source: object, handler: "GetCoreSchemaHandler") -> object:
        from pydantic import AfterValidator

        return handler.generate_schema(Annotated[str, AfterValidator(self.parse)])


class _NotAChoice(ValueError):
    """Its arguments are the strings that are allowed."""


def one_of(*choices: str) -> FromText:
    """Annotates a string field that must hold one of the choices."""

    def check(text: str) -> str:
        if text not in choices:
            raise _NotAChoice(*filter(None, choices))
        return text

    return FromText(check)


def validated(kind: type[Record], stored: dict[str, Any]) -> Record:
    """Build the dataclass `kind` from `stored`, or raise InvalidValue for the first value that is wrong."""
    from pydantic import ValidationError

    try:
        # Only in JSON does strict mode take a list for a tuple and an object for a dataclass.
        # TOML's dates become lists of lists, which no field accepts.
        text = json.dumps(stored, default=lambda _: [[]])
        record: Record = _adapter(cast(type, kind)).validate_json(text, strict=True)
    except ValidationError as error:
        first = error.errors()[0]
        if not first["loc"]:  # it is nested too deeply, or holds half of a surrogate pair
            raise AuditError(NOT_JSON) from error
        cause = first.get("ctx", {}).get("error")
        raise InvalidValue(
            first["loc"],
            unknown=first["type"] == "unexpected_keyword_argument",
            choices=cause.args if isinstance(cause, _NotAChoice) else (),
        ) from error
    return record


@cache
def _adapter(kind: type) -> "TypeAdapter[Any]":
    from pydantic import TypeAdapter

    return TypeAdapter(kind)
