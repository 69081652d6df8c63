import gc
import os
from collections import Counter

import pytest
from hypothesis import HealthCheck, settings

from audit.messages import using_language
from tests.running import ROOT, in_this_process

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each of hundreds of runs compiles the package
# As `audit.cli.start` does, and for its reasons.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
gc.set_threshold(200_000)
# The tests expect English, whatever the machine's language.
os.environ.pop("LC_ALL", None)
os.environ |= {"LANGUAGE": "en", "LANG": "C.UTF-8"}

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)  # before `-m` selects
def pytest_collection_modifyitems(items):
    cases = Counter()
    for item in items:
        if sweep := item.get_closest_marker("sweep"):
            cases[item.function] += 1
            if cases[item.function] > sweep.kwargs.get("quick", 1):
                item.add_marker("exhaustive")


@pytest.fixture(scope="session", autouse=True)
def own_state_folder(tmp_path_factory):
    """Keep the key of `serve` out of the developer's home."""
    os.environ["XDG_STATE_HOME"] = str(tmp_path_factory.mktemp("state"))


@pytest.fixture(scope="session", autouse=True)
def slow_steps_run_once():
    from tests.remembering import remember_slow_steps

    with pytest.MonkeyPatch.context() as patch:
        remember_slow_steps(patch)
        yield


@pytest.fixture(autouse=True)
def own_language():
    """A request to the page chooses its thread's language, and a test's client runs in the test's thread."""
    with using_language("en"):
        yield


@pytest.fixture(scope="session")
def shared():
    """Other people's screenshots and typed files, which lie beside the checkout."""
    folder = ROOT.parent / "shared"
    if not (folder / "score.py").exists():
        pytest.skip("../shared is not here")
    return folder


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    from audit.capture.installed import find_browser

    path = find_browser()
    assert path, "the tests need Chrome, Chromium or Edge: run python3 -m audit.bootstrap --test"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 1100, "height": 900})
    yield context.new_page()
    context.close()


@pytest.fixture(scope="session")
def cli():
    """cli("run", path, "--out", folder, stdin="...") runs the command, and gives a `CompletedProcess`."""
    return in_this_process


@pytest.fixture
def audit_of(tmp_path):
    """Audit typed lines in this process: audit_of(lines, goals=[...], protocol="name", trials=[...])."""
    from audit.pipeline import Request
    from audit.store.protocols import load_protocol

    def audit(lines, goals=(), protocol=None, trials=(), **options):
        path = tmp_path / "boards.txt"
        path.write_text("\n".join(lines), encoding="utf-8")
        return Request(goals, protocol=load_protocol(protocol).demanding(trials), **options).audit([path])

    return audit
