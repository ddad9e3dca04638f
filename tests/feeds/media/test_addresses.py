"""Who can fetch an image, and what becomes of it when its post changes."""

import time
from datetime import timedelta
from unittest import mock

import pytest
from bs4 import BeautifulSoup
from django.db.models import F
from django.test import Client

from feeds.media.services import MAX_UNUSED, discard_expired
from feeds.models import Image
from tests.support.images import upload
from tests.support.people import Api, block, follow, make_moderator, signed_in, suspend


def opens(url, client=None):
    return (client or Client()).get(url).status_code == 200


def post_with_image(api, **options):
    return api.post("statuses", media_ids=[upload(api).json()["id"]], **options)


def address(api, status):
    return api.get(f"statuses/{status['id']}")["media_attachments"][0]["url"]


def test_a_pass_works_for_as_long_as_its_viewer_may_see_the_post(alice, bob, carol):
    follow(bob, alice), follow(carol, alice)
    status, other = (post_with_image(Api(alice), visibility="private") for _ in range(2))
    bobs, carols = (address(Api(user), status) for user in (bob, carol))
    bare, _, query = bobs.partition("?")
    forged = [
        bare,
        bobs.replace(f"={bob.id}.", f"={alice.id}."),
        f"{address(Api(bob), other).partition('?')[0]}?{query}",
    ]

    with mock.patch("time.time", return_value=time.time() + 10**7):
        assert [opens(url) for url in (bobs, carols, *forged)] == [True, True, False, False, False]
    block(alice, bob)
    assert (opens(bobs), opens(carols)) == (False, True)
    suspend(carol)
    assert not opens(carols)


def test_a_pages_address_needs_the_session_and_is_judged_at_each_fetch(alice, bob, carol):
    follow(bob, alice)
    status, browser = post_with_image(Api(alice), visibility="private"), signed_in(bob)
    url = BeautifulSoup(browser.get(status["url"]).text, "html.parser").select_one(".images img")[
        "src"
    ]

    first = browser.get(url)

    assert (first.status_code, opens(url), opens(url, signed_in(carol))) == (200, False, False)
    assert first["Cache-Control"] == "private, max-age=0, must-revalidate"
    assert browser.get(url, headers={"If-None-Match": first["ETag"]}).status_code == 304
    block(alice, bob)
    assert browser.get(url, headers={"If-None-Match": first["ETag"]}).status_code == 404


def test_an_open_image_is_anyones_until_its_author_is_suspended(alice):
    url = address(Api(), post_with_image(Api(alice)))

    assert ("?" in url, opens(url)) == (False, True)
    suspend(alice)
    assert not opens(url)


def test_a_moderator_sees_a_private_image_only_through_its_report(alice, bob):
    follow(bob, alice)
    reported, other = (post_with_image(Api(alice), visibility="private") for _ in range(2))
    report = Api(bob).post("reports", account_id=alice.id, status_ids=[reported["id"]])
    moderator = signed_in(make_moderator())

    page = moderator.get(f"/admin/site/report/{report['id']}/change/")

    url = BeautifulSoup(page.text, "html.parser").select_one(".field-posts img")["src"]
    assert (opens(url, moderator), opens(url, signed_in(bob))) == (True, False)
    assert not opens(f"{url.rpartition('/')[0]}/{other['media_attachments'][0]['id']}", moderator)


def test_a_redraft_keeps_the_images_for_their_owner_for_a_day(alice):
    api = Api(alice)
    status = post_with_image(api)
    Image.objects.update(created_at=F("created_at") - timedelta(days=9))

    [kept] = api.request("delete", f"statuses/{status['id']}").json()["media_attachments"]
    discard_expired.step(None)

    assert (opens(kept["url"]), opens(status["media_attachments"][0]["url"])) == (True, False)
    again = api.post("statuses", media_ids=[kept["id"]])
    assert opens(address(Api(), again))
    api.request("delete", f"statuses/{again['id']}")
    Image.objects.update(detached_at=F("detached_at") - timedelta(days=1))
    discard_expired.step(None)
    assert not Image.objects.exists()


def test_images_go_at_once_with_delete_media_or_from_a_page(alice):
    first, second = (post_with_image(Api(alice))["id"] for _ in range(2))

    Api(alice).request("delete", f"statuses/{first}?delete_media=true")
    signed_in(alice).post(f"/posts/{second}/delete", {"confirmed": ""})

    assert not Image.objects.exists()


def test_deleting_many_posts_does_not_stop_uploads(alice):
    post = Api(alice).publish()
    Image.objects.bulk_create(
        Image(owner=alice, post_id=post, name=n, width=1, height=1) for n in range(MAX_UNUSED)
    )

    Api(alice).request("delete", f"statuses/{post}")

    assert upload(Api(alice)).status_code == 200


def test_an_edit_with_text_clears_what_it_leaves_out(alice):
    api = Api(alice)
    status = post_with_image(api, status="One", spoiler_text="Shh", sensitive=True, language="fr")

    def edited(**changes):
        now = api.request("put", f"statuses/{status['id']}", changes).json()
        return len(now["media_attachments"]), now["spoiler_text"], now["sensitive"], now["language"]

    assert edited(language="de") == (1, "Shh", True, "de")
    assert edited(status="Two") == (0, "", False, "de")


def test_an_images_focus_is_kept_and_can_be_changed(alice):
    api = Api(alice)
    image = upload(api, focus="-0.5,1").json()
    assert image["meta"]["focus"] == {"x": -0.5, "y": 1}
    moved = api.request("put", f"media/{image['id']}", {"focus": "0, 0.25"}).json()
    assert moved["meta"]["focus"] == {"x": 0, "y": 0.25}
    status = api.post("statuses", media_ids=[image["id"]])

    changes = {"media_attributes": [{"id": image["id"], "focus": "1,-1"}]}
    edited = api.request("put", f"statuses/{status['id']}", changes).json()

    assert edited["media_attachments"][0]["meta"]["focus"] == {"x": 1, "y": -1}
    assert 'class="to-right to-bottom"' in Client().get(status["url"]).text


@pytest.mark.parametrize("focus", ["1", "2,0", "nan,0", "a,b", "0,0,0"])
def test_a_focus_outside_the_image_is_refused(alice, focus):
    assert upload(Api(alice), focus=focus).json() == {
        "error": "focus: Give x,y, each from -1 to 1."
    }
