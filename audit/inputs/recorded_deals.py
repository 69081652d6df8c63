"""Read one recording, and account for everything that it showed."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from audit.deals.frames import Frame, Screenshot
from audit.deals.limits import LIMITS
from audit.deals.roles import Role, SortedViews, sort_out
from audit.deals.scanner import Scanner
from audit.deals.views import View
from audit.inputs.context import Progress, Settings
from audit.inputs.debug import write_debug
from audit.inputs.frame_reader import FrameReader, known_goals
from audit.inputs.names import starts_as_video
from audit.inputs.pictures import best_known, with_its_goal
from audit.inputs.source import Source
from audit.inputs.video import Animation, Damage, Video
from audit.messages import AuditError, Message, Plural, clauses, joined, listed
from audit.puzzle.goals import goal_name
from audit.readings.claims import GoalClaim
from audit.readings.found import Found, Notice, Reading
from audit.readings.values import Doubt, Guess, ImageReading, Picture, in_doubt
from audit.store.own_reports import head_of
from audit.vision.shot import Shot

MOST_SLIDES = 200  # frames of an animated image that may be a slide show, however quick
_READING = Message("progress-recording", "Reading the recording (seconds)")
_GARBLED = Message("recording-garbled", "this board was read from damaged frames, which may mix two boards")
_NOT_OPENED = Message(
    "recording-not-opened",
    "the recording is cut off or damaged, or holds no video that can be decoded: "
    "copy it again, or save it as MP4",
)


@dataclass(frozen=True)
class Recording:
    name: str
    views: list[View]
    seconds: float
    damage: list[Damage]
    by_frame: bool  # its frames were taken one by one, and a view's time is its frame's index
    picture: View | None  # the picture that it opens on, if that was used as the goal
    goal_readings: list[ImageReading]

    def found(self, goals: Sequence[GoalClaim], settings: Settings) -> Iterator[Found]:
        known = partial(known_goals, goals, self.goal_readings, self._pictures.values())
        shown = sort_out(self.views, known, settings.goal_on_load and not self.picture)
        for view in (*shown.goals, *filter(None, [self.picture])):
            yield replace(self._reading(view).as_goal(), size=view.size)
        trials = shown.positions if settings.every_position else shown.having(Role.DEAL)
        if settings.every_position:
            rows = [(view.start, self._reading(view)) for view in trials]
        else:
            rows = [
                (view.start, self._reading(view, label, role is not Role.DEAL))
                for view, role, label in shown.labelled()
            ]
        rows += [(damage.start, self._damaged(damage)) for damage in self.damage]
        yield from (reading for _, reading in sorted(rows, key=lambda row: row[0]))
        if not (trials or self.damage):
            yield Reading(self.name, Doubt(self._why_no_deal()))
        if self.views:
            yield Notice(joined(": ", self.name, self._account(shown, settings.every_position)))
        for view in shown.goals_by_name_only:
            yield Notice(self._like_a_goal(view))

    @cached_property
    def _pictures(self) -> dict[str, Picture]:
        return best_known(view.image_reading for view in self.views)

    def _place(self, seconds: float) -> str:
        return self.name + self._time(seconds)

    def _time(self, seconds: float) -> str:
        return f":{round(seconds) + 1}" if self.by_frame else f"@{seconds:.1f}s"

    def _reading(self, view: View, label: str = "", passed_over: bool = False) -> Reading:
        detail, excerpt = view.image_reading.detail, view.excerpt
        key = hashlib.sha256(excerpt.jpeg + self._time(view.start).encode()).hexdigest()
        detail = replace(detail, frame=excerpt.jpeg, quads=excerpt.quads, key=key)
        detail = replace(detail, label=label, passed_over=passed_over, guesses=detail.guesses | {Guess.DEAL})
        result, picture = view.image_reading.result, view.image_reading.picture
        if view.board and any(one.start <= view.start < one.end for one in self.damage):
            result = in_doubt(view.board, _GARBLED)
        reading = Reading(self._place(view.start), result, detail)
        return with_its_goal(reading, self._pictures[picture.pieces]) if picture else reading

    def _damaged(self, damage: Damage) -> Reading:
        if not self.views:
            return Reading(self.name, Doubt(_NOT_OPENED))
        reason = Message(
            "recording-cut-off",
            "the recording is cut off or damaged here, so any later deal may be lost: copy it again",
        )
        if damage.end < self.seconds:
            reason = Message(
                "recording-damaged",
                "the recording is damaged from here to {end:.1f} s, so a deal may be lost: copy it again",
                end=damage.end,
            )
        return Reading(self._place(damage.start), Doubt(reason))

    def _why_no_deal(self) -> Message:
        if any(view.size for view in self.views):
            return Message(
                "recording-no-deal", "the recording shows a board but no deal: press New Game while it runs"
            )
        advice = Message(
            "recording-no-board-advice",
            "let each deal rest for half a second",
        )
        longest = max(self.views, key=lambda view: view.end - view.start, default=None)
        result = longest.image_reading.result if longest else None
        never_still = Message("recording-never-still", "nothing in the recording keeps still")
        return clauses(result.reason if isinstance(result, Doubt) else never_still, advice)

    def _like_a_goal(self, view: View) -> Message:
        assert view.board
        return Message(
            "recording-opens-like-a-goal",
            "{place}: the recording opens on the goal named {name}, which is not the goal that was given, "
            "so it is a trial. If the game is won there, give that goal instead.",
            place=self._place(view.start),
            name=goal_name(view.board),
        )

    def _account(self, shown: SortedViews, every_position: bool) -> Message:
        length = f"{int(self.seconds) // 60}:{int(self.seconds) % 60:02}"
        if every_position:
            found = Plural(
                "recording-positions",
                "found {n:,} position in {length}",
                "found {n:,} positions in {length}",
                n=len(shown.positions),
                length=length,
            )
        else:
            found = Plural(
                "recording-deals",
                "found {n:,} deal in {length}",
                "found {n:,} deals in {length}",
                n=len(shown.having(Role.DEAL)),
                length=length,
            )
        used = set(shown.positions if every_position else (view for view, _, _ in shown.labelled()))
        passed = [
            Message(
                "recording-passed-at",
                "{what} (at {times})",
                what=_what(role, views),
                times=listed((self._time(view.start)[1:] for view in views), most=3),
            )
            for role in Role
            if (views := [view for view in shown.having(role) if view not in used])
        ]
        unsettled = Message(
            "recording-unsettled", "whatever was on show for less than {least} s", least=LIMITS.settle
        )
        passed += [] if self.by_frame else [unsettled]
        passed_over = Message("recording-passed-over", "passed over {what}", what=listed(passed, most=9))
        return clauses(found, passed_over if passed else None)


def _what(role: Role, views: Sequence[View]) -> Message:
    n = len(views)
    match role:
        case Role.PLAY | Role.JUMP:
            return Plural("recording-play", "{n:,} position of play", "{n:,} positions of play", n=n)
        case Role.AGAIN:
            return Plural("recording-again", "{n:,} board that came back", "{n:,} boards that came back", n=n)
        case Role.COVERED:
            return Plural("recording-covered", "{n:,} covered view", "{n:,} covered views", n=n)
        case Role.GOAL:
            return Plural("recording-goal", "{n:,} view of the goal", "{n:,} views of the goal", n=n)
        case Role.INTRO:
            return Plural("recording-prelude", "{n:,} board between deals", "{n:,} boards between deals", n=n)
        case Role.SHUFFLE | Role.BRIEF:
            return Plural("recording-shuffle", "{n:,} step of a shuffle", "{n:,} steps of a shuffle", n=n)
    return Plural("recording-screen", "{n:,} screen with no board", "{n:,} screens with no board", n=n)


def read_recording(
    source: Source, reader: FrameReader, settings: Settings, progress: Progress | None
) -> Recording:
    def read(screenshot: Screenshot, thorough: bool) -> ImageReading:
        seen = reader(screenshot, thorough)
        if settings.debug and thorough and isinstance(seen.result, Doubt):
            write_debug(
                settings.debug, [(f"{source.name}@{last.time:.1f}s", Shot.of(screenshot.pixels), seen)]
            )
        return seen

    scanner = Scanner(read, settings.crop, in_play=settings.every_position)
    try:
        # The content decides, and not the name.
        video, frames = (Video if starts_as_video(head_of(source.path)) else Animation)(source.path), 0
        for first, last in video.frames():
            scanner.feed(first)
            scanner.feed(last)
            frames += 1
            if progress:
                progress(_READING, int(last.time), int(video.seconds) if isinstance(video, Video) else None)
    except AuditError as error:
        raise AuditError(joined(": ", source.name, error.message)) from error
    scanner.finish()
    by_frame = (
        isinstance(video, Animation) and frames <= MOST_SLIDES and not any(v.size for v in scanner.views)
    )
    if by_frame:
        scanner = Scanner(reader, settings.crop)
        for index, (frame, _) in enumerate(video.frames()):
            scanner.feed(Frame(frame.screenshot, index))
            scanner.feed(Frame(frame.screenshot, index + 1))
    damage = video.damage if frames else [Damage(0)]
    picture, goal_readings = reader.picture_view(), reader.goal_readings
    return Recording(source.name, scanner.views, video.seconds, damage, by_frame, picture, goal_readings)
