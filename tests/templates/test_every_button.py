"""Each button of each page, pressed twice, and then once more in a tab that has gone stale."""

import inspect
import re
import time
from urllib.parse import urlsplit

import pytest
from django.urls import resolve

from accounts.models import User
from core.db import sql
from feeds.models import Post
from feeds.posts.services.publishing import publish
from tests.support import stores
from tests.support.browser import PASSWORD, cut_off, double_click
from tests.support.people import Api, follow, make_user
from tests.templates.scene import MEMBER_PAGES, VISITOR_PAGES, set_the_scene, sign_in

# What people do, by table, less what changes by itself.
FACTS = """
    follow follow_request block mute note dismissal post post_like bookmark follow_list list_member
    account oauth2_provider_accesstoken oauth2_provider_grant report account_emailaddress
    people_import notification invitation starter_pack pack_member announcement_dismissal decision
    archive_export archive_import roster announcement vote thread_mute membership scheduled_post
    post_filter filter_keyword followed_tag strike
"""
NOISE = "last_login awaits_push view_count like_count repost_count reply_count"
NOISE += " was_bookmarked was_muted quote_count"
HALF = MEMBER_PAGES.index("/@{me}/followers")
# Each tab has a form of its own for these, so the stale one makes another, as it should.
MAKERS = {
    "invitations",
    "roster",
    "new_token",
    "imports",
    "oauth/authorize",
    "site_announcement_add",
}
TAKE_MORE = ("delete_post", "revoke_quotes", "bar_member")
# It names no group.
TO_AN_OWNER = '"kind": "join_request"'
# These change none of the facts, are sent with nothing chosen or changed, or need a push service.
IDLE = (
    r"\w*logout|account_\w+|mfa_\w+|\w+_change(list)?|edit_pr\w+|clear_\w+|repair_\w+|report_post"
    r"|archives|accounts/oidc/.*|turn_push_on|finish_catching_up"
)
# Each of a page's distinct buttons, which is where it leads and what it says.
BUTTONS = """() => [...document.querySelectorAll("button, input")].flatMap((each, place) => {
    const isSent = each.form?.method === "post" && each.type === "submit";
    if (!isSent || each.closest(".inline-card, .no-script")) return [];
    each.dataset.place = place;
    const address = each.getAttribute("formaction") ?? each.form.getAttribute("action") ?? "";
    const row = each.closest(".post, .person, .notification, .profile");
    const link = row?.matches(".post") ? ".when" : row?.matches(".profile") ? ".counts a"
        : "a[href^='/@']";
    const shown = row?.querySelector(link)?.pathname;
    const isInFrame = !each.closest("main");
    return {place, address: new URL(address, location).href, name: each.name, shown, isInFrame};
})"""
PREPARE = """async (button, typed) => {
    for (let box = button; (box = box.parentElement.closest("details")); ) box.open = true;
    await new Promise((done) => setTimeout(done));  // A menu finds its room once it is open.
    for (const field of button.form.id === "press" ? [] : button.form.elements) {
        if (field.disabled) continue;
        if (field.name === "id[]" || field.matches("[type=radio]:required")) field.checked = true;
        else if (/password[12]/.test(field.name)) field.value = `${typed.password} anew`;
        else if (field.type === "password") field.value = typed.password;
        else if (field.name in typed) field.value = typed[field.name];
        else if (field.name === "username" && /username$/.test(location)) field.value = "typed";
        else if (field.name === "username") field.value ||= "typed";
    }
    button.closest(".poll")?.querySelector("input").click();
    button.scrollIntoView({block: "center"});
    window.before = scrollY;
}"""
# Loading the page again for each button would take most of this test's time.
KEEP = """() => {
    for (const card of document.querySelectorAll("[data-load]")) delete card.dataset.load;
    const kept = [...document.querySelectorAll("main, .side")].map((e) => [e, e.cloneNode(true)]);
    window.putBack = () => kept.every(([box, copy]) => {
        box.replaceChildren(...copy.cloneNode(true).childNodes);
        return box.dispatchEvent(new Event("added", {bubbles: true}));
    });
}"""
# A reading place that is reported late would give one tab a button that the other lacks. A route
# would miss what a page sends as it closes, and would turn the browser's cache off.
UNREPORTED = """{
    const real = fetch;
    window.fetch = async (to, how) => (`${to}`.endsWith("/seen") ? new Response() : real(to, how));
}"""
TYPED = dict.fromkeys(["status", "title", "comment", "name", "bio", "reason", "text"], "typed")
TYPED |= {"password": PASSWORD, "email": "typed@example.com", "login": "a".ljust(30, "w")}
TYPED |= {"words": "typed", "display_name": "typed"}
TYPED |= {"names": "typed@example.com", "daily_cap": "3", "members": "f".ljust(30, "w")}


