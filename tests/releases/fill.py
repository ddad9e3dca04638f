"""Makes the fixture of a release: `python -m tests.releases.fill CHECKOUT FILE.tar.xz`.

It fills a home through that checkout's commands, pages, admin and API. The file then holds the
home's own files, a backup, and what the release itself read back once its waiting jobs had run.
Every secret in it was made for it.
"""

import io
import json
import os
import re
import sys
import tarfile
import tempfile
from email import message_from_bytes, policy
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from aiosmtpd.controller import Controller
from PIL import Image

from socialgraph.embedded.processes import LOOPBACK, free_port
from tests.releases.visiting import URL, Site, Visitor, one_time_code

PASSWORD = "a long password 42"
HOME_FILES = ("env", "secrets", "media")
# Nothing that a person can do fills these.
UNUSED_TABLES = ("account_user_permissions", "account_emailconfirmation", "oauth2_provider_")
ADMIN_LISTS = """
    site/report site/signuprequest site/invitation site/webhook admin/logentry accounts/user
    accounts/servicekey auth/group feeds/post follows/follow core/outbox
"""
OWN_ROUTES = """
    accounts/verify_credentials preferences timelines/home timelines/mutuals notifications
    notifications/unread_count favourites bookmarks blocks mutes lists follow_requests
    follow_requests/sent markers?timeline[]=home&timeline[]=notifications
"""


class Mailbox:
    def __init__(self):
        self.links = {}

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        message = message_from_bytes(envelope.content, policy=policy.default)
        self.links[message["To"]] = re.findall(r"http://\S+", message.get_content())
        return "250 OK"


def picture(colour):
    Image.new("RGB", (48, 32), colour).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def done(response):
    """A form that is accepted leads on."""
    assert response.status_code == 302, re.findall(r"error[^>]*>(.+?)</", response.text)
    return response.headers["Location"]


