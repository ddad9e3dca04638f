import re
from datetime import timedelta
from functools import partial

import pytest
from django.db.models import F

from accounts.models import User
from core.db import sql
from core.errors import Refused
from feeds.models import Like, Notification, Post
from feeds.posts.services.publishing import repost
from tests.support import stores
from tests.support.people import Api, block, follow, make_users, restore, suspend
from tests.support.races import in_parallel, uncommitted


def test_a_post_is_published_read_and_deleted(alice):
    api = Api(alice)

    status = api.post("statuses", status=' <b>"Hi"</b> & bye\r\nsecond\n\nthird ')

    assert (
        status["content"]
        == "<p> &lt;b&gt;&quot;Hi&quot;&lt;/b&gt; &amp; bye<br>second</p><p>third</p>"
    )
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z", status["created_at"])
    assert status["account"]["statuses_count"] == 1
    assert status["account"]["last_status_at"] == status["created_at"][:10]
    path = f"statuses/{status['id']}"
    assert (api.get(path), Api().get(path)["content"]) == (status, status["content"])
    assert Api().client.get(status["url"]).status_code == 200

    assert api.request("delete", path).json()["text"] == ' <b>"Hi"</b> & bye\nsecond\n\nthird'
    assert api.request("get", path).status_code == 404
    assert api.get(f"accounts/{alice.id}")["statuses_count"] == 0


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        ({"status": " \n"}, "blank"),
        ({"status": "\u200b"}, "blank"),
        ({"quote_approval_policy": "some"}, "quote_approval_policy"),
        ({"status": "x" * 501}, "500"),
        ({"status": "x" * 400, "spoiler_text": "y" * 101}, "has 501"),
        ({"status": "e" + "\u0301" * 6_000}, "500"),
        ({"status": " ".join(f"@n{n}" for n in range(31))}, "30 accounts"),
        ({"media_ids": [1, 2, 3, 4, 5]}, "media_ids"),
        ({"media_ids": [1]}, "media_ids"),
        ({"visibility": "secret"}, "Give one of these"),
        ({"poll": {"options": ["a"]}}, "poll"),
        ({"scheduled_at": "2040-01-01T00:00:00Z"}, "scheduled_at"),
    ],
)
def test_what_cannot_be_posted_as_asked_is_refused(alice, extra, cause):
    response = Api(alice).request("post", "statuses", {"status": "Hello", **extra})

    assert response.status_code == 422
    assert cause in response.json()["error"]
    assert not Post.objects.exists()


def test_racing_deletes_lower_the_count_once(alice, bob):
    api = Api(alice)
    doomed, kept = api.publish(), api.publish()
    assert Api(bob).request("delete", f"statuses/{kept}").status_code == 404

    responses = in_parallel(
        [partial(Api(alice).request, "delete", f"statuses/{doomed}") for _ in range(8)]
    )

    assert sorted(response.status_code for response in responses) == [200] + [404] * 7
    assert api.get(f"accounts/{alice.id}")["statuses_count"] == 1


def test_the_orm_goes_through_the_services(alice, bob):
    api = Api(alice)
    api.get("timelines/home")

    post = Post.objects.create(author=alice, text="Draft")
    assert [status["content"] for status in api.get("timelines/home")] == ["<p>Draft</p>"]
    post.text = "Final"
    post.save()
    assert [status["content"] for status in api.get("timelines/home")] == ["<p>Final</p>"]
    post.author = bob
    with pytest.raises(Refused, match="cannot be moved"):
        post.save()

    Post.objects.all().delete()
    assert (api.get("timelines/home"), api.get(f"accounts/{alice.id}")["statuses_count"]) == ([], 0)


def test_an_id_asked_for_too_early_is_found_once_it_exists(alice):
    api = Api(alice)
    # As after the clock has been put back by a minute.
    [(upcoming,)] = sql.rows(
        "SELECT setval('post_id_seq', %s) + 1", [api.publish() + 60_000 * 4_096]
    )
    assert api.request("get", f"statuses/{upcoming}").status_code == 404

    assert api.publish() == upcoming


def counts(post_id):
    status = Api().get(f"statuses/{post_id}")
    lists = [
        Api().walk(f"statuses/{post_id}/{name}")
        for name in ("replies", "reblogged_by", "favourited_by")
    ]
    found = [status[f"{name}_count"] for name in ("replies", "reblogs", "favourites")]
    assert found == [len(each) for each in lists]
    return found


def react(api, post_id):
    for verb in ("reblog", "favourite") * 2:
        api.post(f"statuses/{post_id}/{verb}")
    return api.publish(in_reply_to_id=post_id)


def test_a_retried_post_is_one_post_for_an_hour(alice, bob):
    def send(api):
        headers = {"Idempotency-Key": "once"}
        return api.client.post("/api/v1/statuses", {"status": "Hello"}, headers=headers).json()[
            "id"
        ]

    [first] = set(in_parallel([partial(send, Api(alice)) for _ in range(8)]))
    assert Post.objects.count() == 1

    assert send(Api(bob)) != first
    Post.objects.update(created_at=F("created_at") - timedelta(hours=1))
    assert send(Api(alice)) != first


