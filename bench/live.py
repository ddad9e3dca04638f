"""Two people in Chromium: how soon one's open page shows what the other did, also after a crash."""

import os
import shutil
import time
from collections.abc import Callable
from functools import partial

from django.test import Client as Browser
from playwright.sync_api import Page, WebSocket, expect, sync_playwright

from accounts.models import User
from bench.support import parts, site
from bench.support.client import Client

PROGRAMS = ["chromium-headless-shell", "chromium", "google-chrome"]
SLOWEST_MS = 1_000
TEXT_IS = "([part, text]) => (document.querySelector(part)?.innerText.trim() ?? '') === text"


def run(scale: float) -> bool:
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright keeps an event loop here.
    (a_id, a), (b_id, b) = site.token_of("a"), site.token_of("b")
    (session := Browser()).force_login(User.objects.get(pk=b_id))
    cache = parts.services["CACHE_URL"]
    times: list[float] = []
    with site.web() as web, site.workers(), sync_playwright() as playwright:

        def call(token: str, path: str, method: str = "POST") -> str:
            answer = Client(web.port).call(method, path, token)
            assert answer.status == 200, answer
            return str(answer.json().get("id"))

        call(a, f"accounts/{b_id}/follow"), call(b, f"accounts/{a_id}/follow")
        question = call(b, "statuses?status=Question")
        program = next(filter(None, map(shutil.which, PROGRAMS)))
        chromium = playwright.chromium.launch(
            executable_path=program, args=["--disable-background-networking"]
        )
        url = f"http://127.0.0.1:{web.port}"
        context = chromium.new_context(base_url=url)
        cookie = session.cookies["sessionid"].value
        context.add_cookies([{"name": "sessionid", "value": cookie, "url": url}])
        profile, home, thread = pages = [context.new_page() for _ in range(3)]
        for page, path in zip(pages, ["/@a", "/", f"/@b/{question}"], strict=True):
            with page.expect_response("**/live/changes"):
                page.goto(path)
            page.evaluate("window.isSamePage = true")

        for name, part in (("at first", None), ("web killed", web), ("cache killed", cache)):
            if part:
                part.kill()
                part.start()
                print(f"{name}: the pages are back after {_until_back(pages):.1f} s")
            call(b, "notifications/clear")
            _until(profile, "[data-part=bell]", "")
            made: dict[str, str] = {}

            def post(key: str, query: str, made: dict[str, str] = made) -> None:
                made[key] = call(a, f"statuses?status={key}{query}")

            unfollow = partial(call, a, f"accounts/{b_id}/unfollow")
            reply = partial(post, "Reply", f"&in_reply_to_id={question}")
            badge, count = ".profile .badges", "#following-count"
            ms = {
                "unfollow": _time(unfollow, profile, {badge: "Following", count: "0"}),
                "post": _time(partial(post, "Post", ""), home, {"#new-posts": "1 new post"}),
                "bell": _time(partial(post, "Mention", "+@b"), profile, {"[data-part=bell]": "1"}),
                "reply": _time(reply, thread, {"#posts .text": "Reply"}),
            }
            delete = partial(call, a, f"statuses/{made.pop('Reply')}", "DELETE")
            ms["deletion"] = _time(delete, thread, {"#posts .text": ""})
            print(f"{name}: " + ", ".join(f"{what} {each:.0f} ms" for what, each in ms.items()))
            times += ms.values()
            for id in made.values():
                call(a, f"statuses/{id}", "DELETE")
            call(a, f"accounts/{b_id}/follow")
            expect(profile.locator(badge)).to_have_text("Mutual")
            _until(home, "#new-posts", "")
        return all(page.evaluate("window.isSamePage") for page in pages) and max(times) < SLOWEST_MS


def _time(act: Callable[[], object], page: Page, texts: dict[str, str]) -> float:
    page.wait_for_timeout(2_000)  # As between a person's acts.
    started = time.perf_counter()
    act()
    for part, text in texts.items():
        _until(page, part, text)
    return 1000 * (time.perf_counter() - started)


def _until(page: Page, part: str, text: str) -> None:
    deadline = time.monotonic() + 30
    while not page.evaluate(TEXT_IS, [part, text]):
        assert time.monotonic() < deadline, f"{part} never said {text!r}."
        page.wait_for_timeout(10)


def _until_back(pages: list[Page]) -> float:
    """Until each has had a message on a new stream."""
    started, back = time.monotonic(), set[Page]()

    def note(page: Page, socket: WebSocket) -> None:
        socket.once("framereceived", lambda _: back.add(page))

    for page in pages:
        page.on("websocket", partial(note, page))
    while len(back) < len(pages):
        assert time.monotonic() < started + 60, "A page never came back."
        pages[0].wait_for_timeout(20)
    return time.monotonic() - started
