import json
import re
from functools import partial

import pytest
from django.contrib import admin as django_admin
from django.urls import reverse

from accounts.lifecycle.services import delete_account
from core import outbox
from core.errors import Refused
from feeds.conversations.services import send
from feeds.models import Conversation, Membership, Post
from socialgraph.integrations.models import Delivery
from socialgraph.moderation import held_posts
from socialgraph.moderation import services as moderation
from socialgraph.moderation.models import Decision, Report
from tests.support import stores
from tests.support.costs import assert_same, at_sizes, measured
from tests.support.images import upload
from tests.support.people import (
    Api,
    befriend,
    block,
    change,
    follow,
    make_moderator,
    make_user,
    signed_in,
)
from tests.support.races import in_parallel
from tests.support.receivers import Receiver


def write(author, text, **options):
    return Api(author).publish(text, visibility="direct", **options)


def last_ids(user, path="conversations"):
    return [int(each["last_status"]["id"]) for each in Api(user).get(path)]


def badge(user):
    return re.search(r'"unread-conversations">(.*?)<', signed_in(user).get("/public").text)[1]


@pytest.mark.parametrize(
    ("policy", "through"),
    [
        ("followed", {"followed", "mutual", "staff"}),
        ("mutuals", {"mutual", "staff"}),
        ("everyone", {"followed", "mutual", "staff", "fan", "stranger"}),
    ],
)
def test_the_graph_decides_who_gets_through_and_the_rest_wait_silently(alice, policy, through):
    assert alice.message_policy == "followed"
    change(alice, message_policy=policy)
    names = ("followed", "mutual", "staff", "fan", "stranger")
    senders = {name: make_user(name, is_staff=name == "staff") for name in names}
    follow(alice, senders["followed"]), follow(senders["fan"], alice)
    befriend(alice, senders["mutual"])
    api = Api(alice)
    api.post("notifications/clear")

    for user in senders.values():
        write(user, "@alice Hello")

    assert {each["accounts"][0]["acct"] for each in api.get("conversations")} == through
    assert {each["account"]["acct"] for each in api.get("notifications")} == through
    assert {e["account"]["acct"] for e in api.get("notifications/requests")} == {*names} - through
    assert badge(alice) == str(len(through))


def test_a_request_is_accepted_answered_or_deleted(alice):
    senders, api = [make_user() for _ in range(3)], Api(alice)
    first, second, third = (write(user, "@alice Hello") for user in senders)
    assert api.get("/api/v2/notifications/policy")["summary"]["pending_requests_count"] == 3

    api.post(f"notifications/requests/{first}/accept")
    answer = api.publish("Hello to you", in_reply_to_id=second)
    api.post("notifications/requests/dismiss", id=[third])

    assert (last_ids(alice), api.get("notifications/requests")) == ([answer, first], [])
    again = [write(user, "@alice Again") for user in senders]
    assert (last_ids(alice), last_ids(alice, "notifications/requests")) == (again[1::-1], again[2:])
    assert "Hello" not in signed_in(alice).get(f"/messages/{senders[2].id}").text


def test_a_conversation_is_read_unread_muted_and_deleted_by_each_alone(alice, bob):
    follow(alice, bob)
    first, second = write(bob, "@alice One"), write(bob, "@alice Two")
    api, path = Api(alice), f"conversations/{first}"
    assert [each["unread"] for user in (alice, bob) for each in Api(user).get("conversations")] == [
        True,
        False,
    ]
    assert '>2<span class="unseen">' in signed_in(alice).get("/messages").text

    assert [each["status"]["id"] for each in api.get("notifications")] == [str(second)]
    assert not api.post(f"{path}/read")["unread"]
    assert (badge(alice), api.get("notifications")) == ("", [])
    assert api.post(f"{path}/unread")["unread"]
    assert badge(alice) == "1"
    assert api.post(f"statuses/{second}/mute")["muted"]
    third = write(bob, "@alice Three")
    assert (badge(alice), api.get("notifications"), last_ids(alice)) == ("", [], [third])

    Api(bob).request("delete", f"statuses/{third}")
    assert last_ids(alice) == last_ids(bob) == [second]
    api.request("delete", path)
    assert (last_ids(alice), last_ids(bob)) == ([], [second])
    assert Api(make_user()).refusal("post", f"{path}/read")[0] == 404