class Filling:
    def __init__(self, site, mailbox):
        self.site, self.mailbox = site, mailbox
        self.browsers, self.apps, self.ids, self.posts = {}, {}, {}, {}

    def sign_up(self, name, **fields):
        browser, address = Visitor(self.site), f"{name}@example.com"
        passwords = {"password1": PASSWORD, "password2": PASSWORD}
        done(
            browser.submit("/accounts/signup/", username=name, email=address, **passwords, **fields)
        )
        self.site.wait_until_none("SELECT FROM outbox WHERE queue = 'mail'")
        done(browser.submit(self.mailbox.links[address][0]))
        return browser

    def add_token(self, name, *flags):
        token = self.site.run("manage", "issue_token", *flags, name).split()[1]
        self.apps[name] = app = Visitor(self.site, {"Authorization": f"Bearer {token}"})
        self.ids[name] = app.api("GET", "accounts/verify_credentials")["id"]
        return app

    def act(self, name, verb, other, **options):
        self.apps[name].api("POST", f"accounts/{self.ids[other]}/{verb}", **options)

    def post(self, name, text, colour=None, **options):
        if colour:
            image = {"file": picture(colour)}
            made = self.apps[name].api("POST", "media", image, description=f"All {colour}")
            options["media_ids"] = [made["id"]]
        self.posts[text] = id = self.apps[name].api("POST", "statuses", status=text, **options)[
            "id"
        ]
        return id

    def add_people(self, root_password):
        self.browsers["root"] = root = Visitor(self.site)
        done(root.submit("/accounts/login/", login="root", password=root_password))
        for name in ("ann", "bo", "mod"):
            self.browsers[name] = self.sign_up(name)
            self.add_token(name, *(["--admin"] if name == "mod" else []))
        for name in ("cy", "dee", "eve", "troll"):
            self.add_token(name, "--create")
        moderator = {"username": "mod", "email": "mod@example.com", "groups": 1, "is_staff": "on"}
        done(root.submit(f"/admin/accounts/user/{self.ids['mod']}/change/", **moderator))
        pictures = {"avatar": picture("teal"), "header": picture("navy")}
        about = {"display_name": "Ann Łoś 安", "note": "Maps <b>and</b> bread"}
        self.apps["ann"].api("PATCH", "accounts/update_credentials", pictures, **about)
        own = {"locked": True, "hide_collections": True, "source": {"privacy": "mutuals"}}
        self.apps["dee"].api("PATCH", "accounts/update_credentials", **own)
        wishes = {"language": "zh-hans", "time_zone": "Asia/Tokyo", "wants_digest": "on"}
        done(self.browsers["bo"].submit("/settings/preferences", **wishes))
        done(self.browsers["bo"].submit("/accounts/reauthenticate/", password=PASSWORD))
        page = self.browsers["bo"].request("GET", activate := "/accounts/2fa/totp/activate/")
        assert page.status_code == 200, page.headers
        self.second_factor = re.search(r'value="([A-Z2-7]{32})"', page.text)[1]
        done(self.browsers["bo"].submit(activate, code=one_time_code(self.second_factor)))

    def add_site(self):
        root = self.browsers["root"]
        root.request("GET", "/admin/site/siteprofile/")
        about = {"name": "The Map Club", "description": "Maps.", "rules": "Be kind", "terms": "Few"}
        logo = {"new_logo": ("logo.png", picture("gold"))}
        done(root.submit("/admin/site/siteprofile/1/change/", logo, sign_up="approval", **about))
        done(root.submit("/admin/site/invitation/add/", note="Friends", uses_left=5))
        self.sign_up("applicant", reason="I like maps")
        made = root.submit(
            "/admin/accounts/servicekey/add/", name="Shop", rate=999, is_active="on", is_public="on"
        )
        key = {"Authorization": f"Bearer {re.search('sgs_[0-9a-f]+', made.text)[0]}"}
        account = Visitor(self.site, key).api("PUT", "service/accounts/41", username="shop_mia")
        self.ids["mia"] = account["id"]
        self.apps["mia"] = Visitor(self.site, key | {"X-Act-As": "41"})

    def add_app(self):
        terms = {"redirect_uri": "https://app.test/back", "scope": "read write"}
        registration = {"redirect_uris": terms["redirect_uri"], "scopes": terms["scope"]}
        app = Visitor(self.site).api("POST", "apps", client_name="An app", **registration)
        terms |= {"client_id": app["client_id"], "response_type": "code", "allow": "true"}
        used, _unused = (
            done(self.browsers["ann"].submit("/oauth/authorize", **terms)) for _ in "12"
        )
        terms |= {"client_secret": app["client_secret"], "grant_type": "authorization_code"}
        code = parse_qs(urlsplit(used).query)["code"][0]
        token = Visitor(self.site).request("POST", "/oauth/token", data=terms | {"code": code})
        self.apps["ann"] = Visitor(
            self.site, {"Authorization": f"Bearer {token.json()['access_token']}"}
        )
        done(self.browsers["ann"].submit("/accounts/reauthenticate/", password=PASSWORD))
        self.browsers["ann"].submit("/settings/access/new", name="My script", scopes="read")

    def add_graph(self):
        edges = self.site.home.parent / "edges.csv"
        edges.write_text("source,target\n" + "".join(f"fan{n},star\n" for n in range(6)))
        self.site.run("manage", "import_edges", edges)
        self.add_token("star")
        followees = {"ann": "bo star dee", "bo": "ann cy", "troll": "bo", "mia": "ann"}
        for follower, names in followees.items():
            for name in names.split():
                self.act(follower, "follow", name)
        self.act("cy", "follow", "bo", notify=True, reblogs=False)
        self.act("cy", "follow", "ann", daily_cap=2)
        self.act("ann", "block", "troll")
        self.act("bo", "mute", "eve")
        ann = self.apps["ann"]
        ann.api("DELETE", f"suggestions/{self.ids['eve']}")
        self.list_id = ann.api("POST", "lists", title="Close")["id"]
        ann.api("POST", f"lists/{self.list_id}/accounts", account_ids=[self.ids["bo"]])

    def add_posts(self):
        ann, bo = self.apps["ann"], self.apps["bo"]
        first = self.post("ann", "Old #maps, @bo https://example.org/a", "red", language="en")
        self.post("ann", "For followers, not for @eve", "green", visibility="private")
        self.post("ann", "For mutuals, not for @cy", visibility="mutuals", spoiler_text="Shh")
        self.post("ann", "Unlisted", visibility="unlisted")
        reply = self.post("bo", "A reply", in_reply_to_id=first)
        self.post("cy", "A reply to that", in_reply_to_id=reply)
        self.post("eve", "Not for the one it answers", in_reply_to_id=first, visibility="private")
        self.post("star", "From a hot account")
        self.post("mia", "From a shop", ref="photo:7")
        spam = self.post("troll", "Spam")
        bo.api("PUT", f"statuses/{reply}", status="A reply, edited")
        for verb in ("favourite", "reblog", "bookmark"):
            bo.api("POST", f"statuses/{first}/{verb}")
        ann.api("POST", "media", {"file": picture("grey")})
        ann.api("POST", "markers", home={"last_read_id": first}, notifications={"last_read_id": 1})
        bo.api("POST", "reports", account_id=self.ids["troll"], status_ids=[spam], comment="Spam")
        self.apps["mod"].api("POST", f"admin/accounts/{self.ids['troll']}/action", type="suspend")
        bo.api("GET", "timelines/home")
        self.site.wait_until_none("SELECT WHERE NOT EXISTS (SELECT FROM daily_figures)")
        self.site.sql("UPDATE post SET like_count = 9 WHERE id = %s", int(first))
        self.site.run("manage", "reconcile")

    def leave_jobs_waiting(self):
        root, bo = self.browsers["root"], self.browsers["bo"]
        hook = {"url": f"http://{LOOPBACK}:{free_port()}/", "events": "post.created"}
        done(root.submit("/admin/site/webhook/add/", **hook, is_active="on"))
        self.post("bo", "Not yet pushed")
        upload = done(bo.submit("/settings/import", names="star\nshop_mia\nnobody"))
        done(bo.submit(f"{upload}/start", kind="follows"))
        done(root.submit("/admin/site/reconcilerun/add/", repairs="on"))
        done(Visitor(self.site).submit("/accounts/password/reset/", email="mod@example.com"))

    def readings(self):
        """Who reads, and what."""
        ids = self.ids
        for name in ("ann", "bo", "cy", "dee", "eve", "mia"):
            paths = [
                *OWN_ROUTES.split(),
                f"accounts/relationships?{'&'.join(f'id[]={id}' for id in ids.values())}",
                *(f"accounts/{ids[name]}/{rows}" for rows in ("followers", "following")),
                f"accounts/{ids['ann']}/statuses",
                f"statuses/{next(iter(self.posts.values()))}/context",
                *([f"timelines/list/{self.list_id}"] if name == "ann" else []),
            ]
            yield self.apps[name], [f"/api/v1/{path}" for path in paths]
        paths = ["timelines/public", "timelines/tag/maps", "instance/rules"]
        paths += [f"accounts/{id}" for id in ids.values()]
        yield Visitor(self.site), [f"/api/v1/{path}" for path in paths]
        for browser in self.browsers.values():
            admin = [f"/admin/{name}/" for name in ADMIN_LISTS.split()]
            yield browser, ["/settings", "/settings/access", "/settings/import/1", *admin]


