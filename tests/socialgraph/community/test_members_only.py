"""Walks the whole URL table of a members-only site. A new route must declare who may reach it."""

import io
import re

import pytest
from django.core.management import CommandError
from django.http import HttpResponse
from django.test import Client
from django.urls import path

from accounts.auth.tokens import issue_token
from socialgraph import urls
from socialgraph.community.access import is_open
from socialgraph.community.models import Announcement
from socialgraph.community.packs.services import save_pack
from tests.support import stores
from tests.support.browser import PASSWORD
from tests.support.images import picture, upload
from tests.support.people import (
    Api,
    block,
    change,
    follow,
    make_user,
    make_users,
    signed_in,
    suspend,
)
from tests.support.routes import routes

SECRET = "s3cret"
# The site's name and rules, and the ways in. allauth's own are under accounts/.
OPEN = """
    about manifest.json favicon.ico robots.txt healthz readyz metrics welcome/waiting
    invite/<str:code> unsubscribe/<str:signed_id> moderation/<str:signed> admin/login/
    api/v1/instance api/v2/instance api/v1/instance/rules .well-known/nodeinfo nodeinfo/2.0
    api/v1/apps api/v1/apps/verify_credentials oauth/token oauth/revoke
    .well-known/oauth-authorization-server api/schema/ api/docs/ api/v1/streaming/health
"""


@pytest.fixture(autouse=True)
def _for_members(_stores):
    stores.manage("site_settings", "access=members", "name=Bees", "rules=Be kind")


def undeclared(patterns=None):
    return [
        route
        for route, view in routes(patterns)
        if not (hasattr(view, "login_required") or hasattr(view, "login_url"))
        and not route.startswith(("admin/", "accounts/", "oauth/authorize"))
    ]


def test_every_route_declares_its_access_and_only_the_ways_in_are_open():
    opened = {route for route, view in routes() if is_open(view)}

    assert undeclared() == []
    assert {each for each in opened if not each.startswith("accounts/")} == {"", *OPEN.split()}


def test_a_route_that_declares_nothing_is_found_and_is_closed(settings):
    def view(request):
        return HttpResponse(SECRET)

    added = [path("new", view), path("api/v1/new", view)]
    settings.ROOT_URLCONF = type("Urls", (), {"urlpatterns": added + urls.urlpatterns})

    assert undeclared(added) == ["new", "api/v1/new"]
    assert [Client().get(each).status_code for each in ("/new", "/api/v1/new")] == [302, 401]


def addresses(ids):
    for route, _view in routes():
        address = re.sub(r"\(\?P<(\w+)>(?:\(\?:.*?\)|[^)])*\)", r"<\1>", route).strip("^$")
        for name in ids["names"] if "<name>" in address or "name>" in address else [""]:
            values = ids | {"name": name}
            yield "/" + re.sub(
                r"<(?:\w+:)?(\w+)>", lambda m, v=values: str(v.get(m[1], 1)), address
            )


def test_no_route_shows_a_visitor_or_an_apps_own_token_any_name_text_image_or_count(settings):
    settings.SOCIALGRAPH_RATE_LIMITS = False  # A refusal would show nothing either.
    author = make_user(SECRET, display_name=SECRET, bio=SECRET)
    change(author, avatar=io.BytesIO(picture()))
    for fan in make_users(37):
        follow(fan, author)
    api, image = Api(author), upload(Api(author)).json()
    post = api.publish(f"{SECRET} #{SECRET}", media_ids=[image["id"]])
    Announcement.objects.create(text=SECRET)
    pack = save_pack(
        owner_id=author.id, pack_id=None, title=SECRET, description="", members=[author.id]
    )
    files = [
        each.rpartition("/")[2].partition("?")[0]
        for each in (image["url"], api.get(f"accounts/{author.id}")["avatar"])
    ]
    ids = {"username": SECRET, "account_id": author.id, "post_id": post, "pack_id": pack.pk}
    ids |= {"size": "full", "tag": SECRET, "image_id": image["id"], "names": [SECRET, *files]}
    query = {"q": SECRET, "acct": SECRET, "id[]": [author.id, post]}
    apps_own = {"Authorization": f"Bearer {issue_token(account_id=None)}"}

    def shows(response):
        # What the caller typed may come back, in the address to go on to.
        text = re.sub(rb'(value|content|href)="[^"]*"', b"", response.getvalue())
        is_image = response.get("Content-Type", "").startswith("image/jpeg")
        return is_image or SECRET.encode() in text or bool(re.search(rb'[:>"] ?3[78][,}<"]', text))

    def shown_to(client):
        return {
            address
            for address in addresses(ids)
            if not address.startswith(("/api/schema", "/api/docs", "/admin/"))
            and shows(client.get(address, query))
        }

    assert shown_to(Client()) == shown_to(Client(headers=apps_own)) == set()
    for address in addresses(ids):
        assert not shows(Client().post(address, query)), address
        assert not address.startswith("/admin/") or Client().get(address).status_code in (302, 404)
    stores.manage("site_settings", "access=public")
    assert len(shown_to(Client())) > 25  # So the walk can see.


