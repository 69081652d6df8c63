import pytest

from audit.phrases import listed, percent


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


def test_a_long_list_says_how_many_more():
    assert listed([1]) == "1"
    assert listed(range(3), "or") == "0, 1 or 2"
    assert listed(range(100), most=2) == "0, 1 and 98 more"
