"""Protocols: how many trials an audit needs, and the steps that a person follows. Kept as TOML files."""

import difflib
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from audit.errors import AuditError
from audit.files import cause_of
from audit.phrases import listed
from audit.puzzle.board import Size

FORMAT_VERSION = 1
TOTAL, EACH = "total", "each"

_KEYS: dict[str, tuple[tuple[type, ...], str]] = {
    "format_version": ((int,), "a whole number"),
    "title": ((str,), "text"),
    "description": ((str,), "text"),
    "steps": ((list,), "a list of texts"),
    "goal": ((str, list), "a text, or a list of texts"),
    "require_known_goal": ((bool,), "true or false"),
    "allowed_misreads_percent": ((int, float), "a number from 0 to under 100"),
    "trials": ((dict,), 'a table, such as "4x4" = 10'),
}


@dataclass(frozen=True)
class Protocol:
    name: str = ""
    title: str = ""
    description: str = ""
    steps: tuple[str, ...] = ()
    goals: tuple[str, ...] = ()
    require_known_goal: bool = False
    allowed_misreads: float = 0.0  # as a share of all trials
    trials: Mapping[Size | str, int] = field(default_factory=dict)  # by size, TOTAL or EACH

    def demanding(self, demands: Iterable[str]) -> "Protocol":
        """This protocol with `--trials` values, `N` or `RxC=N`, laid over it."""
        trials = dict(self.trials)
        for demand in demands:
            key, _, number = demand.rpartition("=")
            if not number.strip().isdecimal() or len(number) > 15 or int(number) < 1:
                raise AuditError(f"--trials {demand}: write a number from 1 up, such as 20 or 4x4=10")
            trials[_trials_key(key or TOTAL, "--trials")] = int(number)
        return replace(self, trials=trials)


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
            f"{path}: no such protocol or file; the protocols are {listed(protocol_names())}"
        ) from None
    except OSError as error:
        raise AuditError(f"{path}: could not be read: {cause_of(error)}") from error
    from audit.typed.decode import decode

    try:
        return _protocol(tomllib.loads(decode(data)), path)
    except (tomllib.TOMLDecodeError, AuditError) as error:
        raise AuditError(f"{path}: {error}") from error


def _shipped() -> Path:
    package = Path(__file__).parent
    return package / "protocols" if (package / "protocols").is_dir() else package.parent / "protocols"


def _protocol(stored: dict[str, Any], path: Path) -> Protocol:
    version = stored.get("format_version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise AuditError("this protocol is for a newer slide-audit; upgrade to use it")
    for key, value in stored.items():
        _check(key, value)
    trials = {_trials_key(key, "[trials]"): number for key, number in stored.get("trials", {}).items()}
    for size, number in trials.items():
        if type(number) is not int or number < 1:
            raise AuditError(f"[trials]: {size} must be a whole number from 1 up")
    goals = stored.get("goal", [])
    return Protocol(
        name=path.stem,
        title=stored.get("title", path.stem),
        description=stored.get("description", ""),
        steps=tuple(stored.get("steps", ())),
        goals=tuple(_beside(path, goal) for goal in ([goals] if isinstance(goals, str) else goals)),
        require_known_goal=stored.get("require_known_goal", False),
        allowed_misreads=stored.get("allowed_misreads_percent", 0) / 100,
        trials=trials,
    )


def _check(key: str, value: Any) -> None:
    if key not in _KEYS:
        close = difflib.get_close_matches(key, _KEYS, n=1)
        hint = f"did you mean {close[0]}?" if close else f"the keys are {listed(_KEYS, most=20)}"
        raise AuditError(f"unknown key '{key}'; {hint}")
    kinds, wanted = _KEYS[key]
    right = type(value) in kinds and (
        not isinstance(value, list) or all(isinstance(item, str) for item in value)
    )
    if not right or (key == "allowed_misreads_percent" and not 0 <= value < 100):
        raise AuditError(f"{key} must be {wanted}")


def _trials_key(key: str, where: str) -> Size | str:
    if key in (TOTAL, EACH):
        return key
    try:
        return Size.parse(key)
    except AuditError:
        moved = "; it belongs above [trials]" if key in _KEYS else ""
        raise AuditError(
            f"{where}: '{key}' is not a size such as 4x4, nor {TOTAL} or {EACH}{moved}"
        ) from None


def _beside(protocol: Path, goal: str) -> str:
    """A goal image is looked for beside the protocol that names it."""
    limit, equals, name = goal.rpartition("=")
    return f"{limit}{equals}{protocol.parent / name}" if Path(name).suffix[1:].isalpha() else goal
