"""What the user asks of a capture."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from audit.deals.limits import LIMITS
from audit.messages import Message

if TYPE_CHECKING:
    from audit.capture.address import Address
    from audit.puzzle.board import Size
    from audit.readings.values import Crop
    from audit.store.capture_note import ClickPath, GivenGoal

Progress = Callable[[Message, int, int | None], None]  # the step, how much of it is done, and of how much

# The defaults, in seconds.
SETTLE = LIMITS.settle
TIMEOUT = 20.0
SEARCH_TIME = 120.0
PLAY_TIME = 360.0


@dataclass(frozen=True, slots=True)
class CaptureOptions:
    address: Address
    deals: int
    click_path: ClickPath  # the steps that the user gave
    search: bool = True  # whether more steps may be looked for
    sizes: Mapping[Size, int] = field(default_factory=dict)  # the deals of each size that a protocol demands
    goals: tuple[GivenGoal, ...] = ()
    goal_images: tuple[Path, ...] = ()
    goal_on_load: bool = False
    goal_needed: bool = False  # the protocol accepts no assumed goal
    keep_going: bool = False
    play: bool = True
    crop: Crop | None = None
    settle: float = SETTLE
    delay: float = 0.0
    timeout: float = TIMEOUT
    search_time: float = SEARCH_TIME
    play_time: float = PLAY_TIME
