"""Waiting for a live board, on a clock that the test winds."""

import pytest

from audit.deals.frames import Frame, FrameComparator, Screenshot
from audit.deals.settling import PATIENCE, NeverSettled, settle, watch
from tests.recordings.filming import dealt, drawn

A, B = dealt(2)


def live(board_at):
    """A source of frames, and a comparator with a perfect reader."""
    now = 0.0
    sightings = {id(drawn(board)[0]): drawn(board)[1] for board in (A, B)}

    def frame_at(time):
        nonlocal now
        now = max(now, time)
        return Frame(Screenshot(drawn(board_at(now))[0]), now)

    return frame_at, FrameComparator(lambda shot: sightings[id(shot.pixels)], lambda _: (60, 90, 320, 320))


def test_an_animation_that_ends_where_it_began_has_not_settled():
    with pytest.raises(NeverSettled):
        watch(*live(lambda now: B if 0.4 < now % 1.52 < 1.1 else A), PATIENCE, timeout=2)


def test_a_prelude_gets_longer_to_give_way_to_the_deal():
    prelude = Frame(Screenshot(drawn(A)[0]), 0)
    for preludes, expected in (([], A), ([prelude], B)):
        frame_at, comparator = live(lambda now: A if now < 1 else B)
        assert comparator.board(settle(frame_at, comparator, 0.25, 20, preludes)) == expected
