"""The state that all kinds of input share: the user's settings, the goals so far, and one image reader."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeVar

from audit.inputs.cache import ReadCache
from audit.inputs.decided import Decisions
from audit.inputs.names import Naming
from audit.inputs.source import Source
from audit.messages import Message
from audit.puzzle.board import Size
from audit.readings.claims import GoalClaim, upward
from audit.readings.flags import Flag
from audit.readings.values import Crop, Quad
from audit.store.protocols import Protocol

if TYPE_CHECKING:
    from audit.vision.reader import ImageReader

Progress = Callable[[Message, int, int | None], None]  # what is being counted, how many are done, of how many
T = TypeVar("T")


@dataclass(frozen=True)
class Settings:
    """What the user asks of an audit, apart from its inputs."""

    goals: Sequence[str] = ()  # each a name, a typed board or a file
    size: Size | None = None
    crop: Crop | None = None
    protocol: Protocol = field(default_factory=Protocol)
    strict: bool = False
    blank: int | None = None
    exact: bool = False
    corners: Quad | None = None
    debug: Path | None = None
    goal_on_load: bool = False
    every_position: bool = False  # every position in a recording is a trial, and not only its deals
    answers: Sequence[Flag] = ()  # --count and --ignore, and a --size or --blank for one file
    printed: Collection[Literal["arguments", "files"]] = ()  # which typed inputs are a program's own values

    @property
    def arguments(self) -> tuple[str, ...]:
        """These settings as command-line arguments."""
        values = [("--goal", goal) for goal in self.goals]
        values += [
            ("--size", str(self.size or "")),
            ("--blank", "" if self.blank is None else str(self.blank)),
        ]
        values += [("--crop", ",".join(map(str, self.crop or ())))]
        values += [("--corners", ",".join(f"{number:g}" for point in self.corners or () for number in point))]
        switches = {"--strict": self.strict, "--exact": self.exact, "--goal-on-load": self.goal_on_load}
        given = [*(pair for pair in values if pair[1]), *(flag.arguments for flag in self.answers)]
        return (
            *(word for pair in given for word in pair),
            *self.protocol.flags,
            *filter(switches.get, switches),
        )

    def reader(self) -> ImageReader:
        """Make an image reader. It caches what it reads, so a caller that reads repeatedly should keep it."""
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
    answers: Sequence[Flag] = ()  # the answers on the command line
    goals: list[GoalClaim] = field(default_factory=list)  # all that were found so far
    given_images: list[Source] = field(default_factory=list)  # goals that a flag or the protocol names

    @cached_property
    def reader(self) -> ImageReader:
        return self.given_reader or self.settings.reader()

    def recall(self, key: Hashable, read: Callable[[], T]) -> T:
        return self.cache.recall(key, read) if self.cache else read()

    def answers_about(self, source: Source) -> list[Flag]:
        """The answers that apply to a source: those stored in its folder, then the command line's."""
        return [
            *self.decisions.answers(source),
            *(flag for flag in self.answers if flag.is_about(source.name)),
        ]

    def goals_near(self, source: Source) -> list[GoalClaim]:
        """The goals so far that may apply to a source: given ones, its folder's, then its parents'."""
        folders = [None, *upward(source.folder)]
        return [
            goal
            for folder in folders
            for goal in self.goals
            if (goal.scope and goal.scope.folder) == folder and not goal.detail.set_aside
        ]

    def goal_images(self, source: Source) -> list[Source]:
        """The goal images that a source's pieces may be matched to."""
        own = [
            goal for folder in upward(source.folder) for goal in self.found_images if goal.folder == folder
        ]
        return [*self.given_images, *(own or self._standalone_goal_images)]

    @cached_property
    def found_images(self) -> list[Source]:
        """The goal images among the inputs."""
        return [source for source in self.sources if source.kind == "image" and self._is_goal(source)]

    def _is_goal(self, source: Source) -> bool:
        said = self.decisions.is_goal(source)
        return self.naming(source) in (Naming.GOAL, Naming.SOLVED) if said is None else said

    def naming(self, source: Source) -> Naming:
        """What a source's name says that it is. `solved.png` is the goal image only if there is no other."""
        if source.naming is not Naming.SOLVED:
            return source.naming
        if any(image.path.resolve() == source.path.resolve() for image in self.given_images):
            return Naming.GOAL
        beside = (other for other in self.sources if other.folder == source.folder and other.kind == "image")
        has_one = self.given_images or any(other.naming is Naming.GOAL for other in beside)
        return Naming.LIKE_A_GOAL if has_one and source.kind == "image" else Naming.SOLVED

    @cached_property
    def _standalone_goal_images(self) -> list[Source]:
        """Goal images that the user named, and that have no trial beside or below them."""
        folders = {source.folder for source in self.sources if source not in self.found_images}
        above_trials = {each for folder in folders for each in upward(folder)}
        return [goal for goal in self.found_images if goal.named and goal.folder not in above_trials]
