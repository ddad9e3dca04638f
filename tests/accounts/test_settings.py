import io
import re
from datetime import UTC, datetime

import pytest
from allauth.account.models import EmailAddress
from allauth.mfa.totp.internal import auth as totp
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from PIL import Image

from feeds.posts.services.publishing import publish
from tests.support.images import picture
from tests.support.people import Api, change, follow, make_user, make_users, signed_in

CREDENTIALS = {"login": "ann", "password": "long enough 42"}


@pytest.fixture
def ann(client):
    user = make_user("ann", email="ann@example.com", password=CREDENTIALS["password"])
    EmailAddress.objects.create(user=user, email=user.email, primary=True, verified=True)
    client.post("/accounts/login/", CREDENTIALS)
    client.post("/accounts/reauthenticate/", CREDENTIALS)
    return user


def test_an_avatar_is_cropped_replaced_and_removed_with_its_file(ann, client):
    def avatar_after(**fields):
        client.post("/settings/profile", fields)
        return Api().get(f"accounts/{ann.id}")["avatar"]

    first, second = (avatar_after(new_avatar=SimpleUploadedFile("a", picture())) for _ in range(2))
    ann.save()  # A copy from before must not bring back what is gone.
    assert client.get(first).status_code == 404
    assert Image.open(io.BytesIO(client.get(second).getvalue())).size == (400, 400)
    assert second.removeprefix("http://testserver") in client.get("/@ann").text

    assert avatar_after(no_avatar="on").endswith("/static/site/avatar.png")
    assert client.get(second).status_code == 404


def test_a_bio_has_links_in_the_api_and_on_pages(alice, bob, client):
    bio = f"<b> #Bees, with @bob [https://example.org/hive] @bob@else.example @{'x' * 31}"
    change(alice, bio=bio)
    follow(alice, bob)

    def links(markup):
        return re.findall(r'href="([^"]*)" (?:class="[^"]*mention|rel="nofollow)', markup)

    note = Api().get(f"accounts/{alice.id}")["note"]

    assert links(note) == [
        "http://testserver/tags/bees",
        "http://testserver/@bob",
        "https://example.org/hive",
    ]
    assert note.startswith("<p>&lt;b&gt; ")
    for page in ("/@alice", "/@bob/followers"):
        assert links(client.get(page).text) == ["/tags/bees", "/@bob", "https://example.org/hive"]
    assert Api(alice).get("accounts/verify_credentials")["source"]["note"] == bio


def test_a_bad_picture_changes_nothing(ann, client, settings):
    files = {
        "new_avatar": SimpleUploadedFile("a", picture()),
        "new_header": SimpleUploadedFile("b", b"x"),
    }
    before = set(settings.MEDIA_ROOT.rglob("*.jpeg"))

    page = client.post("/settings/profile", {"display_name": "Changed", **files}).text

    assert re.search('id="id_new_header_error"><li>That file is not', page)
    assert Api().get(f"accounts/{ann.id}")["display_name"] == ""
    assert set(settings.MEDIA_ROOT.rglob("*.jpeg")) == before


def test_pages_come_in_ones_own_language_and_time_zone(ann, client):
    publish(author_id=ann.id, text="Hello", created_at=datetime(2020, 1, 1, 20, tzinfo=UTC))

    client.post("/settings/preferences", {"language": "zh-hans", "time_zone": "Asia/Shanghai"})

    page = client.get("/").text
    assert ('lang="zh-hans"' in page, "首页" in page, "2020年1月2日" in page) == (True,) * 3
    assert "Jan 1, 2020" in Client().get("/@ann").text
    assert "登录" in Client(headers={"Accept-Language": "zh-CN"}).get("/").text


def test_an_unknown_time_zone_is_refused(ann, client):
    assert client.post("/settings/preferences", {"time_zone": "../x"}).context["form"].errors


def test_one_can_be_notified_only_by_those_one_follows(alice, bob):
    follow(alice, bob)
    for author in (bob, *make_users(2)):
        Api(author).publish("@alice Hello")
    api = Api(alice)

    choices = {
        "default_visibility": "public",
        "quote_policy": "public",
        "message_policy": "followed",
    }
    signed_in(alice).post("/settings/privacy", {"hears_only_followed": "on", **choices})

    assert [each["account"]["username"] for each in api.get("notifications")] == ["bob"]
    change(alice, hears_only_followed=False)
    assert len(api.get("notifications")) == 3


def test_with_two_factors_a_password_alone_signs_nobody_in(ann, client):
    secret = client.get("/accounts/2fa/totp/activate/").context["form"].secret
    earlier, now, _ = (
        totp.format_hotp_value(totp.hotp_value(secret, counter))
        for counter in totp.yield_hotp_counters_from_time()
    )
    client.post("/accounts/2fa/totp/activate/", {"code": earlier})

    other = Client()
    asked = other.post("/accounts/login/", CREDENTIALS).url
    assert (asked, other.get("/settings").status_code) == ("/accounts/2fa/authenticate/", 302)

    other.post(asked, {"code": now})
    assert other.get("/settings").status_code == 200


def test_a_personal_token_is_shown_once_keeps_to_its_scope_and_is_revoked(ann, client, bob):
    secret = client.post("/settings/access/new", {"name": "Mine", "scopes": "read"}).context[
        "secret"
    ]
    script = Client(headers={"Authorization": f"Bearer {secret}"})
    page = client.get("/settings/access").text
    [revoke] = re.findall(r'action="(/settings/access/\d+/revoke)', page)
    assert ("Mine" in page, secret in page) == (True, False)
    signed_in(bob).post(revoke, {"confirmed": ""})
    assert script.get("/api/v1/timelines/home").status_code == 200
    assert script.post("/api/v1/statuses?status=a").status_code == 403

    assert "Revoke “Mine”?" in client.post(revoke).text
    client.post(revoke, {"confirmed": ""})

    assert script.get("/api/v1/timelines/home").status_code == 401


def test_a_token_needs_a_recent_password(ann):
    assert "reauthenticate" in signed_in(ann).get("/settings/access/new").url
