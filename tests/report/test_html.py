import base64
import io
import re
import shutil
from pathlib import Path

import pytest
from PIL import Image

from audit import Board, run_audit
from audit.messages import using_language
from audit.pipeline import Request
from audit.puzzle.moves import replay
from audit.readings.collection import Readings
from audit.readings.found import Reading
from audit.readings.values import Detail
from audit.report.html import report_html
from audit.report.terminal import audit_summary
from audit.report.write import write_reports
from tests.deals import deals
from tests.messages.english import english_in


@pytest.fixture(scope="module")
def example(root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("example")
    for name in ("02.png", "14.png", "goal-3x3.png", "goal-4x4.png"):
        shutil.copy(root / "data/shots" / name, folder)
    exif = Image.Exif()
    exif[0x010F] = "SecretCamera"
    Image.open(root / "data/shots/01.png").save(folder / "01.png", exif=exif)
    Image.new("RGB", (300, 200), "teal").save(folder / "wall.jpg")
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
    assert order[:6] == ["bug-report", "unsolvable", "misread", "unreadable", "goal", "proves"]
    assert "01.png" in page.inner_text("#unsolvable") and "14.png" not in page.inner_text("#unsolvable")
    assert "15 inversions" in page.inner_text("#unsolvable")
    assert page.locator("#misread td.doubtful").count() >= 2
    assert "3x3: 2 of 10" in page.inner_text("#protocol")
    assert page.eval_on_selector_all("img", "all => all.map(one => one.naturalWidth > 0)") == [True] * 4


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
        r'base64,([^"]+)" alt="Screenshot [^"]*?([\w.]+)"', example.read_text(encoding="utf-8")
    )
    files = {name: base64.b64decode(data) for data, name in found}
    assert b"SecretCamera" not in files["01.png"]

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
    assert html.index("Look again at boards.txt:1") < html.index("Some new games cannot be solved")


def test_an_assumed_goal_is_said_at_the_top_and_gets_no_bug_report(audit_of):
    html = report_html(audit_of(deals(8, solvable=False)))
    assert html.index("--goal blank-first") < html.index('id="unsolvable"')
    assert 'id="bug-report"' not in html


def test_a_large_audit_says_how_many_more_there_are(audit_of):
    html = report_html(
        audit_of([*deals(2000, side=3), *deals(1000, side=3, solvable=False), *["1 1/2 0"] * 500])
    )
    assert "399 more are in trials.csv" in html
    table = html[html.index('id="trials"') :]
    assert "300 of the 3,500 trials" in table and "3,200 more are in trials.csv" in table
    verdicts = re.findall(r'class="badge (\w+)"', table)
    assert verdicts == ["unsolvable"] * 100 + ["misread"] * 100 + ["solvable"] * 100
    assert len(html) < 1_000_000


def test_the_largest_board_is_audited(audit_of):
    tiles = [*range(1, 200 * 200), 0]
    tiles[:2] = 2, 1
    audit = audit_of([" ".join(map(str, tiles))], goals=["standard"])
    assert (audit.conclusion, audit.trial(0).working.inversions) == ("faulty", 1)
    assert len(report_html(audit)) < 100_000


@pytest.fixture(scope="module")
def practice(root):
    return Request().audit([root / "data/shots"])


@pytest.fixture(scope="module")
def readmes_example(root):
    return Request().audit([root / "data/shots", root / "data/typed-log.csv"])


@pytest.mark.parametrize("lang", ["en", "ja"])
def test_the_readmes_example_fits_a_phone_and_prints_its_bug_report_early(page, readmes_example, lang):
    with using_language(lang):
        page.set_content(report_html(readmes_example))
    page.eval_on_selector_all("details", "all => all.forEach(one => one.open = true)")
    for width in (390, 320):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") == width
    page.set_viewport_size({"width": 718, "height": 1047})  # A4, less its margins
    page.emulate_media(media="print")
    assert page.locator("#bug-report").bounding_box()["y"] < 1047


@pytest.mark.parametrize("lang", ["en", "ja"])
def test_the_first_screen_answers_everything(page, practice, lang):
    with using_language(lang):
        page.set_content(report_html(practice))
    for part in ("h1", "#certainties", "#cause", "#next"):
        box = page.locator(part).bounding_box()
        assert box["y"] + box["height"] < 768, part
    assert "slide-audit check" in page.inner_text("#next")
    assert [text[:3] for text in page.locator(".proof h3").all_inner_texts()] == ["3x3", "4x4"]
    assert page.locator("#unsolvable img").count() == practice.counts["unsolvable"]


def test_the_japanese_report_holds_english_only_in_the_second_bug_report(page, practice):
    with using_language("ja"):
        page.set_content(report_html(practice))
    assert "Some new games cannot be solved" in page.inner_text("[lang=en]")
    page.eval_on_selector_all("[lang=en], style, code, .run", "all => all.forEach(one => one.remove())")
    assert english_in(page.evaluate("document.body.innerText")) == []
    assert english_in(" / ".join(page.locator("svg text").all_text_contents())) == []


