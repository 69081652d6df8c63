"""Images as inputs. Each is read against the goals that apply to its folder, and no others."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from audit.inputs.claims import as_named
from audit.inputs.context import Context
from audit.inputs.pictures import with_its_goal
from audit.inputs.source import Source
from audit.messages import Message
from audit.puzzle.board import Board, Size
from audit.readings.found import Found, Reading, RowGoals
from audit.readings.values import Doubt, Guess, ImageReading
from audit.store.stamps import stamp
from audit.store.watched import PASSED_OVER, label_in

IMAGE_SUFFIXES = frozenset(
    [".png", ".jpg", ".jpeg", ".jfif", ".webp", ".gif", ".bmp", ".tif", ".tiff", ".heic", ".heif", ".avif"]
)
MOST_PAGES = 1000
_IMAGE_START = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|....ftyp(hei|mif|avi)", re.DOTALL
)
_ONE_PAGE = (".png", ".jpg", ".jpeg", ".bmp")  # or a recording, which is not read here
_READING = Message("progress-images", "Reading images")

# What a batch is read against: goal images, and the tiles of the typed goals.
_References = tuple[tuple[Source, ...], frozenset[tuple[Size, frozenset[int]]]]
_Pages = list[list[ImageReading]]  # the pages of each file


def starts_as_image(data: bytes) -> bool:
    return _IMAGE_START.match(data) is not None


def accepts(path: Path, head: bytes) -> bool:
    return path.suffix.lower() in IMAGE_SUFFIXES or starts_as_image(head)


def read(sources: Sequence[Source], context: Context) -> Iterator[tuple[Source, list[Found]]]:
    goals = [*context.given_images, *context.found_images]
    batches: defaultdict[_References, list[Source]] = defaultdict(list)
    of_folder: dict[Path | None, _References] = {}
    for source in sources:
        if source not in goals:
            if source.folder not in of_folder:
                of_folder[source.folder] = _references(source, context)
            batches[of_folder[source.folder]].append(source)
    used = {goal for of_batch, _ in batches for goal in of_batch}
    if unused := tuple(goal for goal in goals if goal not in used):
        batches[unused, frozenset()] = []

    seen: dict[Source, list[ImageReading]] = {}
    for (of_batch, tile_sets), batch in batches.items():
        files = [*of_batch, *batch]
        versions = [(stamp(file.path), context.decisions.outline(file)) for file in files]
        pages = partial(_read_batch, batch, of_batch, dict(tile_sets), context, len(seen), len(sources))
        for file, found in zip(files, context.recall((len(batch), tile_sets, *versions), pages), strict=True):
            # A goal image may be read for several folders, so keep the first sound reading.
            if file not in seen or not isinstance(seen[file][0].result, Board):
                seen[file] = found
    of_pictures = {
        folder: _own_goals([reading for goal in near for reading in _readings(goal, seen[goal])])
        for folder, (near, _) in of_folder.items()
    }
    for source in sources:
        own_goals = of_pictures.get(source.folder)
        yield source, as_named(source, context.naming(source), [*_readings(source, seen[source], own_goals)])


def _own_goals(images: Sequence[Reading]) -> dict[int | None, RowGoals]:
    """Each goal picture as a row goal, by its index. Empty unless two goals of one size differ.

    Pictures whose blanks belong in different cells must each judge only their own deals.
    """
    boards = {image.result for image in images if isinstance(image.result, Board)}
    if len(boards) == len({board.size for board in boards}):
        return {}
    return {
        at: (image.as_goal(),)
        for at, image in enumerate(images)
        if image.result in boards and image.detail.read_by == "picture" and not image.detail.guesses
    }


def _references(source: Source, context: Context) -> _References:
    boards = [goal.goal for goal in context.goals_near(source) if isinstance(goal.goal, Board)]
    tile_sets = {board.size: frozenset(board.tiles) for board in reversed(boards)}
    return tuple(context.goal_images(source)), frozenset(tile_sets.items())


def _read_batch(
    batch: Sequence[Source],
    goals: Sequence[Source],
    tile_sets: dict[Size, frozenset[int]],
    context: Context,
    done_before: int,
    total: int,
) -> _Pages:
    """Read a batch of images. Return the goals' pages, then those of the batch."""
    from audit.inputs.images import count_pages, shot_of

    files = [*goals, *batch]
    counts = [1 if file.path.suffix.lower() in _ONE_PAGE else count_pages(file.path) for file in files]
    shots = [
        shot_of(file.path, page, context.decisions.outline(file))
        for file, count in zip(files, counts, strict=True)
        for page in range(count if count <= MOST_PAGES else 0)
    ]
    first = sum(count for count in counts[: len(goals)] if count <= MOST_PAGES)

    def report(done: int, here: int) -> None:
        if context.progress:
            context.progress(_READING, done_before + done, max(total, done_before + here))

    read = partial(context.reader.read, shots[first:], shots[:first], tile_sets, report)
    of_shots, of_goals = read(from_deals=True)
    if any(seen.picture for seen in of_shots) and any(isinstance(goal.result, Doubt) for goal in of_goals):
        of_shots, of_goals = read()  # never guess a picture in place of a goal image that failed
    if context.settings.debug:
        from audit.inputs.debug import write_debug

        pages = [
            (file, page, count) for file, count in zip(files, counts, strict=True) for page in range(count)
        ]
        names = [_name(*page) for page in pages if page[2] <= MOST_PAGES]
        write_debug(context.settings.debug, zip(names, shots, [*of_goals, *of_shots], strict=True))
    readings = iter([*of_goals, *of_shots])
    too_many = Message("too-many-pages", "it has more than the limit of {limit:,} pages", limit=MOST_PAGES)
    return [
        [next(readings) for _ in range(count)] if count <= MOST_PAGES else [ImageReading(Doubt(too_many))]
        for count in counts
    ]


def _name(source: Source, page: int, pages: int) -> str:
    return f"{source.name}:{page + 1}" if pages > 1 else source.name


def _readings(
    source: Source, pages: Sequence[ImageReading], own_goals: Mapping[int | None, RowGoals] | None = None
) -> list[Reading]:
    label, found = label_in(source.path), list[Reading]()
    for page, seen in enumerate(pages):
        detail = replace(seen.detail, image=source.path, page=page)
        if label:
            is_no_deal = source.path.name.startswith(PASSED_OVER)
            detail = replace(
                detail, label=label, passed_over=is_no_deal, guesses=detail.guesses | {Guess.DEAL}
            )
        reading = Reading(
            _name(source, page, len(pages)), seen.result, detail, (own_goals or {}).get(seen.goal_image, ())
        )
        found.append(with_its_goal(reading, seen.picture) if seen.picture else reading)
    return found
