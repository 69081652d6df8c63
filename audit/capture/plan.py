"""What the user asks of a capture."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from audit.capture.address import Address

SETTLE = 0.25  # seconds; longer than the gap between two steps of an animated shuffle
TIMEOUT = 20.0  # seconds


@dataclass(frozen=True, slots=True)
class Plan:
    address: Address
    deals: int
    setup: tuple[str, ...] = ()
    new_game: str | None = None  # with none, loading the page deals
    same_page: bool = False
    goal_on_load: bool = False
    goal_given: bool = False
    keep_going: bool = False
    settle: float = SETTLE
    delay: float = 0.0
    timeout: float = TIMEOUT
