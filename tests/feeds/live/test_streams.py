"""What streams carry. The feed machine and the privacy table listen too."""

import json
from queue import SimpleQueue
from types import SimpleNamespace

import pytest
import requests
from mastodon import CallbackStreamListener, Mastodon

from accounts.auth.tokens import NEVER
from accounts.lifecycle.services import delete_account
from core.api.origins import Origin
from core.api.tokens import Token
from core.live.audience import Audience
from core.outbox import invalidations
from feeds.live.listeners import App
from feeds.live.posts import tell_of_edit
from feeds.live.streams import Stream
from feeds.news import PostEdited
from feeds.posts.services.deletion import delete_posts
from feeds.posts.services.editing import edit
from feeds.posts.services.publishing import publish
from follows.relations.notes import set_note
from socialgraph.community.models import Announcement
from tests.support import stores
from tests.support.costs import assert_same, at_sizes, measured
from tests.support.images import upload
from tests.support.people import (
    Api,
    befriend,
    block,
    change,
    follow,
    make_user,
    make_users,
    mute,
    unfollow,
)
from tests.support.races import eventually, stalled_after_commit


def at(site, user):
    """Its answers have the same links as the site's."""
    api = Api(user)
    api.client.defaults["HTTP_HOST"] = site.removeprefix("http://")
    return api


def test_a_post_is_told_of_as_it_comes_changes_and_goes_on_each_stream_that_has_it(
    site, listen, alice, bob
):
    follow(alice, bob)
    reader, author = at(site, alice), Api(bob)
    list_id = reader.post("lists", title="Some")["id"]
    reader.post(f"lists/{list_id}/accounts", account_ids=[bob.id])
    silent = ["mutuals", "hashtag tag=other", "public:remote", "direct", "user:notification"]
    listener = listen(alice, f"list list={list_id}", "hashtag tag=CAFÉ", "public:local", *silent)
    streams = ["user", f"list {list_id}", "hashtag CAFÉ", "public:local"]

    post = author.publish("Hello #café")
    assert listener.heard() == [(s, "update", reader.get(f"statuses/{post}")) for s in streams]
    edit(author_id=bob.id, post_id=post, text="Hello again #Café")
    edited = reader.get(f"statuses/{post}")
    assert listener.heard() == [(each, "status.update", edited) for each in streams]
    author.request("delete", f"statuses/{post}")
    assert listener.heard() == [(each, "delete", post) for each in streams]

    for stream in ("public:local", "hashtag tag=CAFÉ"):
        listener.ask("unsubscribe", stream)
    reader.request("delete", f"lists/{list_id}")
    post = author.publish("Hello #café")
    assert listener.ids() == [("user", "update", post)]


def test_the_media_stream_has_only_posts_with_images(listen, alice, bob):
    listener, author = listen(alice, "public:media"), Api(bob)

    author.publish()
    post = author.publish(media_ids=[upload(author).json()["id"]])

    assert listener.ids() == [("public:media", "update", post)]


def test_a_notification_comes_once_as_the_route_gives_it_unless_that_hides_it(
    site, listen, alice, bob, carol
):
    api = at(site, alice)
    post = api.publish()
    mute(alice, carol)
    listener = listen(alice, "user:notification")
    no_scope = listen(alice, token=Api(alice, scopes="read:statuses").token)

    Api(carol).post(f"statuses/{post}/favourite")
    Api(bob).post(f"statuses/{post}/favourite")
    [shown] = api.get("notifications")
    assert listener.heard() == [(s, "notification", shown) for s in ("user", "user:notification")]
    Api(bob).post(f"statuses/{post}/unfavourite"), Api(bob).post(f"statuses/{post}/favourite")

    assert listener.heard() == no_scope.heard() == []


def test_whoever_is_mentioned_hears_what_becomes_of_the_post(listen, alice, bob):
    post = Api(bob).publish("@alice Hello", visibility="mutuals")
    listener = listen(alice)

    Api(bob).request("delete", f"statuses/{post}")

    assert listener.ids() == [("user", "delete", post)]


@pytest.mark.parametrize("deafen", [mute, lambda me, _: change(me, hears_only_followed=True)])
def test_but_not_if_they_were_never_told_of_it(listen, alice, bob, deafen):
    deafen(alice, bob)
    listener = listen(alice)

    post = Api(bob).publish("@alice Hello")
    edit(author_id=bob.id, post_id=post, text="@alice Hello again")

    assert listener.heard() == []


def test_what_a_writes_own_jobs_do_is_told_too(listen, alice, bob, locked):
    follow(alice, locked), follow(alice, bob)
    author = Api(make_user())
    repost = Api(bob).post(f"statuses/{(post := author.publish())}/reblog")["id"]
    listener = listen(alice, "relationships")

    author.request("delete", f"statuses/{post}")
    assert listener.ids() == [("user", "delete", int(repost))]
    change(locked, locked=False)

    assert [what["status"] for *_, what in listener.heard()] == ["following"]


