import pytest

from audit import AuditError
from audit.puzzle.board import Size
from audit.store.protocols import load_protocol
from tests.deals import deals


@pytest.mark.parametrize("name", ["twenty-trials", "katachi-no-aida"])
def test_the_twenty_trials(name):
    protocol = load_protocol(name)
    assert protocol.trials == {Size(3, 3): 10, Size(4, 4): 10}
    assert protocol.require_known_goal
    assert protocol.goals == ()


def test_a_protocol_of_ones_own_gives_its_goal(tmp_path, audit_of):
    path = tmp_path / "mine.toml"
    path.write_text('goal = "blank-first"\nsteps = ["盤面を記録"]\n[trials]\n4x4 = 3\n', encoding="utf-8-sig")
    audit = audit_of(deals(3, solvable=False), protocol=path)
    assert (audit.conclusion, audit.sizes[0].goals.source, str(audit.demands[0])) == (
        "consistent",
        "given",
        "4x4: 3 of 3",
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("step = []", "unknown key 'step'; did you mean steps"),
        ("steps = [1]", "steps must be a list of texts"),
        ('require_known_goal = "yes"', "true or false"),
        ("allowed_misreads_percent = 100", "from 0 to under 100"),
        ("[trials]\nbig = 3", "'big' is not a size"),
        ('[trials]\n4x4 = 3\ngoal = "snail"', "belongs above"),
        ("[trials]\n4x4 = 0", "from 1 up"),
        ("format_version = 2\nnew_key = 1", "newer"),
        ("title = ", "mine.toml"),
    ],
)
def test_a_wrong_protocol_gets_a_clear_error(tmp_path, text, words):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(AuditError, match=words):
        load_protocol(tmp_path / "mine.toml")


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(AuditError, match="release-gate"):
        load_protocol("twenty")
