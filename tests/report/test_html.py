import base64
import io
import re
import shutil

import pytest
from PIL import Image

from audit import Board, run_audit
from audit.puzzle.moves import replay
from audit.report.html import report_html
from tests.deals import deals


@pytest.fixture(scope="module")
def example(root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("example")
    for name in ("01.png", "02.png", "14.png", "goal-3x3.png", "goal-4x4.png"):
        shutil.copy(root / "data/shots" / name, folder)
    exif = Image.Exif()
    exif[0x010F] = "SecretCamera"
    Image.new("RGB", (300, 200), "teal").save(folder / "wall.jpg", exif=exif)
    (folder / "<img src=x onerror=alert(1)>.csv").write_text(
        f"board,inversions,notes\n{deals(1)[0]},1,<script>alert(1)</script>\n"
    )
    run_audit(folder, protocol="twenty-trials").write(folder / "report")
    return folder / "report/report.html"


def test_the_report_stands_alone_and_keeps_misreads_apart(page, example):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(example.as_uri())
    assert [url for url in requests if not url.startswith("data:")] == [example.as_uri()]
    assert page.locator("script, [onerror]").count() == 0
    assert "<script>alert(1)</script>" in page.inner_text("#trials")
    order = page.eval_on_selector_all("main > section", "all => all.map(one => one.id)")
    assert order[:6] == ["unsolvable", "bug-report", "misread", "unreadable", "slips", "goal"]
    assert "01.png" in page.inner_text("#unsolvable") and "14.png" not in page.inner_text("#unsolvable")
    assert "15 inversions" in page.inner_text("#unsolvable")
    assert page.locator("#misread td.doubtful").count() >= 2
    assert "3x3: 2 of 10" in page.inner_text("#protocol")
    assert page.eval_on_selector_all("img", "all => all.map(one => one.naturalWidth > 0)") == [True] * 5


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_report_fits_a_phone(page, example, scheme):
    page.set_viewport_size({"width": 340, "height": 700})
    page.emulate_media(color_scheme=scheme)
    page.goto(example.as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    red = int(re.findall(r"\d+", page.evaluate("getComputedStyle(document.body).backgroundColor"))[0])
    assert (red < 64) == (scheme == "dark")


def test_the_doubtful_tiles_are_marked_and_no_thumbnail_has_exif(example):
    found = re.findall(
        r'base64,([^"]+)" alt="Screenshot for [^"]*?([\w.]+)"', example.read_text(encoding="utf-8")
    )
    files = {name: base64.b64decode(data) for data, name in found}
    assert b"SecretCamera" not in files["wall.jpg"]

    def red_pixels(name):
        return sum(
            n
            for n, (r, g, b) in Image.open(io.BytesIO(files[name])).getcolors(10**6)
            if r > 180 and g < 50 and b < 90
        )

    assert red_pixels("14.png") > 1000 > red_pixels("01.png")


def test_the_bug_reports_moves_lead_to_the_dead_end(audit_of):
    [board] = deals(1, solvable=False)
    html = report_html(audit_of([board], goals=["standard"]))
    moves = re.search(r"slide these tiles \(\d+ moves\): ([\d ]+)", html)[1]
    assert str(replay(Board.parse(board), map(int, moves.split()))) == "1 2 3 4/5 6 7 8/9 10 11 12/13 15 14 0"
    assert html.index("Look again before you send this") < html.index("Some new games cannot be solved")


def test_an_assumed_goal_is_said_at_the_top_and_gets_no_bug_report(audit_of):
    html = report_html(audit_of(deals(8, solvable=False)))
    assert html.index("--goal blank-first") < html.index('id="unsolvable"')
    assert 'id="bug-report"' not in html


def test_a_large_audit_shows_the_first_few_of_each_kind(audit_of):
    html = report_html(
        audit_of([*deals(2000, side=3), *deals(1000, side=3, solvable=False), *["1 1/2 0"] * 500])
    )
    assert "994 more are in trials.csv" in html
    assert "3,400 more are in trials.csv" in html
    assert len(html) < 500_000


def test_the_largest_board_is_audited(audit_of):
    tiles = [*range(1, 200 * 200), 0]
    tiles[:2] = 2, 1
    audit = audit_of([" ".join(map(str, tiles))], goals=["standard"])
    assert (audit.conclusion, audit.trial(0).working.inversions) == ("faulty", 1)
    assert len(report_html(audit)) < 100_000
