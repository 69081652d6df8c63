"""Read the images among the inputs, each beside the goals that rule its folder and no others."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from audit.inputs.decided import Decisions
from audit.inputs.names import Naming
from audit.inputs.sources import Source
from audit.puzzle.board import Board, Size
from audit.readings.values import Sighting, StatedGoal

if TYPE_CHECKING:
    from audit.vision.reader import ImageReader

# What a batch is read against: goal images, and the tiles of the typed goals.
References = tuple[tuple[Source, ...], frozenset[tuple[Size, frozenset[int]]]]


def read_screenshots(
    reader: ImageReader,
    images: Sequence[Source],
    given_goals: Sequence[Source],
    typed_goals: Sequence[StatedGoal],
    decisions: Decisions,
    progress: Callable[[str, int, int | None], None] | None,
) -> dict[Source, Sighting]:
    goals = [
        image
        for image in images
        if image.naming in (Naming.GOAL, Naming.SOLVED) and not decisions.sets_aside(image.path)
    ]
    shots = [image for image in images if image not in goals]
    above_shots = {folder for own in {shot.folder for shot in shots} for folder in _upward(own)}
    loose = [goal for goal in goals if goal.named and goal.folder not in above_shots]

    @cache
    def references(folder: Path | None) -> References:
        upward = _upward(folder)
        near = [goal for each in upward for goal in goals if goal.folder == each] or loose
        boards = [
            goal.goal
            for each in (*reversed(upward), None)
            for goal in typed_goals
            if isinstance(goal.goal, Board) and (goal.scope and goal.scope.folder) == each
        ]
        return (*given_goals, *near), frozenset(
            {board.size: frozenset(board.tiles) for board in boards}.items()
        )

    batches: defaultdict[References, list[Source]] = defaultdict(list)
    for shot in shots:
        batches[references(shot.folder)].append(shot)
    used = {goal for of_batch, _ in batches for goal in of_batch}
    if unused := tuple(goal for goal in (*given_goals, *goals) if goal not in used):
        batches[unused, frozenset()] = []

    seen: dict[Source, Sighting] = {}
    total = len(images) + len(given_goals)

    def report(done: int, _: int) -> None:
        if progress:
            progress("Reading images", min(len(seen) + done, total), total)

    for (of_batch, tile_sets), batch in batches.items():
        of_shots, of_goals = reader.read(
            [shot.path for shot in batch], [goal.path for goal in of_batch], dict(tile_sets), report
        )
        seen |= zip(batch, of_shots, strict=True)
        for goal, sighting in zip(of_batch, of_goals, strict=True):
            if goal not in seen or not isinstance(seen[goal].result, Board):
                seen[goal] = sighting
    return seen


def _upward(folder: Path | None) -> list[Path]:
    return [folder, *folder.parents] if folder else []
