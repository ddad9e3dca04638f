"""Who a post is for: what an app means by `private`, and what a mention gives."""

from datetime import timedelta

import pytest
from django.db.models import F

from feeds.models import NarrowDeletion, Post
from socialgraph.moderation.services import remove
from tests.support.people import Api, befriend, change, follow, make_moderator, signed_in


def audience(api, path="statuses", **sent):
    return api.post(path, status="Hello", visibility="private", **sent)["audience"]


def test_private_from_an_app_keeps_a_default_of_mutuals(alice, bob):
    api = Api(alice)
    assert audience(api) == "private"

    change(alice, default_visibility="mutuals")

    assert audience(api) == audience(api, f"statuses/{Api(bob).publish()}/reblog") == "mutuals"
    assert audience(api, audience="private") == "private"
    signed_in(alice).post("/compose", {"status": "On a page", "visibility": "private"})
    assert Post.objects.get(text="On a page").visibility == "private"


def test_private_from_an_app_keeps_a_reply_among_mutuals(alice, bob):
    befriend(alice, bob)

    parent = Api(alice).publish(visibility="mutuals")

    assert audience(Api(bob), in_reply_to_id=parent) == "mutuals"


def test_private_from_an_app_keeps_a_redraft_among_mutuals_for_an_hour(alice):
    api = Api(alice)

    deleted = api.request("delete", f"statuses/{api.publish(visibility='mutuals')}").json()

    assert (deleted["visibility"], audience(api)) == ("private", "mutuals")
    NarrowDeletion.objects.update(deleted_at=F("deleted_at") - timedelta(hours=1))
    assert audience(api) == "private"


def test_a_moderators_removal_is_no_redraft(alice):
    api = Api(alice)

    remove(moderator_id=make_moderator().id, post_ids=[api.publish(visibility="mutuals")])

    assert audience(api) == "private"


@pytest.mark.parametrize(
    ("source", "then"),
    [
        ({"privacy": "private"}, "mutuals"),
        ({"privacy": "unlisted"}, "unlisted"),
        ({"privacy": "private", "audience": "private"}, "private"),
    ],
)
def test_an_app_that_sends_the_profile_back_leaves_the_default(alice, source, then):
    change(alice, default_visibility="mutuals")

    saved = Api(alice).request("patch", "accounts/update_credentials", {"source": source}).json()

    alice.refresh_from_db()
    assert alice.default_visibility == saved["source"]["audience"] == then


def test_a_visibility_that_is_not_known_is_shown_to_nobody(alice, bob):
    befriend(alice, bob)
    [post] = Post.objects.bulk_create([Post(author=alice, text="Hello", visibility="direct")])

    assert Api(bob).refusal("get", f"statuses/{post.pk}")[0] == 404


def test_editing_a_mention_out_takes_the_post_and_its_notification_away(alice, bob, carol):
    follow(carol, alice)
    path = f"statuses/{Api(alice).publish('@bob @carol', visibility='private')}"

    def seen():
        return [
            (api.request("get", path).status_code, api.get("notifications/unread_count")["count"])
            for api in (Api(bob), Api(carol))
        ]

    assert seen() == [(200, 1), (200, 1)]
    Api(alice).request("put", path, {"status": "Nobody"})
    assert seen() == [(404, 0), (200, 0)]
