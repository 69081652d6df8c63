"""Screen recordings as inputs: one trial for each deal."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from audit.inputs.claims import as_named
from audit.inputs.context import Context
from audit.inputs.names import Naming, naming_of, starts_as_video
from audit.inputs.source import Source
from audit.messages import AuditError, Message, joined
from audit.puzzle.board import Board
from audit.readings.found import Found, Reading
from audit.readings.values import Doubt
from audit.store.files import cause_of
from audit.store.stamps import stamp

RECORDING_SUFFIXES = frozenset([".mp4", ".m4v", ".mov", ".webm", ".mkv", ".avi", ".3gp"])
MAX_RECORDING_BYTES = 8 * 10**9
_MAY_BE_ANIMATED = re.compile(rb"GIF8[79]a|RIFF....WEBPVP8X|\x89PNG.*acTL", re.DOTALL)


def accepts(path: Path, head: bytes) -> bool:
    if starts_as_video(head) or path.suffix.lower() in RECORDING_SUFFIXES:
        return True
    if not _MAY_BE_ANIMATED.match(head) or naming_of(path.name) is Naming.GOAL:
        return False
    from PIL import Image

    try:
        with Image.open(path) as image:
            return bool(getattr(image, "is_animated", False))
    except Exception:  # reading it as an image will say what is wrong
        return False


def read(sources: Sequence[Source], context: Context) -> Iterator[tuple[Source, list[Found]]]:
    for source in sources:
        if (length := stamp(source.path)[-1]) > MAX_RECORDING_BYTES:
            too_large = Message(
                "recording-too-large",
                "the recording is {size:.1f} GB, over the limit of {most} GB: split it into parts",
                size=length / 10**9,
                most=MAX_RECORDING_BYTES // 10**9,
            )
            raise AuditError(joined(": ", source.name, too_large))
    for source in sources:
        try:
            yield from _read(source, context)
        except OSError as error:
            cause = Message(
                "recording-not-read", "the file could not be read: {cause}", cause=cause_of(error)
            )
            yield source, [Reading(source.name, Doubt(cause))]


def _read(source: Source, context: Context) -> Iterator[tuple[Source, list[Found]]]:
    from audit.inputs.frame_reader import FrameReader, pictures_among
    from audit.inputs.images import shot_of
    from audit.inputs.recorded_deals import read_recording

    goals, settings = context.goals_near(source), context.settings
    if context.decisions.about_file(source).goal_on_load:
        settings = replace(settings, goal_on_load=True)
    pictures = pictures_among(context.goal_images(source), goals)
    shots = [shot_of(picture.path, outline=context.decisions.outline(picture)) for picture in pictures]
    reader = FrameReader(context.reader, shots, goals, settings.goal_on_load)
    key = source.name, stamp(source.path), tuple((shot.key, shot.outline) for shot in shots), reader.tile_sets
    recording = context.recall(
        (*key, settings.goal_on_load), partial(read_recording, source, reader, settings, context.progress)
    )
    yield source, list(recording.found(goals, settings))

    # A picture can only be numbered beside a shuffle of it, which the images alone may have lacked.
    numbered = {goal.detail.image for goal in context.goals if isinstance(goal.goal, Board)}
    for picture, seen in zip(pictures, recording.goal_readings, strict=False):
        if picture.path not in numbered and isinstance(seen.result, Board):
            reading = Reading(picture.name, seen.result, replace(seen.detail, image=picture.path))
            yield picture, as_named(picture, context.naming(picture), [reading])
