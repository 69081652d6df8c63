"""When a board counts as still, on a clock that the test winds."""

from types import SimpleNamespace

import pytest

from audit.capture import frames, settling
from audit.capture.address import Address
from audit.capture.plan import Plan
from audit.vision.reader import ImageReader


class LoopingTab:
    """Shows its screenshots in turn, and comes round once in the time of a first look."""

    def __init__(self, shots):
        self.shots, self.now = shots, 0.0

    def wait(self, _):
        self.now += settling.PATIENCE / 6

    def screenshot(self):
        return self.shots[round(self.now / settling.PATIENCE * 6) % 6 // 3]


def test_an_animation_that_ends_where_it_began_has_not_settled(root, tmp_path, monkeypatch):
    tab = LoopingTab([(root / "data/shots" / name).read_bytes() for name in ("01.png", "02.png")])
    for module in (frames, settling):
        monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=lambda: tab.now))
    plan = Plan(Address("about:blank", "the game"), deals=1, timeout=2)
    with pytest.raises(settling.EarlyStop, match="still changing after 2 s"):
        settling.watch(tab, frames.Eye(ImageReader(), tmp_path), plan)
