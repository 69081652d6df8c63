"""A start and its goal, in the ways that they are written together."""

import pytest

from audit import run_audit
from tests.reading import notices
from tests.typed.spelling import SNAIL, SOLVED, A, B, C, bracketed, commas, compact, flat, grid, side_by_side

NUMBERED = ",".join(f"{name}_{cell}" for name in ("start", "goal") for cell in range(9))


@pytest.fixture
def audit(tmp_path):
    def of(text):
        (tmp_path / "boards.txt").write_text(text, encoding="utf-8")
        return run_audit(tmp_path / "boards.txt")

    return of


def judged(result):
    """Each trial's board, and its goal if that is more than assumed."""
    return [
        (row.board, None if row.goal_source == "assumed" else row.goal) for row in result.trials.itertuples()
    ]


@pytest.mark.parametrize(
    "text",
    [
        f"Goal configuration:\n{grid(B)}\n\nInitial configuration:\n{grid(A)}",
        f"Type the start state:\n{grid(A)}\nType the goal state:\n{grid(B)}",
        f"Start: {compact(A)}   Goal: {compact(B)}",
        f"INIT_STATE_#1:\t{compact(A)}\tGOAL\tSTATE:\t{compact(B)}",
        f"3 {flat(A)} {flat(B)}",
        "Start      Goal\n" + side_by_side("      ", A, B),
        "Start State\tGoal State\n" + side_by_side("\t", A, B),
        "Goal,,,,Trial 1\n" + side_by_side(",,", B, A).replace(" ", ","),
        f"10:15:42 INFO seed=7 goal={flat(B)}\n10:15:43 INFO board={flat(A)}",
        f"goal_state = {bracketed(B)}\ninitial_state = {bracketed(A)}",
        f"目標の配置：{B}\n初期配置：{A}",
        f"{NUMBERED}\n{commas(A)},{commas(B)}",
        f'{{"start": {{"tiles": {bracketed(A)}}}, "goal": {{"tiles": {bracketed(B)}}}}}',
    ],
    ids=lambda text: text[:40],
)
def test_a_label_that_is_only_about_the_goal_states_any_board(audit, text):
    assert judged(audit(text)) == [(A, B)]


@pytest.mark.parametrize(
    "form", ["{start}\nWARN cannot reach goal: {goal}", '{{"initial": "{start}", "solved": "{goal}"}}']
)
def test_a_hint_gives_a_goal_only_if_the_board_is_in_order(audit, form):
    assert judged(audit(form.format(start=A, goal=SNAIL))) == [(A, SNAIL)]
    assert judged(audit(form.format(start=A, goal=B))) == [(A, None), (B, None)]
    assert "goal" in notices(form.format(start=A, goal=B))


@pytest.mark.parametrize(
    "form",
    [
        "{start} -> {goal}",
        "Is there a way from {start} to {goal}?",
        "{start}から{goal}へ",
        "Initial state:\n{start}\nFinal state:\n{goal}",
        "start: {start} goal: {goal}",
        "start,end\n{start},{goal}",
        '{{"initial": "{start}", "final": "{goal}"}}',
        '{{"start": {{"tiles": "{start}"}}, "end": {{"tiles": "{goal}"}}}}',
    ],
)
@pytest.mark.parametrize("goal", [SNAIL, B])
def test_a_pair_is_one_trial_and_its_goal_judges_no_other(audit, form, goal):
    pair, other = form.format(start=A, goal=goal), f'{{"deal": "{C}"}}' if form[:2] == "{{" else C
    assert judged(audit(pair)) == [(A, goal)]
    assert judged(audit(f"{pair}\n{other}")) == [(A, goal), (C, None)]


@pytest.mark.parametrize(
    "form", ["{} {}", "{}\n{}", "My tiles sit like this:\n{}\nCan they be slid into this?\n{}", "[{}, {}]"]
)
def test_two_boards_with_no_labels_are_a_pair_only_if_the_second_is_in_order(audit, form):
    assert judged(audit(form.format(bracketed(A), bracketed(SNAIL)))) == [(A, SNAIL)]
    assert judged(audit(form.format(bracketed(A), bracketed(B)))) == [(A, None), (B, None)]


def test_one_goal_in_order_makes_pairs_of_every_line(audit):
    assert judged(audit(f"{compact(A)} {compact(SNAIL)}\n{compact(B)} {compact(C)}")) == [(A, SNAIL), (B, C)]


@pytest.mark.parametrize(
    "text", [f"1. {A}\n2. {SOLVED}", f"board\n{A}\n{SOLVED}", f"trial,board\n1,{A}\n2,{SOLVED}"]
)
def test_a_list_of_two_deals_is_no_pair(audit, text):
    assert judged(audit(text)) == [(A, None), (SOLVED, None)]


def test_an_arrow_between_two_grids_makes_a_pair(audit):
    assert judged(audit("3 1 2    8 6 7\n4   6 -> 2 5 4\n7 8 5    3   1")) == [(A, B)]
    assert judged(audit(f"{grid(A)}\n  ↓\n{grid(B)}")) == [(A, B)]


@pytest.mark.parametrize(
    "text",
    [
        f"Start\n{grid(A)}\nGoal\n{grid(SNAIL)}\n\nStart\n{grid(C)}\nGoal\n{grid(SOLVED)}",
        f"Goal\n{grid(SNAIL)}\nStart\n{grid(A)}\n\nGoal\n{grid(SOLVED)}\nStart\n{grid(C)}",
        f"{compact(A)} {compact(SNAIL)}\n{compact(C)} {compact(SOLVED)}",
        f"board,goal\n{A},うずまき\n{C},standard",
        f"[[{bracketed(A)}, {bracketed(SNAIL)}], [{bracketed(C)}, {bracketed(SOLVED)}]]",
        f'[{{"goal": "snail", "boards": ["{A}"]}}, {{"boards": ["{C}"], "goal": "standard"}}]',
        side_by_side("   ", A, SNAIL) + "\n-------\n" + side_by_side("   ", C, SOLVED),
    ],
    ids=lambda text: text[:40],
)
def test_each_start_is_judged_by_its_own_goal(audit, text):
    assert judged(audit(text)) == [(A, SNAIL), (C, SOLVED)]


def test_many_lines_with_a_goal_each_keep_their_own(audit):
    goals = [SNAIL] * 30 + [SOLVED] * 30
    result = audit("".join(f"start: {A} goal: {goal}\n" for goal in goals))
    assert judged(result) == [(A, goal) for goal in goals]


@pytest.mark.parametrize("line", ["Goal: 22", "Goal: solve it fast", "target,true"])
def test_a_count_or_a_wish_is_no_goal(audit, line):
    assert judged(audit(f"{line}\n{A}")) == [(A, None)]
