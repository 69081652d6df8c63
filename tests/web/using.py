"""What a person does on the page, in a real browser."""

import base64

from playwright.sync_api import expect

from audit import run_audit

PASTE = """([files, kind]) => {
    const transfer = new DataTransfer();
    for (const [name, data] of files) {
        transfer.items.add(new File([Uint8Array.from(atob(data), (c) => c.charCodeAt(0))], name));
    }
    const options = {bubbles: true, cancelable: true, clipboardData: transfer, dataTransfer: transfer};
    const event = kind == "paste" ? new ClipboardEvent(kind, options) : new DragEvent(kind, options);
    document.activeElement.dispatchEvent(event);
}"""

expect.set_options(timeout=120_000)


def paste(page, path):
    page.evaluate(PASTE, [[["image.png", base64.b64encode(path.read_bytes()).decode()]], "paste"])


def as_files(paths):
    return [[path.name, base64.b64encode(path.read_bytes()).decode()] for path in paths]


def drop(page, *paths):
    page.evaluate(PASTE, [as_files(paths), "drop"])


def visit(page, address):
    page.goto(address)
    expect(page.locator("#goals figure").first).to_be_attached()


def enter(page, field, text):
    page.fill(field, text)
    page.press(field, "Enter")


def said(page, words):
    expect(page.locator("#message")).to_contain_text(words)


def shows(page, part, words):
    expect(page.locator(part)).to_contain_text(words)


def tab_to(page, selector, key="Tab"):
    """Reach a control by keyboard alone."""
    target = page.locator(selector).first
    expect(target).to_be_visible()
    for _ in range(150):
        if target.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press(key)
    raise AssertionError(f"the keyboard does not reach {selector}")


def boards(folder):
    return run_audit(folder).trials["board"].tolist()
