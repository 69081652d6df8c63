"""Fill a folder with deals. No deal is dropped or retried for what it shows."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from audit.capture.advice import failure
from audit.capture.browser import open_browser
from audit.capture.controls import Purpose, purpose_of
from audit.capture.folder import Folder
from audit.capture.plan import Plan, Progress
from audit.capture.play.games import is_playable
from audit.capture.play.session import Play
from audit.capture.ranking import Attempt
from audit.capture.rehearsal import Seen
from audit.capture.screen import Browser, Refused, Screen
from audit.capture.search import Search
from audit.capture.sight import Sight, named_goals
from audit.capture.sizes import may_offer_sizes, other_sizes
from audit.deals.frames import Screenshot
from audit.deals.settling import NeverSettled
from audit.inputs.images import shot_of
from audit.inputs.pictures import best_known
from audit.messages import AuditError, Message, Plural, joined
from audit.puzzle.board import Board, Size
from audit.readings.values import Sighting
from audit.store.capture_note import NOTE_NAME
from audit.store.files import locked, make_folder
from audit.vision.reader import ImageReader

MOST_DEALERS = 4  # screens that deal side by side
WAIT_A_DEALER = 0.8  # seconds of waiting in each deal, which leave the processor free for one more
DEALS_A_DEALER = 5  # that must be left to do, for one more browser to be worth starting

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
            with open_browser(plan.address, plan.timeout) as browser:
                Session(plan, folder, browser, reader, progress, tell).run()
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
    probed = {each.size for each in played if each.kind in ("refused-moves", "illegal-move")}
    toured = {each.size for each in played if each.kind in ("win", "no-win", "unclear", "dead-end")}
    cut_short = {each.size for each in played if each.kind == "stopped" or each.untried}
    is_moot = any(each.shows_another_rule for each in played)
    return plan.play and not (is_moot or (probed & toured - cut_short).issuperset(sizes))


@dataclass
class Session:
    plan: Plan
    folder: Folder
    browser: Browser
    reader: ImageReader
    progress: Progress
    tell: Tell

    def run(self) -> None:
        plan, folder = self.plan, self.folder
        sight = Sight(self.reader, plan.crop, [shot_of(image) for image in plan.goal_images])
        search = Search(self.browser.screen, sight, plan, self.progress, is_playable)
        under_way = []
        for attempt, known, share in self._ways(search):
            is_first, way = not folder.note.ways, self._begin(attempt, known, share)
            if is_first and not plan.keep_going and may_offer_sizes(search, attempt):
                so_far = replace(search, attempts={**search.attempts})
                under_way.append(self.browser.beside(partial(self._name_sizes, so_far, attempt)))
            under_way += self._deal_and_play(attempt, way, share)
        self.browser.screen.close()
        for wait in under_way:
            try:
                wait()
            except AuditError as error:  # such as another browser that did not start; the deals are in
                self.tell(error.message)

    def _name_sizes(self, search: Search, dealt: Attempt, screen: Screen) -> None:
        self.folder.add_other_sizes(other_sizes(replace(search, screen=screen), dealt))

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
        deals = as_it_is or attempt.seen in (Seen.DEALS, Seen.UNREAD, Seen.ONE_DEAL)
        if not deals or (self.plan.goal_on_load and not attempt.rehearsal.goal):
            attempt.seen = Seen.DEALS if deals else attempt.seen  # and then only the goal is lacking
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

    def _begin(self, attempt: Attempt, known: int | None, deals: int) -> int:
        """Note a way, and keep what its first deals showed. Gives its place in the note."""
        plan, folder, rehearsal = self.plan, self.folder, attempt.rehearsal
        way = folder.begin(self.browser.name, attempt.way, known)
        if known is None and (plan.search or attempt.way.found):
            self.tell(
                Message("capture-found", "Found a way in. Its flags are: {flags}", flags=attempt.way.flags)
            )
        if rehearsal.goal:
            folder.add_goal(way, rehearsal.goal, "on-load" if plan.goal_on_load else "named")
        for frame in rehearsal.frames[: max(deals - len(folder.shots(way)), 0)]:
            folder.add(way, frame)
        if plan.goal_needed and not folder.goal_image(way).exists():
            self._ask_for_goal(attempt, way)
        return way

    def _deal_and_play(self, attempt: Attempt, way: int, deals: int) -> list[Callable[[], None]]:
        """Gives the play that is still going on when the deals are in."""
        folder, dealer, goal = self.folder, attempt.rehearsal.dealer, self.folder.goal_image(way)
        sight = dealer.sight.against(Screenshot(goal.read_bytes())) if goal.exists() else dealer.sight
        playing, all_deals = [], Future[list[Sighting]]()
        if _is_to_play(folder, self.plan, attempt.way.size):
            first_deals = sight.read_saved(folder.shots(way))
            if play := Play.of(dealer, sight, first_deals, folder, way, self.progress):
                tours = self.browser.beside(partial(play.find_goal, all_deals=all_deals.result))
                playing = [self.browser.beside(play.try_rule), tours]
        try:
            self._deal(attempt, way, deals, is_alone=not playing)
            all_deals.set_result(seen := sight.read_saved(folder.shots(way)))
        finally:
            all_deals.cancel()
        for picture in best_known(seen).values():
            if picture.is_shown:
                folder.add_picture(picture)
        boards = {each.result for each in seen if isinstance(each.result, Board)}
        is_fixed = attempt.seen is Seen.ONE_DEAL and len(boards) == 1
        folder.update_way(way, one_deal=is_fixed)
        return playing

    def _deal(self, attempt: Attempt, way: int, deals: int, is_alone: bool) -> None:
        """A game that keeps its player waiting is dealt on several screens at once."""
        folder, first = self.folder, attempt.rehearsal.dealer
        left = range(len(folder.shots(way)), deals)
        more = min(int(first.waiting / WAIT_A_DEALER) + is_alone, len(left) // DEALS_A_DEALER)
        screens, turns = min(1 + more * (not first.way.same_page), MOST_DEALERS), iter(left)

        def deal(screen: Screen) -> None:
            dealer = first if screens == 1 else first.on(screen, screens)
            for _ in turns:
                self.progress(Message("capture-dealing", "Dealing"), len(folder.shots(way)), deals)
                folder.add(way, dealer.deal())

        try:
            others = [self.browser.beside(deal) for _ in range(screens - 1)]
            deal(first.screen)
            for wait in others:
                wait()
        except NeverSettled as error:
            attempt.rehearsal.last, attempt.seen = error.frame, Seen.MOVING
            search = Search(first.screen, first.sight, self.plan, self.progress, attempts={(): attempt})
            raise self._failure(search) from error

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
            dealer.screen.take(button.step)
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
