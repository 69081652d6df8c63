import zipfile

import pytest
from PIL import Image

from audit import AuditError, run_audit
from audit.inputs.names import Naming, naming_of
from audit.inputs.sources import find_sources

BOARD = "3 1 2/4 5 6/7 8 0"


def touch(folder, *names, text=BOARD):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def test_a_folder_is_read_in_natural_order_without_its_litter(tmp_path):
    touch(
        tmp_path / "f",
        "10.txt",
        "2.txt",
        "１.txt",
        "b/1.txt",
        ".hidden",
        "Thumbs.db",
        "~$book.xlsx",
        "README.md",
    )
    sources = find_sources([tmp_path / "f"])
    assert [source.name for source in sources.found] == ["f/１.txt", "f/2.txt", "f/10.txt", "f/b/1.txt"]
    assert "README.md" in str(sources.passed_over[0])


def test_a_pattern_is_expanded_and_a_file_is_read_once(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    touch(tmp_path, "10.txt", "9.txt", "x.csv", "[a].txt")
    assert [source.name for source in find_sources(["[a].txt", "*.txt", "9.txt"]).found] == [
        "[a].txt",
        "9.txt",
        "10.txt",
    ]


@pytest.mark.parametrize(
    ("naming", "names"),
    [
        (
            Naming.GOAL,
            ["goal.png", "Goal-4x4.JPG", "goal-001.png", "完成図.png", "コ\u3099ール.png", "goal (2).txt"],
        ),
        (Naming.SOLVED, ["solved.webp", "solved_4x4.png"]),
        (Naming.LIKE_A_GOAL, ["solved-it.png", "solved-2.png", "goalpost.png", "not-the-goal.png"]),
        (Naming.TRIAL, ["01.png", "unsolved.png", "未完成.png"]),
    ],
)
def test_only_a_plain_name_states_a_goal(naming, names):
    assert {naming_of(name) for name in names} == {naming}


def test_a_photos_companions_are_named_and_are_no_trials(tmp_path):
    touch(tmp_path, "IMG_1.AAE", "IMG_1.jpg:Zone.Identifier".replace(":", "\uf03a"), text="<plist/>")
    touch(tmp_path, "IMG_1.jpg.supplemental-me.json", text='{"title": "IMG_1.jpg", "imageViews": "1"}')
    touch(tmp_path, "IMG_2.png.json", text='{"board": [3, 1, 2, 4, 5, 6, 7, 8, 0]}')
    for inputs in ([tmp_path], sorted(tmp_path.iterdir())):
        sources = find_sources(inputs)
        assert [source.path.name for source in sources.found] == ["IMG_2.png.json"]
        assert " ".join(map(str, sources.passed_over)).count("IMG_1") == 3


@pytest.mark.parametrize("name", ["missing.txt", "shots", "2030-01-31", "shots/1/2/3", "*.png"])
def test_a_missing_input_is_an_error(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(AuditError, match="no such file"):
        find_sources([name])


def test_a_report_in_the_folder_is_never_read_back(tmp_path):
    touch(tmp_path, "boards.txt")
    for out in (tmp_path, tmp_path / "report", tmp_path):
        result = run_audit(tmp_path)
        assert len(result.trials) == 1
        result.write(out)


def test_a_log_that_happens_to_be_named_trials_csv_is_read_and_kept(tmp_path):
    touch(tmp_path, "trials.csv", text=f"trial,board\n1,{BOARD}\n")
    result = run_audit(tmp_path)
    with pytest.raises(AuditError, match="this is an input"):
        result.write(tmp_path)
    with pytest.raises(AuditError, match="not a report of ours"):
        run_audit(BOARD).write(tmp_path)
    assert (tmp_path / "trials.csv").read_text() == f"trial,board\n1,{BOARD}\n"


@pytest.mark.parametrize(
    "times",
    [
        ["at 12.59.01 AM", "at 9.05.00\u202fAM", "at 11.59.59 AM", "at 12.00.01 PM", "at 1.00.00\u202fPM"],
        ["午前9.05.00", "午前11.59.59", "午後0.10.00", "午後1.00.00"],
        ["at 09.05.00", "at 11.59.59", "at 13.00.00"],
    ],
)
def test_a_macs_screenshots_sort_by_their_time(tmp_path, times):
    names = [f"Screenshot 2030-01-{day} {time}.png" for day in (30, 31) for time in times]
    touch(tmp_path, *names)
    assert [source.path.name for source in find_sources([tmp_path]).found] == names


def test_each_page_of_a_tiff_is_a_trial(root, tmp_path):
    first, second = (Image.open(root / "data/shots" / name).convert("RGB") for name in ("02.png", "01.png"))
    first.save(tmp_path / "scan.tiff", save_all=True, append_images=[second])
    trials = run_audit(tmp_path / "scan.tiff", goal="standard").trials
    assert trials["source"].tolist() == ["scan.tiff:1", "scan.tiff:2"]
    assert trials["verdict"].tolist() == ["solvable", "unsolvable"]


def test_a_zip_is_read_as_a_folder_under_the_goal_beside_it(tmp_path):
    touch(tmp_path, "goal.txt", text="1 2 3/8 0 4/7 6 5")
    with zipfile.ZipFile(tmp_path / "sent.zip", "w") as archive:
        for name in ("a/1.txt", "b/1.txt", "more.zip"):
            archive.writestr(name, BOARD)
        archive.writestr("b/goal.txt", "1 2 3/4 5 6/7 8 0")
    trials = run_audit(tmp_path).trials
    assert [source.partition("/")[2] for source in trials["source"]] == [
        "sent.zip/a/1.txt:1",
        "sent.zip/b/1.txt:1",
        "sent.zip/more.zip",
    ]
    assert trials["verdict"].tolist() == ["unsolvable", "solvable", "unreadable"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["goal.txt", "sent.zip"]
