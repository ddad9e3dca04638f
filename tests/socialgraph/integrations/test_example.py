"""The project in `examples/`, as its own process, against the real server and in Chromium."""

import os
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect

from accounts.models import User
from core.db import sql
from feeds.models import Post
from socialgraph.embedded.processes import LOOPBACK, free_port, running
from tests.support.browser import PHONE
from tests.support.keys import Product

MANAGE = [sys.executable, Path(__file__).parents[3] / "examples" / "manage.py"]
MARKUP = "<img src=x onerror=alert(1)> & <b>more</b>"


@pytest.fixture
def product():
    """Its accounts get ids that nothing in the example's database could equal by chance."""
    [(sequence,)] = sql.rows("SELECT pg_get_serial_sequence(%s, 'id')", [User._meta.db_table])
    [(before,)] = sql.rows("SELECT nextval(%s)", [sequence])
    sql.rows("SELECT setval(%s, 987654321)", [sequence])
    yield Product()
    sql.rows("SELECT setval(%s, %s)", [sequence, before])


@pytest.fixture
def database(tmp_path):
    return tmp_path / "tracker.sqlite3"


@pytest.fixture
def tracker(site, product, database, tmp_path):
    env = os.environ | {
        "SOCIALGRAPH_URL": site,
        "SOCIALGRAPH_KEY": product.secret,
        "TRACKER_DATABASE": str(database),
        "PYTHONPATH": "",  # It must need nothing of ours.
        "PYTHONUNBUFFERED": "1",
    }
    subprocess.run([*MANAGE, "demo"], env=env, check=True)
    address, log = f"{LOOPBACK}:{free_port()}", tmp_path / "tracker.log"
    command = [*MANAGE, "runserver", "--noreload", address]
    with running("tracker", command, env=env, log=log) as process:
        process.wait_until(lambda: address in log.read_text())
        yield f"http://{address}"
    assert "Traceback" not in log.read_text()


def sign_in(page, tracker, name):
    page.goto(tracker)
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill("tracker")
    submit(page, "Sign in")
    return page


def submit(page, name, within=None):
    """Press a button, and wait until the next page has read its feed, and so is listening."""
    with page.expect_response("**/timelines/home"):
        (within or page).get_by_role("button", name=name, exact=True).click()


def row(page, name):
    return page.get_by_role("form", name=name)


def write(page, project, text):
    page.get_by_label("Project").select_option(label=project)
    page.get_by_label("Note").fill(text)
    submit(page, "Post")


def test_two_people_follow_and_read_a_live_feed(visit, tracker, product, database):
    mia = sign_in(visit(also=tracker, **PHONE), tracker, "mia")
    noor = sign_in(visit(also=tracker), tracker, "noor")
    notes = mia.locator("#feed p")

    submit(mia, "Follow", row(mia, "Apollo"))
    expect(row(mia, "Apollo")).to_contain_text("Following")
    write(noor, "Borealis", "Unheard")
    write(noor, "Apollo", "By the project")
    expect(notes).to_have_text(["By the project"])

    submit(mia, "Follow", row(mia, "noor"))
    expect(row(noor, "mia")).to_contain_text("Follows you")
    asked = []
    mia.on("request", lambda request: asked.append(request.url))
    submit(noor, "Follow", row(noor, "mia"))
    expect(row(noor, "mia")).to_contain_text("Mutual")
    expect(row(mia, "noor")).to_contain_text("Mutual")

    write(noor, "Apollo", MARKUP)  # She follows both its author and its project.
    write(noor, "Borealis", "Last")
    expect(notes).to_have_text(["Last", MARKUP, "By the project", "Unheard"])
    expect(mia.locator("#feed li").first).to_contain_text("noor on Borealis")

    author = product("user:2")
    last, marked, *_rest = (f"service/posts/{post['ref']}" for post in author.get("timelines/home"))
    author.request("put", last, {"data": {"verb": "noted", "text": "Changed"}})
    author.request("delete", marked)
    expect(notes).to_have_text(["Changed", "By the project", "Unheard"])
    assert [url for url in asked if "relationships" not in url and "token" not in url] == []

    # Each of the page's two streams gets a token that soon runs out, and must get itself another.
    tokens = []

    def soon_over(route):
        tokens.append(
            product.mint("user:1", scopes=["read:statuses", "read:follows"], expires_in=2)
        )
        route.fulfill(json={"access_token": tokens[-1]})

    def is_renewed(response):
        token = response.request.headers.get("authorization", "").removeprefix("Bearer ")
        return response.url.endswith("timelines/home") and token not in ("", *tokens)

    mia.route("**/token", soon_over, times=2)
    with mia.expect_response(is_renewed):
        mia.reload()
    write(noor, "Apollo", "Renewed")
    expect(notes).to_have_text(["Renewed", "Changed", "By the project", "Unheard"])

    assert mia.request.post(f"{tracker}/token").status == 403  # It has no CSRF token.
    with closing(sqlite3.connect(database)) as stored:
        numbers = set(re.findall(r"\d+", "\n".join(stored.iterdump())))
    ours = {str(id) for model in (User, Post) for id in model.objects.values_list("pk", flat=True)}
    assert len(ours) > 4
    assert ours.isdisjoint(numbers)
