"""What every kind of input is read with: the user's settings, the goals so far, and one image reader."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from audit.inputs.cache import ReadCache
from audit.inputs.decided import Decisions
from audit.inputs.names import Naming
from audit.inputs.source import Source
from audit.messages import Message
from audit.puzzle.board import Size
from audit.readings.values import Authority, Crop, Quad, StatedGoal, upward

if TYPE_CHECKING:
    from audit.vision.reader import ImageReader
    from audit.vision.shot import Shot

Progress = Callable[[Message, int, int | None], None]  # what is being counted, how many are done, of how many
T = TypeVar("T")


@dataclass(frozen=True)
class Settings:
    """What the user said about the inputs."""

    goals: Sequence[tuple[str, Authority]] = ()  # each a name, a typed board or a file
    size: Size | None = None
    crop: Crop | None = None
    blank: int | None = None
    corners: Quad | None = None
    debug: Path | None = None
    goal_on_load: bool = False
    every_position: bool = False  # of a recording, and not only its deals

    def new_reader(self) -> ImageReader:
        from audit.vision.reader import ImageReader

        return ImageReader(self.size, self.crop, self.corners)


@dataclass
class Context:
    settings: Settings
    sources: Sequence[Source]
    decisions: Decisions
    progress: Progress | None = None
    cache: ReadCache | None = None
    given_reader: ImageReader | None = None
    goals: list[StatedGoal] = field(default_factory=list)  # all that were found so far
    given_images: list[Source] = field(default_factory=list)  # goals that a flag or the protocol names

    @cached_property
    def reader(self) -> ImageReader:
        return self.given_reader or self.settings.new_reader()

    def recall(self, key: Hashable, read: Callable[[], T]) -> T:
        return self.cache.recall(key, read) if self.cache else read()

    def goals_near(self, source: Source) -> list[StatedGoal]:
        """Those found so far that may rule it: the given ones, then its folder's, then those above."""
        folders = [None, *upward(source.folder)]
        return [
            goal
            for folder in folders
            for goal in self.goals
            if (goal.scope and goal.scope.folder) == folder and not goal.detail.set_aside
        ]

    def goal_images(self, source: Source) -> list[Source]:
        """The images that its pieces may be matched to."""
        own = [
            goal for folder in upward(source.folder) for goal in self.found_images if goal.folder == folder
        ]
        return [*self.given_images, *(own or self._loose_images)]

    def goal_shots(self, source: Source) -> list[Shot]:
        from audit.inputs.images import shot_of

        return [shot_of(goal.path) for goal in self.goal_images(source)]

    @cached_property
    def found_images(self) -> list[Source]:
        """The goal images among the inputs."""
        return [source for source in self.sources if source.kind == "image" and self._is_goal(source)]

    def _is_goal(self, source: Source) -> bool:
        said = self.decisions.is_goal(source)
        return source.naming in (Naming.GOAL, Naming.SOLVED) if said is None else said

    @cached_property
    def _loose_images(self) -> list[Source]:
        """Goal images that the user named, and that have no trial beside or below them."""
        folders = {source.folder for source in self.sources if source not in self.found_images}
        above_trials = {each for folder in folders for each in upward(folder)}
        return [goal for goal in self.found_images if goal.named and goal.folder not in above_trials]
