import os
import shutil

import pytest
from django.db import connection
from playwright.sync_api import sync_playwright

PASSWORD = "correct horse battery"


@pytest.fixture
def browser(monkeypatch):
    program = next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )
    if program is None:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("the browser tests need a Chromium on PATH")
    # Playwright keeps an event loop in this thread, which Django takes for asynchronous code.
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(
            executable_path=program, args=["--disable-background-networking"]
        )
        yield chromium
        chromium.close()
        connection.close()  # Under that loop, Django keeps a connection of its own.


def sign_up(browser, site, name, **context):
    """A browser of its own, in which `name` has just signed up."""
    page = browser.new_context(base_url=site, **context).new_page()
    page.goto("/")
    page.get_by_role("link", name="Create an account").click()
    page.get_by_label("Username").fill(name)
    page.get_by_label("Email").fill(f"{name}@example.com")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password (again)").fill(PASSWORD)
    page.get_by_role("button", name="Sign Up").click()
    page.wait_for_url(f"{site}/")
    return page


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()
