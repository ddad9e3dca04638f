import json
from datetime import UTC, datetime, timedelta
from functools import partial
from random import Random

import pytest
import requests
from django.utils import timezone

from feeds.models import Notification, Post, ScheduledPost
from feeds.tasks import start_what_is_due
from tests.feeds.posts.test_scheduled import let_time_pass
from tests.support import stores
from tests.support.costs import assert_same, at_sizes, measured
from tests.support.keys import Product
from tests.support.people import Api, signed_in
from tests.support.races import in_parallel

START = datetime(2020, 1, 1, tzinfo=UTC)


@pytest.fixture
def shop():
    product = Product("mia", "noor")
    product.follow(("mia", "noor"))
    return product


def past(ref, day=0, account="noor", **more):
    at = (START + timedelta(days=day)).isoformat()
    return {"account": account, "ref": str(ref), "created_at": at, "data": {"n": 1}, **more}


def refs(api, path="timelines/home"):
    return [post["ref"] for page in api.pages(path, limit=40) for post in page]


def test_data_comes_back_as_it_was_sent_with_or_without_text(shop, alice):
    data = {"z": [1, 2.5, None, True], "a": {"名": "<b>\0"}, "big": 2**70, "far": 1e300}

    bare = shop("noor").post("statuses", data=data)
    shop("noor").publish("With text", data={})

    both, only = shop("mia").get("timelines/home")
    assert json.dumps(only["data"]) == json.dumps(data)
    assert (only["content"], both["content"], both["data"]) == ("", "<p>With text</p>", {})
    assert signed_in(alice).get(bare["url"]).status_code == 200


@pytest.mark.parametrize(
    ("body", "name"),
    [
        ({"data": {"a": "x" * (8_192 - 7)}}, "data"),
        ({"data": {"a": "字" * 3_000}}, "data"),
        ({"data": "text"}, "data"),
        ({"data": [1]}, "data"),
        ({"data": {"a": "\ud800"}}, "data"),
        ({"created_at": "2007-12-31T00:00Z"}, "created_at"),
        ({"created_at": "2999-01-01T00:00Z"}, "created_at"),
        ({"created_at": "yesterday"}, "created_at"),
        ({"visiblity": "private"}, "visiblity"),
        ({"created_at": "2020-01-01T00:00Z", "visibility": "direct"}, "created_at"),
        ({"created_at": "2020-01-01T00:00Z", "scheduled_at": "2999-01-01T00:00Z"}, "created_at"),
    ],
)
def test_what_cannot_be_stored_is_refused_by_name(shop, body, name):
    status, error = shop("noor").refusal("post", "statuses", {"status": "Hi", **body})

    assert (status, error.partition(":")[0], Post.objects.count()) == (422, name, 0)


@pytest.mark.parametrize("body", [{"data": {"a": 1}}, {"created_at": "2020-01-01T00:00Z"}])
def test_only_a_key_gives_data_or_a_time(alice, body):
    refusal = Api(alice).refusal("post", "statuses", {"status": "Hi", **body})

    assert refusal == (422, f"{next(iter(body))}: This needs a service key.")


@pytest.mark.parametrize("ref", ["photo:7", "https://shop.example/p/7/", "字 ?#%"])
def test_a_post_is_read_changed_and_deleted_by_its_ref(shop, ref):
    noor, path = shop("noor"), f"service/posts/{requests.utils.quote(ref)}"
    id = noor.publish("First", ref=ref, data={"v": 1})
    noor.publish("Its neighbour", ref=ref[:-1])
    shop("mia").publish("Hers", ref=ref)

    assert noor.publish("A repeat", ref=ref, data={"v": 2}) == id
    assert (noor.get(path)["content"], noor.get(path)["data"]) == ("<p>First</p>", {"v": 1})
    changed = noor.request("put", path, {"data": {"v": 3}}).json()
    assert (changed["content"], changed["data"]) == ("<p>First</p>", {"v": 3})
    assert noor.request("put", path, {"status": "Second"}).json()["data"] == {"v": 3}

    assert [noor.request("delete", path).json() for _ in range(2)] == [{}, {}]
    assert noor.refusal("get", path)[0] == 404
    assert refs(shop("mia")) == [ref, ref[:-1]]
    assert noor.publish("Anew", ref=ref) != id


def test_outer_spaces_are_no_part_of_a_ref(shop):
    shop("noor").publish(ref=" spaced ")

    shop("noor").request("delete", "service/posts/%20spaced%20")

    assert not Post.objects.exists()


def test_a_delete_by_ref_cancels_a_scheduled_post(shop):
    noor, later = shop("noor"), (timezone.now() + timedelta(days=1)).isoformat()
    for ref in ("1", "2"):
        noor.post("statuses", data={"a": 1}, ref=ref, scheduled_at=later)

    noor.request("delete", "service/posts/1")

    assert len(noor.get("scheduled_statuses")) == 1


def test_a_ref_is_scheduled_once_and_never_over_a_published_post(shop):
    noor, later = shop("noor"), (timezone.now() + timedelta(days=1)).isoformat()
    body = {"status": "Later", "ref": "1", "scheduled_at": later}
    assert noor.post("statuses", **body) == noor.post("statuses", **body | {"status": "Other"})

    noor.publish("Now", ref="1")
    let_time_pass()
    start_what_is_due()
    stores.run_jobs()

    taken = "A post with that ref is already published."
    assert [each.fault for each in ScheduledPost.objects.all()] == [taken]
    noor.publish("Now", ref="2")
    assert noor.refusal("post", "statuses", body | {"ref": "2"}) == (422, f"ref: {taken}")