def test_an_edit_changes_what_is_sent_everywhere_at_once(alice, bob):
    api = Api(alice)
    path = f"statuses/{api.publish('#old', spoiler_text='Careful')}"
    same = {"status": "#old", "spoiler_text": "Careful"}
    assert api.request("put", path, same).json()["edited_at"] is None
    assert api.refusal("put", path, {"status": "Shh", "visibility": "private"})[0] == 422
    assert Api(bob).refusal("put", path, {"status": "Mine"})[0] == 404

    edited = api.request("put", path, same | {"status": "#new @bob", "visibility": "public"}).json()

    assert (edited["spoiler_text"], edited["sensitive"], edited["visibility"]) == (
        "Careful",
        True,
        "public",
    )
    assert edited["edited_at"]
    assert [api.get(f"timelines/tag/{tag}") for tag in ("old", "new")] == [[], [edited]]
    assert api.get(f"{path}/source")["text"] == "#new @bob"
    assert [each["type"] for each in Api(bob).get("notifications")] == ["mention"]


def test_parallel_reactions_and_their_undoing_are_counted_exactly(alice):
    post, apis = Api(alice).publish(), [Api(user) for user in make_users(12)]

    replies = in_parallel([partial(react, api, post) for api in apis])
    assert counts(post) == [12, 12, 12]
    mine = apis[0].get(f"statuses/{post}")
    assert (mine["reblogged"], mine["favourited"], apis[0].walk("favourites")) == (
        True,
        True,
        [post],
    )

    def undo(api, reply):
        for verb in ("unreblog", "unfavourite") * 2:
            api.post(f"statuses/{post}/{verb}")
        api.request("delete", f"statuses/{reply}")

    in_parallel([partial(undo, *each) for each in zip(apis[1:], replies[1:], strict=True)])
    assert counts(post) == [1, 1, 1]
    stores.assert_reconciled()


def test_a_suspended_or_deleted_account_leaves_a_posts_counts(alice, bob):
    post = Api(alice).publish()
    react(Api(bob), post)

    suspend(bob)
    assert counts(post) == [0, 0, 0]
    restore(bob)
    assert counts(post) == [1, 1, 1]
    bob.delete()

    assert counts(post) == [0, 0, 0]
    assert (Post.objects.count(), Like.objects.count(), Notification.objects.count()) == (1, 0, 0)
    assert User.objects.count() == 1


def test_ones_own_repost_and_like_can_be_undone_across_a_block(alice, bob):
    post, api = Api(alice).publish("My secret"), Api(bob)
    react(api, post)
    block(alice, bob)
    assert counts(post) == [0, 1, 1]

    answers = [api.post(f"statuses/{post}/{verb}") for verb in ("unreblog", "unfavourite")]

    assert [(each["id"], each["content"]) for each in answers] == [(str(post), "")] * 2
    assert counts(post) == [0, 0, 0]


def test_only_open_posts_are_reposted_and_a_reply_is_no_wider_unless_asked(alice, bob):
    follow(bob, alice)
    post, api = Api(alice).publish(visibility="private"), Api(bob)

    assert [each.refusal("post", f"statuses/{post}/reblog")[0] for each in (api, Api(alice))] == [
        403,
        403,
    ]
    assert api.post("statuses", status="Yes", in_reply_to_id=post)["visibility"] == "private"


def test_a_repost_on_its_way_goes_with_its_original(alice, bob):
    post = Post.objects.create(author=alice, text="Hello")

    with uncommitted(lambda: repost(author_id=bob.id, post_id=post.pk)):
        post.delete()

    assert (Post.objects.count(), Api().get(f"accounts/{bob.id}")["statuses_count"]) == (0, 0)


def test_reconcile_repairs_a_posts_counts_and_what_raw_sql_left_behind(alice, bob):
    post, doomed = Api(alice).publish(), Api(alice).publish()
    for id in (post, doomed):
        react(Api(bob), id)
    Post.objects.filter(pk=post).update(reply_count=0, repost_count=5, like_count=9)
    sql.execute("DELETE FROM post WHERE id = %s", [doomed])
    sql.execute("DELETE FROM outbox")

    report = stores.manage("reconcile")
    stores.run_jobs()

    for finding in (
        f"like_count of post {post}: the count is 9",
        "its reposts are not",
        "no job will make",
    ):
        assert finding in report
    assert counts(post) == [1, 1, 1]
    assert (Api().get(f"accounts/{bob.id}")["statuses_count"], Like.objects.count()) == (3, 1)
    assert not Post.objects.filter(awaits_push=True).exists()
    stores.assert_reconciled()


def test_a_like_saved_on_a_repost_goes_to_its_original(alice, bob):
    post = Api(alice).publish()

    row = Like.objects.create(account=alice, post_id=repost(author_id=bob.id, post_id=post))

    assert (row.post_id, counts(post)) == (post, [0, 1, 1])
