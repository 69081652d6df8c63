"""The goal of a picture that has no goal image. It applies only to that picture's boards."""

import hashlib
import io
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from audit.messages import Message
from audit.puzzle.board import Board
from audit.puzzle.goals import in_reading_order
from audit.readings.claims import Authority, GoalClaim
from audit.readings.found import Found, Reading
from audit.readings.values import Detail, Doubt, Guess, ImageReading, Picture, renamed

FINISHED = "finished-picture"  # the label of a board that shows it
_SHOWN = Message("picture-shown", "the whole picture that the game shows")


def best_known(readings: Iterable[ImageReading]) -> dict[str, Picture]:
    """For each set of pieces, the picture that the game showed, or else the latest guess."""
    pictures = filter(None, (seen.picture for seen in readings))
    return {picture.pieces: picture for picture in sorted(pictures, key=lambda picture: picture.is_shown)}


def in_picture_order(result: Board | Doubt, picture: Picture) -> Board | Doubt:
    """Renumber a reading's pieces in the goal's reading order."""
    goal = in_reading_order(picture.goal.size, picture.goal.blank)
    return renamed(result, dict(zip(picture.goal.tiles, goal.tiles, strict=True)))


def with_its_goal(reading: Reading, picture: Picture) -> Reading:
    claim, result = _claim(picture), in_picture_order(reading.result, picture)
    is_no_deal = picture.is_shown and result == claim.goal
    detail = replace(reading.detail, picture=claim.detail.key)
    detail = replace(detail, label=FINISHED, passed_over=True) if is_no_deal else detail
    return Reading(reading.source, result, detail, (claim,))


def with_picture_confirmed(found: Found, name: str) -> Found:
    """Mark a reading's goal as confirmed if it is the picture of that name. Otherwise return `found`."""
    if not isinstance(found, Reading) or [goal.detail.picture for goal in found.goals or ()] != [name]:
        return found
    [goal] = found.goals or ()
    detail = replace(goal.detail, guesses=frozenset(), picture="")
    return replace(found, goals=(replace(goal, authority=Authority.ANSWER, detail=detail, implied=False),))


@lru_cache(maxsize=64)
def _claim(picture: Picture) -> GoalClaim:
    from PIL import Image

    from audit.vision.cells.grid import Grid

    size, name = picture.goal.size, hashlib.sha256(picture.png).hexdigest()[:6]
    guesses = [Guess.ASSEMBLED] * (not picture.is_shown) + [Guess.BLANK] * picture.blank_is_guess
    detail = Detail(
        "picture",
        guesses=frozenset(guesses),
        frame=picture.png,
        quads=Grid.from_box(0, 0, *Image.open(io.BytesIO(picture.png)).size, size).as_quads(),
        picture=name if guesses else "",
        key=name,
    )
    source = Message("picture-named", "picture {name}", name=name) if guesses else _SHOWN
    return GoalClaim(
        source, in_reading_order(size, picture.goal.blank), size, detail=detail, implied=bool(guesses)
    )
