"""Protocols: how many trials an audit needs, and the steps that a person follows. Kept as TOML files."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from audit.messages import AuditError, Message, clauses, joined, listed, quoted, translated, verbatim
from audit.puzzle.board import Size
from audit.store.files import not_read

FORMAT_VERSION = 1
TOTAL, EACH = "total", "each"

_Keys = Mapping[str, tuple[tuple[type, ...], Message]]  # each key's types, and those in words
_TEXT = Message("protocol-wants-text", "text")
_KEYS: _Keys = {
    "format_version": ((int,), Message("protocol-wants-number", "a whole number")),
    "title": ((str,), _TEXT),
    "description": ((str,), _TEXT),
    "steps": ((list,), Message("protocol-wants-texts", "a list of texts")),
    "goal": ((str, list), Message("protocol-wants-goals", "a text, or a list of texts")),
    "require_known_goal": ((bool,), Message("protocol-wants-boolean", "true or false")),
    "allowed_misreads_percent": (
        (int, float),
        Message("protocol-wants-percent", "a number from 0 to under 100"),
    ),
    "trials": ((dict,), Message("protocol-wants-trials", 'a table, such as "4x4" = 10')),
    "ja": (
        (dict,),
        Message("protocol-wants-japanese", "a table with the title, description and steps in Japanese"),
    ),
}
_TEXT_KEYS = ("title", "description", "steps")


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
        """This protocol with `--trials` values, `N` or `RxC=N`, laid over it."""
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
    for key, value in stored.items():
        _check(key, value, _KEYS)
    japanese = stored.get("ja", {})
    for key, value in japanese.items():
        _check(key, value, {key: _KEYS[key] for key in _TEXT_KEYS}, "ja.")
    steps = stored.get("steps", japanese.get("steps", []))
    if len(japanese.get("steps", steps)) != len(steps):
        raise AuditError(
            Message(
                "protocol-steps-differ", "ja.steps must have one text for each of the {n} steps", n=len(steps)
            )
        )
    description = stored.get("description", japanese.get("description"))
    trials = {_trials_key(key, "[trials]"): number for key, number in stored.get("trials", {}).items()}
    for size, number in trials.items():
        if type(number) is not int or number < 1:
            raise AuditError(
                Message(
                    "protocol-trials-invalid", "[trials]: {size} must be a whole number from 1 up", size=size
                )
            )
    goals = stored.get("goal", [])
    return Protocol(
        name=path.stem,
        title=translated(stored.get("title", path.stem), ja=japanese.get("title")),
        description=translated(description, ja=japanese.get("description")) if description else None,
        steps=tuple(
            translated(step, ja=ja) for step, ja in zip(steps, japanese.get("steps", steps), strict=True)
        ),
        goals=tuple(_beside(path, goal) for goal in ([goals] if isinstance(goals, str) else goals)),
        require_known_goal=stored.get("require_known_goal", False),
        allowed_misreads=stored.get("allowed_misreads_percent", 0) / 100,
        trials=trials,
    )


def _check(key: str, value: Any, keys: _Keys, table: str = "") -> None:
    if key not in keys:
        import difflib

        if close := difflib.get_close_matches(key, keys, n=1):
            raise AuditError(
                Message(
                    "protocol-key-misspelt",
                    "unknown key {key}; did you mean {meant}?",
                    key=quoted(table + key),
                    meant=close[0],
                )
            )
        raise AuditError(
            Message(
                "protocol-key-unknown",
                "unknown key {key}; the keys are {keys}",
                key=quoted(table + key),
                keys=listed(keys, most=20),
            )
        )
    kinds, wanted = keys[key]
    right = type(value) in kinds and (
        not isinstance(value, list) or all(isinstance(item, str) for item in value)
    )
    if not right or (key == "allowed_misreads_percent" and not 0 <= value < 100):
        raise AuditError(
            Message("protocol-wrong-kind", "{key} must be {wanted}", key=table + key, wanted=wanted)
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
        advice = Message("trials-key-misplaced", "it belongs above [trials]") if key in _KEYS else None
        raise AuditError(clauses(cause, advice)) from None


def _beside(protocol: Path, goal: str) -> str:
    """A goal image is looked for beside the protocol that names it."""
    limit, equals, name = goal.rpartition("=")
    return f"{limit}{equals}{protocol.parent / name}" if Path(name).suffix[1:].isalpha() else goal
