import pickle

import jinja2
import pytest

from audit import AuditError
from audit.messages import (
    Message,
    Plural,
    clauses,
    joined,
    listed,
    percent,
    quoted,
    sentences,
    system_language,
    using_language,
    verbatim,
    words,
)
from audit.messages.templates import add_messages
from audit.puzzle.board import Size
from audit.puzzle.goals import GOAL_NAMES, goal_title, name_from_word
from audit.puzzle.tileset import explain_tiles


def both(message):
    with using_language("ja"):
        return str(message), words(message)


@pytest.mark.parametrize(
    ("share", "text"),
    [
        (0, "0%"),
        (1, "100%"),
        (0.5, "50%"),
        (0.25887, "25.9%"),
        (1 / 5000, "0.02%"),
        (1e-7, "0.00001%"),
        (0.9998, "99.98%"),
        (0.00997, "0.997%"),
    ],
)
def test_a_share_is_never_rounded_to_an_end_that_it_is_not(share, text):
    assert percent(share) == text


@pytest.mark.parametrize(
    ("message", "english", "japanese"),
    [
        (listed([1]), "1", "1"),
        (listed(range(3), "or"), "0, 1 or 2", "0、1または2"),
        (listed(range(100), most=2), "0, 1 and 98 more", "0、1、ほか98件"),
        (
            Size(3, 3).places([0, 4, 5]),
            "row 1, column 1; row 2, column 2 and row 2, column 3",
            "1行1列、2行2列、2行3列",
        ),
        (quoted("{x} %s"), "'{x} %s'", "「{x} %s」"),
        (verbatim("{x}"), "{x}", "{x}"),
        (sentences(goal_title("snail"), None, "why?"), "Snail. why?", "うずまき。why?"),
        (
            sentences(joined(": ", "shots/a.png", goal_title("snail"))),
            "shots/a.png: snail.",
            "shots/a.png: うずまき。",
        ),
        (sentences(Message("x", "{names} fail", names=["a", "b"])), "a and b fail.", "a、b fail。"),
        (
            sentences(Message("x", "{name} fails", name=goal_title("snail"))),
            "Snail fails.",
            "うずまき fails。",
        ),
        (clauses(goal_title("snail"), None, goal_title("snake")), "snail; snake", "うずまき。蛇行"),
        (
            explain_tiles([1, 1, 3, 0], [1, 2, 3], Size(2, 2))[0],
            "1 appears twice and 2 is missing (row 1, column 1 or row 1, column 2); one 1 is probably 2",
            "1が2つあります。2がありません（1行1列または1行2列）。1の1つは、おそらく2です",
        ),
    ],
)
def test_each_language_has_its_own_punctuation(message, english, japanese):
    assert both(message) == (english, japanese)


def test_a_plural_follows_its_number():
    texts = [str(Plural("boards", "{n} board", "{n:,} boards", n=n)) for n in (0, 1, 1000)]
    assert texts == ["0 boards", "1 board", "1,000 boards"]


def test_a_message_is_a_value():
    def make(tile):
        return Message("code", "{tiles} at {place}", tiles=[tile, 2], place=Size(2, 2).place(1))

    assert {make(1), make(1), pickle.loads(pickle.dumps(make(1)))} == {make(1)}
    assert make(1) != make(3) == make(1).with_values(tiles=[3, 2])
    assert (make(1).code, make(1).values["tiles"]) == ("code", (1, 2))
    with pytest.raises(TypeError):
        make(1).values["tiles"] = ()


def test_an_error_keeps_its_message_across_processes():
    error = pickle.loads(pickle.dumps(AuditError(goal_title("snail"))))
    assert (str(error), both(error.message)[1]) == ("snail", "うずまき")


def test_a_template_keeps_its_own_tags_and_escapes_values():
    environment = jinja2.Environment(autoescape=True)
    add_messages(environment)
    template = environment.from_string("{{ t('code', '<b>{text}</b>', text=text) }} {{ text }}")
    with using_language("ja"):
        assert template.render(text=quoted("<i>")) == "<b>「&lt;i&gt;」</b> 「&lt;i&gt;」"


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"LANG": "ja_JP.UTF-8"}, "ja"),
        ({"LANG": "de_DE.UTF-8"}, "en"),
        ({"LANG": "ja_JP.UTF-8", "LC_ALL": "C"}, "en"),
        ({"LANG": "en_US.UTF-8", "LC_MESSAGES": "ja_JP.eucJP"}, "ja"),
        ({"LANG": "en_US.UTF-8", "LANGUAGE": "fr:ja:en"}, "ja"),
        ({"LANG": "C", "LANGUAGE": "ja"}, "en"),
    ],
)
def test_the_default_follows_the_locale(monkeypatch, settings, expected):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.setenv(name, settings.get(name, ""))
    assert system_language() == expected


@pytest.mark.parametrize("name", GOAL_NAMES)
def test_a_goal_can_be_typed_as_either_language_shows_it(name):
    assert [*map(name_from_word, both(goal_title(name)))] == [name, name]


@pytest.mark.parametrize(
    ("word", "name"), [("ｳｽﾞﾏｷ", "snail"), ("渦巻き", "snail"), ("Blank First", "blank-first"), ("完成", None)]
)
def test_a_goal_name_in_any_script(word, name):
    assert name_from_word(word) == name
