import pytest
from scipy.stats import beta

from audit import AuditError
from audit.analysis.bounds import trials_for, upper_bound
from audit.report.certainty import what_it_proves
from audit.report.steps import next_steps
from audit.report.story import goal_warnings, headline
from tests.deals import deals

GOOD, BAD, SMALL = deals(10), deals(10, solvable=False), deals(10, side=3)
TYPO = "1 1 3/4 5 6/7 8 0"
TAQUIN = ["0 5 6 8/9 2 10 3/7 4 15 11/16 12 14 13", "0 4 15 10/16 3 2 7/8 6 12 9/13 5 11 14"]
TAQUIN_GOAL = "0 2 3 4/5 6 7 8/9 10 11 12/13 14 15 16"


def said(messages):
    return " ".join(map(str, messages))


@pytest.mark.parametrize(
    ("lines", "options", "conclusion"),
    [
        (GOOD, {}, "consistent"),
        (GOOD + BAD[:1], {}, "inconclusive"),
        (GOOD + BAD[:1], {"exact": True}, "faulty"),
        (BAD, {}, "check-goal"),
        (BAD + SMALL, {}, "check-goal"),
        (BAD, {"goals": ["standard"]}, "faulty"),
        (BAD, {"goals": ["blank-first"]}, "consistent"),
        (["goal: standard", *BAD], {}, "faulty"),
        (BAD + SMALL, {"goals": ["4x4=blank-first"]}, "consistent"),
        (GOOD + BAD, {"goals": ["standard", "blank-first"]}, "consistent"),
        ([*GOOD, TYPO], {}, "inconclusive"),
        ([*GOOD, *BAD, TYPO], {}, "faulty"),
        ([*BAD, TYPO], {}, "check-goal"),
        (GOOD, {"strict": True}, "check-goal"),
        (GOOD, {"strict": True, "goals": ["standard"]}, "consistent"),
        (GOOD[:1] * 30, {"strict": True, "goals": ["standard"]}, "faulty"),
        (GOOD[:1] * 30, {"goals": ["standard"]}, "consistent"),
        (GOOD, {"trials": ["10"]}, "consistent"),
        (GOOD, {"trials": ["11"]}, "inconclusive"),
        (GOOD + SMALL, {"trials": ["20", "3x3=10"]}, "consistent"),
        (GOOD, {"trials": ["3x3=1"]}, "inconclusive"),
        (GOOD + SMALL, {"protocol": "twenty-trials"}, "check-goal"),
        (GOOD + SMALL, {"protocol": "twenty-trials", "goals": ["standard"]}, "consistent"),
        (GOOD + SMALL[1:], {"protocol": "katachi-no-aida", "goals": ["standard"]}, "inconclusive"),
        (deals(298), {"protocol": "release-gate", "goals": ["standard"]}, "inconclusive"),
        (deals(299) + [TYPO] * 6, {"protocol": "release-gate", "goals": ["standard"]}, "consistent"),
        (deals(299) + [TYPO] * 7, {"protocol": "release-gate", "goals": ["standard"]}, "inconclusive"),
        (["board,confirmed", f"{GOOD[0]},", f"{TYPO},yes"], {}, "faulty"),
        (["board,confirmed", f"{TAQUIN[0]},yes"], {}, "inconclusive"),
        (TAQUIN, {"goals": [TAQUIN_GOAL]}, "consistent"),
    ],
)
def test_the_first_conclusion_that_applies(audit_of, lines, options, conclusion):
    assert audit_of(lines, **options).conclusion == conclusion


def test_bounds_match_the_published_figures():
    assert round(upper_bound(0, 10), 3) == 0.259
    assert round(upper_bound(0, 20), 3) == 0.139
    assert upper_bound(3, 40) == pytest.approx(beta.ppf(0.95, 4, 37))
    assert (trials_for(0.05), trials_for(0.01)) == (59, 299)


def test_a_clean_run_says_what_it_does_not_prove(audit_of):
    text = said(what_it_proves(audit_of([*GOOD, "1 2 3 4"]).sizes[0]))
    assert "25.9%" in text
    assert "1 time in 1,024" in text
    assert "At worst, with the 1 doubtful trial taken as unsolvable, the bound is 36.4%" in text


def test_solved_starts_and_copies_keep_their_row_and_do_not_count(audit_of):
    audit = audit_of([*SMALL, SMALL[2], "1 2 3/4 5 6/7 8 0"], trials=["11"])
    assert (audit.counts["solvable"], audit.sizes[0].counted_trials, audit.conclusion) == (
        12,
        10,
        "inconclusive",
    )
    assert "repeats trial 3" in str(audit.trial(10).reason)
    assert "starts solved" in str(audit.trial(11).reason)


