"""Folders that earlier captures left keep opening."""

import json
import shutil

from audit import run_audit
from audit.store.capture_note import ClickPath, read_note
from tests.capture.fake import Game, capture


def test_a_note_with_only_the_first_releases_keys(root):
    folder = root / "tests/formats/1/captured"
    assert read_note(folder / "capture.json").click_paths == (ClickPath(("faulty",), "New game"),)
    assert len(run_audit(folder).trials) == 1


def test_a_capture_of_the_first_release_goes_on(root, tmp_path):
    class Practice(Game):
        def open(self):
            self.buttons = {"faulty": self.solve, "New game": self.deal}

    folder = shutil.copytree(root / "tests/formats/1/captured", tmp_path / "deals")
    note = folder / "capture.json"
    note.write_text(
        note.read_text(encoding="utf-8").replace("practice-game.html", "the game"), encoding="utf-8"
    )
    kept = capture(Practice(), folder, 4, ClickPath(("faulty",), "New game"), search=False)
    assert (kept.deals, kept.note.sittings) == (4, 2)


def test_a_played_folder_keeps_its_goal_and_its_proof_out_of_the_trials(root, tmp_path):
    result = run_audit(root / "tests/formats/1/played-game")
    assert result.trials["verdict"].tolist() == ["solvable", "unsolvable"]
    result.write(tmp_path)
    assert '"goal_confirmed": true' in (tmp_path / "summary.json").read_text(encoding="utf-8")
    assert "was played to 1 2 3/4 5 6/8 7 0" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_note_of_format_2_keeps_its_one_deal_and_its_other_rule(root, tmp_path):
    result = run_audit(root / "tests/formats/2/exchanging-game")
    result.write(tmp_path)
    summary = json.loads((tmp_path / "summary.json").read_text(encoding="utf-8"))
    assert summary["conclusion"] == "inconclusive"
    assert [each["kind"] for each in summary["observations"]] == ["one-deal", "other-rule"]
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "not studied, since the parity rule does not apply" in page
    assert "read soundly enough" not in page
