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
from audit.capture.folder import CaptureFolder
from audit.capture.options import CaptureOptions, Progress
from audit.capture.page_reader import PageReader, named_goals
from audit.capture.play.games import is_playable
from audit.capture.play.session import Play
from audit.capture.ranking import Attempt
from audit.capture.rehearsal import RehearsalResult
from audit.capture.screen import Browser, Refused, Screen
from audit.capture.search import ClickPathSearch
from audit.capture.sizes import may_offer_sizes, other_sizes
from audit.deals.frames import Screenshot
from audit.deals.settling import NeverSettled
from audit.inputs.images import shot_of
from audit.inputs.pictures import best_known
from audit.messages import AuditError, Message, Plural, joined
from audit.puzzle.board import Board, Size
from audit.readings.values import ImageReading
from audit.store.capture_note import NOTE_NAME
from audit.store.files import locked, make_folder
from audit.vision.reader import ImageReader

MOST_DEALERS = 4  # screens that deal side by side
WAIT_A_DEALER = 0.8  # seconds of waiting in each deal that free the processor for one more screen
DEALS_A_DEALER = 5  # deals that must remain, for one more browser to be worth starting

Tell = Callable[[Message], None]


def capture(options: CaptureOptions, out: Path, reader: ImageReader, progress: Progress, tell: Tell) -> None:
    """Deal until the folder holds as many boards as the options ask for, and play if they ask for that."""
    make_folder(out)
    with locked(out / NOTE_NAME):
        folder = CaptureFolder(out, options)
        if folder.deals >= options.deals and not _is_to_play(folder, options, None):
            folder.keep_given_goals()
            return
        try:
            with open_browser(options.address, options.timeout) as browser:
                CaptureSession(options, folder, browser, reader, progress, tell).run()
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


def _is_to_play(folder: CaptureFolder, options: CaptureOptions, size: Size | None) -> bool:
    """Whether a size, or with None any size, has not been played to the end yet."""
    sizes = [size] if size else [click_path.size for click_path in folder.note.click_paths]
    played = folder.note.played
    probed = {each.size for each in played if each.kind in ("refused-moves", "illegal-move")}
    toured = {each.size for each in played if each.kind in ("win", "no-win", "unclear", "dead-end")}
    cut_short = {each.size for each in played if each.kind == "stopped" or each.untried}
    is_moot = any(each.shows_another_rule for each in played)
    return options.play and not (is_moot or (probed & toured - cut_short).issuperset(sizes))