def test_the_files_that_programs_read_are_the_same_in_both_languages(practice, tmp_path):
    for lang in ("en", "ja"):
        with using_language(lang):
            write_reports(practice, tmp_path / lang)
    for name in ("trials.csv", "summary.json"):
        assert (tmp_path / "en" / name).read_bytes() == (tmp_path / "ja" / name).read_bytes()


def test_screenshots_of_every_size_fill_the_room_and_no_more(practice, monkeypatch):
    monkeypatch.setattr("audit.report.html.MOST_BYTES", limit := len(report_html(practice)) - 50_000)
    monkeypatch.setattr("audit.report.html._CARD_BYTES", limit)
    html = report_html(practice)
    assert limit - 80_000 < len(html.encode()) < limit
    galleries = html[html.index("The other unsolvable") : html.index('id="misread"')].split(
        "The other unsolvable"
    )[1:]
    assert [gallery.count("<img") > 0 for gallery in galleries] == [True, True]
    assert "in trials.csv" in "".join(galleries)


def test_a_green_mark_never_stands_over_failures_and_a_bias_is_something_to_fix(audit_of):
    html = report_html(audit_of(deals(20) + deals(20, solvable=False), goals=["standard"]))
    assert 'class="badge fair"' not in html
    assert 'class="badge fair"' in report_html(audit_of(deals(40), goals=["standard"]))
    biased = [board for board in deals(6000) if board.replace("/", " ").split().index("1") < 4]
    html = report_html(audit_of(biased, goals=["standard"]))
    assert "Nothing to fix" not in html
    assert "Likely cause" in html


@pytest.mark.parametrize("given", [False, True])
def test_a_goal_image_that_cannot_be_read_is_shown_with_a_next_step(cli, root, tmp_path, given):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/boards.txt").write_text("\n".join(deals(2) + deals(2, solvable=False)), encoding="utf-8")
    goal = tmp_path / ("elsewhere.png" if given else "in/goal.png")
    shutil.copy(root / "data/shots/14.png", goal)
    done = cli("run", tmp_path / "in", *["--goal", goal] * given, "--out", tmp_path / "out")
    assert done.returncode == 2
    assert ("after --goal" in done.stderr) != given
    html = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert "<img" in html[html.index('id="unread-goal"') : html.index('id="verdicts"')]
    assert 'id="bug-report"' not in html


def test_a_command_names_its_input_in_the_terminal_and_hides_the_way_to_it_in_the_report(audit_of, tmp_path):
    audit = audit_of(deals(3))
    assert (tmp_path / "boards.txt").as_posix() in audit_summary(audit, Path("out"))
    html = report_html(audit)
    assert ">--goal standard</code> to the same command." in html
    assert tmp_path.name not in html


def test_a_file_name_does_not_break_in_mid_word_in_print(page, tmp_path):
    (path := tmp_path / "a-long-name-for-the-screenshots_of_yesterday.txt").write_text(deals(1)[0])
    page.set_viewport_size({"width": 600, "height": 800})
    page.emulate_media(media="print")
    page.set_content(report_html(Request().audit([path])))
    word = page.locator("#trials").get_by_text("screenshots_", exact=True)
    assert word.evaluate("one => one.getClientRects().length") == 1


@pytest.mark.parametrize("failing", [0, 5])
def test_with_copies_the_first_screen_has_one_count(page, audit_of, failing):
    boards = deals(20 - failing) + deals(failing, solvable=False)
    page.set_content(report_html(audit_of(boards + boards[:7], goals=["standard"], exact=True)))
    top = page.inner_text("header")
    assert "20" in page.inner_text("h1") and "20 boards count as deals" in top
    assert "27" not in top
    assert "Not counted: 7 copies" in page.inner_text("#verdicts")


def test_a_few_deals_are_never_called_evenly_shuffled(page, audit_of):
    page.set_content(report_html(audit_of(deals(6) + deals(5, solvable=False), goals=["standard"])))
    text = page.inner_text("#generator")
    assert "No bias found in 11 deals. That shows little" in text
    assert "evenly" not in text.lower()


def test_a_cause_and_a_demand_read_as_whole_sentences(page, audit_of):
    page.set_content(report_html(audit_of(deals(3, solvable=False), goals=["standard"], trials=["2"])))
    assert "4x4: The unsolvable deals fit a shuffle" in page.inner_text("#cause")
    assert "3 (2 needed), done" in page.inner_text("#protocol")


def test_a_reading_that_a_person_confirmed_or_typed_in_is_not_said_to_have_changed():
    readings, boards = Readings(), [*map(Board.parse, deals(3))]
    for board, first in zip(boards, [str(boards[0]), "?", "1 2/3 ?"], strict=True):
        readings.add(Reading("a.png", board, Detail("corrected", first_reading=first, confirmed=True)))
    html = report_html(Request().judge(readings))
    same, typed_in, changed = re.findall(r"</code>(.*?)</li>", html[html.index('id="corrected"') :])
    assert same.strip() == ""
    assert typed_in.strip() == "No board was read, and a person typed it in."
    assert changed.strip() == "A person corrected the first reading (1 2/3 ?)."
