"""Find the other sizes that a game offers, and the click path to each."""

from dataclasses import replace
from math import dist

from audit.capture.controls import Purpose, purpose_of, size_named
from audit.capture.ranking import Attempt, Route
from audit.capture.rehearsal import RehearsalResult
from audit.capture.screen import Control, centre
from audit.capture.search import ClickPathSearch
from audit.puzzle.board import Size
from audit.store.capture_note import ClickPath

NAMING_SECONDS = 40.0  # for trying the controls that may give other sizes


def may_offer_sizes(search: ClickPathSearch, dealt: Attempt) -> bool:
    offered = {purpose_of(each) for attempt in _on_the_way(search, dealt.route) for each in attempt.controls}
    return bool(dealt.click_path.size and offered & {Purpose.SIZE, Purpose.LEVEL, Purpose.MENU})


def other_sizes(search: ClickPathSearch, dealt: Attempt) -> list[ClickPath]:
    deadline = search.deadline = search.screen.now() + NAMING_SECONDS
    click_paths = {
        click_path.size: click_path
        for click_path in [*_by_level(search, dealt, deadline), *_by_label(search, dealt, deadline)]
    }
    return [click_paths[size] for size in sorted(filter(None, click_paths)) if size != dealt.click_path.size]


def _on_the_way(search: ClickPathSearch, route: Route) -> list[Attempt]:
    return [
        search.attempts[route[:steps]] for steps in range(len(route) + 1) if route[:steps] in search.attempts
    ]


def _by_level(search: ClickPathSearch, dealt: Attempt, deadline: float) -> list[ClickPath]:
    """Try the levels that the click path did not choose, since words such as Hard name no size."""
    click_paths = []
    for at, taken in enumerate(dealt.route):
        for control in (
            search.attempts[dealt.route[:at]].controls if purpose_of(taken) is Purpose.LEVEL else ()
        ):
            if purpose_of(control) is Purpose.LEVEL and control != taken and search.screen.now() < deadline:
                attempt = search.attempt((*dealt.route[:at], control, *dealt.route[at + 1 :]), prove=False)
                if attempt.click_path.size == dealt.click_path.size:
                    break  # these are stages or pictures
                click_paths += [attempt.click_path] * (attempt.seen is RehearsalResult.DEALS)
    return click_paths


def _by_label(search: ClickPathSearch, dealt: Attempt, deadline: float) -> list[ClickPath]:
    """Try one size label, to learn the clicks and whether rows come first, and derive the other sizes."""
    passed = _on_the_way(search, dealt.route)
    offered = _labels(
        [control for attempt in passed for control in attempt.controls if control.kind != "text"]
    )
    if not offered and dealt.route:  # a game that deals on load is spared this detour
        menus = [
            (*each.route, control)
            for each in passed
            for control in each.controls
            if purpose_of(control) is Purpose.MENU
        ]
        offered = _labels(
            [control for route in menus[:1] for control in search.attempt(route, prove=False).controls]
        )
    others = offered - {dealt.click_path.size, dealt.click_path.size and _turned(dealt.click_path.size)}
    if not others:
        return []
    size = min(others, key=lambda size: (size.rows == size.cols, size.cells < 9, size.cells))
    found = search.find(deadline - search.screen.now(), {size, _turned(size)}, prove=False)
    return (
        [found.click_path, *filter(None, (_likewise(search, found, each) for each in offered))]
        if found
        else []
    )


def _likewise(search: ClickPathSearch, found: Attempt, label: Size) -> ClickPath | None:
    """The click path that differs from this one only in the size that it clicks."""
    route, size = list(found.route), None
    for at, taken in enumerate(found.route):
        if purpose_of(taken) is Purpose.SIZE:
            offered = search.attempts[found.route[:at]].controls
            # Rows and columns may each have a row of buttons with the same numbers.
            alike = [each for each in offered if each.kind == taken.kind and _labels([each]) == {label}]
            if not alike:
                return None
            route[at] = min(alike, key=lambda each: dist(centre(each.box), centre(taken.box)))
            size = label if size_named(taken) == found.click_path.size else _turned(label)
    return replace(search.click_path_of(tuple(route)), size=size) if size else None


def _labels(controls: list[Control]) -> set[Size]:
    return {size for each in controls if purpose_of(each) is Purpose.SIZE and (size := size_named(each))}


def _turned(size: Size) -> Size:
    return Size(size.cols, size.rows)
