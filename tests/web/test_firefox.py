"""The page's main flows in a stock Firefox, through its own Marionette protocol, which needs no driver."""

import gc
import shutil

import pytest
from marionette_driver import By, Wait
from marionette_driver.errors import NoSuchElementException, StaleElementException
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from audit import run_audit
from tests.deals import deals
from tests.web.using import PASTE, as_files, boards

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
BAD, DEAL, SMALL = "2 1 3/4 5 6/7 0 8", "2 8 3/6 4 1/0 5 7", deals(2, side=3)
KEYS = {"\n": Keys.ENTER, "\t": Keys.TAB}
# Marionette's profile switches off telemetry and updates. These keep whatever else is left off the network.
OFFLINE = {"network.dns.disabled": True, "network.proxy.type": 0, "intl.accept_languages": "en"}

pytestmark = pytest.mark.skipif(not FIREFOX, reason="Firefox is not installed")


class Tab:
    def __init__(self, browser):
        self.browser = browser

    def visit(self, address):
        self.browser.navigate(address)
        self.find("#goals figure")

    def find(self, selector, words=""):
        """Wait for an element that shows these words."""

        def found(browser):
            element = browser.find_element(By.CSS_SELECTOR, selector)
            return words in element.text and element

        redrawn = NoSuchElementException, StaleElementException
        return Wait(self.browser, 120, ignored_exceptions=redrawn).until(
            found, message=f"no {selector} with {words!r}"
        )

    def type(self, text):
        """Press keys wherever the focus is."""
        keyboard = self.browser.actions.sequence("key", "keyboard")
        keyboard.send_keys([KEYS.get(key, key) for key in text]).perform()

    def drop(self, *paths):
        self.browser.execute_script(f"({PASTE})(arguments)", [as_files(paths), "drop"], sandbox=None)


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    home = tmp_path_factory.mktemp("firefox")
    options = {"headless": True, "prefs": OFFLINE, "workspace": str(home), "gecko_log": str(home)}
    tab = Tab(Marionette(bin=FIREFOX, app="fxdesktop", port=0, **options))
    try:
        tab.browser.start_session()
        yield tab
    finally:
        tab.browser.cleanup()
        del tab.browser
        gc.collect()  # its profile cleans up when it is collected, which fails while Python is ending


def test_a_goal_typed_boards_a_second_look_and_a_restart(firefox, serve, folder):
    firefox.visit(serve())
    firefox.find(".named [value=standard]").click()
    firefox.find("#board:focus")
    firefox.type(f"{SMALL[0].replace('/', chr(10))}\n1 2 3 4 5 6 7 8\n{BAD}\n")
    firefox.find("#refused", "Not recorded")
    firefox.find("#offers button").click()
    firefox.type(f"{BAD}\n3\n")
    firefox.find("#failing", "Confirmed.")

    serve.stop()
    firefox.find("#layout [value='3x3']").click()
    firefox.find("#add input").click()
    firefox.type("283641 57\n" + "\t".join(SMALL[1].replace("/", " ").split()) + "\n")
    firefox.find("#outbox", SMALL[1])
    serve()
    firefox.find("#all-trials h2", "(4)")
    assert boards(folder) == [SMALL[0], BAD, DEAL, SMALL[1]]

    firefox.browser.navigate(firefox.find("nav a").get_property("href"))
    firefox.find("h1", "cannot be solved")


def test_screenshots_are_chosen_dropped_mended_and_removed(firefox, serve, folder, shots, truth):
    firefox.visit(serve())
    firefox.find("#goal-file").send_keys(str(shots / "goal-4x4.png"))
    firefox.find("#all-goals", "goal-001.png")
    firefox.find("#board").click()
    firefox.drop(shots / "11.png", shots / "14.png")
    firefox.find("#doubtful .doubtful input:focus")
    assert Wait(firefox.browser, 120).until(
        lambda _: firefox.find("#doubtful img").get_property("naturalWidth")
    )
    firefox.find("#doubtful td input").click()
    firefox.type(truth["14.png"].replace("/", " ") + "\n")
    firefox.find("#all-trials", "corrected")
    assert boards(folder) == [truth["11.png"], truth["14.png"]]
    firefox.find("#all-files li button").click()
    firefox.find("#set-aside", "11.png")
    assert run_audit(folder).trials["source"].tolist() == ["game/14.png"]
