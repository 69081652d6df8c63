"""Take a STEP of --setup or --new-game in a page, and work out the STEP that names a control."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import reduce
from typing import TYPE_CHECKING, Any

from audit.capture.screen import Control, Refused, centre
from audit.messages import Message, quoted

if TYPE_CHECKING:
    import playwright.sync_api as playwright

    from audit.capture.address import Address

POINT = re.compile(r"(\d+), ?(\d+)")
KEY = re.compile(r"key:(\w+)")
VALUE = re.compile(r"((?:#|select\b|input\b|.* > ).*)=([^=\]]+)")  # a field's selector, and what to set it to
PRESS = 120  # milliseconds; a game that looks at the mouse once a frame misses a shorter one
LONGEST_TEXT = 30  # characters in a step that is a control's text
# Inside double quotes these mean something to one shell or another.
UNQUOTABLE = re.compile(r'["$`\\!%\n\t]|^-')


def point_step(x: float, y: float) -> str:
    return f"{round(x)},{round(y)}"


def is_blind(step: str) -> bool:
    """Whether a step names no element, so that nothing tells when the page is ready for it."""
    return bool(POINT.fullmatch(step) or KEY.fullmatch(step))


def name_controls(listed: Sequence[dict[str, Any]], frame_corner: tuple[int, int] | None) -> list[Control]:
    """The controls that `page.js` listed, each with the plainest step that can mean nothing else."""
    left, top = frame_corner or (0, 0)
    controls = []
    for found in listed:
        text, kind, (x, y, width, height) = found["text"], found["kind"], found["box"]
        box = x + left, y + top, width, height
        if frame_corner is None and _text_names(found, listed):
            step = text
        elif frame_corner is None and kind == "choice":
            step = f"{found['selector']}={text}"
        elif frame_corner is None and not UNQUOTABLE.search(found["selector"]):
            step = found["selector"]
        elif kind != "choice":
            step = point_step(*centre(box))
        else:
            continue
        if not UNQUOTABLE.search(step):
            controls.append(Control(step, text, found["hints"], box, kind, found["covers_board"]))
    return list({control.step: control for control in reversed(controls)}.values())[::-1]


def _text_names(found: dict[str, Any], listed: Sequence[dict[str, Any]]) -> bool:
    text = found["text"].casefold()
    if not (found["by_text"] and 0 < len(text) <= LONGEST_TEXT and re.search(r"[^\W\d]|\d\D+\d", text)):
        return False
    if found["is_selector"] or text == "reload" or UNQUOTABLE.search(text) or is_blind(text):
        return False
    # A step also matches a button whose text merely holds it. What lies within the control is no rival.
    return not any(
        text in other["text"].casefold()
        and (other["kind"] != "text" or other["text"].casefold() == text)
        and not (other["text"] == found["text"] and _nested(found["box"], other["box"]))
        and other["selector"] != found["selector"]
        for other in listed
    )


def _nested(first: Sequence[int], second: Sequence[int]) -> bool:
    return all(
        abs(first[a] + first[a + 2] / 2 - second[a] - second[a + 2] / 2)
        < max(first[a + 2], second[a + 2]) / 2
        for a in (0, 1)
    )


def take_step(page: playwright.Page, step: str, address: Address) -> None:
    from playwright.sync_api import TimeoutError

    try:
        if point := POINT.fullmatch(step):
            page.mouse.click(int(point[1]), int(point[2]), delay=PRESS)
        elif key := KEY.fullmatch(step):
            page.keyboard.press(key[1], delay=PRESS)
        elif (value := VALUE.fullmatch(step)) and _is_selector(page, value[1]):
            _set(page.locator(f"css={value[1]}").first, value[2])
        else:
            _click(page, step)
    except TimeoutError as error:
        raise Refused(_why_not_taken(page, quoted(step), address, error.message)) from error


def _why_not_taken(page: playwright.Page, step: Message, address: Address, log: str) -> Message:
    from playwright.sync_api import TimeoutError

    try:
        page.wait_for_function("true")
    except TimeoutError:
        return Message(
            "capture-step-hangs",
            "{address}: the page stopped answering at the click on {step}",
            address=address.shown,
            step=step,
        )
    if "intercepts pointer" in log:
        return Message(
            "capture-step-covered",
            "{address}: {step} cannot be clicked: something covers it",
            address=address.shown,
            step=step,
        )
    return Message(
        "capture-step-absent",
        "{address}: {step} cannot be clicked: no such thing is shown and enabled",
        address=address.shown,
        step=step,
    )


def _is_selector(page: playwright.Page, text: str) -> bool:
    return bool(page.locator(":root").evaluate("(_, text) => CSS.supports(`selector(:is(*) ${text})`)", text))


def _set(field: playwright.Locator, value: str) -> None:
    if field.evaluate("field => field.localName") == "select":
        field.select_option(label=value)
    else:
        field.fill(value)
        field.blur()  # which is when a page hears of the change


def _click(page: playwright.Page, step: str) -> None:
    """Click a button's text, a CSS selector, or a choice in a drop-down list."""
    spaced = r"\s*".join(map(re.escape, step.split())).replace("/", r"\/")
    text = re.compile(rf"^\s*{spaced}\s*$", re.IGNORECASE)
    choice = page.locator("option", has_text=text)
    lists = page.locator("select", has=choice)
    meanings = [
        page.get_by_role("button", name=text),
        lists,
        page.get_by_role("button", name=step),
        page.get_by_text(text),
    ]
    if _is_selector(page, step):
        meanings.insert(1, page.locator(f"css={step}"))
    shown = [meaning.locator("visible=true") for meaning in meanings]
    reduce(lambda first, second: first.or_(second), shown).first.wait_for()
    found = next((at for at, meaning in enumerate(shown) if meaning.count()), 0)
    if meanings[found] is lists:
        shown[found].first.select_option(label=shown[found].first.locator(choice).first.inner_text().strip())
    else:
        shown[found].first.click()