def facts():
    rows = (
        f"SELECT '{table}', to_jsonb(t) - %(noise)s::text[] FROM {table} t"
        for table in FACTS.split()
    )
    return set(sql.rows(" UNION ALL ".join(rows), {"noise": NOISE.split()}))


class SavedSite:
    """Puts every table back as it was, far sooner than the scene could be set again."""

    def __init__(self):
        self.columns = dict(
            sql.rows(
                "SELECT table_name::text, string_agg(quote_ident(column_name), ',') "
                "FROM information_schema.columns WHERE table_schema = 'public' "
                "AND is_generated = 'NEVER' AND table_name !~ '^(auth_perm|django_(con|mig))' "
                "GROUP BY 1"
            )
        )
        for table, columns in self.columns.items():
            sql.execute(f"DROP TABLE IF EXISTS pg_temp.saved_{table}")
            sql.execute(f"CREATE TEMP TABLE saved_{table} AS SELECT {columns} FROM {table}")

    def restore(self):
        steps = [
            f"DELETE FROM {table}; INSERT INTO {table} ({columns}) SELECT * FROM saved_{table}"
            for table, columns in self.columns.items()
        ]
        sql.execute(";".join(["SET LOCAL session_replication_role = replica", *steps]))
        stores.flush()


class Tab:
    def __init__(self, page):
        self.page, self.address, self.sent, self.answered = page, None, [], []
        page.on("request", lambda request: self._note(self.sent, request, request))
        page.on("response", lambda response: self._note(self.answered, response.request, response))

    def _note(self, into, request, what):
        if request.method == "POST" and not request.url.endswith("/live/changes"):
            into.append(what)

    def open(self, address):
        self.page.goto(address)
        self.page.wait_for_selector(".side [data-load]:empty:not([hidden])", state="detached")
        buttons = self.page.evaluate(BUTTONS)
        self.page.evaluate(KEEP)
        self.address = address
        return buttons

    def show_as_at_first(self, address):
        if address != self.address or not self.page.evaluate("window.putBack?.()"):
            self.open(address)

    def press_twice(self, place):
        """Gives how far the page scrolled. It is the same page, unless the answer led on."""
        button = self.page.locator(f"[data-place='{place}']")
        button.evaluate(PREPARE, TYPED)
        is_in_place = button.evaluate("button => 'inPlace' in button.form.dataset")
        self._double_click(button)
        if (question := self.page.get_by_role("alertdialog")).count():
            self.page.wait_for_timeout(300)
            self._double_click(question.locator("[name=confirmed]"))
        if self.page.evaluate("'before' in window"):
            return self.page.evaluate("scrollY - before")
        assert not is_in_place or "x-location" in self.answered[0].headers
        return 0

    def _double_click(self, button):
        self.sent.clear(), self.answered.clear()
        double_click(self.page, button)
        deadline = time.monotonic() + 20
        while len(self.answered) < len(self.sent) and time.monotonic() < deadline:
            self.page.wait_for_timeout(20)
        self.page.wait_for_selector("[aria-busy]", state="detached")
        assert [each.status for each in self.answered if each.status >= 500] == []
        assert len(self.sent) <= 1, [each.url for each in self.sent]


def view_of(address):
    return (
        inspect.unwrap(resolve(urlsplit(address).path).func) if "/nowhere" not in address else None
    )


