"""Using a page as its reader would."""

from playwright.sync_api import expect


def press(scope, name):
    scope.get_by_role("button", name=name).first.click()


def submit(page, button, **fields):
    dialog = page.locator("dialog")
    for name, value in fields.items():
        control = dialog.locator(f"[name={name}]")
        if control.evaluate("element => element.tagName") == "SELECT":
            control.select_option(label=value)
        else:
            control.fill(value)
    press(dialog, button)
    expect(dialog).to_have_count(0)