def test_a_visitor_who_follows_a_link_signs_in_and_lands_on_it(client):
    ann = make_user("ann", password=PASSWORD)
    address = f"/@ann/{Api(ann).publish('Hello there')}?min_id=1"

    sign_in = client.get(address).url
    page = client.post(sign_in, {"login": "ann", "password": PASSWORD}, follow=True)

    assert (page.redirect_chain[-1][0], "Hello there" in page.text) == (address, True)
    assert "Disallow: /\n" in client.get("/robots.txt").text


def test_an_image_is_judged_at_each_fetch_by_session_or_pass(alice, bob, carol):
    change(alice, avatar=io.BytesIO(picture()))
    post = Api(alice).publish(media_ids=[upload(Api(alice)).json()["id"]])

    def addresses_for(user):
        status = Api(user).get(f"statuses/{post}")
        return status["media_attachments"][0]["preview_url"], status["account"]["avatar"]

    def statuses(addresses, client=None):
        return [(client or Client()).get(each).status_code for each in addresses]

    bobs, carols = addresses_for(bob), addresses_for(carol)
    bare = [each.partition("?")[0] for each in bobs]
    assert (statuses(bobs), statuses(bare), statuses(bare, signed_in(bob))) == (
        [200, 200],
        [302, 302],
        [200, 200],
    )
    assert all("private, max-age=0" in Client().get(each)["Cache-Control"] for each in bobs)
    assert statuses([bare[1] + bobs[0][len(bare[0]) :]]) == [302]
    block(alice, bob), suspend(carol)
    assert (statuses(bobs), statuses(carols)) == ([404, 200], [302, 302])


def test_settings_are_shown_and_apply_at_once(alice):
    shown = stores.manage(
        "site_settings", "post_length=600", "newcomers_follow=@Alice", r"rules=A\nB"
    )

    assert {"post_length=600", "newcomers_follow=@alice", r"rules=A\nB", "name=Bees"} <= set(
        shown.splitlines()
    )
    api = Api(alice)
    assert api.get("instance")["configuration"]["statuses"]["max_characters"] == 600
    post = api.publish("x" * 600)
    assert "600 characters at most" in api.refusal("post", "statuses", {"status": "x" * 601})[1]
    assert 'data-limit="600"' in signed_in(alice).get("/").text
    stores.manage("site_settings", "post_length=500")
    edits = [api.request("put", f"statuses/{post}", {"status": "y" * n}) for n in (601, 600)]
    assert [each.status_code for each in edits] == [422, 200]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("access=private", "access: Give one of public, members"),
        ("post_length=5001", "post_length: .* 5000"),
        ("members_invite=maybe", "on or off"),
        ("newcomers_follow=nobody", "No account is called nobody"),
        ("colour=red", "no setting 'colour'"),
        ("access", "NAME=VALUE"),
    ],
)
def test_a_bad_setting_is_named_and_none_is_stored(change, cause):
    with pytest.raises(CommandError, match=cause):
        stores.manage("site_settings", "name=Wasps", change)

    assert "name=Bees" in stores.manage("site_settings")
