"""Correcting, removing and bringing back, through the routes. `run` must see what the page sees."""

import hashlib
import io
import re
import zipfile
from functools import partial

import pytest
from PIL import Image

from audit import run_audit
from audit.inputs import recorded_deals
from tests.deals import deals

GOOD, BAD = deals(4, side=3), deals(2, side=3, solvable=False)


def boards(folder):
    return run_audit(folder).trials["board"].tolist()


def test_each_action_is_safe_to_repeat(client, folder):
    def twice(action, **fields):
        answers = [client().do(action, **fields) for _ in range(2)]
        assert not answers[1].get("problem")
        return answers[0]

    twice("set-goal", goal="standard")
    first, second, _ = (twice("add-board", board=board, id=f"k{at}") for at, board in enumerate(GOOD[:3]))
    assert boards(folder) == GOOD[:3]
    twice("set-aside", key=second["key"])
    twice("correct", key=first["key"], board=GOOD[3])
    assert boards(folder) == [GOOD[3], GOOD[2]]
    twice("bring-back", key=second["key"])
    twice("restore-first-reading", key=first["key"])
    assert boards(folder) == GOOD[:3]


def test_a_second_look_confirms_a_board(client, folder):
    page = client(goals=["standard"])
    key = page.do("add-board", board=BAD[0])["key"]
    corner = BAD[0].split("/")[0][-1]
    page.do("confirm-board", key=key, typings=BAD[0], board=BAD[0], top_right=corner)
    assert run_audit(folder).trials["confirmed"].tolist() == [True]


