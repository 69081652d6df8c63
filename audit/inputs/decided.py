"""Let a person's decisions overrule the image reader, with the first reading kept on record."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from audit.inputs.corrections import CORRECTIONS_NAME, Corrections, Decision, content_key, load_corrections
from audit.puzzle.board import Board, Size
from audit.readings.values import Authority, Detail, Doubt, Reading, Sighting, StatedGoal
from audit.typed.assemble import assemble
from audit.typed.goal_text import stated_goals
from audit.typed.strips import find_strips


class Decisions:
    """The corrections in the audited folders, and those that lie beside an image named by itself."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self._by_folder: dict[Path, Corrections] = {folder: load_corrections(folder) for folder in folders}
        self._audited = list(self._by_folder.values())

    def goals(self, size: Size | None) -> list[StatedGoal]:
        texts = [text for corrections in self._audited for text in corrections.goals]
        goals = [goal for text in texts for goal in stated_goals(text, CORRECTIONS_NAME, size)]
        return [replace(goal, authority=Authority.PAGE) for goal in goals]

    def sets_aside(self, image: Path) -> bool:
        return self._about(image).set_aside

    def reading(self, name: str, image: Path, sighting: Sighting) -> Reading:
        decision = self._about(image)
        detail = Detail(sighting.read_by, image, sighting.quads, note=decision.note)
        if not decision.board:
            return Reading(name, sighting.result, detail)
        result = exactly_as_written(decision.board)
        quads = sighting.quads if result.size == sighting.result.size else ()
        first = decision.first_reading or str(sighting.result) or "?"
        return Reading(
            name,
            result,
            replace(detail, read_by="corrected", quads=quads, confirmed=True, first_reading=first),
        )

    def _about(self, image: Path) -> Decision:
        if image.parent not in self._by_folder:
            self._by_folder[image.parent] = load_corrections(image.parent)
        stores = [store.images for store in (self._by_folder[image.parent], *self._audited) if store.images]
        try:
            key = content_key(image.read_bytes()) if stores else ""
        except OSError:
            return Decision()  # the image reader says why
        return next((store[key] for store in stores if key in store), Decision())


def exactly_as_written(board: str) -> Board | Doubt:
    """A corrected board. Only 0 is the blank: an image that shows none must not gain one."""
    strips = find_strips(board)
    if len(strips) != 1:
        return Doubt("the correction is not a board")
    return assemble(strips[0].lines, None, {}, literal=True)
