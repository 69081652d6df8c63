"""An answer to a question, as a command gives it and as a folder remembers it."""

from dataclasses import dataclass
from typing import Literal

FlagName = Literal["count", "ignore", "size", "blank", "exact", "goal", "pairs", "picture"]
UNLABELLED = "unlabelled"  # stands for the empty label after --count and --ignore


@dataclass(frozen=True, slots=True)
class Flag:
    name: FlagName
    value: str = ""
    file: str | None = None  # the file that it is about, or the folder that holds it; None for all

    def is_about(self, file: str) -> bool:
        return self.file in (None, file, file.rpartition("/")[0])

    def moved(self, old: str, new: str) -> "Flag":
        """This answer after its file is renamed. A value that is a board's source is renamed too."""
        place = self.value.removeprefix(old)
        is_a_source = self.value.startswith(old) and place[:1] in ("", ":", "@")
        return Flag(self.name, new + place if is_a_source else self.value, new)

    @property
    def arguments(self) -> tuple[str, ...]:
        value = self.value if self.file is None else f"{self.file}={self.value}"
        return (f"--{self.name}", value) if self.value else (f"--{self.name}",)