def test_repeats_that_chance_explains_still_count(audit_of):
    boards = deals(3000, side=3)
    assert len(set(boards)) < 2990
    assert audit_of(boards).sizes[0].counted_trials == 3000 - boards.count("1 2 3/4 5 6/7 8 0")


def test_a_retry_does_not_count_even_among_many_deals(audit_of):
    boards = deals(400, side=3)
    assert audit_of([*boards, boards[-1]]).sizes[0].counted_trials == 400


def test_goals_in_both_classes_give_no_bound_and_each_row_names_its_own(audit_of):
    audit = audit_of([GOOD[0], BAD[0]], goals=["standard", "blank-first"])
    assert audit.sizes[0].upper_bound is None
    assert "no board could have failed" in str(headline(audit))
    assert [str(trial.goal)[:3] for trial in audit.trials()] == ["1 2", "0 1"]


def test_an_assumed_goal_brings_suggestions_and_is_never_switched(audit_of):
    audit = audit_of([*BAD, "0 1 2 3/4 5 6 7/8 9 10 11/12 13 14 15"])
    text = said(goal_warnings(audit))
    assert audit.counts["unsolvable"] == 11
    assert set(audit.sizes[0].suggestions.other_goals) == {"blank-first", "snake", "bottom-up", "reversed"}
    assert "boards.txt:11 looks like the blank-first goal" in text


def test_reading_by_columns_is_offered_where_it_would_explain_every_failure(audit_of):
    assert "read by columns" in said(goal_warnings(audit_of(deals(5, side=3, solvable=False))))


def test_a_few_boards_typed_once_need_a_second_look_first(audit_of):
    assert str(next_steps(audit_of([GOOD[0], BAD[0]], goals=["standard"]))[0].message).startswith(
        "Look again at boards.txt:2"
    )
    confirmed = audit_of(["board,confirmed", f"{BAD[0]},yes"], goals=["standard"])
    assert [step.message.code for step in next_steps(confirmed)] == ["step-send-proof"]
    assert "two winning patterns" in str(headline(audit_of(GOOD + BAD)))


def test_a_shared_unusual_tile_set_asks_for_the_goal(audit_of):
    audit = audit_of(TAQUIN)
    assert audit.counts["misread"] == 2
    assert "every 4x4 board shows the tiles 2 to 16" in str(audit.trial(0).reason)
    assert "--goal" in str(audit.trial(0).reason)


def test_a_tile_out_of_range_names_its_place_and_the_likely_fix(audit_of):
    reason = str(audit_of(["1 2 3 4 5 6 7 8 9 10 11 12 31 14 15 0"]).trial(0).reason)
    assert reason == "31 is not a tile of this board and 13 is missing (row 4, column 1); 31 is probably 13"


@pytest.mark.parametrize(
    ("lines", "goals", "words"),
    [
        (
            ["goal: blank-first", *GOOD],
            ["standard"],
            "boards.txt:1: the 4x4 goal there, blank-first, contradicts standard",
        ),
        (
            ["goal: 1 2 3/4 5 5/7 8 0", *SMALL],
            [],
            "boards.txt:1: the goal could not be read: 5 appears twice",
        ),
        (["goal: 1 2 3/4 5 66/7 8 0", *SMALL], [], "66 is probably 6"),
        (["goal: 1 2 3/4 5 5/7 8 0", *SMALL], ["4x4=snail"], "Give it with --goal"),
        (["goal: snial", *SMALL], [], "did you mean snail"),
        (SMALL, ["snial"], "did you mean snail"),
        (SMALL, ["goal.png"], "no such file"),
        (SMALL, ["4x4=1 2 3/4 5 6/7 8 0"], "4x4 was stated"),
        (["goal: standard"], [], "no trials"),
    ],
)
def test_a_bad_goal_stops_the_audit(audit_of, lines, goals, words):
    with pytest.raises(AuditError, match=words):
        audit_of(lines, goals=goals)


def test_a_given_goal_makes_an_unreadable_one_a_mere_notice(audit_of):
    audit = audit_of(["goal: 1 2 3/4 5 5/7 8 0", *SMALL], goals=["standard"])
    assert audit.conclusion == "consistent"
    assert "the other goal is used" in str(audit.notices[0])


def test_a_goal_of_another_size_does_not_go_unused_in_silence(audit_of):
    audit = audit_of(GOOD, goals=["3x3=snail"])
    assert list(map(str, audit.notices)) == ["--goal: this goal is for 3x3, and no trial has that size"]