def test_someone_added_later_reads_nothing_earlier(alice, bob, carol):
    first = write(alice, "@bob Between us")
    edited = Api(alice).request("put", f"statuses/{first}", {"status": "Between us, not @carol"})
    assert [each["acct"] for each in edited.json()["mentions"]] == ["bob"]
    send(author_id=bob.id, to=[alice.id], text="Between us, as @carol is away")
    assert Api(carol).get("notifications/requests") == []

    wider = write(bob, "@carol Join us", in_reply_to_id=first)

    assert Api(carol).get(f"statuses/{wider}/context") == {"ancestors": [], "descendants": []}
    page = signed_in(carol).get(f"/@bob/{wider}", follow=True).text
    assert ("Join us" in page, "Between us" in page) == (True, False)
    assert len(Api(bob).get("conversations")) == 2


def test_a_message_cannot_turn_into_a_post_nor_a_post_into_one(alice, bob):
    message, api, browser = write(alice, "@bob Psst"), Api(bob), signed_in(bob)

    for wider in ("public", "unlisted", "private", "mutuals"):
        reply = {"status": "Aloud", "in_reply_to_id": message, "visibility": wider}
        assert "only with a message" in api.refusal("post", "statuses", reply)[1]
        assert "only with a message" in browser.post("/compose", reply).text
    assert api.refusal("post", f"statuses/{message}/reblog")[0] == 403
    assert api.refusal("post", "statuses", {"quoted_status_id": message})[0] == 403
    assert Api(alice).refusal("post", "statuses", {"quoted_status_id": message})[0] == 403
    assert Api(alice).refusal("post", f"statuses/{message}/pin")[0] == 422
    browser.post("/compose", {"status": "@alice Mistaken", "visibility": "direct"})
    Api(alice).request(
        "put", f"statuses/{message}", {"status": "@bob Psst!", "visibility": "public"}
    )
    for _twice in range(2):
        browser.post(
            f"/messages/{alice.id}/send", {"status": "Yes", "visibility": "public", "key": "k"}
        )
    browser.post(f"/messages/{alice.id}/send", {"status": "And", "key": "k"})

    assert list(Post.objects.values_list("visibility", flat=True)) == ["direct"] * 3


def test_a_message_that_would_reach_nobody_is_refused(alice, bob, carol):
    block(bob, alice)

    for text, cause in [("@nobody Hello", "No account is called @nobody"), ("@bob Hi", "a block")]:
        assert (
            cause
            in Api(alice).refusal("post", "statuses", {"status": text, "visibility": "direct"})[1]
        )
    send(author_id=carol.id, to=[carol.id], text="A note: ask @bob")
    in_group = write(alice, "@bob @carol Hello")

    assert last_ids(carol, "notifications/requests") == [in_group]
    assert Api(bob).get("notifications/requests") == []
    assert Api(bob).refusal("get", f"statuses/{in_group}")[0] == 404


def test_a_new_account_starts_only_so_many_conversations(alice, bob, settings):
    settings.SOCIALGRAPH_NEW_DAILY_POSTS = 1
    change(alice, new_until="2100-01-01T00:00Z")
    for text in ("One", "Two"):
        Post.objects.get(pk=send(author_id=alice.id, to=[bob.id], text=text)).delete()

    with pytest.raises(Refused, match="1 conversations a day"):
        send(author_id=alice.id, to=[make_user().id], text="Three")


def test_first_messages_at_once_make_one_conversation(alice, bob):
    ways = [(alice, bob), (bob, alice)] * 4

    ids = in_parallel([partial(send, author_id=a.id, to=[b.id], text="Hi") for a, b in ways])

    assert (Conversation.objects.count(), last_ids(alice), last_ids(bob)) == (1, *[[max(ids)]] * 2)