def test_a_mended_failure_stays_on_record(client, folder):
    page = client(goals=["standard"])
    key = page.do("add-board", board=BAD[0])["key"]
    page.do("correct", key=key, board=GOOD[0])
    assert run_audit(folder).trials[["board", "first_reading"]].to_numpy().tolist() == [[GOOD[0], BAD[0]]]
    assert BAD[0] in (folder / "report/report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("removed", ["01.png", "01-copy.png"])
def test_removing_a_copy_leaves_the_other(client, folder, put, removed):
    for name in ("01.png", "01-copy.png"):
        put("01.png", name)
    page = client(goals=["standard"])
    page.do("set-aside", key=page.key(removed))
    assert run_audit(folder, "standard").conclusion == "faulty"
    (folder / removed).unlink()
    assert run_audit(folder, "standard").conclusion == "faulty"


def test_an_image_is_named_by_its_hash_and_each_decision_can_be_undone(client, folder, put, truth):
    put("02.png")
    (folder / "more.txt").write_text(GOOD[1], encoding="utf-8")
    page, key = client(), hashlib.sha256((folder / "02.png").read_bytes()).hexdigest()
    assert page.http.get(f"/image/{key}").mimetype == "image/jpeg"
    page.do("correct", key=key, board=GOOD[0])
    page.do("set-aside", key=key, note="mid-game")
    (folder / "02.png").rename(folder / "a.png")
    assert boards(folder) == [GOOD[1]]
    page.do("bring-back", key=key)
    assert boards(folder) == [GOOD[0], GOOD[1]]
    page.do("restore-first-reading", key=key)
    assert boards(folder) == [truth["02.png"], GOOD[1]]


def test_a_correction_of_another_size_asks_first_and_one_line_takes_the_cards_shape(client, folder, put):
    put("02.png")
    page, wide = client(), "1 2 3 4 5 6 7 8/9 10 11 12 13 0 14 15"
    key = page.key("02.png")
    assert page.do("correct", key=key, board=wide)["ask"] == "resize"
    assert not (folder / "corrections.json").exists()
    page.do("correct", key=key, board=wide, resize="yes")
    page.do("correct", key=key, board="2 1 3 4 5 6 7 8 9 10 11 12 13 0 14 15")
    assert boards(folder) == ["2 1 3 4 5 6 7 8/9 10 11 12 13 0 14 15"]


def test_a_board_in_a_text_file_is_mended_without_touching_the_file(client, folder):
    text = "\n".join([GOOD[0], "1 2 3/4 4 6/7 8 0", BAD[0], BAD[0]])
    page = client(goals=["standard"])
    assert "4 boards" in page.upload("boards.txt", text.encode())["message"]
    page.do("correct", key=page.key("boards.txt:2"), board=GOOD[1])
    page.do("set-aside", key=page.key("boards.txt:4"))
    assert (folder / "boards.txt").read_text(encoding="utf-8") == text
    assert boards(folder) == [GOOD[0], GOOD[1], BAD[0]]

    (folder / "boards.txt").write_text(f"{GOOD[2]}\n{GOOD[3]}\n{text}", encoding="utf-8")
    assert boards(folder) == [GOOD[2], GOOD[3], GOOD[0], GOOD[1], BAD[0]]
    (folder / "boards.txt").write_text(BAD[0], encoding="utf-8")
    assert boards(folder) == [BAD[0]]


def test_a_file_is_removed_and_brought_back_whole(client, folder):
    page = client()
    page.do("add-board", board=GOOD[0])
    page.upload("mine.txt", "\n".join(GOOD[1:]).encode())
    key = page.key("mine.txt")
    page.do("set-aside", key=key)
    assert boards(folder) == GOOD[:1]
    assert "Removed (1)" in page.shown()
    client().do("bring-back", key=key)
    assert boards(folder) == GOOD


def test_an_entry_that_does_not_count_says_so(client):
    page = client(goals=["standard"])
    assert "does not count" in page.do("add-board", board="1 2 3/4 5 6/7 8 0")["message"]
    page.do("add-board", board=GOOD[0])
    assert "does not count" in page.do("add-board", board=GOOD[0])["message"]


def test_every_trial_of_a_long_list_can_be_reached(client, folder):
    many = deals(60)
    (folder / "many.txt").write_text("\n".join(many), encoding="utf-8")
    page = client()
    assert all(any(board in page.shown(trials=number) for number in range(3)) for board in many[::7])
    assert [board in page.shown(find="7") for board in many[5:7]] == [False, True]


def test_a_recordings_trials_are_decided_without_decoding_it_again(client, folder, shots, truth, monkeypatch):
    names, film, reads = ["01.png", "02.png", "03.png"], io.BytesIO(), []
    frames = [Image.open(shots / name).convert("RGB") for name in names]
    frames[0].save(film, "WEBP", save_all=True, append_images=frames[1:], duration=1500, quality=90, method=0)
    read = recorded_deals.read_recording
    monkeypatch.setattr(recorded_deals, "read_recording", lambda *given: reads.append(1) or read(*given))
    page = client()
    assert "3 boards" in page.upload("phone.webp", film.getvalue())["message"]
    first, second, _ = (page.folder.state().items.trial(at).key for at in range(3))
    assert page.http.get(f"/image/{second}").mimetype == "image/jpeg"
    page.do("set-aside", key=first)
    page.do("correct", key=second, board=GOOD[0])
    page.do("add-board", board=GOOD[1])
    page.do("set-goal", goal="1 2 3/4 5 6/7 8 0")
    assert len(reads) == 1
    assert boards(folder) == [GOOD[1], GOOD[0], truth["03.png"]]


def test_the_screenshots_in_a_zip_are_decided_one_by_one_or_together(client, folder, shots, truth):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name in ("01.png", "02.png", "03.png"):
            archive.write(shots / name, f"phone/{name}")
    page = client()
    page.do("add-board", board=GOOD[1])
    assert "3 boards" in page.upload("shots.zip", data.getvalue())["message"]
    page.do("set-aside", key=page.key("shots.zip/phone/01.png"))
    page.do("correct", key=page.key("shots.zip/phone/02.png"), board=GOOD[0])
    assert boards(folder) == [GOOD[1], GOOD[0], truth["03.png"]]
    page.do("set-aside", key=page.key("shots.zip"))
    assert boards(folder) == [GOOD[1]]
    page.do("bring-back", key=page.key("shots.zip"))
    assert boards(folder) == [GOOD[1], GOOD[0], truth["03.png"]]


def test_copies_in_a_zip_do_not_swell_the_tally(client, shots):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, as_name in [("02.png", "a.png"), ("02.png", "a copy.png"), ("03.png", "b.png")]:
            archive.write(shots / name, as_name)
    page = client(goals=["standard"])
    assert (
        "2 boards: 2 solvable. 1 copy is not counted." in page.upload("shots.zip", data.getvalue())["message"]
    )
    assert "3x3: 2 solvable" in page.shown()


def test_a_trial_keeps_its_name_as_files_arrive(client):
    page = client(goals=["standard"])
    page.do("add-board", board=BAD[0])
    page.upload("mine.txt", BAD[1].encode())
    titles = partial(re.findall, r"<h3>.*</span> (.*)</h3>")
    assert titles(page.shown()) == ["typed board 1 (log.csv:2)", "mine.txt:1"]
    page.upload("earlier.txt", GOOD[0].encode())
    assert titles(page.shown()) == ["typed board 1 (log.csv:2)", "mine.txt:1"]
