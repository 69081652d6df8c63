import pytest

# 13, 14 and 15 stand before 12; the blank is the 12th cell, in row 2 from the bottom; solvable.
BOARD = "1 2 3 4/5 6 7 8/9 10 11 0/13 14 15 12"
INVERSIONS = 3


@pytest.mark.parametrize(
    ("own", "words"),
    [
        ((INVERSIONS + 11, "", ""), "the blank was counted as 0"),
        ((INVERSIONS + 4, "", ""), "the blank was counted as the highest tile"),
        ((36, "", ""), "the board was read by columns"),
        ((5, "", ""), "the count or the board is miscopied"),
        ((INVERSIONS, 3, "unsolvable"), "counted from the top; that is why it was recorded as unsolvable"),
        ((INVERSIONS, 2, "解けない"), "the odd-width rule was used on an even width"),
        ((INVERSIONS, "", "no"), "or the blank's row was counted from the top"),
    ],
)
def test_a_slip_is_named_and_changes_no_verdict(audit_of, own, words):
    audit = audit_of(["board,inversions,blank row,verdict", ",".join(map(str, [BOARD, *own]))])
    assert words in str(audit.slips[0])
    assert (audit.trial(0).verdict, audit.conclusion) == ("solvable", "consistent")


def test_a_right_working_has_no_slip(audit_of):
    assert audit_of(["盤面,逆転数,空白の行,判定", f"{BOARD},{INVERSIONS},2,解ける"]).slips == {}


def test_a_wrong_verdict_that_no_slip_explains_is_called_miscopied(audit_of):
    assert "miscopied" in str(
        audit_of(["board,inversions,verdict", "3 1 2/4 5 6/7 8 0,2,unsolvable"]).slips[0]
    )