@dataclass
class CaptureSession:
    options: CaptureOptions
    folder: CaptureFolder
    browser: Browser
    reader: ImageReader
    progress: Progress
    tell: Tell

    def run(self) -> None:
        options, folder = self.options, self.folder
        page_reader = PageReader(self.reader, options.crop, [shot_of(image) for image in options.goal_images])
        search = ClickPathSearch(self.browser.screen, page_reader, options, self.progress, is_playable)
        under_way = []
        for attempt, known, share in self._click_paths(search):
            is_first, click_path = not folder.note.click_paths, self._begin(attempt, known, share)
            if is_first and not options.keep_going and may_offer_sizes(search, attempt):
                so_far = replace(search, attempts={**search.attempts})
                under_way.append(self.browser.beside(partial(self._name_sizes, so_far, attempt)))
            under_way += self._deal_and_play(attempt, click_path, share)
        self.browser.screen.close()
        for wait in under_way:
            try:
                wait()
            except AuditError as error:  # such as another browser that did not start; the deals are in
                self.tell(error.message)

    def _name_sizes(self, search: ClickPathSearch, dealt: Attempt, screen: Screen) -> None:
        self.folder.add_other_sizes(other_sizes(replace(search, screen=screen), dealt))

    def _click_paths(self, search: ClickPathSearch) -> Iterator[tuple[Attempt, int | None, int]]:
        """Yield each attempt that deals, its index in the note if it has one, and its share of the deals."""
        options, stored = self.options, self.folder.note.click_paths
        shares, lacking = _shares(options), []
        for size, share in shares.items():
            known = next((at for at, click_path in enumerate(stored) if click_path.size == size), None)
            attempt = (
                search.find(options.search_time, {size}) if known is None else self._follow(search, known)
            )
            if attempt:
                yield self._checked(search, attempt), known, share
            else:
                lacking.append(size)
        if len(lacking) == len(shares):
            yield (
                self._follow(search, 0) if stored else self._find(search),
                0 if stored else None,
                options.deals,
            )
        if lacking:
            self.tell(
                Message(
                    "capture-size-missing",
                    "No way to deal {size} boards was found, and the protocol demands them.",
                    size=lacking,
                )
            )

    def _find(self, search: ClickPathSearch) -> Attempt:
        if not self.options.search:
            return self._checked(search, search.follow(self.options.click_path))
        if found := search.find(self.options.search_time):
            return self._checked(search, found)
        raise self._failure(search)

    def _follow(self, search: ClickPathSearch, known: int) -> Attempt:
        stored = self.folder.note.click_paths[known]
        click_path = replace(
            stored, same_page=self.options.click_path.same_page or (stored.found and stored.same_page)
        )
        alone = replace(search, attempts={})
        return self._checked(alone, alone.follow(click_path))

    def _checked(self, search: ClickPathSearch, attempt: Attempt) -> Attempt:
        as_it_is = self.options.keep_going and attempt.seen not in (
            RehearsalResult.MOVING,
            RehearsalResult.REFUSED,
        )
        deals = as_it_is or attempt.seen in (
            RehearsalResult.DEALS,
            RehearsalResult.UNREAD,
            RehearsalResult.ONE_DEAL,
        )
        if not deals or (self.options.goal_on_load and not attempt.rehearsal.goal):
            # If it deals, only the goal is missing.
            attempt.seen = RehearsalResult.DEALS if deals else attempt.seen
            raise self._failure(replace(search, attempts={attempt.route: attempt}))
        return attempt

    def _failure(self, search: ClickPathSearch) -> AuditError:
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
        """Record a click path and its first deals. Return its index in the note."""
        options, folder, rehearsal = self.options, self.folder, attempt.rehearsal
        click_path = folder.begin(self.browser.name, attempt.click_path, known)
        if known is None and (options.search or attempt.click_path.found):
            self.tell(
                Message(
                    "capture-found", "Found a way in. Its flags are: {flags}", flags=attempt.click_path.flags
                )
            )
        if rehearsal.goal:
            folder.add_goal(click_path, rehearsal.goal, "on-load" if options.goal_on_load else "named")
        for frame in rehearsal.frames[: max(deals - len(folder.shots(click_path)), 0)]:
            folder.add(click_path, frame)
        if options.goal_needed and not folder.goal_image(click_path).exists():
            self._ask_for_goal(attempt, click_path)
        return click_path

    def _deal_and_play(self, attempt: Attempt, click_path: int, deals: int) -> list[Callable[[], None]]:
        """Deal, and start play alongside. Return the functions that wait for that play to end."""
        folder, dealer, goal = self.folder, attempt.rehearsal.dealer, self.folder.goal_image(click_path)
        page_reader = (
            dealer.page_reader.against(Screenshot(goal.read_bytes())) if goal.exists() else dealer.page_reader
        )
        playing, all_deals = [], Future[list[ImageReading]]()
        if _is_to_play(folder, self.options, attempt.click_path.size):
            first_deals = page_reader.read_saved(folder.shots(click_path))
            if play := Play.of(dealer, page_reader, first_deals, folder, click_path, self.progress):
                goal_test = self.browser.beside(partial(play.find_goal, all_deals=all_deals.result))
                playing = [self.browser.beside(play.try_rule), goal_test]
        try:
            self._deal(attempt, click_path, deals, is_alone=not playing)
            all_deals.set_result(seen := page_reader.read_saved(folder.shots(click_path)))
        finally:
            all_deals.cancel()
        for picture in best_known(seen).values():
            if picture.is_shown:
                folder.add_picture(picture)
        boards = {each.result for each in seen if isinstance(each.result, Board)}
        is_fixed = attempt.seen is RehearsalResult.ONE_DEAL and len(boards) == 1
        folder.update_click_path(click_path, one_deal=is_fixed)
        return playing

    def _deal(self, attempt: Attempt, click_path: int, deals: int, is_alone: bool) -> None:
        """Deal the remaining boards, on several screens at once if the game is slow."""
        folder, first = self.folder, attempt.rehearsal.dealer
        left = range(len(folder.shots(click_path)), deals)
        more = min(int(first.waiting / WAIT_A_DEALER) + is_alone, len(left) // DEALS_A_DEALER)
        screens, turns = min(1 + more * (not first.click_path.same_page), MOST_DEALERS), iter(left)

        def deal(screen: Screen) -> None:
            dealer = first if screens == 1 else first.on(screen, screens)
            for _ in turns:
                self.progress(Message("capture-dealing", "Dealing"), len(folder.shots(click_path)), deals)
                folder.add(click_path, dealer.deal())

        try:
            others = [self.browser.beside(deal) for _ in range(screens - 1)]
            deal(first.screen)
            for wait in others:
                wait()
        except NeverSettled as error:
            attempt.rehearsal.last, attempt.seen = error.frame, RehearsalResult.MOVING
            search = ClickPathSearch(
                first.screen, first.page_reader, self.options, self.progress, attempts={(): attempt}
            )
            raise self._failure(search) from error

    def _ask_for_goal(self, attempt: Attempt, click_path: int) -> None:
        """Click a button such as Show goal, and keep what it shows if that is a named goal."""
        dealer = attempt.rehearsal.dealer
        button = next(
            (each for each in attempt.controls if purpose_of(each) is Purpose.GOAL and each.kind == "button"),
            None,
        )
        if button is None:
            return
        with suppress(NeverSettled, Refused):
            dealt = dealer.page_reader.board(dealer.deal())
            dealer.screen.take(button.step)
            frame = dealer.watcher.settled(dealer.settle)
            board = dealer.page_reader.board(frame)
            if (
                board
                and board != dealt
                and board.size == attempt.click_path.size
                and board in named_goals(board)
            ):
                self.folder.add_goal(click_path, frame, "shown")


def _shares(options: CaptureOptions) -> dict[Size, int]:
    """Share the deals among the sizes, in proportion to the protocol's demands."""
    shares, left, demanded = {}, options.deals, sum(options.sizes.values())
    for size, demand in options.sizes.items():
        shares[size] = round(left * demand / demanded)
        left, demanded = left - shares[size], demanded - demand
    return {size: share for size, share in shares.items() if share}