def route_of(address):
    found = resolve(urlsplit(address).path)
    return found.url_name or found.route


def is_as_it_should_be_again(route, effect, again):
    if route == "send_message":  # A chat may say the same twice.
        return [table for table, _ in again].count("post") == 1
    return len(again) == (len(effect) if route in MAKERS else 0)


def ids_of(shown):
    """A pattern for an account's id, or for a post's, its thread's or its poll's."""
    name, _, rest = shown.removeprefix("/@").partition("/")
    if not rest.isdecimal():
        return rf"\b{User.objects.get(username=name).pk}\b"
    post = Post.objects.get(pk=rest)
    return rf'\b{rest}\b|"thread_id": {post.thread_id}\b|"poll_id": {post.poll_id}\b'


@pytest.mark.long(120)
@pytest.mark.parametrize("part", range(2))
def test_a_press_acts_once_on_what_was_shown_and_moves_nothing(visit, part):
    scene, done, idle, faults = set_the_scene(), set(), [], []
    make_user(is_staff=True, is_superuser=True)  # The last one could not delete their account.
    cookie = {"name": "sessionid", "value": sign_in(scene.me).cookies["sessionid"].value}
    saved, page = SavedSite(), cut_off(visit(viewport={"width": 1280, "height": 500}))
    page.context.add_init_script(UNREPORTED)
    live, stale = Tab(page), Tab(page.context.new_page())
    visits = [*((path, True) for path in MEMBER_PAGES), *((path, False) for path in VISITOR_PAGES)]

    def start(is_member):
        saved.restore()
        page.context.clear_cookies(name="sessionid")
        if is_member:
            page.context.add_cookies([{**cookie, "domain": "127.0.0.1", "path": "/"}])

    for path, is_member in (visits[:HALF], visits[HALF:])[part]:
        start(is_member)
        address, buttons, stale.address = scene.address(path), {}, None
        for each in live.open(address):
            buttons.setdefault((route_of(each["address"]), each["name"]), each)
        for (route, name), button in buttons.items():
            # The frame is the same on every page, and so is a profile's top on each of its lists.
            on = None if button["isInFrame"] else view_of(address)
            if (key := (on, button["address"], name)) in done:
                continue
            done.add(key)
            start(is_member)
            live.show_as_at_first(address), stale.show_as_at_first(address)
            where, before = (path, route), facts()
            shown = button["shown"] and ids_of(button["shown"])

            moved = [live.press_twice(button["place"])]
            effect = before ^ (after := facts())
            moved.append(stale.press_twice(button["place"]))

            again = after ^ facts()
            if any(moved) or not is_as_it_should_be_again(route, effect, again):
                faults.append((where, moved, again))
            if shown and route not in TAKE_MORE:
                about = f"{shown}|{TO_AN_OWNER}"
                faults += [(where, row) for _, row in effect if not re.search(about, row)]
            if is_member and not effect and (route, name) != ("oauth/authorize", ""):  # Deny
                idle.append(where)

    unexpected = [(path, route) for path, route in idle if not re.fullmatch(IDLE, route)]
    assert not faults + unexpected, str(faults + unexpected)
    assert len(done) > 60


def test_skipping_and_marking_as_read_stop_at_what_their_page_showed(visit, alice, bob):
    """These buttons need a reader who is behind, which the scene's is not."""
    follow(alice, bob)
    ids = [publish(author_id=bob.id, text="@alice Hello") for _ in range(45)]
    api = Api(alice)
    api.post("markers", home={"last_read_id": ids[0]})
    tab = Tab(cut_off(visit(alice, viewport={"width": 1280, "height": 500})))

    for address, route in [("/", "skip_to"), ("/notifications", "read_notifications")]:
        [button] = [each for each in tab.open(address) if route_of(each["address"]) == route]
        ids.append(publish(author_id=bob.id, text="@alice Later"))
        assert tab.press_twice(button["place"]) == 0

    assert api.get("markers", timeline="home")["home"]["last_read_id"] == str(ids[-3])
    assert api.get("notifications/unread_count") == {"count": 1}