def test_nothing_else_gives_a_message_away(alice, bob, admin):
    befriend(alice, bob)
    public, api, as_bob = Api(bob).publish(), Api(alice), Api(bob)
    stores.run_jobs()
    Receiver()

    def outside():
        paths = [f"accounts/{alice.id}", f"statuses/{public}", f"statuses/{public}/context"]
        paths += ["instance", "/nodeinfo/2.0", "timelines/tag/tag", "/api/v2/search?q=tag"]
        lists = {
            model: admin.get(reverse(f"admin:feeds_{model._meta.model_name}_changelist"))
            for model in django_admin.site._registry
            if model._meta.app_label == "feeds"
        }
        rows = {model: list(page.context["cl"].result_list) for model, page in lists.items()}
        own = [as_bob.get(path) for path in ("insights", "/api/v2/suggestions", "timelines/home")]
        return [Api().get(path) for path in paths], rows, own, Delivery.objects.count()

    outside()
    before = outside()
    poll = {"options": ["a", "b"], "expires_in": 600}
    message = write(alice, "#tag", in_reply_to_id=public, quoted_status_id=public, poll=poll)
    doomed = write(alice, "@bob", media_ids=[upload(api).json()["id"]])
    api.request("put", f"statuses/{message}", {"status": "#tag again", "poll": poll})
    for verb in ("favourite", "bookmark", "mute"):
        poll_id = as_bob.post(f"statuses/{message}/{verb}")["poll"]["id"]
    as_bob.post(f"polls/{poll_id}/votes", choices=[0])
    api.post(
        "statuses",
        status="@bob",
        visibility="direct",
        scheduled_at=f"{alice.date_joined.year + 1}-06-01T00:00Z",
    )

    assert outside() == before
    assert admin.get(f"/admin/feeds/post/{message}/change/").status_code == 302
    api.request("delete", f"statuses/{doomed}")
    stores.run_jobs()
    assert outside() == before
    stores.assert_reconciled()


def test_moderators_see_only_the_message_that_is_reported_and_can_put_it_back(alice, bob, admin):
    follow(bob, alice)
    texts = ("Before it", "The insult", "After it")
    _, reported, last = (send(author_id=alice.id, to=[bob.id], text=text) for text in texts)
    Api(bob).post("reports", account_id=alice.id, status_ids=[reported])

    page = admin.get(f"/admin/site/report/{Report.objects.get().pk}/change/").text
    assert [text in page for text in texts] == [False, True, False]

    moderation.remove(moderator_id=make_moderator().id, post_ids=[reported, last])
    assert last_ids(bob) < [reported]
    with outbox.atomic(alice.id):
        held_posts.put_back(Decision.objects.get())
    assert (last_ids(bob), Api().get(f"accounts/{alice.id}")["statuses_count"]) == ([last], 0)


def test_an_export_has_both_sides_and_a_deleted_account_leaves_nothing(alice, bob):
    send(author_id=alice.id, to=[bob.id], text="Hers")
    his = send(author_id=bob.id, to=[alice.id], text="His")

    everything = json.loads(signed_in(bob).get("/settings/export/everything.json").getvalue())
    assert [each["text"] for each in everything["posts"] + everything["messages_received"]] == [
        "His",
        "Hers",
    ]

    delete_account(account_id=alice.id)
    stores.run_jobs()
    assert (last_ids(bob), Post.objects.count(), Membership.objects.count()) == ([his], 1, 1)
    assert "A deleted account" in signed_in(bob).get(f"/messages/{alice.id}").text
    delete_account(account_id=bob.id)
    stores.run_jobs()
    assert not Conversation.objects.exists()


@pytest.mark.parametrize("path", ["/messages", "/messages/{id}", "/api/v1/conversations"])
def test_conversations_and_a_chat_cost_the_same_for_few_or_many(path):
    def scenario(size):
        me, friend = make_user(message_policy="everyone"), make_user()
        for _ in range(size):
            for sender in (friend, make_user()):
                send(author_id=sender.id, to=[me.id], text="Hello")
        client = Api(me).client if "api" in path else signed_in(me)
        client.get(address := path.format(id=friend.id))
        with measured() as cost:
            assert client.get(address).text.count("Hello") >= size
        return cost

    assert_same(*at_sizes(scenario, 1, 12), queries=16, round_trips=16)


def test_the_direct_stream_carries_conversations_and_no_request(listen, alice, bob):
    follow(alice, bob)
    listener = listen(alice, "direct")

    write(make_user(), "@alice A request")
    message = write(bob, "@alice Hello")
    [(stream, _, conversation)] = [each for each in listener.heard() if each[1] != "notification"]
    assert (stream, conversation["unread"], conversation["id"]) == ("direct", True, str(message))

    Api(bob).request("put", f"statuses/{message}", {"status": "@alice Hello!"})
    assert ("direct", "status.update", message) in listener.ids()
    Api(bob).request("delete", f"statuses/{message}")
    assert ("direct", "delete", message) in listener.ids()
