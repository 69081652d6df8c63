import pytest

from audit.messages import language, using_language
from audit.prefetch import prefetched


@pytest.mark.parametrize("ahead", [1, 3, 20])
def test_every_item_comes_in_order_even_one_that_is_none(ahead):
    assert list(prefetched(iter([3, None, 0, 1]), ahead)) == [3, None, 0, 1]


def test_items_are_made_in_the_callers_language():
    with using_language("ja"):
        assert list(prefetched(language() for _ in range(2))) == ["ja", "ja"]


def test_an_error_reaches_the_caller_after_the_items_before_it():
    quotients = prefetched(6 // number for number in (2, 0))
    assert next(quotients) == 3
    with pytest.raises(ZeroDivisionError):
        next(quotients)