def fill(checkout, folder, archive):
    mailbox, port = Mailbox(), free_port()
    (server := Controller(mailbox, LOOPBACK, port, server_hostname="localhost")).start()
    own = {"SOCIALGRAPH_HOT_FOLLOWERS": "5"}
    site = Site(checkout, folder / "home", {**os.environ, **own})
    first = ("--url", URL, "--admin", "root", "--email", "root@example.com")
    said = site.run("setup", *first, "--email-url", f"smtp://{LOOPBACK}:{port}")
    filling = Filling(site, mailbox)
    with site.running("serve"):
        filling.add_people(re.search(r"with password (\S+)", said)[1])
        filling.add_site()
        filling.add_app()
        filling.add_graph()
        filling.add_posts()
        site.wait_until_none("SELECT FROM outbox")
    with site.running("dev", "--no-demo", "--no-worker"):
        filling.leave_jobs_waiting()
        # The fixture is read for years, and a session lasts two weeks.
        site.sql("UPDATE django_session SET expire_date = '2999-01-01'")
        empty = [name for name, rows in site.tables().items() if not rows]
        assert all(name.startswith(UNUSED_TABLES) for name in empty), empty
        site.run("backup", folder / "backup.tar")
    archive.add(folder / "backup.tar", "backup.tar")
    for name in HOME_FILES:
        archive.add(site.home / name, f"home/{name}")
    with site.running("serve"):
        site.wait_until_none("SELECT FROM outbox WHERE queue <> 'webhooks'")
        readers = [
            {
                "headers": visitor.headers,
                "cookies": dict(visitor.cookies),
                "answers": {path: visitor.read(path) for path in paths},
            }
            for visitor, paths in filling.readings()
        ]
    server.stop()
    facts = {"readers": readers, "password": PASSWORD, "second_factor": filling.second_factor}
    (folder / "facts.json").write_text(json.dumps(facts, indent=1))
    archive.add(folder / "facts.json", "facts.json")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, tarfile.open(sys.argv[2], "w:xz") as output:
        fill(Path(sys.argv[1]).resolve(), Path(scratch), output)
