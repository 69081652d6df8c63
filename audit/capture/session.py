"""Fill a folder with deals. No deal is dropped or retried for what it shows."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from audit.capture.advice import failure
from audit.capture.browser import open_browser
from audit.capture.controls import Purpose, purpose_of
from audit.capture.folder import Folder
from audit.capture.plan import Plan
from audit.capture.play.session import play
from audit.capture.ranking import Attempt
from audit.capture.rehearsal import Seen
from audit.capture.screen import Refused, Screen
from audit.capture.search import Search
from audit.capture.sight import Sight, named_goals
from audit.capture.sizes import other_sizes
from audit.deals.settling import NeverSettled
from audit.inputs.images import shot_of
from audit.messages import AuditError, Message, Plural, joined
from audit.puzzle.board import Size
from audit.store.capture_note import NOTE_NAME
from audit.store.files import locked, make_folder
from audit.vision.reader import ImageReader

Progress = Callable[[Message, int, int | None], None]
Tell = Callable[[Message], None]


def capture(plan: Plan, out: Path, reader: ImageReader, progress: Progress, tell: Tell) -> None:
    """Deal until the folder holds as many boards as the plan asks for, and play if it asks for that."""
    make_folder(out)
    with locked(out / NOTE_NAME):
        folder = Folder(out, plan)
        if folder.deals >= plan.deals and not _is_to_play(folder, plan, None):
            folder.keep_given_goals()
            return
        try:
            with open_browser(plan.address, plan.timeout) as (browser, screen):
                Session(plan, folder, screen, browser, reader, progress, tell).run()
        except (AuditError, KeyboardInterrupt) as error:
            if not folder.deals:
                raise
            cause = (
                error.message
                if isinstance(error, AuditError)
                else Message("capture-interrupted", "interrupted")
            )
            kept = Plural(
                "capture-kept",
                "{out} keeps its {n:,} deal: run the same command to go on.",
                "{out} keeps its {n:,} deals: run the same command to go on.",
                n=folder.deals,
                out=out,
            )
            raise AuditError(joined("\n", cause, kept)) from error


def _is_to_play(folder: Folder, plan: Plan, size: Size | None) -> bool:
    """Whether a size, or with None any size, has not been played to the end yet."""
    sizes = [size] if size else [way.size for way in folder.note.ways]
    played = folder.note.played
    finished = {each.size for each in played if each.kind in ("refused-moves", "illegal-move")}
    finished -= {each.size for each in played if each.kind == "stopped" or each.untried}
    return plan.play and not finished.issuperset(sizes)


@dataclass
class Session:
    plan: Plan
    folder: Folder
    screen: Screen
    browser: str
    reader: ImageReader
    progress: Progress
    tell: Tell

    def run(self) -> None:
        plan, folder = self.plan, self.folder
        sight = Sight(self.reader, plan.crop, [shot_of(image) for image in plan.goal_images])
        search = Search(self.screen, sight, plan, self.progress)
        is_new = not folder.note.ways
        dealt = [(self._fill(attempt, known, share), attempt) for attempt, known, share in self._ways(search)]
        first = dealt[0][1]
        if is_new and first.way.size and not plan.keep_going:
            folder.add_other_sizes(other_sizes(search, first))
        for way, attempt in dealt:
            if _is_to_play(folder, plan, attempt.way.size):
                play(attempt.rehearsal.dealer, folder, way, self.reader, self.progress)

    def _ways(self, search: Search) -> Iterator[tuple[Attempt, int | None, int]]:
        """Each way to deal, its place in the note if it has one, and how many deals it is to have."""
        plan, stored = self.plan, self.folder.note.ways
        shares, lacking = _shares(plan), []
        for size, share in shares.items():
            known = next((at for at, way in enumerate(stored) if way.size == size), None)
            attempt = search.find(plan.search_time, {size}) if known is None else self._follow(search, known)
            if attempt:
                yield self._checked(search, attempt), known, share
            else:
                lacking.append(size)
        if len(lacking) == len(shares):
            yield self._follow(search, 0) if stored else self._find(search), 0 if stored else None, plan.deals
        if lacking:
            self.tell(
                Message(
                    "capture-size-missing",
                    "No way to deal {size} boards was found, and the protocol demands them.",
                    size=lacking,
                )
            )

    def _find(self, search: Search) -> Attempt:
        if not self.plan.search:
            return self._checked(search, search.follow(self.plan.way))
        if found := search.find(self.plan.search_time):
            return self._checked(search, found)
        raise self._failure(search)

    def _follow(self, search: Search, known: int) -> Attempt:
        stored = self.folder.note.ways[known]
        way = replace(stored, same_page=self.plan.way.same_page or (stored.found and stored.same_page))
        alone = replace(search, attempts={})
        return self._checked(alone, alone.follow(way))

    def _checked(self, search: Search, attempt: Attempt) -> Attempt:
        as_it_is = self.plan.keep_going and attempt.seen not in (Seen.MOVING, Seen.REFUSED)
        lacks_goal = self.plan.goal_on_load and not attempt.rehearsal.goal
        if lacks_goal or not (as_it_is or attempt.seen in (Seen.DEALS, Seen.UNREAD)):
            raise self._failure(replace(search, attempts={attempt.route: attempt}))
        return attempt

    def _failure(self, search: Search) -> AuditError:
        explanation, nearest = failure(search)
        if nearest.rehearsal.last is None:
            return AuditError(explanation)
        kept = self.folder.keep_evidence(nearest.rehearsal.last)
        return AuditError(
            joined(
                "\n", explanation, Message("capture-evidence", "What the page showed is in {path}", path=kept)
            )
        )

    def _fill(self, attempt: Attempt, known: int | None, deals: int) -> int:
        plan, folder, rehearsal = self.plan, self.folder, attempt.rehearsal
        way = folder.begin(self.browser, attempt.way, known)
        if known is None and (plan.search or attempt.way.found):
            self.tell(
                Message("capture-found", "Found a way in. Its flags are: {flags}", flags=attempt.way.flags)
            )
        if rehearsal.goal:
            folder.add_goal(way, rehearsal.goal, "on-load" if plan.goal_on_load else "named")
        frames = iter(rehearsal.frames)
        for done in range(len(folder.shots(way)), deals):
            self.progress(Message("capture-dealing", "Dealing"), done, deals)
            try:
                folder.add(way, next(frames, None) or rehearsal.dealer.deal())
            except NeverSettled as error:
                rehearsal.last, attempt.seen = error.frame, Seen.MOVING
                raise self._failure(
                    Search(self.screen, rehearsal.dealer.sight, plan, self.progress, {(): attempt})
                ) from error
        if plan.goal_needed and not folder.goal_image(way).exists():
            self._ask_for_goal(attempt, way)
        return way

    def _ask_for_goal(self, attempt: Attempt, way: int) -> None:
        """Click a button such as Show goal, and keep what it shows if that is a named goal."""
        dealer = attempt.rehearsal.dealer
        button = next(
            (each for each in attempt.controls if purpose_of(each) is Purpose.GOAL and each.kind == "button"),
            None,
        )
        if button is None:
            return
        with suppress(NeverSettled, Refused):
            dealt = dealer.sight.board(dealer.deal())
            self.screen.take(button.step)
            frame = dealer.watcher.settled(dealer.settle)
            board = dealer.sight.board(frame)
            if board and board != dealt and board.size == attempt.way.size and board in named_goals(board):
                self.folder.add_goal(way, frame, "shown")


def _shares(plan: Plan) -> dict[Size, int]:
    """The plan's deals, shared among the sizes as the protocol's demands are."""
    shares, left, demanded = {}, plan.deals, sum(plan.sizes.values())
    for size, demand in plan.sizes.items():
        shares[size] = round(left * demand / demanded)
        left, demanded = left - shares[size], demanded - demand
    return {size: share for size, share in shares.items() if share}
