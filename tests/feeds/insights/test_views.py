from datetime import UTC, datetime, timedelta

import pytest
from django.db import transaction
from django.test import Client

from feeds.insights.jobs import close_day
from feeds.models import DailyFigures, Post
from feeds.posts import view_counts
from follows.models import Follow
from tests.support import stores
from tests.support.costs import measured
from tests.support.people import Api, follow, make_users, signed_in, unfollow, view_without_script
from tests.support.races import in_parallel


def views(post_id):
    return Post.objects.get(pk=post_id).view_count


def test_every_way_of_reading_counts_but_not_the_authors_own(alice, bob, carol):
    follow(bob, alice)
    post = Api(alice).publish()
    Api(carol).post(f"statuses/{post}/reblog")

    Api(alice).get("timelines/home")
    Api(bob).get("timelines/home")
    Api(bob).get(f"statuses/{post}")
    view_without_script(signed_in(bob), "/")
    view_without_script(signed_in(carol), "/@carol")
    view_without_script(Client(), "/public")
    view_without_script(Client(), f"/@alice/{post}")
    view_counts.flush_views()

    insights = Api(alice).get("insights")
    assert (views(post), insights["days"][-1]["views"], insights["viewers_this_week"]) == (6, 6, 2)
    page = signed_in(alice).get("/insights").text
    assert ('id="views">6<' in page, 'id="viewers">2<' in page, "approximate" in page) == (
        True,
    ) * 3


def test_recording_adds_one_round_trip_and_no_query(alice):
    authors = make_users(20)
    for author in authors:
        Api(author).publish()
    posts = signed_in(alice).get("/public").context["page"]

    with measured() as cost:
        view_counts.record_views(alice.id, posts)

    cost.assert_within(queries=0, round_trips=1)


def test_a_hot_posts_views_are_spread_over_the_buckets(alice):
    post, api = Api(alice).publish(), Api()
    for _ in range(60):
        api.get(f"statuses/{post}")

    held = [stores.cache.hget(stores.key(view_counts.bucket_key(n)), post) for n in range(16)]

    assert sum(int(count or 0) for count in held) == 60
    assert sum(map(bool, held)) > 4


def test_a_flush_that_dies_or_races_counts_each_view_once(alice):
    post, api = Api(alice).publish(), Api()

    def look():
        for _ in range(10):
            api.get(f"statuses/{post}")

    look()
    with transaction.atomic():
        view_counts.flush_views()
        transaction.set_rollback(True)
    assert views(post) == 0
    in_parallel([look, *[view_counts.flush_views] * 4])
    for _ in range(3):
        view_counts.flush_views()

    assert (views(post), DailyFigures.objects.get().views) == (20, 20)
    assert stores.cache.keys("*views:*") == []


def test_the_views_of_a_deleted_post_are_dropped(alice):
    post = Api(alice).publish()
    Api().get(f"statuses/{post}")
    Post.objects.get().delete()

    view_counts.flush_views()

    assert not DailyFigures.objects.exists()


def test_beat_has_the_views_flushed(alice, start_celery):
    post = Api(alice).publish()
    Api().get(f"statuses/{post}")

    start_celery(beat=True)

    stores.eventually(lambda: views(post) == 1)


def test_followers_by_day_carry_over_the_days_without_a_change(alice):
    fans, today = make_users(3), datetime.now(UTC).date()

    def close(days_ago):
        Follow.objects.update(created_at=datetime.now(UTC) - timedelta(days=days_ago))
        close_day.step(None, day=str(today - timedelta(days=days_ago)))

    follow(fans[0], alice)
    close(40)
    close(5)
    follow(fans[1], alice)
    follow(fans[2], alice)
    close(3)
    unfollow(fans[0], alice)

    days = Api(alice).get("insights")["days"]

    assert [day["followers"] for day in days] == [1] * 26 + [3, 3, 3, 2]
    assert (days[-1]["day"], DailyFigures.objects.count()) == (str(today), 2)
    assert "+1 in 30 days" in signed_in(alice).get("/insights").text


@pytest.mark.faults
def test_without_the_cache_the_page_opens_and_claims_no_viewers(alice):
    api = Api(alice)
    with stores.cache_refusing():
        assert api.get("insights")["viewers_this_week"] is None
