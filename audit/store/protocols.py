"""Protocols: how many trials an audit needs, and the steps that a person follows. Kept as TOML files."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from audit.messages import AuditError, Message, clauses, joined, listed, quoted, translated, verbatim
from audit.puzzle.board import Size
from audit.store.files import not_read
from audit.store.validation import NO_OTHER_KEYS, InvalidValue, validated

FORMAT_VERSION = 1
TOTAL, EACH = "total", "each"

_TEXT = Message("protocol-wants-text", "text")
# What each key must hold, in words for an error.
_WANTED = {
    "format_version": Message("protocol-wants-number", "a whole number"),
    "title": _TEXT,
    "description": _TEXT,
    "steps": Message("protocol-wants-texts", "a list of texts"),
    "goal": Message("protocol-wants-goals", "a text, or a list of texts"),
    "require_known_goal": Message("protocol-wants-boolean", "true or false"),
    "allowed_misreads_percent": Message("protocol-wants-percent", "a number from 0 to under 100"),
    "trials": Message("protocol-wants-trials", 'a table, such as "4x4" = 10'),
    "ja": Message("protocol-wants-japanese", "a table with the title, description and steps in Japanese"),
}


@dataclass(frozen=True)
class _Texts:
    """The keys of a protocol's file that can be translated."""

    __pydantic_config__ = NO_OTHER_KEYS

    title: str | None = None
    description: str | None = None
    steps: tuple[str, ...] | None = None


@dataclass(frozen=True)
class _ProtocolFile(_Texts):
    format_version: int = FORMAT_VERSION
    goal: str | tuple[str, ...] = ()
    require_known_goal: bool = False
    allowed_misreads_percent: float = 0
    trials: dict[str, Any] = field(default_factory=dict)
    ja: _Texts = _Texts()


@dataclass(frozen=True)
class Protocol:
    name: str = ""
    title: Message | None = None
    description: Message | None = None
    steps: tuple[Message, ...] = ()
    goals: tuple[str, ...] = ()
    require_known_goal: bool = False
    allowed_misreads: float = 0.0  # as a share of all trials
    trials: Mapping[Size | str, int] = field(default_factory=dict)  # by size, TOTAL or EACH
    flags: tuple[str, ...] = ()  # that would give it to a command

    def demanding(self, demands: Iterable[str]) -> "Protocol":
        """This protocol, overridden by values of `--trials`: `N` or `RxC=N`."""
        trials, flags = dict(self.trials), self.flags
        for demand in demands:
            key, _, number = demand.rpartition("=")
            if not number.strip().isdecimal() or len(number) > 15 or int(number) < 1:
                raise AuditError(
                    Message(
                        "trials-flag-invalid",
                        "--trials {text}: write a number from 1 up, such as 20 or 4x4=10",
                        text=demand,
                    )
                )
            trials[_trials_key(key or TOTAL, "--trials")] = int(number)
            flags += "--trials", demand
        return replace(self, trials=trials, flags=flags)


def protocol_names() -> list[str]:
    return sorted(path.stem for path in _shipped().glob("*.toml"))


def load_protocol(name_or_file: str | Path | None) -> Protocol:
    if name_or_file is None:
        return Protocol()
    path = _shipped() / f"{name_or_file}.toml" if name_or_file in protocol_names() else Path(name_or_file)
    try:
        data = path.read_bytes()
    except FileNotFoundError:
        raise AuditError(
            Message(
                "protocol-not-found",
                "{path}: no such protocol or file; the protocols are {names}",
                path=path,
                names=protocol_names(),
            )
        ) from None
    except OSError as error:
        raise AuditError(not_read(path, error)) from error
    import tomllib

    from audit.typed import decode

    try:
        return replace(_protocol(tomllib.loads(decode(data)), path), flags=("--protocol", str(name_or_file)))
    except tomllib.TOMLDecodeError as error:
        raise AuditError(
            Message(
                "protocol-not-toml",
                "{path}: this is not valid TOML: {cause}",
                path=path,
                cause=verbatim(error),
            )
        ) from error
    except AuditError as error:
        raise AuditError(joined(": ", path, error.message)) from error


def _shipped() -> Path:
    package = Path(__file__).parents[1]
    return package / "protocols" if (package / "protocols").is_dir() else package.parent / "protocols"


def _protocol(stored: dict[str, Any], path: Path) -> Protocol:
    version = stored.get("format_version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise AuditError(
            Message("protocol-too-new", "this protocol is for a newer slide-audit; upgrade to use it")
        )
    try:
        file = validated(_ProtocolFile, stored)
        if not 0 <= file.allowed_misreads_percent < 100:
            raise InvalidValue(("allowed_misreads_percent",))
    except InvalidValue as error:
        raise AuditError(_advice(error)) from error
    steps = (file.ja.steps or ()) if file.steps is None else file.steps
    japanese_steps = steps if file.ja.steps is None else file.ja.steps
    if len(japanese_steps) != len(steps):
        raise AuditError(
            Message(
                "protocol-steps-differ", "ja.steps must have one text for each of the {n} steps", n=len(steps)
            )
        )
    description = file.description or file.ja.description
    trials = {_trials_key(key, "[trials]"): number for key, number in file.trials.items()}
    for size, number in trials.items():
        if type(number) is not int or number < 1:
            raise AuditError(
                Message(
                    "protocol-trials-invalid", "[trials]: {size} must be a whole number from 1 up", size=size
                )
            )
    goals = [file.goal] if isinstance(file.goal, str) else file.goal
    return Protocol(
        name=path.stem,
        title=translated(file.title or path.stem, ja=file.ja.title),
        description=translated(description, ja=file.ja.description) if description else None,
        steps=tuple(translated(step, ja=ja) for step, ja in zip(steps, japanese_steps, strict=True)),
        goals=tuple(_beside(path, goal) for goal in goals),
        require_known_goal=file.require_known_goal,
        allowed_misreads=file.allowed_misreads_percent / 100,
        trials=trials,
    )


def _advice(error: InvalidValue) -> Message:
    """People write protocols by hand, so an error says what to write instead."""
    in_japanese = error.location[0] == "ja" and len(error.location) > 1
    table, key = ("ja.", str(error.location[1])) if in_japanese else ("", str(error.location[0]))
    if not error.unknown:
        return Message("protocol-wrong-kind", "{key} must be {wanted}", key=table + key, wanted=_WANTED[key])
    import difflib

    keys = [known.name for known in fields(_Texts)] if in_japanese else [*_WANTED]
    if close := difflib.get_close_matches(key, keys, n=1):
        return Message(
            "protocol-key-misspelt",
            "unknown key {key}; did you mean {meant}?",
            key=quoted(table + key),
            meant=close[0],
        )
    return Message(
        "protocol-key-unknown",
        "unknown key {key}; the keys are {keys}",
        key=quoted(table + key),
        keys=listed(keys, most=20),
    )


def _trials_key(key: str, where: str) -> Size | str:
    if key in (TOTAL, EACH):
        return key
    try:
        return Size.parse(key)
    except AuditError:
        cause = Message(
            "trials-key-invalid",
            "{where}: {key} is not a size such as 4x4, nor total or each",
            where=where,
            key=quoted(key),
        )
        advice = Message("trials-key-misplaced", "it belongs above [trials]") if key in _WANTED else None
        raise AuditError(clauses(cause, advice)) from None


def _beside(protocol: Path, goal: str) -> str:
    """Resolve a goal image's path relative to the protocol that names it."""
    limit, equals, name = goal.rpartition("=")
    return f"{limit}{equals}{protocol.parent / name}" if Path(name).suffix[1:].isalpha() else goal