def test_a_deleted_accounts_open_posts_are_withdrawn(listen, alice, bob):
    public, _ = (Api(bob).publish("@alice Hi", visibility=each) for each in ("public", "private"))
    listener = listen(alice, "public")

    delete_account(account_id=bob.id)
    stores.run_jobs()

    assert listener.ids() == [("user", "delete", public), ("public", "delete", public)]


def test_each_listener_has_its_own_marks_and_more_of_them_cost_no_more_queries():
    def scenario(number):
        author, fans, audience, sent = make_user(), make_users(number), Audience(), []
        post = Api(author).publish()
        Api(fans[0]).post(f"statuses/{post}/favourite")
        for fan in fans:
            follow(fan, author)
            token = Token(fan.id, frozenset(["read"]), NEVER)
            app = App(SimpleNamespace(send=sent.append), token, bool, Origin("http://here"))
            app.subscribe(Stream("user"))
            audience.add(app, None)
        with measured() as cost:
            tell_of_edit(audience, PostEdited(post))
        liked = [json.loads(event.payload)["favourited"] for event in sent]
        assert sorted(liked) == [False] * (number - 1) + [True]
        return cost

    assert_same(*at_sizes(scenario, 2, 30), queries=8, round_trips=14)


def test_a_relationship_is_told_to_both_sides_but_for_what_is_private(listen, alice, bob):
    befriend(alice, bob)
    mine, theirs = listen(alice, "relationships"), listen(bob, "relationships")

    for act in (
        lambda: mute(alice, bob),
        lambda: Api(alice).act("unmute", bob),
        lambda: follow(alice, bob, shows_reposts=False),
        lambda: set_note(account_id=alice.id, target_id=bob.id, text="A note"),
    ):
        act()
        assert mine.heard() == [("relationships", "relationship", Api(alice).relationship(bob))]
        assert theirs.heard() == []
    unfollow(alice, bob)
    assert [what["status"] for *_, what in mine.heard() + theirs.heard()] == [
        "follower",
        "following",
    ]
    block(alice, bob)
    assert theirs.heard() == [("relationships", "relationship", Api(bob).relationship(alice))]


def test_an_announcement_comes_and_goes(listen, alice):
    listener = listen(alice)

    row = Announcement.objects.create(text="We meet on Friday")
    [shown] = Api(alice).get("announcements")
    assert listener.heard() == [("user", "announcement", shown)]
    row.delete()

    assert listener.ids() == [("user", "announcement.delete", int(shown["id"]))]


def test_the_news_of_a_writer_that_died_still_comes_and_a_replay_repeats_none(listen, alice):
    old = publish(author_id=alice.id, text="@alice #tag")
    listener = listen(alice)
    with stalled_after_commit() as steps:
        post = publish(author_id=alice.id, text="Hello")
        delete_posts(author_id=alice.id, post_ids=[old])

    invalidations.replay_all()
    assert listener.ids() == [("user", "update", post), ("user", "delete", old)]
    for step in steps:
        step()

    assert listener.heard() == []


def test_an_event_stream_has_the_same_events_and_lets_no_proxy_hold_them(site, alice):
    token = Api(alice).token
    url, origin = f"{site}/api/v1/streaming/hashtag?tag=tag", {"Origin": "https://app.example"}
    with requests.get(url, {"access_token": token}, headers=origin, stream=True, timeout=20) as got:
        post = Api(alice).publish("Two\nlines #tag")
        lines = got.iter_lines(1, decode_unicode=True)
        hello, event, data, end = (next(lines) for _ in range(4))

    assert (hello, event, end) == (":)", "event: update", "")
    assert json.loads(data.removeprefix("data: "))["id"] == str(post)
    assert got.headers["Content-Type"] == "text/event-stream"
    assert got.headers["X-Accel-Buffering"] == "no"
    assert got.headers["Access-Control-Allow-Origin"] == "*"


@pytest.mark.parametrize("over_websocket", [False, True])
def test_mastodon_py_listens(site, alice, bob, over_websocket):
    follow(alice, bob)
    app, events = Mastodon(api_base_url=site, access_token=Api(alice).token), SimpleQueue()
    listener = CallbackStreamListener(
        update_handler=lambda post: events.put(post.content),
        notification_handler=lambda notification: events.put(notification.type),
        delete_handler=lambda id: events.put(int(id)),
    )
    assert app.stream_healthy()
    if over_websocket:
        handle = app.stream_open_websocket()
        app.stream_user(listener, websocket_handle=handle)
    else:
        handle = app.stream_user(listener, run_async=True)
    # Neither says when it has subscribed.
    eventually(lambda: Api(bob).publish("Hello") and not events.empty())

    post = Api(bob).publish("Bye")
    while events.get(timeout=20) != "<p>Bye</p>":
        pass
    follow(bob, alice)
    Api(bob).request("delete", f"statuses/{post}")

    assert [events.get(timeout=20), events.get(timeout=20)] == ["follow", post]
    handle.close()
