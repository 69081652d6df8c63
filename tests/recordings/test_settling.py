"""Waiting for a live board, on a clock that the test winds."""

import pytest

from audit.deals.frames import Frame, Screenshot
from audit.deals.limits import LIMITS
from audit.deals.settling import NeverSettled, Settler
from tests.recordings.filming import dealt, drawn

A, B = dealt(2)


def live(board_at):
    """A source of frames, and a settler with a perfect reader."""
    now = 0.0
    image_readings = {id(drawn(board)[0]): drawn(board)[1] for board in (A, B)}

    def frame_at(time):
        nonlocal now
        now = max(now, time)
        return Frame(Screenshot(drawn(board_at(now))[0]), now)

    return frame_at, Settler(lambda shot: image_readings[id(shot.pixels)], (60, 90, 320, 320))


def test_an_animation_that_ends_where_it_began_has_not_settled():
    frame_at, settler = live(lambda now: B if 0.4 < now % 1.52 < 1.1 else A)
    with pytest.raises(NeverSettled):
        settler.watch(frame_at, lambda seconds: seconds >= LIMITS.patience, 2, lambda frame: None)


def test_a_prelude_gets_longer_to_give_way_to_the_deal():
    intro = Frame(Screenshot(drawn(A)[0]), 0)
    for intros, expected in (([], A), ([intro], B)):
        frame_at, settler = live(lambda now: A if now < 1 else B)
        assert settler.glance(settler.wait(frame_at, 0.25, 20, intros).screenshot).result == expected
