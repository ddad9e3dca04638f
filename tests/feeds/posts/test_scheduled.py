from datetime import timedelta

from django.utils import timezone

from accounts.lifecycle.services import delete_account
from core import outbox
from feeds.media.services import discard_expired
from feeds.models import Image, Poll, Post, ScheduledPost
from feeds.tasks import start_what_is_due
from tests.support import stores
from tests.support.images import upload
from tests.support.people import Api, change, make_user, restore, signed_in, suspend
from tests.support.races import in_parallel


def ahead(**time):
    return (timezone.now() + timedelta(**time)).isoformat()


def schedule(api, text="Later", **terms):
    return api.post("statuses", status=text, **{"scheduled_at": ahead(hours=1)} | terms)


def let_time_pass():
    for row in ScheduledPost.objects.all():
        ScheduledPost.objects.filter(pk=row.pk).update(due_at=row.due_at - timedelta(days=3))


def test_posts_that_fell_due_in_an_outage_go_out_once_in_order_and_as_they_were_meant(alice):
    api = Api(alice)
    change(alice, default_visibility="private")
    image = upload(api).json()["id"]
    schedule(
        api, "Second", scheduled_at=ahead(hours=2), poll={"options": ["a", "b"], "expires_in": 600}
    )
    first = schedule(api, "First", media_ids=[image])
    assert first["media_attachments"][0]["id"] == image
    assert api.refusal("post", "statuses", {"media_ids": [image]})[0] == 422
    assert (
        Post.objects.count(),
        Poll.objects.count(),
        api.get(f"accounts/{alice.id}")["statuses_count"],
    ) == (0, 0, 0)
    change(alice, default_visibility="public")
    Image.objects.update(created_at=timezone.now() - timedelta(days=3))
    with outbox.atomic(outbox.SITE):
        outbox.enqueue(discard_expired)
    let_time_pass()

    in_parallel([lambda: (start_what_is_due(), stores.run_jobs())] * 3)

    second, first = api.get("timelines/home")
    assert [(each["content"], each["visibility"]) for each in (first, second)] == [
        ("<p>First</p>", "private"),
        ("<p>Second</p>", "private"),
    ]
    assert (first["media_attachments"][0]["id"], second["poll"]["expired"]) == (image, False)
    assert api.get("scheduled_statuses") == []


def test_a_message_goes_to_whom_it_meant_though_the_name_is_anothers_by_then(alice, bob):
    schedule(Api(alice), "@bob @later Psst", visibility="direct")
    change(bob, username="robert")
    strangers = [make_user("bob"), make_user("later")]
    let_time_pass()

    start_what_is_due(), stores.run_jobs()

    assert [len(Api(u).get("notifications/requests")) for u in (bob, *strangers)] == [1, 0, 0]


def test_what_could_not_be_posted_now_cannot_be_scheduled(alice):
    api = Api(alice)

    for terms, cause in [
        ({"scheduled_at": ahead(minutes=-1)}, "still to come"),
        ({"scheduled_at": ahead(days=999)}, "two years"),
        ({"scheduled_at": "soon"}, "scheduled_at"),
        ({"status": "x" * 501}, "500"),
        ({"in_reply_to_id": 1}, "no such post"),
    ]:
        body = {"status": "Later", "scheduled_at": ahead(hours=1)} | terms
        assert cause in api.refusal("post", "statuses", body)[1]

    assert not ScheduledPost.objects.exists()


def test_one_is_moved_or_cancelled_and_a_repeat_makes_no_second(alice):
    api = Api(alice)
    api.client.defaults["HTTP_IDEMPOTENCY_KEY"] = "one"
    [id] = {schedule(api)["id"] for _twice in range(2)}
    path = f"scheduled_statuses/{id}"
    let_time_pass()
    start_what_is_due()

    moved = api.request("put", path, {"scheduled_at": ahead(days=1)}).json()
    stores.run_jobs()

    assert (api.get("scheduled_statuses"), Post.objects.count()) == ([moved], 0)
    api.request("delete", path)
    assert api.refusal("get", path)[0] == 404


def test_one_that_is_refused_when_it_is_due_is_kept_and_its_author_told(alice, bob):
    api, parent = Api(alice), Api(bob).publish()
    schedule(api, "My answer", in_reply_to_id=parent, media_ids=[upload(api).json()["id"]])
    Api(bob).request("delete", f"statuses/{parent}")
    schedule(Api(bob))
    suspend(bob)
    let_time_pass()

    start_what_is_due(), stores.run_jobs(), restore(bob), start_what_is_due(), stores.run_jobs()

    [kept] = api.get("scheduled_statuses")
    assert ("is gone" in kept["fault"], len(kept["media_attachments"])) == (True, 1)
    again = api.refusal("put", f"scheduled_statuses/{kept['id']}", {"scheduled_at": ahead(days=1)})
    assert again == (422, kept["fault"])
    assert "suspended" in signed_in(bob).get("/scheduled").text
    assert "could not be sent" in signed_in(alice).get("/notifications").text
    delete_account(account_id=alice.id), stores.run_jobs()
    assert (Post.objects.count(), Image.objects.count(), ScheduledPost.objects.count()) == (0, 0, 1)
