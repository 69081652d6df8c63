"""The other sizes that a game offers, and the way to each."""

from dataclasses import replace

from audit.capture.rehearsal import Seen
from audit.capture.roles import Role, role_of, size_named
from audit.capture.screen import Control
from audit.capture.search import Attempt, Route, Search
from audit.inputs.capture_format import Way
from audit.puzzle.board import Size

NAMING_SECONDS = 20.0  # for trying the controls that may give other sizes


def other_sizes(search: Search, dealt: Attempt) -> list[Way]:
    deadline = search.screen.now() + NAMING_SECONDS
    ways = {
        way.size: way for way in [*_by_level(search, dealt, deadline), *_by_label(search, dealt, deadline)]
    }
    return [ways[size] for size in sorted(filter(None, ways)) if size != dealt.way.size]


def _on_the_way(search: Search, route: Route) -> list[Attempt]:
    return [
        search.attempts[route[:steps]] for steps in range(len(route) + 1) if route[:steps] in search.attempts
    ]


def _by_level(search: Search, dealt: Attempt, deadline: float) -> list[Way]:
    """Words such as Easy and Hard name no size, so each that the way passed over is tried."""
    ways = []
    for at, taken in enumerate(dealt.route):
        for control in search.attempts[dealt.route[:at]].controls if role_of(taken) is Role.LEVEL else ():
            if role_of(control) is Role.LEVEL and control != taken and search.screen.now() < deadline:
                attempt = search.attempt((*dealt.route[:at], control, *dealt.route[at + 1 :]), prove=False)
                ways += [attempt.way] * (attempt.seen is Seen.DEALS)
    return ways


def _by_label(search: Search, dealt: Attempt, deadline: float) -> list[Way]:
    """One label is tried. It shows which clicks a size needs, and whether labels give rows first."""
    passed = _on_the_way(search, dealt.route)
    offered = _labels([control for attempt in passed for control in attempt.controls])
    if not offered and dealt.route:  # a game that deals on load is spared this detour
        menus = [
            (*each.route, control)
            for each in passed
            for control in each.controls
            if role_of(control) is Role.MENU
        ]
        offered = _labels(
            [control for route in menus[:1] for control in search.attempt(route, prove=False).controls]
        )
    ways: list[Way] = []
    for size in sorted(offered, key=lambda size: (size.rows == size.cols, size.cells < 9, size.cells)):
        if size == dealt.way.size or _turned(size) == dealt.way.size:
            continue
        found = search.find(deadline - search.screen.now(), {size, _turned(size)}, prove=False)
        if found is None:
            break
        ways.append(found.way)
        chosen = [at for at, control in enumerate(found.route) if role_of(control) is Role.SIZE]
        if len(chosen) == 1:
            return _likewise(search, found, chosen[0])
    return ways


def _likewise(search: Search, found: Attempt, at: int) -> list[Way]:
    """The ways that differ from this one only in the size that they click."""
    turned = size_named(found.route[at]) != found.way.size
    return [
        replace(
            search.way_of((*found.route[:at], control, *found.route[at + 1 :])),
            size=_turned(size) if turned else size,
        )
        for size, control in _labels(search.attempts[found.route[:at]].controls, found.route[at].kind).items()
    ]


def _labels(controls: list[Control], kind: str | None = None) -> dict[Size, Control]:
    sized = [
        each
        for each in controls
        if role_of(each) is Role.SIZE and (each.kind == kind if kind else each.kind != "text")
    ]
    return {size: control for control in reversed(sized) if (size := size_named(control))}


def _turned(size: Size) -> Size:
    return Size(size.cols, size.rows)
