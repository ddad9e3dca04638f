import os
import shutil
import time
from functools import cache

import pytest
from django.db import connection

from tests.support.people import signed_in

PASSWORD = "correct horse battery"
# The first has no windows to draw, and so does the same work sooner.
PROGRAMS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
OPTIONS = [
    "--disable-background-networking",
    "--disable-gpu",
    # Fewer processes, and so a tenth less work. The last feature is one that Playwright turns on.
    "--in-process-gpu",
    "--enable-features=NetworkServiceInProcess2,CDPScreenshotNewSurface",
]


@pytest.fixture(scope="module")
def chromium():
    """One for a file's tests, since it takes longer to start than many of them take."""
    from playwright.sync_api import expect, sync_playwright

    program = next(filter(None, map(shutil.which, PROGRAMS)), None)
    if program is None:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("the browser tests need a Chromium on PATH")
    expect.set_options(timeout=20_000)  # A busy machine must not pass for a fault.
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright keeps an event loop in this thread, which Django takes for asynchronous code.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        launched = playwright.chromium.launch(executable_path=program, args=OPTIONS)
        yield launched
        launched.close()
        connection.close()  # Under that loop, Django keeps a connection of its own.


@pytest.fixture
def browser(chromium):
    yield chromium
    for context in chromium.contexts:
        context.close()


PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}


@pytest.fixture
def visit(browser, site):
    """Opens a browser, perhaps signed in. A script's error or a breach of policy fails."""
    faults = []

    def visit(user=None, also=site, **options):
        context = browser.new_context(base_url=site, **options)
        if user:
            cookie = signed_in(user).cookies["sessionid"]
            context.add_cookies([{"name": cookie.key, "value": cookie.value, "url": site}])
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append((page.url, error)))
        page.on(
            "console",
            lambda line: "Content Security" in line.text and faults.append((page.url, line.text)),
        )
        page.on(
            "request", lambda r: r.url.startswith((site, also, "data:")) or faults.append(r.url)
        )
        return page

    yield visit
    assert faults == []


def cut_off(page):
    """Its tabs' streams open and say nothing, so they can go stale. Gives the page."""
    page.context.route_web_socket("**/live", lambda socket: None)
    return page


def forget_last_press(control):
    """A test presses one spot again sooner than a person would, and means no double click."""
    control.evaluate("() => sessionStorage.removeItem('press')")


def press(within, name):
    button = within.get_by_role("button", name=name, exact=True).first
    forget_last_press(button)
    button.click()


def confirm(page, name, yes=None):
    """Press a button, and then its namesake, or `yes`, in the question that it asks."""
    press(page, name)
    press(page.get_by_role("alertdialog"), yes or name)


# A test presses one spot again sooner than a person would, and means no double click by it.
SPOT = """async (button) => {
    sessionStorage.removeItem("press");
    button.scrollIntoViewIfNeeded();
    const box = button.getBoundingClientRect();
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
    if (!button.contains(document.elementFromPoint(x, y))) throw Error("It is out of reach.");
    return {x, y};
}"""


@cache
def _tools(page):
    return page.context.new_cdp_session(page)


def double_click(page, button):
    """Two clicks in one spot, 250 ms apart by their own clock however busy the machine is."""
    spot, tools, at = button.evaluate(SPOT), _tools(page), time.time()
    for moment in (at, at + 0.25):
        time.sleep(max(moment - time.time(), 0))
        for kind in ("mousePressed", "mouseReleased"):
            event = {"type": kind, "button": "left", "clickCount": 1, "timestamp": moment, **spot}
            tools.send("Input.dispatchMouseEvent", event)


LOAD_MORE = """() => new Promise((done) => {
    document.addEventListener("added", done, {once: true});
    scrollTo(0, document.body.scrollHeight);
    setTimeout(done, 2000);
})"""


def scroll_to(page, text, block="center"):
    """Scroll down until the post with this text has loaded, and put it on screen."""
    row = page.locator("article", has_text=text)
    while not row.count():
        page.evaluate(LOAD_MORE)
    row.evaluate("(row, block) => row.scrollIntoView({block})", block)
    return row
