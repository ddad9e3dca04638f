from functools import partial

from feeds.models import PostVersion
from feeds.posts.services import editing, pins
from tests.support.images import upload
from tests.support.people import Api, follow, signed_in
from tests.support.races import refusals


def test_five_pins_stand_at_the_top_for_those_who_may_see_them(alice, bob):
    api = Api(alice)
    posts = [api.publish(f"Number {n}", visibility="private" if n else "public") for n in range(7)]
    api.post(f"statuses/{posts[0]}/pin")

    refused = refusals([partial(pins.pin, author_id=alice.id, post_id=id) for id in posts[1:]])

    path = f"accounts/{alice.id}/statuses"
    assert refused == ["You can pin 5 posts. Unpin one first."] * 2
    assert (len(api.walk(path, pinned=True)), Api(bob).walk(path, pinned=True)) == (5, posts[:1])
    assert signed_in(bob).get("/@alice").text.count("Number 0") == 2
    assert not api.post(f"statuses/{posts[0]}/unpin")["pinned"]
    assert Api(bob).walk(path, pinned=True) == []


def test_history_has_each_version_less_what_its_reader_was_never_meant_to_see(alice, bob):
    api = Api(alice)
    image = upload(api).json()["id"]
    post = api.publish("First", visibility="private", media_ids=[image])
    for text in ("Second, @bob", "Third, @bob", "Third, @bob"):
        api.request("put", f"statuses/{post}", {"status": text})

    own, his = (each.get(f"statuses/{post}/history") for each in (api, Api(bob)))

    assert [each["content"][3:8] for each in own] == ["First", "Secon", "Third"]
    assert own == sorted(own, key=lambda each: each["created_at"])
    assert (his, own[0]["media_attachments"]) == (own[1:], [])
    assert "First" not in signed_in(bob).get(f"/posts/{post}/history").text
    api.request("delete", f"statuses/{post}")
    assert not PostVersion.objects.exists()


def test_history_keeps_the_first_version_and_the_latest(alice, monkeypatch):
    monkeypatch.setattr(editing, "KEPT_VERSIONS", 2)
    post = Api(alice).publish("0")

    for number in range(1, 6):
        editing.edit(author_id=alice.id, post_id=post, text=str(number))

    assert [each["content"][3] for each in Api().get(f"statuses/{post}/history")] == list("0345")


def test_nothing_in_a_muted_thread_notifies_even_below_a_deleted_post(alice, bob):
    api, as_bob = Api(alice), Api(bob)
    follow(alice, bob)
    first = api.publish()
    middle = as_bob.publish(in_reply_to_id=first)
    mine = api.publish(in_reply_to_id=middle)
    as_bob.request("delete", f"statuses/{middle}")

    assert api.post(f"statuses/{mine}/mute")["muted"]
    as_bob.publish("@alice", in_reply_to_id=mine), as_bob.post(f"statuses/{first}/favourite")

    assert api.get("notifications") == []
    assert [each.get(f"statuses/{first}")["muted"] for each in (api, as_bob)] == [True, False]
    assert not api.post(f"statuses/{first}/unmute")["muted"]
    as_bob.post(f"statuses/{mine}/favourite")
    assert len(api.get("notifications")) == 1


def test_what_an_admin_takes_out_is_in_no_version(alice, admin):
    post = Api(alice).publish("Ring 555 0100")

    admin.post(f"/admin/feeds/post/{post}/change/", {"text": "Ring me"})

    assert [each["content"] for each in Api().get(f"statuses/{post}/history")] == ["<p>Ring me</p>"]