def test_racing_repeats_make_one_post(shop):
    single = partial(shop("noor").publish, "Hi", ref="1")

    in_parallel([single, single, partial(shop.load, past(1)), partial(shop.load, past(1))])

    assert Post.objects.count() == 1


def test_stored_posts_that_share_a_ref_all_stay(shop):
    noor = shop("noor")
    ids = [noor.publish(text) for text in ("One", "Two")]
    Post.objects.update(ref="same")
    stores.flush()

    assert noor.publish("Three", ref="same") == int(noor.get("service/posts/same")["id"]) == ids[0]
    assert refs(noor) == ["same", "same"]
    noor.request("delete", "service/posts/same")
    assert refs(noor) == []


@pytest.mark.parametrize("hot_from", [1, 1_000])
def test_history_is_in_its_place_in_warm_and_cold_feeds_and_a_repeat_changes_nothing(
    settings, hot_from
):
    settings.SOCIALGRAPH_HOT_FOLLOWERS = hot_from
    shop = Product("mia", "noor", "omar")
    shop.follow(("mia", "noor"))
    shop.topic("p", "mia")
    shop("noor").publish("Now", ref="now")
    stores.run_jobs()
    assert refs(shop("mia")) == ["now"]
    kinds = [{}, {"to": ["p"]}, {"account": "omar", "to": ["p"]}, {"account": "omar"}]
    posts = [past(day, day, **kinds[day % 4]) for day in range(200)]
    Random(1).shuffle(posts)

    first = shop.load(*posts[:120]) + shop.load(*posts[120:])

    expected = ["now", *(str(day) for day in range(199, -1, -1) if day % 4 != 3)]
    assert [(each["ref"], each["result"]) for each in first] == [(p["ref"], "done") for p in posts]
    assert refs(shop("mia")) == expected
    stores.assert_reconciled()
    rows = list(Post.objects.order_by("pk").values())
    assert shop.load(*posts) == [each | {"result": "unchanged"} for each in first]
    assert list(Post.objects.order_by("pk").values()) == rows
    stores.flush()
    assert refs(shop("mia")) == expected
    assert len(refs(shop(), "accounts/ext:p/statuses")) == 100
    assert shop().get("accounts/ext:p")["statuses_count"] == 100


def test_each_post_of_a_load_has_its_own_result(shop):
    shop.put("gone", suspended=True)
    shop.topic("closed", locked=True)
    shop.topic("bans")
    shop("bans").post("accounts/ext:noor/block")

    results = shop.load(
        past(1, to=["closed"], status=f"@{shop.user('mia').username}"),
        past(1, 5),
        past(2, account="nobody"),
        past(3, account="gone"),
        past(4, to=["mia"]),
        past(5, to=["bans"]),
        past(6, status="x" * 501),
        past(7, data=None),
    )

    assert [each["result"] for each in results] == ["done", "unchanged", *["refused"] * 6]
    causes = ["no such account", "suspended", "no topic", "block", "500", "blank"]
    assert all(cause in each["error"] for cause, each in zip(causes, results[2:], strict=True))
    assert results[0]["id"] == results[1]["id"]
    assert shop("noor").get("service/posts/1")["audience"] == "topics"
    assert not Notification.objects.exists()
    assert shop().refusal("post", "service/history", {"posts": [past(1)] * 1_001})[0] == 422


def test_one_post_is_backdated_quietly_but_a_fresh_time_is_news(shop):
    mia, noor, mention = shop("mia"), shop("noor"), f"@{shop.user('mia').username}"
    noor.publish("Now", ref="now")
    assert refs(mia) == ["now"]

    old = noor.post("statuses", status=mention, ref="old", created_at="2020-01-01T12:00:00+02:00")
    noor.publish("Too", ref="reply", in_reply_to_id=old["id"], created_at="2019-01-01T00:00Z")
    assert (old["created_at"], mia.get("notifications")) == ("2020-01-01T10:00:00.000Z", [])
    noor.publish(
        mention, ref="fresh", created_at=(timezone.now() - timedelta(seconds=20)).isoformat()
    )

    assert refs(mia) == ["fresh", "now", "reply", "old"]
    assert len(mia.get("notifications")) == 1
    stores.run_jobs()
    stores.assert_reconciled()


def test_a_load_costs_the_same_queries_for_any_number_of_posts_and_authors():
    def scenario(size):
        shop = Product(*map(str, range(size)))
        shop.topic("p", *map(str, range(size)))
        with measured() as cost:
            shop.load(
                *(past(n, n, account=str(n), to=["p"], status="Hi #all") for n in range(size))
            )
        return cost

    assert_same(*at_sizes(scenario, 2, 20), queries=26, round_trips=12)


def test_a_thousand_posts_with_all_their_data_pass_the_real_server(site, shop):
    posts = [past(n, n, data={"a": "字" * 2_728}) for n in range(1_000)]
    headers = {"Authorization": f"Bearer {shop.secret}"}

    answer = requests.post(f"{site}/api/v1/service/history", json={"posts": posts}, headers=headers)

    assert {each["result"] for each in answer.json()} == {"done"}
