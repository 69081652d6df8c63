"""A question's answers as buttons. The folder remembers them, so `run` sees what the page sees."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from audit import run_audit
from tests.questions import BAD, CASES, GOOD


def buttons(page):
    return re.findall(r'name="answer" value="(\w+)"', page.http.get("/state").json["parts"]["standing"])


@pytest.mark.parametrize("name", CASES)
@pytest.mark.sweep(quick=3)
def test_each_button_does_what_its_command_does(client, folder, name):
    for at, outcome in enumerate(CASES[name].outcomes):
        shutil.rmtree(folder)
        CASES[name].write(folder)
        page = client()
        keys = buttons(page)
        assert len(keys) == len(CASES[name].outcomes)
        assert not re.search(r"--[a-z]", page.shown())
        for _ in range(2):  # it is safe to repeat
            assert not page.do("answer-question", answer=keys[at]).get("problem")
        assert page.folder.state().audit.conclusion == outcome
        renamed = shutil.copytree(folder, folder.with_name(f"renamed-{at}"))
        assert run_audit(renamed).conclusion == outcome


def test_a_board_in_the_log_is_settled_by_its_second_look_alone(client):
    page = client(goals=["standard"])
    for board in (*GOOD[:10], BAD[0]):
        page.do("add-board", board=board)
    assert "typed only once" in page.shown()
    assert not buttons(page)


def test_an_answer_can_be_taken_back_at_phone_width(page, serve, folder):
    CASES["rejected"].write(folder)
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(serve())
    standing = page.locator("#standing")
    expect(standing).to_contain_text("Did the game deal the boards labelled 'shuffle rejected'?")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.click("text=No, leave them out")
    expect(standing).to_contain_text("No fault found")
    expect(standing).to_contain_text("were set aside as no deals")
    page.click("#answers button")
    expect(standing).to_contain_text("Did the game deal")
    assert run_audit(folder).conclusion == "inconclusive"
