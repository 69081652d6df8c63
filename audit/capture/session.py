"""Fill a folder with deals. Nothing here sees a verdict, so no deal can be dropped or retried for one."""

from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from audit.capture.browser import NothingToClick, open_browser
from audit.capture.buttons import as_flags
from audit.capture.dealer import Dealer
from audit.capture.folder import Folder
from audit.capture.frames import Eye
from audit.capture.plan import Plan
from audit.capture.rehearsal import rehearse
from audit.capture.settling import EarlyStop, settle
from audit.errors import AuditError
from audit.files import locked, make_folder
from audit.inputs.capture_note import NOTE_NAME
from audit.inputs.gather import Progress
from audit.phrases import count
from audit.readings.values import Crop
from audit.vision.reader import ImageReader


def capture(plan: Plan, out: Path, reader: ImageReader, crop: Crop | None, progress: Progress) -> None:
    """Deal until the folder holds as many boards as the plan asks for."""
    make_folder(out)
    with locked(out / NOTE_NAME):
        folder = Folder(out, plan)
        if folder.deals >= plan.deals:
            return
        try:
            with open_browser(plan.address, plan.timeout) as browser, TemporaryDirectory() as scratch:
                dealer = Dealer(browser)
                try:
                    _fill(folder, dealer, Eye(reader, Path(scratch), crop), plan, progress)
                except (EarlyStop, NothingToClick) as stop:
                    raise AuditError(_with_evidence(stop, dealer, folder)) from stop
        except (AuditError, KeyboardInterrupt) as error:
            if not folder.deals:
                raise
            kept = f"{out} keeps its {count(folder.deals, 'deal')}: run the same command to go on."
            raise AuditError(f"{str(error) or 'interrupted'}\n{kept}") from error


def _fill(folder: Folder, dealer: Dealer, eye: Eye, plan: Plan, progress: Progress) -> None:
    rehearsal = rehearse(dealer, eye, plan)
    plan = rehearsal.plan
    folder.begin(dealer.browser.name, plan.same_page, rehearsal.goal.png if rehearsal.goal else None)
    for frame in rehearsal.deals[: plan.deals - folder.deals]:
        folder.add(frame.png)
    while folder.deals < plan.deals:
        progress("Dealing", folder.deals, plan.deals)
        tab, opening = dealer.deal(plan, lambda tab: settle(tab, eye, plan, None))
        folder.add(settle(tab, eye, plan, [*rehearsal.preludes, *filter(None, [opening])]).png)


def _with_evidence(stop: EarlyStop | NothingToClick, dealer: Dealer, folder: Folder) -> str:
    lines = [f"{stop}."]
    with suppress(AuditError):  # a page that has hung has no more to tell
        if dealer.tab:
            png = stop.frame.png if isinstance(stop, EarlyStop) else dealer.tab.screenshot()
            lines.append(f"What the page showed is in {folder.keep_evidence(png)}")
            if flags := as_flags(dealer.tab.buttons()):
                lines += ["Its buttons, as flags to try:", *(f"  {flag}" for flag in flags)]
    return "\n".join(lines)
